// The change matrix: one object for each kind and change, written with this package and with plain @pulumi/kubernetes.
import * as plain from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import * as k8s from "../../dist/index.js"
import { skipAwait } from "./stack.ts"

const WORKLOADS = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"]
const SOURCES = ["Secret", "ConfigMap"]
const OTHERS = ["Namespace", "PersistentVolumeClaim", "Service", "Certificate", "Gateway"]
const KINDS = [...WORKLOADS, ...SOURCES, ...OTHERS]
const WAYS = ["variable", "env-from", "mount"]

/** A workload reads, in one of the `WAYS`, the Secret or ConfigMap that undergoes `change`. */
type Read = { kind: string; change: string; way: string }
type Change = { kinds: string[]; rolls?: boolean; reads?: Read[] }

const everyWay = (change: string) => SOURCES.flatMap(kind => WAYS.map(way => ({ kind, change, way })))

const CHANGES: Record<string, Change> = {
  nothing: { kinds: KINDS, reads: everyWay("nothing") },
  label: { kinds: KINDS, reads: everyWay("label") },
  rename: { kinds: KINDS, reads: everyWay("rename") },
  "rename-with-name": { kinds: KINDS },
  "first-parent": { kinds: KINDS, reads: everyWay("first-parent") },
  "other-parent": { kinds: KINDS },
  "renamed-parent": { kinds: KINDS },
  value: { kinds: [...SOURCES, "Certificate"] },
  image: { kinds: WORKLOADS, rolls: true },
  variable: { kinds: WORKLOADS, rolls: true },
  port: { kinds: [...WORKLOADS, "Service", "Gateway"], rolls: true },
  replicas: { kinds: WORKLOADS.filter(kind => kind !== "DaemonSet") },
  ...Object.fromEntries(
    everyWay("value").map(read => [
      `${read.kind.toLowerCase()}-${read.way}`,
      { kinds: WORKLOADS, rolls: true, reads: [read] },
    ]),
  ),
}

const CLASSES = { ...k8s }
const SHORT = { PersistentVolumeClaim: "claim" }
const cellName = (kind: string, change: string) => `${SHORT[kind] ?? kind.toLowerCase()}-${change}`

/** Every object of a cell has its `name`, after that of the side. Sources come before their readers. */
export const CELLS = [...SOURCES, ...OTHERS, ...WORKLOADS].flatMap(kind =>
  Object.entries(CHANGES)
    .filter(([, { kinds }]) => kinds.includes(kind))
    .map(([change, { rolls = false, reads = [] }]) => ({
      kind,
      change,
      name: cellName(kind, change),
      rolls: rolls && WORKLOADS.includes(kind),
      reads,
    })),
)

/** Before the changes, after them, and once their aliases have been taken out of the program. */
export type Stage = "first" | "changed" | "tidied"

/** The cells as a program gives them. */
function* cellsOf(side: string, stage: Stage) {
  const isChanged = stage !== "first"
  const was = (alias: object) => (stage === "changed" ? { aliases: [alias] } : {})
  const group = (name: string, options = {}) =>
    new pulumi.ComponentResource("test:index:Group", name, {}, options)
  const [left, right] = [group("left"), group("right")]
  const renamed = isChanged ? group("new", was({ name: "old" })) : group("old")

  for (const cell of CELLS) {
    const name = `${side}-${cell.name}`
    const pick = (change: string, before, after) => (isChanged && cell.change === change ? after : before)
    const isRenamed = isChanged && ["rename", "rename-with-name"].includes(cell.change)
    const placement = {
      "first-parent": isChanged ? { parent: left, ...was({ parent: pulumi.rootStackResource }) } : {},
      "other-parent": isChanged ? { parent: right, ...was({ parent: left }) } : { parent: left },
      "renamed-parent": { parent: renamed },
    }
    yield {
      ...cell,
      cell: cell.name,
      name,
      pulumiName: isRenamed ? `${name}-anew` : name,
      options: isRenamed ? was({ name }) : (placement[cell.change] ?? {}),
      metadata: { ...skipAwait, labels: { tier: pick("label", "one", "two") } },
      value: pick("value", "one", "two"),
      image: pick("image", "example.com/app:1", "example.com/app:2"),
      mode: pick("variable", "one", "two"),
      port: pick("port", 8080, 9090),
      replicas: pick("replicas", 1, 2),
    }
  }
}

