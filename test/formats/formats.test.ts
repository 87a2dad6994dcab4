import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { Server } from "../support/server.ts";
import { attach } from "../support/viewer.ts";
import { emptyPlace, MODEL_URL, project, root } from "./place.ts";

const captures = new URL("captures/", import.meta.url);

// On macOS /tmp is a link, so the stored paths would not be the real ones.
test.runIf(process.platform === "linux").each(readdirSync(captures))(
  "all that was stored in %s still opens",
  async (name) => {
    const { tokens, files } = JSON.parse(readFileSync(new URL(name, captures), "utf8"));
    await using box = await emptyPlace();
    const renewed = (text) =>
      text.replaceAll(MODEL_URL, box.model.url).replace(/"expiresMs":\d+/g, `"expiresMs":${Date.now() + 3_600_000}`);
    for (const [path, content] of Object.entries(files)) {
      box.writeFiles({
        [`${root}/${path}`]: content.base64 ? Buffer.from(content.base64, "base64") : renewed(content),
      });
    }

    // The token, the link, the terminal with its session, the theme, the trusted project's agent and Buddy.
    const server = new Server(box, { args: ["-C", project] });
    await server.start();
    expect(server.token).toBe(tokens.owner);
    const owner = await server.attach({ size: { cols: 100, rows: 50 } });
    await owner.screen.waitFor(/A kept title.*The second prompt.*The second answer.*keeper · Scripted/s);
    expect(owner.screen.text()).not.toMatch(/Trust|^│ ! /m);
    expect(owner.all("theme").at(-1).background).toBe("#201028");
    await (await attach(server.link, { token: tokens.guest })).screen.waitFor("The second answer");

    // What the model is sent, and the remembered approvals.
    const edit = calls("edit_file", { path: "note.txt", old_string: "after", new_string: "later" });
    box.model.play([calls("bash", { command: "touch made" }), edit, says("Nothing was asked.")]);
    await owner.compose("The third prompt");
    await owner.screen.waitFor(/Nothing was asked.*✓ Done/s);
    expect(box.model.requests[0].raw).toMatch(/A summary of the first turn.*The second prompt.*touch made/);
    await owner.compose("/rollback 2");
    await expect.poll(() => box.readFile(`${project}/note.txt`), { timeout: 30_000 }).toBe("before\n");
    await expect.poll(() => existsSync(`${project}/made`), { timeout: 30_000 }).toBe(false);
    await owner.compose("/buddy info");
    await owner.screen.waitFor("Pip");

    // A failed run, and its workflow's trust.
    box.writeFiles({ [`${project}/mended`]: "" });
    const [, run] = Object.keys(files)
      .map((path) => /\/workflows\/([^/]+)\/run\.json$/.exec(path))
      .find(Boolean);
    expect((await box.run(["workflow", "resume", run, "-q"], { cwd: project })).stdout).toBe("one two\n");
    expect(await box.readFile(`${project}/first-ran`)).toBe("x");
  },
);
