import type { Reply } from "../models/conversation.ts";
import type { Model, ModelRequest } from "../models/model.ts";
import type { Scope } from "./scope.ts";

/** A request that is no part of the conversation, though the session pays for its tokens. */
export async function askAside(
  { journal }: Scope,
  model: Model,
  request: Omit<ModelRequest, "sessionId" | "side">,
  signal: AbortSignal,
): Promise<Reply> {
  const { log } = journal;
  const reply = await model.ask({ ...request, sessionId: log.id, side: true }, { signal, onDelta: () => {} });
  // It must neither be what creates a session on disk, nor take the lock of one that has been left.
  if (reply.usage && log.saved && !log.isClosed) journal.record({ type: "usage", usage: reply.usage });
  return reply;
}
