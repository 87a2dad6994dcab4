import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { GrantFile } from "../../server/agent/approval/grants.ts";
import { readLatest } from "../../server/agent/library/latest.ts";
import { Records } from "../../server/agent/undo/records.ts";
import { Notes } from "../../server/agent/undo/snapshots/notes.ts";
import { Slot } from "../../server/agent/undo/snapshots/slots.ts";
import { digest } from "../../server/base/digest.ts";
import { Secrets } from "../../server/base/secrets.ts";
import { loadAgents } from "../../server/config/agents.ts";
import { mcpServerSchema } from "../../server/config/mcp-schema.ts";
import { loadModelProfiles } from "../../server/config/model-profiles.ts";
import { loadServeToken } from "../../server/config/serve-token.ts";
import { saveSetting } from "../../server/config/settings-file.ts";
import { trustProject } from "../../server/config/trust.ts";
import { readHooksFile } from "../../server/extensions/hooks/file.ts";
import { GrantStore } from "../../server/extensions/mcp/oauth/store.ts";
import { tryServer } from "../../server/extensions/mcp/trial.ts";
import { switchExtension } from "../../server/extensions/modules/discovery.ts";
import { readShares } from "../../server/serve/share-file.ts";
import { readTerminals } from "../../server/serve/terminals/store.ts";
import { entrySchema } from "../../server/sessions/entries.ts";
import { SessionLog } from "../../server/sessions/log.ts";
import { SessionStore } from "../../server/sessions/store.ts";
import { GroupRecord } from "../../server/tools/shell/record.ts";
import { changePet } from "../../server/tui/buddy/store.ts";
import { DeskKeeper } from "../../server/tui/served/keeper.ts";
import { openLibrary } from "../../server/workflows/library.ts";
import { trustWorkflow } from "../../server/workflows/trust.ts";
import { listen, whoami } from "../mcp/guarded.ts";
import { calls, says } from "../model/index.ts";
import { Server } from "../support/server.ts";
import { attach } from "../support/viewer.ts";
import { emptyPlace, MODEL_URL, PIXEL, project, root } from "./place.ts";

const captures = new URL("captures/", import.meta.url);
const home = `${root}/home`;
const store = new SessionStore(`${home}/sessions`);

