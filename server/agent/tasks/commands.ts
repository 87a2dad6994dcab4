import type { Handlers } from "../host.ts";
import type { TaskCommand } from "./protocol.ts";

export const taskHandlers: Handlers<TaskCommand> = {
  answer_questions: ({ callId, answers }, { session }) =>
    void session.tasks.state.user.emit("answers", callId, answers),
  stop_waiting: (_, { session }) => void session.tasks.state.user.emit("stop_waiting"),
  // A command may take a second to give up, and the user's next one need not wait for that.
  stop_background: ({ pid }, { session }) => void session.tasks.state.background.stop(pid, "was stopped by the user"),
  watch_background: ({ pid }, { session }) => session.tasks.state.background.watch(pid),
};
