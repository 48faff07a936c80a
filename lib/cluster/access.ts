// Credentials that expire, and what credentials may do.
import type { Input, Output } from "@pulumi/pulumi"
import type {
  AccessQuestion,
  IssuedKubeconfig,
  IssueKubeconfigOptions,
  LiveCallOptions,
  LiveCluster,
} from "../native"
import * as native from "../native"
import type { InputOptions } from "../runtime/calls"
import { resolveNow, settleOptions } from "../runtime/calls"
import { chain, isPlain } from "../runtime/inputs"
import { toSecretOutput } from "../runtime/outputs"

/** The options of `issueKubeconfig`, each of which may be an Input. */
export type IssueKubeconfigArgs = InputOptions<IssueKubeconfigOptions>

/**
 * A kubeconfig for a ServiceAccount, whose token expires. Pulumi does not know that the result is a
 * secret, so a program that exports it must pass an Input, or wrap it in `pulumi.secret`.
 */
export function issueKubeconfig(options: IssueKubeconfigOptions): Promise<IssuedKubeconfig>
/** The same from Inputs, as a secret. Each run in which they are known issues a new token. */
export function issueKubeconfig(args: IssueKubeconfigArgs): Output<IssuedKubeconfig>
export function issueKubeconfig(
  args: IssueKubeconfigArgs,
): Promise<IssuedKubeconfig> | Output<IssuedKubeconfig> {
  if (isPlain<IssueKubeconfigOptions>(args)) return native.issueKubeconfig(args)
  return toSecretOutput(chain(settleOptions<IssueKubeconfigOptions>(args), native.issueKubeconfig))
}

/** Whether the cluster's user may do something, as the server's authorizer sees it. */
export async function canI(
  cluster: Input<LiveCluster>,
  question: InputOptions<AccessQuestion>,
  options?: LiveCallOptions,
): Promise<boolean> {
  const args = await resolveNow<{ cluster: LiveCluster; question: AccessQuestion }>(
    "canI",
    { cluster, question },
    options,
  )
  return native.canI(args.cluster, args.question, options)
}
