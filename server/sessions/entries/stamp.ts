import * as z from "zod";

/** What every entry of a log has. */
export const stamp = {
  id: z.number(),
  parent: z.number().nullable(),
  /** `user`, `agent` or `icode`. */
  author: z.string(),
  /** Milliseconds since 1970. */
  at: z.number(),
};
