import { IcodeError } from "../../base/problem.ts";
import { shortId } from "../../sessions/store.ts";
import type { Handlers } from "../host.ts";
import { answer, answering } from "../questions.ts";
import { readLatest, writeLatest } from "./latest.ts";
import type { LibraryCommand } from "./protocol.ts";

const catalogue = (): Promise<typeof import("./catalogue.ts")> => import("./catalogue.ts");
const searches = new WeakMap<object, AbortController>();

export const libraryHandlers: Handlers<LibraryCommand> = {
  new_session: (_, host) => host.open({}),

  async open_session({ id }, host): Promise<void> {
    const { store, info } = host.session;
    const session = id ?? (await store.newest((each) => each !== info.id));
    if (!session) throw new IcodeError("session_not_found", "There is no other session to resume.");
    return host.open({ session });
  },

  rename: ({ title }, { session }) => session.listing.rename(title),

  describe_session: answering((_, { session }) => ({
    ...session.info,
    isCustom: session.listing.hasCustomTitle,
    folder: session.scope.folder,
  })),

  list_sessions: answering(async (_, { session: { store } }) => {
    const all = await (await catalogue()).listSessions(store);
    writeLatest(
      store,
      all.map(({ id }) => id),
    );
    return all;
  }),

  latest_sessions: answering(async ({ most }, { session: { store } }) =>
    (await catalogue()).listSessions(store, readLatest(store).slice(0, most)),
  ),

  recent_folders: answering(async (_, { session }) => (await catalogue()).recentFolders(session.store)),

  search_prompts: answering(async ({ text }, host) => {
    const search = new AbortController();
    searches.get(host)?.abort();
    searches.set(host, search);
    return (await catalogue()).searchPrompts(host.session.store, text, search.signal);
  }),

  // These two hold up later commands, which must not change the session under them.
  fork_session: ({ ticket }, { emit, session }) =>
    answer(emit, ticket, async () => {
      const { log } = session.scope.journal;
      session.requireIdle("fork the session");
      if (!log.saved) throw new IcodeError("nothing_to_fork", "There is nothing to fork before the first prompt.");
      log.flush();
      const id = await (await import("./folders.ts")).forkSession(session.store, log.id);
      return { id, shortId: shortId(id) };
    }),

  delete_session: ({ ticket, id }, host) =>
    answer(host.emit, ticket, async () => {
      const { store, info } = host.session;
      if (id === info.id) await host.open({});
      if (id !== info.id || info.saved) await (await import("./folders.ts")).deleteSession(store, store.find(id));
    }),
};
