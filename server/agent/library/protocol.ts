/** Interrupts any running turn first. */
export type LibraryCommand = { type: "new_session" };
export type LibraryEvent = never;
