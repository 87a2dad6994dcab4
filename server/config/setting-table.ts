import { flag, type Kind, oneOf, origins, text, UNREADABLE, whole } from "./setting-kinds.ts";

export interface Setting<Value> {
  kind: Kind<NonNullable<Value>>;
  fallback: Value;
  about: string;
  /** The variable that overrides it, after `ICODE_`. */
  env?: string;
  /** The variable says the opposite of the setting. */
  envInverts?: boolean;
  /** A project's file may not set it, even when trusted. */
  userOnly?: boolean;
  /** A bad value gives the default, where the next source might say something less safe. */
  strict?: boolean;
  /** What a bad value gives, where the default would lift a limit. */
  whenBad?: unknown;
}

type More = Omit<Setting<unknown>, "kind" | "fallback" | "about">;

function setting<Value>(kind: Kind<Value & {}>, fallback: NoInfer<Value>, about: string, more?: More): Setting<Value> {
  return { kind, fallback, about, ...more };
}

function optional<Value extends {}>(kind: Kind<Value>, about: string, more?: More): Setting<Value | undefined> {
  return { kind, fallback: undefined, about, ...more };
}

const userOnly = { userOnly: true };
const fetchLimit = { ...userOnly, whenBad: [UNREADABLE] };
// Node's timers overflow a little past 24 days.
const seconds = (least = 0): Kind<number> => whole(least, 2_000_000);

export const searchProviders = ["searxng", "brave", "tavily", "exa"] as const;

