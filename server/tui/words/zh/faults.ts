import { phrasebook } from "../../../../shared/phrasebook.ts";
import type { GapPhrase, MissPhrase } from "../../../agent/undo/phrases.ts";
import type { ExpectedPhrase, FieldPhrase, FilePhrase } from "../../../config/phrases.ts";
import type { ExtensionPhrase } from "../../../extensions/modules/discovery.ts";
import { faults } from "../faults.ts";
import { type Translation, translation } from "../translation.ts";

const kinds: Record<ExpectedPhrase, string> = {
  text: "文本",
  "one line of text": "单行文本",
  "true or false": "true 或 false",
  "a list": "列表",
  "a list of names": "名称列表",
  "a whole number": "整数",
  "a whole number, {0} or more": "不小于 {0} 的整数",
  "a whole number from {0} to {1}": "介于 {0} 到 {1} 的整数",
  "a whole number above 0, such as 128000": "正整数，如 128000",
  "a number of seconds above 0, up to {0}": "大于 0 且不超过 {0} 的秒数",
  "a number of seconds from {0} to {1}": "介于 {0} 到 {1} 的秒数",
  "one of {0}": "下列之一：{0}",
  "a list of origins, such as [https://example.com], without wildcards":
    "不含通配符的来源列表，如 [https://example.com]",
  "a plain http:// or https:// address, such as http://localhost:11434/v1":
    "普通的 http:// 或 https:// 地址，如 http://localhost:11434/v1",
  "a plain http:// or https:// address": "普通的 http:// 或 https:// 地址",
  "a whole number of tokens, such as 32768": "表示 token 数的整数，如 32768",
  "a list such as {0}": "列表，如 {0}",
  "a JSON object": " JSON 对象",
  "a map or a JSON object": "映射或 JSON 对象",
  "a YAML map, or a string that holds a JSON object": "YAML 映射，或内容为 JSON 对象的字符串",
};

const fields: Record<FieldPhrase, string> = {
  "is missing": "尚未填写",
  "is missing. Add it": "尚未填写",
  "cannot be empty": "不能为空",
  "names a tool twice. Remove one of them": "同一个工具写了两次，请删去一个",
  "needs a name": "缺少名称",
  "needs a value": "缺少值",
  "is there twice. Remove one": "重复了，请删去一个",
  "is longer than {0} characters": "不能超过 {0} 个字符",
  "is of a newer format. Upgrade icode": "格式较新，请升级 icode",
  "is not a key of an agent. Check its spelling and indentation": "不是智能体的配置项，请检查拼写和缩进",
  "is taken by another agent": "已被另一个智能体使用",
  "is taken by another sub-agent": "已被另一个子智能体使用",
  "is taken by another profile": "已被另一个模型配置使用",
  "is taken by another server": "已被另一个服务器使用",
  "is in use: {0} calls it": "正被 {0} 调用，不能修改",
  "is not offered by this provider. Remove the line": "此服务商不支持，请去掉",
  "takes the place of provider. Remove one of them": "与 provider 只能二选一",
  "would leave no main agent": "会导致没有主智能体",
  "cannot be the agent itself": "不能是此智能体自身",
  "leaves the working directory. Give its absolute path": "超出了工作目录，请用绝对路径",
  "has a name that is not valid in HTTP": "含有 HTTP 不允许的名称",
  "starts like JSON but is not. Check its braces, quotes and commas": "看似 JSON 却无法解析，请检查括号、引号和逗号",
  "cannot be set here. Use the {0} key of the profile": "不能在这里设置，请用模型配置的 {0}",
  "cannot be set here. Remove it: icode builds the messages, tools and system prompt itself":
    "不能在这里设置，请删除；消息、工具和系统提示词由 icode 生成",
  "may hold {{NAME}} but not {{!command}}": "可以含 {{NAME}}，但不能含 {{!command}}",
  "must be 1: icode supports only n=1": "只能为 1，icode 仅支持 n=1",
  "must be {0}. If a newer icode wrote this file, update icode": "应为 {0}；若此文件由更新版本写入，请升级 icode",
  "must be a .md or .txt file": "应为 .md 或 .txt 文件",
  "must be at most 49 letters, digits, - and _": "只能含字母、数字、- 和 _，且不超过 49 个字符",
  "must be 1 to 64 lower-case letters and digits, with single hyphens between them":
    "应为 1 到 64 个小写字母或数字，中间可用单个连字符",
  "must be the ending of a file's name, such as .py": "应为文件扩展名，如 .py",
  "must start with a letter or digit, and hold only those, - and _": "应以字母或数字开头，且只含字母、数字、- 和 _",
  "must start with a letter or _, and hold only those and digits": "应以字母或 _ 开头，且只含字母、数字和 _",
  "must start with http:// or https://": "应以 http:// 或 https:// 开头",
  "must hold lines of the form {0}": "每行的格式应为 {0}",
  "must hold names that are valid in HTTP, each with text": "名称须符合 HTTP 规范，且值为文本",
  "sets {0}, which is icode's own. Remove it": "设置了 icode 自用的 {0}，请删除",
  "holds several commands. Write them as [rm, git push]": "含有多条命令，请写成 [rm, git push]",
  'must be "openai-compatible"': '应为 "openai-compatible"',
  "is not a key of a model profile. Write {0}, or remove it": "不是模型配置的配置项，请改为 {0} 或删除",
  "is not a key of a model profile, and is ignored": "不是模型配置的配置项，已忽略",
};

