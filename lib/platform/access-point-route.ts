// Highstate's own `AccessPointRoute`, which also makes DNS records.
import type { ComponentResourceOptions } from "@pulumi/pulumi"
import { accessPointFacts } from "../gateway/access-point"
import type { AccessPointRoute } from "../gateway/access-point-route"
import type { AccessPoint } from "../native"
import { planAccessPointRoute } from "../native"
import { cross } from "../runtime/bridge"
import { combine, omit, reshape } from "../runtime/inputs"
import { toOutput } from "../runtime/outputs"
import { loadInUnit } from "./optional"

/** Makes a route of arguments whose members are Inputs. */
type RouteMaker = (
  name: string,
  args: Record<string, unknown>,
  opts?: ComponentResourceOptions,
) => AccessPointRoute

/** The platform's class, if this is a unit that has it, behind our corrections of its choice of certificate. */
export async function platformRoutes(): Promise<RouteMaker | undefined> {
  const common = await loadInUnit<{ AccessPointRoute: typeof AccessPointRoute }>("@highstate/common")
  if (!common) return undefined
  return (name, args, opts) => {
    const request = {
      args: omit(args, ["accessPoint", "metadata", "certificate", "backend", "rules"]),
      accessPoint: reshape(accessPointFacts(args.accessPoint), facts => omit(facts, ["dnsProviders"])),
    }
    const plan = cross(planAccessPointRoute, request, { about: `Route ${JSON.stringify(name)}` })
    const planned = <T>(read: (value: Awaited<typeof plan>["value"]) => T) =>
      toOutput(plan.then(it => it.map(read)))
    const accessPoint = combine(plan, args.accessPoint as AccessPoint, ({ issuer }, point) =>
      issuer === undefined ? point : { ...point, tlsIssuers: point.tlsIssuers.slice(issuer, issuer + 1) },
    )
    const corrected = {
      ...omit(args, ["insecure"]),
      accessPoint: toOutput(accessPoint),
      fqdn: planned(({ route }) => route.fqdns[0]),
      fqdns: planned(({ route }) => route.fqdns.slice(1)),
      plain: planned(({ plain }) => plain),
    }
    return new common.AccessPointRoute(name, corrected as never, opts)
  }
}
