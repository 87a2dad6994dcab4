// What the conformance suite runs for each scenario: the built program, with a scripted model that calls every tool of
// the server, and with this script as the browser. See conformance.sh.
import { calls, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { agentWith } from "./support.ts";

const MAX_SIGN_INS = 2;
const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? "";
const { client_id, client_secret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const oauth = {
  ...{ client_id, client_secret },
  grant: scenario.includes("client-credentials") ? "client_credentials" : undefined,
  client_metadata_url: "https://conformance-test.local/client-metadata.json",
};

await using box = await sandbox({
  files: agentWith([{ name: "suite", transport: "http", url: process.argv.at(-1), tool_name_prefix: "suite", oauth }]),
  model(reply, request) {
    const next = request.toolNames.filter((name) => name.startsWith("suite_"))[request.toolResults.length];
    return (next ? calls(next, next.includes("add") ? { a: 2, b: 3 } : {}) : says("Done."))(reply, request);
  },
});

for (let signIns = 0; ; signIns++) {
  const { stderr } = await box.run(["run", "Call each tool"]);
  const said = [stderr, ...(box.model.requests.at(-1)?.toolResults ?? [])].join("\n");
  console.error(said);
  if (!said.includes("icode mcp login") || signIns === MAX_SIGN_INS) break;
  const login = box.spawn(["mcp", "login", "suite"]);
  const shown = await login.waitFor("Paste").catch(() => "");
  if (shown) await fetch(/http\S+/.exec(shown)[0]);
  console.error((await login.exited).stderr);
}
