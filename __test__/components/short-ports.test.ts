// A number alone as a port, wherever ports are read.
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster, only } from "../support.ts"

const app = () => k8s.Namespace.create("app", { cluster: makeCluster() })
const image = "example.com/web:1"

test("numbers give the manifests that the long forms give", async () => {
  const program = (onContainer, onService) => () => {
    const namespace = app()
    const container = { image, port: onContainer(80), ports: [pulumi.output(onContainer(443))] }
    const web = k8s.Deployment.create("web", { namespace, container, service: {} })
    k8s.Job.create("client", { namespace, container: { image } }).allowTo(web)
    k8s.Service.create("other", { namespace, selector: { a: "b" }, ports: [80, 443].map(onService) })
    k8s.Deployment.patch("more", {
      namespace,
      name: "web",
      container: { name: "b", image, port: onContainer(81) },
    })
    k8s.Service.patch("moved", { namespace, name: "other", port: onService(80) })
  }
  const short = await render(program(Number, Number))
  const long = await render(
    program(
      containerPort => ({ containerPort }),
      port => ({ port }),
    ),
  )
  const specs = ({ manifests }) =>
    Object.fromEntries(manifests.map(it => [`${it.kind}/${it.metadata.name}`, it.spec]))
  const portsOf = made =>
    Object.entries(specs(made))
      .sort()
      .map(([key, spec]) => [key, { ...spec, clusterIP: 0, clusterIPs: 0 }])
  expect(portsOf(short)).toEqual(portsOf(long))
  expect(specs(short)["Service/web"].ports.map(it => it.name)).toEqual(["tcp-80", "tcp-443"])
})

test("a number on a workload's Service leads to its only port", async () => {
  const made = await render(() => {
    k8s.Deployment.create("web", {
      namespace: app(),
      container: { image, port: 8080 },
      service: { port: 80 },
    })
  })
  expect(only(made, "Service").spec.ports).toMatchObject([{ port: 80, targetPort: 8080 }])
})

test("a container that goes back to the program has the long form", async () => {
  const { result } = await render(() => {
    const namespace = app()
    const bundle = new k8s.ScriptBundle("scripts", {
      namespace,
      distribution: "alpine",
      environment: { files: { "a.sh": "true" } },
    })
    const owner = new pulumi.ComponentResource("test:index:Kind", "own")
    const container = { image, ports: pulumi.output([80]) }
    return {
      script: k8s.createScriptContainer({ bundle, main: "a.sh", port: 80 }).apply(it => it.port),
      own: k8s.getWorkloadComponents("own", { namespace, container }, () => owner, undefined).containers,
    }
  })
  expect(result).toEqual({ script: { containerPort: 80 }, own: [{ image, ports: [{ containerPort: 80 }] }] })
})

test("a Service has a sidecar's port, and is no secret for what stands beside it", async () => {
  const { result } = await render(() => {
    const initContainers = pulumi.secret([
      { image, port: 7000 },
      { image, port: 8443, restartPolicy: "Always" },
    ])
    const container = { image, port: 8080 }
    const { service } = k8s.Deployment.create("web", {
      namespace: app(),
      container,
      initContainers,
      service: {},
    })
    return { ports: service.spec.ports, isSecret: service.apply(it => pulumi.isSecret(it.spec)) }
  })
  expect(result).toMatchObject({ ports: [{ port: 8080 }, { port: 8443 }], isSecret: false })
})
