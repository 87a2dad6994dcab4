import { type Plugin, Visitor } from "vite";

const GETTER =
  /^Object\.defineProperty\(exports, (\S+), \{\s+enumerable: true,\s+get: function\s*\(\) \{\s+return ([\w$]+);\s+\}\s+\}\);$/gm;

/**
 * The bundler has chunks share each name through a getter, in case it changes. A start would define 500 of them, and
 * each call across chunks would go through one. This makes a plain value of every name that nothing assigns to.
 */
export const plainExports: Plugin = {
  name: "plain-exports",
  renderChunk(code: string): string {
    const changing = new Set<string>();
    const note = ({ type, start, end }: { type: string; start: number; end: number }): void => {
      if (type === "MemberExpression" || type === "VariableDeclaration") return;
      for (const name of code.slice(start, end).match(/[\w$]+/g) ?? []) changing.add(name);
    };
    new Visitor({
      AssignmentExpression: ({ left }): void => note(left),
      ForInStatement: ({ left }): void => note(left),
      ForOfStatement: ({ left }): void => note(left),
      UpdateExpression: ({ argument }): void => note(argument),
    }).visit(this.parse(code));
    return code.replace(GETTER, (getter, key: string, name: string) =>
      changing.has(name) ? getter : `exports[${key}] = ${name};`,
    );
  },
};
