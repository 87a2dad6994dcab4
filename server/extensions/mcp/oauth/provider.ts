import { randomBytes } from "node:crypto";
import type {
  OAuthClientMetadata,
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import type { McpServer } from "../../../config/mcp-schema.ts";
import { diaryOf } from "../diary.ts";
import { hasOwnAuthorization } from "../failure.ts";
import type { Surroundings } from "../settings.ts";
import { GrantStore } from "./store.ts";

export const CALLBACK_PATH = "/callback";

/** For a connection. Without a sign-in there is none, so that nothing is registered anywhere until the user asks. */
export function providerFor(server: McpServer, around: Surroundings): Provider | undefined {
  if (hasOwnAuthorization(server)) return undefined;
  const store = new GrantStore(server.url ?? "", around);
  const { tokens, port = 0 } = store.read();
  return tokens || server.oauth.grant === "client_credentials" ? new Provider(server, store, port) : undefined;
}

/** What the SDK's OAuth flow keeps and asks for. The SDK stamps credentials with their issuer, and gives them to no other. */
export class Provider implements OAuthClientProvider {
  readonly redirectUrl: string | undefined;
  readonly clientMetadata: OAuthClientMetadata;
  readonly clientMetadataUrl: string | undefined;
  readonly sdkLogger: OAuthClientProvider["sdkLogger"];
  /** Where the user must go, once the SDK has found that they must. */
  authorizationUrl: URL | undefined;
  readonly #oauth: McpServer["oauth"];
  readonly #store: GrantStore;
  readonly #state = randomBytes(24).toString("base64url");
  #verifier = "";
  #discovery: OAuthDiscoveryState | undefined;
  #lastRefreshToken: string | undefined;

  constructor({ name, oauth }: McpServer, store: GrantStore, port: number) {
    const diary = diaryOf(name);
    const isUnattended = oauth.grant === "client_credentials";
    [this.#oauth, this.#store, this.clientMetadataUrl] = [oauth, store, oauth.client_metadata_url];
    this.sdkLogger = { warn: (text: unknown): void => diary("warning", String(text)) };
    this.redirectUrl = isUnattended ? undefined : `http://127.0.0.1:${port}${CALLBACK_PATH}`;
    this.clientMetadata = {
      client_name: "icode",
      redirect_uris: this.redirectUrl ? [this.redirectUrl] : [],
      grant_types: isUnattended ? ["client_credentials"] : ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "none",
      scope: oauth.scope,
    };
  }

  state(): string {
    return this.#state;
  }

  /** A client named in the settings is tied to the first issuer that it is used with. Its secret stays in the settings. */
  clientInformation(): StoredOAuthClientInformation | undefined {
    const [{ client }, { client_id, client_secret }] = [this.#store.read(), this.#oauth];
    if (!client_id) return client;
    return { client_id, client_secret, issuer: client?.client_id === client_id ? client.issuer : undefined };
  }

  saveClientInformation(client: StoredOAuthClientInformation): void {
    const { client_id, issuer } = client;
    if (!this.#oauth.client_id) this.#store.change({ client });
    else if (client_id === this.#oauth.client_id) this.#store.change({ client: { client_id, issuer } });
  }

  /** With a `context` they are about to be renewed. */
  tokens(context?: unknown): StoredOAuthTokens | undefined {
    const { tokens } = this.#store.read();
    if (context) this.#lastRefreshToken = tokens?.refresh_token;
    return tokens;
  }

  saveTokens(tokens: StoredOAuthTokens): void {
    this.#store.change({ tokens });
  }

  invalidateCredentials(what: string): void {
    // A refresh token that another icode has just used up is refused, and the tokens that it got are good.
    const isRenewed = this.#store.read().tokens?.refresh_token !== this.#lastRefreshToken;
    if (what === "tokens" && !isRenewed) this.#store.change({ tokens: undefined });
    if (what === "client" && !this.#oauth.client_id) this.#store.change({ client: undefined });
  }

  redirectToAuthorization(url: URL): void {
    this.authorizationUrl = url;
    this.#store.change({ scope: url.searchParams.get("scope") ?? undefined });
  }

  prepareTokenRequest(scope?: string): URLSearchParams | undefined {
    return this.redirectUrl
      ? undefined
      : new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) });
  }

  saveCodeVerifier(verifier: string): void {
    this.#verifier = verifier;
  }

  codeVerifier(): string {
    return this.#verifier;
  }

  saveDiscoveryState(state: OAuthDiscoveryState): void {
    this.#discovery = state;
  }

  discoveryState(): OAuthDiscoveryState | undefined {
    return this.#discovery;
  }
}
