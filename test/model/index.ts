export type { Api, Behaviour } from "./format.ts";
export { type Script, type ScriptedModel, type SeenRequest, startModel } from "./server.ts";
export { type Answer, calls, fails, overflows, raw, replies, type Step, says, words } from "./steps.ts";
