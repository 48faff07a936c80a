import { core, Provider } from "@pulumi/kubernetes"
import type { Input, Output } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import { createK8sTerminal } from "../access/highstate"
import type {
  Cluster,
  EndpointStatusFields,
  ExistingClusterArgs,
  ExistingClusterPlan,
  UnitTerminal,
} from "../native"
import { detectCilium, detectExternalIps, existingClusterOutputs, existingClusterPlan } from "../native"
import { cross } from "../runtime/bridge"
import { messageOf, refusal } from "../runtime/errors"
import { chain, dig } from "../runtime/inputs"
import { toOutput, toSecretOutput } from "../runtime/settled"
import type { ClusterOutputs, UnitContext } from "./context"
import { checkContext } from "./context"

/** What `existingCluster` is given. */
export type ExistingClusterContext = UnitContext<ExistingClusterArgs> & {
  /** The kubeconfig, as an object or as text. Its current context is used. */
  secrets: { kubeconfig: Input<Record<string, unknown> | string> }
}

/** What `existingCluster` returns. */
export type ExistingClusterOutputs = ClusterOutputs & {
  $terminals: Output<UnitTerminal>[]
  $statusFields: Output<EndpointStatusFields & { clusterId: string }>
}

/** Describes a cluster that was set up elsewhere. It asks the cluster about itself, in a preview too. */
export async function existingCluster(context: ExistingClusterContext): Promise<ExistingClusterOutputs> {
  const about = checkContext("existing-cluster", context, [])
  const { name, args, secrets } = context
  if (!secrets?.kubeconfig) throw refusal(`${about}: secrets.kubeconfig: is required`)

  const plan = await cross(existingClusterPlan, { args, kubeconfig: secrets.kubeconfig }, { about })
  const found = await chain(plan, known => inspect(known, about))
  const kubeconfig = toSecretOutput(dig<string>(plan, "kubeconfig"))
  const provider = new Provider(name, { kubeconfig })
  const system = core.v1.Namespace.get("kube-system", "kube-system", { provider })

  const facts = {
    name,
    args,
    kubeconfig,
    id: dig(system, "metadata", "uid"),
    detectedIps: found.member("detectedIps"),
    hasCilium: found.member("hasCilium"),
  }
  const outputs = cross(existingClusterOutputs, facts, { about })
  return {
    k8sCluster: toSecretOutput(dig<Cluster>(outputs, "cluster")),
    $terminals: [createK8sTerminal(kubeconfig)],
    // An id and addresses, which are no secret for standing beside the kubeconfig.
    $statusFields: toOutput(outputs.then(all => all.map(({ statusFields }) => statusFields).revealed())),
  }
}

async function inspect({ kubeconfig, internalIpsPolicy }: ExistingClusterPlan, about: string) {
  const detectedIps = internalIpsPolicy && (await detectExternalIps(kubeconfig, internalIpsPolicy))
  const hasCilium = await detectCilium(kubeconfig).catch(error => {
    log.warn(`${about}: network policies will be native ones, not Cilium's: ${messageOf(error)}`)
    return false
  })
  return { detectedIps, hasCilium }
}
