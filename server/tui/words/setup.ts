export const setup = {
  title: "Set up a model",
  intro: "Only the service that you pick is contacted.",
  other: "Other",
  otherSummary: "OpenAI-compatible",
  fields: { baseUrl: "Address", apiKey: "API key", modelId: "Model" },
  optional: "optional",
  addressExample: "http://localhost:11434/v1",
  fromVariable: (name: string): string => `from ${name}`,
  filter: "type to filter, or enter an id",
  listing: (host: string): string => `Asking ${host} for its models…`,
  listed: (shown: number, all: number, host: string): string =>
    all === 0
      ? `${host} lists no models. Type an id.`
      : `${shown < all ? `${shown} of ` : ""}${all} ${all === 1 ? "model" : "models"} at ${host}`,
  unlisted: (cause: string): string => `${cause} Correct the form, or type the model's id.`,
  asTyped: "as typed",
  window: (tokens: number): string => `${tokens.toLocaleString("en-US")} tokens`,
  save: "Save",
  missing: {
    baseUrl: "Enter an address that starts with http:// or https://.",
    apiKey: "Paste your API key.",
    modelId: "Pick a model, or enter its id.",
  },
};
