/** When a node's `InternalIP` counts as an external address. `public` means unless it is private. */
export type InternalIpsPolicy = "always" | "public" | "never"

/** The options of every call to an API server. */
export type LiveCallOptions = {
  /** The limit for the whole call, with signing in and every page. The default is 30. */
  timeoutSeconds?: number
}
