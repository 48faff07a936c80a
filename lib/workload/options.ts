// The arguments that make a workload fit for production.
import type { types } from "@pulumi/kubernetes"
import type { Input } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"

type Probe = types.input.core.v1.Probe
type WithDefaultPort<Action extends { port: unknown }> = Input<
  (Omit<Action, "port"> & Partial<Pick<Action, "port">>) | undefined
>

/**
 * A readiness, liveness or startup probe. Where it names no port, it gets the container's first TCP port.
 *
 * - A path, such as `"/healthz"`, is an HTTP GET.
 * - `true` opens a TCP connection, and a number opens one to that port. `false` is no probe.
 * - A list, such as `["pg_isready", "-q"]`, is a command. No shell reads it.
 * - An object is Kubernetes's own probe, with `port` optional: `{ grpc: {} }`, or
 *   `{ httpGet: { path: "/healthz" }, periodSeconds: 5 }`.
 *
 * The timings are Kubernetes's defaults: every 10 seconds, with a timeout of 1 second, and 3 failures in a row.
 * Containers that are written in `template` take only the full form.
 */
export type ContainerProbe =
  | string
  | number
  | boolean
  | Input<string>[]
  | (Omit<Probe, "httpGet" | "tcpSocket" | "grpc"> & {
      /** An HTTP GET. */
      httpGet?: WithDefaultPort<types.input.core.v1.HTTPGetAction>
      /** A TCP connection. */
      tcpSocket?: WithDefaultPort<types.input.core.v1.TCPSocketAction>
      /** A call to the gRPC health service. */
      grpc?: WithDefaultPort<types.input.core.v1.GRPCAction>
    })

/** A rule of the account's Role, which holds in the workload's namespace only. */
type AccountRule = {
  /** The API groups, such as `["apps"]`. The default is the core group, and is refused for a resource of another. */
  apiGroups?: InputArray<string>
  /** Plurals, such as `"configmaps"` or `"pods/log"`. */
  resources?: InputArray<string>
  /** The default is every object. An empty list or name is refused, because it would open every object too. */
  resourceNames?: InputArray<string>
  /** Such as `"get"`, `"list"` and `"watch"`. */
  verbs: InputArray<string>
}

/** The ServiceAccount that a workload's pods run as. */
export type WorkloadAccountArgs = {
  /** The name of the account to create. The default is the name of the workload's object. `default` is refused. */
  name?: Input<string>
  /**
   * The name of an account in the workload's namespace, to use instead of creating one. `rules` are then granted to
   * every pod that runs as that account.
   */
  existing?: Input<string>
  /**
   * The account's annotations, such as `eks.amazonaws.com/role-arn` or `iam.gke.io/gcp-service-account`. A change
   * rolls the pods, because a cloud's webhook reads them only when a pod is created. It does not rerun a Job.
   */
  annotations?: Input<Record<string, Input<string>>>
  /** The account's labels. The default is none. */
  labels?: Input<Record<string, Input<string>>>
  /**
   * What the pods may do in their namespace. The rules become a Role and a RoleBinding with the name of the
   * workload's object, and Pulumi creates both before the workload. The default is no rights.
   *
   * If the program denies the pods' egress, by `safeDefaults`, `allowTo` or any of this package's policies, rules also
   * make the NetworkPolicy `<name>-api-server`, which allows the API server and nothing else. The pods wait for it
   * only under `safeDefaults`. Set the workload's `networkPolicy.allowKubeApiServer` to decide this yourself.
   */
  rules?: InputArray<AccountRule>
  /**
   * Whether the pods get the account's token for the Kubernetes API. The default is `true` if there are `rules`, and
   * otherwise `false`. A cloud identity does not need this token.
   */
  mountToken?: Input<boolean>
}

/** A HorizontalPodAutoscaler. With no `cpu`, `memory` or `metrics`, it aims at 80% of the requested CPU. */
export type AutoscaleArgs = {
  /** The fewest pods, at least 1. The default is 1. */
  min?: Input<number>
  /** The most pods. */
  max: Input<number>
  /**
   * The average CPU use to aim at: a percentage of the pods' request, such as `70`, or an amount with a unit, such as
   * `"500m"`. A percentage is refused unless the pod, or each container and sidecar, has a CPU request or limit,
   * because the autoscaler could not compute it. The default is 80 if there is no other metric.
   */
  cpu?: Input<number | string>
  /** The average memory use to aim at, in the same forms as `cpu`: `70` or `"1Gi"`. The default is none. */
  memory?: Input<number | string>
  /**
   * Further metrics, as Kubernetes writes them. Here a missing request only draws a warning, so use this form where a
   * LimitRange supplies the requests. The default is none.
   */
  metrics?: InputArray<types.input.autoscaling.v2.MetricSpec>
  /** How fast to scale. By default Kubernetes scales up at once, and down after five minutes. */
  behavior?: Input<types.input.autoscaling.v2.HorizontalPodAutoscalerBehavior>
}

