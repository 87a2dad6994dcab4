import { setup } from "../setup.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(setup, {
  title: "设置模型",
  intro: "只会连接你选择的服务。",
  other: "其他",
  otherSummary: "兼容 OpenAI",
  fields: { baseUrl: "地址", apiKey: "API 密钥", modelId: "模型" },
  optional: "可选",
  addressExample: "http://localhost:11434/v1",
  fromVariable: (name) => `来自 ${name}`,
  filter: "输入以筛选，或填写模型 ID",
  listing: (host) => `正在向 ${host} 查询模型…`,
  listed: (shown, all, host) =>
    all === 0
      ? `${host} 没有列出模型。请填写模型 ID。`
      : `${host} 有 ${all} 个模型${shown < all ? `，显示 ${shown} 个` : ""}`,
  unlisted: (cause) => `${cause} 请修改表单，或直接填写模型 ID。`,
  asTyped: "按输入",
  window: (tokens) => `${tokens.toLocaleString("en-US")} token`,
  save: "保存",
  missing: {
    baseUrl: "请输入以 http:// 或 https:// 开头的地址。",
    apiKey: "请粘贴你的 API 密钥。",
    modelId: "请选择模型，或填写其 ID。",
  },
});
