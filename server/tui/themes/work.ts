import { existsSync } from "node:fs";
import { join } from "node:path";
import { IcodeError } from "../../base/problem.ts";
import { freeName } from "../../config/config-edit.ts";
import { sameName } from "../../config/config-file.ts";
import type { Look } from "../look.ts";
import type { Colour, Design } from "../theme.ts";
import { isHex, paletteOf } from "../themes.ts";
import { themes } from "../words/themes.ts";
import { ColourFault, derive } from "./derive.ts";
import { nameFault, writeTheme } from "./files.ts";
import { type ColourKey, FIELDS, type OwnTheme, roleOf, type Source } from "./source.ts";

/** Just the fields, so that all else follows them as they change. */
function sourceOf(design: Design): Source {
  const palette = paletteOf(design);
  const colours = Object.fromEntries(FIELDS.map((field) => [field, palette[roleOf(field)]]));
  return isHex(palette.background) ? { colours } : { ansi: true, colours };
}

/** A theme that is being edited. Each sound change goes on trial at once. */
export class Work {
  name: string;
  readonly source: Source;
  /** Why the source as it stands is no theme. */
  fault: ColourFault | undefined;
  readonly #look: Look;
  readonly #original: OwnTheme | undefined;
  readonly #untouched: string;
  /** From the last sound source. */
  #design: Design;

  constructor(look: Look, design: Design) {
    [this.#look, this.#design] = [look, design];
    this.#original = look.own.find(({ name }) => name === design.name);
    const taken = look.own.map(({ name }) => name);
    this.name = this.#original?.name ?? freeName(`my-${design.name}`, taken, "-");
    this.source = structuredClone(this.#original?.source ?? sourceOf(design));
    this.#untouched = this.#fingerprint;
    this.#show();
  }

  get isChanged(): boolean {
    return this.#fingerprint !== this.#untouched;
  }

  /** As it is shown, whether it was given or derived. */
  colour(key: ColourKey): Colour {
    return paletteOf(this.#design)[roleOf(key)];
  }

  /** Empty leaves it to be derived. */
  set(key: ColourKey, text: string): void {
    this.source.colours[key] = text.trim() || undefined;
    this.#show();
  }

  /** Goes from following the background to dark, to light and round again. */
  cycleShade(): void {
    const { dark } = this.source;
    this.source.dark = dark === undefined ? true : dark ? false : undefined;
    this.#show();
  }

  /** Under a new name it is a copy, and never takes another file's place. */
  save(): void {
    const fault = this.fault?.message ?? nameFault(this.name);
    if (fault) throw new IcodeError("bad_theme", themes.notSaved(fault));
    const before = this.#original && sameName(this.#original.name, this.name) ? this.#original : undefined;
    const path = before?.path ?? join(this.#look.folder, `${this.name}.yaml`);
    if (!before && (this.#look.find(this.name) || existsSync(path))) {
      throw new IcodeError("bad_theme", themes.notSaved(themes.faults.taken));
    }
    writeTheme(path, this.source, before);
  }

  get #fingerprint(): string {
    return JSON.stringify([this.name, this.source]);
  }

  #show(): void {
    try {
      [this.#design, this.fault] = [derive(this.name, this.source), undefined];
      this.#look.tryOn(this.#design);
    } catch (error) {
      if (!(error instanceof ColourFault)) throw error;
      this.fault = error;
    }
  }
}
