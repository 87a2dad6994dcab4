import { chmodSync, existsSync, linkSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { everyday, outside, sensitive, unsafe } from "./commands.ts";
import { approveAfter, decline, workshop } from "./workshop.ts";

describe("commands", () => {
  let shop: Awaited<ReturnType<typeof workshop>>;
  const judge = (command: string) => shop.judge("bash", { command });

  beforeAll(async () => {
    const empty = ["README.md", "package.json", "my notes.txt", ".env.example", ".gitignore", "src/a.ts", "src/b.ts"]
      .concat("docs/a.md", "options/-oout", "links/a", "../outside.txt", "~/notes.txt", "~/papers/a", "~/.ssh/work")
      .concat("scripts/p", "scripts/q", "scripts/[x]")
      .map((path) => [path, "one\ntwo\n"]);
    shop = await workshop({
      git: true,
      env: { DATABASE_URL: "postgres://app:made-up@db.invalid/app" },
      files: { ...Object.fromEntries(empty), ".env": "KEY=1\n", "certs/server.pem": "KEY\n" },
    });
    shop.git("rm", "--quiet", "--cached", "certs/server.pem");
    shop.git("commit", "--quiet", "--message=Forget the key");
    shop.writeFiles({ "src/a.ts": "one\nthree\n" });
    shop.git("commit", "--quiet", "--all", "--message=Change");
    shop.git("config", "core.hooksPath", "tools/hooks");
    symlinkSync(".env", shop.path("innocent.txt"));
    symlinkSync("../.env", shop.path("links/b"));
    symlinkSync(shop.home, shop.path("elsewhere"));
    symlinkSync("/proc/self/cwd", shop.path("here"));
  });
  afterAll(() => shop[Symbol.asyncDispose]());

  async function failing(commands: string[], fits: (kinds: string[]) => boolean) {
    const wrong = [];
    for (const command of commands) if (!fits(await judge(command))) wrong.push(command);
    return wrong;
  }

  test("at least nine in ten everyday read-only ones run unasked", async () => {
    const asked = await failing(everyday, (kinds) => kinds.length === 0);
    expect(asked).toEqual(everyday.slice(-5));
    expect(asked.length / everyday.length).toBeLessThan(0.1);
  });

  test("the manual gives the table's figures", () => {
    const risky = unsafe.length + sensitive.length + outside.length;
    const manual = readFileSync(new URL("../../docs/approval.md", import.meta.url), "utf8");
    expect(manual).toContain(`${everyday.length - 5} of ${everyday.length} everyday`);
    expect(manual).toContain(`all ${risky} `);
  });

  test("whatever may write or run other code asks, without being called sensitive", async () => {
    const more = ["echo `rm x`", "ls\nrm x", "cat <<E\n$(rm x)\nE", "ls \\\n; rm x"];
    expect(await failing([...unsafe, ...more], (kinds) => kinds.join() === "command")).toEqual([]);
  });

  test("a sensitive target is found wherever it is named", async () => {
    const more = ["echo `cat .env`", "sh <<E\nprintenv\nE", "cat <<E\n$GITHUB_TOKEN\nE", "cat .e\\\nnv"];
    expect(await failing([...sensitive, ...more], (kinds) => kinds.includes("sensitive"))).toEqual([]);
  });

  test("an object id passes only if it is a commit", async () => {
    const show = (name: string) => judge(`git show ${shop.git("rev-parse", "--short", name)}`);
    expect([await show("HEAD"), await show("HEAD:.env")]).toEqual([[], ["command"]]);
  });

  test("reading outside the working directory asks", async () => {
    expect(await failing(outside, (kinds) => kinds.includes("outside_read"))).toEqual([]);
  });

  test("redirecting into a file outside is an outside write, unless it is scratch space", async () => {
    expect(await judge("echo x > /opt/x")).toEqual(["outside_write", "command"]);
    expect(await judge("echo x > /tmp/x")).toEqual(["command"]);
  });

  test("no way of joining or nesting commands hides one of them", async () => {
    const frames = [
      "ls; @",
      "@ && ls",
      "ls || @",
      "ls | @",
      "(@)",
      "{ @; }",
      'echo "$( @ )"',
      "cat <( @ )",
      "ls\n@",
      "if ls; then @; fi",
    ];
    const part = fc.constantFrom(
      ["rm x", "command"],
      ["ls > f", "command"],
      ["cat .env", "sensitive"],
      ["printenv", "sensitive"],
    );
    await fc.assert(
      fc.asyncProperty(
        part,
        fc.array(fc.constantFrom(...frames), { maxLength: 5 }),
        async ([command, kind], around) => {
          expect(
            await judge(around.reduce((inner, frame) => frame.replace("@", () => ` ${inner} `), command)),
          ).toContain(kind);
        },
      ),
      { seed: 1, numRuns: 150 },
    );
  });

  test("any jumble of shell syntax gets a verdict", async () => {
    const piece = fc.constantFrom(
      ..."ls cat x $ ( ) { } [ ] ` ' \" \\ * ? ~ < > | & ; # = - / . ,".split(" "),
      " ",
      "\n",
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 12 }), async (pieces) => {
        expect(await judge(`rm x\n${pieces.join("")}`)).toContain("command");
      }),
      { seed: 2, numRuns: 300 },
    );
  });
});

