// index.d.ts, for compilers without template literal types.

/** A name with a version, such as `k8s.secret.v1`. */
export type VersionedName = string
