/** `telemetry` answers. */
export type TelemetryCommand = { type: "describe_telemetry"; requestId: number };

export interface Recording {
  /** Each signal that is recorded, with its collector's address or its file. */
  targets: [signal: string, where: string][];
  withContent: boolean;
}

/** Without `recording`, it is off. */
export type TelemetryEvent = { type: "telemetry"; requestId: number; recording?: Recording };
