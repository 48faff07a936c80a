// What a render cannot know of a program's connectivity.
import { currentContext } from "../native"
import type { Registration } from "./engine"
import { decode } from "./wire"

/** Their objects are made by the provider, or by Helm. */
const BUNDLE = /^kubernetes:(helm\.sh\/v\d+:(Chart|Release)|(yaml|kustomize)\/v2:\w+)$/

/** Each gap in words: bundles whose objects were not given, and the borders between clusters. */
export function missingFrom(registrations: Registration[]): string[] {
  const parents = new Set(registrations.map(({ request }) => request.getParent()))
  const missing = registrations
    .filter(({ urn, request }) => BUNDLE.test(request.getType()) && !parents.has(urn))
    .map(({ request }) => `the objects of ${request.getType()} ${JSON.stringify(request.getName())}`)

  const providers = registrations.filter(({ request }) => request.getType() === "pulumi:providers:kubernetes")
  const servers = new Set(providers.map(({ inputs }) => serverOf(decode(inputs) as Record<string, string>)))
  return servers.size > 1 ? [...missing, "which of the program's clusters each object is in"] : missing
}

function serverOf({ kubeconfig = "", context }: Record<string, string>): string {
  try {
    return currentContext({ kubeconfig, context }).server
  } catch {
    // It is a path, or the machine's own.
    return `${kubeconfig} ${context}`
  }
}
