import { MiB } from "../../../shared/limits.ts";
import type { Ui } from "../ui.ts";
import { reading } from "../words/reading.ts";
import type { Message, Messages } from "./messages.ts";

// A terminal takes a copy as one sequence, and nothing can be drawn until it has all gone.
const MOST_MEBIBYTES = { page: 8, terminal: 1 };
const { copy: say } = reading;

/** What `/copy` was asked for. With no speaker, it is both sides of the conversation. */
function parse(rest: string): { speaker?: string; amount: number } | undefined {
  const all = Number.POSITIVE_INFINITY;
  const asked = rest.toLowerCase();
  if (asked === "all") return { amount: all };
  const [fits, speaker = "agent", amount = "1"] = /^(?:(agent|user)(?:\s+|$))?(all|0*[1-9]\d*)?$/.exec(asked) ?? [];
  return fits === undefined ? undefined : { speaker, amount: amount === "all" ? all : Number(amount) };
}

export function copyText(ui: Ui, text: string, messages = 1): void {
  ui.copy(text);
  ui.notify(say.done(messages));
}

export function copyMessages(ui: Ui, messages: Messages, rest: string): void {
  const asked = parse(rest);
  if (!asked) {
    ui.notify(say.misused, "warning");
    return;
  }
  const texts: string[] = [];
  const most = MOST_MEBIBYTES[ui.isServed ? "page" : "terminal"];
  let room = most * MiB;
  const take = ({ speaker, text }: Message): boolean => {
    if (asked.speaker && asked.speaker !== speaker) return true;
    room -= Buffer.byteLength(text);
    return texts.push(asked.speaker ? text : `## ${say.speakers[speaker]}\n\n${text}`) < asked.amount && room >= 0;
  };
  messages.read(take, () => {
    if (room < 0) ui.notify(say.tooLarge(most), "warning");
    else if (texts.length) copyText(ui, texts.reverse().join("\n\n"), texts.length);
    else ui.notify(say.nothing);
  });
}
