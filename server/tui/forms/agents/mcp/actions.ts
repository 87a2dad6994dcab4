import type { SignInStep } from "../../../../agent/mcp/protocol.ts";
import { shorten } from "../../../../base/printable.ts";
import { type Problem, toProblem } from "../../../../base/problem.ts";
import { ConfigFault } from "../../../../config/config-file.ts";
import { type FormData, fromForm } from "../../../../config/form-data.ts";
import { type McpServer, mcpServerSchema } from "../../../../config/mcp-schema.ts";
import { type Shape, shapeOf } from "../../../../config/shape.ts";
import type { Report } from "../../../../extensions/mcp/trial.ts";
import { mcp as words } from "../../../words/mcp.ts";
import { explain, inBrief } from "../../../words/problems.ts";
import { action } from "../../controls.ts";
import { type Control, type Line, note } from "../../line.ts";
import type { Sheet } from "../../sheet.ts";

const MAX_INSTRUCTION_CHARS = 300;
const MAX_NAMES = 100;

export const serverShape: Shape = shapeOf(mcpServerSchema);

function problemLines(problem: Problem): Line[] {
  const { message, detail } = explain({ ...problem, detail: problem.detail?.split("\n").slice(-8).join("\n") });
  return [note(message, "error"), ...(detail ? [note(detail, "muted")] : [])];
}

function reportLines({ identity, protocol, capabilities, tools, prompts, instructions }: Report): Line[] {
  const listed = (title: string, names: string[]): Line[] => {
    const text = `${title} (${names.length}): ${names.slice(0, MAX_NAMES).join(", ")}${names.length > MAX_NAMES ? "…" : ""}`;
    return names.length ? [note(text, "muted")] : [];
  };
  const advice = instructions.replace(/\s+/g, " ");
  const start = shorten(advice, MAX_INSTRUCTION_CHARS);
  return [
    ...listed(words.capabilities, capabilities),
    ...listed(words.tools, tools),
    ...listed(words.prompts, prompts),
    ...(start ? [note(`${words.instructions}: ${start}`, "muted")] : []),
    // Last, where a short screen shows it too.
    note(words.connected(identity, protocol), "success"),
  ];
}

/** The buttons under each server, and what has come of them. They act on the form as it is, saved or not. */
export class Actions {
  readonly #sheet: Sheet;
  readonly #outcomes = new WeakMap<FormData, Line[]>();
  #signIn: { item: FormData; url: string; pasted: string } | undefined;

  constructor(sheet: Sheet) {
    this.#sheet = sheet;
  }

  lines(at: string, item: FormData, others: Control[]): Line[] {
    const button = (name: "test" | "signIn" | "signOut", run: (server: McpServer) => Promise<Line[]>): Control =>
      action(`${name} ${at}`, words[name], () => this.#start(at, item, run), { role: "primary" });
    const buttons = [
      button("test", (server) => this.#test(server)),
      ...(item.transport === "http"
        ? [
            button("signIn", (server) => this.#beginSignIn(at, item, server)),
            button("signOut", (server) => this.#endSignIn(server).then((step) => this.#ended(step, words.signedOut))),
          ]
        : []),
    ];
    // What came of a button is above it, so that it scrolls into view along with the focus.
    const outcome = this.#signIn?.item === item ? this.#invitation(at, this.#signIn) : this.#outcomes.get(item);
    return [...(outcome ? [note(""), ...outcome, note("")] : []), { controls: [...buttons, ...others] }];
  }

  #start(at: string, item: FormData, run: (server: McpServer) => Promise<Line[]>): void {
    void this.#sheet.attempt(() => {
      const { data, error } = mcpServerSchema.safeParse(fromForm(serverShape, item, `${at}.`) ?? {});
      if (!data)
        throw ConfigFault.quoting(`${[at, ...(error.issues[0]?.path ?? [])].join(".")} ${error.issues[0]?.message}`);
      const waiting = [note(words.testing, "muted")];
      this.#outcomes.set(item, waiting);
      void run(data)
        .catch((error) => problemLines(toProblem(error)))
        .then((lines) => {
          if (this.#outcomes.get(item) === waiting) this.#outcomes.set(item, lines);
          this.#sheet.focusOn(`test ${at}`);
          this.#sheet.ui.redraw();
        });
    });
  }

  async #test(server: McpServer): Promise<Line[]> {
    const trial = await this.#sheet.asker.ask("test_mcp", { server });
    return trial.report ? reportLines(trial.report) : problemLines(trial.problem);
  }

  async #beginSignIn(at: string, item: FormData, server: McpServer): Promise<Line[]> {
    const sheet = this.#sheet;
    const step = await sheet.asker.ask("begin_mcp_sign_in", { server });
    if (!step.url) return this.#ended(step, words.signedIn);
    const signIn = { item, url: step.url, pasted: "" };
    this.#signIn = signIn;
    sheet.ui.copy(step.url);
    sheet.focusOn(`pasted ${at}`);
    sheet.ui.redraw();
    const last = await this.#await(undefined);
    if (this.#signIn === signIn) this.#signIn = undefined;
    return this.#ended(last, words.signedIn);
  }

  #invitation(at: string, signIn: { url: string; pasted: string }): Line[] {
    const sheet = this.#sheet;
    const finish = async (): Promise<void> => {
      const { problem } = await this.#await(signIn.pasted);
      if (problem?.code === "mcp_wrong_address") sheet.say(inBrief(problem), "error");
    };
    const set = (text: string): void => {
      signIn.pasted = text;
    };
    const input = sheet.texts.control(`pasted ${at}`, { value: signIn.pasted, set, isCredential: true });
    const press: Control["press"] = (stroke, locked): boolean => {
      if (stroke.type !== "key" || stroke.name !== "enter") return input.press(stroke, locked);
      void finish();
      return true;
    };
    return [
      note(words.visit, "foreground"),
      note(signIn.url, "primary"),
      note(words.elsewhere, "muted"),
      { label: words.pasted, controls: [{ ...input, press }] },
      {
        controls: [
          action(`finish ${at}`, words.finish, () => void finish(), { role: "success" }),
          action(`copy ${at}`, words.copyAddress, () => sheet.ui.copy(signIn.url)),
          action(`cancel ${at}`, words.cancel, () => void this.#endSignIn(undefined)),
        ],
      },
    ];
  }

  #await(pasted: string | undefined): Promise<SignInStep> {
    return this.#sheet.asker.ask("await_mcp_sign_in", { pasted });
  }

  #endSignIn(server: McpServer | undefined): Promise<SignInStep> {
    return this.#sheet.asker.ask("end_mcp_sign_in", { server });
  }

  #ended({ problem }: SignInStep, done: string): Line[] {
    return problem ? problemLines(problem) : [note(done, "success")];
  }
}
