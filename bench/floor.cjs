// The floor: the resources and components of works.cjs, from literal manifests, with @pulumi/kubernetes alone.
const { apps, core, networking, Provider, rbac } = require("@pulumi/kubernetes")
const { ComponentResource, secret } = require("@pulumi/pulumi")
const { addressOf, KUBECONFIG } = require("./works.cjs")

const component = (type, name, parent) => new ComponentResource(type, name, {}, { parent })
const newProvider = () => new Provider("main.1", { kubeconfig: secret(KUBECONFIG) })
const podsOf = name => ({ matchLabels: { "app.kubernetes.io/name": name } })
const namespaceOf = name => ({ matchLabels: { "kubernetes.io/metadata.name": name } })

function namespace(home, provider) {
  const parent = component("highstate:k8s:Namespace", home)
  new core.v1.Namespace(home, { metadata: { name: home } }, { parent, provider })

  const name = `${home}-port-forward`
  const role = `hs.${home}.${name}`
  const description = `Created by Highstate for the ServiceAccount "${name}" in the namespace "${home}".`
  component("highstate:k8s:ClusterAccessScope", name, parent)
  new core.v1.ServiceAccount(name, { metadata: { name, namespace: home } }, { provider })
  const rules = [
    { apiGroups: [""], resources: ["services"], verbs: ["get"] },
    { apiGroups: [""], resources: ["pods"], verbs: ["get", "list"] },
    { apiGroups: [""], resources: ["pods/portforward"], verbs: ["create"] },
  ]
  new rbac.v1.ClusterRole(
    name,
    { metadata: { name: role, annotations: { "kubernetes.io/description": description } }, rules },
    { provider },
  )
  new rbac.v1.RoleBinding(
    name,
    {
      metadata: { name: `${home}:${name}:${role}`, namespace: home },
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: role },
      subjects: [{ kind: "ServiceAccount", name, namespace: home }],
    },
    { provider },
  )
  new core.v1.Secret(
    `${name}-token`,
    {
      metadata: {
        name: `${name}-token`,
        namespace: home,
        annotations: { "kubernetes.io/service-account.name": name },
      },
      type: "kubernetes.io/service-account-token",
    },
    { parent: component("highstate:k8s:Secret", `${name}-token`), provider },
  )
}

function networkPolicy(metadata, spec, provider, owner) {
  const { name } = metadata
  const parent = component("k8s:native-network-policy", name, component("k8s:network-policy", name, owner))
  new networking.v1.NetworkPolicy(name, { metadata, spec }, { parent, provider })
}

function app(name, previous, provider) {
  const metadata = { name, namespace: name }
  const under = kind => ({ parent: component(`highstate:k8s:${kind}`, name), provider })
  namespace(name, provider)
  new core.v1.Secret(name, { metadata, stringData: { password: "made-up" } }, under("Secret"))
  const { matchLabels: labels } = podsOf(name)
  new core.v1.Service(
    name,
    { metadata, spec: { ports: [{ port: 8080, targetPort: 8080 }], selector: labels, type: "ClusterIP" } },
    under("Service"),
  )

  const container = {
    name,
    image: "example/app",
    ports: [{ containerPort: 8080 }],
    env: [{ name: "PASSWORD", valueFrom: { secretKeyRef: { key: "password", name } } }],
    envFrom: [],
    volumeMounts: [],
  }
  const template = {
    metadata: {
      labels,
      annotations: { "highstate.io/dependency-hash-27ae41e4649b934ca495991b7852b855": "1" },
    },
    spec: { automountServiceAccountToken: false, containers: [container], initContainers: [], volumes: [] },
  }
  const options = under("Deployment")
  new apps.v1.Deployment(name, { metadata, spec: { selector: podsOf(name), template } }, options)

  const egress = previous
    ? [
        {
          ports: [{ port: 8080, protocol: "TCP" }],
          to: [{ namespaceSelector: namespaceOf(previous), podSelector: podsOf(previous) }],
        },
        {
          ports: [{ port: 53, protocol: "UDP" }],
          to: [
            {
              namespaceSelector: namespaceOf("kube-system"),
              podSelector: { matchLabels: { "k8s-app": "kube-dns" } },
            },
          ],
        },
      ]
    : [{ ports: [{ port: 443, protocol: "TCP" }], to: [{ ipBlock: { cidr: "192.0.2.1/32" } }] }]
  const spec = { podSelector: podsOf(name), ingress: [], egress, policyTypes: ["Egress"] }
  networkPolicy(metadata, previous ? secret(spec) : spec, provider, options.parent)
}

module.exports = {
  apps(count) {
    const provider = newProvider()
    for (let index = 0; index < count; index++) app(`app${index}`, index > 0 && `app${index - 1}`, provider)
  },

  policy(count) {
    const provider = newProvider()
    namespace("app0", provider)
    const to = Array.from({ length: count }, (_, index) => ({ ipBlock: { cidr: `${addressOf(index)}/32` } }))
    const spec = {
      podSelector: {},
      ingress: [],
      egress: [{ ports: [{ port: 443, protocol: "TCP" }], to }],
      policyTypes: ["Egress"],
    }
    networkPolicy({ name: "wide", namespace: "app0" }, spec, provider)
  },
}
