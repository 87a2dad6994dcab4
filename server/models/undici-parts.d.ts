// undici's entry point loads all of it: fetch, WebSocket, caches and mocks. A request needs only these two files.
declare module "undici/lib/dispatcher/pool.js" {
  export { Pool as default } from "undici";
}

declare module "undici/lib/core/util.js" {
  import type { util } from "undici";

  export const parseHeaders: typeof util.parseHeaders;
}
