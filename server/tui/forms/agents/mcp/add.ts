import { existsSync } from "node:fs";
import { join } from "node:path";
import { sameName } from "../../../../config/config-file.ts";
import { type FormData, toForm } from "../../../../config/form-data.ts";
import { importServers } from "../../../../config/mcp-import.ts";
import { mcp as words } from "../../../words/mcp.ts";
import { browse } from "../../browse.ts";
import type { AgentContext } from "../tabs.ts";
import { serverShape } from "./actions.ts";

const USUAL_FILE = ".mcp.json";

const serversIn = ({ tools }: FormData): FormData[] => ((tools as FormData).mcp ?? []) as FormData[];

/** Asks where a new server comes from. Nothing is run or saved. */
export function offerServers({ form, sheet, file, files }: AgentContext, append: (item: unknown) => void): void {
  const cwd = sheet.ui.progress.session?.cwd ?? ".";
  const present = serversIn(file.data);
  const isNew = ({ name }: FormData): boolean => !present.some((each) => sameName(String(each.name), String(name)));
  const put = (items: unknown[]): void => {
    form.set("tools.mcp", [...present, ...items]);
    if (items.length) sheet.focusOn(`tools.mcp.${present.length}`);
  };

  function copy(): void {
    const items = files.flatMap(({ data, id }) =>
      serversIn(data)
        .filter(isNew)
        .map((server) => ({ label: String(server.name), detail: id, run: (): void => put([structuredClone(server)]) })),
    );
    if (items.length) sheet.offer({ title: words.copy, items }, true);
    else sheet.say(words.nothingToCopy, "warning");
  }

  const take = (path: string): void =>
    void sheet.attempt(() => {
      const { servers, unfit } = importServers(path, sheet.ui.env);
      const fresh = servers.filter(isNew);
      const left = [...servers.filter((server) => !isNew(server)).map(({ name }) => name), ...unfit];
      put(fresh.map((server) => toForm(serverShape, server)));
      const remark = `${words.imported(fresh.length)} ${left.length ? words.notImported(left.join(", ")) : ""}`;
      sheet.say(remark, left.length ? "warning" : "success");
    });

  const usual = join(cwd, USUAL_FILE);
  const items = [
    { label: words.stdio, run: (): void => append({ transport: "stdio" }) },
    { label: words.http, run: (): void => append({ transport: "http" }) },
    { label: words.copy, run: copy },
    ...(existsSync(usual) ? [{ label: words.importFrom(USUAL_FILE), run: (): void => take(usual) }] : []),
    { label: words.importOther, run: (): void => browse(sheet, cwd, /\.json$/i, take) },
  ];
  sheet.offer({ title: words.add, items }, true);
}