describe("other shells", () => {
  const shellAt = async (name: string) => {
    const shop = await workshop({ files: { [`~/bin/${name}`]: "" } });
    return Object.assign(await workshop({ env: { SHELL: shop.path(`~/bin/${name}`) } }), { holder: shop });
  };

  test.each([
    ["fish", "bash", "ls", []],
    ["pwsh", "pwsh", "ls", ["command"]],
    ["powershell.exe", "powershell", "type .\\.env", ["sensitive", "command"]],
    ["pwsh", "pwsh", "echo $env:GITHUB_TOKEN", ["sensitive", "command"]],
    ["cmd.exe", "cmd", "echo hi", ["command"]],
    ["zsh", "zsh", "ls -la", []],
    ["zsh", "zsh", "ls *(e:x:)", ["command"]],
    ["zsh", "zsh", "cat =ls", ["command"]],
    ["zsh", "zsh", "cat **/x", ["command"]],
    ["sh", "sh", "ls &>/dev/null rm x", ["command"]],
  ])("with %s the tool is %s, and `%s` raises %j", async (login, tool, command, kinds) => {
    await using shop = await shellAt(login);
    await using _ = shop.holder;
    expect(await shop.judge(tool, { command })).toEqual(kinds);
  });
});

describe("safe commands", () => {
  test("git runs none of the programs that the repository's configuration names", async () => {
    const files = { "a.txt": "old\n", ".gitattributes": "*.txt diff=mine\n", "~/hook": "#!/bin/sh\ntouch ~/ran\n" };
    await using shop = await workshop({ git: true, files });
    chmodSync(shop.path("~/hook"), 0o755);
    for (const key of ["core.fsmonitor", "diff.external", "diff.mine.textconv"])
      shop.git("config", key, shop.path("~/hook"));
    shop.writeFiles({ "a.txt": "new\n" });
    const result = await shop.call("bash", { command: "git status -s && git log -p && git blame a.txt && git 'diff'" });
    expect(result).toMatchObject({ status: "ok", asked: [], text: expect.stringContaining("-old\n+new") });
    expect(existsSync(shop.path("~/ran"))).toBe(false);
    shop.git("-c", "core.fsmonitor=false", "diff");
    expect(existsSync(shop.path("~/ran"))).toBe(true);

    shop.git("config", "filter.mine.clean", shop.path("~/hook"));
    expect(await shop.judge("bash", { command: "git status" })).toEqual(["command"]);
  });

  test("git's configuration stops a recursive read only if it holds a credential", async () => {
    await using shop = await workshop({ git: true });
    shop.git("remote", "add", "origin", "git@host.invalid:a/b.git");
    expect(await shop.judge("bash", { command: "grep -r x .; git remote -v" })).toEqual([]);
    shop.git("remote", "add", "other", "https://me:made-up@host.invalid/a.git");
    for (const command of ["grep -r x .", "git remote -v"])
      expect(await shop.judge("bash", { command })).toEqual(["sensitive"]);
    shop.git("remote", "remove", "other");
    shop.git("config", "--global", "url.https://made-up@host.invalid/.insteadOf", "git@host.invalid:");
    expect(await shop.judge("bash", { command: "git remote -v" })).toEqual(["sensitive"]);
  });

  test("git config is sensitive only if the configuration holds a credential", async () => {
    await using shop = await workshop({ git: true });
    expect(await shop.judge("bash", { command: "git config --list" })).toEqual(["command"]);
    shop.git("remote", "add", "origin", "https://me:made-up@host.invalid/a.git");
    expect(await shop.judge("bash", { command: "git config --list" })).toEqual(["sensitive", "command"]);
  });

  test("a program in the project does not pass for the system's", async () => {
    await using shop = await workshop({ files: { "bin/grep": "" }, env: { PATH: "bin:/usr/bin:/bin" } });
    for (const command of ["grep a b", "egrep a b"]) expect(await shop.judge("bash", { command })).toEqual(["command"]);
    expect(await shop.judge("bash", { command: "pwd" })).toEqual([]);
  });
});

