import type { ComponentResourceOptions } from "@pulumi/pulumi"
import type { Site } from "../core/lifecycle"
import type { Component } from "../runtime/component"
import type { ChartArgs } from "./arguments"

/** One `Chart` in the making. */
export interface Installation extends Required<Site> {
  /** The Pulumi name. */
  name: string
  /** Such as `Chart "web"`, for errors. */
  about: string
  args: ChartArgs
  opts: ComponentResourceOptions | undefined
  component: Component
}
