import { phrasebook } from "../../../../shared/phrasebook.ts";
import type { AgentPhrase } from "../../../config/builtin-agent-files.ts";
import type { ToolPhrase } from "../../../tools/phrases.ts";
import { builtIn } from "../built-in.ts";
import { type Translation, translation } from "../translation.ts";

type FirstSentence<Text> = Text extends `${infer First}. ${string}` ? `${First}.` : Text;

const agents: Record<AgentPhrase | FirstSentence<AgentPhrase>, string> = {
  "Changes files and runs commands": "修改文件，运行命令",
  "Explains and plans, and changes nothing": "只讲解和规划，不做改动",
  "Investigates the code and reports what it finds.": "调查代码并汇报发现。",
  "Investigates the code and reports what it finds. Changes nothing. For a search that would take you many reads.":
    "调查代码并汇报发现，不做改动。适合需要大量阅读的查找。",
  "Carries out a self-contained task: reads, edits and runs commands.": "完成一项独立的任务：阅读、编辑、运行命令。",
  "Carries out a self-contained task: reads, edits and runs commands. Give parallel ones separate files.":
    "完成一项独立的任务：阅读、编辑、运行命令。并行时应各自处理不同的文件。",
};

/** The first sentence of each, which is all that is shown. */
const tools: Record<ToolPhrase, string> = {
  "Read a text file as numbered lines, `N|text`.": "读取文本文件，带行号。",
  "Look at a PNG, JPEG, GIF or WebP image.": "查看 PNG、JPEG、GIF 或 WebP 图片。",
  "Read a PDF, DOCX, PPTX, XLSX or XLS file as Markdown.": "把 PDF、DOCX、PPTX、XLSX 或 XLS 文件读成 Markdown。",
  "Replace text in a file.": "替换文件中的文字。",
  "Create a file and its folders, or replace a whole file.": "创建文件及其目录，或替换整个文件。",
  "Find files by name, such as `src/**/*.{ts,js}`.": "按名称查找文件，如 `src/**/*.{ts,js}`。",
  "Search file contents with a ripgrep regex; `(?i)` ignores case.":
    "用 ripgrep 正则表达式搜索文件内容；`(?i)` 表示忽略大小写。",
  "Run a {0} command and get its output and exit code.": "运行 {0} 命令，获取输出和退出码。",
  "Wait.": "等待。",
  "Replace the to-do list that the user sees.": "更新你看到的待办列表。",
  "Ask the user to decide what you cannot find out.": "请你决定它无法自行查明的事。",
  "Search the web for titles, URLs and excerpts.": "搜索网络，获取标题、网址和摘录。",
  "Read a web page as Markdown, or text, JSON or XML as it is.": "把网页读成 Markdown；文本、JSON 和 XML 保持原样。",
};

/** These and the workflows are written as a user's are, without icode's inner types. A test looks for gaps. */
const extensionTools = {
  "Save one short, lasting decision that the user has confirmed.": "保存一条经你确认、长期有效的简短决定。",
  "Read the decisions saved under one topic.": "读取某个主题下保存的决定。",
  "List the topics that have saved decisions.": "列出保存了决定的主题。",
};

const workflows = {
  "Introduce this project": "介绍此项目",
  "Reads the project and writes an introduction to it. Give quick or deep as the input, or be asked.":
    "阅读项目并写一篇介绍。输入 quick（快速）或 deep（深入）；留空则会询问你。",
  "How closely should the project be read?": "要多细致地阅读此项目？",
  Depth: "深度",
  Quick: "快速",
  Deep: "深入",
  "One agent skims it": "由一个智能体浏览",
  "Three agents read it side by side": "由三个智能体同时阅读",
  "Review the working diff": "审查未提交的改动",
  "Three agents review the uncommitted changes, others check each finding, and those that hold up make one report. The input may be a branch to compare with, or what to look out for.":
    "三个智能体审查未提交的改动，另有智能体逐条核实，成立的问题汇成一份报告。输入可以是用来比较的分支，或需要留意的地方。",
};

export const chinese: Translation = translation(builtIn, {
  say: phrasebook({ ...agents, ...tools, ...extensionTools, ...workflows }),
  title: (stored) => stored.replace(/ \(fork\)$/, "（分叉）"),
});
