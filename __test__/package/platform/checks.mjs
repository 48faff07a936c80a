// What Highstate demands of the values that it is handed. The doubles refuse what it would misread.
import pulumi from "@pulumi/pulumi"

const SECRET = "240e5789-6ae4-4b22-b9d8-87169e8b4bab"
const ARTIFACT = "d55c63ac-3174-4756-808f-f778e99af0d1"
const CLUSTER_KEYS = ["id", "connectionId", "name", "kubeconfig", "apiEndpoints", "endpoints", "externalIps"]
const EXTRAS = ["$statusFields", "$terminals", "$pages", "$workers", "$triggers"]

export function check(isRight, fault) {
  if (!isRight) throw new Error(`The platform refuses this: ${fault}`)
}

/** Refuses an Output or a promise. What the value holds may still be one. */
export function checkPlain(value, what) {
  check(!pulumi.Output.isInstance(value) && !(value instanceof Promise), `${what} is not a plain value`)
}

/** Refuses an Output or a promise at any depth. */
export function checkAllPlain(value, what) {
  checkPlain(value, what)
  if (typeof value === "object" && value !== null)
    for (const [key, member] of Object.entries(value)) checkAllPlain(member, `${what}.${key}`)
}

export function checkEntity(entity, what) {
  const { type, identity } = entity?.$meta ?? {}
  check(/.\.v\d+$/.test(type) && typeof identity === "string", `${what} has no $meta`)
}

function checkKeys(value, known, what) {
  for (const key of Object.keys(value)) check(known.includes(key), `${what}.${key} is not declared`)
}

function checkContent({ meta, content }, what) {
  check(typeof meta?.name === "string", `${what} has no meta.name`)
  const isWhole = {
    embedded: typeof content?.value === "string",
    "embedded-secret": content?.value?.[SECRET] === true && typeof content.value.value === "string",
    artifact: content?.[ARTIFACT] === true,
    remote: Boolean(content?.endpoint),
  }
  check(isWhole[content?.type], `${what}.content is not whole`)
}

export function checkFile(file, what) {
  checkEntity(file, what)
  checkKeys(file, ["$meta", "meta", "content"], what)
  checkContent(file, what)
}

function checkCluster(cluster, what) {
  checkKeys(cluster, ["$meta", ...CLUSTER_KEYS, "networkPolicyImplRef", "quirks", "metadata"], what)
  checkFile(cluster.kubeconfig, `${what}.kubeconfig`)
  for (const key of ["apiEndpoints", "endpoints", "externalIps"])
    for (const item of cluster[key] ?? []) checkEntity(item, `an item of ${what}.${key}`)
}

/** Checks a unit's resolved outputs, of which `declared` are the entities. */
export function checkOutputs(values, declared) {
  checkKeys(values, [...declared, ...EXTRAS], "outputs")
  for (const key of declared) checkEntity(values[key], key)
  if (values.k8sCluster) checkCluster(values.k8sCluster, "k8sCluster")
  for (const { name, spec } of Object.values(values.$terminals ?? []))
    for (const [path, file] of Object.entries(spec.files ?? {})) {
      checkContent(file, `${path} of the terminal ${name}`)
      check(file.content.type !== "remote", `${path} of the terminal ${name} is remote`)
    }
}
