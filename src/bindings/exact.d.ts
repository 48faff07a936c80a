/**
 * An entity as this package gives it out, in exactly Highstate's types: `Exact<Cluster>` can be a unit's
 * output. `T` itself is looser, and is what arguments take. Every `Exact<T>` is a `T`.
 */
export type Exact<T> = {
  [Key in keyof T]: unknown extends T[Key]
    ? unknown
    : Key extends keyof ExactMembers
      ? ExactMembers[Key]
      : [Key, T] extends ["metadata", { level: EndpointLevel }]
        ? T[Key] & { "iana.scope"?: "private" | "global" }
        : Exact<T[Key]>
}

/** The members that Highstate types more strictly than our arguments do, wherever they stand. */
type ExactMembers = {
  $meta: EntityMeta
  /** Highstate types two quirks as required, though a value may lack them. */
  quirks: ClusterQuirks & Required<Pick<ClusterQuirks, "tunDevicePolicy" | "externalServiceType">>
  clientAuth: Required<ClientAuth>
  /** A terminal's. */
  files: Record<string, Exact<FileEntity> & { content: { type: Exclude<FileContent["type"], "remote"> } }>
}
