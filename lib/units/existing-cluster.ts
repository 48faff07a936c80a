import { core, Provider } from "@pulumi/kubernetes"
import type { Input, Output } from "@pulumi/pulumi"

import { createK8sTerminal } from "../cluster/console"
import { discoverCluster } from "../cluster/discovery"
import type {
  Cluster,
  EndpointStatusFields,
  Exact,
  ExistingClusterArgs,
  ExistingClusterPlan,
  UnitTerminal,
} from "../native"
import { existingClusterOutputs, existingClusterPlan } from "../native"
import { cross } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { chain, dig } from "../runtime/inputs"
import { toOutput, toSecretOutput } from "../runtime/outputs"
import type { ClusterOutputs, UnitContext } from "./context"
import { checkContext } from "./context"

/** What `existingCluster` is given. */
export type ExistingClusterContext = UnitContext<ExistingClusterArgs> & {
  /** The kubeconfig, as an object or as text. Its current context is used. */
  secrets: { kubeconfig: Input<Record<string, unknown> | string> }
}

/** What `existingCluster` returns. */
export type ExistingClusterOutputs = ClusterOutputs & {
  /** The terminal that Highstate offers, with kubectl set up. */
  $terminals: Output<Exact<UnitTerminal>>[]
  /** What Highstate shows on the instance. */
  $statusFields: Output<EndpointStatusFields & { clusterId: string }>
}

/**
 * Describes a cluster that was set up elsewhere. It asks the cluster about itself, in a preview too.
 *
 * It uses the current context of the secret `kubeconfig`, and gives each question 30 seconds. It lists the
 * nodes, and reads the DaemonSet `kube-system/cilium`. If that exists, the cluster's policies are Cilium's. If
 * the read fails, the unit warns and the policies are native ones. The lists in `args` are empty by default.
 *
 * **Compared with `@highstate/k8s`.** It takes its API endpoint from the current context, on port 443 by default.
 * Every unit refuses a misspelt argument.
 */
export async function existingCluster(context: ExistingClusterContext): Promise<ExistingClusterOutputs> {
  const about = checkContext("existing-cluster", context, [])
  const { name, args, secrets } = context
  if (!secrets?.kubeconfig) throw refusal(`${about}: secrets.kubeconfig: is required`)

  const plan = await cross(existingClusterPlan, { args, kubeconfig: secrets.kubeconfig }, { about })
  const found = await chain(plan, known => inspect(name, known))
  const kubeconfig = toSecretOutput(dig<string>(plan, "kubeconfig"))
  const provider = new Provider(name, { kubeconfig })
  const system = core.v1.Namespace.get("kube-system", "kube-system", { provider })

  const facts = {
    name,
    args,
    kubeconfig,
    id: dig(system, "metadata", "uid"),
    detectedIps: found.member("externalIps"),
    hasCilium: found.map(cluster => Boolean(cluster.networkPolicyImplRef)),
  }
  const outputs = cross(existingClusterOutputs, facts, { about })
  return {
    k8sCluster: toSecretOutput(dig<Exact<Cluster>>(outputs, "cluster")),
    $terminals: [createK8sTerminal(kubeconfig)],
    // An id and addresses, which are no secret for standing beside the kubeconfig.
    $statusFields: toOutput(outputs.then(all => all.map(({ statusFields }) => statusFields).revealed())),
  }
}

/** The id is not asked here: existing stacks have it from a read, which is a resource of theirs. */
function inspect(name: string, { kubeconfig, internalIpsPolicy }: ExistingClusterPlan): Promise<Cluster> {
  const autoDetectExternalIps = internalIpsPolicy !== undefined
  return discoverCluster({ kubeconfig, name, id: name, autoDetectExternalIps, internalIpsPolicy })
}
