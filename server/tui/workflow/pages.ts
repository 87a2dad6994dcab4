import { dateOf } from "../../agent/library/summary.ts";
import { fromHome } from "../../base/tilde.ts";
import { blank } from "../transcript/row.ts";
import { builtIn } from "../words/built-in.ts";
import { workflow as words } from "../words/workflow.ts";
import type { Page } from "./pager.ts";
import { codeParts, factParts, plainParts, problemParts, textPage } from "./parts.ts";
import { traitsOf } from "./standing.ts";
import { graphOf, type Viewed } from "./viewed.ts";

export type RunTab = keyof typeof words.tabs;

/** The pages of a tab, by label: one for each file of the source, and for each output. */
export function pagesOf(tab: RunTab, viewed: Viewed, home: string | undefined): { label: string; page: Page }[] {
  const { run, inspection, target } = viewed;
  const id = [target.workflow.path, run?.header.id, tab].join();
  const one = (page: Page): { label: string; page: Page }[] => [{ label: "", page }];
  switch (tab) {
    case "graph": {
      const remark = run ? words.nothing : inspection.state === "untrusted" ? words.readFirst : "";
      return one(textPage(id, undefined, remark, run ? undefined : inspection.problem));
    }
    case "info":
      return one(infoPage(id, viewed, home));
    case "input":
      return one(textPage(id, run?.header.input, run ? words.nothing : words.notYet));
    case "source": {
      const files = (run?.files ?? inspection.source?.files ?? []).map(({ name, bytes, text }) => ({
        label: name,
        page: {
          ...{ id: `${id},${name}`, versions: [text], text: (): string => text ?? "" },
          parts: (): ReturnType<Page["parts"]> =>
            text === undefined ? plainParts(words.unshown(bytes), "warning") : codeParts(text, name),
        },
      }));
      return files.length ? files : one(textPage(id, undefined, ""));
    }
    case "output": {
      const { story } = run ?? {};
      const outputs = (story?.graph?.outputs ?? []).flatMap((node) => {
        const { value, state } = story?.activations(node)[0] ?? {};
        return value && state !== "skipped"
          ? { label: node, page: textPage(`${id},${node}`, value.text, words.nothing) }
          : [];
      });
      return outputs.length
        ? outputs
        : one(textPage(id, undefined, story?.ending ? words.nothing : words.notYet, story?.ending?.problem));
    }
  }
}

function infoPage(id: string, viewed: Viewed, home: string | undefined): Page {
  const { run, inspection, target } = viewed;
  const graph = graphOf(viewed);
  const problem = run ? run.story.ending?.problem : inspection.problem;
  const { workflow, cwd, sessionId } = target;
  const { info } = words;
  const parts: Page["parts"] = () => [
    ...problemParts(problem),
    ...(graph?.description ? [...plainParts(builtIn.say(graph.description)), blank] : []),
    ...factParts([
      [info.workflow, `${workflow.id} · ${words.origins[workflow.origin]}`],
      [info.file, fromHome(workflow.entry, home)],
      [info.directory, fromHome(cwd, home)],
      [info.session, sessionId],
      [info.run, run?.header.id],
      [info.started, run && dateOf(run.header.startedMs)],
      [info.model, run?.header.model],
      [info.records, run && fromHome(run.folder, home)],
    ]),
    ...(graph ? [blank, ...plainParts(info.nodes, "primary")] : []),
    ...factParts((graph?.nodes ?? []).map((node) => [node.id, traitsOf(node).join(" · ")])),
  ];
  return { id, versions: [graph, problem, target], parts };
}
