import { describe, expect, test } from "vitest";
import { agentSchema } from "../../server/config/agent-schema.ts";
import { enforceFilter } from "../../server/tools/policy/command/filter.ts";
import { mayTrail, trails } from "../../server/tools/policy/command/trailing.ts";
import { applyLevel } from "../../server/tools/policy/levels.ts";

const list = (text: string) => text.trim().split(/\s*¦\s*/);

describe("a shell filter", () => {
  test.each([
    [
      { commands: ["ls", "git status", "npm", "bash", "["] },
      `ls -l ¦ 'ls' > f ¦ git status -s && npm test | ls ¦ CI=1 npm test ¦ ls $(npm root) ¦ bash -c ls ¦ [ -f a ]`,
      `rm x ¦ ls; rm x ¦ ls | rm x ¦ git push ¦ ./ls ¦ ls $(rm x) ¦ ls <(rm x) ¦ ls "\`rm x\`" ¦ $x ¦ l? ¦ PATH=. ls ¦
       bash -c 'rm x' ¦ bash <<< 'rm x' ¦ ls() { rm x; }; ls ¦ ls 'open ¦ ls $(( $(rm x) )) ¦ ls <<E\n$(rm x)\nE`,
    ],
    [
      { mode: "blacklist", commands: ["rm", "git push"] },
      "echo rm ¦ git status ¦ npm test $x ¦ rmdir x ¦ find . -name '*.ts'",
      `rm x ¦ /bin/rm x ¦ r''m x ¦ \\rm x ¦ ls && sudo rm x ¦ find . -exec rm '{}' + ¦ xargs rm ¦ eval 'rm x' ¦
       sh -c "sh -c 'rm x'" ¦ {rm,x} ¦ $x ¦ env $x ¦ git -C a push ¦ for f in a; do rm $f; done ¦ time rm x`,
    ],
    [{ allow_redirections: false }, "ls | wc ¦ echo '>' ¦ (ls)", "ls > f ¦ cat < f ¦ { ls; } 2>f ¦ sh -c 'ls > f'"],
    [{ allow_subshells: false }, "ls > f ¦ echo '$(ls)'", "(ls) ¦ echo $(ls) ¦ cat <(ls) ¦ sh -c ls"],
    [{ commands: [] }, "x=1", "ls"],
    ["unrestricted", "rm -r x ¦ $x 'open", ""],
  ])("%j", (shell_filter, allowed, refused) => {
    const filter = agentSchema.parse({ name: "a", tools: { shell_filter } }).tools.shell_filter;
    const passes = (command: string) => {
      try {
        enforceFilter(filter, command, "bash", "It is not read-only.");
        return true;
      } catch (error) {
        if (error.code !== "shell_filter") throw error;
        return false;
      }
    };
    expect(list(allowed).filter((command) => !passes(command))).toEqual([]);
    expect(list(refused).filter((command) => command && passes(command))).toEqual([]);
  });
});

test.each([
  ["shell.bash", {}, "command", "command"],
  ["shell.bash", { default: "require" }, "", ""],
  ["shell.bash", { default: "skip" }, "command", "command"],
  ["shell.bash", { overrides: { shell: "require" } }, "", "required"],
  ["shell.bash", { overrides: { shell: "auto" } }, "command", ""],
  ["shell.bash", { overrides: { shell: "skip" } }, "sensitive outside_read command", "sensitive outside_read"],
  ["shell.bash", { overrides: { shell: "require", bash: "auto" } }, "command", ""],
  ["shell.bash", { overrides: { bash: "auto", "shell.bash": "require" } }, "", "required"],
  ["filesystem.write.edit_file", { overrides: { shell: "auto" } }, "write", "write"],
  ["filesystem.read.read_file", { default: "require" }, "", "required"],
  ["todo.todo_write", { default: "require" }, "", ""],
  ["web_fetch.web_fetch", { default: "auto" }, "web", "web"],
  ["web_fetch.web_fetch", { overrides: { web_fetch: "auto" } }, "web", ""],
  ["sub_agent.My-Helper", { overrides: { my_helper: "require" } }, "", "required"],
  ["sub_agent.constructor", { default: "require" }, "", "required"],
])("%s under %j turns [%s] into [%s]", (id, approval, found, left) => {
  const dot = id.lastIndexOf(".");
  const findings = found.split(" ").flatMap((kind) => (kind ? { kind, text: "" } : []));
  const policy = agentSchema.parse({ name: "a", approval }).approval;
  const concerns = applyLevel({ kind: id.slice(0, dot), name: id.slice(dot + 1) }, findings, policy);
  expect(concerns.map(({ kind }) => kind).join(" ")).toBe(left);
});

test("more arguments are offered only where they cannot say what to run", () => {
  const offered = `git push origin main ¦ npm test ¦ npm run build ¦ pytest ¦ python3 manage.py test ¦ python -m pytest ¦
    cargo test ¦ node 'my script.js' ¦ docker compose up ¦ ./check`;
  const withheld = `python3 ¦ /usr/bin/python3.12 -u ¦ node -e 1 ¦ python -m timeit ¦ bash ¦ sh -c ls ¦ env ¦ sudo ls ¦ xargs ¦
    npx tsc ¦ git ¦ git -C a ¦ git rebase main ¦ npm run ¦ npm exec ¦ uv run ¦ docker run a ¦ docker compose ¦ find . ¦
    make test ¦ sed ¦ ssh host ¦ a && b ¦ a | b ¦ a > f ¦ X=1 a ¦ a $x ¦ a * ¦ a &`;
  expect(list(offered).filter((command) => !mayTrail(command))).toEqual([]);
  expect(list(withheld).filter(mayTrail)).toEqual([]);

  const ends = [" --force", " 'a b'", "line", "; rm x", " && rm x", " $(rm x)", " > f", "\nrm x", " --exec=./x", " &"];
  const start = "git push origin main";
  expect(ends.filter((end) => trails(start, start + end))).toEqual(ends.slice(0, 2));
});
