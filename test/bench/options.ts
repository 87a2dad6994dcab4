import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { agents } from "./agents.ts";
import { ownParts } from "./parts/index.ts";
import { servers } from "./servers.ts";

const partNames = [
  "run",
  "launch",
  "loop",
  "stream",
  "typing",
  "long-resume",
  "long-stream",
  "long-typing",
  "page",
  "wire",
  "echo",
] as const;
export type PartName = (typeof partNames)[number];
const peerNames = Object.keys({ ...agents, ...servers }).filter((name) => name !== "icode");

export interface Options {
  peers?: string;
  installPeers?: boolean;
  with: string[];
  only: string[];
  quick?: boolean;
  runs?: number;
  out?: string;
}

function someOf(flags: string, description: string, names: readonly string[]): Option {
  return new Option(flags, `${description}: ${names.join(", ")}`).default(names, "all").argParser((list) => {
    const unknown = list.split(",").find((name) => !names.includes(name));
    if (unknown !== undefined) throw new InvalidArgumentError(`Choose from ${names.join(", ")}.`);
    return list.split(",");
  });
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

export function readOptions(): Options {
  const command = new Command("npm run bench --")
    .description("Measures icode, beside its peers if there are any. The method is in docs/speed.md.")
    .option("--peers <folder>", "where the peers are installed; without it, icode runs alone", (path) => resolve(path))
    .option("--install-peers", "install them there first")
    .addOption(someOf("--with <a,b>", "peers to run", peerNames))
    .addOption(someOf("--only <a,b>", "parts to run", [...partNames, ...ownParts]))
    .option("--quick", "fewer rounds and shorter idle waits")
    .option("--runs <n>", "at most this many rounds of each part", count)
    .option("--out <file>", "also write every sample there, as JSON")
    .parse();
  const options = command.opts<Options>();
  if (!options.peers && (options.installPeers || command.getOptionValueSource("with") === "cli")) {
    command.error("error: name the peers' folder with --peers");
  }
  return options.peers ? options : { ...options, with: [] };
}
