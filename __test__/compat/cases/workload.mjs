// Containers, pod templates, the five workload kinds, what they imply, and their terminals.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { needsLinux } from "../../systems.ts"

export const NAME_LABEL = "app.kubernetes.io/name"
export const web = { image: "nginx:1.27", port: { name: "http", containerPort: 8080 } }
export const twoPorts = {
  image: "app:1",
  ports: [
    { name: "http", containerPort: 8080 },
    { name: "admin", containerPort: 81 },
  ],
}
export const scheduling = {
  nodeSelector: { disk: "ssd" },
  tolerations: [{ key: "edge", operator: "Exists" }],
}
const KINDS = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"]

/** Seeds a workload that someone else made, and returns its entity. */
export function legacy(
  { existing, cluster },
  kind,
  { name = "legacy", labels = { app: name }, containers, ...more } = {},
) {
  const template = {
    metadata: { labels },
    spec: { containers: containers ?? [{ name: "main", image: "old:1", ports: [{ containerPort: 80 }] }] },
  }
  const spec =
    kind === "CronJob"
      ? { schedule: "@daily", jobTemplate: { spec: { template } } }
      : { selector: { matchLabels: labels }, template, ...more }
  const apiVersion = kind.endsWith("Job") ? "batch/v1" : "apps/v1"
  const { metadata } = existing({ apiVersion, kind, metadata: { name, namespace: "app" }, spec })
  return {
    clusterId: cluster.id,
    clusterName: cluster.name,
    apiVersion,
    kind,
    isNamespaced: true,
    metadata,
    spec: spec.jobTemplate?.spec ?? spec,
  }
}

/** Seeds the Service of `legacy`, and returns its entity. */
export function legacyService({ existing, cluster }) {
  const spec = { selector: { app: "legacy" }, ports: [{ port: 80 }] }
  const { metadata } = existing({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "legacy", namespace: "app" },
    spec,
  })
  const $meta = { type: "k8s.service.v1", identity: metadata.uid }
  return {
    $meta,
    clusterId: cluster.id,
    clusterName: cluster.name,
    apiVersion: "v1",
    kind: "Service",
    isNamespaced: true,
    metadata,
    endpoints: [],
  }
}

/** An access point whose gateway is this package's, with no TLS and no DNS. */
export function accessPoint({ cluster }) {
  const namespace = {
    $meta: { type: "k8s.namespace.v1", identity: "edge" },
    clusterId: cluster.id,
    clusterName: cluster.name,
    apiVersion: "v1",
    kind: "Namespace",
    isNamespaced: false,
    metadata: { name: "edge", uid: "edge" },
  }
  const implRef = {
    package: "@highstate/k8s",
    data: { cluster, namespace, className: "edge", httpPort: 80, httpsPort: 443 },
  }
  const gateway = { $meta: { type: "common.gateway.v1", identity: "edge" }, implRef, endpoints: [] }
  return {
    $meta: { type: "common.access-point.v1", identity: "edge" },
    gateway,
    tlsIssuers: [],
    dnsProviders: [],
    proxied: false,
  }
}

/** An HTTPRoute as `"path service:port"` lines. */
export const routed = route =>
  route.spec.rules.flatMap(rule =>
    rule.matches.map(
      match => `${match.path.value} ${(rule.backendRefs ?? []).map(b => `${b.name}:${b.port}`)}`,
    ),
  )

const FAKE_KUBECTL = `#!/bin/sh
{ for word in "$@"; do printf '%s\\037' "$word"; done; echo; } >> "$FAKE_CALLS"
case " $* " in
  *" exec "* | *" logs "*) ;;
  *" -o name "* | *"=name "* | *" -oname "*) for pod in $FAKE_PODS; do echo "pod/$pod"; done ;;
  *range* | *custom-columns*) for pod in $FAKE_PODS; do echo "$pod"; done ;;
  *) printf '%s' "$FAKE_PODS" ;;
esac
`

