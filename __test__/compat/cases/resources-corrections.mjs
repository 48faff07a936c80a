// Where we differ from the original in resources, entities and access, and the older names that we keep.

const rule = (group, resource, verbs = ["get"]) => ({ apiGroups: [group], resources: [resource], verbs })
const readPods = rule("", "pods")
const issuerRef = { name: "issuer", kind: "ClusterIssuer" }
const container = { image: "nginx", port: { containerPort: 80 } }
const template = { spec: { containers: [{ name: "web", image: "nginx", ports: [{ containerPort: 80 }] }] } }

/** Stores the object and its namespace, and returns an entity for it. */
function entity({ cluster, existing }, apiVersion, kind, name, namespace = "app", body = {}) {
  const isNamespaced = kind !== "Namespace"
  if (isNamespaced) existing({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } })
  const { metadata } = existing({
    apiVersion,
    kind,
    metadata: isNamespaced ? { name, namespace } : { name },
    ...body,
  })
  const $meta = { type: "k8s.resource.v1", identity: metadata.uid }
  return { $meta, clusterId: cluster.id, clusterName: cluster.name, apiVersion, kind, isNamespaced, metadata }
}

const scope = ({ k8s, namespace }, args, opts) =>
  new k8s.ClusterAccessScope("reader", { namespace: namespace(), ...args }, opts)
const textOf = cluster => cluster.kubeconfig.content.value.value
const withContent = (cluster, content) => ({ ...cluster, kubeconfig: { ...cluster.kubeconfig, content } })
const providers = raw =>
  Object.entries(raw.resources)
    .filter(([urn]) => urn.startsWith("pulumi:providers:"))
    .map(([, r]) => r.inputs)

function scopedText({ k8s, namespace, makeCluster }, kubeconfig) {
  const app = namespace("app", makeCluster({ kubeconfig }))
  return k8s.getClusterKubeconfigContent(
    new k8s.ClusterAccessScope("reader", { namespace: app, rule: readPods }).cluster,
  )
}

const twoClusters = current =>
  JSON.stringify({
    clusters: [
      {
        name: "staging",
        cluster: {
          server: "https://staging.example.com",
          "proxy-url": "http://ops:proxy-password@192.0.2.1:3128",
        },
      },
      { name: "prod", cluster: { server: "https://prod.example.com" } },
    ],
    users: [{ name: "admin", user: { token: "admin" } }],
    contexts: ["staging", "prod"].map(name => ({
      name: `admin@${name}`,
      context: { cluster: name, user: "admin" },
    })),
    "current-context": `admin@${current}`,
  })

/** The provider must get the usual kubeconfig, as a secret, and scoping must work from it. */
const acceptsKubeconfig = (why, convert) => ({
  why,
  run: ({ k8s, namespace, cluster }) => {
    const app = namespace("app", convert(cluster))
    return k8s.getClusterKubeconfigContent(
      new k8s.ClusterAccessScope("reader", { namespace: app, rule: readPods }).cluster,
    )
  },
  check: ({ assert, raw, returned }) => {
    assert.deepEqual(
      providers(raw).map(inputs => inputs.kubeconfig),
      [{ $secret: "$kubeconfig" }],
    )
    assert.equal(JSON.parse(returned).clusters[0].cluster.server, "https://192.0.2.10:6443")
  },
})

