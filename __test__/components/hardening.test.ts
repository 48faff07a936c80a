// The `hardening` argument: who inherits it, and what each switch does.
import * as pulumi from "@pulumi/pulumi"
import { describe, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster } from "../support.ts"

const cluster = makeCluster()
const container = { image: "a" }
const POD = { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } }
const CONTAINER = { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } }

const inNamespace = (hardening, program = _ => {}, options = {}) =>
  render(() => void program(k8s.Namespace.create("app", { cluster, hardening })), options)
const specOf = ({ manifests }, kind: string) => manifests.find(it => it.kind === kind).spec
const deployment = (args, hardening = true) =>
  inNamespace(hardening, namespace => k8s.Deployment.create("web", { namespace, container, ...args }))
const dnsProtocols = made => specOf(made, "NetworkPolicy").egress[0].ports.map(it => it.protocol)

describe("a Namespace", () => {
  test("has no port-forward account, and its Services' endpoints no token", async () => {
    const { manifests, result } = await render(() => {
      const namespace = k8s.Namespace.create("app", { cluster, hardening: { noPortForwardAccount: true } })
      const { endpoints } = k8s.Service.create("web", { namespace, port: { port: 80 } })
      return [namespace.portForwardCluster, pulumi.isSecret(endpoints)]
    })
    expect([manifests.map(it => it.kind), result]).toEqual([
      ["Namespace", "Service"],
      [undefined, false],
    ])
  })

  test.each([false, {}])("with %j changes nothing", async hardening => {
    const args = { networkPolicy: { egressRule: { toFqdn: "example.com" } } }
    const [off, absent] = [await deployment(args, hardening), await deployment(args, null)]
    expect(off.manifests).toEqual(absent.manifests)
  })

  test.each([
    [
      { restrictedPod: true },
      /Namespace "app": hardening: unknown key "restrictedPod"; did you mean restrictedPods/,
    ],
    [{ dnsOverTcp: "yes" }, /hardening.dnsOverTcp: expected a boolean/],
    ["all", /hardening: expected true, false or an object/],
    [Promise.resolve(true), /hardening: expected plain data/],
  ])("refuses %j", (hardening, message) => expect(inNamespace(hardening)).rejects.toThrow(message))

  test("that exists hands its hardening down too", async () => {
    const { objects, result: existing } = await render(() => k8s.Namespace.create("app", { cluster }).entity)
    const namespace = () => k8s.Namespace.createOrGet("app", { cluster, existing, hardening: true })
    const made = await render(() => k8s.NetworkPolicy.allowKubeDns(namespace()), { existing: objects })
    expect(dnsProtocols(made)).toEqual(["UDP", "TCP"])
  })
})

describe("policies", () => {
  test("a host name opens its rule's ports, and no link-local or shared address", async () => {
    const egressRule = { toFqdn: "example.com", toPort: { port: 443 } }
    const made = await inNamespace(true, namespace => new k8s.NetworkPolicy("it", { namespace, egressRule }))
    const except = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16"]
    expect(dnsProtocols(made)).toEqual(["UDP", "TCP"])
    expect(specOf(made, "NetworkPolicy").egress.slice(1)).toEqual([
      { to: [{ ipBlock: { cidr: "0.0.0.0/0", except } }], ports: [{ port: 443, protocol: "TCP" }] },
    ])
  })

  test.each([
    [true, undefined, undefined, true],
    [true, false, undefined, false],
    [true, { restrictedPods: false }, undefined, true],
    [false, true, undefined, true],
    [false, true, { dnsOverTcp: false }, false],
    [true, false, { dnsOverTcp: true }, true],
  ])("the nearest of namespace %j, workload %j and policy %j wins", async (outer, middle, inner, tcp) => {
    const made = await deployment(
      { hardening: middle, networkPolicy: { allowKubeDns: true, hardening: inner } },
      outer,
    )
    expect(dnsProtocols(made).includes("TCP")).toBe(tcp)
    expect(specOf(made, "Deployment")).not.toHaveProperty("hardening")
  })
})

