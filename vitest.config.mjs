import { defineConfig } from "vitest/config"

export default defineConfig({
  test: {
    include: ["__test__/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // Node itself loads the built package, as it does for a user, so there is one copy of each class.
    server: { deps: { external: [/\/dist\//, /\/(index|addon)\.js$/] } },
  },
})
