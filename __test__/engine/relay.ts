// Another address for the same API server, as a balancer in front of it would give.
import { once } from "node:events"
import net from "node:net"
import type { ControlPlane } from "../cluster/control-plane.ts"

/** Starts a TCP relay on loopback. `kubeconfig` is the admin's, with the relay as its `server`. */
export async function startRelay(plane: ControlPlane) {
  const { hostname, port } = new URL(plane.server)
  const sockets = new Set<net.Socket>()
  function forward(from: net.Socket, to: net.Socket) {
    sockets.add(from)
    from.on("close", () => sockets.delete(from))
    from.on("error", () => to.destroy()).pipe(to)
  }
  const listener = net.createServer({ noDelay: true }, client => {
    const upstream = net.connect({ host: hostname, port: Number(port), noDelay: true })
    forward(client, upstream)
    forward(upstream, client)
  })
  await once(listener.listen(0, hostname), "listening")

  const server = `https://${hostname}:${(listener.address() as net.AddressInfo).port}`
  return {
    server,
    kubeconfig: plane.kubeconfig.replace(plane.server, server),
    /** Afterwards nothing answers at the address. */
    stop() {
      listener.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
