// Highstate's own `AccessPointRoute`, which also makes DNS records.
//
// It decides on a certificate from `type`, `plain` and `fqdn` without resolving them, and an Output is truthy
// whatever it holds. So the first two must be plain, and `fqdn` must be there only if the route has a name.
import type { ComponentResourceOptions } from "@pulumi/pulumi"
import type { AccessPoint } from "../native"
import { planAccessPointRoute } from "../native"
import { loadInUnit } from "../platform/optional"
import { cross, warningsOf } from "../runtime/bridge"
import { chain, dig, omit, peel, reshape, settle } from "../runtime/inputs"
import { toOutput } from "../runtime/outputs"
import { leaveOut } from "../runtime/preview"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { accessPointFacts } from "./access-point"
import type { AccessPointRoute } from "./access-point-route"

/** A route's arguments, whose members are Inputs. */
type Arguments = Settled<Record<string, unknown>>

type RouteMaker = (
  name: string,
  args: Arguments,
  opts?: ComponentResourceOptions,
) => Pending<AccessPointRoute>

const NAME_KEYS = ["fqdn", "fqdns"]
const PLAIN_KEYS = ["plain", "insecure"]
const UNCHECKED_KEYS = ["accessPoint", "metadata", "certificate", "backend", "rules"]

/** The platform's class, if this is a unit that has it, behind our corrections of its choice of certificate. */
export async function platformRoutes(): Promise<RouteMaker | undefined> {
  const common = await loadInUnit<{ AccessPointRoute: typeof AccessPointRoute }>("@highstate/common")
  if (!common) return undefined
  return async (name, given, opts) => {
    const about = `Route ${JSON.stringify(name)}`
    const args = await platformArguments(given, about)
    if (!args.known) leaveOut(about)
    return args.map(known => new common.AccessPointRoute(name, known as never, opts))
  }
}

async function platformArguments(given: Arguments, about: string): Pending<object> {
  const args = given.value
  const isShared = dig(args.accessPoint, "gateway", "isShared")
  const type = await chain(args.type, own => own ?? chain(isShared, is => (is ? "http" : undefined)))
  if (!type.known) return type.asUnknown()

  // Each question reads only its own members, so that a preview which lacks one can answer the others.
  const ask = (keys: string[], accessPoint: unknown = { gateway: {} }, options = {}) => {
    const members = Object.fromEntries(keys.map(key => [key, args[key]]))
    return cross(planAccessPointRoute, { args: { ...members, type }, accessPoint }, { about, ...options })
  }
  const facts = reshape(accessPointFacts(args.accessPoint, "isShared"), all => omit(all, ["dnsProviders"]))
  const [named, plain, choice] = await Promise.all([
    ask(NAME_KEYS),
    ask(PLAIN_KEYS),
    ask([...NAME_KEYS, ...PLAIN_KEYS], facts, { warningsOf }),
    // The platform would ignore a misspelt key.
    ask(Object.keys(omit(args, UNCHECKED_KEYS))),
  ])
  const names = named.map(({ route }) => route.fqdns)
  const hasName = !names.known || names.value.length > 0
  // The platform's classes store their arguments, so these two must stay as secret as they came.
  const accessPoint = withIssuer(given.member("accessPoint"), choice.known ? choice.value.issuer : undefined)
  return new Settled({
    ...omit(args, [...NAME_KEYS, ...PLAIN_KEYS, "certificate"]),
    type: type.value,
    // A preview that does not know keeps the certificate.
    plain: plain.known && plain.value.plain,
    ...(hasName && { fqdn: toOutput(names.member("0")), fqdns: toOutput(names.map(all => all.slice(1))) }),
    accessPoint: toOutput(accessPoint),
    metadata: toOutput(peel(given.member("metadata"))),
  })
}

/** The access point with only the chosen issuer, if there is one. */
async function withIssuer(source: Settled<unknown>, issuer: number | undefined): Pending<unknown> {
  const point = (await settle(source, { partial: true })) as Settled<AccessPoint>
  if (issuer === undefined) return point
  return point.map(known => ({ ...known, tlsIssuers: known.tlsIssuers.slice(issuer, issuer + 1) }))
}
