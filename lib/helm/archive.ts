import { homedir } from "node:os"
import type { ChartManifest } from "../native"
import { chartArchive } from "../native"

/**
 * The absolute path of a chart's archive, checked against its digest. `helm` downloads it, unless it is in
 * `charts` under `HIGHSTATE_CACHE_DIR`, or without that under `~/.cache/highstate`.
 */
export function resolveHelmChart(manifest: ChartManifest): Promise<string> {
  return chartArchive({ chart: manifest, home: homedir(), environment: process.env })
}
