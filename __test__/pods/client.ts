// A visitor of the shop.
import { once } from "node:events"
import http from "node:http"
import { text } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"

const ANSWER_WITHIN_SECONDS = 10
const PAUSE_MILLISECONDS = 20

/** The body of the answer, or else what went wrong. Each call has a new connection, and is not retried. */
export async function get(url: string, localAddress?: string, seconds = ANSWER_WITHIN_SECONDS) {
  const signal = AbortSignal.timeout(seconds * 1000)
  try {
    const [response] = await once(http.get(url, { agent: false, localAddress, signal }), "response")
    const body = (await text(response)).trim()
    // An answer with no length just ends when it is aborted.
    if (signal.aborted) return "timed out"
    return response.statusCode === 200 ? body : `status ${response.statusCode}`
  } catch (error) {
    return signal.aborted ? "timed out" : String(error.code)
  }
}

/** Calls `url` again and again for as long as `change` takes, and counts each answer. */
export async function callThroughout(url: string, change: () => Promise<unknown>) {
  const answers: Record<string, number> = {}
  let isOver = false
  const calling = (async () => {
    while (!isOver) {
      const answer = await get(url)
      answers[answer] = (answers[answer] ?? 0) + 1
      await sleep(PAUSE_MILLISECONDS)
    }
  })()
  try {
    await change()
  } finally {
    isOver = true
    await calling
  }
  return answers
}
