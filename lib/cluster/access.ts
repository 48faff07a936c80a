// Credentials that expire, and what credentials may do.

import type { Input, Output } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type {
  AccessQuestion,
  IssuedKubeconfig,
  IssueKubeconfigOptions,
  LiveCallOptions,
  LiveCluster,
} from "../native"
import * as native from "../native"
import type { InputOptions } from "../runtime/calls"
import { discreetly, resolveNow, settleOptions } from "../runtime/calls"
import { chain, isPlain } from "../runtime/inputs"
import { toSecretOutput } from "../runtime/outputs"

/** The options of `issueKubeconfig`, each of which may be an Input. */
export type IssueKubeconfigArgs = InputOptions<IssueKubeconfigOptions>

/**
 * A kubeconfig for a ServiceAccount, whose token expires. Pulumi does not know that the result is a
 * secret, so a program that exports it must pass an Input, or wrap it in `pulumi.secret`.
 *
 * The token comes from the TokenRequest API. `expiresAt` is what the server granted, which may be less than was asked.
 */
export function issueKubeconfig(options: IssueKubeconfigOptions): Promise<IssuedKubeconfig>
/** The same from Inputs, as a secret. Each run in which they are known issues a new token. */
export function issueKubeconfig(args: IssueKubeconfigArgs): Output<IssuedKubeconfig>
export function issueKubeconfig(
  args: IssueKubeconfigArgs,
): Promise<IssuedKubeconfig> | Output<IssuedKubeconfig> {
  if (isPlain<IssueKubeconfigOptions>(args)) return CallSite.follow(() => native.issueKubeconfig(args))
  const resolved = settleOptions<IssueKubeconfigOptions>(args)
  return toSecretOutput(chain(resolved, options => discreetly(args, () => native.issueKubeconfig(options))))
}

/**
 * Whether the cluster's user may do something, as the server's authorizer sees it.
 *
 * `resource` is written as for kubectl: `deployments`, `deploy`, `deployments.apps` or `pods/log`. A resource that the
 * server lacks is an error, so that a typo does not pass for a denial. That lookup needs Kubernetes 1.30, and is
 * skipped if you give `group`. Without `namespace` the question is about all namespaces, whatever the context says.
 */
export function canI(
  cluster: Input<LiveCluster>,
  question: InputOptions<AccessQuestion>,
  options?: LiveCallOptions,
): Promise<boolean> {
  return CallSite.follow(async () => {
    const args = await resolveNow<{ cluster: LiveCluster; question: AccessQuestion }>(
      "canI",
      { cluster, question },
      options,
    )
    return discreetly({ question }, () => native.canI(args.cluster, args.question, options))
  })
}
