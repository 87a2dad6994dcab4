// The converter's process. A second thread does the job, since a decoder can hold its thread for any length of time.
// The first one watches the memory, and ends the process if icode has gone.
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { errorCode, errorText, fileError, IcodeError, type Problem, toProblem } from "../../base/problem.ts";
import { type Answer, type Job, MAX_MEMORY_MIB, tooComplex } from "./jobs.ts";

const WATCH_MS = 25;

function supervise(job: Job): void {
  const { name } = job.input;
  const answer = (answer: Answer): void => void process.send?.(answer);
  new Worker(__filename, { workerData: job, resourceLimits: { maxOldGenerationSizeMb: MAX_MEMORY_MIB } })
    .on("message", answer)
    .on("error", (error) =>
      answer({ problem: errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY" ? tooComplex(name) : explain(error, name) }),
    )
    .on("exit", () => answer({ problem: explain("The decoder stopped.", name) }));
  setInterval(() => process.memoryUsage.rss() > MAX_MEMORY_MIB * 2 ** 20 && die(), WATCH_MS);
}

/** `process.exit` would wait for the other thread. */
function die(): void {
  process.kill(process.pid, "SIGKILL");
}

async function perform({ kind, input }: Job): Promise<unknown> {
  if (kind === "image") return (await import("./image.ts")).prepareImage(input);
  if (kind === "page") return (await import("./html.ts")).pageToMarkdown(input.html, input.name);
  return (await import("./document.ts")).convertDocument(input);
}

function explain(error: unknown, name: string): Problem {
  if (error instanceof IcodeError) return toProblem(error);
  if (error instanceof Error && "syscall" in error) return toProblem(fileError(`convert ${name}`, error));
  const message = `${name} could not be decoded: it may be damaged or cut short. Save or download it again.`;
  return { code: "damaged_file", message, detail: errorText(error).slice(0, 200) };
}

if (isMainThread) process.on("disconnect", die).once("message", supervise);
else {
  void perform(workerData)
    .then(
      (output): Answer => ({ output }),
      (error): Answer => ({ problem: explain(error, workerData.input.name) }),
    )
    .then((answer) => parentPort?.postMessage(answer));
}
