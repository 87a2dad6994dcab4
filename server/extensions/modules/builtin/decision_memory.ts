// Decision memory. It uses only the published API, so it is also an example to start from.
import { type JsonObject, type Registry, ToolError } from "icode/extension";

const MAX_TOPIC_CHARS = 80;
const MAX_DECISION_CHARS = 500;
const MAX_SHOWN_TOPICS = 50;

const GUIDANCE = `This project keeps a memory of decisions. Before you reopen a lasting question of architecture, product, \
strategy or implementation, call recall_decisions. Call remember_decision only for a firm decision that the user has \
confirmed: never for plans, tool output, summaries, guesses, secrets, or what the repository already shows.`;

const topic = {
  type: "string",
  minLength: 1,
  maxLength: MAX_TOPIC_CHARS,
  description: "A short key, such as authentication",
};
const decision = { type: "string", minLength: 1, maxLength: MAX_DECISION_CHARS, description: "One sentence" };
const inputOf = (properties: JsonObject): JsonObject => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});

const oneLine = (text: string): string => text.trim().replace(/\s+/g, " ");
const same = (a: string, b: string): boolean => oneLine(a).toLowerCase() === oneLine(b).toLowerCase();

/** The file is for people too, who may write one decision without its brackets, or a topic in other letters. */
function decisionsOn(state: JsonObject, wanted: string): string[] {
  return Object.entries(state).flatMap(([key, value]) => (same(key, wanted) ? [value].flat().map(String) : []));
}

export function register(registry: Registry): void {
  registry.tool<{ topic: string; decision: string }>({
    name: "remember_decision",
    description: "Save one short, lasting decision that the user has confirmed.",
    inputSchema: inputOf({ topic, decision }),
    execute({ storage }, input) {
      const [wanted, text] = [oneLine(input.topic).toLowerCase(), oneLine(input.decision)];
      if (!wanted || !text) throw new ToolError("Give both a topic and a decision.");
      storage.updateState((state) => {
        if (decisionsOn(state, wanted).some((known) => same(known, text))) return state;
        const [key, known] = Object.entries(state).find(([each]) => same(each, wanted)) ?? [wanted, []];
        return { ...state, [key]: [known, text].flat() };
      });
      return `Remembered under ${wanted}.`;
    },
  });

  registry.tool<{ topic: string }>({
    name: "recall_decisions",
    description: "Read the decisions saved under one topic.",
    inputSchema: inputOf({ topic }),
    requiresApproval: false,
    execute: ({ storage }, input) =>
      decisionsOn(storage.loadState(), input.topic)
        .map((each) => `- ${each}`)
        .join("\n") || "Nothing is saved under that topic. list_decision_topics names those that there are.",
  });

  registry.tool({
    name: "list_decision_topics",
    description: "List the topics that have saved decisions.",
    requiresApproval: false,
    execute: ({ storage }) => Object.keys(storage.loadState()).sort().join("\n") || "No decision is saved yet.",
  });

  registry.context("guidance", ({ storage }) => {
    const topics = Object.keys(storage.loadState()).sort();
    const shown = topics.slice(0, MAX_SHOWN_TOPICS).map((each) => oneLine(each).slice(0, MAX_TOPIC_CHARS));
    const more = topics.length > shown.length ? ", and more" : "";
    return topics.length ? `${GUIDANCE}\nKnown topics: ${shown.join(", ")}${more}.` : GUIDANCE;
  });
}
