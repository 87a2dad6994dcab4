import { buddy } from "../buddy.ts";
import { type Translation, translation } from "../translation.ts";

export const chinese: Translation = translation(buddy, {
  title: "伙伴",
  summary: "孵化并照顾一个小伙伴",
  manual: {
    about: "伙伴是住在侧栏里的宠物，随你完成的轮次成长。只有抚摸它时才会调用模型。",
    options: {
      hatch: "孵化你的伙伴",
      info: "查看它的名片",
      pet: "摸摸它，听它说些什么",
      mute: "关闭或开启它在每轮结束时的感想",
      name: "给它改个名字",
    },
  },
  egg: "这里有一颗蛋，里面有轻轻的敲击声。",
  hatch: "孵化",
  pet: "♥ 摸摸",
  close: "关闭",
  unknown: "/buddy 之后请跟 hatch、info、pet、mute 或 name <新名字>。",
  notHatched: "现在还只是一颗蛋。请用 /buddy hatch。",
  alreadyHatched: (name) => `你已经有 ${name} 了。请用 /buddy info。`,
  badName: (most) => `用法：/buddy name <新名字>，最多 ${most} 个字符。`,
  damaged: (path) => `无法读取 ${path}，文件保持原样。请修复它，或删除后重新孵化。`,
  newer: (path) => `${path} 由更新的 icode 写入。请升级 icode。`,
  locked: "另一个 icode 正在照顾你的伙伴。请重试。",
  speechless: (why) => `你的伙伴很开心，但说不出话来。${why}`,
  muted: (name) => `${name} 不再在每轮结束时发表感想。`,
  unmuted: (name) => `${name} 会继续在每轮结束时发表感想。`,
  isMuted: "已静音",
  hello: (name) => `你好！我是 ${name}。`,
  renamed: (name) => `${name}，我喜欢这个名字！`,
  levelUp: (level) => `${level} 级啦！好像长高了。`,
  reactions: {
    done: ["搞定！", "干得漂亮。", "我也帮忙了，负责围观。", "又完成一件。", "起来伸个懒腰？"],
    failed: ["哎呀，再来一次？", "我什么都没看见。", "谁都有失手的时候。"],
  },
  level: (level) => `${level} 级`,
  kind: (species, shiny) => (shiny ? `✦ 闪光${species}` : species),
  species: { cat: "猫", fox: "狐狸", frog: "青蛙", owl: "猫头鹰", ghost: "幽灵", axolotl: "六角恐龙" },
  rarities: { common: "普通", uncommon: "少见", rare: "稀有", epic: "史诗", legendary: "传说" },
  traits: { curiosity: "好奇", patience: "耐心", mischief: "淘气" },
});
