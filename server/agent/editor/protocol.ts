/** A session that an editor has opened. */
export interface EditorOptions {
  /** The editor's folders besides the working directory. */
  folders: string[];
  /** Whether it can put `ask_user`'s questions to the user. */
  canAsk: boolean;
  /** 0: they wait for ever. */
  askTimeoutSeconds: number;
}
