// A Service's port, on loopback.

import type { Input } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type {
  Exact,
  ForwardTarget,
  L3Endpoint,
  L4Endpoint,
  LiveCluster,
  PortForwardOptions,
  PortListener,
} from "../native"
import * as native from "../native"
import type { InputOptions } from "../runtime/calls"
import { discreetly, resolveNow } from "../runtime/calls"

/** A listening port-forward. It does not keep the process alive. */
export interface PortForward {
  /** `127.0.0.1`. It listens on `::1` too, and on nothing else. */
  readonly host: string
  /** The local port. */
  readonly port: number
  /** The host and the port, as an endpoint. */
  readonly endpoint: Exact<L4Endpoint>
  /** Why the latest connection that failed did so. Its client sees only a reset. */
  readonly lastError: string | undefined
  /** Ends every connection, and resolves once the port is free. */
  close(): Promise<void>
}

const HOST = "127.0.0.1"

/** A program may keep only the port's number, and the collector must not take the listener for that. */
const open = new Set<PortListener>()

/**
 * Forwards a port on loopback to a ready pod of a Service, and to another when that is replaced. It resolves
 * once there is such a pod, and lasts until it is closed, the signal aborts or the calling thread ends.
 *
 * - It listens on `127.0.0.1` and `::1`, where every user of the machine can connect.
 * - Each connection looks for a ready pod, and waits for one up to `timeoutSeconds`. It ends when its pod does. A
 *   connection that fails is reset, and `lastError` says why.
 * - The user needs `get` on the Service, `list` on pods, and `create` on `pods/portforward`. A created Namespace's
 *   `portForwardCluster` has these. Before Kubernetes 1.35, `get` can stand in for `create`.
 * - It uses SPDY, or a WebSocket where SPDY is refused. A WebSocket needs `get` on `pods/portforward`, and from 1.35
 *   `create` as well. It cannot tell the pod that the client has finished sending, so five seconds of silence after
 *   that end the connection.
 *
 * @param target One of a Service's `endpoints`, or `{ service, namespace, port }`.
 */
export function portForward(
  cluster: Input<LiveCluster>,
  target: Input<ForwardTarget> | InputOptions<Exclude<ForwardTarget, L3Endpoint>>,
  options?: PortForwardOptions,
): Promise<PortForward> {
  return CallSite.follow(async () => {
    const args = await resolveNow<{ cluster: LiveCluster; target: ForwardTarget }>(
      "portForward",
      { cluster, target },
      options,
    )
    const listener = await discreetly({ target }, () =>
      native.portForward(args.cluster, args.target, options),
    )
    const signal = options?.signal
    const close = (): Promise<void> => {
      open.delete(listener)
      signal?.removeEventListener("abort", close)
      return listener.close()
    }
    open.add(listener)
    signal?.addEventListener("abort", close)
    if (signal?.aborted) await close()

    const { port } = listener
    return {
      host: HOST,
      port,
      endpoint: native.parseEndpoint(`${HOST}:${port}`, 4),
      get lastError() {
        return listener.lastError ?? undefined
      },
      close,
    }
  })
}
