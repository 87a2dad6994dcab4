export type UndoCommand = never;
export type UndoEvent = never;
