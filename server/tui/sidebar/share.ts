/** Divides `room` among wishes: the small ones are met, and the large ones get equal parts of the rest. */
export function share(wishes: number[], room: number): number[] {
  const given = wishes.map(() => 0);
  const smallestFirst = [...wishes.entries()].sort(([, a], [, b]) => a - b);
  let left = Math.max(0, room);
  for (const [place, [index, wish]] of smallestFirst.entries()) {
    const part = Math.min(wish, Math.ceil(left / (wishes.length - place)));
    given[index] = part;
    left -= part;
  }
  return given;
}
