/** The kinds of tool that an agent's `tools.builtins` can name. */
export const builtinKinds = [
  "filesystem.read",
  "filesystem.write",
  "search",
  "shell",
  "ask_user",
  "doc_converter",
  "todo",
  "sleep",
  "web_search",
  "web_fetch",
] as const;
