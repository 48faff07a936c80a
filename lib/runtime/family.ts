// What the SDK keeps of a resource's place among the others.
import type { Output, Resource, ResourceTransformation } from "@pulumi/pulumi"

/** Copies of the SDK rely on these to read one another's resources, so they are stable though not declared. */
interface Family {
  __pulumiType: string
  __name: string
  __parentResource?: Resource
  __childResources?: Set<Resource>
  /** The URNs that its `aliases` come to. */
  __aliases?: Output<string>[]
  /** Its own, then those of its ancestors. */
  __transformations?: ResourceTransformation[]
}

/** The SDK's own record of a resource. */
export function familyOf(resource: Resource): Family {
  return resource as unknown as Family
}

/** The parent of a resource, unless that is the stack. */
export function parentOf(resource: Resource): Resource | undefined {
  const parent = familyOf(resource).__parentResource
  return parent && familyOf(parent).__pulumiType !== "pulumi:pulumi:Stack" ? parent : undefined
}

/** A resource and its ancestors, nearest first. */
export function lineOf(resource: Resource | undefined): Resource[] {
  return resource ? [resource, ...lineOf(parentOf(resource))] : []
}

/**
 * Makes `dependsOn: [owner]` reach resources that are no children of it, because stacks hold them under
 * another parent. The SDK reads this set for dependencies alone, so their URNs stay.
 */
export function countAsChildren(owner: Resource, ...resources: Resource[]): void {
  const family = familyOf(owner)
  family.__childResources ??= new Set()
  for (const resource of resources) family.__childResources.add(resource)
}
