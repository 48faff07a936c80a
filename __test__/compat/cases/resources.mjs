// Shared helpers, the common lifecycle, Namespace, Secret, ConfigMap, claims, certificates and entities.

const template = {
  metadata: { labels: { app: "web" } },
  spec: { containers: [{ name: "web", image: "nginx", ports: [{ name: "http", containerPort: 80 }] }] },
}
const selector = { matchLabels: { app: "web" } }
const issuerRef = { name: "issuer", kind: "ClusterIssuer" }
const listeners = [{ name: "http", port: 80, protocol: "HTTP" }]
const container = { image: "nginx", port: { containerPort: 80 } }

// group: as in the type token. wrapKey: the argument of `wrap`. body: the stored object. args: enough to create one.
const KINDS = {
  Secret: { group: "core/v1", wrapKey: "secret", body: { stringData: { user: "root" } }, args: {} },
  ConfigMap: { group: "core/v1", wrapKey: "configMap", body: { data: { mode: "fast" } }, args: {} },
  PersistentVolumeClaim: {
    group: "core/v1",
    wrapKey: "pvc",
    body: { spec: { volumeName: "pv-1" } },
    args: {},
  },
  Certificate: {
    group: "cert-manager.io/v1",
    wrapKey: "certificate",
    body: { spec: { secretName: "web-tls", issuerRef } },
    args: { secretName: "web-tls", issuerRef },
  },
  Service: {
    group: "core/v1",
    wrapKey: "service",
    body: { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } },
    args: { selector: { app: "web" }, port: { port: 80 } },
  },
  Gateway: {
    group: "gateway.networking.k8s.io/v1",
    wrapKey: "gateway",
    body: { spec: { gatewayClassName: "main", listeners } },
    args: { gatewayClassName: "main", listeners },
  },
  Deployment: {
    group: "apps/v1",
    wrapKey: "deployment",
    body: { spec: { replicas: 2, selector, template } },
    args: { container },
  },
  StatefulSet: {
    group: "apps/v1",
    wrapKey: "statefulSet",
    body: { spec: { serviceName: "web", selector, template } },
    args: { container },
  },
  DaemonSet: {
    group: "apps/v1",
    wrapKey: "daemonSet",
    body: { spec: { selector, template } },
    args: { container },
  },
  Job: {
    group: "batch/v1",
    wrapKey: "job",
    body: { spec: { backoffLimit: 1, template } },
    args: { container },
  },
  CronJob: {
    group: "batch/v1",
    wrapKey: "cronJob",
    body: { spec: { schedule: "0 * * * *", jobTemplate: { spec: { backoffLimit: 2, template } } } },
    args: { container, schedule: "0 * * * *" },
  },
}
const ALL = Object.keys(KINDS)
const own = kind => kind.toLowerCase()

const serverMetadata = {
  resourceVersion: "4711",
  generation: 3,
  creationTimestamp: "2025-01-01T00:00:00Z",
  labels: { team: "core" },
  annotations: { note: "kept" },
  finalizers: ["example.com/hold"],
  ownerReferences: [{ apiVersion: "v1", kind: "ConfigMap", name: "owner", uid: "owner-uid" }],
  managedFields: [
    { manager: "kubectl", operation: "Apply", fieldsType: "FieldsV1", fieldsV1: { "f:data": {} } },
  ],
}

const manifest = (kind, metadata) => ({
  apiVersion: KINDS[kind].group.replace("core/", ""),
  kind,
  metadata: { name: "web", namespace: "app", ...metadata },
  ...KINDS[kind].body,
})

/** Stores the object and its namespace, and returns an entity for it. */
function entity({ cluster, existing }, kind, metadata) {
  const object = existing(
    kind === "Namespace" ? { apiVersion: "v1", kind, metadata } : manifest(kind, metadata),
  )
  const { name, namespace, uid } = object.metadata
  if (namespace) existing({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } })
  return {
    $meta: { type: `k8s.${kind.replace(/\B[A-Z]/g, "-$&").toLowerCase()}.v1`, identity: uid },
    clusterId: cluster.id,
    clusterName: cluster.name,
    apiVersion: object.apiVersion,
    kind,
    isNamespaced: Boolean(namespace),
    metadata: { name, namespace, uid },
  }
}

