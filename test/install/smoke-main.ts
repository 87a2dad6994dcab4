// Runs the smoke test on the built program, with the Node that ICODE_TEST_NODE names.
import { icode } from "../support/sandbox.ts";
import { smoke } from "./smoke.ts";

await smoke(icode);
console.log(`icode works on ${icode[0]}`);
