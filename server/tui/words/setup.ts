export const setup = {
  title: "Set up a model",
  intro: "Nothing is contacted until you send a message.",
  other: "Other",
  otherSummary: "OpenAI-compatible",
  fields: { baseUrl: "Address", apiKey: "API key", modelId: "Model" },
  optional: "optional",
  addressExample: "http://localhost:11434/v1",
  save: "Save",
  missing: {
    baseUrl: "Enter an address that starts with http:// or https://.",
    apiKey: "Paste your API key.",
    modelId: "Enter the model's id.",
  },
};
