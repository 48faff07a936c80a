// The wire between the tests, which also stand for the load balancer, and the node. Nothing leads beyond it.
import { execFileSync } from "node:child_process"
import os from "node:os"
import type { Sandbox } from "./sandbox.ts"

/** The addresses at its two ends. They are in the example's default `loadBalancerCidr`. */
export type Wire = { outside: string; node: string }

const ip = (command: string) => execFileSync("ip", command.split(" "), { encoding: "utf8" })

/** Throws unless isolate.sh made this process's network, and it has only loopback and such wires. */
export function assertOwnNetwork() {
  const devices = Object.keys(os.networkInterfaces())
  if (!process.env.HAS_OWN_NETWORK || devices.some(name => !/^(lo|wire\d+)$/.test(name)))
    throw new Error("These tests need a network namespace of their own. Run npm run test:pods.")
}

/** Lays a wire to the sandbox. It goes when the sandbox does. */
export async function connect(sandbox: Sandbox): Promise<Wire> {
  // Test files share the outside, so each has a subnet of its own.
  const number = process.env.VITEST_WORKER_ID
  const wire = { outside: `10.0.${number}.1`, node: `10.0.${number}.2` }
  ip("link set lo up")
  ip(`link add wire${number} up type veth peer name eth0 netns ${sandbox.pid}`)
  ip(`address add ${wire.outside}/24 dev wire${number}`)
  // Services need a default route. The outside has none, so it ends there.
  await sandbox.shell(`
    ip link set lo up
    ip address add ${wire.node}/24 dev eth0
    ip link set eth0 up
    ip route add default via ${wire.outside}
    echo 1 > /proc/sys/net/ipv4/ip_forward
  `)
  return wire
}

/** Gives the outside a second address, which is not the load balancer's, and returns it. */
export function addStranger() {
  const address = "192.0.2.9"
  ip(`address replace ${address}/32 dev lo`)
  return address
}