const certificateSpec = ({ name, value }) => ({
  secretName: name,
  dnsNames: [`${value}.example.com`],
  issuerRef: { name: "issuer" },
})

const gatewaySpec = ({ port }) => ({
  gatewayClassName: "edge",
  listeners: [{ name: "http", port, protocol: "HTTP" }],
})

const hasService = (kind: string) => kind === "Deployment" || kind === "StatefulSet"

/** The fields of a workload's spec that say how many pods it has, and when. */
function scaleOf({ kind, replicas }) {
  if (kind === "CronJob") return { schedule: "0 3 * * *", jobTemplate: { spec: { parallelism: replicas } } }
  if (kind === "Job") return { parallelism: replicas }
  return kind === "DaemonSet" ? {} : { replicas }
}

/** The sources that a workload reads in one way. `made` holds the earlier cells by name. */
function readBy({ reads }, way: string, made: Map<string, object>) {
  return reads
    .filter(read => read.way === way)
    .map(({ kind, change }) => ({
      field: kind === "Secret" ? "secret" : "configMap",
      source: made.get(cellName(kind, change)),
    }))
}

/** The program, with this package. It sets no `id`, as most programs do not. */
export function ours(kubeconfig: string, stage: Stage) {
  const cluster = k8s.clusterFromKubeconfig({ kubeconfig })
  const namespace = k8s.Namespace.create("ours", { cluster })
  const made = new Map()
  for (const cell of cellsOf("ours", stage)) {
    const { kind, name, metadata } = cell
    const args = {
      ...(kind === "Namespace" ? { cluster } : { namespace }),
      ...(cell.change === "rename-with-name" && { name }),
      metadata,
      ...ourArguments(cell, made),
    }
    const component = CLASSES[kind].create(cell.pulumiName, args, cell.options)
    made.set(cell.cell, component)
    if (kind === "Namespace")
      k8s.PersistentVolumeClaim.create(name, { namespace: component, metadata: skipAwait })
  }
}

function ourArguments(cell, made) {
  const { kind, value, port } = cell
  if (!WORKLOADS.includes(kind)) {
    return {
      Secret: { stringData: { value } },
      ConfigMap: { data: { value } },
      Service: { selector: { app: "any" }, port: { port } },
      Certificate: certificateSpec(cell),
      Gateway: gatewaySpec(cell),
    }[kind]
  }
  const variables = readBy(cell, "variable", made).map(({ field, source }) => [
    field,
    { [field]: source, key: "value" },
  ])
  return {
    ...scaleOf(cell),
    container: {
      image: cell.image,
      port: { containerPort: port },
      environment: { MODE: cell.mode, ...Object.fromEntries(variables) },
      environmentSources: readBy(cell, "env-from", made).map(({ source }) => source),
      volumeMounts: readBy(cell, "mount", made).map(({ field, source }) => ({
        volume: source,
        mountPath: `/${field}`,
      })),
    },
    networkPolicy: { ingressRule: { fromAll: true } },
    ...(hasService(kind) && { service: { metadata: skipAwait } }),
    ...(kind === "Deployment" && cell.change !== "replicas" && PRODUCTION),
  }
}

/** The twin has none of these objects, so no change may cost us one. */
const PRODUCTION = {
  serviceAccount: { rules: [{ resources: ["configmaps"], verbs: ["get"] }] },
  replicas: undefined,
  autoscale: { max: 3, cpu: "500m" },
  disruptionBudget: true,
}

const CLAIM = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "100Mi" } } }
const CUSTOM = { Certificate: "cert-manager.io/v1", Gateway: "gateway.networking.k8s.io/v1" }

