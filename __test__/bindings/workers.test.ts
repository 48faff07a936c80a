// The addon in several threads at once. They share its one runtime, and each must get its own answers.
import { once } from "node:events"
import { Worker } from "node:worker_threads"
import { expect, test } from "vitest"
import { parseEndpoint } from "../../index.js"
import { root } from "../../scripts/shell.mjs"
import { KUBECONFIG } from "../support.ts"

const PROGRAM = `
  const { parentPort, workerData: { addon, id, kubeconfig, stays } } = require("node:worker_threads")
  const native = require(addon)
  const answer = async () => {
    const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "p" + id } }
    // Closing a watch that never started goes through the runtime, and connects to nothing.
    await new native.StatusWatch(native.clusterFromKubeconfig({ kubeconfig }), []).close()
    let code
    try { native.parseAddress("no") } catch (error) { code = error.code }
    const { peers } = native.analyzeConnectivity([pod])
    return [native.parseEndpoint("db:" + id).port, peers.find(peer => peer.kind === "Pod")?.name, code].join()
  }
  ;(async () => {
    const answers = new Set()
    for (let round = 0; round < 50; round++) answers.add(await answer())
    parentPort.postMessage([...answers])
    while (stays) await answer()
  })()`

function start(id: number, stays: boolean) {
  const workerData = { addon: `${root}/index.js`, id, kubeconfig: KUBECONFIG, stays }
  const worker = new Worker(PROGRAM, { eval: true, workerData })
  return { worker, answers: once(worker, "message"), exit: once(worker, "exit") }
}

test("workers use the addon at once, and end by themselves or in the middle of a call", async () => {
  // The second wave loads the addon after threads that had it have gone.
  for (const ids of [
    [1, 2, 3, 4],
    [5, 6],
  ]) {
    const finish = async (id: number) => {
      const stays = id % 2 === 0
      const { worker, answers, exit } = start(id, stays)
      expect(await answers).toEqual([[`${id},p${id},INVALID_ADDRESS`]])
      if (stays) await worker.terminate()
      expect(await exit).toEqual([stays ? 1 : 0])
    }
    await Promise.all(ids.map(finish))
  }
  expect(parseEndpoint("db:80").port).toBe(80)
})
