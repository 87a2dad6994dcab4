import { defineConfig } from "vitest/config";

export default defineConfig({
  builder: { buildApp: async (builder) => void (await builder.build(builder.environments.ssr as never)) },
  environments: {
    // The program. CommonJS starts faster than ES modules, and each `import()` becomes a chunk that loads on first use.
    ssr: {
      // Only the packages with native code stay outside the bundle.
      resolve: { noExternal: true, external: ["node-pty", "@vscode/ripgrep"] },
      build: {
        outDir: "dist",
        target: "node20",
        minify: true,
        license: { fileName: "THIRD-PARTY-LICENSES.md" },
        rolldownOptions: {
          input: { icode: "server/cli/main.ts" },
          output: { format: "cjs", entryFileNames: "[name].cjs", chunkFileNames: "[name]-[hash].cjs" },
        },
      },
    },
  },
  oxc: { target: "node20" },
  test: { include: ["test/**/*.test.ts"], testTimeout: 60_000, hookTimeout: 60_000 },
});
