import { skills } from "../skills.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(skills, {
  title: "技能",
  usage: "[任务]",
  inline: "写在智能体文件中",
  always: "~/.icode/skills 中的技能总会加载。/runtime 会列出已找到的技能。",
  labels: {
    "skills.auto_load_user_agents_skills": ["~/.agents/skills", "与其他智能体共用的目录。"],
    "skills.auto_load_cwd_agents_skills": ["项目的技能", "信任项目后，加载 .agents/skills 中的技能。"],
    "skills.paths": ["更多目录", "优先搜索。相对路径从工作目录算起。"],
    "skills.paths+": ["+ 添加目录"],
    "#scripts": ["脚本"],
    "skills.script_timeout": ["超时（秒）", "脚本运行超过这些秒数即被停止。"],
    "skills.script_extensions": ["脚本扩展名", "只有这些扩展名的文件可以运行。"],
    "skills.script_extensions+": ["+ 添加扩展名"],
    "skills.inline": ["内联技能", "保存在此智能体文件中的技能，不含脚本。"],
    "skills.inline+": ["+ 添加技能"],
    "skills.inline.*.name": ["名称", "小写字母、数字和连字符。用 /名称 调用。"],
    "skills.inline.*.description": ["描述", "模型据此决定何时加载。"],
    "skills.inline.*.instructions": ["指令"],
    "skills.inline.*.resources": ["资源", "模型加载技能后可以读取的文本。"],
    "skills.inline.*.resources+": ["+ 添加资源"],
    "skills.inline.*.resources.*.name": ["名称"],
    "skills.inline.*.resources.*.description": ["描述"],
    "skills.inline.*.resources.*.content": ["内容"],
  },
});
