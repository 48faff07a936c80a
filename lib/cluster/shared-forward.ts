// One port-forward for all the resources that use an endpoint, whose hooks run in any order.
import type { Cluster, Exact, L4Endpoint } from "../native"
import type { PortForward } from "./port-forward"
import { portForward } from "./port-forward"

/** An endpoint on `localhost`, which answers between `setup` and `dispose`. */
export interface ForwardedEndpoint {
  /** Its port is the same in every run of the stack. */
  endpoint: Exact<L4Endpoint>
  /** Resolves once it listens. */
  setup(): Promise<void>
  /** Stops it, once each `setup` has had its `dispose`. */
  dispose(): Promise<void>
}

interface Shared {
  users: number
  forward?: PortForward
  /** Each step waits for the one before. */
  queue: Promise<unknown>
}

/** Ports belong to the process, so this is not kept for each run. */
const forwards = new Map<string, Shared>()

/** The forward from `local` to the request's endpoint. */
export function sharedForward(
  { cluster, endpoint }: { cluster: Cluster; endpoint: L4Endpoint },
  local: Exact<L4Endpoint>,
): ForwardedEndpoint {
  // Two Services whose ports collide must fail to listen, and not share.
  const key = JSON.stringify([local.port, endpoint.port, endpoint.metadata?.["k8s.service"]])
  const shared = forwards.get(key) ?? { users: 0, queue: Promise.resolve() }
  forwards.set(key, shared)
  const inTurn = (step: () => Promise<void>) => (): Promise<void> => {
    const done = shared.queue.then(step)
    shared.queue = done.catch(() => {})
    return done
  }
  let own = 0
  return {
    endpoint: local,
    setup: inTurn(async () => {
      if (shared.users === 0) shared.forward = await portForward(cluster, endpoint, { localPort: local.port })
      shared.users++
      own++
    }),
    dispose: inTurn(async () => {
      if (own === 0) return
      own--
      if (--shared.users === 0) await shared.forward?.close()
    }),
  }
}
