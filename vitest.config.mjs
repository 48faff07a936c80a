import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"

const ENTRIES = {
  "": "dist/index.js",
  "/testing": "dist/testing/index.js",
  "/vitest": "dist/testing/vitest.mjs",
}

export default defineConfig({
  test: {
    include: ["__test__/**/*.test.ts", "examples/*/*.test.mts"],
    // An example imports the package by its name, as a user does.
    alias: Object.entries(ENTRIES).map(([subpath, file]) => ({
      find: new RegExp(`^highstate-k8s-native${subpath}$`),
      replacement: fileURLToPath(new URL(file, import.meta.url)),
    })),
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // Node itself loads the built package, as it does for a user, so there is one copy of each class.
    server: { deps: { external: [/\/dist\//, /\/(index|addon)\.js$/] } },
  },
})
