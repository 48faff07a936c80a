// What changes in a kubeconfig during the life of one cluster.
import { rootCertificates } from "node:tls"
import type { ControlPlane } from "../cluster/control-plane.ts"

function edited(kubeconfig: string, edit: (config) => void) {
  const config = JSON.parse(kubeconfig)
  edit(config)
  return JSON.stringify(config)
}

/** With the token of a new account that may do anything. */
export async function withNewToken(kubeconfig: string, plane: ControlPlane) {
  await plane.kubectl(["create", "serviceaccount", "admin"])
  const binding = ["--clusterrole=cluster-admin", "--serviceaccount=default:admin"]
  await plane.kubectl(["create", "clusterrolebinding", "second-admin", ...binding])
  const { status, stdout, stderr } = await plane.kubectl(["create", "token", "admin"])
  if (status !== 0) throw new Error(stderr)
  return edited(kubeconfig, ({ users }) => {
    users[0].user.token = stdout.trim()
  })
}

/** With other names for the context and for its cluster. */
export function withContext(kubeconfig: string, name: string) {
  return edited(kubeconfig, config => {
    config.clusters[0].name = name
    config.contexts = [{ name, context: { ...config.contexts[0].context, cluster: name } }]
    config["current-context"] = name
  })
}

/** With another URL. */
export function withServer(kubeconfig: string, server: string) {
  return edited(kubeconfig, ({ clusters }) => {
    clusters[0].cluster.server = server
  })
}

/** With a second authority beside the first, as during a rotation. */
export function withSecondAuthority(kubeconfig: string) {
  return edited(kubeconfig, ({ clusters: [{ cluster }] }) => {
    const first = atob(cluster["certificate-authority-data"])
    cluster["certificate-authority-data"] = btoa(`${first}${rootCertificates[0]}\n`)
  })
}
