// A machine for the node: namespaces of every kind, whose root is an unprivileged user outside.
// A kubelet sets sysctls and cgroups. As that user it can change only those of the sandbox.
import { execFile, spawn } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import { promisify } from "node:util"
import type { ServerGroup } from "../cluster/server-group.ts"

/** The sandbox's users and groups, as they are numbered outside. */
const FIRST_ID = 200_000
const ID_COUNT = 65_536
const NAMESPACES = ["--mount", "--net", "--pid", "--uts", "--ipc", "--cgroup"]
const NSENTER = "/usr/bin/nsenter"
const PATH = "/run/node/bin:/usr/sbin:/usr/bin:/sbin:/bin"

/** What `startSandbox` gives. */
export type Sandbox = {
  /** Its first process, as it is numbered outside. */
  pid: number
  /** A command that runs its arguments as its root. */
  enter: string[]
  /** Runs a shell script as its root, and gives the output. A failure rejects. */
  shell(script: string): Promise<string>
  /** Starts a server of the group as its root, and resolves once `isReady` says so. */
  start(command: string[], isReady: () => Promise<boolean>): Promise<void>
  /** Ends every process in it, and with them its mounts and addresses. */
  stop(): Promise<void>
}

/** Starts a sandbox that sees the group's folder as `/run/node`, and has `/run/node/bin` on its PATH. */
export async function startSandbox(group: ServerGroup): Promise<Sandbox> {
  const { pid, stop } = await makeNamespaces()
  // Else containerd would leave files in the machine's /tmp.
  const temporary = ["TMPDIR=/run", "XDG_RUNTIME_DIR=/run"]
  const enter = [`--target=${pid}`, "--user", ...NAMESPACES, "env", `PATH=${PATH}`, ...temporary]
  const sandbox: Sandbox = {
    pid,
    enter: [NSENTER, ...enter],
    shell: async script =>
      (await promisify(execFile)(NSENTER, [...enter, "sh", "-ec", script], { env: {} })).stdout,
    start: (command, isReady) => group.start(NSENTER, [...enter, ...command], isReady, command[0]),
    stop,
  }

  try {
    fs.chownSync(group.folder, FIRST_ID, FIRST_ID)
    await sandbox.shell(`
      for folder in /run /var/lib /var/log; do mount -t tmpfs tmpfs $folder; done
      mkdir /run/node
      mount --bind '${group.folder}' /run/node
      hostname node
    `)
    return sandbox
  } catch (error) {
    await sandbox.stop()
    throw error
  }
}

async function makeNamespaces() {
  // The users are mapped before the other namespaces are made, so that their files in /proc are the sandbox's.
  // The first process reaps orphans until its input closes, as that does even if the tests are killed.
  const script = `echo; read -r mapped && exec unshare ${NAMESPACES.join(" ")} --fork --mount-proc sh -c 'echo; cat; exit'`
  const child = spawn("unshare", ["--user", "sh", "-c", script], {
    uid: FIRST_ID,
    gid: FIRST_ID,
    cwd: "/",
    env: { PATH },
    stdio: ["pipe", "pipe", "inherit"],
  })
  const ended = once(child, "exit")
  async function stop() {
    child.stdin.end()
    await ended
  }
  async function nextStep() {
    const isAlive = await Promise.race([once(child.stdout, "data").then(() => true), ended.then(() => false)])
    if (!isAlive) throw new Error("This machine does not let an unprivileged user make namespaces.")
  }

  try {
    await nextStep()
    for (const map of ["uid_map", "gid_map"])
      fs.writeFileSync(`/proc/${child.pid}/${map}`, `0 ${FIRST_ID} ${ID_COUNT}`)
    child.stdin.write("\n")
    await nextStep()
    return { pid: Number(fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8")), stop }
  } catch (error) {
    await stop()
    throw error
  }
}