/**
 * A PodDisruptionBudget, with at most one of the two limits. A budget draws a warning if it allows no eviction while
 * the workload has its fewest replicas, because a node drain would then never finish.
 */
export type DisruptionBudgetArgs = {
  /** How many pods may be down at once: a number, or a percentage such as `"25%"`, rounded up. The default is 1. */
  maxUnavailable?: Input<number | string>
  /** How many pods must stay up: a number, or a percentage, rounded up. It takes the place of `maxUnavailable`. */
  minAvailable?: Input<number | string>
  /** The default is `AlwaysAllow`, so that a pod which keeps crashing does not hold up a drain. */
  unhealthyPodEvictionPolicy?: Input<"AlwaysAllow" | "IfHealthyBudget">
}

/**
 * How evenly the scheduler places a workload's pods. `"preferred"` never keeps a pod from starting. `"required"` leaves
 * a pod pending rather than let one node or zone have two pods more than another.
 */
export type SpreadArgs = {
  /**
   * Over nodes. The default is `"preferred"`, which is written as a pod anti-affinity, since a second topology spread
   * constraint would be ignored in a cluster without zones.
   */
  nodes?: Input<"preferred" | "required" | false>
  /**
   * Over the values of the node label `topology.kubernetes.io/zone`. The default is `"preferred"`. With `"required"`,
   * no pod runs on a node that lacks the label.
   */
  zones?: Input<"preferred" | "required" | false>
}

/** What each of the five kinds takes. */
export type AccountOption = {
  /**
   * The account that the pods run as. `{}` creates one with no rights, and a string names an existing one. The
   * default is the namespace's `default` account, without its token.
   *
   * To take over a plain Pulumi ServiceAccount, Role, RoleBinding, autoscaler or budget, add its `type`, `name` and
   * `parent` to the workload's `aliases`. Otherwise an object that exists already is refused, not written over.
   *
   * A patch can only name an existing account. It leaves a new account and `rules` out, with a warning.
   */
  serviceAccount?: Input<WorkloadAccountArgs | string | boolean | undefined>
}

/** What the kinds take whose pods the scheduler is free to place. */
export type SpreadOption = {
  /**
   * Spreads the pods over nodes and zones. `true` prefers both. The default is `false`.
   *
   * A Deployment spreads each revision by itself, so that the pods are still even after a rollout. That needs
   * Kubernetes 1.31. A constraint in `template` for the same topology wins. A patch leaves this out, with a warning.
   */
  spread?: Input<SpreadArgs | boolean | undefined>
}

/** What the kinds with replicas take. `createOrPatchGeneric` ignores each of these for a kind that lacks it. */
export type ReplicaOptions = SpreadOption & {
  /**
   * Makes a HorizontalPodAutoscaler, and leaves the number of pods to it. `replicas` is refused beside it.
   *
   * No update changes the number of pods, including the update that adds `autoscale`. A new workload starts with one
   * pod, and the autoscaler raises that to `min`. When you remove `autoscale`, set `replicas`: that update is applied
   * with `pulumi.com/patchForce` to take the field back. Pulumi deletes the autoscaler last, so it may scale once more.
   * A second `pulumi up` corrects that.
   *
   * A StatefulSet's `persistentVolumeClaims` are those of its first `min` pods. A patch leaves this out, with a
   * warning. The default is no autoscaler.
   */
  autoscale?: Input<AutoscaleArgs | false | undefined>
  /**
   * Makes a PodDisruptionBudget. `true` lets a node drain evict one pod at a time, whatever the number of replicas.
   * A patch leaves this out, with a warning, because a pod under two budgets cannot be evicted. The default is `false`.
   *
   * It selects by the template's labels, so that a canary which shares the name label keeps a budget of its own. While
   * a rollout changes one of them it covers only the new pods, so put a version in `app.kubernetes.io/version`,
   * which it leaves out.
   */
  disruptionBudget?: Input<DisruptionBudgetArgs | boolean | undefined>
}
