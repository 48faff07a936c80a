// Writes what Highstate's backend looks for in the package: an entry for each unit, and the manifest.
import { createHash } from "node:crypto"
import fs from "node:fs"
import path from "node:path"

/** Each unit's folder, its definition in `@highstate/library`, and its function in lib/units. */
export const UNITS = [
  { name: "existing-cluster", definition: "existingCluster", run: "existingCluster" },
  { name: "cluster-patch", definition: "clusterPatch", run: "clusterPatch" },
  { name: "reduced-access-cluster", definition: "reducedAccessCluster", run: "reducedAccessCluster" },
  { name: "gateway-api", definition: "gatewayApi", run: "gatewayApi" },
  { name: "cert-manager", definition: "certManager", run: "certManager" },
  { name: "coredns", definition: "coreDns", run: "coreDns" },
  { name: "dns01-issuer", definition: "dns01TlsIssuer", run: "dns01Issuer" },
  { name: "vault-issuer", definition: "vaultTlsIssuer", run: "vaultIssuer" },
]

/** The original's. Another number would mark every deployed instance as changed. */
const SOURCE_HASH = 2212294583

// The imports are static because the backend installs a peer when a unit fails for lack of it.
const entryOf = ({ definition, run }) => `import { k8s } from "@highstate/library"
import { forUnit } from "@highstate/pulumi"
import { ${run} } from "../index.js"

const unit = forUnit(k8s.${definition})

export default unit.outputs(await ${run}(unit))
`

const DECLARATION = `/** Resolves once Highstate has the unit's outputs. */
declare const submitted: Promise<void>
export default submitted
`

const json = value => `${JSON.stringify(value, null, 2)}\n`

/** Adds the entries and the manifest to the compiled `dist`. */
export function writeUnits(dist) {
  const sourceHashes = { "./dist/index.js": SOURCE_HASH }
  for (const unit of UNITS) {
    const folder = path.join(dist, "units", unit.name)
    fs.mkdirSync(folder, { recursive: true })
    // An entry needs top-level await. The rest stays CommonJS, so that there is one copy of each class.
    fs.writeFileSync(path.join(folder, "package.json"), json({ type: "module" }))
    fs.writeFileSync(path.join(folder, "index.js"), entryOf(unit))
    fs.writeFileSync(path.join(folder, "index.d.ts"), DECLARATION)
    sourceHashes[`./dist/units/${unit.name}/index.js`] = SOURCE_HASH
  }
  for (const file of fs.readdirSync(path.join(dist, "impl")).filter(file => file.endsWith(".js"))) {
    const content = fs.readFileSync(path.join(dist, "impl", file))
    sourceHashes[`./dist/impl/${file}`] = createHash("sha256").update(content).digest().readUInt32BE()
  }
  fs.writeFileSync(path.join(dist, "highstate.manifest.json"), json({ sourceHashes }))
}
