export const sessions = { commands: { new: "Start a new session" } };
