// A package of Highstate's gives us its entities and takes ours, with no cast.
import type { Input, Output } from "@pulumi/pulumi"
import * as k8s from "highstate-k8s-native"
import type { resolveDynamicEndpoint } from "highstate-k8s-native/impl/dynamic-endpoint-resolver"
import type { createGatewayRoute } from "highstate-k8s-native/impl/gateway-route"
import type { createCertificate } from "highstate-k8s-native/impl/tls-certificate"
import * as units from "highstate-k8s-native/units"
import type * as highstate from "./highstate.js"

declare function some<T>(): T
declare function takes<T>(...values: Input<T>[]): void
type Result<F extends (...args: never[]) => unknown> = Awaited<ReturnType<F>>

const cluster = some<highstate.Cluster>()
const object = some<highstate.NamespacedResource>()
const endpoint = some<highstate.L4Endpoint>()
const accessPoint = some<highstate.AccessPoint>()

// What we take.
const namespace = k8s.Namespace.createOrGet("a", { cluster, existing: some<highstate.Namespace>() })
k8s.Namespace.createOrPatch("a", { cluster, resource: object })
k8s.Namespace.for(some<highstate.Namespace>(), cluster)
k8s.Namespace.forAsync(some<Output<highstate.Namespace>>(), cluster)
k8s.Secret.for(object, cluster)
k8s.Service.for(some<highstate.Service>(), cluster)
k8s.StatefulSet.for(some<highstate.StatefulSet>(), cluster)
k8s.Workload.createOrPatchGeneric("a", {
  namespace: some<k8s.Namespace>(),
  defaultType: "Deployment",
  existing: some<highstate.Workload | undefined>(),
  container: { allowedEndpoints: [endpoint] },
  route: { type: "http", accessPoint },
}).apply(it => it.createTerminal("a", {}, [], { files: some<highstate.Terminal>().spec.files }))
new k8s.ClusterAccessScope("a", { namespace, resources: some<highstate.Resource[]>() })
k8s.getEmbeddedSecretFileContent(some<highstate.File>())
units.reducedAccessCluster({
  name: "a",
  inputs: { k8sCluster: cluster, namespace: some<highstate.Namespace>() },
})
takes<k8s.EntityMeta>(some<highstate.Meta>())
takes<k8s.UnitTerminal>(some<highstate.Terminal>())
takes<k8s.Exact<k8s.Cluster>>(cluster)
takes<k8s.Exact<k8s.AccessPoint>>(accessPoint)
takes<k8s.Exact<k8s.L3Endpoint>>(some<highstate.L3Endpoint>())

// What we give.
takes<highstate.Meta>(some<k8s.EntityMeta>())
takes<highstate.Cluster>(
  some<k8s.Namespace>().cluster,
  some<k8s.Chart>().workloads.apply(([it]) => it.cluster),
  some<Required<k8s.Namespace>>().portForwardCluster ?? cluster,
  some<k8s.ClusterAccessScope>().cluster,
  some<k8s.NormalizedNetworkPolicyArgs>().cluster,
  k8s.validateCluster(object, cluster),
  k8s.clusterFromKubeconfig(),
  k8s.clusterFromKubeconfig({ kubeconfig: some<Output<string>>() }),
  k8s.discoverCluster(),
  some<Result<typeof units.existingCluster>>().k8sCluster,
)
takes<highstate.Namespace>(some<k8s.Namespace>().entity)
takes<highstate.NamespacedResource>(
  some<k8s.Secret>().entity,
  some<k8s.ConfigMap>().entity,
  some<k8s.PersistentVolumeClaim>().entity,
  some<k8s.Certificate>().entity,
  some<k8s.Gateway>().entity,
)
takes<highstate.Service>(some<k8s.Service>().entity)
takes<highstate.Workload>(
  some<k8s.Workload>().entity,
  some<k8s.Deployment>().entity,
  some<k8s.DaemonSet>().entity,
  some<k8s.Job>().entity,
  some<k8s.CronJob>().entity,
)
takes<highstate.StatefulSet>(some<k8s.StatefulSet>().entity)
takes<highstate.Terminal>(
  some<k8s.Workload>().terminal,
  some<k8s.Workload>().logsTerminal,
  some<k8s.Workload>().createTerminal("a", {}, []),
  k8s.createK8sTerminal(""),
  ...some<k8s.Workload>().terminals,
  ...some<Result<typeof units.reducedAccessCluster>>().$terminals,
)
takes<highstate.Terminal[]>(some<k8s.Chart>().terminals)
takes<highstate.L4Endpoint[]>(
  some<k8s.Service>().endpoints,
  k8s.parseEndpoints([], 4),
  k8s.mergeEndpoints([endpoint]),
)
takes<highstate.L4Endpoint>(
  k8s.requireBestEndpoint([endpoint], cluster),
  k8s.l3EndpointToL4("a", 1),
  k8s.addEndpointMetadata(endpoint, { "team.tier": 1 }),
  some<k8s.PortForward>().endpoint,
  some<Exclude<Result<typeof resolveDynamicEndpoint>, { setup: unknown }>>(),
  [endpoint].filter(it => k8s.isEndpointFromCluster(it, cluster))[0],
)
if (k8s.isEndpointFromCluster(endpoint, cluster)) {
  takes<highstate.L4Endpoint>(endpoint)
  takes<string>(endpoint.metadata["k8s.service"].name)
}
takes<highstate.L3Endpoint[]>(
  some<k8s.Workload>().endpoints,
  some<k8s.Gateway>().endpoints,
  some<k8s.ScriptBundle>().allowedEndpoints,
  some<k8s.GatewayRoute>().endpoints,
  some<Result<typeof createGatewayRoute>>().endpoints,
)
takes<highstate.Address[]>(k8s.detectExternalIps("", "public"), [k8s.parseAddress("")])
takes<highstate.Subnet>(k8s.parseSubnet(""))
takes<highstate.AccessPoint>(k8s.accessPoint({ cluster, gatewayClassName: "a" }))
takes<highstate.TlsIssuer>(some<Result<typeof units.vaultIssuer>>().tlsIssuer)
takes<highstate.TlsCertificate>(
  some<k8s.TlsCertificate>().certificate,
  some<Result<typeof createCertificate>>().certificate,
)

// @ts-expect-error A name without a version is no type of an entity.
takes<k8s.EntityMeta>({ type: "k8s.secret", identity: "" })
// @ts-expect-error What arguments take is looser than Highstate's.
takes<highstate.Cluster>(some<k8s.Cluster>())
