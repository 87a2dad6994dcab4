import { type CellObject, read, set_cptable, utils, type WorkSheet } from "@e965/xlsx";
import * as codePages from "@e965/xlsx/dist/cpexcel.full.mjs";
import { counted } from "../cap.ts";
import type { Converted } from "./jobs.ts";
import { markdownTable } from "./table.ts";

export function convertSheets(bytes: Buffer): Converted {
  set_cptable(codePages);
  // The default date format follows the reader's country, and 1/2/24 could mean either month.
  const book = read(bytes, { dateNF: "yyyy-mm-dd", cellHTML: false, sheetStubs: true, raw: true });
  const sheets = book.SheetNames.map((name, index) => {
    const hidden = book.Workbook?.Sheets?.[index]?.Hidden ? " (hidden)" : "";
    return `## ${name}${hidden}\n\n${sheetText(book.Sheets[name] ?? {}) || "[Empty]"}`;
  });
  return { markdown: sheets.join("\n\n"), size: counted(sheets.length, "sheet") };
}

/** Only the rows and columns that hold something, under their own numbers and letters: a sheet may claim billions of cells. */
function sheetText(sheet: WorkSheet): string {
  const rows = new Map<number, Map<number, string>>();
  const used = new Set<number>();
  for (const address in sheet) {
    const text = address.startsWith("!") ? "" : shown(sheet[address]);
    if (!text) continue;
    const { r, c } = utils.decode_cell(address);
    rows.set(r, (rows.get(r) ?? new Map()).set(c, text));
    used.add(c);
  }
  if (rows.size === 0) return "";
  const columns = [...used].sort((a, b) => a - b);
  const body = [...rows]
    .sort(([a], [b]) => a - b)
    .map(([r, cells]) => [`${r + 1}`, ...columns.map((c) => cells.get(c) ?? "")]);
  return markdownTable([["", ...columns.map(utils.encode_col)], ...body].map((row) => row.map((text) => ({ text }))));
}

/** As the sheet shows it. A formula that was never calculated has no value to show. */
function shown({ t, v, w, f }: CellObject): string {
  if (t === "z" || (v === undefined && !w)) return f ? `=${f}` : "";
  // The general format rounds a long number, such as an account's, to a few digits.
  return t === "n" && /^-?\d(\.\d+)?E\+\d+$/.test(w ?? "") ? String(v) : (w ?? String(v));
}
