// A program for 0.1.0, whose own values are looser than Highstate's. It must go on compiling, under
// TypeScript 3.8 too.
import type { Input, Output } from "@pulumi/pulumi"
import * as k8s from "highstate-k8s-native"

declare function some<T>(): T

// Its `type` is inferred as a string.
const $meta = { type: "k8s.any.v1", identity: "a" }
const literal: k8s.EntityMeta = { type: "k8s.cluster.v1", identity: "a" }

const subnet: k8s.Subnet = { $meta, type: "ipv4", baseAddress: "10.0.0.0", prefixLength: 8 }
const address: k8s.Address = { $meta, type: "ipv4", value: "10.0.0.1", subnet, asSubnet: subnet }
const metadata: Record<string, unknown> = { undotted: 1 }
const endpoint: k8s.L4Endpoint = {
  $meta,
  metadata,
  level: 4,
  type: "ipv4",
  address,
  port: 1,
  protocol: "tcp",
}
const file: k8s.FileEntity = { $meta, meta: { name: "a" }, content: { type: "embedded", value: "" } }
const remote: k8s.FileEntity = { ...file, content: { type: "remote", endpoint: some<k8s.L7Endpoint>() } }
const quirks: k8s.ClusterQuirks = { externalServiceType: "LoadBalancer" }
const cluster: k8s.Cluster = {
  $meta,
  id: "a",
  connectionId: "a",
  name: "a",
  kubeconfig: file,
  apiEndpoints: [endpoint],
  endpoints: [endpoint, k8s.parseEndpoint("a")],
  externalIps: [address],
  quirks,
  metadata,
}
const base = { $meta, clusterId: "a", clusterName: "a", apiVersion: "v1", kind: "Secret" }
const names = { name: "a", namespace: "a", uid: "a" }
const home: k8s.NamespaceEntity = { ...base, isNamespaced: false, metadata: names }
const object: k8s.NamespacedResourceEntity = { ...base, isNamespaced: true, metadata: names }
const service: k8s.ServiceEntity = { ...object, endpoints: [endpoint] }
const workload: k8s.WorkloadEntity = { ...object, service, spec: { template: { spec: { containers: [] } } } }
const accessPoint: k8s.AccessPoint = {
  $meta,
  gateway: { $meta, implRef: { package: "a", data: {} }, endpoints: [], clientAuth: { ca: [] } },
  tlsIssuers: [],
  dnsProviders: [],
  proxied: false,
}
const terminal: k8s.UnitTerminal = {
  name: "a",
  meta: { title: "a" },
  spec: { image: "a", command: [], files: { file, remote } },
}

// It passes them in.
const namespace = k8s.Namespace.for(home, cluster)
k8s.Namespace.create("a", { cluster: { ...k8s.clusterFromKubeconfig(), $meta: literal, quirks } })
k8s.Secret.for(object, cluster)
k8s.Service.for(service, cluster)
k8s.Deployment.for(workload, cluster).createTerminal("a", {}, [], terminal.spec)
k8s.Deployment.create("a", { namespace, route: { type: "http", accessPoint } })
k8s.getEmbeddedSecretFileContent(cluster.kubeconfig)
k8s.getEntityId({ $meta })
k8s.l4EndpointToString(k8s.requireBestEndpoint([k8s.parseEndpoint("a:1", 4), endpoint], cluster))
k8s.mergeAddresses([k8s.parseAddress("10.0.0.2"), address])
const normalized = { ...some<k8s.NormalizedNetworkPolicyArgs>(), cluster }
new k8s.NativeNetworkPolicy("a", normalized)
k8s.networkPolicyMediator.call({ package: "a", data: {} }, { name: "a", args: normalized })

// It keeps what we give under the same names.
const web = some<k8s.Deployment>()
export const kept: {
  clusters: Input<k8s.Cluster>[]
  home: Output<k8s.NamespaceEntity>
  object: Output<k8s.NamespacedResourceEntity>
  workload: Output<k8s.WorkloadEntity>
  endpoints: Output<k8s.ServiceEndpoint[]>
  terminal: Output<k8s.UnitTerminal>
  file: Output<k8s.FileEntity | undefined>
  meta: Output<k8s.EntityMeta>
  member: unknown
} = {
  clusters: [namespace.cluster, k8s.clusterFromKubeconfig(), some<k8s.NamespaceArgs>().cluster],
  home: namespace.entity,
  object: some<k8s.Workload>().entity,
  workload: web.entity,
  endpoints: web.service.apply(it => it.endpoints),
  terminal: web.terminal,
  file: web.terminal.apply(it => it.spec.files?.["/kubeconfig"]),
  meta: web.entity.apply(it => it.$meta),
  member: k8s.parseEndpoint("a").metadata.undotted,
}

// It reads the spec of each kind.
export const counts: Output<number>[] = [
  web.entity.spec.replicas,
  some<k8s.StatefulSet>().entity.spec.replicas,
  some<k8s.DaemonSet>().entity.spec.minReadySeconds,
  some<k8s.Job>().entity.spec.backoffLimit,
  some<k8s.CronJob>().entity.spec.backoffLimit,
]

// It has a kind of its own.
export abstract class Backup extends k8s.NamespacedResource {
  abstract get entity(): Output<k8s.NamespacedResourceEntity>
}
