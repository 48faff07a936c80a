// Answers a program's registrations from a real API server, as the Kubernetes provider would.
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { vi } from "vitest"

export const APPLY = ["apply", "--server-side", "--validate=strict", "--field-manager=pulumi", "-f", "-"]

const PATIENCE = { timeout: 30_000, interval: 100 }

/** The object that kubectl prints. A refusal throws. */
export async function objectFrom(plane, args: string[], manifest?: object) {
  const { status, stdout, stderr } = await plane.kubectl([...args, "-o", "json"], {
    input: JSON.stringify(manifest),
  })
  if (status !== 0) throw new Error(stderr)
  return JSON.parse(stdout)
}

/** A `respond` for `render`. */
export function deployTo(plane) {
  return async ({ type, id, inputs }) => {
    if (!type.startsWith("kubernetes:")) return undefined
    if (id) {
      const [name, namespace = "default"] = id.split("/").reverse()
      // A controller may still be making it, which the provider would have waited for.
      return vi.waitFor(() => objectFrom(plane, ["get", type.split(":")[2], name, "-n", namespace]), PATIENCE)
    }
    const object = await objectFrom(plane, APPLY, inputs)
    if (object.type !== "kubernetes.io/service-account-token") return object
    const filled = async () => {
      const secret = await objectFrom(plane, [
        "get",
        "secret",
        object.metadata.name,
        "-n",
        object.metadata.namespace,
      ])
      return secret.data?.token && secret
    }
    return vi.waitUntil(filled, PATIENCE)
  }
}

/** Gives `use` the path of a file with the admin's kubeconfig. */
export async function withKubeconfigFile(plane, use) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "kubeconfig-"))
  try {
    fs.writeFileSync(path.join(folder, "config"), plane.kubeconfig, { mode: 0o600 })
    return await use(path.join(folder, "config"))
  } finally {
    fs.rmSync(folder, { recursive: true })
  }
}
