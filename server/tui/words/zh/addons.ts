import { addons } from "../addons.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(addons, {
  hooks: { title: "钩子", empty: "还没有钩子运行过。", payload: "输入", result: "结果", output: "输出", close: "关闭" },
  extensions: {
    title: "扩展",
    summary: "在此目录启用或停用扩展",
    manual: { about: "列出扩展。选中一项即可为此目录的所有会话启用或停用它。智能体只使用其“工具”页中勾选的扩展。" },
    hint: "按 Enter 在此目录启用或停用。",
    origins: { builtin: "内置", global: "你的", project: "本项目的" },
    on: "已启用",
    off: "已在此停用",
    unused: "此智能体未使用",
    missing: "未找到",
    switched: (id, on) => `已在此目录${on ? "启用" : "停用"} ${id}。`,
  },
});
