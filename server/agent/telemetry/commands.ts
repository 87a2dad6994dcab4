import type { Handlers } from "../host.ts";
import type { TelemetryCommand } from "./protocol.ts";

export const telemetryHandlers: Handlers<TelemetryCommand> = {
  describe_telemetry: async ({ requestId }, { session, emit }) =>
    emit({ type: "telemetry", requestId, recording: await session.telemetry.describe() }),
};
