import { type Reach, SHARE_SECONDS, type Share } from "../../shared/api.ts";
import { linkTo } from "../../shared/links.ts";
import type { GuestRole, TerminalInfo } from "../../shared/protocol.ts";
import { hrefOf } from "../address.ts";
import { call, reportFailure } from "../chrome/api.ts";
import { attempt, problemLine, showDialog } from "../chrome/dialog.ts";
import { box, button, element, fill, span } from "../chrome/element.ts";
import type { State } from "../chrome/state.ts";
import { ROLES, terminalName, until } from "../chrome/words.ts";
import { say } from "../words/say.ts";
import { copyButton, outOfReach, qrCode } from "./pieces.ts";
import { ShareList } from "./share-list.ts";

const CHOICES: [role: GuestRole, label: string, meaning: string][] = [
  ["view", say("View"), say("Sees the screen")],
  ["suggest", say("Suggest"), say("Also offers messages for you to accept")],
  ["drive", say("Drive"), say("Types, as you would")],
];
const LIFETIMES: [label: string, seconds: number][] = [
  [say("10 minutes"), 600],
  [say("1 hour"), 3600],
  [say("8 hours"), 8 * 3600],
  [say("24 hours"), 86_400],
  [say("7 days"), 7 * 86_400],
];

function driverWarning(): HTMLElement {
  const text = say("A driver has your shell. They can run any command, and read any file or key that you can.");
  return element("p", { className: "callout" }, text);
}

function linkForm(
  terminal: TerminalInfo,
  problem: HTMLElement,
  create: (role: GuestRole, seconds: number) => Promise<void>,
): HTMLElement {
  let role: GuestRole = "view";
  const options = LIFETIMES.map(([label, seconds]) => new Option(label, String(seconds)));
  const lifetime = element("select", {}, ...options);
  const warning = driverWarning();
  const choose = (chosen: GuestRole): void => {
    role = chosen;
    warning.hidden = role !== "drive";
    lifetime.value = String(SHARE_SECONDS[role]);
  };
  // A shell has no agent to take suggestions.
  const offered = CHOICES.filter(([value]) => value !== "suggest" || terminal.kind === "agent");
  const choices = offered.map(([value, label, meaning]) => {
    const first = value === role;
    const radio = element("input", { type: "radio", name: "role", checked: first, autofocus: first });
    radio.onchange = (): void => choose(value);
    return element("label", {}, radio, span("name", label), span("muted", meaning));
  });
  choose(role);
  const submit = element("button", {}, say("Create link"));
  const form = element(
    "form",
    {},
    element("div", { className: "roles", role: "radiogroup", ariaLabel: say("Role") }, ...choices),
    warning,
    box("actions", element("label", { className: "lifetime" }, say("Expires in"), lifetime), submit),
  );
  form.onsubmit = (event: Event): void => {
    event.preventDefault();
    void attempt(submit, problem, () => create(role, Number(lifetime.value)));
  };
  return form;
}

function madeLink(share: Share, token: string, reach: Reach, again: () => void): HTMLElement {
  const link = linkTo(reach.url ?? hrefOf({}), { terminal: share.terminal, share: share.id, token });
  const field = element("input", { value: link, readOnly: true, ariaLabel: say("Link") });
  field.onfocus = (): void => field.select();
  const where = reach.url ? "" : say(" It works only where this page’s address does.");
  const about = box(
    "about",
    element("h2", {}, say("{0} link, {1}", ROLES[share.role], until(share.expiresMs))),
    element("p", {}, say("Copy it now: it cannot be shown again.") + where),
    field,
    box("buttons", copyButton("", say("Copy link"), link), button("plain", again, say("New link"))),
  );
  return box("made", box("link", reach.url && qrCode(link), about), share.role === "drive" && driverWarning());
}

async function open(state: State, terminal: TerminalInfo): Promise<void> {
  const [{ reach }, shares] = await Promise.all([call("GET api/status"), call("GET api/shares")]);
  if (document.querySelector("dialog[open]")) return;
  const problem = problemLine();
  const top = box("step");
  let shown: string | undefined;
  const startOver = (): void => {
    fill(top, linkForm(terminal, problem, create));
    top.querySelector("input")?.focus();
  };
  const list = new ShareList(state, shares, problem, ({ id }) => id === shown && startOver());

  async function create(role: GuestRole, seconds: number): Promise<void> {
    const { share, token } = await call("POST api/shares", { body: { terminal: terminal.id, role, seconds } });
    shown = share.id;
    fill(top, madeLink(share, token, reach, startOver));
    top.querySelector("button")?.focus();
    list.add(share);
  }

  startOver();
  const title = say("Share “{0}”", terminalName(terminal));
  showDialog(title, reach.url === undefined && outOfReach(reach), top, problem, list.root);
}

export function showShare(state: State, terminal: TerminalInfo): void {
  open(state, terminal).catch(reportFailure);
}
