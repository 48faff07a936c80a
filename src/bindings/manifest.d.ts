/** An object's `metadata`. */
export type ObjectMetadata = {
  name?: string
  namespace?: string
  labels?: Record<string, string>
  annotations?: Record<string, string>
} & OtherFields

/** What goes into an object's `metadata`. */
export type MetadataRequest = {
  /** A `Certificate` waits until it is ready, and a `NetworkPolicy` has its fallback name repaired. */
  kind?: string
  /** Wins over `metadata.name`. */
  name?: string
  metadata?: ObjectMetadata
  /** Yields to `metadata.namespace`. */
  namespace?: string
  /** The name if no other is given. */
  fallbackName?: string
  /** Sets the label that lets a namespace run privileged pods. */
  privileged?: boolean
  /** Becomes the annotation `kubernetes.io/description`, unless that is given. */
  description?: string
  /** What a later update will need to know. */
  marks?: ObjectMarks[]
}

/** A component's arguments as plain data, and what decides their defaults. */
export type SpecRequest<Arguments> = {
  args: Arguments
  cluster?: Partial<Pick<Cluster, "externalIps" | "quirks">>
  /** A patch claims only what was asked, so it gets no defaults. */
  patch?: boolean
}

/** The fields of a claim's `spec`, and `size`. */
export type ClaimArguments = { size?: string; accessModes?: string[] } & OtherFields

/** A port of a Service. */
export type ServicePort = {
  port: number
  name?: string
  protocol?: string
  targetPort?: number | string
} & OtherFields

/** The fields of a Service's `spec`, and `port` and `external`. */
export type ServiceArguments = {
  port?: ServicePort
  ports?: ServicePort[]
  external?: boolean
  type?: string
  externalIPs?: string[]
} & OtherFields