/** Every setting. The manual's table is checked against this one. */
export const settingTable = {
  "ui.theme": optional(text, "A theme, by name. Unset: follow the terminal", { env: "THEME" }),
  "ui.locale": setting(oneOf("system", "en", "zh-Hans"), "system", "The language of the interface", { env: "LOCALE" }),
  "ui.chat.tool_groups_expanded": setting(flag, false, "Show groups of tool calls unfolded", {
    env: "TOOL_GROUPS_EXPANDED",
  }),
  "ui.chat.show_thinking": setting(flag, false, "Show thinking unfolded"),
  "ui.chat.fold_finished_turns": setting(flag, true, "Fold the activity of a turn that has succeeded", {
    env: "FOLD_FINISHED_TURNS",
  }),
  "history.prompt.enabled": setting(flag, true, "Keep prompts for Up and Down", {
    env: "HISTORY_DISABLE",
    envInverts: true,
  }),

  "agent.default_profile": setting(text, "Code", "The agent of a new session", { env: "DEFAULT_AGENT" }),
  "agent.max_turns": setting(whole(), 0, "Model requests for one prompt. 0: no limit"),
  "agent.worker_max_turns": setting(whole(), 0, "The same for one task of a sub-agent"),

  "model.profile.active": optional(text, "The model of a new session, by id or name", { env: "MODEL_PROFILE" }),
  "model.role.approval_judge": optional(text, "The model that judges calls. Unset: the session's", {
    env: "MODEL_PROFILE_APPROVAL_JUDGE",
  }),
  "model.role.session_title": optional(text, "The model that writes titles. Unset: the session's", {
    env: "MODEL_PROFILE_SESSION_TITLE",
  }),
  "model.role.buddy_model_id": optional(text, "A model id on the session's connection, for Buddy", {
    env: "PET_MODEL",
  }),
  "retry.max_retries": setting(whole(), 10, "Retries of a failed model request", { env: "MAX_RETRIES" }),
  "llm.credential_command.ttl_seconds": setting(seconds(60), 3600, "How long a key from a command is kept", {
    env: "CREDENTIAL_COMMAND_TTL_SECONDS",
  }),
  "log.raw_http_capture": setting(flag, false, "Save model traffic in the session's folder", {
    env: "DEBUG_LLM_RAW_HTTP_LOG",
    userOnly: true,
  }),

  "context.disabled": setting(flag, false, "Never compact unasked"),
  "context.reserved": optional(whole(), "Tokens kept for the reply. Unset: 20,000, or a quarter of the window"),
  "context.keep_recent_tokens": optional(whole(), "Tokens that compaction leaves as they are. Unset: as above"),
  "context.tool_output_max_chars": setting(whole(), 16_000, "The cap on one tool result. 0: none"),
  "context.tool_output_max_bytes": setting(whole(), 50_000, "The same in bytes"),
  "context.fallback_context_length": setting(whole(1000), 128_000, "The window of a model that is not known"),
  "context.keep_raw_history": setting(flag, true, "False erases compacted turns from the disk", userOnly),

  "approval.default_mode": setting(oneOf("manual", "auto", "bypass"), "manual", "The mode at launch", {
    env: "DEFAULT_APPROVAL_MODE",
    userOnly: true,
    strict: true,
  }),
  "approval.timeout_seconds": setting(seconds(), 0, "Decline after this long unanswered. 0: never", {
    env: "APPROVAL_TIMEOUT_SECONDS",
  }),
  "ui.approval.defer_while_judging": setting(flag, true, "In auto mode, ask only once the judge has flagged a call"),

  "session.title.auto": setting(flag, true, "Have a model write titles", { env: "SESSION_TITLE_AUTO" }),
  "storage.session_root_dir": optional(text, "The folder that holds `sessions`. Unset: the config folder", {
    env: "SESSION_ROOT_DIR",
    userOnly: true,
  }),
  "rollback.snapshots_keep": setting(whole(1), 200, "Turns whose files can be restored", {
    env: "ROLLBACK_SNAPSHOTS_KEEP",
    userOnly: true,
  }),
  "rollback.max_file_mb": setting(whole(1), 50, "Larger files are listed, but cannot be restored", userOnly),
  "workspace.change_notice.enabled": setting(flag, true, "Tell the agent which files changed between prompts"),

  "tools.search.respect_gitignore": setting(flag, true, "Searches skip ignored files"),
  "tools.image.send_limit_kb": setting(whole(16, 3600), 1024, "Larger images are scaled down"),
  "tools.ask_user.timeout_seconds": setting(seconds(), 0, "Go on without an answer after this long. 0: never"),
  "tools.web_search.mode": setting(oneOf("on", "off"), "on", "For agents that have `web_search`", userOnly),
  "tools.web_search.provider.type": optional(oneOf(...searchProviders), "Where searches go", userOnly),
  "tools.web_search.provider.endpoint": optional(text, "Its address", userOnly),
  "tools.web_search.provider.api_key": optional(text, "Its key, or a placeholder for it", userOnly),
  "tools.web_search.num_results": setting(whole(1, 20), 8, "Results of a search", userOnly),
  "tools.web_search.timeout_seconds": setting(seconds(1), 30, "The time for a search", userOnly),
  "tools.web_fetch.mode": setting(oneOf("on", "off"), "on", "For agents that have `web_fetch`", userOnly),
  "tools.web_fetch.timeout_seconds": setting(seconds(1), 60, "The time for a fetch", userOnly),
  "tools.web_fetch.private_origins": setting(origins, [], "Origins that may be plain HTTP or not public", userOnly),
  "tools.web_fetch.allowed_origins": setting(origins, [], "If any are listed, only these are fetched", fetchLimit),
  "tools.web_fetch.denied_origins": setting(origins, [], "Never fetched", fetchLimit),

  "otel.enabled": setting(flag, false, "Record OpenTelemetry, from the next session on", {
    env: "OTEL",
    userOnly: true,
  }),
  "otel.endpoint": optional(text, "A collector's OTLP address. Unset: files in the session's folder", {
    env: "OTEL_ENDPOINT",
    userOnly: true,
  }),
  "otel.sensitive_data": setting(flag, false, "Record prompts, replies, tool arguments and results too", {
    env: "OTEL_SENSITIVE_DATA",
    userOnly: true,
    strict: true,
  }),

  "notifications.enabled": setting(flag, true, "Tell you when the agent needs you or has finished", userOnly),
  "notifications.delivery.desktop": setting(flag, true, "With a desktop notification", userOnly),
  "notifications.delivery.sound": setting(flag, true, "With the terminal's bell", userOnly),
  "notifications.suppress_when_focused": setting(flag, true, "Not while the terminal has the focus", userOnly),
  "notifications.command": optional(text, "Your own notifier, as a shell command", userOnly),
  "notifications.events.approval_required": setting(flag, true, "Notify when a call needs approval", userOnly),
  "notifications.events.ask_user": setting(flag, true, "Notify when the agent asks a question", userOnly),
  "notifications.events.turn_complete": setting(flag, true, "Notify when a turn is done", userOnly),
  "notifications.events.turn_error": setting(flag, true, "Notify when a turn fails", userOnly),
} satisfies Record<string, Setting<unknown>>;

export type SettingKey = keyof typeof settingTable;
export type Settings = { readonly [Key in SettingKey]: (typeof settingTable)[Key]["fallback"] };

/** Those that a front end acts on. None holds a secret. */
export type InterfaceSettings = Pick<Settings, Extract<SettingKey, `${"ui" | "history" | "notifications"}.${string}`>>;

export function interfaceSettings(settings: Settings): InterfaceSettings {
  const shown = Object.entries(settings).filter(([key]) => /^(ui|history|notifications)\.(?!command)/.test(key));
  return Object.fromEntries(shown) as InterfaceSettings;
}
