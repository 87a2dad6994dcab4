import type { Question } from "../questions.ts";

export interface TelemetryQuestions {
  /** Undefined if it is off. */
  describe_telemetry: { given: object; answer: Recording | undefined };
}

export type TelemetryCommand = Question<TelemetryQuestions>;

export interface Recording {
  /** Each signal that is recorded, with its collector's address or its file. */
  targets: [signal: string, where: string][];
  withContent: boolean;
}
