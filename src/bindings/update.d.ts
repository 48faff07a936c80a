/** A kind in a namespace, or a cluster-wide kind. */
export type ObjectCollection = { apiVersion: string; kind: string; namespace?: string }

/** What came of a read. */
export type Sighting<Found> = {
  /** Absent if there is no such object, or it is being deleted. */
  found?: Found
  /** Whether Pulumi has written to it. */
  isFromPulumi: boolean
  /** Whether the user may not read it. */
  isForbidden: boolean
}

/** Labels and annotations to add to an object. */
export type ObjectMarks = { labels: Record<string, string>; annotations: Record<string, string> }

/** An object whose program gives it no name. */
export type KeptNameRequest = {
  /** The Pulumi name. */
  name: string
  /** Those that its aliases give. */
  formerNames: string[]
  /** `project/stack`. */
  stack: string
  /** What `ObjectReader.renamed` found beside it. */
  renamed: ObjectMetadata[]
}

/** The name that an object has from before a rename, if it records one. */
export type KeptName = { name?: string; marks: ObjectMarks; warnings: string[] }

/** The spec that a workload's arguments ask for, and what it meets in the cluster. */
export type WorkloadUpdateRequest = {
  kind: WorkloadKind
  spec: OtherFields
  /** The whole object, if it exists. */
  live?: OtherFields
  /** The Secrets and ConfigMaps that the arguments came from, less those that are mounted. */
  sources: { kind: string; name?: string; uid?: string; created?: string }[]
  /** The `selector` in the arguments. */
  ownSelector?: OtherFields
  patch?: boolean
  ignoreChanges?: string[]
}

/** What to send for a workload. */
export type WorkloadUpdate = {
  spec: OtherFields
  /** An annotation of the pod template whose value a preview does not know. */
  unknownAnnotation?: string
  /** The positions of the sources that the workload must be replaced with. */
  replacedWith: number[]
  warnings: string[]
}
