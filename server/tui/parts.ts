// The parts of the interface that the first frame does without. They load together, just after it.
export { ApprovalDialog } from "./dialogs/approval.ts";
export { SetupDialog } from "./dialogs/setup.ts";
export { createTranscript } from "./transcript/transcript.ts";
