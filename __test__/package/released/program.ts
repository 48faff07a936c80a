// A program for 0.1.0 that calls every function of /native. It must go on compiling as it is, and
// answers.jsonl has what 0.1.0 answered.
import * as native from "highstate-k8s-native/native"

const kubeconfig = JSON.stringify({
  clusters: [{ name: "prod", cluster: { server: "https://api.example.com:6443" } }],
  users: [{ name: "me", user: { token: "t" } }],
  contexts: [{ name: "prod", context: { cluster: "prod", user: "me" } }],
  "current-context": "prod",
})
const cluster: native.Cluster = native.clusterFromKubeconfig({ kubeconfig, externalIps: ["203.0.113.1"] })
const { id, name } = cluster
const address: native.Address = native.parseAddress("10.1.2.3/20")
const host: native.L3Endpoint = native.parseEndpoint("10.1.2.3")
const url: native.L7Endpoint = native.parseEndpoint("https://example.com/a", 7)
const labels = { app: "web" }
const metadata = { name: "web", namespace: "shop", uid: "u1" }
const live: native.LiveService = {
  cluster,
  metadata,
  spec: { selector: labels, ports: [{ port: 80 }] },
}
const endpoint: native.ServiceEndpoint = native.serviceEndpoints(live)[0]
const secret = native.resourceEntity<native.NamespacedResourceEntity>({ kind: "Secret", cluster, metadata })
const container: native.ContainerArguments = { image: "web", port: { containerPort: 80 } }
const args: native.WorkloadArguments = { container, service: { external: true } }
const template = {
  spec: { containers: [{ name: "web", ports: [{ containerPort: 80 }] }, { name: "other" }] },
}
const claims = { volumeClaimTemplates: [{ metadata: { name: "data" } }] }
const policy: native.PolicyArguments = { ingressRule: { fromSelector: labels, toPort: { port: 80 } } }
const end: native.ConnectionEnd = {
  clusterId: id,
  namespace: "shop",
  kind: "Deployment",
  name: "web",
  id: "web",
}
const scope: native.ScopeDescription = { name: "ci", namespace: "shop" }
const script: native.ScriptRequest = {
  distribution: "alpine",
  environment: { setupScripts: { "a.sh": "true" }, environment: { A: "1" } },
}
const entrance = { cluster: { id, name }, gatewayClassName: "envoy", issuer: "acme", zones: ["example.com"] }
const accessPoint: native.AccessPoint = native.accessPointEntity(entrance)
const { data } = accessPoint.gateway.implRef
const facts: native.AccessPointFacts = {
  gateway: {},
  tlsIssuers: [{ zones: ["example.com"], clusterIssuerName: "acme" }],
}
const routed = {
  type: "http",
  fqdn: "example.com",
  backend: { endpoints: [native.parseEndpoint("db:80", 4)] },
}
const planned = native.planAccessPointRoute({ args: routed, accessPoint: facts })
const account: native.AcmeAccount = native.acmeAccount({ name: "acme" })
const vaultPkiIssuer: native.VaultPkiIssuer = {
  path: "pki",
  roleName: "web",
  dnsNames: ["example.com"],
  connection: {
    endpoints: [url],
    credentials: { type: "approle", authPath: "approle", roleId: "r", secretId: "s" },
  },
}
const terminalMeta: native.UnitTerminal["meta"] = native.workloadTerminalMeta({ kind: "Job", name: "web" })
const pod: native.Manifest = { apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec: template.spec }
const analysis: native.Connectivity = native.analyzeConnectivity([pod], { namespace: "shop" })

/** A live call refuses it before it connects anywhere. */
const nowhere: native.LiveCluster = { kubeconfig: " " }

