import { reasonOf } from "../../words/problems.ts";

/** Keeps one question in flight, so that a held key costs no more than its last press. */
export class Latest<Key, Value> {
  /** For the key that was wanted last. Unset until it has come. */
  value: Value | undefined;
  problem: string | undefined;
  readonly #load: (key: Key) => Promise<Value>;
  readonly #onChange: () => void;
  #wanted: { key: Key } | undefined;
  #isLoading = false;

  constructor(load: (key: Key) => Promise<Value>, onChange: () => void) {
    [this.#load, this.#onChange] = [load, onChange];
  }

  want(key: Key): void {
    [this.#wanted, this.value, this.problem] = [{ key }, undefined, undefined];
    if (!this.#isLoading) void this.#run(this.#wanted);
  }

  async #run(wanted: { key: Key }): Promise<void> {
    this.#isLoading = true;
    const [outcome] = await Promise.allSettled([this.#load(wanted.key)]);
    this.#isLoading = false;
    if (this.#wanted && this.#wanted !== wanted) return this.#run(this.#wanted);
    if (outcome.status === "fulfilled") this.value = outcome.value;
    else this.problem = reasonOf(outcome.reason);
    this.#onChange();
  }
}
