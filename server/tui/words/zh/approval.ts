import { approval } from "../approval.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(approval, {
  modes: { manual: "手动审批", auto: "自动审批", unattended: "无人值守", bypass: "绕过审批" },
  shortModes: { manual: "手动", auto: "自动", unattended: "无人值守", bypass: "绕过" },
  aboutModes: {
    manual: "需要审批的调用都由你决定",
    auto: "模型放行安全的调用，其余由你决定",
    bypass: "一律不再询问，直到退出 icode",
  },
  switchMode: "切换审批模式",
  manual: { about: "立即生效，轮次进行中也可切换。manual 和 auto 会成为下次启动的默认值，bypass 不会。" },
  modeTitle: "审批模式",
  unknownMode: (typed) => `没有 ${typed} 这种审批模式。请用 manual、auto 或 bypass。`,
  reviewing: "审查中",

  command: "运行这条命令？",
  change: (path, created) => `${created ? "创建" : "修改"} ${path}？`,
  read: "读取这个文件？",
  search: "在这里搜索？",
  web: { search: "搜索网络？", fetch: "获取这个网页？" },
  call: (tool) => `调用 ${tool}？`,
  send: "发送这条消息？",
  asks: (agent, question) => `${agent} 请求：${question}`,
  flaggedTitle: (question) => `已标记 · ${question}`,
  judging: "裁判模型正在审查，你也可以先作答。",
  flagged: (reason) => `裁判模型认为：${reason || "应由你决定。"}`,
  unjudged: (reason) => `裁判模型未能判断。${reason}`,
  workdir: (path) => `位于 ${path}`,
  origin: (origin) => `发往 ${origin}`,
  purpose: (reason) => `智能体说：${reason}`,
  approve: "批准",
  decline: "拒绝",
  reason: "原因",
  reasonPlaceholder: "拒绝时可填写",
  tabToAnswer: "按 Tab 作答",
  below: (lines) => `↓ 还有 ${lines} 行`,
  above: (lines) => `↑ ${lines} 行`,

  edit: "编辑",
  editTitle: "编辑命令",
  editDone: "完成",
  editDiscard: "放弃",
  edited: "命令已修改。它只运行一次，智能体会得知改动。",

  remember: "记住",
  scopes: { session: "本会话", project: "本项目" },
  remembers: (isFile, scope) =>
    `${isFile ? "修改这个文件" : "这条命令"}在本${scope === "session" ? "会话" : "项目"}中不再询问。`,
  trustsEdits: "它所运行的脚本、测试等日后即使改动，也一并信任。",
  trailing: "末尾带更多参数时也不询问",
  trailingWarning: "任何参数都可能不经询问被加上，包括 --force 之类。",
});
