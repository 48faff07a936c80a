// What Highstate's console shows for a cluster: a terminal, and a worker that watches resources.
import type { Input, Output } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"
import { commonNamespace } from "../core/common-namespace"
import type { Namespace } from "../core/namespace"
import type { NamespacedResource } from "../core/resource"
import { ClusterAccessScope } from "../core/scope"
import { images } from "../images"
import type { Exact, UnitTerminal } from "../native"
import { managementTerminal } from "../native"
import { cross } from "../runtime/bridge"
import { compute, settle } from "../runtime/inputs"
import { asInput, toOutput, toSecretOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import { getClusterKubeconfigContent } from "./kubeconfig"

/** A container for Highstate to run beside a unit. */
export type UnitWorker = { name: string; image: string; params: Record<string, unknown> }

const MONITOR_RULE = {
  apiGroups: ["", "apps"],
  resources: ["deployments", "statefulsets", "services", "pods"],
  verbs: ["get", "list", "watch"],
}

/** A terminal with kubectl and helm set up for a cluster. It registers nothing, and is a secret. */
export function createK8sTerminal(kubeconfig: Input<string>): Output<Exact<UnitTerminal>> {
  return toSecretOutput(cross(managementTerminal, { image: images["terminal-kubectl"].image, kubeconfig }))
}

/** A worker that reports the status of `resources`. It makes a scope named `monitor`, so call it once. */
export function createMonitorWorker(
  namespace: Input<Namespace>,
  resources: InputArray<NamespacedResource>,
): Promise<Output<UnitWorker>>
/** @deprecated Pass the namespace first. */
export function createMonitorWorker(resources: InputArray<NamespacedResource>): Promise<Output<UnitWorker>>
export async function createMonitorWorker(
  first: Input<Namespace> | InputArray<NamespacedResource>,
  second?: InputArray<NamespacedResource>,
): Promise<Output<UnitWorker>> {
  const resources = second ?? (first as InputArray<NamespacedResource>)
  const namespace = second ? (first as Input<Namespace>) : asInput(commonNamespace(resources))
  const { cluster } = new ClusterAccessScope("monitor", { namespace, rule: MONITOR_RULE })
  const params = {
    kubeconfig: getClusterKubeconfigContent(cluster),
    resources: compute(resources, all => all.map(({ entity }) => entity)),
  }
  return toOutput(
    settle({ name: "monitor", image: images["worker.k8s-monitor"].image, params }) as Pending<UnitWorker>,
  )
}
