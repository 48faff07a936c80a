// Hardened pods before the Pod Security admission of a real API server.
import { afterAll, beforeAll, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane } from "./control-plane.ts"
import { deployTo, objectFrom } from "./deploy.ts"

let plane: ControlPlane

beforeAll(async () => {
  plane = await startControlPlane()
})

afterAll(() => plane?.stop())

/** Deploys a workload to a namespace that enforces the profile, then creates a pod as its controller would. */
async function createPod(kind: string, hardening: boolean) {
  const name = `${kind.toLowerCase()}-${hardening}`
  const program = () => {
    const cluster = k8s.clusterFromKubeconfig({ kubeconfig: plane.kubeconfig })
    const metadata = { labels: { "pod-security.kubernetes.io/enforce": "restricted" } }
    const namespace = k8s.Namespace.create(name, { cluster, metadata, hardening })
    const volume = k8s.ConfigMap.create("settings", { namespace })
    k8s.Workload.createOrPatchGeneric("it", {
      namespace,
      defaultType: kind,
      existing: undefined,
      container: {
        image: "a",
        port: { containerPort: 80 },
        volumeMount: { volume, mountPath: "/etc/it" },
        securityContext: { capabilities: { add: ["NET_BIND_SERVICE"] } },
      },
      initContainer: { image: "a" },
      template: {
        spec: {
          serviceAccountName: "pods",
          securityContext: { sysctls: [{ name: "net.ipv4.tcp_rmem", value: "4096 8192 16384" }] },
          containers: [{ name: "raw", image: "a" }],
          initContainers: [{ name: "raw-init", image: "a" }],
        },
      },
      cronJob: { schedule: "0 3 * * *" },
    })
  }
  await render(program, { respond: deployTo(plane) })
  await plane.request("POST", `/api/v1/namespaces/${name}/serviceaccounts`, { metadata: { name: "pods" } })
  const { spec } = await objectFrom(plane, ["get", kind, "it", "-n", name])
  const template = (spec.jobTemplate?.spec ?? spec).template
  const pod = { ...template, metadata: { ...template.metadata, name: "it" } }
  return plane.request("POST", `/api/v1/namespaces/${name}/pods`, pod)
}

test.each(["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"])(
  "the hardened pod of a %s is admitted under restricted",
  async kind => {
    expect(await createPod(kind, true)).toMatchObject({ kind: "Pod", status: { phase: "Pending" } })
  },
)

test("the same pod without hardening is refused", async () => {
  await expect(createPod("Deployment", false)).rejects.toThrow(/violates PodSecurity \\"restricted/)
})