/** Runs a terminal the way Highstate does, with a kubectl that lists `pods` and an fzf that picks the last line. */
export function openTerminal({ spec }, pods, fzf = "tail -n 1") {
  needsLinux()
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "terminal-"))
  const put = (name, text) => fs.writeFileSync(path.join(dir, name), text, { mode: 0o755 })
  put("kubectl", FAKE_KUBECTL)
  put("fzf", `#!/bin/sh\n${fzf}\n`)
  put("calls", "")
  for (const [name, { content }] of Object.entries(spec.files))
    put(path.basename(name), content.value.value ?? content.value)
  const local = word => (word in spec.files ? path.join(dir, path.basename(word)) : word)
  const line = spec.command.map(word => `'${local(word).replaceAll("'", "'\\''")}'`).join(" ")
  const env = {
    PATH: `${dir}:${process.env.PATH}`,
    FAKE_CALLS: path.join(dir, "calls"),
    FAKE_PODS: pods.join(" "),
  }
  const { status } = spawnSync("bash", ["-c", line], { cwd: dir, env, input: "", timeout: 20_000 })
  const calls = fs
    .readFileSync(env.FAKE_CALLS, "utf8")
    .split("\n")
    .filter(Boolean)
    .map(call => call.split("\x1f").slice(0, -1))
  fs.rmSync(dir, { recursive: true })

  const parse = words => {
    const end = words.includes("--") ? words.indexOf("--") : words.length
    const own = words.slice(0, end).flatMap(word => /^(--\w+)=(.*)$/.exec(word)?.slice(1) ?? word)
    const valued = { "-n": "namespace", "-l": "selector", "-c": "container", "-o": "output" }
    const call = { flags: [], command: words.slice(end + 1) }
    const plain = []
    for (let i = 0; i < own.length; i++) {
      const key = valued[own[i]] ?? Object.values(valued).find(long => own[i] === `--${long}`)
      if (key) call[key] = own[++i]
      else (own[i].startsWith("-") ? call.flags : plain).push(own[i])
    }
    return { ...call, verb: plain[0], target: plain[1]?.replace(/^pod\//, "") }
  }
  const find = verb => calls.map(parse).find(call => call.verb === verb)
  return { status, get: find("get"), exec: find("exec"), logs: find("logs") }
}

/** A terminal without what depends on the wording of its script or on the pinned image. */
const outline = (k8s, terminal) =>
  terminal.apply(({ spec, ...rest }) => {
    const script = spec.files["/welcome.sh"]
    const files = { ...spec.files }
    if (script)
      files["/welcome.sh"] = {
        type: script.$meta.type,
        meta: { ...script.meta, size: undefined },
        content: { ...script.content, value: undefined },
      }
    return { ...rest, spec: { ...spec, files, image: spec.image === k8s.images["terminal-kubectl"].image } }
  })

const briefEntity = entity =>
  entity.apply(({ service, ...rest }) => ({
    ...rest,
    service: service && { $meta: service.$meta, metadata: service.metadata },
  }))
const names = list => list.apply(items => items?.map(item => item.name))
const httpRoute = (ctx, more) => ({
  type: "http",
  accessPoint: accessPoint(ctx),
  fqdn: "web.example.com",
  ...more,
})

export default {
  // ---- containers

  "constants and fallback names": ({ k8s }) => ({
    podSpecDefaults: k8s.podSpecDefaults,
    workloadExtraArgs: k8s.workloadExtraArgs,
    workloadServiceExtraArgs: k8s.workloadServiceExtraArgs,
    fallback: [0, 1, 2].map(index => k8s.getFallbackContainerName("web", index)),
    kinds: KINDS.map(kind => [
      k8s[kind].apiVersion,
      k8s[kind].kind,
      k8s[kind].isNamespaced,
      k8s[kind].prototype instanceof k8s.Workload,
    ]),
  }),

  "mapContainerToRaw: singular before plural, other fields kept": ({ k8s, cluster }) => [
    k8s.mapContainerToRaw({ image: "a" }, cluster, "fallback"),
    k8s.mapContainerToRaw(
      {
        name: "own",
        image: "a",
        args: ["--x"],
        readinessProbe: { tcpSocket: { port: 1 } },
        port: { containerPort: 1 },
        ports: [{ containerPort: 2, protocol: "UDP" }],
        volumeMount: { name: "one", mountPath: "/one" },
        volumeMounts: [{ volume: { name: "two", emptyDir: {} }, mountPath: "/two", readOnly: true }],
        env: [{ name: "RAW", value: "1" }],
        environment: { B: "2", A: "3" },
        envFrom: [{ secretRef: { name: "raw" } }],
        environmentSource: { configMapRef: { name: "first" } },
        environmentSources: [{ prefix: "X_", secretRef: { name: "second" } }],
      },
      cluster,
      "fallback",
    ),
  ],

  "environment: every kind of value": ({ k8s, kubernetes, namespace, pulumi }) => {
    const ns = namespace()
    const environment = {
      PLAIN: "text",
      LATER: pulumi.output("resolved"),
      SKIPPED: undefined,
      ALSO_SKIPPED: null,
      SECRET: { secret: k8s.Secret.create("token", { namespace: ns, stringData: { t: "1" } }), key: "t" },
      CONFIG: {
        configMap: pulumi.output(k8s.ConfigMap.create("settings", { namespace: ns, data: { k: "v" } })),
        key: "k",
      },
      RAW_SECRET: {
        secret: new kubernetes.core.v1.Secret("raw", { metadata: { name: "raw-secret" } }),
        key: "r",
      },
      POD: { fieldRef: { fieldPath: "metadata.name" } },
    }
    k8s.Deployment.create("web", { namespace: ns, container: { image: "a", environment } })
    return k8s.mapContainerEnvironment({
      A: "1",
      B: undefined,
      C: { resourceFieldRef: { resource: "limits.cpu" } },
    })
  },

  "mapEnvironmentSource, mapWorkloadVolume, mapVolumeMount and uids of every source": ({
    k8s,
    kubernetes,
    namespace,
    existing,
  }) => {
    const ns = namespace()
    const kinds = ["PersistentVolumeClaim", "ConfigMap", "Secret"]
    const ours = kinds.map((kind, i) => {
      existing({ apiVersion: "v1", kind, metadata: { name: `own-${i}`, namespace: "app" } })
      return k8s[kind].get(`own-${i}`, { name: `own-${i}`, namespace: ns })
    })
    const raw = kinds.map(
      (kind, i) =>
        new kubernetes.core.v1[kind](`raw-${i}`, { metadata: { name: `raw-${i}`, namespace: "app" } }),
    )
    const all = [...ours, ...raw, { name: "scratch", emptyDir: {} }]
    return {
      volumes: all.map(volume => k8s.mapWorkloadVolume(volume)),
      uids: all.map(volume => k8s.getWorkloadVolumeResourceUuid(volume)),
      mounts: [
        ...all.map(volume => ({ volume, mountPath: "/m" })),
        { name: "n", mountPath: "/n", subPath: "s" },
      ].map(mount => k8s.mapVolumeMount(mount)),
      sources: [ours[1], ours[2], raw[1], raw[2], { secretRef: { name: "s", optional: true } }].map(source =>
        k8s.mapEnvironmentSource(source),
      ),
    }
  },

  "container names: fallback by position": ({ k8s, namespace, pulumi }) => {
    k8s.Deployment.create("web", {
      namespace: namespace(),
      container: pulumi.output({ image: "a" }),
      containers: pulumi.output([{ name: "named", image: "b" }, Promise.resolve({ image: "c" })]),
      initContainer: { image: "d" },
      initContainers: [{ image: "e" }],
    })
  },

  "volumes: order, first of a name wins, dependency hash": ({ k8s, namespace }) => {
    const ns = namespace()
    const config = k8s.ConfigMap.create("settings", { namespace: ns, data: { k: "v" } })
    const secret = k8s.Secret.create("token", { namespace: ns, stringData: { t: "1" } })
    k8s.Deployment.create("web", {
      namespace: ns,
      containers: [
        {
          image: "a",
          volumeMounts: [
            { volume: config, mountPath: "/config" },
            { volume: secret, mountPath: "/token" },
          ],
        },
        {
          image: "b",
          volume: { name: "cache", emptyDir: {} },
          volumes: [{ name: "cache", emptyDir: { medium: "Memory" } }],
        },
      ],
      initContainer: { image: "c", volume: secret, volumeMount: { volume: config, mountPath: "/config" } },
    })
  },

  "volumes: a plain volume refines the resource of the same name": ({ k8s, namespace }) => {
    const ns = namespace()
    const config = k8s.ConfigMap.create("settings", { namespace: ns, data: { k: "v" } })
    const volume = { name: "settings", configMap: { name: "settings", defaultMode: 0o400 } }
    k8s.Job.create("once", {
      namespace: ns,
      container: { image: "a", volume, volumeMount: { volume: config, mountPath: "/config" } },
    })
  },

  "dependency hash: environment references are not in it": ({ k8s, namespace }) => {
    const ns = namespace()
    const secret = k8s.Secret.create("token", { namespace: ns, stringData: { t: "1" } })
    k8s.Deployment.create("web", { namespace: ns, container: { image: "a", environmentSource: secret } })
  },

  "enableTun: host device, one volume for two containers": ({ k8s, namespace }) => {
    k8s.Deployment.create("vpn", {
      namespace: namespace(),
      containers: [
        {
          image: "a",
          enableTun: true,
          volumeMount: { volume: { name: "state", emptyDir: {} }, mountPath: "/state" },
        },
        { image: "b", enableTun: true, securityContext: { runAsUser: 0, capabilities: { drop: ["ALL"] } } },
        { image: "c", enableTun: false },
      ],
    })
  },

  "enableTun: device plugin": ({ k8s, namespace, makeCluster }) => {
    const cluster = makeCluster({
      quirks: { tunDevicePolicy: { type: "plugin", resourceName: "example.com/tun", resourceValue: "1" } },
    })
    k8s.DaemonSet.create("vpn", {
      namespace: namespace("app", cluster),
      container: { image: "a", enableTun: true, resources: { limits: { cpu: "1" } } },
    })
  },

  "a secret environment value stays secret": {
    run: ({ k8s, namespace, pulumi }) => {
      const ns = namespace()
      for (const kind of KINDS) {
        const container = { ...web, environment: { PASSWORD: pulumi.secret("hunter2") } }
        k8s[kind].create(kind.toLowerCase(), {
          namespace: ns,
          container,
          ...(kind === "CronJob" && { schedule: "@daily" }),
        })
      }
    },
    check: ({ assert, plaintextState, manifests }) => {
      assert.equal(manifests("Deployment")[0].spec.template.spec.containers[0].env[0].value, "hunter2")
      assert.ok(!plaintextState.includes("hunter2"))
    },
  },

  // ---- the kinds

  "deployment: the least": ({ k8s, namespace }) => {
    const d = k8s.Deployment.create("web", { namespace: namespace(), container: web })
    const { selector, optionalService, networkPolicy, routes, endpoints, podTemplate, kind, apiVersion } = d
    return {
      selector,
      optionalService,
      networkPolicy,
      routes,
      endpoints,
      podTemplate,
      kind,
      apiVersion,
      entity: d.entity,
    }
  },

  "deployment: objects merge, arrays append, undefined keeps, null clears": ({ k8s, namespace, pulumi }) => {
    const d = k8s.Deployment.create("web", {
      namespace: namespace(),
      name: "frontend",
      metadata: { labels: { team: "a" } },
      container: { ...web, volume: { name: "cache", emptyDir: {} } },
      replicas: pulumi.output(0),
      strategy: { type: "Recreate" },
      selector: { matchLabels: { tier: "front" } },
      template: {
        metadata: { labels: { tier: "front", extra: "1" }, annotations: { note: "x" } },
        spec: {
          automountServiceAccountToken: undefined,
          initContainers: null,
          containers: [{ name: "raw", image: "raw:1" }],
          volumes: [{ name: "more", emptyDir: {} }],
          hostNetwork: true,
        },
      },
    })
    return d.selector
  },

  "deployment: options reach the manifest and the policy": ({ k8s, namespace }) => {
    const ns = namespace()
    const args = {
      namespace: ns,
      container: web,
      networkPolicy: { isolateIngress: true },
      template: { spec: { automountServiceAccountToken: true } },
    }
    k8s.Deployment.create("web", args, { deletedWith: ns, protect: true })
  },

  "deployment: args.scheduling repeated in the template appears once": ({ k8s, namespace }) => {
    k8s.Deployment.create("web", {
      namespace: namespace(),
      container: web,
      args: { scheduling },
      template: { spec: scheduling },
    })
  },

  "daemon set: with a service": ({ k8s, namespace }) => {
    const d = k8s.DaemonSet.create("agent", {
      namespace: namespace(),
      container: web,
      service: {},
      updateStrategy: { type: "OnDelete" },
    })
    return briefEntity(d.entity)
  },

  "stateful set: always has a service": ({ k8s, namespace }) => {
    const s = k8s.StatefulSet.create("db", { namespace: namespace(), container: web })
    return { entity: briefEntity(s.entity), claims: s.persistentVolumeClaims, service: s.service }
  },

  "stateful set: serviceName follows the service unless given": ({ k8s, namespace }) => {
    const ns = namespace()
    k8s.StatefulSet.create("a", {
      namespace: ns,
      container: web,
      service: { name: "peers" },
      podManagementPolicy: "Parallel",
    })
    k8s.StatefulSet.create("b", { namespace: ns, container: web, serviceName: "elsewhere" })
  },

  "stateful set: claims are read, by template then ordinal": ({ k8s, namespace, existing }) => {
    for (const name of ["data-pg-0", "data-pg-1", "wal-pg-0", "wal-pg-1"]) {
      existing({
        apiVersion: "v1",
        kind: "PersistentVolumeClaim",
        metadata: { name, namespace: "app" },
        spec: {},
      })
    }
    const volumeClaimTemplates = ["data", "wal"].map(name => ({
      metadata: { name },
      spec: { accessModes: ["ReadWriteOnce"] },
    }))
    const container = { ...web, volumeMount: { name: "data", mountPath: "/data" } }
    return k8s.StatefulSet.create("db", {
      namespace: namespace(),
      name: "pg",
      replicas: 2,
      container,
      volumeClaimTemplates,
    }).persistentVolumeClaims
  },

  "stateful set: claims of one that is only read, with and without replicas": ctx => {
    const ns = ctx.namespace()
    ctx.existing({
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { name: "data-one-0", namespace: "app" },
      spec: {},
    })
    const volumeClaimTemplates = [{ metadata: { name: "data" } }]
    legacy(ctx, "StatefulSet", { name: "one", volumeClaimTemplates })
    legacy(ctx, "StatefulSet", { name: "none", volumeClaimTemplates, replicas: 0 })
    return ["one", "none"].map(
      name => ctx.k8s.StatefulSet.get(name, { name, namespace: ns }).persistentVolumeClaims,
    )
  },

  "stateful set: a claim template without a name": {
    run: ({ k8s, namespace }) =>
      k8s.StatefulSet.create("db", {
        namespace: namespace(),
        container: web,
        volumeClaimTemplates: [{ spec: {} }],
      }).persistentVolumeClaims,
    throws: /claim/i,
  },

  "job: restartPolicy defaults to Never": ({ k8s, namespace }) => {
    const ns = namespace()
    k8s.Job.create("retry", {
      namespace: ns,
      container: { image: "a" },
      template: { spec: { restartPolicy: "OnFailure" } },
    })
    const job = k8s.Job.create("once", { namespace: ns, container: web, backoffLimit: 2 })
    return { entity: job.entity, service: job.optionalService, routes: job.routes, selector: job.selector }
  },

  "cron job: the template sits in jobTemplate": ({ k8s, namespace, pulumi }) => {
    const cron = k8s.CronJob.create("nightly", {
      namespace: namespace(),
      container: web,
      schedule: pulumi.output("0 3 * * *"),
      concurrencyPolicy: "Forbid",
      jobTemplate: {
        metadata: { labels: { a: "b" } },
        spec: { backoffLimit: 1, template: { spec: scheduling } },
      },
    })
    return { entity: cron.entity, selector: cron.selector, schedule: cron.spec.schedule }
  },

  "get, for and createOrGet of every kind": async ctx => {
    const { k8s, cluster } = ctx
    const namespace = ctx.namespace()
    const result = []
    for (const kind of KINDS) {
      const existing = legacy(ctx, kind)
      const found = k8s[kind].for(existing, cluster)
      const same = found === (await k8s[kind].createOrGet("unused", { namespace, existing }))
      const got = k8s[kind].get("got", { name: "legacy", namespace })
      result.push({
        same,
        selector: found.selector,
        service: got.optionalService,
        entity: kind === "StatefulSet" ? undefined : got.entity,
      })
    }
    return result
  },

  "wrap of every kind": ctx => {
    const { k8s, kubernetes } = ctx
    const namespace = ctx.namespace()
    const service = k8s.Service.get("legacy", { name: legacyService(ctx).metadata.name, namespace })
    return KINDS.map(kind => {
      legacy(ctx, kind)
      const raw = kubernetes[kind.endsWith("Job") ? "batch" : "apps"].v1[kind].get("raw", "app/legacy")
      const wrapped = k8s[kind].wrap("wrapped", {
        namespace,
        [kind[0].toLowerCase() + kind.slice(1)]: raw,
        ...(kind === "StatefulSet" && { service }),
      })
      return {
        $meta: wrapped.entity.$meta,
        service: wrapped.optionalService,
        containers: names(wrapped.podTemplate.spec.containers),
      }
    })
  },

  "service of a workload that has none": {
    run: ({ k8s, namespace }) =>
      k8s.Deployment.create("web", { namespace: namespace(), container: web }).service,
    throws: /service/i,
  },

  // ---- the implied Service

  "service: ports of the containers, not of init containers": ({ k8s, namespace }) => {
    const d = k8s.Deployment.create("web", {
      namespace: namespace(),
      name: "frontend",
      containers: [
        twoPorts,
        { image: "dns", port: { name: "dns", containerPort: 53, protocol: "UDP", hostPort: 5353 } },
      ],
      initContainer: { image: "i", port: { name: "init", containerPort: 9 } },
      service: {},
    })
    return d.service
  },

  "service: a single port needs no name": ({ k8s, namespace }) => {
    const d = k8s.Deployment.create("web", {
      namespace: namespace(),
      container: { image: "a", port: { containerPort: 80 } },
      service: {},
    })
    return d.entity
  },

  "service: port or ports replace the containers' ports": ({ k8s, namespace }) => {
    const ns = namespace()
    const port = { name: "web", port: 80, targetPort: "http" }
    k8s.Deployment.create("a", { namespace: ns, container: twoPorts, service: { port } })
    k8s.Deployment.create("b", {
      namespace: ns,
      container: twoPorts,
      service: { port, ports: [{ name: "more", port: 81 }] },
    })
  },

  "service: what asks for one": ({ k8s, namespace }) => {
    const ns = namespace()
    const asks = [
      { args: {} },
      { args: { service: {}, external: false } },
      { args: { service: { sessionAffinity: "ClientIP" } } },
      { routes: [] },
    ]
    return asks.map(
      (ask, i) => k8s.Deployment.create(`w${i}`, { namespace: ns, container: web, ...ask }).optionalService,
    )
  },

  "service: args.service, then service, then args.external": ({ k8s, namespace }) => {
    const ns = namespace()
    k8s.Deployment.create("a", { namespace: ns, container: web, args: { external: true } })
    k8s.Deployment.create("b", {
      namespace: ns,
      container: web,
      args: {
        external: false,
        service: { metadata: { annotations: { a: "1", b: "1" } }, ports: [{ name: "one", port: 1 }] },
      },
      service: { external: true, metadata: { annotations: { b: "2" } }, ports: [{ name: "two", port: 2 }] },
    })
  },

  "service: not a child of the workload or of its parent": ({ k8s, namespace, pulumi }) => {
    const parent = new pulumi.ComponentResource("test:index:App", "app")
    k8s.Deployment.create("web", { namespace: namespace(), container: web, service: {} }, { parent })
  },

  // ---- the implied NetworkPolicy

  "policy: from allowedEndpoints": ({ k8s, net, namespace }) => {
    const allowed = text => ({ image: "a", allowedEndpoints: [net.parseEndpoint(text)] })
    return k8s.Deployment.create("web", {
      namespace: namespace(),
      containers: [allowed("tcp://192.0.2.1:443"), allowed("tcp://192.0.2.2:443")],
    }).networkPolicy
  },

  "policy: own rules come before allowedEndpoints": ({ k8s, net, namespace }) => {
    k8s.CronJob.create("sync", {
      namespace: namespace(),
      schedule: "@hourly",
      container: { image: "a", allowedEndpoints: [net.parseEndpoint("tcp://192.0.2.1:443")] },
      networkPolicy: {
        name: "sync-egress",
        egressRule: { toCidr: "10.1.0.0/16" },
        egressRules: [{ toCidr: "10.2.0.0/16" }],
      },
    })
  },

  "policy: none for an empty allowedEndpoints": ({ k8s, namespace }) => ({
    policy: k8s.Job.create("once", {
      namespace: namespace(),
      container: { image: "a", allowedEndpoints: [] },
    }).networkPolicy,
  }),

  // ---- routes (checked, not recorded: what a route registers belongs to routes)

  "route: one per entry, to the first port unless told": {
    run: ctx => {
      const routes = [
        httpRoute(ctx, { servicePort: "admin", path: "/admin" }),
        httpRoute(ctx, { servicePort: ctx.pulumi.output(81) }),
      ]
      return ctx.k8s.Deployment.create("web", {
        namespace: ctx.namespace(),
        container: twoPorts,
        route: httpRoute(ctx),
        routes,
      }).routes
    },
    check: ({ assert, returned, manifests }) => {
      assert.deepEqual(
        returned,
        [0, 1, 2].map(i => ({ $resource: `highstate:common:AccessPointRoute::web.${i}` })),
      )
      assert.deepEqual(manifests("HTTPRoute").map(routed), [["/ web:8080"], ["/admin web:81"], ["/ web:81"]])
      assert.deepEqual(
        manifests("HTTPRoute").map(route => route.metadata.namespace),
        ["app", "app", "app"],
      )
    },
  },

  "route: each rule has its own port, or the route's": {
    run: ctx => {
      const own = httpRoute(ctx, {
        rules: { api: { path: "/api", servicePort: "http" }, ops: { paths: ["/a", "/b"], servicePort: 81 } },
      })
      const inherited = httpRoute(ctx, {
        servicePort: "admin",
        path: "/home",
        rules: { api: { path: "/api" } },
      })
      ctx.k8s.StatefulSet.create("web", {
        namespace: ctx.namespace(),
        container: twoPorts,
        routes: [own, inherited],
      })
    },
    check: ({ assert, manifests }) =>
      assert.deepEqual(manifests("HTTPRoute").map(routed), [
        ["/api web:8080", "/a web:81", "/b web:81"],
        ["/home web:81", "/api web:81"],
      ]),
  },

  "route: tcp, and the workload's endpoints are the gateways'": {
    run: ctx => {
      ctx.respond("kubernetes:gateway.networking.k8s.io/v1:Gateway", ({ inputs }) => ({
        ...inputs,
        status: { addresses: [{ value: "203.0.113.7" }] },
      }))
      const routes = [
        { type: "tcp", accessPoint: accessPoint(ctx), servicePort: "admin", port: 2222 },
        httpRoute(ctx),
      ]
      const { endpoints } = ctx.k8s.DaemonSet.create("web", {
        namespace: ctx.namespace(),
        container: twoPorts,
        routes,
      })
      return endpoints.apply(list => list.map(endpoint => endpoint.address.value))
    },
    check: ({ assert, manifests, returned }) => {
      const [backend] = manifests("TCPRoute")[0].spec.rules[0].backendRefs
      assert.deepEqual([backend.name, backend.port], ["web", 81])
      assert.deepEqual(returned, ["203.0.113.7"])
    },
  },

  "route: an unknown port name": {
    run: ctx =>
      ctx.k8s.Deployment.create("web", {
        namespace: ctx.namespace(),
        container: web,
        route: httpRoute(ctx, { servicePort: "grpc" }),
      }).routes,
    throws: /grpc/,
  },

  "route: an unknown port number in a rule": {
    run: ctx =>
      ctx.k8s.Deployment.create("web", {
        namespace: ctx.namespace(),
        container: web,
        route: httpRoute(ctx, { rules: { a: { servicePort: 9999 } } }),
      }).routes,
    throws: /9999/,
  },

  "route: a workload without ports": {
    run: ctx =>
      ctx.k8s.Deployment.create("web", {
        namespace: ctx.namespace(),
        container: { image: "a" },
        route: httpRoute(ctx),
      }).routes,
    throws: /endpoint|port/i,
  },

  // ---- patches

  "patch: every kind sends no labels, selector, restartPolicy or policy": ctx => {
    const namespace = ctx.namespace()
    const container = { image: "side:1", allowedEndpoints: [ctx.net.parseEndpoint("192.0.2.1")] }
    return KINDS.map(kind => {
      legacy(ctx, kind)
      const patch = ctx.k8s[kind].patch("side", {
        name: "legacy",
        namespace,
        container,
        networkPolicy: { isolateIngress: true },
      })
      return { selector: patch.selector, policy: patch.networkPolicy, service: patch.optionalService }
    })
  },

  "patch: only containers given as container args are sent": ctx => {
    const namespace = ctx.namespace()
    legacy(ctx, "Deployment")
    const spec = {
      hostNetwork: true,
      containers: [{ name: "main", image: "new:1" }],
      initContainers: [{ name: "foreign", image: "f" }],
    }
    ctx.k8s.Deployment.patch("with-init", {
      name: "legacy",
      namespace,
      initContainer: { image: "i" },
      template: { spec },
    })
    ctx.k8s.Deployment.patch("scale", { name: "legacy", namespace, replicas: 3 })
  },

  "patch: spec, entity and terminal show only the patch's containers": ctx => {
    const containers = ["main", "side"].map(name => ({ name, image: name, ports: [] }))
    const template = {
      metadata: { labels: { app: "legacy" } },
      spec: { containers, initContainers: [{ name: "setup" }] },
    }
    ctx.respond("kubernetes:apps/v1:DeploymentPatch", ({ inputs }) => ({
      ...inputs,
      metadata: { ...inputs.metadata, uid: "1" },
      spec: { replicas: 2, template },
    }))
    const patch = ctx.k8s.Deployment.patch("side", {
      name: "legacy",
      namespace: ctx.namespace(),
      container: { image: "side" },
    })
    return {
      spec: patch.spec,
      entity: patch.entity,
      command: patch.createTerminal("t", { title: "T" }, ["sh"]).spec.command,
    }
  },

  filterPatchOwnedContainersInTemplate: ({ k8s }) => {
    const template = {
      metadata: { name: "t" },
      spec: {
        hostname: "h",
        containers: [{ name: "b" }, { name: "x" }, {}, { name: "a" }],
        initContainers: [{ name: "a" }],
      },
    }
    return [
      k8s.filterPatchOwnedContainersInTemplate(template, {
        spec: { containers: [{ name: "a" }, { name: "b" }] },
      }),
      k8s.filterPatchOwnedContainersInTemplate(template, {
        spec: { containers: [{ name: "gone" }], initContainers: [{ name: "a" }] },
      }),
      k8s.filterPatchOwnedContainersInTemplate({}, {}),
    ]
  },

  "createOrPatch: reuses the service of the entity and makes no route": ctx => {
    const existing = { ...legacy(ctx, "Deployment"), service: legacyService(ctx) }
    const patch = ctx.k8s.Deployment.createOrPatch("side", {
      existing,
      namespace: ctx.namespace(),
      container: web,
      route: httpRoute(ctx),
    })
    return { service: patch.service, routes: patch.routes }
  },

  "createOrPatch: no service where the entity has none; creates without an entity": ctx => {
    const namespace = ctx.namespace()
    const patch = ctx.k8s.DaemonSet.createOrPatch("side", {
      existing: legacy(ctx, "DaemonSet"),
      namespace,
      container: web,
      service: {},
    })
    ctx.k8s.Job.createOrPatch("fresh", { existing: undefined, namespace, container: { image: "a" } })
    return { service: patch.optionalService }
  },

  // ---- createOrPatchGeneric

  ...Object.fromEntries(
    KINDS.map(defaultType => [
      `generic: creates a ${defaultType}`,
      ({ k8s, namespace, pulumi }) =>
        k8s.Workload.createOrPatchGeneric("web", {
          defaultType,
          existing: pulumi.output(undefined),
          namespace: namespace(),
          container: { ...web, args: ["--common"] },
          args: { scheduling },
          template: {
            metadata: { labels: { tier: "a" } },
            spec: { nodeSelector: { zone: "z" }, tolerations: [{ key: "more", operator: "Exists" }] },
          },
          replicas: 2,
          strategy: { type: "RollingUpdate" },
          deployment: { replicas: 5, container: { image: "nginx:2", args: ["--own"] } },
          daemonSet: { minReadySeconds: 3 },
          statefulSet: { replicas: undefined, podManagementPolicy: "Parallel" },
          job: { backoffLimit: 1 },
          cronJob: { schedule: "@daily" },
        }),
    ]),
  ),

  "generic: patches the kind of the entity": ctx => {
    const namespace = ctx.namespace()
    return KINDS.map(kind =>
      ctx.k8s.Workload.createOrPatchGeneric(
        "side",
        {
          defaultType: "Job",
          existing: legacy(ctx, kind),
          namespace,
          name: "unused",
          container: { image: "side:1" },
          replicas: 2,
          args: { scheduling },
        },
        { retainOnDelete: true },
      ),
    )
  },

  "generic: an unknown type": {
    run: ({ k8s, namespace }) =>
      k8s.Workload.createOrPatchGeneric("web", {
        defaultType: "ReplicaSet",
        existing: undefined,
        namespace: namespace(),
        container: web,
      }),
    throws: /ReplicaSet/,
  },

  // ---- building blocks

  "getWorkloadComponents and getWorkloadServiceComponents": ({ k8s, namespace, pulumi }) => {
    const ns = namespace()
    const parent = new pulumi.ComponentResource("test:index:Custom", "custom")
    const container = { ...web, volumeMount: { volume: { name: "v", emptyDir: {} }, mountPath: "/v" } }
    const plain = k8s.getWorkloadComponents(
      "a",
      { namespace: ns, container, networkPolicy: { isolateEgress: true } },
      () => parent,
      undefined,
    )
    const patch = k8s.getWorkloadComponents(
      "b",
      { namespace: ns, container, networkPolicy: {} },
      () => parent,
      undefined,
      true,
    )
    const { service, routes, labels } = k8s.getWorkloadServiceComponents(
      "c",
      { namespace: ns, container, service: {} },
      () => parent,
      undefined,
    )
    return {
      plain,
      patch: { labels: patch.labels, metadata: patch.podTemplate.metadata, policy: patch.networkPolicy },
      service,
      routes,
      labels,
    }
  },

  createSchedulingTransform: ({ k8s }) => {
    const transform = k8s.createSchedulingTransform(scheduling)
    const pod = {
      hostname: "h",
      nodeSelector: { old: "1" },
      tolerations: [{ key: "old" }],
      affinity: { podAffinity: {} },
    }
    const opts = { protect: true }
    const apply = (type, spec) =>
      transform({ type: `kubernetes:${type}`, name: "n", props: { metadata: { name: "n" }, spec }, opts }) ??
      "untouched"
    return [
      apply("core/v1:Pod", pod),
      ...["apps/v1:Deployment", "apps/v1:StatefulSet", "apps/v1:DaemonSet"].map(type =>
        apply(type, { minReadySeconds: 1, template: { metadata: {}, spec: pod } }),
      ),
      apply("batch/v1:Job", undefined),
      apply("batch/v1:CronJob", {
        schedule: "@daily",
        jobTemplate: { spec: { backoffLimit: 1, template: { spec: pod } } },
      }),
      ...["core/v1:Service", "apps/v1:ReplicaSet", "apps/v1:DeploymentPatch"].map(type => apply(type, {})),
    ]
  },

  // ---- terminals

  "terminals: logs, then shell": ({ k8s, namespace }) =>
    k8s.Deployment.create("web", { namespace: namespace(), name: "frontend", container: web }).terminals.map(
      terminal => outline(k8s, terminal),
    ),

  "terminals: titles of every kind": ctx => {
    const namespace = ctx.namespace()
    return KINDS.map(kind => {
      legacy(ctx, kind)
      const workload = ctx.k8s[kind].get("got", { name: "legacy", namespace })
      return [workload.terminal.meta, workload.logsTerminal.meta]
    })
  },

  createTerminal: ({ k8s, namespace, pulumi }) => {
    const s = k8s.StatefulSet.create("db", {
      namespace: namespace(),
      containers: [{ ...web, name: "postgres" }, { image: "b" }],
    })
    const file = { meta: { name: "rc" }, content: { type: "embedded", value: pulumi.output("text") } }
    const spec = { env: { PGUSER: pulumi.output("admin") }, files: { "/rc": file } }
    return outline(
      k8s,
      s.createTerminal(
        "psql",
        { title: "SQL", icon: "mdi:database" },
        ["psql", pulumi.output("-U"), "admin"],
        spec,
      ),
    )
  },

  "terminal script: opens the shell in the only pod": {
    run: ({ k8s, namespace }) => {
      const ns = namespace()
      const args = {
        namespace: ns,
        containers: [{ ...web, name: "first" }, { image: "b" }],
        template: { metadata: { labels: { tier: "a" } } },
      }
      return [
        k8s.Deployment.create("web", args).terminal,
        k8s.Job.create("once", { ...args, terminal: { shell: "/bin/sh" } }).terminal,
      ]
    },
    check: ({ assert, returned }) => {
      const { status, get, exec } = openTerminal(returned[0], ["web-1"], "exit 1")
      assert.equal(status, 0)
      assert.deepEqual(
        [get.namespace, get.selector.split(",").sort()],
        ["app", [`${NAME_LABEL}=web`, "tier=a"]],
      )
      assert.deepEqual(
        [exec.namespace, exec.target, exec.container, exec.command],
        ["app", "web-1", "first", ["bash"]],
      )
      assert.match(exec.flags.join(" "), /-it|-ti|-i -t|--stdin --tty/)
      assert.deepEqual(openTerminal(returned[1], ["once-1"]).exec.command, ["/bin/sh"])
    },
  },

  "terminal script: asks among several pods, fails with none": {
    run: ({ k8s, namespace }) =>
      k8s.Deployment.create("web", { namespace: namespace(), container: web }).terminals,
    check: ({ assert, returned: [logs, shell] }) => {
      assert.equal(openTerminal(shell, ["web-1", "web-2"]).exec.target, "web-2")
      const call = openTerminal(logs, ["web-1", "web-2"]).logs
      assert.deepEqual([call.namespace, call.target, call.container], ["app", "web-2", "web"])
      assert.match(call.flags.join(" "), /-f\b|--follow/)
      for (const terminal of [logs, shell]) {
        for (const run of [
          openTerminal(terminal, []),
          openTerminal(terminal, ["a", "b"], "cat > /dev/null; exit 130"),
        ]) {
          assert.notEqual(run.status, 0)
          assert.equal(run.exec ?? run.logs, undefined)
        }
      }
    },
  },
}
