// Whether memory stays flat over many calls of the bindings, many renders, and many threads at once.
// It uses the addon as it was last built, and connects to nothing.
//
//   node bench/soak.mjs [--calls 1000000] [--renders 500] [--workers 4]
import { once } from "node:events"
import { createRequire } from "node:module"
import { setImmediate as nextTurn } from "node:timers/promises"
import { parseArgs } from "node:util"
import { setFlagsFromString } from "node:v8"
import { runInNewContext } from "node:vm"
import { isMainThread, Worker, workerData } from "node:worker_threads"
import { median, short, table } from "./report.mjs"
import { callBindings, shop } from "./soak-work.mjs"

const SAMPLES = 20
/** In MiB. The heap is exact after a collection. The process's memory moves with its allocators. */
const SLACK = { heap: 2, resident: 16 }

setFlagsFromString("--expose-gc")
const collect = runInNewContext("gc")

async function sample() {
  // A native object is freed a turn after its wrapper is collected.
  for (let pass = 0; pass < 3; pass++) {
    collect()
    await nextTurn()
  }
  const { heapUsed, rss } = process.memoryUsage()
  return { heap: heapUsed / 2 ** 20, resident: rss / 2 ** 20 }
}

/** Compares the last quarter of the run with the second. The first is for caches and the compiler. */
async function soak(name, count, work) {
  const [samples, step, start] = [[], Math.ceil(count / SAMPLES), performance.now()]
  while (samples.length < SAMPLES) {
    await work(step)
    samples.push(await sample())
  }
  const quarter = (index, key) =>
    median(samples.slice((index * SAMPLES) / 4, ((index + 1) * SAMPLES) / 4).map(it => it[key]))
  const keys = Object.keys(SLACK)
  const isFlat = keys.every(key => quarter(3, key) - quarter(1, key) <= SLACK[key])
  if (!isFlat) process.exitCode = 1
  const memory = keys.map(key => `${short(quarter(1, key))} → ${short(quarter(3, key))}`)
  return [name, step * SAMPLES, short((performance.now() - start) / 1000), ...memory, isFlat ? "yes" : "NO"]
}

async function renderShops(count) {
  const { render } = createRequire(import.meta.url)("../dist/testing/index.js")
  for (let index = 0; index < count; index++) {
    const { connectivity } = await render(shop)
    if (!connectivity.canReach("web", "db").allowed) throw new Error("the shop was rendered wrongly")
  }
}

/** New threads each time, so that loading and unloading the addon are soaked too. */
function inWorkers(workers, calls) {
  const start = () => new Worker(import.meta.filename, { workerData: Math.ceil(calls / workers) })
  return Promise.all(Array.from({ length: workers }, () => once(start(), "exit")))
}

if (isMainThread) {
  const defaults = { calls: "1000000", renders: "500", workers: "4" }
  const options = Object.entries(defaults).map(([key, value]) => [key, { type: "string", default: value }])
  const { values } = parseArgs({ options: Object.fromEntries(options) })
  const [calls, renders, workers] = Object.keys(defaults).map(key => {
    if (!/^\d+$/.test(values[key])) throw new Error(`--${key}: expected a whole number; 0 skips that part`)
    return Number(values[key])
  })

  const rows = []
  if (calls) rows.push(await soak("Binding calls", calls, callBindings))
  if (calls && workers)
    rows.push(await soak(`Calls in ${workers} threads`, calls / 5, count => inWorkers(workers, count)))
  if (renders) rows.push(await soak("Renders", renders, renderShops))
  console.log(table(["Work", "Count", "Seconds", "Heap, MiB", "Resident, MiB", "Flat"], rows))
} else await callBindings(workerData)
