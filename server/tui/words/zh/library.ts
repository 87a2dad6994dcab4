import { library } from "../library.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(library, {
  list: {
    title: "会话",
    search: "搜索 ID、标题、目录和提示词",
    columns: { shortId: "ID", title: "标题", cwd: "目录", usedMs: "最近活动", turns: "轮次", bytes: "大小" },
    frontEnds: { ...library.list.frontEnds, workflow: "工作流" },
    untitled: "无标题",
    damaged: "已损坏",
    none: "还没有会话。",
    noMatch: "没有匹配的会话。",
    searching: "搜索中…",
    hidden: (amount) => `另有 ${amount} 个被筛掉`,
    total: (amount) => `${amount} 个会话`,
    page: (page, pages) => `第 ${page}/${pages} 页`,
    hints: { open: "打开", sort: "排序", reverse: "倒序", filter: "筛选", remove: "删除", page: "翻页", close: "关闭" },
    busy: "智能体正在工作。请等它完成或将其中断，再切换。",
  },
  remove: {
    title: "删除此会话？",
    body: (name) => `${name}\n删除后无法找回。项目文件保持不变。`,
    keep: "保留",
    accept: "删除",
    andNew: "并新建一个",
  },
  fork: {
    title: (id) => `已分叉为 ${id}`,
    body: "分支带有完整对话，操作的是同一批文件。",
    stay: "留在这里",
    go: "切换到分支",
  },
  rename: {
    title: "会话标题",
    placeholder: "输入标题",
    save: "保存",
    automatic: "使用自动标题",
    copyId: "复制 ID",
    openFolder: "打开会话文件夹",
    copyFolder: "复制文件夹路径",
    copied: "已发送到剪贴板。",
    notOpened: (folder) => `无法打开 ${folder}。`,
  },
  directory: {
    title: "切换目录",
    gone: "工作目录已不存在",
    goneBody: (cwd) => `${cwd} 已不存在。请选择在哪里继续。`,
    placeholder: "输入路径，或新文件夹的名称",
    recent: "最近",
    use: "使用此文件夹",
    create: "新建文件夹",
  },
});
