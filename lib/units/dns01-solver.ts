import { Namespace } from "../core/namespace"
import { Mediator } from "../platform/mediator"

/**
 * The contract between `dns01-issuer` and a DNS provider's package. The implementation may put a Secret
 * in `namespace`, and returns the `dns01` member of a cert-manager ACME solver, which may hold Outputs.
 */
export const dns01SolverMediator: Mediator<{ namespace: Namespace }, Record<string, unknown>> = new Mediator(
  "dns01-solver",
  input =>
    (input as { namespace?: unknown } | undefined)?.namespace instanceof Namespace
      ? undefined
      : "namespace must be a Namespace",
  () => undefined,
)
