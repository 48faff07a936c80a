// The keys of the Secrets and ConfigMaps that the program creates, so that a workload can be told of one that is missing.
import type { Resource } from "@pulumi/pulumi"
import { isTransformed } from "../runtime/component"
import { isPatched } from "../runtime/concealment"
import { dig, peel } from "../runtime/inputs"
import { kindOf, sentOf } from "../runtime/live"
import { perRun } from "../runtime/registry"
import { filesAlone } from "./data-files"
import type { Parts } from "./lifecycle"

type Made = Pick<Parts<Record<string, unknown>>, "args" | "opts" | "body" | "object">

const FIELDS = ["data", "stringData", "binaryData"]

const made = new WeakMap<Resource, Made>()

/** Names are read only once a workload refers to an object by one. */
const index = perRun(() => ({
  unread: [] as Resource[],
  reading: Promise.resolve<unknown>(undefined),
  byName: new Map<string, Resource[]>(),
}))

/** Records a Secret or a ConfigMap, if the program creates it. */
export function withKnownKeys<Component extends Resource>(
  component: Component,
  parts: Parts<unknown>,
): Component {
  if (parts.mode !== "create") return component
  made.set(component, parts)
  index().unread.push(component)
  return component
}

/** The Secrets or ConfigMaps of this name that the program has created so far, in any namespace. */
export async function createdAs(kind: string, name: string): Promise<Resource[]> {
  const all = index()
  const read = async (resource: Resource): Promise<void> => {
    const { known, value } = await sentOf(resource, "metadata", "name")
    const key = known && `${kindOf(resource)}/${value}`
    if (key) all.byName.set(key, [...(all.byName.get(key) ?? []), resource])
  }
  if (all.unread.length > 0) all.reading = Promise.all([all.reading, ...all.unread.splice(0).map(read)])
  await all.reading
  return all.byName.get(`${kind}/${name}`) ?? []
}

/** All keys of an object that the program creates, unless a preview does not know them or another may add some. */
export async function keysOf(resource: Resource): Promise<string[] | undefined> {
  const parts = made.get(resource)
  if (!parts || parts.opts?.ignoreChanges?.some(path => /data|^\*/i.test(path))) return undefined
  const { args, body, object } = parts
  const [name, type] = await Promise.all([sentOf<string>(resource, "metadata", "name"), peel(args.type)])
  if (isPatched(kindOf(resource), name.value) || type.value === "kubernetes.io/service-account-token")
    return undefined

  const keys: string[] = []
  for (const field of FIELDS.filter(it => it in body)) {
    if (isTransformed(resource)) {
      const live = await dig<object | undefined>(object, field)
      if (live.known) keys.push(...Object.keys(live.value ?? {}))
    }
    if (!body[field]) continue
    let sent = await peel<unknown>(body[field])
    // One unknown value, such as a new password, makes all that is sent unknown, and its keys are known still.
    if (!sent.known) sent = await peel(args[field])
    if (!sent.known) return undefined
    keys.push(...Object.keys(sent.value ?? {}))
  }
  if ((args.files || args.folder) && !(await peel(body.data)).known) {
    const files = await filesAlone(args)
    if (!files.known) return undefined
    keys.push(...Object.keys(files.value.encoded ?? {}))
  }
  return keys
}
