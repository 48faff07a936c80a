// Scripts, restricted pods, terminals and live calls, on a node that runs them.
import { randomBytes } from "node:crypto"
import net from "node:net"
import { buffer } from "node:stream/consumers"
import type { OutputMap } from "@pulumi/pulumi/automation"
import { beforeAll, describe, expect, onTestFinished, test } from "vitest"
import { portForward, waitUntilReady } from "../../dist/index.js"
import { useCluster } from "./cluster.ts"
import { runTerminal } from "./terminal.ts"
import { workloadsProgram } from "./workloads-program.ts"

const SOON = { interval: 500, timeout: 60_000 }
const engine = useCluster()
let outputs: OutputMap

beforeAll(async () => {
  const stack = await engine.stack("workloads", () => workloadsProgram(engine.kubeconfig))
  outputs = (await stack.up()).outputs
})

/** The one pod of a Job, given as `namespace/name`. */
async function podOf(job: string) {
  const [namespace, name] = job.split("/")
  const { items } = await engine.plane.request(
    "GET",
    `/api/v1/namespaces/${namespace}/pods?labelSelector=job-name=${name}`,
  )
  return items[0]
}
const stateOf = async (job: string) => (await podOf(job))?.status.containerStatuses?.[0].state ?? {}
const logOf = (job: string) => engine.plane.run(`logs -n ${job.replace("/", " job/")}`)

/** The status and the output of a Job's container, once it has ended. The entrypoint's progress is left out. */
async function resultOf(job: string) {
  await expect.poll(() => stateOf(job), SOON).toHaveProperty("terminated")
  const { exitCode, message } = (await stateOf(job)).terminated
  const lines = (message ?? (await logOf(job))).trim().split("\n")
  return { status: exitCode, lines: lines.filter(line => !line.startsWith("+ ")) }
}

describe("a script Job", () => {
  test("runs setup as it is written, then main and cleanup, with its arguments and its Secret", async () => {
    expect(await resultOf("plain/whole")).toEqual({
      status: 0,
      lines: ["first", "second", "made-up-token 2 a b *", "cleaned"],
    })
  })

  test.each([
    ["fail", 7],
    ["missing", 127],
  ])("cleans up after %s.sh, and ends with %i", async (name, status) => {
    expect(await resultOf(`plain/${name}`)).toEqual({ status, lines: expect.arrayContaining(["cleaned"]) })
  })

  test("passes on the SIGTERM of a deletion, and cleans up", async () => {
    await expect.poll(() => logOf("plain/linger"), SOON).toContain("waiting")
    const { name } = (await podOf("plain/linger")).metadata
    // The log goes with the pod, so a second name keeps its file.
    await engine.plane.sandbox.shell(`ln /var/log/pods/plain_${name}_*/*/0.log /var/log/linger`)
    await engine.plane.run(`delete -n plain pod/${name}`)
    const log = await engine.plane.sandbox.shell("sed -n 's/.* stdout F //p' /var/log/linger")
    expect(log).toBe("first\nsecond\nwaiting\nstopped\ncleaned\n")
  })

  test.each([
    ["user", "uid=1000 gid=0 groups=0"],
    ["with-fs-group", "uid=1000 gid=1000 groups=1000,2000"],
  ])("runs as the restricted %s", async (name, id) => {
    expect(await resultOf(`restricted/${name}`)).toEqual({ status: 0, lines: [id] })
  })

  test.each(["user-and-group", "user-of-passwd"])(
    "does not start as the %s, whose group is not root's",
    async name => {
      expect(await resultOf(`restricted/${name}`)).toEqual({
        status: 128,
        lines: [expect.stringContaining("permission denied")],
      })
    },
  )
})

describe("a restricted pod", () => {
  test("is admitted, and runs with no capability, no way to gain one, a seccomp filter and no token", async () => {
    expect((await resultOf("restricted/confined")).lines).toEqual([
      "Uid:\t1000\t1000\t1000\t1000",
      "CapBnd:\t0000000000000000",
      "NoNewPrivs:\t1",
      "Seccomp:\t2",
      "ls: /var/run/secrets: No such file or directory",
    ])
  })

  test.each([
    ["root-image", "will run as root"],
    ["named-user", "non-numeric user"],
  ])("of a %s is not started", async (name, reason) => {
    await expect
      .poll(async () => (await stateOf(`restricted/${name}`)).waiting?.message, SOON)
      .toContain(reason)
  })
})

describe("a terminal", () => {
  test("opens a shell in the pod, and ends with its status", async () => {
    const result = await runTerminal(outputs.shell.value, 'echo "in $(hostname) on $(tty)"; exit 3\n')
    expect(result).toEqual({ status: 3, shown: expect.stringMatching(/in echo-\S+ on \/dev\/pts\/0/) })
  })

  test("runs a command with its words as they are", async () => {
    expect(await runTerminal(outputs.command.value)).toEqual({ status: 0, shown: "[it's][a b][$HOME]" })
  })

  test("shows the logs", async () => {
    expect(await runTerminal(outputs.logs.value)).toEqual({ status: 0, shown: "hello\n" })
  })

  test("cannot enter a pod that has ended, and says so", async () => {
    expect(await runTerminal(outputs.endedShell.value)).toEqual({
      status: 1,
      shown: expect.stringContaining("completed pod"),
    })
  })

  test("manages the cluster", async () => {
    const result = await runTerminal(outputs.management.value, "kubectl get nodes -o name; exit\n")
    expect(result).toEqual({ status: 0, shown: expect.stringContaining("node/node\n") })
  })
})

describe("portForward", () => {
  test("carries megabytes both ways on several connections at once, as the namespace's own account", async () => {
    const forward = await portForward(outputs.portForwardCluster.value, outputs.endpoint.value)
    onTestFinished(() => forward.close())
    const sent = [0, 1, 3_000_000, 3_000_000].map(size => randomBytes(size))
    // The server ends its answer only once it has heard that the client has finished.
    const echoed = await Promise.all(
      sent.map(bytes => buffer(net.connect(forward.port, "127.0.0.1").end(bytes))),
    )
    expect(echoed.map((bytes, index) => bytes.equals(sent[index]) || bytes.length)).toEqual([
      true,
      true,
      true,
      true,
    ])
  })

  test("resets a connection to a port on which nothing listens, and says why", async () => {
    await engine.plane.run("expose -n plain deployment/echo --name=closed --port=1")
    const forward = await portForward(outputs.portForwardCluster.value, {
      service: "closed",
      namespace: "plain",
    })
    onTestFinished(() => forward.close())
    await expect(buffer(net.connect(forward.port, "127.0.0.1"))).rejects.toThrow("ECONNRESET")
    expect(forward.lastError).toMatch(/port 1 of the pod "echo-.*check that the pod listens there/)
  })
})

test.each([
  ["StatefulSet", "steady", 3, "readyReplicas"],
  ["Deployment", "crowd", 5, "availableReplicas"],
])("waitUntilReady waits for each new replica of a %s", async (kind, name, replicas, count) => {
  const object = { apiVersion: "apps/v1", kind, metadata: { name, namespace: "plain" } }
  await engine.plane.run(`scale -n plain ${kind}/${name} --replicas=${replicas}`)
  await waitUntilReady({ kubeconfig: engine.plane.kubeconfig }, [object], { timeoutSeconds: 90 })
  const { status } = await engine.plane.request(
    "GET",
    `/apis/apps/v1/namespaces/plain/${kind.toLowerCase()}s/${name}`,
  )
  expect(status).toMatchObject({ [count]: replicas })
})
