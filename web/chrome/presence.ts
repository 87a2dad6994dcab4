import type { Terminal } from "@xterm/xterm";
import { mayType, type Person } from "../../shared/protocol.ts";
import { byId } from "../dom.ts";
import { gridFor } from "../grid.ts";
import { remember } from "../storage.ts";
import { focusTyping } from "../terminal/focus.ts";
import { say } from "../words/say.ts";
import { ask } from "./dialog.ts";
import { box, button, element, fill, labelled, span } from "./element.ts";
import { icon } from "./icons.ts";
import { menuItem, showMenu } from "./menu.ts";
import type { State } from "./state.ts";
import { ROLES } from "./words.ts";

const FACES = 3;
const NAME_LENGTH = 40;

export function askName(state: State): void {
  ask({
    title: say("Your name"),
    detail: say("Everyone at this terminal sees it."),
    field: { label: say("Name"), value: state.you?.name ?? "", maxLength: NAME_LENGTH },
    yes: say("Save"),
    run(name: string): void {
      remember("name", name);
      window.icode.connection.send({ type: "name", name });
    },
  });
}

function face(person: Person, state: State): HTMLElement {
  const initial = [...person.name][0]?.toUpperCase();
  return span(`face ${person.role} ${person === state.holder ? "holder" : ""}`, initial);
}

function row(person: Person, state: State): HTMLElement {
  const notes = [
    person.name !== ROLES[person.role] && ROLES[person.role],
    person === state.holder && say("has the keyboard"),
    state.presence?.typing.includes(person.id) && say("typing"),
  ];
  const name = span("name", person.name, person === state.you && span("muted", say(" (you)")));
  return element("li", {}, face(person, state), span("words", name, span("muted", notes.filter(Boolean).join(" · "))));
}

/** Who is here and who is typing. With nobody else here it shows nothing. */
export function presence(state: State): HTMLElement {
  const activity = span("activity");
  const list = element("ul", { className: "people" });
  const open = (): void => {
    showMenu(
      faces,
      list,
      element("hr"),
      menuItem("person", say("Change your name"), () => askName(state)),
    );
  };
  const faces = button("quiet faces", open);
  const root = box("presence", activity, faces);
  let shown: State["presence"];
  root.hidden = true;

  state.watch(() => {
    if (state.presence === shown) return;
    shown = state.presence;
    const { people = [], typing = [] } = shown ?? {};
    const { holder, you } = state;
    const typist = people.find((person) => person !== you && typing.includes(person.id));
    const driving = holder && holder !== you && holder.role !== "owner" && say("{0} has the keyboard", holder.name);
    root.hidden = people.length < 2;
    root.classList.toggle("typing", Boolean(typist));
    fill(activity, typist ? say("{0} is typing…", typist.name) : driving);
    // Those who are doing something come first, since only a few faces fit.
    const first = [...new Set([typist, holder, ...people])].flatMap((person) => person ?? []).slice(0, FACES);
    const rest = people.length - first.length;
    fill(faces, ...first.map((person) => face(person, state)), rest > 0 && span("rest", `+${rest}`));
    faces.dataset.others = `+${people.length - 1}`;
    labelled(say("{0} people here", people.length), faces);
    fill(list, ...people.map((person) => row(person, state)));
  });
  return root;
}

/** Takes the keyboard from someone else, or the size from another of the owner's windows. */
export function holdButton(state: State, terminal: Terminal): HTMLElement {
  const hold = (): void => {
    window.icode.connection.send({ type: "hold" });
    focusTyping();
  };
  const control = button("soft", hold);
  const update = (): void => {
    const { you, holder, exited } = state;
    const fromGuest = holder?.role === "drive" && holder !== you;
    const misfits = (): boolean => {
      const { cols, rows } = gridFor(byId("frame"));
      return cols !== terminal.cols || rows !== terminal.rows;
    };
    control.hidden = !you || !state.presence || !mayType(you.role) || holder === you || exited;
    control.hidden ||= !fromGuest && !misfits();
    const takes = fromGuest || !state.isOwner;
    const label = takes ? say("Take the keyboard") : say("Fit to this window");
    if (label === control.ariaLabel) return;
    fill(
      labelled(label, control),
      icon(takes ? "keyboard" : "fit"),
      span("wide", label),
      span("narrow", takes ? say("Take") : say("Fit")),
    );
  };
  state.watch(update);
  terminal.onResize(update);
  addEventListener("resize", update);
  return control;
}
