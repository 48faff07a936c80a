// Importing this adds the matchers to vitest's `expect`, and to its types. vitest cannot be required.
import { expect } from "vitest"
import { matchers } from "./index.js"
import type { ConnectivityMatchers } from "./matchers.js"

declare module "vitest" {
  interface Assertion extends ConnectivityMatchers {}
}

expect.extend(matchers)
