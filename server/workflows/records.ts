import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { writeAtomically } from "../base/files.ts";
import { parseJson } from "../base/json.ts";
import { claimFolder } from "../base/lock.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import { readStored, saveStored } from "../base/stored.ts";
import { linesBackward, NEWLINE } from "../sessions/lines.ts";
import { type Ending, type RunEvent, runEventSchema } from "./events.ts";
import { listFiles, type Source, type SourceFile } from "./source.ts";
import { Story } from "./story.ts";

/** Of all the files of a workflow session. A run's events have the version of its `run.json`. */
export const VERSION = 1;
const PRIVATE = { mode: 0o600 };

const headerSchema = z.object({
  version: z.literal(VERSION),
  id: z.uuid(),
  startedMs: z.number(),
  input: z.string(),
  /** For agents that have none of their own. */
  model: z.string().optional(),
});
export type RunHeader = z.infer<typeof headerSchema>;

export function writeJson(path: string, fields: object): void {
  saveStored(path, { version: VERSION, ...fields }, { indent: 2 });
}

export function readJson<Shape>(path: string, schema: z.ZodType<Shape>): Shape {
  const { data } = schema.safeParse(readStored(path, VERSION));
  if (data) return data;
  throw new IcodeError("record_damaged", `${path} is damaged or missing. Start a new run.`);
}

/** The folder of one run. Its events are the truth; the graph and the outputs also have files, for scripts. */
export class RunRecord {
  readonly id: string;
  readonly folder: string;
  #release: (() => void) | undefined;
  #fd: number | undefined;

  constructor(folder: string) {
    [this.id, this.folder] = [basename(folder), folder];
  }

  static create(runs: string, { input, model }: Pick<RunHeader, "input" | "model">): RunRecord {
    const record = new RunRecord(join(runs, randomUUID()));
    record.claim();
    writeJson(join(record.folder, "run.json"), { id: record.id, startedMs: Date.now(), input, model });
    return record;
  }

  get header(): RunHeader {
    return readJson(join(this.folder, "run.json"), headerSchema);
  }

  get transcripts(): string {
    return join(this.folder, "transcripts");
  }

  get #eventsPath(): string {
    return join(this.folder, "events.jsonl");
  }

  /** Makes this process the run's one writer. */
  claim(): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const claim = claimFolder(this.folder);
      if ("holder" in claim)
        throw new IcodeError(
          "run_in_use",
          `This run is going on in another icode (process ${claim.holder}). Use that one.`,
        );
      this.#release = claim.release;
    } catch (error) {
      throw fileError(`use ${this.folder}`, error);
    }
  }

  release(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#release?.();
    [this.#fd, this.#release] = [undefined, undefined];
  }

  append(event: RunEvent): void {
    try {
      if (event.type === "began") writeJson(join(this.folder, "graph.json"), event.graph);
      if (event.type === "ended") writeJson(join(this.folder, "outputs.json"), { outputs: event.outputs });
      this.#fd ??= this.#openForWriting();
      appendFileSync(this.#fd, `${JSON.stringify(event)}\n`);
    } catch (error) {
      throw fileError(`save the run in ${this.folder}`, error);
    }
  }

  /** Oldest first. A line that cannot be read is left out, and what it said is done again. */
  events(): RunEvent[] {
    const events = this.#read((newestFirst) => [...newestFirst].reverse());
    const story = events.at(-1)?.type === "ended" || this.#isLive() ? undefined : new Story(events);
    return story ? [...events, orphaned(story)] : events;
  }

  /** Reads only the last line. Undefined while it is going on. */
  outcome(): Ending["outcome"] | undefined {
    const last = this.#read(([newest]) => newest);
    return last?.type === "ended" ? last.outcome : this.#isLive() ? undefined : "orphaned";
  }

  saveSource({ files }: Source): void {
    const folder = join(this.folder, "source");
    try {
      rmSync(folder, { recursive: true, force: true });
      for (const { name, text } of files) if (text !== undefined) writeAtomically(join(folder, name), text, PRIVATE);
    } catch (error) {
      throw fileError(`save the run in ${this.folder}`, error);
    }
  }

  /** As it was when the run was last started or resumed. */
  source(entryName: string): SourceFile[] {
    const path = join(this.folder, "source");
    if (!existsSync(path)) return [];
    const files = listFiles({ path, entry: join(path, entryName) });
    return files.map((file) => ({ ...file, text: readFileSync(join(path, file.name), "utf8") }));
  }

  /** Whether another process has it. */
  #isLive(): boolean {
    if (this.#release || !readdirSync(this.folder).some((name) => name.startsWith("lock."))) return false;
    if (readdirSync(this.folder).some((name) => name.startsWith(`lock.${process.pid}.`))) return true;
    const claim = claimFolder(this.folder);
    if ("release" in claim) claim.release();
    return "holder" in claim;
  }

  #openForWriting(): number {
    const fd = openSync(this.#eventsPath, "a+", PRIVATE.mode);
    const [last] = linesBackward(fd, 0, fstatSync(fd).size);
    if (last && last.bytes.at(-1) !== NEWLINE) {
      if (parseJson(last.bytes.toString()) === undefined) ftruncateSync(fd, last.offset);
      else appendFileSync(fd, "\n");
    }
    return fd;
  }

  #read<Result>(use: (newestFirst: Iterable<RunEvent>) => Result): Result {
    const size = statSync(this.#eventsPath, { throwIfNoEntry: false })?.size;
    if (!size) return use([]);
    let fd: number | undefined;
    try {
      fd = openSync(this.#eventsPath, "r");
      return use(parsed(linesBackward(fd, 0, size)));
    } catch (error) {
      throw fileError(`read ${this.#eventsPath}`, error);
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }
}

function* parsed(lines: Iterable<{ bytes: Buffer }>): Generator<RunEvent> {
  for (const { bytes } of lines) {
    const { data } = runEventSchema.safeParse(parseJson(bytes.toString().trim()));
    if (data) yield data;
  }
}

/** The ending that a killed process could not write. */
function orphaned(story: Story): Ending {
  const outputs = (story.graph?.outputs ?? []).flatMap((node) => {
    const { value, state } = story.find({ node, iteration: 1 }) ?? {};
    return value && state === "done" ? [{ nodeId: node, activationId: `${node}#1`, value }] : [];
  });
  return { at: story.latestMs, type: "ended", outcome: "orphaned", outputs };
}
