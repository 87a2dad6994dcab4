import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export const ROUND_TRIP_MS = 150;
const PACKET_BYTES = 8192;

export interface SlowLink extends Disposable {
  port: number;
  /** Delivered to the client so far. */
  bytesDown(): number;
}

/** One direction of the link, whose bandwidth every connection shares. */
class Lane {
  delivered = 0;
  readonly #bytesPerMs: number;
  #freeAt = 0;

  constructor(megabits: number) {
    this.#bytesPerMs = (megabits * 1_000_000) / 8 / 1000;
  }

  carry(from: Socket, to: Socket, notBefore: number): void {
    let queue = Promise.resolve();
    const later = (bytes: number, deliver: () => void): void => {
      this.#freeAt = Math.max(this.#freeAt, performance.now()) + bytes / this.#bytesPerMs;
      const dueAt = Math.max(this.#freeAt, notBefore) + ROUND_TRIP_MS / 2;
      queue = queue.then(async () => {
        if (dueAt > performance.now()) await sleep(dueAt - performance.now());
        this.delivered += bytes;
        deliver();
      });
    };
    from.on("data", (data) => {
      for (let at = 0; at < data.length; at += PACKET_BYTES) {
        const packet = data.subarray(at, at + PACKET_BYTES);
        later(packet.length, () => to.write(packet));
      }
    });
    from.on("end", () => later(0, () => to.end()));
    from.on("error", () => to.destroy());
  }
}

/** A proxy to a loopback port, with a 150 ms round trip and so many Mbit/s each way. Connecting costs one round trip. */
export async function slowLink(port: number, megabits = 10): Promise<SlowLink> {
  const [up, down] = [new Lane(megabits), new Lane(megabits)];
  const options = { noDelay: true, allowHalfOpen: true };
  const proxy = createServer(options, (client) => {
    const server = connect({ ...options, host: "127.0.0.1", port });
    up.carry(client, server, performance.now() + ROUND_TRIP_MS);
    down.carry(server, client, 0);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    port: (proxy.address() as AddressInfo).port,
    bytesDown: () => down.delivered,
    [Symbol.dispose]: () => void proxy.close(),
  };
}
