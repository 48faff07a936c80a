import type { Input } from "@pulumi/pulumi"
import { Namespace } from "../core/namespace"
import { ClusterAccessScope } from "../core/scope"
import { ConfigMap } from "../kinds/config-map"
import type { Cluster, CoreDnsArgs, CoreDnsPlan } from "../native"
import { corednsPlan, corefileToSend, kubeApiEnvironment } from "../native"
import { cross } from "../runtime/bridge"
import { dig, within } from "../runtime/inputs"
import { toOutput } from "../runtime/outputs"
import { clusterFacts, settleCluster, targetOf } from "../runtime/provider"
import { Workload } from "../workload/workload"
import type { ClusterOutputs, ClusterUnitContext } from "./context"
import { checkContext, handOn } from "./context"

const NAME = "coredns"

/**
 * Installs CoreDNS in `kube-system`, behind the Service `kube-dns`.
 *
 * The version is 1.14.6. By default it runs two replicas on different Linux nodes, control planes included.
 *
 * The Corefile is that of `@highstate/k8s` to the byte, and a deployed one that differs only in white space is
 * kept. A change to it, such as a new `clusterDomain`, replaces the ConfigMap and rolls the pods. Text that
 * would change the Corefile's meaning is refused.
 *
 * **Compared with `@highstate/k8s`.** Text that would change the meaning of the Corefile is refused.
 */
export async function coreDns(context: ClusterUnitContext<CoreDnsArgs>): Promise<ClusterOutputs> {
  const about = checkContext("coredns", context, ["k8sCluster"])
  const cluster = context.inputs.k8sCluster
  const clusterDomain =
    context.args?.clusterDomain ?? dig(clusterFacts(cluster, "clusterDomain"), "clusterDomain")
  const plan = (
    await cross(
      corednsPlan,
      { args: within(context.args ?? {}, args => ({ ...args, clusterDomain })) },
      { about },
    )
  ).value
  const environment = plan.useExternalKubeApi
    ? toOutput(await cross(kubeApiEnvironment, clusterFacts(cluster, "apiEndpoints"), { about }))
    : undefined

  const namespace = Namespace.get("kube-system", { name: "kube-system", cluster })
  const config = ConfigMap.create(NAME, { namespace, data: { Corefile: corefileFor(cluster, plan) } })
  const { serviceAccountName } = new ClusterAccessScope(NAME, {
    namespace,
    rules: plan.rules,
    clusterWide: true,
    allowOriginNamespace: false,
  })
  Workload.createOrPatchGeneric(NAME, {
    ...plan.workload,
    namespace,
    existing: undefined,
    template: { metadata: { labels: plan.podLabels }, spec: { ...plan.pod, serviceAccountName } },
    container: { ...plan.container, environment, volumeMount: { ...plan.mount, volume: config } },
  })
  return handOn(cluster)
}

async function corefileFor(cluster: Input<Cluster>, { data }: CoreDnsPlan): Promise<string> {
  const observer = (await targetOf(await settleCluster(cluster)))?.observer
  const seen = await observer?.get({ apiVersion: "v1", kind: "ConfigMap", namespace: "kube-system" }, NAME)
  const deployed = (seen?.found?.data as typeof data | undefined)?.Corefile
  return corefileToSend({ asked: data.Corefile as string, deployed })
}
