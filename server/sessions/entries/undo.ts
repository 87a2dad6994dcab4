export const undoEntries = [] as const;