const say = phrasebook({
  ...kinds,
  ...fields,
  "must be {0}": "应为{0}",
  "must be true or false": "应为 true 或 false",
});
const ofFile = phrasebook({
  "this is not valid YAML ({0}). Check the indentation and quotes": "不是有效的 YAML（{0}），请检查缩进和引号",
  "this is not valid JSON. Check the commas, quotes and braces, and remove any comments":
    "不是有效的 JSON，请检查逗号、引号和括号，并删去注释",
  "this is a Markdown code block. Remove the ``` lines": "这是 Markdown 代码块，请删去 ``` 所在的行",
  "it must hold lines of the form `key: value`": "每行的格式应为 `key: value`",
  "a colon needs a plain space after it": "冒号后需要一个半角空格",
  "{0} is set twice. Remove one of them": "{0} 设置了两次，请删去一个",
  "{0} cannot be read. Write it without YAML aliases": "无法读取 {0}，请不要使用 YAML 别名",
  "it is not a regular file": "不是普通文件",
  "it is larger than the limit of 1 MiB": "超过了 1 MiB 的上限",
  "save it as UTF-8": "请以 UTF-8 编码保存",
  "it must start with its name and description, between two --- lines": "开头应有名称和描述，写在两行 --- 之间",
  "its frontmatter is longer than {0} characters": "文件头不能超过 {0} 个字符",
  "its name must be that of its folder, {0}": "名称应与目录名 {0} 相同",
  "write it without YAML anchors and aliases": "请不要使用 YAML 锚点和别名",
  "its frontmatter must hold lines of the form `key: value`": "文件头每行的格式应为 `key: value`",
  "this icode reads version {0}. Upgrade icode": "此 icode 只能读取版本 {0}，请升级 icode",
  "it would pass the limit of 1 MiB": "会超过 1 MiB 的上限",
  "it is a link. Put the file itself there": "这是一个链接，请直接放入文件本身",
  "this is not valid JSON. Remove any comments and trailing commas": "不是有效的 JSON，请删去注释和末尾多余的逗号",
  'it has no "mcpServers" object': '缺少 "mcpServers" 对象',
  "its address may be set in {0}": "它的地址可能设置在 {0}",
  "its id is taken by {0}. Give it another": "id 已被 {0} 使用，请换一个",
  "its name is taken by {0}. Give it another": "名称已被 {0} 使用，请换一个",
  "it is of a newer format. Upgrade icode": "格式较新，请升级 icode",
  'it must hold {"providers": {…}}': '内容应为 {"providers": {…}}',
  "{0} in {1} is not known. Write baseUrl, or remove it": "无法识别 {1} 中的 {0}，请改为 baseUrl 或删除",
  "{0} in {1} is not known, and is ignored": "无法识别 {1} 中的 {0}，已忽略",
  "it no longer lists {0}. Use /reload": "其中已没有 {0}，请用 /reload",
} satisfies Record<FilePhrase, string>);
const ofExtension = phrasebook({
  "is both {0} and {1}. Rename one": "{0} 与 {1} 同名，请为其中一个改名",
  "is in a project that is not trusted. Run `icode trust`": "所在项目尚未受信任，请运行 icode trust",
  "is not in ~/.icode/extensions, nor in the project's": "在 ~/.icode/extensions 和项目中都找不到",
  "needs another name: a small letter, then those, digits and _, and not a kind of tool":
    "名称应以小写字母开头，只含小写字母、数字和 _，且不能与工具类别同名",
} satisfies Record<ExtensionPhrase, string>);
const gap = phrasebook({
  "Turn {0}: {1}": "第 {0} 轮：{1}",
  "The changes of the rollback cannot be undone: their record was pruned, or is missing.":
    "这次回滚的改动无法撤销：记录已被清理或丢失。",
  "The changes of turn {0} cannot be undone: their record was pruned, or is missing.":
    "第 {0} 轮的改动无法撤销：记录已被清理或丢失。",
  "The changes of turns {0} cannot be undone: their record was pruned, or is missing.":
    "第 {0} 轮的改动无法撤销：记录已被清理或丢失。",
  "The changes of turns that were erased from the log are left out.": "已从日志中清除的轮次，其改动不在此列。",
  "A part of the record of changes is damaged.": "改动记录有一部分已损坏。",
  "icode was stopped during a command, and what that changed is not recorded.":
    "icode 在命令运行期间被停止，该命令的改动没有记录。",
  "What a command changed is not recorded, because {0}.": "有命令的改动没有记录，因为{0}。",
  "this directory holds too many files. Work in a smaller one, or ignore some":
    "此目录的文件太多。请换一个小些的目录，或忽略部分文件",
  "git is not installed. Install it": "没有安装 git。请先安装",
  "git failed ({0})": "运行 git 失败（{0}）",
  "the snapshot failed ({0})": "快照失败（{0}）",
  "the snapshot from before it is lost": "它之前的快照已丢失",
  "the working directory is gone": "工作目录已不存在",
} satisfies Record<GapPhrase | MissPhrase, string>);

function inFile(located: string): string {
  const [, path, line, fault] = /^(.*?)(?:, line (\d+))?: (.*)\.$/s.exec(located) ?? [];
  if (!fault) return located;
  const whole = ofFile(fault);
  // Any other starts with the name of a field.
  const said = whole === fault ? fault.replace(/(?<= ).*/s, say) : whole;
  return `${path}${line ? ` 第 ${line} 行` : ""}：${said}。`;
}

export const chinese: Translation = translation(faults, {
  say,
  inFile,
  gap,
  inField: (field, fault) => `${field}：${say(fault)}。`,
  ofExtension: (fault) => `无法加载：${ofExtension(fault)}`,
});
