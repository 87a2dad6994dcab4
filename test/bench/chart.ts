import { readFileSync } from "node:fs";
import { standings } from "./targets.ts";

// Prints the chart in docs/speed.md, from the file that the benchmark's --out wrote.
const [file] = process.argv.slice(2);
if (!file) throw new Error("Name the file that `npm run bench -- --out FILE` wrote.");
const { results } = JSON.parse(readFileSync(file, "utf8"));
const rows = [...standings("agents", results.agents), ...standings("serving", results.serving)];

const colours = { ground: "#12161c", text: "#d9e0e8", faint: "#8793a1", met: "#62d0c0", missed: "#ecc174" };
const [WIDTH, LEFT, BARS, TOP, ROW] = [860, 300, 420, 84, 26];
const most = Math.max(1, ...rows.map(({ ratio }) => ratio));
const x = (ratio: number) => (LEFT + (ratio / most) * BARS).toFixed(1);
const bottom = TOP + rows.length * ROW;

const text = (left: number | string, y: number, words: string, fill = colours.text, more = "") =>
  `<text x="${left}" y="${y}" fill="${fill}" ${more}>${words}</text>`;
const bar = (from: number | string, width: number, y: number, fill: string, more = "") =>
  `<rect x="${from}" y="${y - 12}" width="${width.toFixed(1)}" height="15" fill="${fill}" ${more}/>`;
const tick = (left: number | string, y: number) => `<path d="M${left} ${y - 15}v21" stroke="#fff" stroke-width="2"/>`;
const SHADE = 'opacity=".45"';

const bars = rows.flatMap(({ label, peer, ratio, target, floor = 0 }, index) => {
  const y = TOP + index * ROW + 17;
  return [
    text(LEFT - 12, y, label, colours.text, 'text-anchor="end"'),
    bar(LEFT, (ratio / most) * BARS, y, ratio <= target ? colours.met : colours.missed),
    bar(LEFT, (floor / most) * BARS, y, colours.ground, SHADE),
    tick(x(target), y),
    text(LEFT + BARS + 14, y, ratio.toFixed(2)),
    text(LEFT + BARS + 54, y, peer, colours.faint),
  ];
});
const key = [
  [bar(24, 15, 60, colours.met), text(46, 60, "target met", colours.faint)],
  [bar(140, 15, 60, colours.missed), text(162, 60, "target missed", colours.faint)],
  [tick(290, 60), text(300, 60, "target", colours.faint)],
  [bar(366, 15, 60, colours.met, 'opacity=".55"'), text(388, 60, "what bare Node takes", colours.faint)],
];

console.log(
  [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 20}" font-family="sans-serif" font-size="13">`,
    "<title>icode beside the best peer on each row</title>",
    `<rect width="100%" height="100%" rx="8" fill="${colours.ground}"/>`,
    text(24, 34, "icode as a share of the best peer on each row. Shorter is better.", colours.text, 'font-size="16"'),
    ...key.flat(),
    `<path d="M${x(1)} ${TOP - 8}V${bottom}" stroke="${colours.faint}" stroke-dasharray="3"/>`,
    text(x(1), TOP - 14, "best peer", colours.faint, 'text-anchor="middle"'),
    ...bars,
    "</svg>",
  ].join("\n"),
);
