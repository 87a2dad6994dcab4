import { IcodeError } from "../../base/problem.ts";
import { Asker } from "../asker.ts";
import type { Row } from "../screen/frame.ts";
import type { Theme } from "../theme.ts";
import type { Ui } from "../ui.ts";
import { buddy } from "../words/buddy.ts";
import { locale } from "../words/locale.ts";
import { reasonOf } from "../words/problems.ts";
import { card, type Mood } from "./card.ts";
import { BuddyDialog } from "./dialog.ts";
import { petPath } from "./path.ts";
import { grown, isName, MAX_NAME_LENGTH, MAX_TRAIT, newPet, type Pet, TRAITS } from "./pet.ts";
import { changePet, readPet } from "./store.ts";

const BLINK = { everyMs: 2800, forMs: 200 };

function existing(pet: Pet | undefined): Pet {
  if (!pet) throw new IcodeError("not_hatched", buddy.notHatched);
  return pet;
}

/** The pet as this icode knows it, and all that it does. Its methods throw what the user should be told. */
export class Companion {
  pet: Pet | undefined;
  /** Whether the sidebar shows it. */
  inSidebar = false;
  readonly asker: Asker;
  readonly #ui: Ui;
  readonly #path: string;
  #mood: Mood = { eyes: "open" };
  #inDialog = false;
  #awaitsVoice = false;

  constructor(ui: Ui) {
    [this.#ui, this.asker] = [ui, new Asker(ui)];
    this.#path = petPath(ui.env);
  }

  /** Another icode may have changed it. */
  refresh(): void {
    // If the file has broken, the pet is not shown as if all were well.
    this.pet = undefined;
    this.pet = readPet(this.#path);
  }

  rows(width: number, theme: Theme): Row[] {
    if (!this.pet) return [];
    // It blinks on the spinner's frames, and so has no timer of its own.
    const working: Mood = { ...this.#mood, eyes: Date.now() % BLINK.everyMs < BLINK.forMs ? "shut" : "open" };
    return card(this.pet, this.#ui.progress.busy ? working : this.#mood, width, theme);
  }

  async hatch(): Promise<void> {
    this.pet = await changePet(this.#path, (pet) => {
      if (pet) throw new IcodeError("hatched", buddy.alreadyHatched(pet.name));
      return newPet();
    });
    this.#mood = { eyes: "open", says: buddy.hello(this.pet.name) };
  }

  /** `pet` is what its button does. */
  show(pet: () => void): void {
    existing(this.pet);
    const closed = (): void => {
      this.#inDialog = false;
    };
    this.#ui.open((host) => {
      this.#inDialog = true;
      return new BuddyDialog(host, { rows: (width, theme) => this.rows(width, theme), pet, closed });
    });
  }

  async rename(name: string): Promise<void> {
    if (!isName(name)) throw new IcodeError("bad_buddy", buddy.badName(MAX_NAME_LENGTH));
    await this.#change((pet) => ({ ...pet, name }));
    this.#say({ eyes: "smiling", says: buddy.renamed(name) });
  }

  async toggleMute(): Promise<void> {
    const { name, muted } = await this.#change((pet) => ({ ...pet, muted: !pet.muted }));
    this.#mood = { eyes: muted ? "shut" : "open" };
    this.#ui.notify(muted ? buddy.muted(name) : buddy.unmuted(name));
  }

  /** Pats that come while the model is answering count, but share its answer. */
  async stroke(): Promise<void> {
    const { name, species, level, traits, pets } = await this.#change((pet) => grown(pet, "pets"));
    this.#say({ eyes: "smiling", says: "♥ …" });
    if (this.#awaitsVoice) return;
    this.#awaitsVoice = true;
    const nature = TRAITS.map((trait) => `${trait} ${traits[trait]}/${MAX_TRAIT}`).join(", ");
    const character = `You are ${name}, a level ${level} ${species} (${nature}). This is pat number ${pets}. Language: ${locale()}.`;
    void this.#hear(character);
  }

  async #hear(character: string): Promise<void> {
    const [said] = await Promise.allSettled([this.asker.ask("pet_buddy", { character })]);
    this.#awaitsVoice = false;
    this.#say({ eyes: "smiling", says: (said.status === "fulfilled" && said.value) || "♥" });
    if (said.status === "rejected") this.#ui.notify(buddy.speechless(reasonOf(said.reason)), "warning");
    this.#ui.redraw();
  }

  async turnEnded(outcome: "done" | "failed"): Promise<void> {
    const before = this.pet;
    if (!before) return;
    const pet = outcome === "done" ? await this.#change((old) => grown(old, "turns")) : before;
    if (pet.muted) return;
    const lines = buddy.reactions[outcome];
    const says = pet.level > before.level ? buddy.levelUp(pet.level) : lines[pet.turns % lines.length];
    this.#say({ eyes: outcome === "done" ? "smiling" : "shut", says });
  }

  async #change(change: (pet: Pet) => Pet): Promise<Pet> {
    existing(this.pet);
    this.pet = await changePet(this.#path, (pet) => change(existing(pet)));
    return this.pet;
  }

  /** Out of sight, it speaks above the input. */
  #say(mood: Mood): void {
    this.#mood = mood;
    if (this.pet && !this.inSidebar && !this.#inDialog) this.#ui.notify(`${this.pet.name}: ${mood.says}`);
  }
}
