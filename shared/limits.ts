export const KiB: number = 1024;
export const MiB: number = 1024 * KiB;

/** Past one of these icode refuses at once and names it. */
export const limits = {
  promptBytes: 8 * MiB,
  uploadBytes: 32 * MiB,
  configFileBytes: 1 * MiB,
  socketMessageBytes: 1 * MiB,
  authenticateMs: 5000,
  terminalsPerServer: 64,
  viewersPerTerminal: 100,
  minColumns: 20,
  maxColumns: 1000,
  minRows: 5,
  maxRows: 500,
} as const;
