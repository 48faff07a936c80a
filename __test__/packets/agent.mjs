// The one process of a network namespace. It listens, sends probes, and says which have arrived. host.ts drives it.
import dgram from "node:dgram"
import { once } from "node:events"
import net from "node:net"
import { setImmediate as nextTurn } from "node:timers/promises"
import { promisify } from "node:util"

const senders = { 4: dgram.createSocket("udp4"), 6: dgram.createSocket("udp6") }
const listening = new Set()
const connections = []
const arrivals = []

// A reset is how every connection here ends.
const ignore = () => {}
const record = (address, port, protocol) =>
  arrivals.push({ address: address?.replace("::ffff:", ""), port, protocol })

async function listenOn(port) {
  listening.add(port)
  const tcp = net.createServer({ pauseOnConnect: true }, socket => {
    record(socket.remoteAddress, port, "TCP")
    socket.on("error", ignore).resetAndDestroy()
  })
  // It never answers, or conntrack would let the next datagram past the enforcer.
  const udp = dgram.createSocket("udp6").on("message", (_, { address }) => record(address, port, "UDP"))
  await Promise.all([once(tcp.listen(port, "::"), "listening"), once(udp.bind(port, "::"), "listening")])
}

function sendTo({ address, port, protocol }) {
  if (protocol === "TCP") return connections.push(net.connect(port, address).on("error", ignore))
  const sender = senders[net.isIP(address)]
  return promisify(sender.send).call(sender, "probe", port, address)
}

const commands = {
  async listen(ports) {
    await Promise.all(ports.filter(port => !listening.has(port)).map(listenOn))
  },
  async send(targets) {
    await Promise.all(targets.map(sendTo))
    await nextTurn()
  },
  hangUp() {
    for (const socket of connections.splice(0)) socket.destroy()
  },
  async connect({ address, port, seconds }) {
    const socket = net.connect(port, address).on("error", ignore)
    const signal = AbortSignal.timeout(seconds * 1000)
    await once(socket, "connect", { signal })
      // A reset is an answer too.
      .catch(error => (error.code === "ECONNREFUSED" ? undefined : Promise.reject(error)))
      .finally(() => socket.destroy())
  },
  async takeArrivals() {
    // A listener accepts one connection in each turn of the event loop.
    for (let count = -1; count !== arrivals.length; await nextTurn().then(nextTurn)) count = arrivals.length
    return arrivals.splice(0)
  },
  async lendListener(port) {
    const server = net.createServer().listen(port, "127.0.0.1")
    await once(server, "listening")
    return server
  },
}

process.on("message", async ({ command, argument }) => {
  try {
    const result = await commands[command](argument)
    if (result instanceof net.Server) process.send({}, result, () => result.close())
    else process.send({ result })
  } catch (error) {
    process.send({ error: error.message })
  }
})
// The namespace has no name, so it goes with this process, and its interfaces and rules with it.
process.on("disconnect", () => process.exit())
process.send({})
