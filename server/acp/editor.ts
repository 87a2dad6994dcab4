import type { AgentContext, ClientCapabilities } from "@agentclientprotocol/sdk";

/** The program at the other end. */
export interface Editor {
  client: AgentContext;
  capabilities: ClientCapabilities;
  /** Resolves once it has taken all that was sent. */
  taken(): Promise<void>;
}
