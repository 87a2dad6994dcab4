import type { Core, CoreOptions } from "../../agent/protocol.ts";
import type { Channel, Greeting } from "../../channel/client.ts";
import type { App } from "../app.ts";
import { DeskKeeper } from "./keeper.ts";
import { Served } from "./served.ts";

/** Opens the core for a served terminal, and then lets the server's messages in. */
export async function openServed(
  app: App,
  channel: Channel,
  { desk }: Greeting,
  open: (options: Partial<CoreOptions>) => Promise<Core>,
): Promise<Core> {
  const served = new Served(app, channel);
  const keeper = new DeskKeeper(desk, app, served.suggestions);
  app.registry.features.push(served, keeper);
  const core = await keeper.openCore(open);
  channel.listen((message) => {
    const problem = served.hear(message);
    if (!("id" in message)) return;
    // With the receipt, the sender forgets it.
    keeper.save();
    channel.send({ type: "receipt", id: message.id, problem });
  });
  return core;
}
