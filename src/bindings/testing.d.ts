/** A Kubernetes object, or the manifest for one. */
export type Manifest = {
  apiVersion: string
  kind: string
  metadata: ObjectMetadata & { name: string }
} & OtherFields

/** A manifest to be applied. */
export type AdmissionRequest = {
  manifest: Manifest
  /** The object of that name, if there is one already. */
  stored?: Manifest
  /** The cluster IPs and node ports of other Services. */
  taken?: (string | number)[]
}
