// napi's loader blames npm when there is no binary, and lists exports that differ between builds.
// This puts our own advice in the place of the first, and drops the second.
import fs from "node:fs"

const FAILURE = "if (!nativeBinding) {\n  if (loadErrors.length > 0) {\n"

const ADVICE = `if (!nativeBinding) {
  const broken = loadErrors.find((error) => error.code === 'ERR_DLOPEN_FAILED')
  throw new Error(
    \`highstate-k8s-native has no binary that loads on \${process.platform}-\${process.arch}\${broken ? \` (\${broken.message})\` : ''}. \` +
      'Install a tarball that was packed for this platform, or install from the git URL, which builds one and needs Rust 1.95. ' +
      'If it came from a registry, install again with optional dependencies, and without a lock file from another platform.',
    { cause: loadErrors },
  )
}
`

/** Rewrites the generated loader. */
export function adaptLoader(file) {
  const [before, after] = fs.readFileSync(file, "utf8").split(FAILURE)
  if (after === undefined) throw new Error(`napi now writes another loader. Adapt ${import.meta.filename}.`)
  const rest = after
    .slice(after.indexOf("\n}\n") + 3)
    .replace(/^module\.exports\.(\w+) = nativeBinding\.\1\n/gm, "")
  fs.writeFileSync(file, before + ADVICE + rest)
}
