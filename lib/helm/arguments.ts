import type { helm } from "@pulumi/kubernetes"
import type { Input } from "@pulumi/pulumi"
import type { InputArray, NamespaceLike } from "../core/common"
import type { Namespace } from "../core/namespace"
import type { ChartRouteArgs, InputRecord } from "../gateway/route-arguments"
import type { SharedGateway } from "../gateway/shared-gateway"
import type { ServiceArgs } from "../kinds/service-spec"
import type { AccessPoint, ChartManifest, Cluster, JsonPatchOperation } from "../native"
import type { NetworkPolicyArgs } from "../policy/arguments"
import type { WorkloadTerminalArgs } from "../workload/arguments"

/** What the user of a program may change of its chart. Other keys are ignored. */
export type ChartOverrides = {
  /** Merged over the chart's `values`, as `resolveChartValues` does it. One secret makes all the values secret. */
  values?: Input<Record<string, unknown>>
  /** Applied in order, after the merge. */
  patches?: Input<JsonPatchOperation[]>
  /** Changes to the main Service. The chart's own `service` wins. */
  service?: Input<Partial<ServiceArgs> | Record<string, unknown>>
  /**
   * Whether the main Service is exposed outside the cluster. It wins over `service.external`. By default the
   * Service keeps the type that the chart gives it.
   */
  external?: Input<boolean>
}

/**
 * The arguments of a `Chart`. Those of Pulumi's `helm.v4.Chart`, such as `name`, `values` and `skipCrds`, are passed
 * on, except `version` and `repositoryOpts`. Pulumi assets among the `values` stay assets.
 */
export type ChartArgs = Omit<helm.v4.ChartArgs, "chart" | "version" | "repositoryOpts" | "namespace"> & {
  /** Where the chart is installed. It also supplies the cluster and the provider. */
  namespace: Input<Namespace>
  /** The chart to install. */
  chart: ChartManifest
  /** The overrides of the program's user. */
  args?: ChartOverrides | (ChartOverrides & Record<string, unknown>) | object
  /**
   * Changes to the main Service. `args.service`, this and `args.external` are merged in that order, and laid over the
   * Service that the chart renders.
   *
   * - Labels and annotations are added to the chart's.
   * - `type` and `externalIPs` stay the chart's until `type` or `external` is given. Then both are replaced, so
   *   `external: false` makes a ClusterIP.
   * - Any other member of the spec, such as `ports`, replaces the chart's as a whole.
   */
  service?: Partial<ServiceArgs>
  /** The name of the main Service. The default is the Pulumi name. */
  serviceName?: string
  /** One route, which has the key `default`. */
  route?: Input<ChartRouteArgs | undefined>
  /** Publishes the chart's Services. Each route is named `{chart}-{key}`. */
  routes?: InputRecord<ChartRouteArgs> | InputArray<ChartRouteArgs>
  /** The access point of a route that names none. */
  accessPoint?: Input<AccessPoint> | Input<SharedGateway>
  /** The port of a route that names none, by number or by name. */
  servicePort?: Input<number | string>
  /** A policy for the chart's namespace. Without a selector, it covers every pod there. */
  networkPolicy?: Input<Omit<NetworkPolicyArgs, "namespace">>
  /** More such policies. The policies are named `{chart}`, `{chart}-1` and so on. */
  networkPolicies?: Input<(Omit<NetworkPolicyArgs, "namespace"> & { namespace?: Input<Namespace> })[]>
  /** The terminal of every workload. */
  terminal?: Input<WorkloadTerminalArgs>
  /** @deprecated The namespace supplies the cluster. */
  cluster?: Input<Cluster>
}

/** @deprecated Give a `Namespace`, and no cluster. */
export type OlderChartArgs = Omit<ChartArgs, "namespace"> & {
  namespace: Input<NamespaceLike>
  cluster: Input<Cluster>
}
