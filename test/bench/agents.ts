import { join } from "node:path";
import { apiKey, type Env, profileFor } from "../support/sandbox.ts";

interface Place {
  /** The scripted model's address. */
  url: string;
  cwd: string;
}

/** How to point one agent at the scripted model, with its updates, telemetry and first-run questions off. */
export interface Adapter {
  bin: string;
  /** Arguments for the interactive UI. */
  tui?: string[];
  /** Arguments for one prompt. A variant that differs only in its UI has none. */
  headless?(prompt: string): string[];
  env?(place: Place): Env;
  /** By path in HOME. An object is written as JSON. */
  files(place: Place): Record<string, string | object>;
}

/** The subject that is no peer: it shows how much of a figure is Node's own. */
export const FLOOR = "bare Node";

export const bare: Adapter = {
  bin: join(import.meta.dirname, "bare.cjs"),
  headless: (prompt) => [prompt],
  env: ({ url }) => ({ MODEL_URL: url }),
  files: () => ({}),
};

const codex: Adapter = {
  bin: "codex",
  headless: (prompt) => ["exec", prompt],
  env: () => ({ MOCK_API_KEY: apiKey }),
  files: ({ url, cwd }) => ({
    ".codex/config.toml": `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[feedback]
enabled = false
[otel]
metrics_exporter = "none"
[features]
apps = false
plugins = false
remote_plugin = false
daemon_updates = false
api_key_model_discovery = false
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
[projects."${cwd}"]
trust_level = "trusted"
`,
  }),
};

export const agents: Record<string, Adapter> = {
  icode: {
    bin: "icode",
    headless: (prompt) => ["run", prompt],
    // The window is wide enough for the longest session to be sent whole.
    files: ({ url }) => ({
      ".icode/models/scripted.yaml": profileFor(url, "chat_completions", { max_context_tokens: 10_000_000 }),
    }),
  },

  pi: {
    bin: "pi",
    headless: (prompt) => ["-p", prompt],
    env: () => ({ PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1" }),
    files: ({ url }) => ({
      ".pi/agent/settings.json": { defaultProvider: "mock", defaultModel: "mock", enableAnalytics: false },
      ".pi/agent/models.json": {
        providers: { mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey, models: [{ id: "mock" }] } },
      },
    }),
  },

  opencode: {
    bin: "opencode",
    headless: (prompt) => ["run", prompt],
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_offline: "true",
    }),
    files: ({ url }) => ({
      // Placeholders for its plugin SDK, or it would try to install that again at every start.
      ".config/opencode/node_modules/.keep": "",
      ".config/opencode/package-lock.json": { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } },
      ".config/opencode/opencode.json": {
        model: "mock/mock",
        autoupdate: false,
        share: "disabled",
        enabled_providers: ["mock"],
        provider: {
          mock: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1`, apiKey }, models: { mock: {} } },
        },
      },
    }),
  },

  codex,
  "codex-no-daemon": { ...codex, tui: ["--no-daemon"], headless: undefined },

  gemini: {
    bin: "gemini",
    headless: (prompt) => ["-p", prompt],
    env: ({ url }) => ({ GEMINI_API_KEY: apiKey, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    files: () => ({
      ".gemini/settings.json": {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-pro", disableLoopDetection: true }, // A fixed model skips the routing request.
      },
    }),
  },

  claude: {
    bin: "claude",
    headless: (prompt) => ["-p", prompt],
    env: ({ url }) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: apiKey,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_TELEMETRY: "1",
    }),
    files: ({ cwd }) => ({
      ".claude.json": {
        hasCompletedOnboarding: true,
        theme: "dark",
        projects: { [cwd]: { hasTrustDialogAccepted: true } },
      },
    }),
  },
};
