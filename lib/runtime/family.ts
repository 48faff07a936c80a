// A resource's place among the others.
import type { Resource } from "@pulumi/pulumi"
import { childrenOf, holderOf, typeOf } from "../sdk"

/** The parent of a resource, unless that is the stack. */
export function parentOf(resource: Resource): Resource | undefined {
  const parent = holderOf(resource)
  return parent && typeOf(parent) !== "pulumi:pulumi:Stack" ? parent : undefined
}

/** A resource and its ancestors, nearest first. */
export function lineOf(resource: Resource | undefined): Resource[] {
  return resource ? [resource, ...lineOf(parentOf(resource))] : []
}

/** Makes `dependsOn: [owner]` reach resources that stacks hold under another parent. */
export function countAsChildren(owner: Resource, ...resources: Resource[]): void {
  for (const resource of resources) childrenOf(owner).add(resource)
}
