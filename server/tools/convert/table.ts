export interface Cell {
  text: string;
  columns?: number;
  rows?: number;
}

// A cell can claim to span any number.
const MAX_SPAN = 100;

/** The first row is the heading. A merged cell leaves blanks, so that the cells after it stay in their columns. */
export function markdownTable(rows: Cell[][]): string {
  const grid: string[][] = rows.map(() => []);
  const span = (count = 1): number => Math.min(MAX_SPAN, Math.max(1, count || 1));
  rows.forEach((cells, y) => {
    let x = 0;
    for (const cell of cells) {
      while (grid[y]?.[x] !== undefined) x++;
      for (const [down, line] of grid.slice(y, y + span(cell.rows)).entries()) {
        for (let across = 0; across < span(cell.columns); across++) line[x + across] = down || across ? "" : cell.text;
      }
    }
  });
  const width = grid.reduce((most, line) => Math.max(most, line.length), 0);
  const format = (line: string[]): string =>
    `| ${Array.from({ length: width }, (_, x) => oneLine(line[x] ?? "")).join(" | ")} |`;
  return width ? grid.toSpliced(1, 0, Array(width).fill("---")).map(format).join("\n") : "";
}

function oneLine(text: string): string {
  const lines = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  return lines.join("<br>").replaceAll("|", "\\|");
}
