// ClusterAccessScope, the scoped kubeconfig, the monitor worker and the management terminal.

const rule = (group, resource, verbs = ["get"]) => ({ apiGroups: [group], resources: [resource], verbs })
const readPods = rule("", "pods", ["get", "list"])

const entity = (cluster, apiVersion, kind, name) => ({
  $meta: { type: "k8s.namespaced-resource.v1", identity: `${name}-uid` },
  clusterId: cluster.id,
  clusterName: cluster.name,
  apiVersion,
  kind,
  isNamespaced: true,
  metadata: { name, namespace: "app", uid: `${name}-uid` },
})

const byKey = ([a], [b]) => (a < b ? -1 : 1)
const canonical = value =>
  JSON.stringify(value, (_, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).sort(byKey)) : item,
  )

const scope = ({ k8s, namespace }, args, opts) =>
  new k8s.ClusterAccessScope("reader", { namespace: namespace(), ...args }, opts)

/** The scoped kubeconfig's text, for the given admin kubeconfig. */
function scopedText({ k8s, namespace, makeCluster }, kubeconfig) {
  const app = namespace("app", makeCluster({ kubeconfig }))
  return k8s.getClusterKubeconfigContent(
    new k8s.ClusterAccessScope("reader", { namespace: app, rule: readPods }).cluster,
  )
}

const json = (cluster, rest) =>
  JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "prod", cluster }],
    users: [{ name: "admin", user: { token: "admin" } }],
    contexts: [{ name: "admin@prod", context: { cluster: "prod", user: "admin" } }],
    "current-context": "admin@prod",
    ...rest,
  })