export default {
  // Credentials

  "state holds no admin kubeconfig in plain text": {
    why: "The cluster argument becomes an input of the component, and the state stores it unencrypted.",
    run: ({ k8s, kubernetes, cluster, namespace }) => {
      k8s.Namespace.create("made", { cluster })
      k8s.Namespace.patch("patched", { cluster })
      k8s.Namespace.wrap("wrapped", { cluster, namespace: new kubernetes.core.v1.Namespace("plain", {}) })
      namespace()
    },
    check: ({ assert, plaintextState }) =>
      assert.ok(!plaintextState.includes("cluster-admin-token"), "the admin token is in the state"),
  },

  "state holds no secret data in plain text": {
    why: "data and stringData are stored unencrypted: as inputs of the component and, in a patch, of the child.",
    run: ({ k8s, namespace }) => {
      const app = namespace()
      k8s.Secret.create("made", {
        namespace: app,
        stringData: { password: "first-password" },
        data: { key: "c2Vjb25k" },
      })
      k8s.Secret.patch("patched", { namespace: app, stringData: { password: "third-password" } })
    },
    check: ({ assert, plaintextState, manifests }) => {
      assert.equal(manifests("Secret").length, 2)
      for (const text of ["first-password", "c2Vjb25k", "third-password"])
        assert.ok(!plaintextState.includes(text), `${text} is in the state`)
    },
  },

  "kubeconfig helpers return secrets": {
    why: "Given plain values they return plain Outputs, so whatever receives the kubeconfig stores it unencrypted.",
    run: ({ k8s, cluster }) => [
      k8s.getClusterKubeconfigContent(cluster),
      k8s.getEmbeddedSecretFileContent(cluster.kubeconfig),
      k8s.createK8sTerminal("users: [{ user: { token: terminal-token } }]"),
    ],
    check: ({ assert, raw }) => {
      const visible = JSON.stringify(raw.returned, (key, value) => (key === "$secret" ? undefined : value))
      assert.doesNotMatch(visible, /\$kubeconfig|terminal-token/)
    },
  },

  "a secret's entity does not carry its data": {
    why: "kubectl apply copies the data into an annotation, and the entity passes every annotation on.",
    run: ({ k8s, namespace, existing }) => {
      const annotations = {
        note: "kept",
        "kubectl.kubernetes.io/last-applied-configuration": '{"stringData":{"password":"applied-password"}}',
      }
      existing({ apiVersion: "v1", kind: "Secret", metadata: { name: "db", namespace: "app", annotations } })
      return k8s.Secret.get("db", { name: "db", namespace: namespace() }).entity
    },
    check: ({ assert, returned }) => assert.deepEqual(returned.metadata.annotations, { note: "kept" }),
  },

  "a kubeconfig syntax error quotes no credential": {
    why: "The parser's message quotes the lines around the error, tokens included.",
    mayThrow: true,
    run: ctx => scopedText(ctx, "users:\n- name: admin\n  user:\n    token: quoted-token\n   broken: [\n"),
    check: ({ assert, error }) => {
      assert.doesNotMatch(error ?? "", /quoted-token/)
      assert.match(error ?? "", /kubeconfig/i)
    },
  },

  // Forms of kubeconfig

  "kubeconfig: plain embedded content": acceptsKubeconfig("Refused, although the text is at hand.", cluster =>
    withContent(cluster, { type: "embedded", value: textOf(cluster) }),
  ),

  "kubeconfig: embedded-secret content without the wrapper": acceptsKubeconfig(
    "The provider gets no kubeconfig, and so uses whichever cluster the machine is set up for.",
    cluster => withContent(cluster, { type: "embedded-secret", value: textOf(cluster) }),
  ),

  "kubeconfig: binary content": acceptsKubeconfig(
    "The base64 text is used as if it were the kubeconfig.",
    cluster => {
      const { content } = cluster.kubeconfig
      return withContent(cluster, {
        ...content,
        isBinary: true,
        value: { ...content.value, value: btoa(textOf(cluster)) },
      })
    },
  ),

  "kubeconfig: empty is refused": {
    why: "The provider is made with an empty kubeconfig, which names no cluster.",
    run: ({ k8s, makeCluster }) => k8s.getProvider(makeCluster({ kubeconfig: "" })),
    throws: /kubeconfig/i,
  },

  // Scoping

  "scoping follows the current context": {
    why: "The first cluster is used, so the new token is sent to a server that did not issue it.",
    run: ctx => scopedText(ctx, twoClusters("prod")),
    check: ({ assert, returned }) => {
      const config = JSON.parse(returned)
      const { context } = config.contexts.find(({ name }) => name === config["current-context"])
      assert.equal(
        config.clusters.find(({ name }) => name === context.cluster).cluster.server,
        "https://prod.example.com",
      )
      assert.doesNotMatch(returned, /proxy-password/)
    },
  },

  "scoping drops the other clusters": {
    why: "Every cluster of the admin's kubeconfig is handed on, with any credentials in its proxy URL.",
    run: ctx => scopedText(ctx, twoClusters("staging")),
    check: ({ assert, returned }) =>
      assert.deepEqual(
        JSON.parse(returned).clusters.map(({ name }) => name),
        ["staging"],
      ),
  },

  "scoping a kubeconfig without clusters says so": {
    why: "It crashes with a TypeError.",
    run: ctx => scopedText(ctx, "kind: Config\nclusters: []\n"),
    throws: /kubeconfig|cluster/i,
  },

  "scoping refuses a token Secret without a token": {
    why: "It returns a kubeconfig whose token is empty.",
    run: ctx => {
      ctx.respond("kubernetes:core/v1:Secret", ({ inputs }) => ({ ...inputs, data: {} }))
      return scope(ctx, { rule: readPods }).cluster
    },
    throws: /token/i,
  },

  // RBAC

  "extraNamespaces: one binding for each namespace": {
    why: "All bindings share one URN, so the second one fails.",
    run: ctx =>
      void scope(ctx, { rule: readPods, extraNamespaces: ["one", ctx.namespace("two"), "one", "app"] }),
    check: ({ assert, manifests, resources }) => {
      const bindings = manifests("RoleBinding")
      assert.deepEqual(
        bindings.map(b => b.metadata.name).sort(),
        ["app", "one", "two"].map(ns => `${ns}:reader:hs.app.reader`),
      )
      assert.deepEqual(bindings.map(b => b.metadata.namespace).sort(), ["app", "one", "two"])
      for (const { subjects } of bindings)
        assert.deepEqual(subjects, [{ kind: "ServiceAccount", name: "reader", namespace: "app" }])
      assert.equal(
        resources["kubernetes:rbac.authorization.k8s.io/v1:RoleBinding::reader"].inputs.metadata.namespace,
        "app",
      )
    },
  },

  "resources: irregular plurals narrow their rules": {
    why: 'The plural is always the kind plus "s". These rules are never matched, and grant every object.',
    run: ctx => {
      const kinds = [
        ["networking.k8s.io", "Ingress", "ingresses"],
        ["networking.k8s.io", "NetworkPolicy", "networkpolicies"],
        ["", "Endpoints", "endpoints"],
        ["gateway.networking.k8s.io", "Gateway", "gateways"],
      ]
      scope(ctx, {
        rules: kinds.map(([group, , plural]) => rule(group, plural)),
        resources: kinds.map(([group, kind]) => entity(ctx, group ? `${group}/v1` : "v1", kind, "web")),
      })
    },
    check: ({ assert, manifests }) =>
      assert.deepEqual(
        manifests("ClusterRole")[0].rules.map(r => r.resourceNames),
        [["web"], ["web"], ["web"], ["web"]],
      ),
  },

  "resources: every matching rule is narrowed": {
    why: "Only the first one is, so the second grants every object.",
    run: ctx =>
      void scope(ctx, {
        rules: [rule("", "secrets"), rule("", "secrets", ["delete"])],
        resources: [entity(ctx, "v1", "Secret", "db")],
      }),
    check: ({ assert, manifests }) =>
      assert.deepEqual(
        manifests("ClusterRole")[0].rules.map(r => r.resourceNames),
        [["db"], ["db"]],
      ),
  },

  "the scoped cluster waits for its bindings": {
    why: "It resolves once the token exists, so its first calls race the binding and may be forbidden.",
    run: ctx => {
      const app = ctx.namespace()
      for (const [name, clusterWide] of [
        ["local", false],
        ["wide", true],
      ]) {
        const { cluster } = new ctx.k8s.ClusterAccessScope(name, {
          namespace: app,
          rule: readPods,
          clusterWide,
        })
        new ctx.kubernetes.core.v1.Secret(name, {
          stringData: { kubeconfig: ctx.k8s.getClusterKubeconfigContent(cluster) },
        })
      }
    },
    check: ({ assert, waitsFor }) => {
      const rbac = "kubernetes:rbac.authorization.k8s.io/v1"
      assert.ok(
        waitsFor("kubernetes:core/v1:Secret::local").includes(`${rbac}:RoleBinding::local`),
        "no wait for the RoleBinding",
      )
      assert.ok(
        waitsFor("kubernetes:core/v1:Secret::wide").includes(`${rbac}:ClusterRoleBinding::wide`),
        "no wait for the ClusterRoleBinding",
      )
    },
  },

  "a scope's options reach its objects": {
    why: "The objects are not children of the component and get none of its options.",
    run: ctx =>
      void scope(
        ctx,
        { rule: readPods },
        { dependsOn: [new ctx.kubernetes.core.v1.ConfigMap("gate", {})], retainOnDelete: true },
      ),
    check: ({ assert, resources, waitsFor }) => {
      const urns = Object.keys(resources).filter(
        urn => resources[urn].inputs && /::reader(-token)?$/.test(urn),
      )
      assert.equal(urns.length, 4)
      for (const urn of urns) {
        assert.ok(waitsFor(urn).includes("kubernetes:core/v1:ConfigMap::gate"), `${urn} ignores dependsOn`)
        assert.ok(resources[urn].options?.retainOnDelete, `${urn} ignores retainOnDelete`)
      }
    },
  },

  "a Pulumi name need not be a Kubernetes name": {
    why: "The port-forward account is named after the Pulumi name as it is, which the API server rejects.",
    run: ({ k8s, cluster }) => void k8s.Namespace.create("myApp_1", { cluster, name: "my-app" }),
    check: ({ assert, manifests }) => {
      const [account] = manifests("ServiceAccount")
      const [token] = manifests("Secret")
      for (const { metadata } of [account, token])
        assert.match(metadata.name, /^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/)
      assert.equal(token.metadata.annotations["kubernetes.io/service-account.name"], account.metadata.name)
      assert.equal(manifests("RoleBinding")[0].subjects[0].name, account.metadata.name)
    },
  },

  // The lifecycle

  "createOrPatch keeps its options when it patches": {
    why: "They are dropped, for every kind.",
    run: ctx => {
      const app = ctx.namespace()
      const opts = {
        parent: new ctx.pulumi.ComponentResource("example:index:Owner", "owner"),
        retainOnDelete: true,
      }
      const kinds = [
        ["v1", "Secret"],
        ["v1", "ConfigMap"],
        ["v1", "PersistentVolumeClaim"],
        ["cert-manager.io/v1", "Certificate", { secretName: "tls", issuerRef }],
        [
          "v1",
          "Service",
          { port: { port: 80 } },
          { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } },
        ],
        ["gateway.networking.k8s.io/v1", "Gateway", { gatewayClassName: "main", listeners: [] }],
        ...["Deployment", "StatefulSet", "DaemonSet"].map(kind => [
          "apps/v1",
          kind,
          { container },
          { spec: { template } },
        ]),
        ["batch/v1", "Job", { container }, { spec: { template } }],
        [
          "batch/v1",
          "CronJob",
          { container, schedule: "0 * * * *" },
          { spec: { jobTemplate: { spec: { template } } } },
        ],
      ]
      for (const [apiVersion, kind, args, body] of kinds) {
        const existing = entity(ctx, apiVersion, kind, "web", "app", body)
        ctx.k8s[kind].createOrPatch(kind.toLowerCase(), { namespace: app, existing, ...args }, opts)
      }
      ctx.k8s.Namespace.createOrPatch(
        "namespace",
        { cluster: ctx.cluster, existing: entity(ctx, "v1", "Namespace", "app") },
        opts,
      )
      return ["Namespace", ...kinds.map(([, kind]) => kind)]
    },
    check: ({ assert, resources, returned }) => {
      for (const kind of returned) {
        const prefix = `example:index:Owner$highstate:k8s:${kind}Patch$kubernetes:`
        const urn = Object.keys(resources).find(
          urn => urn.startsWith(prefix) && urn.endsWith(`:${kind}Patch::${kind.toLowerCase()}`),
        )
        assert.ok(resources[urn]?.options?.retainOnDelete, `${kind} lost its options`)
      }
    },
  },

  "createOrPatch patches in the entity's namespace": {
    why: "Secret, ConfigMap and PersistentVolumeClaim take only the name, and patch a namesake in args.namespace.",
    run: ctx => {
      const app = ctx.namespace()
      return ["Secret", "ConfigMap", "PersistentVolumeClaim"].map(
        kind =>
          ctx.k8s[kind].createOrPatch("web", {
            namespace: app,
            existing: entity(ctx, "v1", kind, "web", "theirs"),
          }).namespace.metadata.name,
      )
    },
    check: ({ assert, manifests, returned }) => {
      for (const kind of ["Secret", "ConfigMap", "PersistentVolumeClaim"])
        assert.equal(manifests(kind)[0].metadata.namespace, "theirs")
      assert.deepEqual(returned, ["theirs", "theirs", "theirs"])
    },
  },

  "createOrPatch refuses a secret of another cluster": {
    why: "Secret, ConfigMap and PersistentVolumeClaim never compare the clusters, and patch a namesake.",
    run: ctx => {
      const existing = { ...entity(ctx, "v1", "Secret", "db"), clusterId: "faraway-id" }
      return ctx.k8s.Secret.createOrPatch("db", { namespace: ctx.namespace(), existing }).metadata
    },
    throws: /faraway-id/,
  },

  "createOrPatch keeps the entity out of the spec": {
    why: "The whole entity is sent as spec.existing.",
    run: ctx => {
      const app = ctx.namespace()
      const claim = entity(ctx, "v1", "PersistentVolumeClaim", "data")
      const certificate = entity(ctx, "cert-manager.io/v1", "Certificate", "web")
      ctx.k8s.PersistentVolumeClaim.createOrPatch("data", { namespace: app, existing: claim, size: "2Gi" })
      ctx.k8s.Certificate.createOrPatch("web", {
        namespace: app,
        existing: certificate,
        secretName: "tls",
        issuerRef,
      })
    },
    check: ({ assert, manifests }) => {
      assert.deepEqual(manifests("Certificate")[0].spec, { secretName: "tls", issuerRef })
      assert.equal(manifests("PersistentVolumeClaim")[0].spec.existing, undefined)
    },
  },

  "for uses the connection that it is given": {
    why: "The cache ignores the cluster argument: a caller with reduced access gets an instance that holds the admin's.",
    run: ctx => {
      const reader = {
        ...ctx.makeCluster({ kubeconfig: "kind: Config\n" }),
        connectionId: `${ctx.cluster.id}-reader`,
      }
      const secret = entity(ctx, "v1", "Secret", "db")
      const [first, second, third] = [ctx.cluster, reader, reader].map(cluster =>
        ctx.k8s.Secret.for(secret, cluster),
      )
      return {
        actual: [first, second].map(s => s.cluster.connectionId),
        expected: [ctx.cluster.id, reader.connectionId],
        cached: second === third,
      }
    },
    check: ({ assert, returned }) => {
      assert.deepEqual(returned.actual, returned.expected)
      assert.ok(returned.cached)
    },
  },

  "for checks the cluster on a cache hit too": {
    why: "Only the first call compares the clusters.",
    run: ctx => {
      const app = entity(ctx, "v1", "Namespace", "app")
      ctx.k8s.Namespace.for(app, ctx.cluster)
      return ctx.k8s.Namespace.for(app, { ...ctx.makeCluster({ name: "edge" }), id: "edge-id" }).metadata
    },
    throws: /edge-id/,
  },

  // Kinds

  "config map: binaryData and immutable are sent": {
    why: "The type accepts them, and they are dropped.",
    run: ({ k8s, namespace }) => {
      const args = { namespace: namespace(), binaryData: { "logo.png": "iVBORw==" }, immutable: true }
      k8s.ConfigMap.create("made", args)
      k8s.ConfigMap.patch("patched", args)
    },
    check: ({ assert, manifests }) => {
      const expected = [{ "logo.png": "iVBORw==" }, true]
      assert.deepEqual(
        manifests("ConfigMap").map(map => [map.binaryData, map.immutable]),
        [expected, expected],
      )
    },
  },

  "claim: ReadWriteOncePod stands alone": {
    why: "ReadWriteOnce is put before it, which the API server rejects.",
    run: ({ k8s, namespace }) =>
      void k8s.PersistentVolumeClaim.create("data", {
        namespace: namespace(),
        accessModes: ["ReadWriteOncePod"],
      }),
    check: ({ assert, manifests }) =>
      assert.deepEqual(manifests("PersistentVolumeClaim")[0].spec.accessModes, ["ReadWriteOncePod"]),
  },

  "claim: a patch adds no defaults": {
    why: "It sends 100Mi and ReadWriteOnce. The API server rejects that for any claim that differs.",
    run: ({ k8s, namespace }) => {
      const app = namespace()
      k8s.PersistentVolumeClaim.patch("grown", { namespace: app, size: "20Gi" })
      k8s.PersistentVolumeClaim.patch("labelled", {
        namespace: app,
        metadata: { labels: { backup: "daily" } },
      })
    },
    check: ({ assert, manifests }) => {
      const spec = name =>
        manifests("PersistentVolumeClaim").find(claim => claim.metadata.name === name).spec ?? {}
      assert.deepEqual(spec("grown"), { resources: { requests: { storage: "20Gi" } } })
      assert.deepEqual(spec("labelled"), {})
    },
  },

  "entity: a container without ports": {
    why: "The API server omits an empty list of ports, the entity's schema requires one, and reading entity throws.",
    run: ({ k8s, namespace, existing }) => {
      const app = namespace()
      const template = { spec: { containers: [{ name: "worker", image: "busybox" }] } }
      const metadata = { name: "worker", namespace: "app" }
      existing({ apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { template } })
      existing({
        apiVersion: "batch/v1",
        kind: "CronJob",
        metadata,
        spec: { schedule: "0 * * * *", jobTemplate: { spec: { template } } },
      })
      return [k8s.Deployment, k8s.CronJob].map(
        Kind => Kind.get("worker", { name: "worker", namespace: app }).entity,
      )
    },
    check: ({ assert, returned }) => {
      for (const { spec } of returned)
        assert.deepEqual(spec.template.spec.containers, [{ name: "worker", image: "busybox", ports: [] }])
    },
  },

  // Older names

  "older: exports": {
    why: "ScopedResource, mapNamespaceLikeToNamespaceName and the worker image's first key are gone.",
    run: ({ k8s }) => [
      k8s.ScopedResource === k8s.NamespacedResource,
      k8s.images["worker-k8s-monitor"]?.image === k8s.images["worker.k8s-monitor"].image,
      k8s.mapNamespaceLikeToNamespaceName?.("app"),
    ],
    check: ({ assert, returned }) => assert.deepEqual(returned, [true, true, "app"]),
  },

  "older: kubeconfig as a string, and no connectionId": acceptsKubeconfig(
    "Until 0.19 the kubeconfig was a string. Now that is a TypeError.",
    ({ $meta, connectionId, ...cluster }) => ({ ...cluster, kubeconfig: textOf(cluster) }),
  ),

  "older: getProvider awaited with an Output": {
    why: "In 0.9.16 it took an Input and returned a promise.",
    run: async ({ k8s, cluster, pulumi }) =>
      (await k8s.getProvider(pulumi.output(cluster))) === k8s.getProvider(cluster),
    check: ({ assert, returned }) => assert.equal(returned, true),
  },

  "older: a namespace by name, beside a cluster": {
    why: "In 0.9.16 a resource took cluster, and its namespace could be a string.",
    run: ({ k8s, cluster, existing }) => {
      existing({ apiVersion: "v1", kind: "Namespace", metadata: { name: "app" } })
      return k8s.PersistentVolumeClaim.create("data", { namespace: "app", cluster }).cluster.name
    },
    check: ({ assert, manifests, returned }) => {
      const [{ metadata, spec }] = manifests("PersistentVolumeClaim")
      assert.deepEqual([returned, metadata.namespace, spec.cluster], ["main", "app", undefined])
    },
  },

  "older: an entity with type in place of kind": {
    why: "Until 0.15 entities had no apiVersion and no kind. Now that is a TypeError.",
    run: ctx => {
      const metadata = { name: "data", namespace: "app", uid: "data-uid" }
      const claim = {
        type: "persistent-volume-claim",
        clusterId: ctx.cluster.id,
        clusterName: "main",
        metadata,
      }
      scope(ctx, { rule: rule("", "persistentvolumeclaims"), resources: [claim] })
    },
    check: ({ assert, manifests }) =>
      assert.deepEqual(manifests("ClusterRole")[0].rules[0].resourceNames, ["data"]),
  },

  "older: forResources": {
    why: "It is gone. In 0.9.19 it granted every object of each kind, not the ones given.",
    run: async ({ k8s, namespace }) => {
      const app = namespace()
      const resources = [
        k8s.Secret.create("one", { namespace: app }),
        k8s.Certificate.create("web", { namespace: app, secretName: "tls", issuerRef }),
        k8s.Secret.create("two", { namespace: app }),
      ]
      return (await k8s.ClusterAccessScope.forResources("reader", resources, ["get", "patch"]))
        .serviceAccountName
    },
    check: ({ assert, manifests, returned }) => {
      const grants = manifests("ClusterRole")[0].rules.flatMap(r =>
        r.resourceNames.map(name => `${r.apiGroups}|${r.resources}|${name}|${r.verbs}`),
      )
      assert.deepEqual(grants.sort(), [
        "cert-manager.io|certificates|web|get,patch",
        "|secrets|one|get,patch",
        "|secrets|two|get,patch",
      ])
      assert.deepEqual([returned, manifests("RoleBinding")[0].metadata.namespace], ["reader", "app"])
    },
  },

  "older: forResources refuses two namespaces": {
    why: "It is gone.",
    run: ({ k8s, namespace }) =>
      k8s.ClusterAccessScope.forResources(
        "reader",
        ["one", "two"].map(name => k8s.Secret.create(name, { namespace: namespace(name) })),
        ["get"],
      ),
    throws: /namespace/i,
  },

  "older: createMonitorWorker with resources alone": {
    why: "In 0.9.19 it had no namespace parameter.",
    run: ({ k8s, namespace, existing }) => {
      existing({
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata: { name: "web", namespace: "app" },
        spec: { template },
      })
      return k8s.createMonitorWorker([k8s.Deployment.get("web", { name: "web", namespace: namespace() })])
    },
    check: ({ assert, manifests, returned }) => {
      assert.deepEqual(manifests("ServiceAccount")[0].metadata, { name: "monitor", namespace: "app" })
      assert.deepEqual(
        returned.params.resources.map(({ kind }) => kind),
        ["Deployment"],
      )
    },
  },
}
