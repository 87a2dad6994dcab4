import type { Plugin } from "vite";
import { builtinAgents } from "../config/builtin-agents.ts";

/** Puts the built-in agents into the program ready parsed. Building their schema and running it would cost each start 7 ms. */
export const bakeAgents: Plugin = {
  name: "bake-agents",
  load: {
    filter: { id: /\/server\/config\/builtin-agents\.ts$/ },
    handler: (): string => `export const builtinAgents = ${JSON.stringify(builtinAgents)};`,
  },
};
