// Runs some of the parts in parts/ on the built program: npx tsx test/bench/part.ts NAME… [--tiny]
import { runOwnParts } from "./parts/index.ts";

const table = await runOwnParts(process.argv, { quick: true, tiny: process.argv.includes("--tiny") });
process.stdout.write(`${table}\n`, () => process.exit());
