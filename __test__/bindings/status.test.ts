// Watches and waits, also of a server that misbehaves.
import { describe, expect, onTestFinished, test } from "vitest"
import { StatusWatch, waitUntilReady } from "../../index.js"
import { expectFailure, kubeconfig, plugin, serve } from "../live.ts"

const GROUPS = {
  Deployment: "apps/v1",
  StatefulSet: "apps/v1",
  Job: "batch/v1",
  Gateway: "gateway.networking.k8s.io/v1",
  Certificate: "cert-manager.io/v1",
}
const object = (kind: string, body = {}, name = "it", namespace = "app") => ({
  apiVersion: GROUPS[kind] ?? "v1",
  kind,
  metadata: { name, namespace, resourceVersion: "7" },
  ...body,
})
const conditions = (...all: string[]) => ({
  status: {
    conditions: all.map(text => {
      const [type, status, reason] = text.split(" ")
      return { type, status, reason, message: `of ${type}` }
    }),
  },
})
const isWatch = request => request.url.includes("watch=true")
const list = (items: object[]) => JSON.stringify({ metadata: { resourceVersion: "7" }, items })

function watchOf(server: string, entities: object[], options = {}, user = undefined) {
  const watch = new StatusWatch({ kubeconfig: kubeconfig({ server }, user) }, entities, options)
  onTestFinished(() => watch.close())
  return watch
}

/** The first report on `entities`, of which `present` exist. */
async function firstReport(entities, present) {
  const { server } = await serve((request, response) => {
    const isAsked = ({ kind, metadata }) =>
      request.url.includes(`/${metadata.namespace}/${kind.toLowerCase()}s`)
    if (isWatch(request)) response.flushHeaders()
    else response.end(list(present.filter(isAsked)))
  })
  return watchOf(server, entities).next()
}

test("a report has each object's status, and one that is not listed is not found", async () => {
  const [present, absent] = [object("Gateway", conditions("Accepted False")), object("Service")]
  expect(await firstReport([present, absent, object("ConfigMap")], [present])).toEqual({
    value: "error",
    resources: [
      { kind: "Service", namespace: "app", name: "it", status: "not-found" },
      { kind: "Gateway", namespace: "app", name: "it", status: "error", message: "of Accepted" },
    ],
    message: expect.stringContaining('gateway "it"'),
  })
})

test("old pods that still serve are ok, and a wait fails as soon as their rollout has", async () => {
  const { status } = conditions("Progressing False ProgressDeadlineExceeded", "Available True")
  const present = object("Deployment", { status: { ...status, observedGeneration: 1 } })
  const { server } = await serve((request, response) =>
    isWatch(request) ? response.flushHeaders() : response.end(list([present])),
  )
  expect((await watchOf(server, [present]).next()).value).toBe("healthy")
  const waiting = waitUntilReady({ kubeconfig: kubeconfig({ server }) }, [present])
  await expectFailure(waiting, "TIMED_OUT", /^deployment "it" in app: its rollout has failed/)
})

test("a wait that ends during an outage reports that, and not an old status", async () => {
  const { server, requests } = await serve((_, response) =>
    response.writeHead(requests.length > 1 ? 401 : 200).end(list([])),
  )
  const waiting = waitUntilReady({ kubeconfig: kubeconfig({ server }) }, [object("Service")], {
    timeoutSeconds: 4,
  })
  await expectFailure(waiting, "TIMED_OUT", /401 Unauthorized/)
})

