import { notifications } from "../notifications.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(notifications, {
  approval_required: "需要你的审批",
  ask_user: "有问题要问你",
  turn_complete: "已完成",
  turn_error: "已失败",
});
