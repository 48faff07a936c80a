// A Service's port, on loopback.
import type { Input } from "@pulumi/pulumi"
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
import { resolveNow } from "../runtime/calls"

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
 * once there is such a pod, and lasts until it is closed or the signal aborts.
 */
export async function portForward(
  cluster: Input<LiveCluster>,
  target: Input<ForwardTarget> | InputOptions<Exclude<ForwardTarget, L3Endpoint>>,
  options?: PortForwardOptions,
): Promise<PortForward> {
  const args = await resolveNow<{ cluster: LiveCluster; target: ForwardTarget }>(
    "portForward",
    { cluster, target },
    options,
  )
  const listener = await native.portForward(args.cluster, args.target, options)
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
}
