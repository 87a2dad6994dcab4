export const addons = {
  hooks: {
    title: "Hooks",
    empty: "No hook has run yet.",
    payload: "Payload",
    result: "Result",
    output: "Output",
    close: "Close",
  },
  extensions: {
    title: "Extensions",
    summary: "Switch extensions on or off in this directory",
    manual: {
      about:
        "Lists the extensions. Choosing one switches it on or off for every session in this directory. An agent uses only those that are ticked in its Tools tab.",
    },
    hint: "Enter switches one on or off in this directory.",
    origins: { builtin: "built in", global: "yours", project: "this project's" },
    on: "on",
    off: "switched off here",
    unused: "not used by this agent",
    missing: "not found",
    switched: (id: string, on: boolean): string => `${id} is ${on ? "on" : "off"} in this directory.`,
  },
};
