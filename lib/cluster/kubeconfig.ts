// Into a cluster entity from a kubeconfig, and back out.
import type { Input, Output } from "@pulumi/pulumi"
import { containsUnknowns, unknown } from "@pulumi/pulumi"
import type { Cluster, ClusterFromKubeconfigOptions, Exact, FileEntity } from "../native"
import * as native from "../native"
import { cross } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { isPlain, omit, pick, settle } from "../runtime/inputs"
import { toSecretOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"

/** The options of `clusterFromKubeconfig`, each of which may be an Input. */
export type ClusterFromKubeconfigArgs = {
  [Key in keyof ClusterFromKubeconfigOptions]: InputOption<
    Exclude<ClusterFromKubeconfigOptions[Key], undefined>
  >
}

type InputOption<T> = [T] extends [(infer Item)[]] ? Input<Input<Item>[]> : Input<T>

const SOURCES = ["path", "kubeconfig", "context"] as const

/**
 * The cluster entity for a kubeconfig, read as kubectl reads it. With neither `path` nor `kubeconfig` it
 * follows `KUBECONFIG`, then `~/.kube/config`. It opens no connection and runs no exec plugin.
 */
export function clusterFromKubeconfig(options?: ClusterFromKubeconfigOptions): Exact<Cluster>
/**
 * The same for a kubeconfig that is an Output, such as a managed cluster's. The result is a secret.
 * Give `name` and `id`, and a first preview can list the cluster's objects before the cluster exists.
 */
export function clusterFromKubeconfig(args: ClusterFromKubeconfigArgs): Output<Exact<Cluster>>
export function clusterFromKubeconfig(
  args: ClusterFromKubeconfigArgs = {},
): Exact<Cluster> | Output<Exact<Cluster>> {
  if (isPlain<ClusterFromKubeconfigOptions>(args)) return native.clusterFromKubeconfig(args)
  return toSecretOutput(fromInputs(args))
}

/** @internal Falling back on this machine's own kubeconfig would deploy to the wrong cluster. */
export function refuseEmptySources<T extends Record<string, unknown>>(
  args: ClusterFromKubeconfigArgs,
  resolved: T,
): T {
  const empty = SOURCES.find(key => args[key] && resolved[key] == null)
  if (empty) throw refusal(`${empty}: its Output resolved to nothing`, "INVALID_KUBECONFIG")
  return resolved
}

async function fromInputs(args: ClusterFromKubeconfigArgs): Pending<Exact<Cluster>> {
  const resolved = await settle(args as Record<string, unknown>, { partial: true })
  if (!resolved.known) return resolved.asUnknown()
  const options = refuseEmptySources(args, resolved.value)
  const hidden = Object.keys(options).filter(key => containsUnknowns(options[key]))
  const { cluster, unknown: members } = native.partialCluster({
    options: omit(options, hidden),
    unknown: hidden,
  })
  return resolved.with({ ...cluster, ...Object.fromEntries(members.map(key => [key, unknown])) })
}

/** The text of a cluster's kubeconfig, as a secret. */
export function getClusterKubeconfigContent(cluster: Input<Cluster>): Output<string> {
  return toSecretOutput(cross(native.kubeconfigText, pick(cluster, "kubeconfig")))
}

/** The text of a file whose content is embedded, as a secret. */
export function getEmbeddedSecretFileContent(file: Input<FileEntity>): Output<string> {
  return toSecretOutput(cross(native.fileText, pick(file, "content")))
}