describe("a watch", () => {
  const claim = (phase: string) => object("PersistentVolumeClaim", { status: { phase } })
  const phaseOf = async watch => (await watch.next()).resources[0].message
  const gone = { kind: "Status", status: "Failure", code: 410, reason: "Expired", message: "too old" }

  test.each([
    [
      "an event that says 410",
      response => response.end(`${JSON.stringify({ type: "ERROR", object: gone })}\n`),
    ],
    ["an answer of 410", response => response.writeHead(410).end(JSON.stringify(gone))],
    ["a broken connection", response => response.destroy()],
    ["a watch that ends", response => response.end()],
    ["an event that is no JSON", response => response.write("<html>\n")],
  ])("lists again after %s", async (_, fail) => {
    let phase = "Pending"
    const { server, requests } = await serve((request, response) => {
      if (!isWatch(request)) return response.end(list([claim(phase)]))
      phase = "Bound"
      fail(response)
    })
    const watch = watchOf(server, [claim("")])
    expect([await phaseOf(watch), await phaseOf(watch)]).toEqual(["Pending", "Bound"])
    expect(requests[1].url).toContain("resourceVersion=7")
  })

  test("does not flood a server that ends each watch at once", async () => {
    const { server, requests } = await serve((request, response) =>
      response.end(isWatch(request) ? "" : list([])),
    )
    const started = performance.now()
    await watchOf(server, [claim("")]).next()
    await expect.poll(() => requests.filter(isWatch).length, { timeout: 10_000 }).toBeGreaterThanOrEqual(3)
    expect(performance.now() - started).toBeGreaterThan(1900)
  })

  test("starts its list over when the pages expire", async () => {
    const { server, requests } = await serve((request, response) => {
      if (isWatch(request)) return response.flushHeaders()
      if (request.url.includes("continue=")) return response.writeHead(410).end()
      const firstPage = { metadata: { resourceVersion: "6", continue: "next" }, items: [claim("Lost")] }
      response.end(requests.length === 1 ? JSON.stringify(firstPage) : list([]))
    })
    expect((await watchOf(server, [claim("")]).next()).value).toBe("down")
    expect(requests[0].url).toContain("limit=500")
  })

  test("names the right to watch where it may only list", async () => {
    const { server } = await serve((request, response) =>
      isWatch(request) ? response.writeHead(403).end() : response.end(list([])),
    )
    const waiting = waitUntilReady({ kubeconfig: kubeconfig({ server }) }, [claim("")])
    await expectFailure(waiting, "CLUSTER_REQUEST_FAILED", /403.*watch persistentvolumeclaims -n app/)
  })

  test("refuses a list that has no version to watch from", async () => {
    const { server } = await serve((_, response) => response.end(`{"metadata":{},"items":[]}`))
    const first = watchOf(server, [claim("")]).next()
    await expectFailure(first, "CLUSTER_REQUEST_FAILED", /not that of a Kubernetes API server/)
  })

  test("reports a burst of events once, as it ended", async () => {
    const { server } = await serve((request, response) => {
      if (!isWatch(request)) return response.end(list([claim("Pending")]))
      const events = ["Lost", "Pending", "Bound"].map(phase =>
        JSON.stringify({ type: "MODIFIED", object: claim(phase) }),
      )
      setTimeout(() => response.write(`${events.join("\n")}\n`), 300)
    })
    const watch = watchOf(server, [claim("")])
    expect([await phaseOf(watch), await phaseOf(watch)]).toEqual(["Pending", "Bound"])
  })

  test("asks its exec plugin again once the token is refused", async () => {
    let first: string
    const { server } = await serve((request, response) => {
      const { authorization } = request.headers
      if (isWatch(request)) return response.end()
      if (authorization === first) return response.writeHead(401).end()
      response.end(list([claim(first ? "Bound" : "Pending")]))
      first ??= authorization
    })
    const user = plugin("console.log(JSON.stringify({ status: { token: crypto.randomUUID() } }))")
    const watch = watchOf(server, [claim("")], {}, user)
    expect([await phaseOf(watch), await phaseOf(watch)]).toEqual(["Pending", "Bound"])
  })

  test("fails once an outage has lasted too long", async () => {
    const { server, close } = await serve((request, response) =>
      response.end(isWatch(request) ? "" : list([])),
    )
    const watch = watchOf(server, [claim("")], { outageSeconds: 0.5 })
    await watch.next()
    await close()
    await expectFailure(watch.next(), "CLUSTER_REQUEST_FAILED", /connection was refused/)
  })

  test("ends a pending next, and its connection, when it is closed", async () => {
    const { server, requests } = await serve((request, response) =>
      isWatch(request) ? response.flushHeaders() : response.end(list([])),
    )
    const watch = watchOf(server, [claim("")])
    await watch.next()
    const pending = watch.next()
    await expect.poll(() => requests).toHaveLength(2)
    await watch.close()
    expect([await pending, await watch.next()]).toEqual([null, null])
    await expect.poll(() => requests[1].socket.closed).toBe(true)
  })
})

test.each([
  [[object("Job")], "INVALID_ARGUMENT", /no rule says when the Job "it" of "batch\/v1" is ready/],
  [
    [{ ...object("Deployment"), apiVersion: "v1" }],
    "INVALID_ARGUMENT",
    /no rule says when the Deployment "it" of "v1"/,
  ],
  [[{ ...object("Service"), clusterId: "other" }], "CLUSTER_MISMATCH", /entities\[0\].*"other"/],
  [
    [object("Service", {}, "../secrets")],
    "INVALID_ARGUMENT",
    /entities\[0\].metadata.name: expected a Kubernetes name/,
  ],
  [["web"], "INVALID_ARGUMENT", /entities\[0\]: expected an entity/],
  [object("Service"), "INVALID_ARGUMENT", /entities: expected an array/],
])("waitUntilReady refuses %j", async (entities, code, message) => {
  const { server, requests } = await serve()
  await expectFailure(
    waitUntilReady({ id: "1", kubeconfig: kubeconfig({ server }) }, entities),
    code,
    message,
  )
  expect(requests).toEqual([])
})
