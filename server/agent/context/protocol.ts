export type ContextCommand = never;
export type ContextEvent = never;
