// What a cluster has besides its node: DNS, and volumes for claims.
import type { ControlPlane } from "../cluster/control-plane.ts"
import { DNS_IMAGE } from "./images.ts"

const COREFILE = `. {
  ready
  kubernetes cluster.local {
    kubeconfig /etc/coredns/kubeconfig test
  }
}
`

/** Runs CoreDNS as a pod, with the labels and in the namespace that policies expect of it. */
export async function addDns(plane: ControlPlane) {
  const labels = { "k8s-app": "kube-dns" }
  const create = (plural: string, fields: object) =>
    plane.request("POST", `/api/v1/namespaces/kube-system/${plural}`, {
      metadata: { name: "kube-dns", labels },
      ...fields,
    })

  await create("secrets", { stringData: { Corefile: COREFILE, kubeconfig: plane.kubeconfig } })
  const ports = ["UDP", "TCP"].map(protocol => ({ name: protocol.toLowerCase(), protocol, port: 53 }))
  await create("services", { spec: { clusterIP: "10.96.0.10", selector: labels, ports } })
  const container = {
    name: "coredns",
    image: DNS_IMAGE,
    args: ["-conf=/etc/coredns/Corefile"],
    volumeMounts: [{ name: "settings", mountPath: "/etc/coredns" }],
    readinessProbe: { httpGet: { path: "/ready", port: 8181 }, periodSeconds: 1 },
  }
  const volumes = [{ name: "settings", secret: { secretName: "kube-dns" } }]
  await create("pods", { spec: { containers: [container], volumes } })
}

/** Offers a folder of the sandbox to a claim of up to `storage`. */
export async function addVolume(plane: ControlPlane, name: string, storage: string) {
  const hostPath = { path: `/var/lib/volumes/${name}`, type: "DirectoryOrCreate" }
  const spec = { capacity: { storage }, accessModes: ["ReadWriteOnce"], hostPath }
  await plane.request("POST", "/api/v1/persistentvolumes", { metadata: { name }, spec })
}
