import { type Translation, translation } from "../translation.ts";
import { undo } from "../undo.ts";

export const chinese: Translation = translation(undo, {
  doubts: {
    during: "在命令运行期间被改动",
    between: "在本会话之外也被改动过",
    since: "之后在本会话之外被改动过",
    cut: "在崩溃前后被改动",
  },
  obstacles: {
    large: "太大，未保留副本",
    unreadable: "无法读取",
    unseen: "之前被忽略或不在此处",
    missing: "保存的副本已丢失",
    git: "位于 .git 中",
    in_the_way: "原位置已被占用",
  },
  cannot: (why) => `无法恢复：${why}`,
  loading: "读取中…",
  diff: {
    title: "改动",
    sessionTitle: "本会话的改动",
    none: "没有文件被改动。",
    place: (number, all) => `第 ${number}/${all} 个文件`,
    binary: "这不是文本文件。",
    noCopy: "没有可供比较的副本。",
    sameText: "各行均相同。",
    modes: (before, now) => `权限 ${before} → ${now}`,
    sensitive: "此文件可能含有机密。按 Enter 显示，不能输入的访客看不到它。",
    hints: { file: "文件", scroll: "滚动", show: "显示", close: "关闭" },
  },
  rollback: {
    title: "回滚",
    redoTitle: "重做",
    choose: "回到这一轮之前",
    noTurns: "没有可回滚的内容：此会话还没有轮次。",
    discards: (turns, keep) => `撤回 ${turns} 轮，${keep ? `保留 ${keep} 轮` : "回到开头"}。`,
    returns: (turns) => `找回 ${turns} 轮。`,
    noFiles: "没有文件改动。",
    actions: { added: "删除", modified: "恢复", deleted: "重建", none: "保留" },
    restore: (amount) => `恢复 ${amount} 个文件`,
    doubtful: (amount) => `连同 ${amount} 个可能含他人改动的文件`,
    buttons: { diff: "差异", rollback: "回滚", redo: "重做", cancel: "取消" },
    hints: { turn: "轮次", next: "下一项", press: "选择", close: "取消" },
  },
});
