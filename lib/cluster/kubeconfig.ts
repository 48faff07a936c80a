// Into a cluster entity from a kubeconfig, and back out.

import type { Input } from "@pulumi/pulumi"
import { containsUnknowns, Output, unknown } from "@pulumi/pulumi"
import { announcing } from "../core/safe-defaults"
import type { Cluster, ClusterFromKubeconfigOptions, Exact, FileEntity } from "../native"
import * as native from "../native"
import { cross } from "../runtime/bridge"
import { discreetly } from "../runtime/calls"
import { refusal } from "../runtime/errors"
import { isPlain, omit, pick, settle } from "../runtime/inputs"
import { toSecretOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"

/** The options of `clusterFromKubeconfig`, each of which but `safeDefaults` may be an Input. */
export type ClusterFromKubeconfigArgs = {
  [Key in keyof ClusterFromKubeconfigOptions]: Key extends "safeDefaults"
    ? boolean
    : InputOption<Exclude<ClusterFromKubeconfigOptions[Key], undefined>>
}

type InputOption<T> = [T] extends [(infer Item)[]] ? Input<Input<Item>[]> : Input<T>

const SOURCES = ["path", "kubeconfig", "context"] as const

/**
 * The cluster entity for a kubeconfig, read as kubectl reads it. With neither `path` nor `kubeconfig` it
 * follows `KUBECONFIG`, then `~/.kube/config`. It opens no connection and runs no exec plugin.
 *
 * **Sources.** `path` is relative to the working directory. It may start with `~/`, or be a pipe such as
 * `/dev/stdin`. `kubeconfig` is YAML or JSON, and cannot be given with `path`. Of the files in `KUBECONFIG`, the first
 * to set `current-context` or to define a name wins, and missing ones are skipped. `currentContext` of
 * `highstate-k8s-native/native` shows which context would be used, without its credentials.
 *
 * **What the provider gets.** It gets the kubeconfig byte for byte (UTF-16 is decoded), unless the chosen context is
 * not its file's `current-context`, its entries come from several files, or they have a relative path. Then it gets one
 * line of JSON with only that context, cluster and user, unknown fields included. Relative paths start at the folder
 * of the file that defines the entry, or at the working directory for `kubeconfig` text.
 *
 * - `certificate-authority`, `client-certificate` and `client-key` are inlined as `*-data`, unless that is set. A file
 *   that is empty or cannot be read is an error.
 * - A relative `tokenFile` is inlined as `token`. As in kubectl it wins over a `token` beside it, which serves if the
 *   file cannot be read. An absolute one is kept, since the token may rotate.
 * - An `exec.command` that is a relative path is made relative to the working directory.
 *
 * **Errors** show names, paths and line numbers, and nothing else of the file. The `code` is `INVALID_KUBECONFIG` for a
 * fault in the kubeconfig, and `LIMIT_EXCEEDED` past a limit.
 *
 * **Differences from kubectl.** The reference is `kubectl config view --minify --raw`, version 1.34. As there, a bare
 * `no` or `1.30` is not a string, a fault in an unused entry is a fault of the file, only the first YAML document
 * counts, and a server without a scheme is plain HTTP.
 *
 * - Refused only here: a context without a cluster, a `server` that is missing or no HTTP or HTTPS URL, a `#` right
 *   after a closing quote, and tabs that indent `[...]` or `{...}` inside block YAML.
 * - Read only here, so that it is the provider that fails: `%YAML 1.2`, a leading `...`, two byte order marks, a tab
 *   before JSON or on a line after it, a line break between a key and its colon, a `?` in a bare string inside
 *   brackets, a dot in an anchor's name, a malformed `!!timestamp`, `0b-1` as a string, and a numeric key of 2^63 or more.
 * - U+0085 inside a string is kept, where kubectl reads a line break.
 * - On Windows the home folder is `HOME`, then `USERPROFILE`. `HOMEDRIVE` and `HOMEPATH` are not searched.
 *
 * **Compared with `@highstate/k8s`.** The components refuse a cluster with an empty kubeconfig. They now accept a
 * kubeconfig that is `embedded` or binary, and a cluster without `endpoints` or `externalIps`. Content that lacks
 * its `embedded-secret` wrapper is used as given, where the original deployed with the machine's own kubeconfig.
 * An older cluster, with a string `kubeconfig`, with `cni` or without `connectionId`, still works, and so does
 * `cluster` beside a namespace's name. Prefer this function and a `Namespace`.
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
  return announcing(args, () => toSecretOutput(fromInputs(args)))
}

/** @internal Falling back on this machine's own kubeconfig would deploy to the wrong cluster. */
export function refuseEmptySources<T extends Record<string, unknown>>(
  args: ClusterFromKubeconfigArgs,
  resolved: T,
): T {
  if (Output.isInstance(args)) throw refusal("expected an object of options; its members may be Inputs")
  const empty = SOURCES.find(key => args[key] && resolved[key] == null)
  if (empty) throw refusal(`${empty}: its Output resolved to nothing`, "INVALID_KUBECONFIG")
  return resolved
}

async function fromInputs(args: ClusterFromKubeconfigArgs): Pending<Exact<Cluster>> {
  const resolved = await settle(args as Record<string, unknown>, { partial: true })
  if (!resolved.known) return resolved.asUnknown()
  const options = refuseEmptySources(args, resolved.value)
  const hidden = Object.keys(options).filter(key => containsUnknowns(options[key]))
  const { cluster, unknown: members } = await discreetly(args, () =>
    native.partialCluster({
      options: omit(options, hidden),
      unknown: hidden,
    }),
  )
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
