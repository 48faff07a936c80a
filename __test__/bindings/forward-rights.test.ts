// Which verbs on pods/portforward a forward asks for, by the version of the server.
import { json } from "node:stream/consumers"
import { expect, test } from "vitest"
import { portForward } from "../../index.js"
import { forwardable, kubeconfig, serve } from "../live.ts"

test.each([
  { minor: "35", verbs: ["create"], upgrade: 403, listens: true, attempts: 0 },
  { minor: "34+", verbs: ["get"], upgrade: 403, listens: true, attempts: 0 },
  { minor: "34", verbs: [], upgrade: 403, listens: false, attempts: 0 },
  { minor: "35+", verbs: ["get"], upgrade: 403, listens: false, attempts: 1 },
  // The feature gate is off, so the request gets as far as the node.
  { minor: "36", verbs: ["get"], upgrade: 502, listens: true, attempts: 1 },
])("1.$minor with $verbs", async ({ minor, verbs, upgrade, listens, attempts }) => {
  const unused = ["gitVersion", "gitCommit", "gitTreeState", "buildDate", "goVersion", "compiler", "platform"]
  const version = { major: "1", minor, ...Object.fromEntries(unused.map(key => [key, ""])) }
  const { server, requests } = await serve(async (request, response) => {
    if (request.url.startsWith("/version")) return response.end(JSON.stringify(version))
    if (request.url.includes("/portforward")) return response.writeHead(upgrade).end()
    if (request.method !== "POST") return forwardable(request, response)
    const review = await json(request)
    response.end(
      JSON.stringify({ ...review, status: { allowed: verbs.includes(review.spec.resourceAttributes.verb) } }),
    )
  })

  const outcome = await portForward(
    { kubeconfig: kubeconfig({ server }) },
    { service: "web", namespace: "shop" },
  ).then(
    listener => listener.close().then(() => "listens"),
    error => error.message,
  )
  expect(outcome).toMatch(listens ? /^listens$/ : /403.*create pods --subresource=portforward/)
  expect(requests.filter(({ url }) => url.includes("/portforward"))).toHaveLength(attempts)
})
