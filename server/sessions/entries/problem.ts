import * as z from "zod";
import type { Problem } from "../../base/problem.ts";

/** Takes any code, since a later release may have stored one that this does not know. */
export const problemSchema = z.object({
  code: z.string(),
  message: z.string(),
  detail: z.string().optional(),
}) as z.ZodType<Problem>;
