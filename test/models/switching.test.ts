import fc from "fast-check";
import { expect, test } from "vitest";
import type { Message } from "../../server/models/conversation.ts";
import { type Api, type Behaviour, replies, startModel } from "../model/index.ts";
import { profileFor } from "../support/sandbox.ts";
import { assistant, connected, image, png, user } from "./support.ts";

const thinking = { thinking: { type: "enabled", budget_tokens: 2000 } };
const services: [api: Api, profile: object, behaviour: Behaviour, idStart: string][] = [
  ["chat_completions", { vision: true, chat_options: { max_tokens: null } }, { service: "openai" }, "call_"],
  ["chat_completions", { provider: "deepseek-openai" }, { service: "deepseek", vision: false }, "call_00_"],
  ["chat_completions", { preset: "kimi", stream: false }, { service: "kimi" }, "functions.read:"],
  ["chat_completions", { preset: "gemini", vision: true }, { service: "gemini" }, "function-call-".repeat(5)],
  ["responses", { vision: true }, {}, `call_${"x".repeat(40)}`],
  ["responses", { stream: false }, { vision: false }, "call_"],
  ["anthropic", { vision: true, chat_options: thinking }, {}, "toolu_"],
  ["anthropic", { stream: false }, { vision: false }, "toolu_"],
];

test("whichever service made the conversation so far, any other accepts it, and its own prefix holds", async () => {
  await using box = await connected({ model: false, files: { "a.png": png("a") } });
  const servers = await Promise.all(services.map(() => startModel()));
  for (const [n, server] of servers.entries()) {
    const [api, profile, behaviour] = services[n];
    box.defer(() => server.close());
    server.configure({ ...behaviour, countsTokens: true, forgets: true });
    // One model id throughout, so that only the address tells them apart.
    box.writeFiles({ [`~/.icode/models/m${n}.yaml`]: profileFor(server.url, api, profile) });
  }
  const models = await Promise.all(services.map((_, n) => box.connect(`m${n}`)));

  const step = fc.record({
    service: fc.nat(services.length - 1),
    reasoning: fc.constantFrom("", "Let me think."),
    text: fc.constantFrom("", " ", "Done 👀."),
    calls: fc.array(fc.constantFrom("{}", '{"path":"a"}', "{broken}", '{"cut":"of'), { maxLength: 3 }),
    hasImage: fc.boolean(),
    interjects: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
    const messages: Message[] = [user("hi")];
    const visited = new Set<number>();
    for (const [at, { service, reasoning, text, calls, hasImage, interjects }] of steps.entries()) {
      const [server, idStart] = [servers[service], services[service][3]];
      // Gemini numbers every reply's calls from 0.
      const made = calls.map((args, n) => ({ name: "read", args, id: `${idStart}${service === 3 ? "" : at}${n}` }));
      server.play([replies({ reasoning, text: calls.length ? text : "Done.", calls: made })]);
      const request = { system: "Be brief.", messages, tools: [], sessionId: "s", imageFolder: box.project };
      const reply = await models[service].ask(request, { signal: new AbortController().signal, onDelta() {} });
      expect(server.refusals).toEqual([]);
      if (visited.has(service)) expect(server.requests.at(-1)?.extendsLast).toBe(true);
      visited.add(service);

      const images = hasImage ? [image("a.png")] : [];
      messages.push(assistant(reply));
      for (const { id } of reply.calls) messages.push({ role: "tool", callId: id, text, failed: interjects, images });
      if (interjects || !calls.length) messages.push(user("and then", images));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
