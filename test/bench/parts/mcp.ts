// What many MCP servers and skills cost before they are used.
import { builtinFiles } from "../../../server/config/builtin-agent-files.ts";
import { agentWith, puppet } from "../../mcp/support.ts";
import { says } from "../../model/index.ts";
import { type Files, sandbox } from "../../support/sandbox.ts";
import { launch } from "../../support/terminal.ts";
import { median } from "../stats.ts";
import type { Measure } from "./index.ts";

const numbers = (amount: number): number[] => [...Array(amount).keys()];
// Both sides have the built-in agent, in a file.
const [code] = builtinFiles;

function filesWith(servers: number, skills: number): Files {
  const mcp = numbers(servers).map((server) =>
    puppet(`server${server}`, "plain", [`tool${server}*50`], { use_progressive_disclosure: true }),
  );
  const about = "Explains how this team does one of its chores. Use it when the task is about that chore.";
  const skillFiles = numbers(skills).map((skill) => [
    `~/.icode/skills/team-chore-${skill}/SKILL.md`,
    `---\nname: team-chore-${skill}\ndescription: ${about}\n---\n${"One step.\n".repeat(200)}`,
  ]);
  return { ...agentWith(mcp, code), ...Object.fromEntries(skillFiles) };
}

async function once(files: Files) {
  await using box = await sandbox({ files, model: says("Done.") });
  const startedAt = performance.now();
  await using app = await launch({ box });
  await app.screen.waitFor("Scripted");
  const shownAt = performance.now();
  app.type("Hello\r");
  const { raw, arrivedAt } = await box.model.waitForRequest();
  return { launch: shownAt - startedAt, time: arrivedAt - startedAt, bytes: Buffer.byteLength(raw) };
}

export const measure: Measure = async ({ quick, tiny }) => {
  const [none, many] = [[], []];
  for (let round = tiny ? 1 : quick ? 5 : 15; round > 0; round--) {
    none.push(await once(filesWith(0, 0)));
    many.push(await once(filesWith(10, 200)));
  }
  const figure = (measure: string, key: string, atMost: number) => ({
    measure: `10 MCP servers (500 tools, on demand) and 200 skills: ${measure}`,
    value: median(many.map((each) => each[key])),
    baseline: { name: "none", value: median(none.map((each) => each[key])) },
    atMost,
  });
  return [
    figure("launch until the session shows, ms", "launch", 1.2),
    figure("launch until the first request, ms", "time", 2),
    figure("the first request, bytes", "bytes", 2),
  ];
};
