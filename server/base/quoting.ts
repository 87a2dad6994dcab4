/** Text that a POSIX shell reads as one word. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Text as a Markdown code block, with a fence longer than any that the text holds. */
export function fenced(text: string, language = ""): string {
  const fence = "`".repeat((text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
