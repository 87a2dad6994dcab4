import { mkdirSync, rmSync } from "node:fs";
import { sandbox } from "../support/sandbox.ts";

/** Stored files name their directory, some by its hash, so a capture opens only where it was made. */
export const root = "/tmp/icode-stored-formats";
export const project = `${root}/project`;

/** Stands in a capture for the scripted model's address. */
export const MODEL_URL = "http://model.invalid";

/** A PNG, in base64. */
export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** A sandbox whose config folder is in that place, which starts out empty. */
export async function emptyPlace() {
  const remove = () => rmSync(root, { recursive: true, force: true });
  remove();
  mkdirSync(project, { recursive: true, mode: 0o700 });
  const env = { ICODE_HOME: `${root}/home`, PATH: "/usr/bin:/bin", HOME: root };
  const box = await sandbox({ model: false, env });
  box.defer(remove);
  return box;
}
