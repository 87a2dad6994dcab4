import { sessions } from "../sessions.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(sessions, {
  commands: {
    new: "新建会话",
    clear: "删除此会话并新建一个",
    resume: "回到最近的另一个会话",
    fork: "复制此会话，换条路试试",
    rename: "设置此会话的标题",
    sessions: "浏览、搜索和删除会话",
    chdir: "切换工作目录",
    diff: "查看此会话做了哪些改动",
    rollback: "撤回若干轮次及其改动",
    redo: "撤销上一次回滚",
  },
  manuals: {
    new: { about: "当前会话会保留，可用 /resume 或 F1 找回。正在进行的轮次会被中断。" },
    clear: { about: "会话删除后无法找回，因此会先询问。项目文件保持不变。" },
    resume: {
      about: "打开会话，并沿用它的目录、智能体和模型。工作流会话会被跳过。",
      options: { id: "要打开的会话。省略时为最近的另一个会话" },
    },
    fork: { about: "把整个对话复制到新会话，并询问是否切换过去。两者操作的是同一批文件。" },
    rename: {
      about: "自定义标题后不再自动生成标题；清空后恢复自动标题。",
      options: { title: "立即生效。省略时打开标题编辑框" },
    },
    sessions: { about: "列出你的会话，可搜索、排序、打开或删除。与 F1 相同。" },
    chdir: {
      about: "保留对话，并读取新目录的设置和记忆文件。",
      options: { path: "已存在的文件夹，绝对或相对路径均可。省略时打开选择框" },
    },
    diff: { about: "逐行显示此会话中新增、修改或删除的文件，包括命令造成的改动。" },
    rollback: {
      about: "不带参数时打开选择框，可选择保留文件现状。带数字时立即执行并同时恢复文件。/redo 可撤销。",
      options: { N: "撤回最近 N 轮", "to N": "保留第 1 到 N 轮。0 表示回到开头" },
    },
    redo: { about: "只要对话尚未继续，就能找回上一次回滚的轮次和文件。" },
  },
  hint: "会话",
  busy: (command) => `智能体正在工作。请等它完成或将其中断，再使用 /${command}。`,
  rollbackUsage: "用法：/rollback；/rollback N 撤回 N 轮；/rollback to N 保留前 N 轮。",
  undone: (isRedo, turns, restored, left) =>
    [
      `已${isRedo ? "找回" : "回滚"} ${turns} 轮${restored ? `和 ${restored} 个文件` : ""}。`,
      left ? `${left} 个文件未改动。` : "",
      isRedo ? "" : "/redo 可撤销此操作。",
    ].join(""),
});
