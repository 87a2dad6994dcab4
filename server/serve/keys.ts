import { EventEmitter } from "node:events";
import type { Api, Share } from "../../shared/api.ts";
import type { ServerText } from "../../shared/server-phrases.ts";
import type { Env } from "../base/home.ts";
import { IcodeError, type Problem } from "../base/problem.ts";
import { problemLines } from "../base/report.ts";
import { Secrets } from "../base/secrets.ts";
import { loadServeToken, replaceServeToken } from "../config/serve-token.ts";
import { type Audit, openAudit } from "./audit.ts";
import { type NewShare, Shares } from "./shares.ts";
import { stateFolder } from "./state-folder.ts";

/** The owner's token and the guests' links. Only the process that has claimed the state folder may make one. */
export class Keys extends EventEmitter<{ made: [token: string]; rotated: [token: string] }> {
  readonly shares: Shares;
  readonly audit: Audit;
  readonly #env: Env;
  readonly #secrets = new Secrets();
  #token: string | undefined;

  constructor(env: Env) {
    super();
    this.#env = env;
    this.audit = openAudit(stateFolder(env), (text) => this.#secrets.mask(text), this.warn);
    this.shares = new Shares(stateFolder(env), this.audit, this.warn);
    this.on("made", (token) => this.#secrets.add(token));
  }

  /** Read on first use, so that a damaged token file can still be replaced. */
  get token(): string {
    this.#token ??= loadServeToken(this.#env);
    this.#secrets.add(this.#token);
    return this.#token;
  }

  readonly warn = (problem: Problem): void => {
    process.stderr.write(this.#secrets.mask(problemLines("warning", problem)));
  };

  share(request: NewShare): Api["POST api/shares"]["reply"] {
    const made = this.shares.create(request);
    this.emit("made", made.token);
    return made;
  }

  revoke(id: string): Share {
    const [share] = this.shares.revoke((each) => each.id === id);
    if (share) return share;
    throw new IcodeError(
      "no_link",
      "No open link has that id. It may have ended; icode serve shares lists the rest." satisfies ServerText,
    );
  }

  /** Drive links end too: whoever holds one could simply read the new token. */
  rotate(): Api["POST api/rotate-token"]["reply"] {
    const token = replaceServeToken(this.#env);
    this.#token = token;
    this.emit("made", token);
    this.emit("rotated", token);
    this.audit({ event: "token_rotated" });
    return { token, revoked: this.shares.revoke(({ role }) => role === "drive") };
  }
}
