import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { errorText, fileError, type Problem, toProblem } from "../base/problem.ts";
import type { Secrets } from "../base/secrets.ts";
import type { HttpResponse } from "./response.ts";
import type { Transport } from "./transport.ts";

const CAPTURE_VERSION = 1;
// The values of all others may be credentials, however short.
const SHOWN_HEADERS =
  /^(accept|content-\w+|user-agent|anthropic-(version|beta)|retry-after.*|(x-)?request-id|.*ratelimit.*)$/;

const shown = (headers: object): object =>
  Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, SHOWN_HEADERS.test(name) ? value : "[hidden]"]),
  );

/** Watches one request through `transport`. `save` appends it, with whatever came back, to the session's capture. */
export function capture(
  inner: Transport,
  folder: string,
  secrets: Secrets,
): { transport: Transport; save(): Problem | undefined } {
  const path = join(folder, "llm_raw_http.jsonl");
  const record: Record<string, unknown> = { version: CAPTURE_VERSION, time: new Date().toISOString() };
  const chunks: Buffer[] = [];

  const send: Transport["send"] = async (target, headers, body, signal) => {
    record.request = { path: target, headers: shown(headers), body: secrets.mask(String(body)) };
    const response: HttpResponse = await inner.send(target, headers, body, signal).catch((error: unknown) => {
      record.error = secrets.mask(errorText(error));
      throw error;
    });
    record.response = { status: response.statusCode, headers: shown(response.headers) };
    const read: HttpResponse["read"] = (take) =>
      response.read((chunk) => {
        chunks.push(chunk);
        take(chunk);
      });
    return { ...response, read };
  };

  function save(): Problem | undefined {
    if (record.response) Object.assign(record.response, { body: secrets.mask(String(Buffer.concat(chunks))) });
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      appendFileSync(path, `${JSON.stringify(record)}\n`, { mode: 0o600 });
      return undefined;
    } catch (error) {
      return toProblem(fileError(`add to ${path}`, error));
    }
  }

  return { transport: { ...inner, send }, save };
}