/** The same program as a careful user of the plain provider writes it. */
export function twin(kubeconfig: string, stage: Stage) {
  const provider = new plain.Provider("twin", { kubeconfig, clusterIdentifier: "the-cluster" })
  const home = new plain.core.v1.Namespace("twin", { metadata: { name: "twin" } }, { provider })
  const made = new Map()
  for (const cell of cellsOf("twin", stage)) {
    const { kind, name, pulumiName } = cell
    const options = { ...cell.options, provider }
    const namespace = kind === "Namespace" ? undefined : home.metadata.name
    // Pulumi names the sources, so that new data makes a second one before the first goes.
    const metadata = { ...cell.metadata, namespace, name: SOURCES.includes(kind) ? undefined : name }
    const Class = plain.core.v1[kind] ?? plain.apps.v1[kind] ?? plain.batch.v1[kind]
    const args = { metadata, ...twinArguments(cell, made) }
    const object = Class
      ? new Class(pulumiName, args, options)
      : new plain.apiextensions.CustomResource(
          pulumiName,
          { apiVersion: CUSTOM[kind], kind, ...args },
          options,
        )
    made.set(cell.cell, object)

    const beside = { metadata: { ...skipAwait, name, namespace: namespace ?? object.metadata.name } }
    const labels = { app: name }
    if (kind === "Namespace")
      new plain.core.v1.PersistentVolumeClaim(name, { ...beside, spec: CLAIM }, { provider })
    if (hasService(kind)) {
      const spec = { selector: labels, ports: [{ port: cell.port }] }
      new plain.core.v1.Service(pulumiName, { ...beside, spec }, options)
    }
    if (WORKLOADS.includes(kind)) {
      const spec = { podSelector: { matchLabels: labels }, ingress: [{}] }
      new plain.networking.v1.NetworkPolicy(pulumiName, { ...beside, spec }, options)
    }
  }
}

function twinArguments(cell, made) {
  const { kind, name, value, port } = cell
  if (!WORKLOADS.includes(kind)) {
    return {
      Secret: { stringData: { value } },
      ConfigMap: { data: { value } },
      PersistentVolumeClaim: { spec: CLAIM },
      Service: { spec: { selector: { app: "any" }, ports: [{ port }] } },
      Certificate: { spec: certificateSpec(cell) },
      Gateway: { spec: gatewaySpec(cell) },
    }[kind]
  }
  const labels = { app: name }
  const template = { metadata: { labels }, spec: twinPod(cell, made) }
  const scale = scaleOf(cell)
  if (kind === "CronJob")
    return { spec: { ...scale, jobTemplate: { spec: { ...scale.jobTemplate.spec, template } } } }
  if (kind === "Job") return { spec: { ...scale, template } }
  const serviceName = kind === "StatefulSet" ? name : undefined
  return { spec: { ...scale, serviceName, selector: { matchLabels: labels }, template } }
}

function twinPod(cell, made) {
  const [variables, sources, mounts] = WAYS.map(way =>
    readBy(cell, way, made).map(({ field, source }) => ({ field, name: source.metadata.name })),
  )
  const container = {
    name: "app",
    image: cell.image,
    ports: [{ containerPort: cell.port }],
    env: [
      { name: "MODE", value: cell.mode },
      ...variables.map(({ field, name }) => ({
        name: field,
        valueFrom: { [`${field}KeyRef`]: { name, key: "value" } },
      })),
    ],
    envFrom: sources.map(({ field, name }) => ({ [`${field}Ref`]: { name } })),
    volumeMounts: mounts.map(({ field }) => ({ name: field.toLowerCase(), mountPath: `/${field}` })),
  }
  return {
    containers: [container],
    restartPolicy: cell.kind.endsWith("Job") ? "Never" : "Always",
    volumes: mounts.map(({ field, name }) => ({
      name: field.toLowerCase(),
      [field]: field === "secret" ? { secretName: name } : { name },
    })),
  }
}
