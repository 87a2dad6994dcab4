# The topic tree of the help (F8), in order. A page goes by its title, unless it has a label here for the reader's
# language. One that is not listed appears under "More". Translations are in zh-Hans/, with the same names and headings.
- en: Start
  zh-Hans: 快速开始
  pages:
    what-is-icode.md:
    getting-started.md:
    setup.md: { zh-Hans: 安装与排查 }
- en: Every day
  zh-Hans: 日常使用
  pages:
    tui.md: { zh-Hans: 终端界面 }
    commands.md: { zh-Hans: 斜杠命令 }
    reading.md: { zh-Hans: 阅读与复制 }
    sessions.md: { zh-Hans: 会话 }
    working-directory.md: { zh-Hans: 工作目录 }
    rollback.md: { zh-Hans: 改动与回退 }
    context.md: { zh-Hans: 上下文与记忆 }
- en: From anywhere
  zh-Hans: 随处访问
  pages:
    serving.md:
    browser.md: { zh-Hans: 浏览器页面 }
    remote.md: { en: Remote access, zh-Hans: 远程访问 }
    sharing.md: { zh-Hans: 共享 }
- en: Automation
  zh-Hans: 自动化
  pages:
    run.md: { zh-Hans: 脚本：icode run }
    acp.md: { zh-Hans: 编辑器：icode acp }
    workflows.md: { zh-Hans: 工作流 }
- en: Configuration
  zh-Hans: 配置
  pages:
    models.md: { zh-Hans: 模型 }
    chat-options.md: { zh-Hans: 聊天选项 }
    agents.md: { zh-Hans: 智能体 }
    tools.md: { zh-Hans: 工具 }
    web-tools.md: { zh-Hans: 网络工具 }
    approval.md: { zh-Hans: 审批 }
    settings.md: { zh-Hans: 设置 }
    themes.md: { zh-Hans: 主题 }
    notifications.md: { zh-Hans: 通知 }
    buddy.md: { zh-Hans: 伙伴 }
- en: Extending
  zh-Hans: 扩展
  pages:
    skills.md: { zh-Hans: 技能 }
    mcp.md: { zh-Hans: MCP 服务器 }
    hooks.md: { zh-Hans: 钩子 }
    extensions.md: { zh-Hans: 扩展模块 }
    external-agents.md: { zh-Hans: 外部智能体 }
- en: Reference
  zh-Hans: 参考
  pages:
    security.md: { zh-Hans: 威胁模型 }
    protocol.md: { zh-Hans: 通信协议 }
    workflow-reference.md: { zh-Hans: 工作流参考 }
    telemetry.md: { zh-Hans: 遥测 }
    speed.md: { zh-Hans: 性能 }