// On macOS /tmp is a link, so the stored paths would not be the real ones.
describe.runIf(process.platform === "linux").each(readdirSync(captures))("what was stored in %s", (name) => {
  const { tokens, mcpUrl, sessionId, files } = JSON.parse(readFileSync(new URL(name, captures), "utf8"));
  const paths = Object.keys(files).map((path) => `${root}/${path}`);
  const pathOf = (pattern: RegExp) => paths.find((path) => pattern.test(path));
  const run = basename(dirname(pathOf(/run\.json$/)));

  async function restore() {
    const box = await emptyPlace();
    const renewed = (text) =>
      text.replaceAll(MODEL_URL, box.model.url).replace(/"expiresMs":\d+/g, `"expiresMs":${Date.now() + 3_600_000}`);
    for (const [path, content] of Object.entries<never>(files)) {
      const { base64 } = content;
      box.writeFiles({ [`${root}/${path}`]: base64 ? Buffer.from(base64, "base64") : renewed(content) });
    }
    return box;
  }

  test("still opens", async () => {
    await using box = await restore();

    // Every entry, on whichever branch or sub-agent, and the caches, whose loss nobody would see.
    const logs = paths.filter((path) => path.endsWith("/log.jsonl"));
    const lines = logs.flatMap((path) => readFileSync(path, "utf8").trim().split("\n").slice(1));
    const types = new Set(lines.map((line) => entrySchema.parse(JSON.parse(line)).type));
    expect([logs.length, types.size]).toEqual([2, 14]);
    expect(readLatest(store)).toEqual([sessionId]);
    const slot = dirname(pathOf(/use\.json$/));
    expect([new Slot(slot, () => {}).found.session, Notes.load(slot).root]).toEqual([sessionId, project]);
    expect(loadModelProfiles(box.env).profiles.map(({ id }) => id)).toEqual(["scripted", "local/small"]);

    // A sign-in is filed by its address, which had a port of its own.
    const around = { env: box.env, secrets: new Secrets(), cwd: project };
    expect(new GrantStore(mcpUrl, around).read().tokens.access_token).toBe(tokens.mcp);
    const mcp = await listen(box, whoami);
    copyFileSync(pathOf(/mcp-tokens/), `${home}/mcp-tokens/${digest(`${mcp.origin}/mcp`).slice(0, 32)}.json`);
    const settings = mcpServerSchema.parse({ name: "team", transport: "http", url: `${mcp.origin}/mcp` });
    await tryServer(settings, around, new AbortController().signal);
    expect(mcp.seen[0].headers.authorization).toBe(`Bearer ${tokens.mcp}`);

    // The token, the link, the terminal with its session and draft, the theme, the trusted project's agent, the history.
    const server = new Server(box, { args: ["-C", project] });
    await server.start();
    expect(server.token).toBe(tokens.owner);
    const owner = await server.attach({ size: { cols: 100, rows: 50 } });
    await owner.screen.waitFor(/A kept title.*The second prompt.*The second answer.*keeper · Scripted/s);
    await owner.screen.waitFor("An unsent draft");
    expect(owner.screen.text()).not.toMatch(/Trust|could not be read|rolled back\./);
    expect(owner.all("theme").at(-1).background).toBe("#201028");
    await (await attach(server.link, { token: tokens.guest })).screen.waitFor("The second answer");
    owner.type("\x15\x1b[A");
    await owner.screen.waitFor("❯ !sleep 1");

    // What the model is sent, from the log, the hooks and the extensions' files, and the remembered approvals.
    const edit = calls("edit_file", { path: "note.txt", old_string: "after", new_string: "later" });
    box.model.play([calls("bash", { command: "touch made" }), edit, says("Nothing was asked.")]);
    await owner.compose("The third prompt");
    await owner.screen.waitFor(/Nothing was asked.*✓ Done/s);
    const [before, since] = box.model.requests[0].raw.split("The third prompt");
    expect(before).toMatch(/A summary of the first turn.*The second prompt.*touch made.*42nd/);
    expect(before).toContain(PIXEL);
    for (const told of ["From the hook", "Known topics: storage", "Diary: global project artifact", "icode restarted"])
      expect(since).toContain(told);
    expect(since).not.toContain("Noise");
    await owner.compose("/rollback 2");
    await expect.poll(() => box.readFile(`${project}/note.txt`)).toBe("before\n");
    await expect.poll(() => existsSync(`${project}/made`)).toBe(false);
    await owner.compose("/buddy info");
    await owner.screen.waitFor("Pip");
    expect((await box.run(["sessions", "list", "--search", "the first prompt"])).stdout).toContain("A kept title");

    // A failed run, and its workflow's trust.
    box.writeFiles({ [`${project}/mended`]: "" });
    expect((await box.run(["workflow", "resume", run, "-q"], { cwd: project })).stdout).toBe("one two\n");
    expect(await box.readFile(`${project}/first-ran`)).toBe("x");
  });

  test("is refused and left alone once its version is a later one", async () => {
    await using box = await restore();
    const { env } = box;
    const raise = (problem) => {
      throw new Error(problem.message);
    };
    const openSession = () => new SessionLog(store, "tui", { cwd: "", agent: "", model: "" }, sessionId).load();
    const openRun = async () => (await openLibrary(env)).findRun(run).record.header;
    async function takeDesk(path: string) {
      const session = { id: sessionId };
      const app = { apply: vi.fn(), progress: { session }, composer: { ownDraft: {} } };
      const keeper = new DeskKeeper(path, app as never, { waiting: [] } as never);
      await keeper.openCore(async () => ({}) as never);
      keeper.close(true);
      raise(app.apply.mock.calls[0][0].problem);
    }
    /** What would replace each file or, if nothing does, what reads it. */
    const uses: [RegExp, (path: string) => unknown][] = [
      [/home\/settings\.yaml/, () => saveSetting(env, "ui.theme", "other")],
      [/models(\/|\.json)/, () => raise(loadModelProfiles(env).warnings[0])],
      [/home\/agents\//, async () => raise((await loadAgents(env)).warnings[0])],
      [/hooks\.yaml/, (path) => raise(readHooksFile({ origin: "global", path }).faults[0])],
      [/trust\/\w+\.json/, () => trustProject(env, { cwd: project, hash: "" })],
      [/trust\/workflows/, () => trustWorkflow(env, { path: `${home}/workflows/pair.js` } as never, {} as never)],
      [/workspaces\//, () => switchExtension(env, project, "noisy", true)],
      [/approvals\/projects/, () => new GrantFile(env).change(() => [])],
      [/approvals\.json/, (path) => new GrantFile(env, dirname(path)).change(() => [])],
      [/mcp-tokens/, () => new GrantStore(mcpUrl, { env, secrets: new Secrets(), cwd: project }).change({})],
      [/buddy\.json/, (path) => changePet(path, (pet) => pet)],
      [/serve-token/, () => loadServeToken(env)],
      [/shares\.json/, (path) => readShares(dirname(path), () => {})],
      [/terminal\.json/, () => readTerminals(`${home}/serve/terminals`, raise)],
      [/desk\.json/, takeDesk],
      [new RegExp(`${sessionId}/(index.json|log.jsonl)`), openSession],
      [/commands\.json/, (path) => new GroupRecord(dirname(path)).endLeftovers()],
      [/undo\/.*\.jsonl/, (path) => new Records(dirname(path)).read(basename(path, ".jsonl"))],
      [/(session|run)\.json/, openRun],
    ];
    // Caches, what is only appended to or only written, a sub-agent's copy of the above, and themes, which have a test.
    const exempt =
      /snapshots\/|latest\.txt|(prompt_history|audit)\.jsonl|(graph|outputs)\.json|sessions\/.*\/agents\/|themes\//;

    for (const path of paths.filter((each) => !exempt.test(each))) {
      const text = readFileSync(path, "latin1");
      const newer = text.replace(/(version"?: ?)1/g, "$12");
      const [, use] = uses.find(([pattern]) => pattern.test(path)) ?? [];
      expect(use !== undefined, path).toBe(newer !== text);
      if (!use) continue;
      box.writeFiles({ [path]: Buffer.from(newer, "latin1") });
      await expect((async () => use(path))(), path).rejects.toThrow(/newer|Upgrade icode/);
      expect(readFileSync(path, "latin1"), path).toBe(newer);
      box.writeFiles({ [path]: Buffer.from(text, "latin1") });
    }
  });
});

test("what a browser stored is still found", async () => {
  const kept = { "icode.v1.token:/base/": "the token", "icode.v1.draft.ab:/base/": "a draft" };
  vi.stubGlobal("location", new URL("http://localhost/base/?t=ab"));
  vi.stubGlobal("localStorage", { getItem: (key) => kept[key] });
  const { recall } = await import("../../web/storage.ts" as string);
  expect([recall("token"), recall("draft.ab")]).toEqual(Object.values(kept));
  vi.unstubAllGlobals();
});
