import type { Dispatcher } from "undici";
import { parseHeaders } from "undici/lib/core/util.js";

export interface HttpResponse {
  statusCode: number;
  headers: Record<string, string | string[] | undefined>;
  /** Hands over the body as it arrives. If `take` throws, the connection is dropped. */
  read(take: (chunk: Buffer) => void): Promise<void>;
  /** Drops the connection, which makes `read` fail. */
  hangUp(): void;
}

/**
 * Sends a request, and resolves once the headers are here. undici's `request` would put a stream around each body, which
 * is a tenth of what a tool step costs.
 */
export function dispatch(
  dispatcher: Dispatcher,
  options: Dispatcher.DispatchOptions,
  signal: AbortSignal,
  onAnswer: () => void,
): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let ending: { error?: unknown } | undefined;
    let abort: ((error: Error) => void) | undefined;
    let waiting: (() => void) | undefined;
    // Resolving a promise twice is slow in Node.
    const wake = (): void => {
      waiting?.();
      waiting = undefined;
    };
    const end = (how: { error?: unknown }): void => {
      if (ending) return;
      ending = how;
      signal.removeEventListener("abort", onAbort);
      if ("error" in how) reject(how.error);
      wake();
    };
    const drop = (error: unknown): void => {
      if (ending) return;
      end({ error });
      abort?.(new Error("Dropped."));
    };
    const onAbort = (): void => drop(signal.reason);
    const read: HttpResponse["read"] = async (take) => {
      try {
        while (chunks.length || !ending) {
          if (chunks.length) take(Buffer.concat(chunks.splice(0)));
          else
            await new Promise<void>((woken) => {
              waiting = woken;
            });
        }
      } catch (error) {
        drop(error);
        throw error;
      }
      if ("error" in ending) throw ending.error;
    };

    signal.addEventListener("abort", onAbort);
    dispatcher.dispatch(options, {
      onConnect(stop): void {
        abort = stop;
        // The signal may have come while undici was connecting.
        if (ending) stop(new Error("Dropped."));
      },
      onHeaders(statusCode, raw): boolean {
        if (statusCode < 200) return true;
        onAnswer();
        resolve({ statusCode, headers: parseHeaders(raw), read, hangUp: () => drop(new Error("Dropped.")) });
        return true;
      },
      onData(chunk): boolean {
        chunks.push(chunk);
        wake();
        return true;
      },
      onComplete: (): void => end({}),
      onError: (error): void => end({ error }),
    });
  });
}
