import type { Env } from "../../base/home.ts";
import { type Problem, toProblem } from "../../base/problem.ts";
import type { ListedModel, ModelDraft } from "../../config/model-draft.ts";
import type { Asker } from "../asker.ts";
import { Draft } from "../input/draft.ts";
import { explain } from "../words/problems.ts";
import { setup } from "../words/setup.ts";
import type { Service } from "./setup-services.ts";

export type FieldName = keyof typeof setup.fields;

export interface Offer extends ListedModel {
  /** The server does not list it. */
  isTyped?: boolean;
}

interface Listing {
  /** The address and key that it is for. */
  asked: string;
  answer?: { models: ListedModel[]; problem?: Problem };
}

/** What has been entered for one service, and the models that its server offers. */
export class SetupForm {
  readonly service: Service;
  readonly names: FieldName[];
  readonly drafts = { baseUrl: new Draft(), apiKey: new Draft(), modelId: new Draft() };
  readonly #env: Env;
  #listing: Listing | undefined;

  constructor(service: Service, env: Env) {
    this.service = service;
    this.#env = env;
    this.names = service.hasAddress ? ["baseUrl", "apiKey", "modelId"] : ["apiKey", "modelId"];
    this.drafts.baseUrl.insert(service.baseUrl);
  }

  /** The variable that a blank key stands for. It is never sent to an address that the user has changed. */
  get keyVariable(): string | undefined {
    const { keyVariable, baseUrl } = this.service;
    return keyVariable && this.#env[keyVariable]?.trim() && this.drafts.baseUrl.value === baseUrl
      ? keyVariable
      : undefined;
  }

  /** The first field that stands in the way of reaching the server. */
  get wrong(): FieldName | undefined {
    const address = this.drafts.baseUrl.value;
    if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return "baseUrl";
    return this.service.keyVariable && this.drafts.apiKey.isEmpty && !this.keyVariable ? "apiKey" : undefined;
  }

  /** The models that match what is typed, the likeliest first. */
  get offers(): Offer[] {
    const typed = this.drafts.modelId.value;
    const first = typed || this.service.defaultModel;
    const matches = this.#matches;
    const exact = matches.find(({ modelId }) => modelId === first);
    if (exact) return [exact, ...matches.filter((each) => each !== exact)];
    if (typed) return [...matches, { modelId: typed, isTyped: true }];
    return first && !matches.length ? [{ modelId: first }] : matches;
  }

  /** How the listing stands, if there is one. */
  get status(): { text: string; failed?: boolean } | undefined {
    if (this.#listing?.asked !== this.#connection) return undefined;
    const { answer } = this.#listing;
    const { host } = new URL(this.drafts.baseUrl.value);
    if (!answer) return { text: setup.listing(host) };
    if (!answer.problem) return { text: setup.listed(this.#matches.length, answer.models.length, host) };
    // The rest of the message is about a file that does not exist yet.
    return { text: setup.unlisted(explain(answer.problem).message.replace(/(?<=\.) .*|(?<=。).*/s, "")), failed: true };
  }

  /** Lists the server's models, unless the form cannot reach it or they are known. */
  async list(asker: Asker): Promise<void> {
    if (this.wrong || (this.status && !this.status.failed)) return;
    const listing: Listing = { asked: this.#connection };
    this.#listing = listing;
    listing.answer = await asker.ask("list_models", { draft: this.draftOf({ modelId: "" }) }).then(
      (models) => ({ models }),
      (error) => ({ models: [], problem: toProblem(error) }),
    );
  }

  draftOf({ isTyped, ...model }: Offer): ModelDraft {
    return { ...this.service.draft, baseUrl: this.drafts.baseUrl.value, apiKey: this.drafts.apiKey.value, ...model };
  }

  get #connection(): string {
    return `${this.drafts.baseUrl.value} ${this.drafts.apiKey.value}`;
  }

  get #matches(): ListedModel[] {
    const typed = this.drafts.modelId.value.toLowerCase();
    const listed = this.#listing?.asked === this.#connection ? (this.#listing.answer?.models ?? []) : [];
    return listed.filter(({ modelId }) => modelId.toLowerCase().includes(typed));
  }
}
