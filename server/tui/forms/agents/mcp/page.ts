import type { FormData } from "../../../../config/form-data.ts";
import { mcpServerSchema } from "../../../../config/mcp-schema.ts";
import { mcp as words } from "../../../words/mcp.ts";
import { action, toggle } from "../../controls.ts";
import { field, labelOf } from "../../field.ts";
import type { Look } from "../../form.ts";
import { heading, type Line } from "../../line.ts";
import type { Sheet } from "../../sheet.ts";
import type { AgentPage } from "../tabs.ts";
import { Actions } from "./actions.ts";
import { offerServers } from "./add.ts";

const KEY = "tools.mcp.*";
const ONLY_FOR: Record<string, RegExp> = {
  stdio: /^(command|args|env|cwd)$/,
  http: /^(url|headers|verify_ssl|bypass_proxy|oauth)$/,
};
/** Behind "More settings", which starts open if one of them is set. */
const RARE = [
  ...["description", "cwd", "verify_ssl", "bypass_proxy", "oauth", "timeout"],
  ...["tool_name_prefix", "allowed_tools", "load_prompts", "expose_instructions"],
];

/** How much of a server is shown. */
type View = "summary" | "usual" | "all";

const fitting = (item: FormData): View =>
  RARE.some((key) => !/^(\{\})?$/.test(JSON.stringify(item[key]) ?? "")) ? "all" : "usual";
const serverAt = (path: string): string => path.split(".", 3).join(".");

export function mcpPage(sheet: Sheet): AgentPage {
  const actions = new Actions(sheet);
  const views = new WeakMap<object, View>();
  const known = new WeakSet<object>();
  return (context) => {
    const { form, file } = context;
    const { labels } = words;
    const servers = (form.get("tools.mcp") ?? []) as FormData[];
    // Those that were there take a line each, unless there is only one. Those that are added are shown.
    if (!known.has(file) && servers.length > 1) for (const item of servers) views.set(item, "summary");
    known.add(file);

    const itemAt = (path: string): FormData => form.get(serverAt(path)) as FormData;
    function viewOf(path: string): View {
      const item = itemAt(path);
      if (!views.has(item)) views.set(item, fitting(item));
      return views.get(item) ?? "usual";
    }
    function shows(key: string, path: string): boolean {
      const [item, view] = [itemAt(path), viewOf(path)];
      if (view === "summary" || (view === "usual" && RARE.includes(key))) return false;
      if (key === "always_load") return item.use_progressive_disclosure === "true";
      if (key === "allowed_tools") return item.allowed_tools !== undefined;
      return !ONLY_FOR[item.transport === "http" ? "stdio" : "http"]?.test(key);
    }
    function nameLines(id: string): Line[] {
      const [key, value, set] = [`${KEY}.name`, form.text(id), (name: string): void => form.set(id, name)];
      const title = heading(value.trim() || words.unnamed);
      if (viewOf(id) !== "summary") {
        const control = field(sheet, { id, key, labels, shape: { type: "text" }, value, set });
        return [title, { label: labelOf(labels, key), controls: [control] }];
      }
      const item = itemAt(id);
      const edit = action(id, words.edit, () => views.set(item, fitting(item)), { role: "primary", locked: false });
      const aside = item.enabled === "false" ? words.states.off : labelOf(labels, `${KEY}.transport=${item.transport}`);
      return [title, { controls: [edit], aside }];
    }
    /** No list means every tool, and an empty one none. */
    function allowedLine(path: string): Line[] {
      const [id, key] = [`${serverAt(path)}.allowed_tools`, `${KEY}.allowed_tools`];
      const all = toggle(`all ${id}`, !form.get(id), (on) => form.set(id, on ? undefined : []), words.allTools);
      return [{ label: labelOf(labels, key), controls: [all] }];
    }
    function buttons(at: string): Line[] {
      const more = action(`more ${at}`, words.more, () => views.set(itemAt(at), "all"));
      return viewOf(at) === "summary" ? [] : actions.lines(at, itemAt(at), viewOf(at) === "all" ? [] : [more]);
    }

    const [bare, last]: Look[] = [{ label: "" }, { after: (): Line[] => [heading(words.options)] }];
    const own: Record<string, Look | undefined> = {
      ...{ env: last, headers: last, oauth: bare, allowed_tools: bare, always_load: bare },
      cwd: { fallback: words.workdir },
      tool_name_prefix: { after: allowedLine },
    };
    const fields = Object.keys(mcpServerSchema.shape).map((key) => [
      `${KEY}.${key}`,
      { ...own[key], when: (path: string): boolean => shows(key, path) },
    ]);
    return {
      ...{ keys: ["tools.mcp"], labels },
      looks: {
        ...Object.fromEntries(fields),
        "tools.mcp": { label: "", add: (append) => offerServers(context, append) },
        [KEY]: { after: buttons },
        [`${KEY}.name`]: { lines: nameLines },
      },
    };
  };
}
