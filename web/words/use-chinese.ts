/** Turns the page Chinese. No other reader downloads it. */
import { phrasebook } from "../../shared/phrasebook.ts";
import type { Refusal } from "../../shared/protocol.ts";
import { byId } from "../dom.ts";
import { chinese } from "./chinese.ts";
import { serverPhrases } from "./server.ts";

/** In place of the server's own English. */
const REFUSALS: Record<Refusal["reason"], string> = {
  bad_token: "令牌缺失，或不属于此服务器。运行 icode serve url 获取所有者的链接，或索取新链接。",
  revoked: "此链接已被撤销。请向所有者索取新链接。",
  expired: "此链接已过期。请向所有者索取新链接。",
  no_terminal: "此终端已关闭。在项目目录中运行 icode serve 可新开一个。",
  forbidden: "此链接没有该权限。请联系所有者。",
  bad_host:
    "此服务器不接受该主机名。请直接或经 SSH 隧道打开 icode serve 输出的链接。要使用域名或代理，请以 --public-url URL 启动。",
  bad_origin:
    "请求来自其他地址的页面。请直接或经 SSH 隧道打开 icode serve 输出的链接。位于代理之后时，请以 --public-url URL 启动。",
  bad_version: "服务器的协议版本与此页面不同。请重新加载页面。",
  bad_message: "服务器无法理解一条消息。请重新加载页面。",
  timeout: "未能及时收到令牌。请重新连接。",
  late: "智能体正在提问，因此被网络延误的按键已丢弃。请重新输入。",
  full: "此终端的连接数已达上限。请关闭其中一个。",
  stopping: "服务器已停止。再次运行 icode serve，此页面便会重新连接。",
};

const phrases: Record<string, string> = { ...chinese };
const fromServer = phrasebook(serverPhrases);

/** A file's error, or the answer of a TUI that speaks English, has no translation. */
function relay(english: string): string {
  const text = Object.hasOwn(phrases, english) ? `${phrases[english]}` : fromServer(english);
  return /\p{Script=Han}/u.test(text) ? text : `未能完成：${text}`;
}

/** For the HTML's own text, and what was written before this file arrived. The terminal is never touched. */
function translate(): void {
  for (const id of ["exit", "messages", "sign-in", "stopped"]) {
    const walker = document.createTreeWalker(byId(id), NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const text = node.nodeValue?.trim().replace(/\s+/g, " ") ?? "";
      if (Object.hasOwn(phrases, text)) node.nodeValue = `${phrases[text]} `;
      else node.nodeValue = fromServer(node.nodeValue ?? "");
    }
  }
}

Object.assign(window.icode, { phrases, relay });
document.documentElement.lang = "zh-Hans";
Object.assign(byId("token"), { ariaLabel: chinese["Token or link"], placeholder: chinese["Token, or the whole link"] });
translate();
window.icode.connection.listen((event) => {
  if (!("refusal" in event) || !event.refusal) return;
  phrases[event.refusal.message] = REFUSALS[event.refusal.reason];
  translate();
});
