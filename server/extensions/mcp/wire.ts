import type { Transport } from "@modelcontextprotocol/client";
import { IcodeError } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { titleOf } from "./settings.ts";

const MAX_MESSAGE_MIB = 32;
export const MAX_MESSAGE_BYTES: number = MAX_MESSAGE_MIB * 2 ** 20;

/** The way to one server. */
export interface Wire {
  readonly transport: Transport;
  /** Why it closed by itself. */
  readonly fault: IcodeError | undefined;
  /** The last that the server printed as errors. */
  readonly stderr?: string;
  /** Resolves once nothing of it is left. */
  end(): Promise<void>;
}

export function tooLarge(server: McpServer): IcodeError {
  const message = `The ${titleOf(server)} sent a message over the limit of ${MAX_MESSAGE_MIB} MiB. Ask it for less.`;
  return new IcodeError("mcp_too_large", message);
}
