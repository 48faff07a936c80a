// The plain Pulumi resources behind a kind.
import { apiextensions } from "@pulumi/kubernetes"
import type { CustomResource, CustomResourceOptions, Input } from "@pulumi/pulumi"

type Register = (name: string, props: Record<string, unknown>, opts: CustomResourceOptions) => CustomResource

/** Registers the Pulumi resource of an object, in each of the three ways. */
export interface Objects {
  create: Register
  patch: Register
  read: (name: string, id: Input<string>, opts: CustomResourceOptions) => CustomResource
}

type ResourceClass = new (name: string, args: never, opts: CustomResourceOptions) => CustomResource

/** A kind of `@pulumi/kubernetes`, which loads a class only when it is first named. */
export function builtInObjects<Group extends object>(group: Group, kind: keyof Group & string): Objects {
  const classes = group as Record<string, unknown>
  const register =
    (className: string): Register =>
    (name, props, opts) =>
      new (classes[className] as ResourceClass)(name, props as never, opts)
  const create = register(kind)
  return {
    create,
    patch: register(`${kind}Patch`),
    read: (name, id, opts) => create(name, {}, { ...opts, id }),
  }
}

/** A kind that a CRD defines. */
export function customObjects(apiVersion: string, kind: string): Objects {
  // Only the keys that are listed become outputs.
  const shape = { apiVersion, kind, metadata: undefined, spec: undefined, status: undefined }
  const create: Register = (name, props, opts) =>
    new apiextensions.CustomResource(name, { ...shape, ...props }, opts)
  return {
    create,
    patch: (name, props, opts) => new apiextensions.CustomResourcePatch(name, { ...shape, ...props }, opts),
    read: (name, id, opts) => create(name, {}, { ...opts, id }),
  }
}
