export type { Api, Behaviour, SeenCall, SeenMessage } from "./format.ts";
export { type Reply, sse } from "./reply.ts";
export { type Script, type ScriptedModel, type SeenRequest, startModel } from "./server.ts";
export { type Answer, calls, fails, overflows, raw, replies, type Step, says, words } from "./steps.ts";
