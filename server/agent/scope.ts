import { join } from "node:path";
import { configHome } from "../base/home.ts";
import { type ModelProfile, pickModel } from "../config/model-profiles.ts";
import type { Settings } from "../config/settings.ts";
import type { Model } from "../models/model.ts";
import type { Toolbox, ToolboxOptions } from "../tools/toolbox.ts";
import type { Addons, Offer } from "./addons.ts";
import { Context } from "./context/context.ts";
import type { Journal } from "./journal.ts";
import type { CoreOptions, Emit } from "./protocol.ts";
import { noModel } from "./refusals.ts";
import { Retries } from "./retry.ts";
import type { Kit } from "./setup/kit.ts";

export interface ScopeParts {
  options: CoreOptions;
  emit: Emit;
  journal: Journal;
  /** The session's folder, which its sub-agents share. It exists once the session is saved. */
  folder: string;
  kit: Kit;
  addons: Addons;
  /** Set for a sub-agent: the call that it answers. */
  parentCallId?: string;
  makeToolbox(scope: Scope): Toolbox;
}

/** One agent's conversation and all that it works with: the session's own, or a sub-agent's. */
export class Scope {
  readonly options: CoreOptions;
  readonly emit: Emit;
  readonly journal: Journal;
  readonly folder: string;
  readonly parentCallId: string | undefined;
  readonly addons: Addons;
  readonly retries: Retries;
  readonly context: Context;
  readonly #makeToolbox: (scope: Scope) => Toolbox;
  readonly #models = new WeakMap<ModelProfile, Promise<Model>>();
  #kit: Kit;
  /** Without what the addons offer. */
  #plainKit: Kit;
  #offers: readonly Offer[] = [];
  #toolbox: Toolbox | undefined;

  constructor({ options, emit, journal, folder, kit, addons, parentCallId, makeToolbox }: ScopeParts) {
    this.addons = addons;
    [this.options, this.emit, this.journal, this.folder] = [options, emit, journal, folder];
    [this.parentCallId, this.#kit, this.#plainKit, this.#makeToolbox] = [parentCallId, kit, kit, makeToolbox];
    this.retries = new Retries(
      () => this.settings["retry.max_retries"],
      (activity) => emit({ type: "activity", activity }),
    );
    this.context = new Context(this);
    this.equip(kit);
  }

  get kit(): Kit {
    return this.#kit;
  }

  get settings(): Settings {
    return this.#kit.config.settings;
  }

  get imageFolder(): string {
    return join(this.folder, "attachments");
  }

  get toolbox(): Toolbox {
    this.#toolbox ??= this.#makeToolbox(this);
    return this.#toolbox;
  }

  /** What its toolbox is made from. */
  get toolboxOptions(): ToolboxOptions {
    const { cwd, agent, profile } = this.#kit;
    const { env, secrets } = this.options;
    const { settings, imageFolder } = this;
    const folders = { home: configHome(env), outputDir: join(this.folder, "output"), imageFolder };
    return {
      ...folders,
      cwd,
      env,
      secrets,
      settings,
      agent,
      vision: profile?.vision ?? false,
      extraTools: [...this.context.tools, ...this.#offers.flatMap(({ tools = [] }) => tools)],
    };
  }

  equip(kit: Kit): void {
    [this.#kit, this.#plainKit, this.#offers, this.#toolbox] = [kit, kit, [], undefined];
    const { log } = this.journal;
    // A model that is gone stays the session's until the user picks another.
    log.changeSetup({ cwd: kit.cwd, agent: kit.agent.name, model: kit.chosenModel?.id ?? log.setup.model });
  }

  /** Takes these offers in place of the last. False if they are the same ones. */
  accept(offers: readonly Offer[]): boolean {
    if (offers.length === this.#offers.length && offers.every((offer, index) => offer === this.#offers[index]))
      return false;
    const more = offers.flatMap(({ instructions }) => (instructions ? this.options.secrets.mask(instructions) : []));
    this.#kit = { ...this.#plainKit, system: [this.#plainKit.system, ...more].join("\n\n") };
    [this.#offers, this.#toolbox] = [offers, undefined];
    return true;
  }

  /** This agent's model, or the one with the given id or name, as a role in the settings has. */
  async model(wanted?: string): Promise<Model> {
    const { profiles, skipped } = this.#kit.config.models;
    const profile = wanted ? pickModel(profiles, wanted, skipped) : this.#kit.profile;
    if (!profile) throw noModel();
    const { connectModel } = await import("../models/connect.ts");
    const { env, secrets } = this.options;
    const model =
      this.#models.get(profile) ??
      connectModel(profile, { env, secrets, settings: this.settings, sessionFolder: this.folder });
    this.#models.set(profile, model);
    model.catch(() => this.#models.delete(profile));
    return this.addons.wrap(await model, profile, this);
  }
}
