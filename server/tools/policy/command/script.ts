import { type AndOr, type Command, forEachChild, type SyntaxNode } from "unbash";
import { letKeysIn, pauses } from "../../../base/paced.ts";
import { reviewInvocation, reviewRedirect } from "./invocation.ts";
import { judgeVariable } from "./mentions.ts";
import { parseScript } from "./parse.ts";
import type { Folders, Review } from "./review.ts";

const MAX_FOLDERS = 8;
// Parsing more than this is work enough for one turn of the event loop.
const LONG_CHARS = 20_000;
const MAX_NESTING = 4;
/** Syntax that does nothing by itself. Whether a word can be relied on is decided where it is used. */
const INERT =
  /^(Script|Statement|CompoundList|BraceGroup|Redirected|Negation|FileDescriptor|HereDoc\w*|HereString|Word|Literal|Glob|(Single|Double)Quoted|(Simple|Brace)Expansion)$/;

/** Walks all of a script, also past its first doubtful part: a later one may name something sensitive. */
export class ScriptWalker {
  readonly #review: Review;
  readonly #pause: ReturnType<typeof pauses>;
  #nesting = 0;

  constructor(review: Review) {
    this.#review = review;
    this.#pause = pauses(review.context.signal);
  }

  async script(source: string, folders: Folders): Promise<void> {
    const isLong = source.length > LONG_CHARS;
    if (isLong) await letKeysIn();
    const script = parseScript(source);
    if (isLong) await letKeysIn();
    // The tree of a broken script may lack some of its words.
    if (script.errors?.length || this.#nesting === MAX_NESTING) this.#review.mention(source, folders, "read");
    if (this.#nesting === MAX_NESTING) return;
    this.#nesting++;
    await this.#visit(script, folders);
    this.#nesting--;
  }

  /** Gives the folders that the shell may be in afterwards. */
  async #visit(node: SyntaxNode, folders: Folders): Promise<Folders> {
    switch (node.type) {
      case "Command":
        return this.#command(node, folders);
      case "AndOr":
        return this.#andOr(node, folders);
      case "Pipeline": {
        let last = folders;
        for (const part of [...node.prefixes, ...node.commands]) last = await this.#visit(part, folders);
        // zsh runs the last part in the shell itself.
        return this.#either(folders, last);
      }
      case "Subshell":
        await this.#visit(node.body, folders);
        return folders;
      case "Redirected":
        for (const redirect of node.redirects) await this.#visit(redirect, folders);
        return this.#either(folders, await this.#visit(node.command, folders));
      case "Redirect":
        for (const folder of folders) reviewRedirect(this.#review, node, folder);
        break;
      case "Script":
        if (node.errors?.length) this.#review.doubt("It could not be parsed.");
        break;
      case "Statement":
        if (node.background) this.#review.doubt("It starts something in the background.");
        break;
      case "Word":
        for (const folder of folders) {
          const values = this.#review.expand(node, folder)?.values ?? [node.value];
          for (const value of values) this.#review.mention(value, [folder], "read");
        }
        break;
      case "HereDocBody":
        this.#review.mention(node.text, folders, "read");
        break;
      case "SimpleExpansion":
      case "ParameterExpansion":
        this.#review.findings.push(...judgeVariable(/\w+/.exec(node.text)?.[0] ?? "", this.#review.context.env));
        if (!/^\$\{?(\w+|\?)\}?$/.test(node.text))
          this.#review.doubt(`The value of ${node.text} cannot be known beforehand.`);
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
        this.#review.doubt("It holds a substitution, which runs another command.");
        if (node.script) await this.#visit(node.script, folders);
        else this.#review.mention(node.text, folders, "read");
        return folders;
      case "Assignment":
        this.#review.doubt(`It sets ${node.name}, which can change what a program does.`);
        break;
      default:
        if (!INERT.test(node.type)) this.#review.doubt("It is more than a plain list of commands.");
    }
    return this.#children(node, folders);
  }

  async #children(node: SyntaxNode, folders: Folders): Promise<Folders> {
    const children: SyntaxNode[] = [];
    forEachChild(node, (child) => children.push(child));
    let current = folders;
    for (const child of children) current = await this.#visit(child, current);
    return current;
  }

  async #andOr({ commands, operators }: AndOr, folders: Folders): Promise<Folders> {
    let current = folders;
    let any: Folders = [];
    const firstOr = operators.indexOf("||");
    for (const [index, command] of commands.entries()) {
      // In a chain of `&&` alone, a part runs only if all before it did.
      current = await this.#visit(command, firstOr >= 0 && index > firstOr ? any : current);
      any = this.#either(any, current);
    }
    return any;
  }

  async #command(node: Command, folders: Folders): Promise<Folders> {
    await this.#pause();
    let after: Folders = [];
    for (const folder of folders)
      after = this.#either(
        after,
        await reviewInvocation(this.#review, node, folder, (script) => this.script(script, [folder])),
      );
    await this.#children(node, folders);
    return after;
  }

  #either(a: Folders, b: Folders): Folders {
    const folders = [...new Set([...a, ...b])];
    if (folders.length > MAX_FOLDERS) this.#review.doubt("It changes folder too often to follow.");
    return folders.slice(-MAX_FOLDERS);
  }
}
