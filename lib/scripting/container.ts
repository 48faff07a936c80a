import type { Input, Output } from "@pulumi/pulumi"
import type { ScriptContainerRequest } from "../native"
import { scriptContainerField } from "../native"
import { refusal } from "../runtime/errors"
import { argumentsOf, chain, dig, settle } from "../runtime/inputs"
import { withOpenMembers } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import { crossWithSlots } from "../runtime/slots"
import type { Container, ContainerArgs } from "../workload/arguments"
import { withLongPorts } from "../workload/containers"
import { ScriptBundle } from "./bundle"
import { eachValue } from "./parts"

const ABOUT = "createScriptContainer"

/** A container that runs a script of a bundle. Its `args` are passed to that script. */
export type ScriptContainer = Container & {
  /**
   * Supplies the image, variables, volumes and endpoints. The container's own `image`, `command` and variables
   * win, and `undefined` removes a variable. Its volumes, mounts and endpoints follow the bundle's.
   */
  bundle: Input<ScriptBundle>
  /**
   * The script to run: a key of the bundle's `files`. Words after a blank are its first arguments. It is not
   * checked against `files`, so a wrong name fails in the pod, with status 127.
   */
  main: Input<string>
}

/**
 * Makes a container, for any workload, that runs `main` through the bundle's entrypoint.
 *
 * A bundle always has endpoints, so the workload gets a NetworkPolicy that denies other egress, unless this is an
 * init container. The container resolves as a whole, so a variable that holds an Output of the workload's own
 * Service would wait for ever. Use the Service's DNS name instead.
 */
export function createScriptContainer(
  options: ContainerArgs & Pick<ScriptContainer, "bundle" | "main">,
): Output<Container> {
  const { bundle: given, main, ...own } = argumentsOf(ABOUT, options)
  const bundle = chain(given, it => {
    if (it instanceof ScriptBundle) return it
    throw refusal(`${ABOUT}: bundle: expected a ScriptBundle`)
  })

  // Each crosses alone, so that a preview that lacks one variable still has the endpoints.
  const field = (
    key: ScriptContainerRequest["field"],
    read: object = { [key]: own[key] },
  ): Pending<unknown> =>
    crossWithSlots(
      scriptContainerField,
      { field: key, bundle: { [key]: dig(bundle, key) }, options: read },
      { about: ABOUT },
    )

  const container = {
    ...withLongPorts(own),
    image: field("image"),
    command: field("command", { command: own.command, main }),
    volumes: field("volumes"),
    volumeMounts: field("volumeMounts"),
    allowedEndpoints: field("allowedEndpoints"),
    // JSON would drop an `undefined`, which here removes a variable.
    environment: field("environment", { environment: eachValue(own.environment, value => value ?? null) }),
  }
  // A Service reads only the ports, and must not wait for the variables or depend on the scripts.
  return withOpenMembers(container, settle<unknown>(container, { partial: true }) as Pending<Container>)
}
