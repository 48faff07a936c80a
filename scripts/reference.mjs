// Writes docs/reference from the doc comments, with TypeDoc, and fails on any warning. `npm run docs` runs it.
import fs from "node:fs"
import { Application, Converter, normalizePath, ReflectionKind } from "typedoc"
import { brokenLinks } from "./links.mjs"
import { inRoot } from "./shell.mjs"

/** The source of each subpath. `/vitest` and `/units/*` export no name. */
const SUBPATHS = {
  "lib/index.ts": "main",
  "lib/testing/index.ts": "testing",
  "lib/units/index.ts": "units",
  "index.d.ts": "native",
  "lib/impl/dynamic-endpoint-resolver.ts": "impl/dynamic-endpoint-resolver",
  "lib/impl/gateway-route.ts": "impl/gateway-route",
  "lib/impl/tls-certificate.ts": "impl/tls-certificate",
}
const names = new Map(Object.entries(SUBPATHS).map(([file, name]) => [normalizePath(inRoot(file)), name]))

const app = await Application.bootstrapWithPlugins({
  entryPoints: Object.keys(SUBPATHS),
  compilerOptions: { rootDir: "." },
  // The build type-checks.
  skipErrorChecking: true,
  plugin: ["typedoc-plugin-markdown", "typedoc-plugin-missing-exports"],
  // Arguments are composed of types that are not exported, and the reader needs their members too.
  internalModule: "unexported",
  out: "docs/reference",
  readme: "none",
  disableSources: true,
  excludeExternals: true,
  excludeInternal: true,
  excludeProtected: true,
  useCodeBlocks: true,
  expandParameters: true,
  hidePageHeader: true,
  logLevel: "Warn",
  validation: { notDocumented: false, notExported: true, invalidLink: true, invalidPath: true },
})
app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
  if (!reflection.kindOf(ReflectionKind.Module)) return
  const file = context.getSymbolFromReflection(reflection)?.declarations?.[0].fileName
  reflection.name = names.get(file) ?? reflection.name
})

const project = await app.convert()
if (!project) process.exit(1)
app.validate(project)

// TypeDoc's own check would also ask for a comment on each field that only mirrors a CRD.
const hasComment = it =>
  it.hasComment() || [...it.getAllSignatures(), it.type?.declaration].some(part => part?.hasComment())
const membersOf = type =>
  type?.declaration?.children ?? (type?.type === "intersection" ? type.types.flatMap(membersOf) : [])
for (const module of project.children)
  for (const declared of module.children ?? []) {
    if (declared.kindOf(ReflectionKind.Module | ReflectionKind.Reference) || declared.isDeprecated()) continue
    const hasOptions = declared.kindOf(ReflectionKind.Class) || /(Args|Options)$/.test(declared.name)
    const members = hasOptions ? (declared.children ?? membersOf(declared.type)) : []
    for (const it of [declared, ...members])
      if (!hasComment(it) && !it.kindOf(ReflectionKind.Constructor))
        app.logger.warn(`${it.getFriendlyFullName()} has no doc comment.`)
  }

await app.generateOutputs(project)
const pages = fs.readdirSync("docs/reference", { recursive: true }).filter(file => file.endsWith(".md"))
for (const link of brokenLinks(pages.map(page => `docs/reference/${page}`)))
  app.logger.warn(`Broken link in ${link}`)
if (app.logger.hasErrors() || app.logger.hasWarnings()) process.exit(1)
