// `highstate-k8s-native/testing`

export type { Manifest } from "../native"
export type { PreviewMode, RenderOptions, ResourceRequest } from "./options"
export type { Rendered } from "./render"
export { render } from "./render"