function get(ctx, kind, namespace, metadata) {
  ctx.existing(manifest(kind, metadata))
  return ctx.k8s[kind].get("web", { name: "web", namespace })
}

const withoutEndpoints = service => ({ ...service, endpoints: Array.isArray(service.endpoints) })

/** For the cases that are about URNs alone: other suites pin what is inside the manifests. */
const registers =
  (component, child, nameOf = own) =>
  ({ assert, resources, returned }) => {
    for (const [kind, { group }] of Object.entries(KINDS)) {
      const type = `highstate:k8s:${component(kind)}`
      const name = nameOf(kind, returned)
      assert.ok(resources[`${type}::${name}`]?.component, `${type} is missing`)
      if (child)
        assert.ok(resources[`${type}$kubernetes:${group}:${child(kind)}::${name}`], `${type} has no child`)
    }
  }

export default {
  // Providers and kubeconfig content

  "provider: one for each name and connection": async ({ k8s, cluster, makeCluster, pulumi }) => {
    const first = k8s.getProvider(cluster)
    return {
      first,
      cached: first === k8s.getProvider({ ...cluster }),
      async: first === (await k8s.getProviderAsync(pulumi.output(cluster))),
      otherConnection: k8s.getProvider({ ...cluster, connectionId: `${cluster.id}-reader` }),
      otherCluster: await k8s.getProviderAsync(
        Promise.resolve(makeCluster({ name: "edge", kubeconfig: "kind: Config\n" })),
      ),
    }
  },

  "kubeconfig content: from a cluster and from a file": ({ k8s, cluster, pulumi }) => [
    k8s.getClusterKubeconfigContent(cluster),
    k8s.getClusterKubeconfigContent(pulumi.output(cluster)),
    k8s.getEmbeddedSecretFileContent(Promise.resolve(cluster.kubeconfig)),
  ],

  "provider: an artifact kubeconfig is refused": {
    run: ({ k8s, cluster }) =>
      k8s.getProvider({
        ...cluster,
        kubeconfig: { ...cluster.kubeconfig, content: { type: "artifact", hash: "abc" } },
      }),
    throws: /embedded|artifact/i,
  },

  "kubeconfig content: a remote file is refused": {
    run: ({ k8s, cluster }) =>
      k8s.getEmbeddedSecretFileContent({ ...cluster.kubeconfig, content: { type: "remote" } }),
    throws: /embedded|remote/i,
  },

  // Small helpers

  "mapMetadata: where name and namespace come from": ({ k8s, namespace, pulumi }) => {
    const app = namespace()
    const metadata = { name: "from-metadata", labels: { tier: pulumi.output("web") } }
    return [
      k8s.mapMetadata({}),
      k8s.mapMetadata({ namespace: app }, "fallback"),
      k8s.mapMetadata({ namespace: pulumi.output(app), metadata }, "fallback"),
      k8s.mapMetadata({ name: pulumi.output("from-args"), metadata: pulumi.output(metadata) }, "fallback"),
      k8s.mapMetadata({ namespace: app, metadata: { namespace: "elsewhere" } }, "fallback"),
    ]
  },

  selectors: ({ k8s, pulumi }) => [
    k8s.mapSelectorLikeToSelector({ app: "web", tier: pulumi.output("front") }),
    k8s.mapSelectorLikeToSelector({}),
    k8s.mapSelectorLikeToSelector(selector),
    k8s.mapSelectorLikeToSelector({ matchExpressions: [{ key: "app", operator: "Exists" }] }),
    k8s.mapNamespaceNameToSelector("app"),
    k8s.mapNamespaceNameToSelector(pulumi.output("other")),
  ],

  "getNamespaceName: string, component and plain resource": ({ k8s, kubernetes, namespace }) => [
    k8s.getNamespaceName("by-name"),
    k8s.getNamespaceName(namespace()),
    k8s.getNamespaceName(new kubernetes.core.v1.Namespace("plain", { metadata: { name: "plain-name" } })),
  ],

  "validateCluster: passes the cluster through": ctx =>
    ctx.pulumi
      .output(ctx.k8s.validateCluster(ctx.pulumi.output(entity(ctx, "Secret")), ctx.cluster))
      .apply(c => [c.id, c.name]),

  "validateCluster: another cluster is refused": {
    run: ctx => ctx.k8s.validateCluster({ ...entity(ctx, "Secret"), clusterId: "foreign-id" }, ctx.cluster),
    throws: /foreign-id/,
  },

  constants: ({ k8s }) => ({
    commonExtraArgs: k8s.commonExtraArgs,
    images: ["terminal-kubectl", "worker.k8s-monitor", "alpine", "ubuntu"].map(key => k8s.images[key]),
    volumes: [0, 1, 12].map(index => k8s.getAutoVolumeName("db", index)),
  }),

  // The common lifecycle

  "classes: statics and base classes": ({ k8s }) =>
    ["Namespace", ...ALL].map(kind => {
      const { apiVersion, kind: name, isNamespaced, prototype } = k8s[kind]
      return [
        name,
        apiVersion,
        isNamespaced,
        prototype instanceof k8s.Resource,
        prototype instanceof k8s.NamespacedResource,
      ]
    }),

  "classes: a program's own subclass": ({ k8s, namespace, pulumi }) => {
    class Widget extends k8s.NamespacedResource {
      static apiVersion = "example.com/v1"
      static kind = "Widget"
      get entity() {
        return pulumi.output(this.entityBase)
      }
    }
    const metadata = pulumi.output({ name: "w", namespace: "app", uid: "w-uid" })
    const widget = new Widget(
      "example:index:Widget",
      "w",
      {},
      undefined,
      metadata,
      pulumi.output(namespace()),
    )
    return [
      widget.apiVersion,
      widget.kind,
      widget.isNamespaced,
      widget.namespace,
      widget.cluster.name,
      widget.entity,
    ]
  },

  "every kind: create": {
    run: ({ k8s, namespace }) => {
      const app = namespace()
      for (const kind of ALL) k8s[kind].create(own(kind), { namespace: app, ...KINDS[kind].args })
    },
    check: registers(
      kind => kind,
      kind => kind,
    ),
  },

  "every kind: createOrPatch creates when nothing exists": {
    run: ({ k8s, namespace }) => {
      const app = namespace()
      for (const kind of ALL)
        k8s[kind].createOrPatch(own(kind), { namespace: app, existing: undefined, ...KINDS[kind].args })
    },
    check: registers(
      kind => kind,
      kind => kind,
    ),
  },

  "every kind: createOrGet creates when nothing exists": {
    run: async ({ k8s, namespace }) => {
      const app = namespace()
      for (const kind of ALL)
        await k8s[kind].createOrGet(own(kind), { namespace: app, existing: undefined, ...KINDS[kind].args })
    },
    check: registers(
      kind => kind,
      kind => kind,
    ),
  },

  "every kind: patch": {
    run: ctx => {
      const app = ctx.namespace()
      for (const kind of ALL) ctx.existing(manifest(kind, { name: own(kind) }))
      for (const kind of ALL) ctx.k8s[kind].patch(own(kind), { namespace: app, ...KINDS[kind].args })
    },
    check: registers(
      kind => `${kind}Patch`,
      kind => `${kind}Patch`,
    ),
  },

  "every kind: createOrPatch patches the object that the entity names": {
    run: ctx => {
      const app = ctx.namespace()
      const entities = ALL.map(kind => entity(ctx, kind, { name: "theirs" }))
      for (const existing of entities) {
        ctx.k8s[existing.kind].createOrPatch(own(existing.kind), {
          namespace: app,
          name: "ignored",
          existing,
          ...KINDS[existing.kind].args,
        })
      }
    },
    check: view => {
      registers(
        kind => `${kind}Patch`,
        kind => `${kind}Patch`,
      )(view)
      for (const [kind, { group }] of Object.entries(KINDS)) {
        const { metadata } =
          view.resources[`highstate:k8s:${kind}Patch$kubernetes:${group}:${kind}Patch::${own(kind)}`].inputs
        view.assert.deepEqual([kind, metadata.namespace, metadata.name], [kind, "app", "theirs"])
      }
    },
  },

  "every kind: wrap": {
    run: ({ k8s, kubernetes, namespace }) => {
      const app = namespace()
      return ALL.map(kind => {
        const plain = new kubernetes.apiextensions.CustomResource("plain", manifest(kind))
        return k8s[kind].wrap(own(kind), { namespace: app, [KINDS[kind].wrapKey]: plain }).metadata.name
      })
    },
    check: view => {
      registers(kind => `Wrapped${kind}`)(view)
      view.assert.deepEqual(
        view.returned,
        ALL.map(() => "web"),
      )
    },
  },

  "every kind: get": {
    run: ctx => {
      const app = ctx.namespace()
      for (const kind of ALL) get(ctx, kind, app)
    },
    check: registers(
      kind => `External${kind}`,
      kind => kind,
      () => "web",
    ),
  },

  "every kind: for, forAsync and createOrGet share one instance": {
    run: async ctx => {
      const app = ctx.namespace()
      const same = []
      for (const existing of ALL.map(kind => entity(ctx, kind))) {
        const Kind = ctx.k8s[existing.kind]
        const first = Kind.for(existing, ctx.cluster)
        same.push(
          first instanceof Kind,
          first === (await Kind.forAsync(ctx.pulumi.output(existing), ctx.pulumi.output(ctx.cluster))),
        )
        same.push(
          first ===
            (await Kind.createOrGet("unused", { namespace: app, existing, ...KINDS[existing.kind].args })),
        )
      }
      return { same, id: ctx.cluster.id }
    },
    check: view => {
      registers(
        kind => `External${kind}`,
        kind => kind,
        (_, { id }) => `main.app.web.${id}`,
      )(view)
      view.assert.ok(view.resources[`highstate:k8s:ExternalNamespace::main.app.${view.returned.id}`])
      view.assert.ok(view.returned.same.every(Boolean))
    },
  },

  "for: an entity of another cluster is refused": {
    run: ctx =>
      ctx.k8s.ConfigMap.for({ ...entity(ctx, "ConfigMap"), clusterId: "stranger-id" }, ctx.cluster).data,
    throws: /stranger-id/,
  },

  "get: a missing object fails": {
    run: ({ k8s, namespace }) => k8s.Secret.get("web", { name: "nowhere", namespace: namespace() }).data,
    throws: /nowhere/,
  },

  "options: reach the child, which keeps its own parent and provider": ({
    k8s,
    kubernetes,
    namespace,
    pulumi,
  }) => {
    const app = namespace()
    const owner = new pulumi.ComponentResource("example:index:Owner", "owner")
    const provider = new kubernetes.Provider("unused", {})
    const opts = {
      parent: owner,
      provider,
      protect: true,
      retainOnDelete: true,
      ignoreChanges: ["data"],
      deletedWith: app,
    }
    k8s.ConfigMap.create("made", { namespace: app }, opts)
    k8s.Secret.patch(
      "patched",
      { namespace: app },
      { parent: owner, replaceOnChanges: ["type"], deleteBeforeReplace: true },
    )
    k8s.ConfigMap.createOrPatch(
      "either",
      { namespace: app, existing: undefined },
      { parent: owner, protect: true },
    )
  },

  "ordering: a child waits for its namespace and for dependsOn": {
    run: ({ k8s, kubernetes, cluster }) => {
      const gate = new kubernetes.core.v1.ConfigMap("gate", {})
      k8s.Secret.create("web", { namespace: k8s.Namespace.create("app", { cluster }) }, { dependsOn: [gate] })
    },
    check: ({ assert, waitsFor }) => {
      const before = waitsFor("highstate:k8s:Secret$kubernetes:core/v1:Secret::web")
      assert.ok(before.includes("highstate:k8s:Namespace$kubernetes:core/v1:Namespace::app"))
      assert.ok(before.includes("kubernetes:core/v1:ConfigMap::gate"))
    },
  },

  // Namespace

  "namespace: create, with its port-forward scope": ({ k8s, cluster }) => {
    const app = k8s.Namespace.create("app", { cluster })
    const { apiVersion, kind, isNamespaced, metadata, spec, status, entity } = app
    const forward = app.portForwardCluster.apply(c => [
      c.id,
      c.connectionId,
      k8s.getClusterKubeconfigContent(c),
    ])
    return {
      apiVersion,
      kind,
      isNamespaced,
      metadata,
      spec,
      status,
      entity,
      cluster: app.cluster.id,
      forward,
    }
  },

  "namespace: own name, metadata, privileged, options and a cluster Output": ({ k8s, cluster, pulumi }) => {
    const metadata = {
      labels: { team: "core", "pod-security.kubernetes.io/enforce": "restricted" },
      annotations: { note: "x" },
    }
    k8s.Namespace.create(
      "app",
      { cluster: pulumi.output(cluster), name: "prod", privileged: true, metadata },
      { retainOnDelete: true },
    )
  },

  "namespace: createOrGet and createOrPatch create when given nothing": {
    run: async ({ k8s, cluster }) => [
      (await k8s.Namespace.createOrGet("one", { cluster })).portForwardCluster.name,
      k8s.Namespace.createOrPatch("two", { cluster, existing: undefined }).portForwardCluster.name,
    ],
    check: ({ assert, resources, returned }) => {
      assert.deepEqual(returned, ["main", "main"])
      for (const name of ["one", "two"])
        assert.ok(resources[`highstate:k8s:Namespace$kubernetes:core/v1:Namespace::${name}`])
    },
  },

  "namespace: patch, get and wrap have no port-forward scope": ({ k8s, kubernetes, cluster, namespace }) => {
    const plain = new kubernetes.core.v1.Namespace("plain", { metadata: { name: "plain-name" } })
    return [
      k8s.Namespace.patch("patched", { cluster, name: "default", privileged: true }),
      namespace(),
      k8s.Namespace.wrap("wrapped", { cluster, namespace: plain }),
    ].map(ns => [ns, ns.metadata.name, ns.spec, ns.portForwardCluster === undefined])
  },

  "namespace: createOrPatch prefers resource to existing": ctx => {
    const { k8s, cluster, pulumi } = ctx
    const existing = entity(ctx, "Namespace", { name: "theirs" })
    const resource = entity(ctx, "ConfigMap", { namespace: "home" })
    k8s.Namespace.createOrPatch("by-entity", {
      cluster,
      name: "ignored",
      existing: pulumi.output(existing),
      privileged: true,
    })
    k8s.Namespace.createOrPatch("by-resource", {
      cluster,
      existing,
      resource,
      metadata: { labels: { team: "core" } },
    })
  },

  "namespace: for, forResource and createOrGet share one cache": async ctx => {
    const { k8s, cluster, pulumi } = ctx
    const existing = entity(ctx, "Namespace", { name: "home" })
    const resource = entity(ctx, "ConfigMap", { namespace: "home" })
    const other = entity(ctx, "Namespace", { name: "other" })
    const first = k8s.Namespace.for(existing, cluster)
    const rest = [
      await k8s.Namespace.forAsync(pulumi.output(existing), cluster),
      k8s.Namespace.forResource(resource, pulumi.output(cluster)),
      await k8s.Namespace.forResourceAsync(Promise.resolve(resource), cluster),
      await k8s.Namespace.createOrGet("unused", { cluster, existing, privileged: true }),
      await k8s.Namespace.createOrGet("unused", { cluster, existing: other, resource }),
    ]
    return [first, rest.map(ns => ns === first)]
  },

  "namespace: createOrPatch refuses an entity of another cluster": {
    run: ctx => {
      const existing = { ...entity(ctx, "Namespace", { name: "theirs" }), clusterId: "foreign-id" }
      return ctx.k8s.Namespace.createOrPatch("app", { cluster: ctx.cluster, existing }).metadata
    },
    throws: /foreign-id/,
  },

  // Secret

  "secret: every field, and getValue": ({ k8s, namespace, pulumi }) => {
    const secret = k8s.Secret.create("db", {
      namespace: namespace(),
      name: "db-credentials",
      metadata: { labels: { app: "db" } },
      type: "kubernetes.io/basic-auth",
      immutable: true,
      data: { username: "cm9vdA==" },
      stringData: { password: pulumi.output("pässword") },
    })
    const values = ["username", "password", "absent"].map(key => secret.getValue(key))
    return {
      values,
      data: secret.data,
      stringData: secret.stringData,
      namespace: secret.namespace,
      entity: secret.entity,
    }
  },

  "secret: empty": ({ k8s, namespace }) =>
    k8s.Secret.create("empty", { namespace: Promise.resolve(namespace()) }).getValue("key"),

  "secret: patch and createOrPatch": ctx => {
    const app = ctx.namespace()
    const existing = entity(ctx, "Secret")
    ctx.k8s.Secret.patch("tls", {
      namespace: app,
      data: { "ca.crt": "Y2E=" },
      type: "Opaque",
      immutable: false,
    })
    return ctx.k8s.Secret.createOrPatch("login", {
      namespace: app,
      existing,
      stringData: { password: "new" },
    }).getValue("user")
  },

  "secret: get, wrap and for": ctx => {
    const { k8s, kubernetes, pulumi } = ctx
    const app = ctx.namespace()
    const plain = new kubernetes.core.v1.Secret("plain", {
      metadata: { name: "plain", namespace: "app" },
      stringData: { user: "me" },
    })
    const existing = entity(ctx, "Secret")
    return [
      k8s.Secret.get("read", { name: pulumi.output("web"), namespace: app }),
      k8s.Secret.wrap("wrapped", { secret: pulumi.output(plain), namespace: app }),
      k8s.Secret.for(existing, ctx.cluster),
    ].map(secret => [secret, secret.namespace, secret.getValue("user")])
  },

  // ConfigMap

  "config map: create": ({ k8s, namespace, pulumi }) => {
    const app = namespace()
    const map = k8s.ConfigMap.create("settings", {
      namespace: app,
      data: { mode: pulumi.output("fast"), empty: "" },
    })
    const moved = k8s.ConfigMap.create("moved", {
      namespace: app,
      metadata: { name: "renamed", namespace: "elsewhere" },
    })
    return [map.data, map.entity, map.cluster.name, moved.metadata, moved.namespace]
  },

  "config map: patch, createOrPatch, get and wrap": ctx => {
    const { k8s, kubernetes } = ctx
    const app = ctx.namespace()
    const existing = entity(ctx, "ConfigMap", { name: "theirs" })
    const plain = new kubernetes.core.v1.ConfigMap("plain", {
      metadata: { name: "plain", namespace: "app" },
      data: { a: "1" },
    })
    return [
      k8s.ConfigMap.patch("coredns", { namespace: app, data: { Corefile: ".:53 {}" } }).data,
      k8s.ConfigMap.createOrPatch("either", {
        namespace: app,
        existing: ctx.pulumi.output(existing),
        data: { extra: "1" },
      }).data,
      get(ctx, "ConfigMap", app).data,
      k8s.ConfigMap.wrap("wrapped", { configMap: plain, namespace: app }).data,
    ]
  },

  // PersistentVolumeClaim

  "claim: defaults": ({ k8s, namespace }) => {
    const claim = k8s.PersistentVolumeClaim.create("data", {
      namespace: namespace(),
      accessModes: undefined,
      resources: undefined,
    })
    return [claim.spec, claim.status, claim.entity]
  },

  "claim: size, and resources over size": ({ k8s, namespace, pulumi }) => {
    const app = namespace()
    k8s.PersistentVolumeClaim.create("sized", {
      namespace: app,
      name: "db-data",
      size: "5Gi",
      storageClassName: pulumi.output("fast"),
    })
    k8s.PersistentVolumeClaim.create("limited", {
      namespace: app,
      size: "1Gi",
      resources: { limits: { storage: "3Gi" } },
    })
    k8s.PersistentVolumeClaim.create("requested", {
      namespace: app,
      size: "1Gi",
      resources: { requests: { storage: "2Gi" } },
    })
  },

  "claim: access modes follow the default one": ({ k8s, namespace }) => {
    const app = namespace()
    k8s.PersistentVolumeClaim.create("shared", { namespace: app, accessModes: ["ReadWriteMany"] })
    k8s.PersistentVolumeClaim.create("repeated", { namespace: app, accessModes: ["ReadWriteOnce"] })
    k8s.PersistentVolumeClaim.create("none", { namespace: app, accessModes: [] })
  },

  "claim: other spec fields pass through": ({ k8s, namespace }) => {
    k8s.PersistentVolumeClaim.create("data", {
      namespace: namespace(),
      metadata: { annotations: { "pulumi.com/skipAwait": "true" } },
      storageClassName: "",
      volumeMode: "Block",
      volumeName: "pv-1",
      selector,
      dataSource: { apiGroup: "snapshot.storage.k8s.io", kind: "VolumeSnapshot", name: "nightly" },
    })
  },

  "claim: get and wrap": ctx => {
    const app = ctx.namespace()
    const plain = new ctx.kubernetes.core.v1.PersistentVolumeClaim("plain", {
      metadata: { name: "plain" },
      spec: { volumeName: "pv-2" },
    })
    return [
      get(ctx, "PersistentVolumeClaim", app).spec,
      ctx.k8s.PersistentVolumeClaim.wrap("wrapped", { pvc: plain, namespace: app }).spec,
    ]
  },

  // Certificate

  "certificate: create waits for Ready": ({ k8s, namespace, pulumi }) => {
    const certificate = k8s.Certificate.create("web", {
      namespace: namespace(),
      name: "web-cert",
      metadata: { annotations: { note: "x" } },
      secretName: "web-tls",
      issuerRef,
      commonName: "example.com",
      dnsNames: [pulumi.output("example.com"), "*.example.com"],
      privateKey: { algorithm: "ECDSA", size: 256 },
    })
    return [certificate.spec.secretName, certificate.status, certificate.entity]
  },

  "certificate: the program's own wait condition, and patch": ({ k8s, namespace }) => {
    const app = namespace()
    const metadata = { annotations: { "pulumi.com/waitFor": "condition=Issuing" } }
    k8s.Certificate.create("own", { namespace: app, metadata, secretName: "own-tls", issuerRef })
    k8s.Certificate.patch("patched", {
      namespace: app,
      secretName: "patched-tls",
      issuerRef,
      duration: "2160h",
    })
  },

  "certificate: secret is read once, on demand": ctx => {
    ctx.existing({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "web-tls", namespace: "app" },
      stringData: { "tls.crt": "PEM" },
    })
    const owner = new ctx.pulumi.ComponentResource("example:index:Owner", "owner")
    const certificate = ctx.k8s.Certificate.create(
      "web",
      { namespace: ctx.namespace(), secretName: "web-tls", issuerRef },
      { parent: owner },
    )
    return [certificate.secret, certificate.secret.apply(secret => secret.getValue("tls.crt"))]
  },

  "certificate: for, and its secret": ctx => {
    ctx.existing({ apiVersion: "v1", kind: "Secret", metadata: { name: "web-tls", namespace: "app" } })
    const certificate = ctx.k8s.Certificate.for(entity(ctx, "Certificate"), ctx.cluster)
    return [certificate.spec, certificate.secret]
  },

  // Entities

  "entity: namespace keeps the server's metadata": ({ k8s, cluster, existing }) => {
    existing({ apiVersion: "v1", kind: "Namespace", metadata: { name: "app", ...serverMetadata } })
    return k8s.Namespace.get("app", { name: "app", cluster }).entity
  },

  "entity: plain kinds keep the server's metadata and no body": ctx => {
    const app = ctx.namespace()
    return ["Secret", "ConfigMap", "PersistentVolumeClaim", "Certificate", "Gateway"].map(
      kind => get(ctx, kind, app, serverMetadata).entity,
    )
  },

  "entity: service": ctx =>
    get(ctx, "Service", ctx.namespace(), serverMetadata).entity.apply(withoutEndpoints),

  "entity: workloads carry their whole spec": ctx => {
    const app = ctx.namespace()
    return ["Deployment", "DaemonSet", "Job", "CronJob"].map(kind => get(ctx, kind, app).entity)
  },

  "entity: stateful set includes its service": ctx => {
    const app = ctx.namespace()
    const statefulSet = new ctx.kubernetes.apps.v1.StatefulSet("plain", manifest("StatefulSet"))
    const wrapped = ctx.k8s.StatefulSet.wrap("web", {
      statefulSet,
      service: get(ctx, "Service", app),
      namespace: app,
    })
    return wrapped.entity.apply(value => ({ ...value, service: withoutEndpoints(value.service) }))
  },

  "entity: is accepted by for": async ctx => {
    const made = ctx.k8s.ConfigMap.create("made", { namespace: ctx.namespace(), data: { mode: "fast" } })
    return (await ctx.k8s.ConfigMap.forAsync(made.entity, ctx.cluster)).data
  },
}
