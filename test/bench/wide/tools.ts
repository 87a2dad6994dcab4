import { once } from "node:events";
import { createServer } from "node:http";
import { utils, write } from "@e965/xlsx";
import { PhotonImage } from "@silvia-odwyer/photon-node";
import { connect } from "../../acp/support.ts";
import { calls, type Step, says } from "../../model/index.ts";
import { makeTree } from "../tree.ts";
import { deck, pdf, report } from "./documents.ts";
import { streamed } from "./replies.ts";
import type { Scene, Stage } from "./stage.ts";
import { chinese, code, codeLine, lines, prose, unbroken } from "./texts.ts";

const builtins = "filesystem.read filesystem.write search shell doc_converter todo sleep web_search web_fetch".split(
  " ",
);
const AGENT = ["--agent", "Tools"];

/** Makes the files and the site that the calls need. Each case is the model's steps in one turn. */
async function toolCases({ box }: Stage, size: number): Promise<Record<string, Step[]>> {
  const page = `<html><body>${lines(200 * size, (i) => `<h2>${i}</h2><ul><li><a href="/${i}">${prose(200)}</a></ul>`)}`;
  const results = Array.from({ length: 20 * size }, (_, i) => ({
    title: `${i}`,
    url: `https://e.test/${i}`,
    content: prose(2000),
  }));
  const site = createServer((request, response) => {
    const isSearch = request.url.startsWith("/search");
    response.writeHead(200, { "content-type": isSearch ? "application/json" : "text/html" });
    response.end(isSearch ? JSON.stringify({ results }) : page);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  box.defer(() => site.close().closeAllConnections());
  const origin = `http://127.0.0.1:${site.address().port}`;

  const book = utils.book_new(
    utils.aoa_to_sheet(Array.from({ length: 300 * size }, (_, i) => [i, `港口 ${i}`, i / 7])),
    "Rows",
  );
  const pixels = Uint8Array.from({ length: 1000 * 150 * size * 4 }, (_, at) => (at % 4 === 3 ? 255 : at >> 6));
  makeTree(box.project, 200 * size);
  box.writeFiles({
    "~/.icode/agents/Tools.yaml": JSON.stringify({
      ...{ name: "Tools", instructions: "Work.", tools: { builtins } },
      sub_agents: { agents: [{ profile: "Explore", tool_name: "explore_agent" }] },
    }),
    "~/.icode/settings.yaml": JSON.stringify({
      tools: {
        web_fetch: { private_origins: [origin] },
        web_search: { provider: { type: "searxng", endpoint: origin } },
      },
    }),
    "big.ts": code(200_000 * size),
    "crlf.ts": code(200_000 * size).replaceAll("\n", "\r\n"),
    "line.json": unbroken(200_000 * size),
    "zh.txt": lines(500 * size, () => chinese(200)),
    "rows.xlsx": write(book, { type: "buffer", bookType: "xlsx" }),
    "wide.png": new PhotonImage(pixels, 1000, 150 * size).get_bytes(),
  });
  const edit = (path: string, old_string: string, more = {}) =>
    calls("edit_file", { path, old_string, new_string: "next", ...more });
  const todos = Array.from({ length: 10 * size }, (_, i) => ({ content: `${i} ${chinese(200)}`, status: "pending" }));
  return {
    read_file: ["big.ts", "line.json", "zh.txt"].map((path) => calls("read_file", { path })),
    write_file: [calls("write_file", { path: "new.ts", content: code(50_000 * size) })],
    edit_file: [edit("big.ts", codeLine(900)), edit("crlf.ts", codeLine(900)), edit("line.json", '"k900"')],
    "edit_file everywhere": [edit("crlf.ts", "again", { replace_all: true })],
    "edit_file that misses": [edit("big.ts", "const item77 = await fetchRow()")],
    "grep and glob": [
      calls("grep", { pattern: "compute|k9|港口", max_results: 500 }),
      calls("glob", { pattern: "*.ts" }),
    ],
    bash: [calls("bash", { command: "cat big.ts zh.txt line.json" })],
    "bash with colours": [calls("bash", { command: `seq -f $'\\e[32m%g\\e[0m\\r' ${20_000 * size}` })],
    convert_document: [calls("convert_document", { path: "rows.xlsx" })],
    view_image: [calls("view_image", { path: "wide.png" })],
    web_fetch: [calls("web_fetch", { url: origin })],
    web_search: [calls("web_search", { query: "harbour" })],
    "todo_write and sleep": [calls("todo_write", { todos }), calls("sleep", { seconds: 0 })],
    "a sub-agent": [calls("explore_agent", { prompt: prose(5000 * size) }), streamed("text", code(10_000 * size))],
    "the context's tools": [
      calls("compress_context", { marker_id: "turn_1", summary: prose(2000 * size) }),
      calls("list_compressed_contexts"),
      calls("recall_context", { question: "What?", turn: 1 }),
      says(prose(2000 * size)),
    ],
  };
}

/** A call that was refused would be quick for the wrong reason. */
function checkCalls({ box: { model } }: Stage, name: string): void {
  const last = model.requests.at(-1).toolResults.at(-1) ?? "";
  if (model.refusals.length || /^(There is no tool|Invalid|The arguments)/.test(last))
    throw new Error(`${name}: ${model.refusals} ${last}`);
}

export const scenes: Record<string, Scene> = {
  async documents(stage, size) {
    const files = { "a.pdf": pdf(30 * size), "a.docx": await report(30 * size), "a.pptx": await deck(8 * size) };
    stage.box.writeFiles(files);
    await stage.begin();
    for (const path of Object.keys(files)) {
      await stage.step(path, () => stage.turn("Go\r", calls("convert_document", { path })));
      const result = stage.box.model.requests.at(-1).toolResults.at(-1);
      if (result.length < 2000) throw new Error(`${path} gave little: ${result}`);
    }
  },
  async "tools in the TUI"(stage, size) {
    const cases = await toolCases(stage, size);
    await stage.open(AGENT);
    await stage.turn("Hello\r");
    for (const [name, steps] of Object.entries(cases)) {
      await stage.step(name, () => stage.turn("Go\r", ...steps));
      checkCalls(stage, name);
    }
  },
  async acp(stage, size) {
    const cases = await toolCases(stage, size);
    const editor = await connect(stage.box, { flags: [...AGENT, "--approval", "bypass"] });
    const { sessionId } = await editor.start();
    const turn = (prompt: string, ...steps: Step[]) => {
      stage.script(...steps);
      return editor.prompt(sessionId, prompt);
    };
    await turn("Hello");
    for (const [name, steps] of Object.entries(cases)) {
      await stage.step(name, () => turn("Go", ...steps));
      checkCalls(stage, name);
    }
    await stage.step("a large reply", () => turn("Go", says(code(20_000 * size))));
    await stage.step("loading the session", async () => {
      await editor.request("session/close", { sessionId });
      await editor.request("session/load", { ...editor.place, sessionId });
    });
    await stage.step("a large prompt", () => turn(code(800_000 * size)));
  },
  async run(stage, size) {
    const { "the context's tools": _, ...cases } = await toolCases(stage, size);
    const run = async (stdin: string, flags: string[], ...steps: Step[]) => {
      stage.script(...steps);
      const { code, stderr } = await stage.box.run(["run", ...AGENT, "--approval", "bypass", ...flags, "-"], { stdin });
      if (code !== 0) throw new Error(stderr);
    };
    await stage.step("every tool", () => run("Go", [], ...Object.values(cases).flat()));
    await stage.step("a large reply, as events", () => run("Go", ["--events"], says(code(20_000 * size))));
    await stage.step("a large prompt", () => run(code(800_000 * size), ["--json"]));
  },
};
