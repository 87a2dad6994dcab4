import { context, short } from "../context.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(context, {
  compact: "总结较早的轮次以腾出空间",
  manual: {
    about: "把最近几轮以外的内容换成摘要；窗口将满时 icode 也会自动这样做。原内容仍保留在会话中。",
    options: { instruction: "摘要应保留或侧重的内容" },
  },
  tab: {
    title: "上下文",
    window: "上下文窗口",
    used: "已用",
    free: "剩余",
    size: "总量",
    usage: "Token 用量",
    input: "输入",
    cached: "缓存命中",
    output: "输出",
  },
  used: (percent, window) => `${short(window)} 已用 ${percent}%`,
  cached: (tokens) => `缓存 ${short(tokens)}`,

  compressed: (from, to) => `已压缩第 ${from < to ? `${from}–${to}` : to} 轮`,
  saved: (before, after) => `${short(before)} → ${short(after)} token`,
  summary: "摘要",
  lastWords: "交接说明",
  trimmed: "较早的工具调用已被精简。",
  rolledBack: (turns) => `已回滚 ${turns} 轮`,

  smallWindow: "模型的窗口比配置中写的小",
  windows: (name, assumed, served) => `${name} 配置为 ${assumed} token，但其服务只接受 ${served} token。`,
  later: "暂不",
  laterDetail: "本会话按较小的值处理",
  setWindow: (tokens) => `设为 ${tokens} token`,
  setWindowDetail: "保存配置并继续",
});
