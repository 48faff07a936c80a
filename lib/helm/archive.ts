import { homedir } from "node:os"
import { CallSite } from "../call-site"
import type { ChartManifest } from "../native"
import { chartArchive } from "../native"

/** Calls at once share one download, and so one failure: a dead repository costs a single timeout. */
const underWay = new Map<string, Promise<string>>()

/**
 * The absolute path of a chart's archive, checked against its digest. `helm` downloads it, unless it is in
 * `charts` under `HIGHSTATE_CACHE_DIR`, or without that under `~/.cache/highstate`.
 *
 * - The file is named `{name}-{version}.tgz`. `helm pull` runs with your Helm credentials and proxies.
 * - A download gets that name only once its digest is right, so programs can share the cache while they run. A
 *   program that is killed may leave a `.download-*` folder, which is safe to delete.
 * - A cached archive is checked on every use. If its digest differs, it is removed and the call fails, and the next
 *   run downloads it again. Nothing else is ever removed.
 */
export async function resolveHelmChart(manifest: ChartManifest): Promise<string> {
  const { repo, name, version, sha256 } = manifest ?? {}
  const key = [repo, name, version, sha256, homedir(), process.env.HIGHSTATE_CACHE_DIR].join("\0")
  const archive =
    underWay.get(key) ??
    chartArchive({ chart: manifest, home: homedir(), environment: process.env }).finally(() =>
      underWay.delete(key),
    )
  underWay.set(key, archive)
  return CallSite.follow(() => archive)
}
