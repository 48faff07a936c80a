// What TypeScript 3.8 cannot parse. The package.json of this folder gives it before-4.1.d.ts instead.

/** A name with a version, such as `k8s.secret.v1`. */
export type VersionedName = `${string}.v${number}`