/** By the name of the export. */
export const calls: Record<string, () => unknown> = {
  __napiBindingTarget: () => native.__napiBindingTarget,
  HASH_PREFIX: () => native.HASH_PREFIX,
  NAME_LABEL: () => native.NAME_LABEL,

  parseAddress: () => address,
  parseSubnet: () => native.parseSubnet("10.1.2.3/20"),
  addressToCidr: () => native.addressToCidr(address),
  subnetToString: () => native.subnetToString(address.subnet),
  doesAddressBelongToSubnet: () => native.doesAddressBelongToSubnet(address, address.subnet),
  isPrivateAddress: () => native.isPrivateAddress(address),
  mergeAddresses: () => native.mergeAddresses([address, address]).length,
  parseEndpoint: () => ["a", "b:1"].map(native.parseEndpoint),
  parseEndpoints: () => native.parseEndpoints(["a:1", null, "a:1"], 4),
  l3EndpointToString: () => native.l3EndpointToString(url),
  l4EndpointToString: () => native.l4EndpointToString(url),
  l4EndpointToFullString: () => native.l4EndpointToFullString(url),
  l7EndpointToString: () => native.l7EndpointToString(url),
  endpointToString: () => native.endpointToString(host),
  l3EndpointToCidr: () => native.l3EndpointToCidr(host),
  parseL4Protocol: () => native.parseL4Protocol("UDP"),
  l3EndpointToL4: () => native.l3EndpointToL4("a", 53, "udp"),
  l4EndpointToL7: () => native.l4EndpointToL7("a:80", "http", "/b"),
  checkEndpointMetadata: () => native.checkEndpointMetadata(host, ["team.tier"]),
  rebaseEndpoint: () => native.rebaseEndpoint(url, native.parseEndpoint("b:8")),
  mergeEndpoints: () => native.mergeEndpoints([url, url]),
  isEndpointFromCluster: () => native.isEndpointFromCluster(endpoint, { id }),
  getBestEndpoint: () => native.getBestEndpoint([]),
  requireBestEndpoint: () => native.requireBestEndpoint([url, endpoint], cluster) === endpoint,

  clusterFromKubeconfig: () => cluster,
  partialCluster: () => native.partialCluster({ options: { name: "a" }, unknown: ["kubeconfig"] }).unknown,
  currentContext: () => native.currentContext({ kubeconfig }),
  scopeKubeconfig: () =>
    native.scopeKubeconfig({ kubeconfig, user: "ci", token: "t", contextNamespace: "a" }),
  getEntityId: () => native.getEntityId(cluster),
  fileText: () => native.fileText(cluster.kubeconfig),
  kubeconfigText: () => native.kubeconfigText(cluster),
  providerName: () => native.providerName({ id, name }),
  secretValue: () => native.secretValue({ a: "Yg==" }, "a"),
  resourceEntity: () => secret,
  serviceEndpoints: () => endpoint,
  locateEntity: () => native.locateEntity(secret),
  checkEntityCluster: () => native.checkEntityCluster(secret, "another"),

  mergeHardening: () => native.mergeHardening({ inherited: true, own: { dnsOverTcp: false } }),
  objectMetadata: () => native.objectMetadata({ fallbackName: "web", namespace: "shop", privileged: true }),
  claimSpec: () => native.claimSpec({ args: { size: "1Gi", volumeMode: "Block" } }),
  serviceSpec: () => native.serviceSpec({ args: { port: { port: 80 }, external: true }, cluster }),
  serviceType: () => native.serviceType({ args: { external: true } }),
  sizeWarning: () => [native.sizeWarning("data", 1), native.sizeWarning("data", 2e6)],

  scopeAccount: () => native.scopeAccount(scope),
  scopeBindings: () => native.scopeBindings({ ...scope, extraNamespaces: ["db"] }),
  scopeRules: () => native.scopeRules({ preset: "deployer", rule: { verbs: ["get"] } }),
  resourceRules: () => native.resourceRules({ resources: [secret], verbs: ["get"] }),
  scopedCluster: () => native.scopedCluster({ cluster, account: metadata, token: "t" }).kubeconfig,
  managementTerminal: () => native.managementTerminal({ image: "kubectl", kubeconfig: "text" }),

  networkPolicyBackend: () => native.networkPolicyBackend({ cni: "cilium" }),
  normalizeNetworkPolicy: () => native.normalizeNetworkPolicy({ name: "web", args: policy }),
  networkPolicySpec: () => native.networkPolicySpec({ backend: "native", args: policy }),
  planConnection: () => native.planConnection({ source: end, destination: end, args: { port: 80 } }),
  connectionPorts: () => native.connectionPorts({ pod: template.spec }),

  rawContainer: () => native.rawContainer({ container, fallbackName: "web" }),
  rawEnvironment: () => native.rawEnvironment({ A: 1, B: undefined }),
  rawEnvironmentSource: () => native.rawEnvironmentSource({ $ref: "Secret", name: "db" }),
  rawVolume: () => native.rawVolume({ $ref: "Secret", name: "db" }),
  rawVolumeMount: () => native.rawVolumeMount({ mountPath: "/a", volume: { name: "a", emptyDir: {} } }),
  safeName: () => native.safeName("a.b"),
  getFallbackContainerName: () => native.getFallbackContainerName("web", 1),
  ownedPodTemplate: () => native.ownedPodTemplate(template, { spec: { containers: [{ name: "other" }] } }),
  workloadSpec: () => native.workloadSpec({ kind: "Deployment", name: "web", args }),
  ownedWorkloadSpec: () => native.ownedWorkloadSpec({ kind: "Job", live: { template }, sent: { template } }),
  podLabels: () => native.podLabels({ name: "web" }),
  podSelector: () => native.podSelector({ name: "web", labels }),
  workloadPolicySelector: () => native.workloadPolicySelector({ labels }),
  givenService: () => native.givenService(args),
  impliedService: () => native.impliedService({ args, selector: labels }),
  generatedPod: () => native.generatedPod({ name: "web", args, labels }),
  podTemplatePath: () => native.podTemplatePath("CronJob"),
  workloadKind: () => native.workloadKind({ existing: { kind: "Job" }, defaultType: "Deployment" }),
  genericWorkloadArguments: () => native.genericWorkloadArguments({ kind: "CronJob", args }),
  statefulSetClaims: () => native.statefulSetClaims({ name: "db", objectName: "db", spec: claims }),
  workloadTerminalMeta: () => terminalMeta,
  workloadTerminal: () =>
    native.workloadTerminal({
      image: "kubectl",
      kubeconfig: "text",
      workload: { kind: "Job", name: "web", namespace: "shop", container: "web" },
      meta: terminalMeta,
      action: { command: { name: "list", command: ["ls"] } },
    }),

  scriptDefaults: () => native.scriptDefaults({ alpine: "a", ubuntu: "u" }),
  scriptPrograms: () => native.scriptPrograms({ ...script, environment: { files: { a: { $slot: 1 } } } }),
  scriptData: () => Object.keys(native.scriptData(script)),
  scriptImage: () => native.scriptImage({ ...script, defaultImage: "alpine" }),
  scriptVariables: () => native.scriptVariables(script),
  scriptVolumes: () => native.scriptVolumes({ ...script, configMapName: "scripts" }),
  scriptMounts: () => native.scriptMounts({ ...script, configMap: { $slot: 0 } }),
  scriptEndpoints: () => native.scriptEndpoints(script).map(native.endpointToString),
  scriptContainerField: () => native.scriptContainerField({ field: "command", options: { main: "a.sh" } }),

  gatewaySpec: () => native.gatewaySpec({ fqdn: "a.com", listeners: [{ name: "a", protocol: "HTTP" }] }),
  routeSpec: () => native.routeSpec({ kind: "HTTPRoute", gateway: { name: "a" }, args: { rule: {} } }),
  backendRef: () => native.backendRef({ name: "web", port: 80 }),
  prefixMatch: () => native.prefixMatch("/a"),
  accessPointEntity: () => accessPoint,
  routeTargets: () => native.routeTargets({ route: { rules: { a: {} } }, defaults: { servicePort: 80 } }),
  endpointsOnPort: () => native.endpointsOnPort({ endpoints: [endpoint, url], port: { servicePort: 443 } }),
  planAccessPointRoute: () => planned,
  gatewaySettings: () => native.gatewaySettings(data),
  planGatewayRoute: () =>
    native.planGatewayRoute({
      name: "web",
      route: planned.route,
      data,
      namespace: { name: "shop", cluster },
    }),
  certificateSpec: () =>
    native.certificateSpec({ name: "web", spec: {}, data: accessPoint.tlsIssuers[0].implRef.data }),
  certificateEntity: () => native.certificateEntity({ name: "web", uid: "u1", data: { "ca.crt": "Yg==" } }),
  olderGateway: () =>
    native.olderGateway({ args: { fqdn: "example.com" }, accessPoint: facts, data, cluster }),

  chartValues: () =>
    native.chartValues({ values: { a: 1 }, patches: [{ op: "move", from: "/a", path: "/b" }] }),
  chartArchive: () =>
    native.chartArchive({
      chart: { repo: "", name: "..", version: "1", sha256: "0" },
      home: "",
      environment: {},
    }),
  chartServiceMetadata: () => native.chartServiceMetadata({ rendered: { name: "a" }, metadata: { labels } }),
  chartServiceSpec: () =>
    native.chartServiceSpec({ rendered: { selector: labels }, service: { type: "NodePort" } }),
  helmTemplateCommand: () => native.helmTemplateCommand({ archive: "/a.tgz", values: { a: "b" } }),
  kubectlCommand: () => native.kubectlCommand({ command: ["get", "pods"], namespace: "shop" }),

  existingClusterPlan: () => native.existingClusterPlan({ args: { internalIpsPolicy: "never" }, kubeconfig }),
  existingClusterOutputs: () => native.existingClusterOutputs({ name, id, kubeconfig, hasCilium: true }),
  clusterPatch: () => native.clusterPatch({ args: { endpoints: ["a"] }, inputs: { apiEndpoints: ["b:1"] } }),
  reducedAccessScope: () =>
    native.reducedAccessScope({
      args: { rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }] },
    }),
  reducedAccessPage: () => native.reducedAccessPage({ resources: [secret], kubeconfig: "text" }),
  gatewayApiUrl: () => native.gatewayApiUrl({ args: { channel: "experimental", version: "1.2.3" } }),
  certManagerChart: () => native.certManagerChart({ args: { scheduling: { nodeSelector: labels } } }),
  corednsPlan: () => ({ ...native.corednsPlan({ args: { mode: "node" } }), data: undefined }),
  kubeApiEnvironment: () => native.kubeApiEnvironment({ apiEndpoints: cluster.apiEndpoints }),
  acmeAccount: () => account,
  dns01IssuerSpec: () => native.dns01IssuerSpec({ account, solver: { webhook: {} }, zones: ["example.com"] }),
  vaultIssuerPlan: () => native.vaultIssuerPlan({ name: "vault", secretName: "vault", vaultPkiIssuer }),
  tlsIssuerEntity: () => native.tlsIssuerEntity({ name: "acme", zones: [], cluster }).$meta,
  portForwardSidecar: () => native.portForwardSidecar({ endpoint, cluster, image: "kubectl" }),
  forwardedEndpoint: () => native.forwardedEndpoint({ endpoint, cluster, stateId: "s" }).port,

  admitManifest: () => native.admitManifest({ manifest: pod }),
  controlledManifests: () => native.controlledManifests({ ...pod, kind: "StatefulSet", spec: claims }),
  manifestsToYaml: () => native.manifestsToYaml([pod]),

  analyzeConnectivity: () => [analysis.peers, analysis.connections, analysis.warnings, analysis.caveats],
  Connectivity: () => [
    analysis instanceof native.Connectivity,
    analysis.canReach("web", "203.0.113.1", 80).allowed,
    [analysis.diff(analysis), analysis.diffWarnings(analysis)],
    [analysis.format("txt"), analysis.formatDiff(analysis, "json")],
  ],
  analyzeFiles: () => native.analyzeFiles(["there-is-no-such-file.yaml"], { missing: ["policies"] }),
  analyzeCluster: () => native.analyzeCluster(nowhere, { timeoutSeconds: 1 }),
  detectExternalIps: () => native.detectExternalIps(" ", "public"),
  discoverCluster: () => native.discoverCluster({ kubeconfig: " ", autoDetectExternalIps: false }),
  issueKubeconfig: () =>
    native.issueKubeconfig({ cluster: nowhere, serviceAccount: "ci", namespace: "shop" }),
  canI: () => native.canI(nowhere, { verb: "get", resource: "pods" }),
  waitUntilReady: () => native.waitUntilReady(nowhere, [secret]),
  portForward: () => native.portForward(nowhere, endpoint, { localPort: 0 }),
  PortListener: () => Object.getOwnPropertyNames(native.PortListener.prototype).sort(),
  async StatusWatch() {
    const watch = new native.StatusWatch(cluster, [], { outageSeconds: 1 })
    return [await watch.close(), await watch.next()]
  },
}
