import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, isSeq, type Node, Pair, parseDocument, stringify, YAMLMap } from "yaml";
import { isRecord } from "../base/json.ts";
import { keyName, parseYaml } from "./yaml-file.ts";

const joinComments = (...comments: (string | null | undefined)[]): string | undefined =>
  comments.filter(Boolean).join("\n") || undefined;

/**
 * Makes in a file the changes that lead from `before` to `after`, which are plain data. Comments, spellings and lines
 * that neither of them knows of stay.
 */
export function editYaml(text: string, before: unknown, after: unknown): string {
  // With every scalar as text, `0123` and `3.10` are written back as they were.
  const { document } = parseYaml(text, "failsafe");
  const root = isMap(document.contents) ? document.contents : keepComments(document.contents, new YAMLMap());
  Object.assign(document, { contents: edit(root, before, after) ?? root });
  const indent = /:\s*\n( {2,8})[^\s#-]/.exec(text)?.[1]?.length ?? 2;
  const changed = document.toString({ lineWidth: 0, indent, flowCollectionPadding: false });
  return text.includes("\r\n") ? changed.replaceAll("\n", "\r\n") : changed;
}

/** The node to put in its place, or undefined for none. */
function edit(node: unknown, before: unknown, after: unknown): unknown {
  if (isDeepStrictEqual(before, after)) return node;
  if (isMap(node) && (isRecord(after) || (after === undefined && isRecord(before)))) {
    editMap(node, isRecord(before) ? before : {}, after ?? {});
    // What was asked for may be an empty map, but one that only lost its keys goes too.
    return node.items.length || isDeepStrictEqual(after, {}) ? node : undefined;
  }
  if (isSeq(node) && Array.isArray(before) && Array.isArray(after) && before.length === node.items.length) {
    const unused = new Set(before.keys());
    const take = (index = -1): number | undefined => (unused.delete(index) ? index : undefined);
    const same = after.map((item) => take([...unused].find((index) => isDeepStrictEqual(before[index], item))));
    const { items } = node;
    node.items = after.map((item, place) => {
      const index = same[place] ?? take(place);
      return (index === undefined ? undefined : edit(items[index], before[index], item)) ?? nodeOf(item);
    });
    return node;
  }
  return after === undefined ? undefined : keepComments(node, nodeOf(after));
}

function editMap(map: YAMLMap, before: Record<string, unknown>, after: Record<string, unknown>): void {
  if (!map.items.length) map.flow = false;
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    if (isDeepStrictEqual(before[name], after[name])) continue;
    const pair =
      map.items.find(({ key }) => String(key) === name) ??
      map.items.find(({ key }) => keyName(key) === name && !Object.hasOwn(after, String(key)));
    const value = edit(pair?.value, before[name], after[name]);
    if (pair && value !== undefined) pair.value = value;
    else if (pair) remove(map, pair);
    else if (value !== undefined) map.add(new Pair(nodeOf(name), value));
  }
}

/** The comments of the line outlive it. */
function remove(map: YAMLMap, pair: Pair): void {
  const [key, value] = [pair.key, pair.value].map((node) => (isNode(node) ? node : undefined));
  const left = joinComments(key?.commentBefore, value?.commentBefore, value?.comment);
  const index = map.items.indexOf(pair);
  map.items.splice(index, 1);
  const next = map.items[index]?.key;
  if (isScalar(next)) next.commentBefore = joinComments(left, next.commentBefore);
  else map.comment = joinComments(left, map.comment);
}

/** Quoted wherever a reader would otherwise take text for a number, a flag or nothing. */
function nodeOf(value: unknown): Node {
  const written = stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
  return parseDocument(written, { schema: "failsafe" }).contents as Node;
}

function keepComments<Fresh extends Node>(old: unknown, fresh: Fresh): Fresh {
  return isNode(old) ? Object.assign(fresh, { comment: old.comment, commentBefore: old.commentBefore }) : fresh;
}
