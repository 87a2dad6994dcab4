import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A network between the browser and a test's server, which can go down or stall. It can also strip a path prefix. */
export async function relay(link: string, prefix = "") {
  const url = new URL(link);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let down = false;
  const server = createServer((near) => {
    if (down) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    const strip = (data: Buffer) => Buffer.from(data.toString("latin1").replace(` ${prefix}/`, " /"), "latin1");
    near.on("data", (data) => far.write(prefix ? strip(data) : data));
    far.on("data", (data) => near.write(data));
    for (const [socket, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => other.end());
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  url.port = String((server.address() as AddressInfo).port);
  url.pathname = `${prefix}/`;
  const cut = () => {
    down = true;
    for (const socket of sockets) socket.destroy();
  };
  return {
    link: url.href,
    cut,
    /** Holds everything back, and tells neither end. */
    stall() {
      down = true;
      for (const socket of sockets) socket.pause();
    },
    mend() {
      down = false;
      for (const socket of sockets) socket.resume();
    },
    [Symbol.dispose]() {
      cut();
      server.close();
    },
  };
}
