// `highstate-k8s-native/testing`

export type { Connectivity, Manifest } from "../native"
export { analyzeConnectivity } from "../native"
export type { ConnectivityMatchers, MatcherResult } from "./matchers"
export { matchers } from "./matchers"
export type { PreviewMode, RenderOptions, ResourceRequest } from "./options"
export type { Rendered } from "./render"
export { render } from "./render"
