import { external } from "../external.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(external, {
  tab: "ACP",
  intro: "在此填写命令后，该智能体就是另一个使用 Agent Client Protocol 的程序。",
  unused: "它只能作为子智能体或工作流节点，并使用自己的指令、模型和工具。",
  test: "测试",
  aboutTest: "启动它并打开一个会话，但不交给它任务。",
  testing: "正在启动…",
  opened: "已成功打开会话。",
  none: "无",
  facts: {
    identity: "身份",
    capabilities: "能力",
    modes: "模式",
    models: "模型",
    authMethods: "登录方式",
    option: (id) => `选项 ${id}`,
    tool: "工具",
  },
  labels: {
    "acp.command": ["命令", "PATH 中的程序或一个路径。{{NAME}} 表示环境变量。"],
    "acp.args": ["参数", "每行一个。{{NAME}} 和 {{!command}} 会被替换。"],
    "acp.env": ["环境变量", "它只继承 HOME、LOGNAME、PATH、SHELL、TERM 和 USER。"],
    "acp.cwd": ["目录", "留空则使用工作目录。"],
    "acp.allow_external_cwd": ["允许外部目录", "允许它的目录位于工作目录之外。"],
    "acp.session_mode": ["模式", "“测试”所列模式之一。"],
    "acp.model_id": ["模型", "若它没有该模型，则使用自己的默认模型。"],
    "acp.config_options": ["选项", "按“测试”所列的 ID 填写。"],
    "acp.best_effort_options": ["尽力而为", "它不接受某个模式或选项时仍继续。"],
    "acp.result_mode": ["结果", "last_segment 为最后一条消息，transcript 为全部消息。"],
    "acp.handshake_timeout_seconds": ["启动超时", "打开会话的时限（秒）。"],
    "acp.idle_timeout_seconds": ["空闲超时", "允许它保持沉默的秒数。0 表示不限。"],
    "#acp.session": ["会话"],
    "#acp.limits": ["结果与时限"],
  },
});
