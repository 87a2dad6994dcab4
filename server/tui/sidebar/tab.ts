import type { Row } from "../screen/frame.ts";
import type { Scene } from "../views/scene.ts";

/** A list that scrolls by itself. Only the rows in view are asked for. */
export interface Section {
  title?: string;
  /** For the right of the title. */
  note?: string;
  length: number;
  /** Which row to keep in view until the user scrolls. Unset: the first. */
  anchor?: number;
  row(index: number): Row;
  /** What a click or Enter on a row does. */
  choose?(index: number): void;
}

export interface SidebarTab {
  id: string;
  /** Make it a getter, so that it follows the language. */
  title: string;
  /** Shown when no section has a row. */
  empty?: string;
  /** Called for each frame in which the tab shows. Rows have `width` cells. */
  sections(scene: Scene, width: number): Section[];
  /** It no longer shows. */
  leave?(): void;
}

export function fixed(rows: Row[], more: Partial<Section> = {}): Section {
  return { length: rows.length, row: (index) => rows[index] ?? [], ...more };
}
