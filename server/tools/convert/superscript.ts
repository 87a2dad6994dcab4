/** Marks raised text, or else ten to the sixth would read as 106. An ordinal's ending and a sign such as ® need no mark. */
export function superscript(text: string): string {
  const raised = text.trim();
  if (!/[\p{L}\p{N}]/u.test(raised) || /^(st|nd|rd|th)$/.test(raised)) return text;
  return text.replace(raised, () => (/^\w+$/.test(raised) ? `^${raised}` : `^(${raised})`));
}
