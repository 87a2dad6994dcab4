import { join } from "node:path";
import { configHome, type Env } from "../../base/home.ts";

export function petPath(env: Env): string {
  return join(configHome(env), "extras", "buddy", "buddy.json");
}
