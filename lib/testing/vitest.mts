// Importing this adds the matchers to vitest's `expect`, and to its types. vitest cannot be required.
// The declarations keep this import. Without it, the types are lost where this file is imported before vitest.
import "vitest"
import { expect } from "vitest"
import { matchers } from "./index.js"
import type { ConnectivityMatchers } from "./matchers.js"

declare module "vitest" {
  interface Assertion extends ConnectivityMatchers {}
}

expect.extend(matchers)
