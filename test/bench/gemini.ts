import type { Format } from "../model/format.ts";

interface Body {
  tools?: { functionDeclarations?: { name: string; parameters?: unknown; parametersJsonSchema?: unknown }[] }[];
}

/** As much of Gemini's streaming format as one peer needs. icode does not speak it. */
export const gemini: Format<Body> = {
  name: "gemini",
  path: /:streamGenerateContent$/,

  view: (body) => ({
    stream: true,
    system: "",
    messages: [],
    tools: (body.tools ?? [])
      .flatMap((group) => group.functionDeclarations ?? [])
      .map((tool) => ({ name: tool.name, description: "", schema: tool.parametersJsonSchema ?? tool.parameters })),
  }),

  encode(send) {
    const candidates = (part: object, more?: object): object[] => [
      { index: 0, content: { role: "model", parts: [part] }, ...more },
    ];
    let last: object = { text: "" };
    return {
      open: (start) => ({
        append(text) {
          if (start.kind === "text") send({ candidates: candidates({ text }) });
        },
        close(whole) {
          if (start.kind === "call") last = { functionCall: { name: start.name, args: JSON.parse(whole) } };
        },
      }),
      finish: (_, { input, output }) =>
        send({
          candidates: candidates(last, { finishReason: "STOP" }),
          usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
        }),
    };
  },

  error: (code, message) => ({ error: { code, message } }),
};
