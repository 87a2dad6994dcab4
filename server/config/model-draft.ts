import type { PresetId } from "./presets.ts";
import type { ApiStyle, ProviderId } from "./providers.ts";

/** A model that a server offers, with whatever the server says about it. */
export interface ListedModel {
  modelId: string;
  contextTokens?: number;
  outputTokens?: number;
  vision?: boolean;
}

/** What the first-run set-up collects. Saving it makes a model profile. */
export interface ModelDraft extends ListedModel {
  provider: ProviderId;
  preset?: PresetId;
  apiStyle: ApiStyle;
  /** Blank: the provider's or preset's own address. */
  baseUrl: string;
  /** Blank: its variable, or none. */
  apiKey: string;
}
