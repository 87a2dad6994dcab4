import * as z from "zod";

export const setupSchema = z.object({ cwd: z.string(), agent: z.string(), model: z.string() });
