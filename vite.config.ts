import { chmod, cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, gzip } from "node:zlib";
import { defineConfig, type Rolldown, type ViteBuilder } from "vite";
import { bakeAgents } from "./server/build/baked.ts";
import { plainExports } from "./server/build/plain-exports.ts";
import { trimLibraries } from "./server/build/trims.ts";

type Built = Rolldown.OutputChunk | Rolldown.OutputAsset;

const license = { fileName: "THIRD-PARTY-LICENSES.md" };
const inRoot = (path: string): string => join(import.meta.dirname, path);

async function build(builder: ViteBuilder, name: string): Promise<Built[]> {
  const environment = builder.environments[name];
  const result = environment && (await builder.build(environment));
  if (!result || !("output" in result)) throw new Error(`The ${name} build produced nothing.`);
  return result.output;
}

/** Everything but xterm.js goes into the HTML itself, so the socket opens without waiting for another request. */
async function writeHtml(first: Built[], client: Built[]): Promise<void> {
  const parts: Record<string, string> = { icon: encodeURIComponent(await readFile(inRoot("web/icon.svg"), "utf8")) };
  for (const file of first) {
    if (file.type === "chunk") parts.script = file.code.trim();
    else parts.style = String(file.source).trim();
  }
  for (const file of client) if (file.type === "chunk" && file.isEntry) parts.main = `./${file.fileName}`;
  const template = await readFile(inRoot("web/index.html"), "utf8");
  const html = template.replace(/\/\* (\w+) \*\/|%(\w+)%/g, (marker, code?: string, attribute?: string) => {
    const part = parts[code ?? attribute ?? ""];
    if (!part) throw new Error(`Nothing was built for ${marker} in web/index.html.`);
    return part;
  });
  await writeFile(inRoot("dist/web/index.html"), html);
}

async function compress(file: string): Promise<void> {
  const data = await readFile(file);
  await writeFile(`${file}.br`, await promisify(brotliCompress)(data));
  await writeFile(`${file}.gz`, await promisify(gzip)(data, { level: 9 }));
}

async function buildPage(builder: ViteBuilder): Promise<void> {
  await writeHtml(await build(builder, "first"), await build(builder, "client"));
  await cp(inRoot("web/public"), inRoot("dist/web"), { recursive: true });
  const files = await readdir(inRoot("dist/web"), { recursive: true });
  await Promise.all(
    files.filter((file) => /\.(html|js)$/.test(file)).map((file) => compress(inRoot(`dist/web/${file}`))),
  );
}

export default defineConfig({
  base: "./",
  builder: {
    async buildApp(builder: ViteBuilder): Promise<void> {
      await rm(inRoot("dist"), { recursive: true, force: true });
      await buildPage(builder);
      // The image library looks for its WebAssembly beside the code.
      await cp(inRoot("node_modules/@silvia-odwyer/photon-node/photon_rs_bg.wasm"), inRoot("dist/photon_rs_bg.wasm"));
      await cp(inRoot("server/workflows/api.d.ts"), inRoot("dist/workflows.d.ts"));
      await cp(inRoot("server/extensions/modules/api.d.ts"), inRoot("dist/extension.d.ts"));
      // They are run, and shown, as a user's own are.
      await cp(inRoot("server/workflows/builtin"), inRoot("dist/builtin-workflows"), { recursive: true });
      await cp(inRoot("server/extensions/modules/builtin"), inRoot("dist/builtin-extensions"), { recursive: true });
      // The program comes last: dist/icode.cjs is the sign of a finished build.
      await build(builder, "ssr");
      // A global install from a clone is a link to this file, which npm made executable only once.
      await chmod(inRoot("dist/icode.cjs"), 0o755);
    },
  },
  build: { emptyOutDir: false, reportCompressedSize: false },
  environments: {
    // The page's inline script and styles.
    first: {
      consumer: "client",
      build: {
        write: false,
        cssCodeSplit: false,
        rolldownOptions: { input: "web/first/main.ts", output: { format: "iife" } },
      },
    },
    // The rest of the page, with xterm.js.
    client: {
      build: { outDir: "dist/web", license, modulePreload: false, rolldownOptions: { input: "web/main.ts" } },
    },
    // The program. CommonJS starts faster than ES modules, and each `import()` becomes a chunk that loads on first use.
    ssr: {
      // Only the packages with native code stay outside the bundle.
      resolve: { noExternal: true, external: ["node-pty", "@vscode/ripgrep"] },
      build: {
        outDir: "dist",
        target: "node20",
        minify: true,
        license,
        rolldownOptions: {
          input: {
            icode: "server/cli/main.ts",
            converter: "server/tools/convert/main.ts",
            workflows: "server/workflows/graph/builder.ts",
            "workflow-worker": "server/workflows/worker/main.ts",
            extension: "server/extensions/modules/tool-error.ts",
            "extension-host": "server/extensions/modules/host/main.ts",
            "module-loader": "server/base/modules/loader.ts",
          },
          // The model SDKs use Headers, and touching Node's own loads all of its fetch: 30 ms and 9 MiB.
          transform: { inject: { Headers: ["headers-polyfill", "Headers"] } },
          plugins: [trimLibraries, bakeAgents, plainExports],
          treeshake: { moduleSideEffects: [{ test: /\/openai\/(resources|lib)\//, sideEffects: false }] },
          // The PDF library tries `import.meta.resolve`, and does without it.
          checks: { emptyImportMeta: false },
          // One character beyond Latin-1 would double the size of a chunk in memory.
          output: {
            format: "cjs",
            charset: "ascii",
            entryFileNames: "[name].cjs",
            chunkFileNames: "[name]-[hash].cjs",
          },
        },
      },
    },
  },
  oxc: { target: "node20" },
});
