// The table of kinds, which is Rust's, and the plain Pulumi resources behind each kind.

import * as kubernetes from "@pulumi/kubernetes"
import type { CustomResource, CustomResourceOptions } from "@pulumi/pulumi"
import type { KindRow } from "../native"
import { kindTable } from "../native"
import { untraced } from "../sdk"
import { inputsOf } from "./outputs"

const ROWS = kindTable()

/** The row of a kind. */
export function rowOf(kind: string): KindRow {
  return ROWS.find(({ name }) => name === kind) as KindRow
}

/** The row of a Pulumi type, if it has one. */
export function rowOfType(type: string): KindRow | undefined {
  return ROWS.find(({ name, apiVersion }) => type === pulumiType(apiVersion, name))
}

function pulumiType(apiVersion: string, kind: string): string {
  return `kubernetes:${apiVersion === "v1" ? "core/v1" : apiVersion}:${kind}`
}

type ResourceClass = new (name: string, args: object, opts: CustomResourceOptions) => CustomResource
type Modules = Record<string, Record<string, Record<string, ResourceClass> | undefined> | undefined>

/** Registers the Pulumi resource of an object, or of a patch. With `opts.id`, it reads the object. */
export function registerObject(...args: Parameters<typeof construct>): CustomResource {
  const [, , , props, { parent }] = args
  inputsOf(parent, props)
  return parent ? untraced(parent, () => construct(...args)) : construct(...args)
}

function construct(
  { name: kind, apiVersion, olderVersions }: KindRow,
  suffix: "" | "Patch",
  name: string,
  props: object,
  opts: CustomResourceOptions,
): CustomResource {
  const [version = "", group = "core"] = apiVersion.split("/").reverse()
  const BuiltIn = (kubernetes as unknown as Modules)[group.replace(/\..*/, "")]?.[version]?.[kind + suffix]
  if (BuiltIn) return new BuiltIn(name, props, opts)

  // Only the keys that are listed become outputs.
  const shape = { apiVersion, kind, metadata: undefined, spec: undefined, status: undefined, ...props }
  const older = olderVersions.map(it => ({ type: pulumiType(`${group}/${it}`, kind + suffix) }))
  const aliased =
    older.length > 0 && !opts.id ? { ...opts, aliases: [...(opts.aliases ?? []), ...older] } : opts
  return new kubernetes.apiextensions[`CustomResource${suffix}`](name, shape, aliased)
}