describe("restricted pods", () => {
  test.each(["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"])(
    "every container of a %s",
    async kind => {
      const template = {
        spec: { containers: [{ name: "a" }], initContainers: [{ name: "b", securityContext: null }] },
      }
      const args = { defaultType: kind, existing: undefined, container, initContainer: container, template }
      const made = await inNamespace(true, namespace =>
        k8s.Workload.createOrPatchGeneric("it", { namespace, ...args }),
      )
      const spec = specOf(made, kind)
      const pod = (spec.jobTemplate?.spec ?? spec).template.spec
      expect(pod.securityContext).toEqual(POD)
      expect([...pod.containers, ...pod.initContainers].map(it => it.securityContext)).toEqual(
        Array(4).fill(CONTAINER),
      )
    },
  )

  test("what the profile admits is kept", async () => {
    const own = { runAsUser: 5, seccompProfile: { type: "Localhost", localhostProfile: "a" } }
    const capabilities = { add: ["NET_BIND_SERVICE"], drop: ["CHOWN"] }
    const made = await deployment({
      container: { ...container, securityContext: { capabilities } },
      template: { spec: { securityContext: own, hostNetwork: false } },
    })
    const pod = specOf(made, "Deployment").template.spec
    expect(pod.securityContext).toEqual({ ...POD, ...own })
    expect(pod.containers[0].securityContext.capabilities).toEqual({
      ...capabilities,
      drop: ["CHOWN", "ALL"],
    })
  })

  test("a patch of an entity hardens only the containers that it sends", async () => {
    const make = namespace => k8s.Deployment.create("web", { namespace, container }).entity
    const { objects, result: existing } = await render(() => make(k8s.Namespace.create("app", { cluster })))
    const patch = namespace => k8s.Deployment.createOrPatch("web", { namespace, existing, container })
    const made = await render(
      () => void patch(k8s.Namespace.get("app", { name: "app", cluster, hardening: true })),
      {
        existing: objects,
      },
    )
    const pod = specOf(made, "Deployment").template.spec
    expect([pod.securityContext, pod.containers[0].securityContext]).toEqual([
      undefined,
      { ...POD, ...CONTAINER },
    ])
  })

  test("a kind of a program's own gets them", async () => {
    const { result } = await render(() => {
      const namespace = k8s.Namespace.create("app", { cluster, hardening: true })
      return k8s.getWorkloadComponents("own", { namespace, container }, () => namespace, {}).podSpec
    })
    expect(result).toMatchObject({ securityContext: POD, containers: [{ securityContext: CONTAINER }] })
  })

  const inContainer = more => ({ container: { ...container, ...more } })
  const inContext = securityContext => inContainer({ securityContext })
  const inPod = spec => ({ template: { spec } })

  test.each([
    ['container "web": securityContext.privileged', inContext({ privileged: true })],
    ["allowPrivilegeEscalation", inContext({ allowPrivilegeEscalation: true })],
    ["runAsUser", inContext({ runAsUser: 0 })],
    ["procMount", inContext({ procMount: "Unmasked" })],
    ["seLinuxOptions.type", inContext({ seLinuxOptions: { type: "spc_t" } })],
    ["appArmorProfile.type", inContext({ appArmorProfile: { type: "Unconfined" } })],
    ['"SYS_TIME"', inContext({ capabilities: { add: ["SYS_TIME"] } })],
    ["enableTun", inContainer({ enableTun: true })],
    ["ports[0].hostPort", inContainer({ port: { containerPort: 1, hostPort: 1 } })],
    ["livenessProbe.tcpSocket.host", inContainer({ livenessProbe: { tcpSocket: { host: "a", port: 1 } } })],
    ['"hostPath"', inContainer({ volume: { name: "a", hostPath: { path: "/a" } } })],
    ['volume "a"', inPod({ volumes: [{ name: "a", nfs: {} }] })],
    ['container "raw"', inPod({ initContainers: [{ name: "raw", securityContext: { privileged: true } }] })],
    ["hostNetwork", inPod({ hostNetwork: true })],
    ["hostPID", inPod({ hostPID: true })],
    ["hostIPC", inPod({ hostIPC: true })],
    ["runAsNonRoot", inPod({ securityContext: { runAsNonRoot: false } })],
    ["seccompProfile.type", inPod({ securityContext: { seccompProfile: { type: "Unconfined" } } })],
    ["sysctls[0].name", inPod({ securityContext: { sysctls: [{ name: "kernel.msgmax", value: "1" }] } })],
    [
      "AppArmor",
      {
        template: {
          metadata: { annotations: { "container.apparmor.security.beta.kubernetes.io/web": "unconfined" } },
        },
      },
    ],
  ])("%s is refused, unless the workload opts out", async (where, args) => {
    const { message } = await deployment(args).catch(error => error)
    expect(message).toContain(where)
    expect(message).toContain("hardening: { restrictedPods: false }")
    const optedOut = await deployment({ ...args, hardening: { restrictedPods: false } })
    expect(specOf(optedOut, "Deployment")).toEqual(specOf(await deployment(args, false), "Deployment"))
  })

  test("a misspelt argument is refused", async () => {
    await expect(deployment({ hardenning: true }, false)).rejects.toThrow(/did you mean hardening/)
  })
})
