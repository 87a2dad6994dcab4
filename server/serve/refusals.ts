import { limits } from "../../shared/limits.ts";
import { PROTOCOL_VERSION, type Refusal } from "../../shared/protocol.ts";

const WAY_IN = "Open the link that icode serve printed, directly or through an SSH tunnel.";

const messages: Record<Refusal["reason"], string> = {
  bad_token:
    "The token is missing or is not this server's. Run icode serve url for the owner's link, or ask for a new one.",
  revoked: "This link was revoked. Ask the owner for a new one.",
  expired: "This link has expired. Ask the owner for a new one.",
  no_terminal: "This terminal has been closed. To open one, run icode serve in the project's directory.",
  forbidden: "This link does not allow that. Ask the owner.",
  bad_host: `This server does not answer to that host name. ${WAY_IN} To use a name or a proxy, start it with --public-url URL.`,
  bad_origin: `The request came from a page at another address. ${WAY_IN} Behind a proxy, start it with --public-url URL.`,
  bad_version: `This server speaks version ${PROTOCOL_VERSION} of the protocol. Reload the page to match it.`,
  bad_message: "The server could not understand a message. Reload the page.",
  timeout: `No token arrived within ${limits.authenticateMs / 1000} seconds. Connect again.`,
  late: "Keys that the network had held up were dropped, because the agent is asking something. Type them again.",
  full: `This terminal already has ${limits.viewersPerTerminal} viewers, which is the limit. Close one of them.`,
  stopping: "The server was stopped. Run icode serve again, and this page will reconnect.",
};
const passing: Refusal["reason"][] = ["timeout", "late", "full", "stopping"];

export function refusal(reason: Refusal["reason"]): Refusal {
  return { reason, message: messages[reason], retry: passing.includes(reason) };
}
