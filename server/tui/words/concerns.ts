import { asItIs } from "./translation.ts";

/** Why a call needs approval, as the policy words it. */
export const concerns = { say: asItIs };
