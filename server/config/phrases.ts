import type { Filled } from "../../shared/phrasebook.ts";

// What is found wrong with a value or a file. The TUI has a translation of each.

/** Each completes "must be …". */
export type ExpectedPhrase =
  | "text"
  | "one line of text"
  | "true or false"
  | "a list"
  | "a list of names"
  | "a whole number"
  | "a whole number, {0} or more"
  | "a whole number from {0} to {1}"
  | "a whole number above 0, such as 128000"
  | "a number of seconds above 0, up to {0}"
  | "a number of seconds from {0} to {1}"
  | "one of {0}"
  | "a list of origins, such as [https://example.com], without wildcards"
  | "a plain http:// or https:// address, such as http://localhost:11434/v1"
  | "a plain http:// or https:// address"
  | "a whole number of tokens, such as 32768"
  | "a list such as {0}"
  | "a JSON object"
  | "a map or a JSON object"
  | "a YAML map, or a string that holds a JSON object";

export type Expected = Filled<ExpectedPhrase>;

/** Each follows the name of a field. */
export type FieldPhrase =
  | "is missing"
  | "is missing. Add it"
  | "cannot be empty"
  | "names a tool twice. Remove one of them"
  | "needs a name"
  | "needs a value"
  | "is there twice. Remove one"
  | "is longer than {0} characters"
  | "is of a newer format. Upgrade icode"
  | "is not a key of an agent. Check its spelling and indentation"
  | "is taken by another agent"
  | "is taken by another sub-agent"
  | "is taken by another profile"
  | "is taken by another server"
  | "is in use: {0} calls it"
  | "is not offered by this provider. Remove the line"
  | "takes the place of provider. Remove one of them"
  | "would leave no main agent"
  | "cannot be the agent itself"
  | "leaves the working directory. Give its absolute path"
  | "has a name that is not valid in HTTP"
  | "starts like JSON but is not. Check its braces, quotes and commas"
  | "cannot be set here. Use the {0} key of the profile"
  | "cannot be set here. Remove it: icode builds the messages, tools and system prompt itself"
  | "may hold {{NAME}} but not {{!command}}"
  | "must be 1: icode supports only n=1"
  | "must be {0}. If a newer icode wrote this file, update icode"
  | "must be a .md or .txt file"
  | "must be at most 49 letters, digits, - and _"
  | "must be 1 to 64 lower-case letters and digits, with single hyphens between them"
  | "must be the ending of a file's name, such as .py"
  | "must start with a letter or digit, and hold only those, - and _"
  | "must start with a letter or _, and hold only those and digits"
  | "must start with http:// or https://"
  | "must hold lines of the form {0}"
  | "must hold names that are valid in HTTP, each with text"
  | "sets {0}, which is icode's own. Remove it"
  | "holds several commands. Write them as [rm, git push]"
  | 'must be "openai-compatible"'
  | "is not a key of a model profile. Write {0}, or remove it"
  | "is not a key of a model profile, and is ignored";

/** Zod takes any text as a message, so a schema says `satisfies Wrong`. */
export type Wrong = Filled<FieldPhrase> | `must be ${Expected}`;

/** Each completes "FILE, line N: …". */
export type FilePhrase =
  | "this is not valid YAML ({0}). Check the indentation and quotes"
  | "this is not valid JSON. Check the commas, quotes and braces, and remove any comments"
  | "this is a Markdown code block. Remove the ``` lines"
  | "it must hold lines of the form `key: value`"
  | "a colon needs a plain space after it"
  | "{0} is set twice. Remove one of them"
  | "{0} cannot be read. Write it without YAML aliases"
  | "it is not a regular file"
  | "it is larger than the limit of 1 MiB"
  | "save it as UTF-8"
  | "it must start with its name and description, between two --- lines"
  | "its frontmatter is longer than {0} characters"
  | "its name must be that of its folder, {0}"
  | "write it without YAML anchors and aliases"
  | "its frontmatter must hold lines of the form `key: value`"
  | "this icode reads version {0}. Upgrade icode"
  | "it would pass the limit of 1 MiB"
  | "it is a link. Put the file itself there"
  | "this is not valid JSON. Remove any comments and trailing commas"
  | 'it has no "mcpServers" object'
  | "its address may be set in {0}"
  | "its id is taken by {0}. Give it another"
  | "its name is taken by {0}. Give it another"
  | "it is of a newer format. Upgrade icode"
  | 'it must hold {"providers": {…}}'
  | "{0} in {1} is not known. Write baseUrl, or remove it"
  | "{0} in {1} is not known, and is ignored"
  | "it no longer lists {0}. Use /reload";

export type FileFault = Filled<FilePhrase> | `${string} ${Wrong}`;
