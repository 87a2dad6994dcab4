import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { Log } from "../../server/base/log.ts";
import { Secrets } from "../../server/base/secrets.ts";
import { agentShape } from "../../server/config/agent-file.ts";
import { builtinFiles } from "../../server/config/builtin-agent-files.ts";
import { type FormData, fromForm, toForm } from "../../server/config/form-data.ts";
import { deleteModel, modelShape, openModelFiles, saveModel } from "../../server/config/model-editing.ts";
import { loadModelProfiles } from "../../server/config/model-profiles.ts";
import { as, group, line, list } from "../../server/config/schema-parts.ts";
import { flag } from "../../server/config/setting-kinds.ts";
import { shapeOf } from "../../server/config/shape.ts";
import { editYaml } from "../../server/config/yaml-edit.ts";
import { Form } from "../../server/tui/forms/form.ts";
import { TextFields } from "../../server/tui/forms/text-fields.ts";
import { veil } from "../../server/tui/forms/veil.ts";
import { sandbox } from "../support/sandbox.ts";

test("an edited file reads back as what was asked for, with its other lines as they were", () => {
  const scalar = fc.oneof(
    fc.string(),
    fc.constantFrom("null", "0123", "a: b", "x\ny", "{{KEY}}"),
    fc.nat(),
    fc.boolean(),
  );
  const map = (value) => fc.dictionary(fc.constantFrom("a", "b", "c"), value, { minKeys: 1, noNullPrototype: true });
  const data = map(fc.oneof(scalar, map(scalar), fc.array(fc.oneof(scalar, map(scalar)))));
  const own = "# Top\nmine: 3.10 # Side\nblank:\n";
  fc.assert(
    fc.property(data, data, (first, second) => {
      const text = editYaml(editYaml(own, {}, first), first, second);
      expect(parse(text)).toEqual({ mine: 3.1, blank: null, ...second });
      expect(text.startsWith(own)).toBe(true);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("a profile as people save it is edited like a clean one", async () => {
  const odd = '\ufeffName: Work  \r\n\r\nMODEL-ID: m # ours\r\nStream: NO\r\nchat_options: \'{"Seed": "1"}\'\r\n';
  await using box = await sandbox({ model: false, files: { "~/.icode/models/w.yml": odd } });
  const [file] = openModelFiles(box.env);
  expect(file.data).toMatchObject({ name: "Work", chat_options: [{ name: "Seed", value: '"1"' }] });
  await saveModel(box.env, { ...file, data: { ...file.data, model_id: "0123", stream: undefined } });
  expect(await box.readFile("~/.icode/models/w.yml")).toBe(
    'Name: Work\r\n\r\nMODEL-ID: "0123" # ours\r\nchat_options: \'{"Seed": "1"}\'\r\n',
  );
});

test("profiles from the environment and models.json can be saved as YAML, and settings follow a profile", async () => {
  const json = {
    providers: {
      lab: { api: "openai-compatible", baseUrl: "http://localhost:1/v1", apiKey: "k", models: [{ id: "m" }] },
    },
  };
  const files = { "~/.icode/models.json": JSON.stringify(json) };
  await using box = await sandbox({ model: false, files, env: { ANTHROPIC_API_KEY: "sk-ant-0123456789" } });
  const before = loadModelProfiles(box.env).profiles;
  const [lab, claude] = openModelFiles(box.env);
  await saveModel(box.env, { data: { ...lab.data, name: "Copy" } });
  await saveModel(box.env, { ...claude, data: { ...claude.data, name: "Claude" } });
  const [saved, copy] = loadModelProfiles(box.env).profiles;
  expect({ ...saved, name: "", path: "" }).toEqual({ ...before[1], name: "", path: "" });
  expect({ ...copy, name: "", path: "", id: "" }).toEqual({ ...before[0], name: "", path: "", id: "" });
  expect(await box.readFile("~/.icode/settings.yaml")).toContain("active: lab/m");

  box.writeFiles({ "~/.icode/settings.yaml": "model.role.session_title: copy\nui.theme: light\n" });
  deleteModel(box.env, openModelFiles(box.env)[1]);
  expect(await box.readFile("~/.icode/settings.yaml")).toBe("ui.theme: light\n");
});

test("a form gives back what it was given, less the defaults", () => {
  for (const fields of builtinFiles) {
    const written = fromForm(agentShape, toForm(agentShape, fields));
    expect(written).toMatchObject({ name: fields.name, instructions: fields.instructions });
    expect(fromForm(agentShape, toForm(agentShape, written))).toEqual(written);
  }
  const typed = { name: " A ", stream: "true", http_read_timeout: "300", http_connect_timeout: "1,5" };
  expect(fromForm(modelShape, typed)).toEqual({ name: "A", http_connect_timeout: "1,5" });
  const twice = { http_headers: [1, 2].map((value) => ({ name: "a", value })) };
  expect(() => fromForm(modelShape, twice)).toThrow("http_headers.1.name is there twice");
});

test("keys that no page knows of get controls from their schema alone", () => {
  const server = group({ host_name: line, is_on: as(flag).default(true), env: z.record(z.string(), line).optional() });
  const shape = shapeOf(group({ servers: list(server).default([]) }));
  const data = toForm(shape, { servers: [{ host_name: "a", env: { PATH: "/bin" } }] }) as FormData;
  const form = new Form({ texts: new TextFields(new Secrets()) } as never, shape, data);
  const lines = form.linesOf({ keys: [""], labels: {} });
  expect(lines.flatMap(({ label }) => label || [])).toEqual(["Host name", "Is on"]);
  const controls = new Map(lines.flatMap(({ controls = [] }) => controls).map((control) => [control.id, control]));
  controls.get("servers.0.is_on")?.press({ type: "text", text: " " }, false);
  controls.get("servers.0.env.0.value")?.press({ type: "paste", text: ":/sbin\n" }, false);
  expect(fromForm(shape, data)).toEqual({ servers: [{ host_name: "a", is_on: false, env: { PATH: "/bin:/sbin" } }] });
});

test("secrets are veiled wherever they are typed, and placeholders are not", () => {
  const secrets = new Secrets();
  secrets.add("known-secret");
  const veiled = (text: string, whole = false) => veil(text, whole, secrets);
  expect(veiled("Bearer {{TOKEN}}", true)).toBe("•••••••{{TOKEN}}");
  expect(veiled("{{!echo known-secret}}", true)).toBe("{{!echo ••••••••••••}}");
  expect(veiled('{"X-Api-Key": "abc", "budget_tokens": 8}')).toBe('{"X-Api-Key": "•••", "budget_tokens": 8}');
  expect(veiled("https://me:abc@host:80/v1?key=abc&v=1")).toBe("https://me:•••@host:80/v1?key=•••&v=1");
});

test("the log keeps its latest lines, and masks each before cutting it", () => {
  const log = Object.assign(new Log(), { secrets: new Secrets() });
  log.secrets.add("known-secret");
  for (let n = 0; n < 2500; n++) log.write("info", "test", `${n}`);
  log.write("info", "test", `${"x".repeat(1995)}known-secret${"x".repeat(9999)}`);
  expect([log.lines.length, log.lines[0].text, log.lines.at(-1)?.text.slice(1994)]).toEqual([2000, "501", "x[secr"]);
});
