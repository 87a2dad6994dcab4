import { asItIs } from "./translation.ts";

/** What icode's own agents, tools and workflows say of themselves. Models read the English, and a user's edit shows as written. */
export const builtIn = { say: asItIs };