export default {
  "scope: one rule": ctx => {
    const { cluster, serviceAccountName } = scope(ctx, { rule: readPods })
    return {
      serviceAccountName,
      cluster: cluster.apply(({ apiEndpoints, endpoints, externalIps, ...rest }) => rest),
    }
  },

  "scope: the cluster entity keeps everything else": ({ k8s, namespace, makeCluster }) => {
    const cluster = makeCluster({
      quirks: { externalServiceType: "LoadBalancer" },
      metadata: { "example.region": { name: "eu" } },
      networkPolicyImplRef: { package: "@highstate/cilium", data: {} },
    })
    return new k8s.ClusterAccessScope("reader", { namespace: namespace("app", cluster) }).cluster.apply(
      scoped => [
        Object.keys(scoped).sort(),
        Object.keys(cluster).filter(key => canonical(scoped[key]) !== canonical(cluster[key])),
      ],
    )
  },

  "scope: rule comes before rules, and Inputs resolve": ctx => {
    const { output } = ctx.pulumi
    const rules = output([
      output(rule("apps", "deployments")),
      { nonResourceURLs: ["/healthz"], verbs: [output("get")] },
      readPods,
    ])
    new ctx.k8s.ClusterAccessScope("reader", {
      namespace: output(ctx.namespace()),
      rule: Promise.resolve(readPods),
      rules,
    })
  },

  "scope: no rules": ctx => void scope(ctx, {}),

  "scope: clusterWide": ctx => void scope(ctx, { rule: rule("", "nodes"), clusterWide: true }),

  "scope: clusterWide overrides the namespace choices": ctx =>
    void scope(ctx, {
      rule: readPods,
      clusterWide: true,
      allowOriginNamespace: false,
      extraNamespaces: ["one", "two"],
    }),

  "scope: no origin namespace, no binding": ctx =>
    void scope(ctx, { rule: readPods, allowOriginNamespace: false, extraNamespaces: [] }),

  "scope: one other namespace, by name": ctx =>
    void scope(ctx, { rule: readPods, allowOriginNamespace: false, extraNamespaces: ["other"] }),

  "scope: one other namespace, by component": ctx =>
    void scope(ctx, {
      rule: readPods,
      allowOriginNamespace: false,
      extraNamespaces: ctx.pulumi.output([ctx.namespace("other")]),
    }),

  "scope: one other namespace, by plain resource": ctx => {
    const plain = new ctx.kubernetes.core.v1.Namespace("plain", { metadata: { name: "other" } })
    scope(ctx, { rule: readPods, allowOriginNamespace: false, extraNamespaces: [plain] })
  },

  "scope: a parent moves the component only": ctx =>
    void scope(
      ctx,
      { rule: readPods },
      { parent: new ctx.pulumi.ComponentResource("example:index:Owner", "owner") },
    ),

  "scope: account before token, role before binding": {
    run: ctx => void scope(ctx, { rule: readPods }),
    check: ({ assert, waitsFor }) => {
      const account = "kubernetes:core/v1:ServiceAccount::reader"
      const binding = waitsFor("kubernetes:rbac.authorization.k8s.io/v1:RoleBinding::reader")
      assert.ok(waitsFor("highstate:k8s:Secret$kubernetes:core/v1:Secret::reader-token").includes(account))
      assert.ok(
        binding.includes(account) &&
          binding.includes("kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::reader"),
      )
    },
  },

  "scope: the cluster is secret and holds no admin token": {
    run: ctx => scope(ctx, { rule: readPods }).cluster,
    check: ({ assert, raw }) => {
      assert.ok(raw.returned.$secret)
      assert.doesNotMatch(JSON.stringify(raw.returned), /cluster-admin-token/)
    },
  },

  "scope: the scoped cluster gets its own provider, and can be scoped again": ({
    k8s,
    namespace,
    cluster,
  }) => {
    const outer = new k8s.ClusterAccessScope(`outer-${cluster.id}`, {
      namespace: namespace(),
      rule: rule("*", "*", ["*"]),
    })
    const app = k8s.Namespace.get("scoped", { name: "app", cluster: outer.cluster })
    return k8s.getClusterKubeconfigContent(
      new k8s.ClusterAccessScope("inner", { namespace: app, rule: readPods }).cluster,
    )
  },

  "resources: components and entities narrow their rules": ctx => {
    const { k8s, cluster, pulumi } = ctx
    const app = ctx.namespace()
    new k8s.ClusterAccessScope("reader", {
      namespace: app,
      rules: [
        rule("", "configmaps"),
        rule("apps", "statefulsets"),
        rule("gateway.networking.k8s.io", "gateways"),
        rule("", "namespaces"),
        readPods,
      ],
      resources: [
        k8s.ConfigMap.create("settings", { namespace: app, name: "real-name" }),
        pulumi.output(entity(cluster, "apps/v1", "StatefulSet", "db")),
        entity(cluster, "v1", "ConfigMap", "another"),
        entity(cluster, "gateway.networking.k8s.io/v1", "Gateway", "edge"),
        app,
      ],
    })
  },

  "resources: names join the given ones without repeats": ctx =>
    void scope(ctx, {
      rule: { ...rule("", "secrets"), resourceNames: ["b", "a", "b"] },
      resources: ["c", "a", "c"].map(name => entity(ctx.cluster, "v1", "Secret", name)),
    }),

  "resources: wide, wildcard and other rules stay as they are": ctx =>
    void scope(ctx, {
      rules: [
        { apiGroups: ["", "apps"], resources: ["deployments"], verbs: ["get"] },
        { apiGroups: ["apps"], resources: ["deployments", "statefulsets"], verbs: ["get"] },
        rule("apps", "*"),
        rule("apps", "deployments/scale"),
        rule("", "deployments"),
        { ...rule("", "secrets"), resourceNames: ["a", "a"] },
      ],
      resources: [entity(ctx.cluster, "apps/v1", "Deployment", "web")],
    }),

  "resources: a rule shared by two scopes is not changed": async ({ k8s, namespace, cluster, resolved }) => {
    const app = namespace()
    const shared = rule("", "secrets")
    for (const name of ["one", "two"]) {
      await resolved(
        new k8s.ClusterAccessScope(name, {
          namespace: app,
          rule: shared,
          resources: [entity(cluster, "v1", "Secret", name)],
        }).cluster,
      )
    }
    return shared
  },

  "kubeconfig: every cluster field that is kept": ctx =>
    scopedText(
      ctx,
      json({
        "proxy-url": "socks5://192.0.2.1:1080",
        "tls-server-name": "kubernetes.default",
        "insecure-skip-tls-verify": true,
        "certificate-authority": "/etc/kubernetes/ca.crt",
        "certificate-authority-data": "Y2E/+w==",
        server: "https://[2001:db8::1]:6443/k8s/clusters/c-1",
      }),
    ),

  "kubeconfig: a bare server, with a trailing slash": ctx =>
    scopedText(ctx, json({ server: "https://k8s.example.com/" })),

  "kubeconfig: extensions, preferences and the context's namespace are dropped": ctx =>
    scopedText(
      ctx,
      json(
        {
          server: "https://k8s.example.com",
          "disable-compression": true,
          extensions: [{ name: "info", extension: { a: 1 } }],
        },
        {
          preferences: { colors: true },
          contexts: [{ name: "admin@prod", context: { cluster: "prod", user: "admin", namespace: "ops" } }],
        },
      ),
    ),

  "kubeconfig: no credential of any user survives": ctx =>
    scopedText(
      ctx,
      json(
        { server: "https://k8s.example.com" },
        {
          users: [
            { name: "admin", user: { "client-certificate-data": "Y2VydA==", "client-key-data": "a2V5" } },
            {
              name: "sso",
              user: { exec: { apiVersion: "client.authentication.k8s.io/v1", command: "login" } },
            },
            { name: "basic", user: { username: "root", password: "root" } },
          ],
        },
      ),
    ),

  "kubeconfig: only clusters are needed": ctx =>
    scopedText(ctx, "clusters: [{ name: solo, cluster: { server: 'http://192.0.2.5:8080' } }]\n"),

  "kubeconfig: YAML with comments, anchors, nulls and quoting": ctx =>
    scopedText(
      ctx,
      [
        "---",
        "# written by hand",
        "clusters:",
        "- cluster:",
        "    certificate-authority-data: >-",
        "      Y2E=",
        "    insecure-skip-tls-verify: false",
        '    server: "https://k8s.example.com:443" # the balancer',
        "  name: &name 'arn:aws:eks:eu-west-1:1:cluster/café \"a\"'",
        "contexts:",
        "- { name: ctx, context: { cluster: *name, user: admin } }",
        "current-context: ctx",
        "users: null",
        "",
      ].join("\r\n"),
    ),

  "kubeconfig: a cluster without a server is refused": {
    run: ctx => scopedText(ctx, json({ "certificate-authority-data": "Y2E=" })),
    throws: /server/,
  },

  "monitor: worker and scope": async ({ k8s, namespace, existing }) => {
    const app = namespace()
    const template = {
      spec: { containers: [{ name: "web", image: "nginx", ports: [{ containerPort: 80 }] }] },
    }
    existing({
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "web", namespace: "app" },
      spec: { template },
    })
    return k8s.createMonitorWorker(app, [k8s.Deployment.get("web", { name: "web", namespace: app })])
  },

  "monitor: no resources, as Outputs": ({ k8s, namespace, pulumi }) =>
    k8s.createMonitorWorker(pulumi.output(namespace()), pulumi.output([])),

  "terminal: all but the welcome script's text": ({ k8s }) =>
    k8s.createK8sTerminal("kind: Config # é\n").apply(terminal => {
      const { $meta, meta, content } = terminal.spec.files["/welcome.sh"]
      const script = [
        $meta.type,
        meta.name,
        meta.contentType,
        content.type,
        content.isBinary,
        meta.size === Buffer.byteLength(content.value),
      ]
      return {
        ...terminal,
        spec: { ...terminal.spec, files: { ...terminal.spec.files, "/welcome.sh": script } },
      }
    }),

  "terminal: the file's identity is an unpadded CRC-32": ({ k8s, pulumi }) =>
    ["é", "abc"].map(text => k8s.createK8sTerminal(pulumi.secret(text)).spec.files["/kubeconfig"].$meta),
}
