export type TaskCommand = never;
export type TaskEvent = never;
