/** Runs the user's own shell command, unasked. Refused while a turn runs. `from` names the guest who typed it. */
export type OwnCommand = { type: "run_command"; command: string; from?: string };

/** What `tool_output` calls it. Only one runs at a time. */
export const OWN_CALL_ID = "own-command";
