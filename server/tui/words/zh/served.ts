import { served } from "../served.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(served, {
  guests: (amount) => `${amount} 位访客`,
  roles: { view: "正在观看", suggest: "可提建议", drive: "可输入" },
  driving: "正在操作",
  suggests: (name) => `${name} 的建议`,
  accept: "采纳",
  acceptDetail: "以其名义发送给智能体",
  edit: "编辑",
  editDetail: "放入输入框",
  dismiss: "忽略",
  notResumed: (why, id) => `此终端的会话未能打开，已新建一个。${why} 重试：icode -s ${id}`,
});
