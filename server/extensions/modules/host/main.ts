// The process of one extension.
import { pathToFileURL } from "node:url";
import { describe, whereIn } from "../../../base/modules/faults.ts";
import { installHooks } from "../../../base/modules/install.ts";
import type { Context } from "../api.d.ts";
import type { Order, Reply, Request } from "../messages.ts";
import { Registered } from "./registry.ts";
import { storageFor } from "./storage.ts";

const send = process.send?.bind(process);
// Libraries take it for a sign that they may talk to the parent.
process.send = undefined;
const reply = (message: Reply): void => void send?.(message);

const registered = new Registered();
const running = new Map<number, AbortController>();
let shared: Pick<Context, "extension_id" | "storage" | "cwd">;
let source = "";

async function serve(request: Request, signal: AbortSignal): Promise<unknown> {
  if (request.type !== "load") {
    const { session_id, agent_name } = request;
    return registered.run(request, { ...shared, session_id, agent_name, signal });
  }
  const { id, path, entry, cwd } = request;
  [shared, source] = [{ extension_id: id, storage: storageFor(request), cwd }, path];
  installHooks(path, "extension");
  const exported = await import(/* @vite-ignore */ pathToFileURL(entry).href);
  const register: unknown = exported.register ?? exported.default?.register;
  if (typeof register !== "function") throw new Error(`${entry} must export a function named register.`);
  await register(registered.registry);
  return registered.manifest;
}

process.on("message", async ({ ticket, request }: Order) => {
  if (!request) {
    reply({ ticket });
    return running.get(ticket)?.abort();
  }
  const controller = new AbortController();
  running.set(ticket, controller);
  try {
    reply({ ticket, value: await serve(request, controller.signal) });
  } catch (error) {
    const told = error instanceof Error && error.name === "ToolError";
    reply({ ticket, told, failure: told ? error.message : `failed${whereIn(error, source)}: ${describe(error)}` });
  }
  running.delete(ticket);
});
// Ticket 0 is its last word, upon which icode ends it.
process.on("uncaughtException", (error) =>
  reply({ ticket: 0, failure: `${describe(error)}${whereIn(error, source)}` }),
);
process.on("disconnect", () => process.exit());
