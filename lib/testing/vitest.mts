// Importing this adds the matchers to vitest's `expect`, and to its types. vitest cannot be required.
import { expect } from "vitest"
import type { ConnectivityMatchers } from "./matchers.js"
import { matchers } from "./matchers.js"

declare module "vitest" {
  interface Assertion extends ConnectivityMatchers {}
}

expect.extend(matchers)
