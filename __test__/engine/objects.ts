// What a cluster holds, and what an update did to it.
import { isDeepStrictEqual } from "node:util"
import type { ControlPlane } from "../cluster/control-plane.ts"

const BUILT_IN = [
  ...["namespaces", "secrets", "configmaps", "persistentvolumeclaims", "services", "serviceaccounts"].map(
    plural => `/api/v1/${plural}`,
  ),
  ...["deployments", "statefulsets", "daemonsets"].map(plural => `/apis/apps/v1/${plural}`),
  ...["jobs", "cronjobs"].map(plural => `/apis/batch/v1/${plural}`),
  ...["roles", "rolebindings", "clusterroles", "clusterrolebindings"].map(
    plural => `/apis/rbac.authorization.k8s.io/v1/${plural}`,
  ),
  "/apis/autoscaling/v2/horizontalpodautoscalers",
  "/apis/policy/v1/poddisruptionbudgets",
  ...["networkpolicies", "ingresses"].map(plural => `/apis/networking.k8s.io/v1/${plural}`),
]

/** Objects under keys such as `Deployment shop/web` and `Namespace shop`. */
export type Objects = Map<string, object>

/** The objects that are not being deleted, custom ones too: all, or `namespace` and those in it. */
export async function listObjects(plane: ControlPlane, namespace?: string): Promise<Objects> {
  const crds = await plane.request("GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
  const custom = crds.items.map(
    ({ spec, status }) => `/apis/${spec.group}/${status.storedVersions[0]}/${spec.names.plural}`,
  )
  const objects: Objects = new Map()
  for (const url of [...BUILT_IN, ...custom]) {
    const list = await plane.request("GET", url)
    const kind = list.kind.replace(/List$/, "")
    for (const object of list.items) {
      const { namespace: home, name, deletionTimestamp } = object.metadata
      if (deletionTimestamp || (namespace && namespace !== (kind === "Namespace" ? name : home))) continue
      objects.set(`${kind} ${home ? `${home}/` : ""}${name}`, object)
    }
  }
  return objects
}

/** The keys of the objects that were deleted, whether or not they were made again. */
export function lost(before: Objects, after: Objects) {
  return keysWhere(before, (key, { metadata }) => after.get(key)?.metadata.uid !== metadata.uid)
}

/** The keys that are new. */
export function added(before: Objects, after: Objects) {
  return keysWhere(after, key => !before.has(key))
}

/** The keys of the workloads that have another pod template, and so get new pods. */
export function rolled(before: Objects, after: Objects) {
  return keysWhere(
    before,
    (key, object) => after.has(key) && !isDeepStrictEqual(podTemplate(object), podTemplate(after.get(key))),
  )
}

/** The pod template of a workload of any kind. */
export const podTemplate = ({ spec }) => (spec?.jobTemplate?.spec ?? spec)?.template

function keysWhere(objects: Objects, holds: (key: string, object) => boolean) {
  return [...objects].flatMap(([key, object]) => (holds(key, object) ? [key] : [])).sort()
}
