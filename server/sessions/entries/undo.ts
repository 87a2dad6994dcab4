import * as z from "zod";
import { stamp } from "./stamp.ts";

/** The name of a file in the session's `undo` folder that lists changes to files. */
const record = z.string().regex(/^\d+-[0-9a-f]+$/);
/** `turns` is how many the conversation has now. There is a `record` if files were restored. */
const moved = { ...stamp, turns: z.number(), record: record.optional() };

export const undoEntries = [
  /** Written before a turn first changes a file, so that a record which is missing is known to be. */
  z.object({ ...stamp, type: z.literal("tracked"), record }),
  /** Its parent is the last entry that is kept. `from` is the last one of the `discarded` turns. */
  z.object({ ...moved, type: z.literal("rollback"), from: z.number(), discarded: z.number() }),
  /** Its parent is the `from` of the rollback that it undoes. */
  z.object({ ...moved, type: z.literal("redo") }),
] as const;