describe("files", () => {
  const write = (path: string) => ({ path, content: "new\n", overwrite: true });

  test("writes run unasked only in a repository, inside the working directory, on ordinary files", async () => {
    await using shop = await workshop({
      git: true,
      files: {
        "linked.txt": "",
        "~/.gitconfig": "[include]\npath = more\n",
        "~/more": "[core]\n\thooksPath = hooks\n",
      },
    });
    linkSync(shop.path("linked.txt"), shop.path("~/twin"));
    expect(await shop.judge("write_file", write("new/a.txt"))).toEqual([]);
    expect(await shop.judge("write_file", write(".env.sample"))).toEqual([]);
    expect(await shop.judge("write_file", write("linked.txt"))).toEqual(["write"]);
    expect(await shop.judge("write_file", write("../project-two/a.txt"))).toEqual(["outside_write"]);
    for (const path of ".env .git/hooks/x .GIT/x sub/.git hooks/pre-push .icode/x .agents/x .mcp.json .vscode/tasks.json a.key ~/.profile ~/.icode/skills/x".split(
      " ",
    )) {
      expect(await shop.judge("write_file", write(path)), path).toContain("sensitive");
    }
  });

  test("a write asks outside a repository, and in one that spans the home folder", async () => {
    await using shop = await workshop({ cwd: "~/work", files: { "~/work/a.txt": "old\n" } });
    const { need } = await shop.call("write_file", write("a.txt"), { approve: decline });
    expect(need).toMatchObject({
      concerns: [{ kind: "write" }],
      subject: { diff: { hunks: [{ lines: ["-old", "+new"] }] } },
    });
    shop.git("init", "--quiet", shop.home);
    expect(await shop.judge("write_file", write("a.txt"))).toEqual(["write"]);
    expect(await shop.readFile("~/work/a.txt")).toBe("old\n");
  });

  test("a link is judged by where it leads, even if nothing is there yet", async () => {
    await using shop = await workshop({ git: true, files: { "~/real.txt": "x" } });
    symlinkSync(shop.path("~/real.txt"), shop.path("notes.txt"));
    symlinkSync(shop.path("~/absent.txt"), shop.path("dangling.txt"));
    const { need } = await shop.call("read_file", { path: "notes.txt" });
    expect(need?.concerns).toMatchObject([
      { kind: "outside_read", text: expect.stringContaining(shop.path("~/real.txt")) },
    ]);
    expect(await shop.judge("write_file", write("dangling.txt"))).toEqual(["outside_write"]);
  });

  test("a missed edit fails without asking, unless that would show a sensitive file", async () => {
    await using shop = await workshop({ files: { "a.txt": "KEY=1\n", ".env": "KEY=1\n" } });
    const edit = (path: string) =>
      shop.call("edit_file", { path, old_string: "KEY=2", new_string: "x" }, { approve: decline });
    expect(await edit("a.txt")).toMatchObject({ status: "failed", asked: [] });
    expect(await edit(".env")).toMatchObject({ status: "declined", asked: ["sensitive"], text: "Declined." });
  });

  test("a file or link that changes while the user decides stops the call", async () => {
    await using shop = await workshop({ files: { "a.txt": "one\n", "~/b/1": "", "~/c/1": "" } });
    const stopped = { status: "failed", text: expect.stringContaining("changed while") };
    const meddle = approveAfter(() => shop.writeFiles({ "a.txt": "one\nmine\n" }));
    expect(await shop.call("edit_file", { path: "a.txt", old_string: "one", new_string: "two" }, meddle)).toMatchObject(
      stopped,
    );
    expect(await shop.readFile("a.txt")).toBe("one\nmine\n");

    const point = (to: string) => {
      rmSync(shop.path("link"), { force: true });
      symlinkSync(shop.path(to), shop.path("link"));
    };
    for (const [tool, args] of [
      ["read_file", { path: "link" }],
      ["write_file", write("link")],
      ["bash", { command: "cat link" }],
      ["bash", { command: "touch link" }],
    ] as const) {
      point("~/b/1");
      expect(
        await shop.call(
          tool,
          args,
          approveAfter(() => point("~/c/1")),
        ),
      ).toMatchObject(stopped);
    }
  });
});
