import type { forms } from "../words/forms.ts";
import type { settings } from "../words/settings.ts";

type Section = keyof typeof settings.sections;

/** Each setting goes in the section with the longest start of its key. One that fits none goes in General. */
export const settingTabs: Record<keyof typeof forms.settingTabs, Partial<Record<Section, string[]>>> = {
  general: { appearance: ["ui.theme", "ui.locale"], conversation: ["ui.", "history."], other: [""] },
  models: {
    defaults: ["agent.default_profile", "model.profile."],
    roles: ["model."],
    requests: ["agent.", "retry.", "llm."],
    context: ["context."],
  },
  security: {
    approval: ["approval.", "ui.approval."],
    origins: ["tools.web_fetch.private_origins", "tools.web_fetch.allowed_origins", "tools.web_fetch.denied_origins"],
    records: ["log.", "otel.", "context.keep_raw_history"],
  },
  sessions: { sessions: ["session.", "storage.", "workspace."], rollback: ["rollback."] },
  tools: { tools: ["tools."], search: ["tools.web_search."], fetch: ["tools.web_fetch."] },
  notifications: { delivery: ["notifications."], events: ["notifications.events."] },
};
