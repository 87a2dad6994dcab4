import type { ServerPhrase } from "../../shared/server-phrases.ts";

/** Simplified Chinese for what the server says. */
export const serverPhrases: Record<ServerPhrase, string> = {
  "{0} is typing, so yours was not sent. Try again when they pause.":
    "{0} 正在输入，你的内容未发送。请等对方停下后重试。",
  "Your link lets you watch. To do more, ask the owner for another.":
    "你的链接只能观看。需要更多权限，请向所有者另要一个链接。",
  "Your link lets you watch and suggest. To do more, ask the owner for another.":
    "你的链接只能观看和建议。需要更多权限，请向所有者另要一个链接。",
  "That paste is over the limit of {0} MiB, so none of it was sent. Save it as a file and name the file.":
    "粘贴的内容超过 {0} MiB 的上限，未发送。请存为文件，再给出文件名。",
  "That message is over the limit of {0} MiB, so none of it was sent. Save it as a file and name the file.":
    "消息超过 {0} MiB 的上限，未发送。请存为文件，再给出文件名。",
  "Not copied: the limit is {0} KiB. Copy less.": "未复制：上限为 {0} KiB。请少复制一些。",
  "The message is empty. Write something first.": "消息为空。请先写点内容。",
  "Another was sent before this had arrived. Send it again.": "它尚未送达，就又发出了另一条。请重新发送。",
  "The agent is not running, or not answering. Send it again when it is back.":
    "智能体未运行或没有响应。请在它恢复后重新发送。",
  "The agent stopped just then. If this has not arrived once it is back, send it again.":
    "智能体恰在此时停止了。若它恢复后仍未收到，请重新发送。",
  "The shell has ended. Start it again first.": "Shell 已结束。请先重新启动。",
  "A suggestion may be {0} KiB at most. Shorten it.": "建议最多 {0} KiB。请缩短一些。",
  "{0} suggestions are waiting, which is the limit. Send this once the owner has read some.":
    "已有 {0} 条建议在等待，达到上限。请等所有者处理一些后再发送。",
  "This terminal is a plain shell, which takes no suggestions.": "此终端是普通 Shell，不接受建议。",
  "The session that was shared with you is not open. Send this again when it is back.":
    "与你共享的会话当前未打开。请在它恢复后重新发送。",
  "That file's name cannot be used. It may be {0} bytes long, with no slash or control character. Rename the file and try again.":
    "文件名不可用：最长 {0} 字节，且不能含斜杠或控制字符。请改名后重试。",
  "The file arrived damaged. Reload the page and try again.": "文件在传输中损坏。请重新加载页面后重试。",
  "{0} is over the limit of {1} MiB. Copy it over with scp, and name its path.":
    "{0} 超过了 {1} MiB 的上限。请用 scp 复制过去，再给出路径。",
  "icode crashed, and was started again.": "icode 崩溃了，已重新启动。",
  "icode could not start. Start it again once the cause is fixed, or close this terminal and open another.{0}":
    "icode 无法启动。请排除原因后重新启动，或关闭此终端另开一个。{0}",
  "icode crashed {0} times within {1} minutes, so it was not restarted. Start it again once the cause is fixed, or close this terminal and open another.{2}":
    "icode 在 {1} 分钟内崩溃了 {0} 次，不再自动重启。请排除原因后重新启动，或关闭此终端另开一个。{2}",
  "The program could not be kept running. Its owner is told why.": "程序无法持续运行。原因已告知所有者。",
  "There is no such terminal. icode serve status lists them.": "没有这个终端。运行 icode serve status 可列出所有终端。",
  "This server has {0} terminals, which is the limit. Close one to open another.":
    "此服务器已有 {0} 个终端，达到上限。请先关闭一个。",
  "That terminal has no session open. Start icode in it, then share it.":
    "该终端没有打开的会话。请先在其中启动 icode，再共享。",
  "No open link has that id. It may have ended; icode serve shares lists the rest.":
    "该链接已不存在，可能已失效。运行 icode serve shares 可列出其余链接。",
  "{0} links are open, which is the limit. Revoke one first.": "已有 {0} 个有效链接，达到上限。请先撤销一个。",
  "The token comes from ICODE_SERVE_TOKEN, so icode cannot replace it. Revoke any drive links, give the variable a new value and start the server again.":
    "令牌来自 ICODE_SERVE_TOKEN，icode 无法更换。请撤销所有操作链接，为该变量设置新值，再重新启动服务器。",
  "Only this machine can reach the server, so a link will not open anywhere else. {0} A restart keeps your terminals.":
    "只有本机能访问此服务器，链接在别处打不开。{0}重启不会丢失终端。",
  "The first command {0}. The second command {1}.": "第一条命令{0}。第二条命令{1}。",
  "The first command {0}. The second command {1}. The third command {2}.":
    "第一条命令{0}。第二条命令{1}。第三条命令{2}。",
  "serves it to your tailnet over HTTPS": "通过 HTTPS 向你的 tailnet 提供服务",
  "serves it to your network over HTTPS": "通过 HTTPS 向你的网络提供服务",
  "serves it unencrypted, for a network that you trust": "以不加密的方式提供服务，仅适合可信的网络",
  "is a tunnel, run by a teammate who can log in here": "用于建立隧道，由能登录本机的同事运行",
};
