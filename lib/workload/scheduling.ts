import type { ResourceTransform } from "@pulumi/pulumi"
import { chain, isWrapped } from "../runtime/inputs"
import { rowOfType } from "../runtime/kinds"
import { toOutput } from "../runtime/outputs"
import { received } from "../runtime/settled"
import type { Scheduling } from "./arguments"

function podSpecPath(type: string): string[] | undefined {
  if (type === "kubernetes:core/v1:Pod") return ["spec"]
  const path = rowOfType(type)?.templatePath
  return path?.length ? ["spec", ...path, "spec"] : undefined
}

/** A copy of `given` with `members` set at `path`. A level that is secret or unknown arrives wrapped. */
function setAt(given: unknown, path: string[], members: object): unknown {
  const value = received(given)
  if (isWrapped(value)) return toOutput(chain(value, resolved => setAt(resolved, path, members)))
  const object = value as Record<string, unknown> | undefined
  const [key, ...deeper] = path
  return { ...object, ...(key === undefined ? members : { [key]: setAt(object?.[key], deeper, members) }) }
}

/**
 * A transform for `opts.transforms`, such as a chart's. It replaces each defined member of `scheduling` in
 * every Pod and workload, and leaves patches and other types alone.
 */
export function createSchedulingTransform({
  affinity,
  nodeSelector,
  tolerations,
}: Scheduling): ResourceTransform {
  const given = Object.entries({ affinity, nodeSelector, tolerations }).filter(
    ([, value]) => value !== undefined,
  )
  return ({ type, props, opts }) => {
    const path = podSpecPath(type)
    return path && { props: setAt(props, path, Object.fromEntries(given)) as typeof props, opts }
  }
}
