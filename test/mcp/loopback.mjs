// Preloaded into the reference server, which would listen on every address: a free port of this machine's own instead.
import { Server } from "node:net";

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.log(`port ${this.address().port}.`));
};
