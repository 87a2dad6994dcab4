import type { Filled } from "../../../shared/phrasebook.ts";

/** What a sensitive path is. */
export type Sensitivity =
  | "an environment file"
  | "a private key file"
  | "an SSH private key"
  | "where SSH keeps private keys"
  | "git's configuration, which can hold credentials"
  | "a process's environment"
  | "a path that could lead anywhere"
  | "a credentials file"
  | "a history of typed commands, which can hold secrets"
  | "a git credentials file"
  | "where cloud credentials are kept"
  | "a browser secret"
  | "a keychain"
  | "a wallet"
  | "part of git's own data or hooks"
  | "an agent's configuration"
  | "a file that an editor runs commands from"
  | "a shell start-up file"
  | "part of the SSH configuration"
  | "a git hook"
  | "in icode's config folder"
  | "among icode's saved sessions";

/** Every reason for asking that a person is given. The TUI has a translation of each. */
export type ConcernPhrase =
  | `{0} is ${Sensitivity}.`
  | "{0} is outside the working directory."
  | "{0} is not in a git repository, so git could not undo the change."
  | "{0} is in no git repository but the one that spans the home folder."
  | "{0} has other hard links, which change with it."
  | "Not all the files below {0} could be checked for secrets."
  | "It names more files than can be checked."
  | "{0} is not a known read-only program."
  | "{0} is not known to only read, as it is used here."
  | "Commands for this shell are never taken to be read-only."
  | "This shell does not read {0} as bash does."
  | "It could not be parsed."
  | "It is more than a plain list of commands."
  | "It holds a substitution, which runs another command."
  | "It starts something in the background."
  | "It sets {0}, which can change what a program does."
  | "It writes to {0}."
  | "It opens a file on a descriptor that could then be written to."
  | "It opens a network connection."
  | "It changes folder too often to follow."
  | "A wildcard names the program."
  | "A wildcard stands for more than paths."
  | "What {0} stands for cannot be known beforehand."
  | "The value of {0} cannot be known beforehand."
  | "Where cd leads cannot be known beforehand."
  | "It prints the environment, which can hold secrets."
  | "It prints stored credentials."
  | "{0} may hold a secret."
  | "git's configuration holds a credential, which it may print."
  | "It controls who may use icode and what it may do, or opens its sessions."
  | "This agent's profile says to ask before {0}."
  | "This sends the query to {0}."
  | "This contacts {0}."
  | 'This goes to the MCP server "{0}".'
  | "It is a tool of the extension {0}."
  | "{0} is a script of the skill {1}, and can do all that you can."
  | "The external agent {0} asks to be allowed: {1}"
  | 'A question from the hook "{0}".'
  | 'A question from the hook "{0}": {1}'
  | "{0} Go on without its hooks? One of them may be a guard.";

export type ConcernText = Filled<ConcernPhrase>;
