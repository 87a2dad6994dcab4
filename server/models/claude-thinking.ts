import { isRecord } from "../base/json.ts";
import { bindsThinking, interleavesOnBudget } from "../config/catalogue.ts";
import type { ModelProfile } from "../config/profile.ts";

const INTERLEAVED = "interleaved-thinking-2025-05-14";
const BINDING_CONTROLS = "thinking-binding-controls-2026-08-01";

/** The `thinking` option with the profile's thinking settings applied, and the beta flags that it then needs. */
export function withThinkingSettings(written: unknown, profile: ModelProfile): { thinking: unknown; flags: string[] } {
  if (!isRecord(written)) return { thinking: written, flags: [] };
  const { modelId, quirks, thinkingBlockBinding: setting } = profile;
  const [isAdaptive, hasBudget] = [written.type === "adaptive", written.type === "enabled"];
  const dropsByDefault = isAdaptive && quirks.thinkingControls && bindsThinking(modelId);
  const behaviour =
    setting === "auto" ? dropsByDefault && "drop_block" : setting !== "off" && (isAdaptive || hasBudget) && setting;
  const binding =
    "block_binding" in written
      ? written.block_binding
      : behaviour
        ? { prefix_mismatch_behavior: behaviour }
        : undefined;
  const interleaves =
    hasBudget && quirks.thinkingControls && profile.autoInterleavedThinking && interleavesOnBudget(modelId);
  return {
    thinking: { ...written, block_binding: binding },
    flags: [...(interleaves ? [INTERLEAVED] : []), ...(binding ? [BINDING_CONTROLS] : [])],
  };
}

/** Whether the user would rather see a refusal of stale thinking than have the thinking left out. */
export function reportsStaleThinking({ thinkingBlockBinding, chatOptions: { body } }: ModelProfile): boolean {
  const binding = isRecord(body.thinking) && body.thinking.block_binding;
  return isRecord(binding) ? binding.prefix_mismatch_behavior === "error" : thinkingBlockBinding === "error";
}
