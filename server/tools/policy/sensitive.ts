import type { Sensitivity } from "./phrases.ts";

// Each pattern is tried on an absolute path with forward slashes. Letter case is ignored, as macOS and Windows do.
type Rules = readonly (readonly [pattern: RegExp, what: Sensitivity])[];

export const KEY_EXTENSION = /\.(pem|key|p8|p12|pfx|ppk|jks|keystore)$/i;

const SECRET: Rules = [
  [/\/\.env(?![^/]*(example|sample|template))[^/]*$/i, "an environment file"],
  [/[^/.](?<!example|sample|template)\.env$|\/\.dev\.vars$/i, "an environment file"],
  [KEY_EXTENSION, "a private key file"],
  [/\/id_(rsa|dsa|ecdsa|ed25519)[\w-]*$|\/ssh_host_\w+_key$/i, "an SSH private key"],
  [/\/\.ssh(\/(?!(config|known_hosts|authorized_keys|[^/]*\.pub)$)|$)/i, "where SSH keeps private keys"],
  [/\/\.git\/((modules|worktrees)\/.+\/)?config(\.worktree)?$/i, "git's configuration, which can hold credentials"],
  [/^\/proc\/.+\/environ$/i, "a process's environment"],
  [
    /^\/proc\/(thread-)?self\/(.*\/)?(cwd|root|fd|\.\.)\/(?![012]$)|^\/proc\/.+\/cwd$/,
    "a path that could lead anywhere",
  ],
  [/^\/(var\/)?run\/secrets\/|\.tfstate(\.backup)?$|\/\.(htpasswd|codex\/auth\.json)$/i, "a credentials file"],
  [/\/\.(bash|zsh|python|node_repl|psql|mysql)_history$/i, "a history of typed commands, which can hold secrets"],
  [
    /\/(\.npmrc|\.pypirc|[._]netrc|\.pgpass|\.my\.cnf|\.vault-token|\.dockercfg|\.s3cfg|\.boto)$/i,
    "a credentials file",
  ],
  [/\/(\.git-credentials|\.config\/(git\/credentials|gh\/hosts\.yml))$/i, "a git credentials file"],
  [/\/\.(cargo|gem|terraform\.d)\/credentials[^/]*$|^\/etc\/g?shadow-?$/i, "a credentials file"],
  [/\/\.(aws|azure|oci|kube|config\/gcloud)(\/|$)|[/.]kubeconfig$/i, "where cloud credentials are kept"],
  [/\/(application_default_|\.)?credentials\.json$|\/\.docker\/config\.json$/i, "a credentials file"],
  [/\/(cookies\.(sqlite|txt|binarycookies)|\.?cookie-?jar|logins\.json|key[34]\.db|login data)$/i, "a browser secret"],
  [/\/(Default|Network|Profile \d+)\/Cookies$/, "a browser secret"],
  [/\/(\.gnupg|\.password-store|library\/keychains|share\/keyrings)(\/|$)|\.(keychain(-db)?|kdbx)$/i, "a keychain"],
  [/\/wallet\.dat$|\.wallet$|\/\.(electrum|ethereum\/keystore)(\/|$)/i, "a wallet"],
];

const RUNS_LATER: Rules = [
  [/\/(\.git|\.husky|\.githooks)(\/|$)|\/(\.gitconfig|\.config\/git\/config)$/i, "part of git's own data or hooks"],
  [/\/\.(icode|agents)(\/|$)|\/\.mcp\.json$/i, "an agent's configuration"],
  [/\/\.(vscode|zed)\/(tasks|launch|settings)\.json$|\.code-workspace$/i, "a file that an editor runs commands from"],
  [/\/\.idea\/(runConfigurations\/|(workspace|watcherTasks)\.xml$)/i, "a file that an editor runs commands from"],
  [
    /\/\.((ba|z|k|c|tc)shrc|bash_(profile|login|logout|aliases)|z?profile|zshenv|z?log(in|out))$/i,
    "a shell start-up file",
  ],
  [/\/\.config\/fish\/|profile\.ps1$|^\/etc\/(profile|bash\.bashrc|zsh)/i, "a shell start-up file"],
  [/\/\.ssh\//i, "part of the SSH configuration"],
];

function match(rules: Rules, path: string): Sensitivity | undefined {
  const slashed = process.platform === "win32" ? path.replaceAll("\\", "/") : path;
  return rules.find(([pattern]) => pattern.test(slashed))?.[1];
}

/** What the path is, as in "an environment file", if it may hold a secret. */
export function holdsSecret(path: string): Sensitivity | undefined {
  return match(SECRET, path);
}

/** What the path is, if writing to it can make another program run code. */
export function runsLater(path: string): Sensitivity | undefined {
  return match(RUNS_LATER, path);
}
