// Stands in for a kubelet's port-forwarding, on loopback, in both of its protocols. No pod runs.
import { once } from "node:events"
import https from "node:https"
import type { Socket } from "node:net"
import { Duplex } from "node:stream"
import zlib from "node:zlib"
import { WebSocketServer } from "ws"
import type { ControlPlane } from "./control-plane"

/** A connection that has reached a pod. `refuse` ends it as a kubelet does when nothing listens. */
export type Arrival = {
  pod: string
  port: number
  protocol: string
  stream: Duplex
  refuse(why: string): void
}

/** Registers the node `name`, whose kubelet hands each forwarded connection to `arrive`. */
export async function startKubelet(plane: ControlPlane, name: string, arrive: (arrival: Arrival) => void) {
  const sockets = new WebSocketServer({ noServer: true, handleProtocols: () => "v4.channel.k8s.io" })
  const open = new Set<Socket>()
  const server = https.createServer(plane.tls).on("upgrade", (request, socket: Socket, head) => {
    open.add(socket.on("error", () => {}))
    const url = new URL(request.url, "https://kubelet")
    const pod = url.pathname.split("/")[3]
    if (request.headers.upgrade === "SPDY/3.1") return serveSpdy(socket, rest => arrive({ pod, ...rest }))
    const port = Number(url.searchParams.get("port"))
    sockets.handleUpgrade(request, socket, head, webSocket =>
      arrive({ pod, ...overWebSocket(webSocket, port) }),
    )
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  await addNode(plane, name, server.address().port)
  const cutAll = () => {
    for (const socket of open) socket.destroy()
  }
  return { cutAll, stop: () => cutAll(server.close()) }
}

/** Registers a node whose kubelet is at a port of loopback. */
export async function addNode(plane: ControlPlane, name: string, port: number) {
  await plane.request("POST", "/api/v1/nodes", {
    metadata: { name },
    status: {
      addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
      daemonEndpoints: { kubeletEndpoint: { Port: port } },
    },
  })
}

function overWebSocket(socket, port: number) {
  const send = (channel: number, bytes: Buffer, done?) =>
    socket.send(Buffer.concat([Buffer.of(channel), bytes]), done)
  for (const channel of [0, 1]) send(channel, Buffer.of(port & 0xff, port >> 8))
  const stream = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _, done) => send(0, chunk, () => done()),
    final: done => done(socket.close()),
  })
  socket.on("message", message => stream.push(message.subarray(1)) || socket.pause())
  socket.on("close", () => stream.push(null))
  return {
    port,
    protocol: "websocket",
    stream,
    refuse: why => send(1, Buffer.from(why), () => socket.close()),
  }
}

const [SYN_STREAM, SYN_REPLY, FIN] = [0x80030001, 0x80030002, 1]

function serveSpdy(socket: Socket, arrive) {
  const head = ["HTTP/1.1 101 Switching Protocols", "Connection: Upgrade", "Upgrade: SPDY/3.1"]
  socket.write([...head, "X-Stream-Protocol-Version: portforward.k8s.io", "", ""].join("\r\n"))
  function send(word: number, flags: number, payload = Buffer.alloc(0), done?) {
    const header = Buffer.alloc(8)
    header.writeUInt32BE(word)
    header.writeUInt32BE(flags * 2 ** 24 + payload.length, 4)
    socket.write(Buffer.concat([header, payload]), done)
  }
  const ids = { error: 0, data: 0 }
  const stream = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _, done) => send(ids.data, 0, chunk, () => done()),
    final: done => send(ids.data, FIN, undefined, () => send(ids.error, FIN, undefined, () => done())),
  })

  // All header blocks are one zlib stream, so each is read by inflating all so far.
  let [compressed, inflated] = [Buffer.alloc(0), 0]
  function accept(payload: Buffer) {
    compressed = Buffer.concat([compressed, payload.subarray(10)])
    const all = zlib.inflateSync(compressed, { finishFlush: zlib.constants.Z_SYNC_FLUSH })
    const texts: string[] = []
    for (let at = inflated + 4; at < all.length; at += 4 + texts.at(-1).length)
      texts.push(all.toString("latin1", at + 4, at + 4 + all.readUInt32BE(at)))
    inflated = all.length
    const header = (name: string) => texts[texts.indexOf(name) + 1]
    ids[header("streamtype")] = payload.readUInt32BE()
    send(SYN_REPLY, 0, payload.subarray(0, 4))
    const refuse = why => send(ids.data, FIN, undefined, () => send(ids.error, FIN, Buffer.from(why)))
    if (ids.error && ids.data) arrive({ port: Number(header("port")), protocol: "spdy", stream, refuse })
  }

  let unread = Buffer.alloc(0)
  socket.on("data", chunk => {
    unread = Buffer.concat([unread, chunk])
    while (unread.length >= 8 && unread.length >= 8 + unread.readUIntBE(5, 3)) {
      const [word, flags, end] = [unread.readUInt32BE(), unread[4], 8 + unread.readUIntBE(5, 3)]
      const payload = unread.subarray(8, end)
      unread = unread.subarray(end)
      if (word === SYN_STREAM) accept(payload)
      if (word === ids.data && payload.length > 0 && !stream.push(payload)) socket.pause()
      if (word === ids.data && flags & FIN) stream.push(null)
    }
  })
}
