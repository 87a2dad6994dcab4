import { readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { catalogueOf, searchSkills } from "../../server/extensions/skills/catalogue.ts";
import { discoverSkills } from "../../server/extensions/skills/discover.ts";
import { drive } from "../agent/harness.ts";
import { agentWith, examples } from "../mcp/support.ts";
import { calls, says } from "../model/index.ts";
import { allEnded } from "../serve/processes.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";

const skill = (name: string, description = "Does it.", more = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nBody of ${name}.\n`;

test("skill files as people and other agents write them, and those that break a rule", async () => {
  const good = {
    windows: `\uFEFF\r\n${skill("windows").replaceAll("\n", "  \r\n")}`,
    colon: skill("colon", "Use when: it is asked for", "argument-hint: [a] [b]\nallowed-tools: Bash(git:*)\n"),
    pasted: skill("pasted").replaceAll(" ", "\u00a0"),
    folded: skill("folded", ">-\n  Two\n  lines", "metadata:\n  version: 1.0\nlicense: MIT\n"),
    "123": skill("123", "😀".repeat(1024)),
  };
  const bad = {
    plain: ["# No frontmatter", "between two --- lines"],
    other: [skill("another"), "that of its folder"],
    "a--b": [skill("a--b"), "single hyphens"],
    blank: [skill("blank", ""), "description is missing"],
    wordy: [skill("wordy", "x".repeat(1025)), "longer than 1024"],
    needy: [skill("needy", "x", `compatibility: ${"x".repeat(501)}\n`), "longer than 500"],
    anchor: [skill("anchor", "&a x"), "line 3: write it without YAML anchors"],
    huge: [skill("huge", "x", `notes: ${"x".repeat(16_384)}\n`), "frontmatter is longer"],
  };
  const all = { ...good, ...Object.fromEntries(Object.entries(bad).map(([name, [text]]) => [name, text])) };
  await using box = await sandbox({
    files: {
      ...Object.fromEntries(Object.entries(all).map(([name, text]) => [`s/${name}/SKILL.md`, text])),
      "s/group/second/skill.md": skill("second"),
      "s/group/more/third/SKILL.md": skill("third"),
      "s/colon/inside/SKILL.md": skill("inside"),
    },
  });
  const { skills, skipped } = await discoverSkills([box.path("s")], []);
  expect(skills).toMatchObject([
    { name: "123" },
    { name: "colon", description: "Use when: it is asked for" },
    { name: "folded", description: "Two lines" },
    { name: "second" },
    { name: "pasted", description: "Does it." },
    { name: "windows", description: "Does it.", body: "Body of windows." },
  ]);
  for (const [name, [, reason]] of Object.entries(bad)) {
    expect(skipped.find(({ message }) => message.includes(`/${name}/`)).message).toContain(reason);
  }
});

test("very many skills are searched instead of listed", () => {
  const skills = Array.from({ length: 200 }, (_, n) => ({
    name: `skill-${n}-x`,
    description: `Topic${n}. `.repeat(20),
    body: "",
  }));
  expect(catalogueOf(skills).length).toBeLessThan(400);
  expect(searchSkills(skills, "about topic150")).toMatch(/^- skill-150-x: /);
});

test("the first source wins, a project's need trust, and each message looks again", async () => {
  const inline = ["a", "e"].map((name) => ({
    name,
    description: "inline",
    resources: [{ name: "r", content: "Text" }],
  }));
  await using box = await sandbox({
    files: {
      ...agentWith([], { skills: { paths: ["~/mine"], inline } }),
      ...Object.fromEntries(
        ["~/mine", "~/.icode/skills", "~/.agents/skills", ".agents/skills"].flatMap((source, rank) =>
          [..."abcd".slice(0, rank + 1)].map((name) => [`${source}/${name}/SKILL.md`, skill(name, `from ${source}`)]),
        ),
      ),
    },
    model: says("Fine."),
  });
  const core = await drive(box);
  const listed = async () => {
    core.prompt("Go");
    await core.idle();
    return box.model.requests.at(-1).system.match(/(?<=^- )\w: .*/gm);
  };
  const users = ["a: from ~/mine", "b: from ~/.icode/skills", "c: from ~/.agents/skills"];
  expect(await listed()).toEqual([...users, "e: inline"]);
  core.send({ type: "trust", hash: core.events.find(({ type }) => type === "untrusted").hash });
  expect(await listed()).toEqual([...users, "d: from .agents/skills", "e: inline"]);
  box.writeFiles({ ".agents/skills/d/run.sh": "changed" });
  box.model.play([calls("read_skill_resource", { skill: "e", resource: "r" }), says("Fine.")]);
  expect(await listed()).toEqual([...users, "e: inline"]);
  expect(core.events.filter(({ type }) => type === "untrusted")).toHaveLength(2);
  expect(box.model.requests.at(-1).toolResults).toEqual(["Text"]);
});

test("resources and scripts stay within the skill, and scripts run as commands do", async () => {
  const read = (resource) => calls("read_skill_resource", { skill: "kit", resource });
  const run = (script, ...args) => calls("run_skill_script", { skill: "kit", script, args });
  const kit = {
    "SKILL.md": skill("kit"),
    "docs/a/guide.md": "The guide.",
    "docs/a/b/deep.md": "Too deep.",
    "scripts/work.sh": 'sleep 600 & echo $! >> ~/pids; echo "[$MODEL_KEY] $1" | tee made.txt; exit 2',
    "scripts/flood.sh": "echo $$ >> ~/pids; while yes | head -c 100000; do :; done; sleep 600",
  };
  await using box = await sandbox({
    env: { MODEL_KEY: apiKey },
    files: {
      ...agentWith([], { skills: { script_timeout: 1 } }),
      ...Object.fromEntries(Object.entries(kit).map(([path, text]) => [`~/.icode/skills/kit/${path}`, text])),
      "~/private.md": "Private.",
    },
    model: [
      ...[calls("load_skill", { name: "kit" }), read("guide.md"), read("link.md"), read("../../../private.md")],
      ...[run("scripts/work.sh", "$(id); x"), run("scripts/flood.sh"), says("Done."), run("work.sh"), says("Done.")],
    ],
  });
  symlinkSync(box.path("~/private.md"), box.path("~/.icode/skills/kit/link.md"));
  const core = await drive(box, {}, (event, send) => {
    if (event.type === "approval") send({ type: "answer", requestId: event.request.id, approved: true });
  });
  core.prompt("Go");
  await core.idle();
  await allEnded(readFileSync(box.path("~/pids"), "utf8").trim().split("\n").map(Number));
  core.send({ type: "set_agent", agent: "QA" });
  core.prompt("Again");
  await core.idle();
  expect(box.model.requests.at(-1).toolResults).toEqual([
    expect.stringMatching(/^Body of kit.*resource: docs\/a\/guide.md\n.*scripts\/flood.sh, scripts\/work.sh$/s),
    "The guide.",
    expect.stringContaining('has no resource "link.md"'),
    expect.stringContaining("has no resource"),
    "[] $(id); x\n[exit_code: 2]",
    expect.stringMatching(/left out.*Stopped after 1 s/s),
    expect.stringContaining("runs only commands that read"),
  ]);
  expect(core.events.filter(({ type }) => type === "approval")).toHaveLength(2);
  core.send({ type: "undo", to: { keep: 0 }, files: "all" });
  expect((await core.next("undo_unsure")).preview.files).toMatchObject([{ name: "made.txt", change: "added" }]);
});

test("the manual's example", async () => {
  const [[file], [script]] = [examples("skills.md", "markdown"), examples("skills.md", "sh")];
  const name = "release-notes";
  await using box = await sandbox({
    git: true,
    files: { [`~/.icode/skills/${name}/SKILL.md`]: file, [`~/.icode/skills/${name}/scripts/commits.sh`]: script },
    model: [
      calls("load_skill", { name }),
      calls("run_skill_script", { skill: name, script: "scripts/commits.sh", args: ["5"] }),
      says("Notes."),
    ],
  });
  expect(await box.run(["run", `/${name} for the last 5`])).toMatchObject({ code: 0, stdout: "Notes.\n" });
  const { userTexts, toolResults } = box.model.requests.at(-1);
  expect(userTexts.join()).toContain(`The user has chosen the skill ${name}`);
  expect(toolResults[1]).toBe("- Start\n[exit_code: 0]");
});
