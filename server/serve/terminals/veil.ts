import { Secrets } from "../../base/secrets.ts";

// A token that is printed in one piece arrives within this, however the pty splits it. An echo is held no longer.
const HOLD_MS = 5;
// From this many characters on it is hardly chance, so a busy machine or a slow program is given time for the rest.
const LIKELY = { length: 3, holdMs: 500 };

/** Masks the server's tokens in what a shell prints, since guests may be watching it. The TUI masks its own screen. */
export function veiled(tokens: () => string[], write: (text: string) => void): (text: string) => void {
  const secrets = new Secrets();
  let stream = secrets.maskStream();
  let timer: NodeJS.Timeout | undefined;
  const release = (): void => {
    write(stream.end());
    stream = secrets.maskStream();
  };
  return (text: string): void => {
    clearTimeout(timer);
    for (const token of tokens()) secrets.add(token);
    write(stream.push(text));
    const held = stream.end().length;
    if (held) timer = setTimeout(release, held < LIKELY.length ? HOLD_MS : LIKELY.holdMs);
  };
}
