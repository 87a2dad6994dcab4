export const contextEntries = [] as const;
