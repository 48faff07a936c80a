// The routes that a Chart's arguments ask for.
import type { AccessPointRoute } from "../gateway/access-point-route"
import type { RouteOwner } from "../gateway/service-route"
import { serviceRoute } from "../gateway/service-route"
import { refusal } from "../runtime/errors"
import { peel, settle } from "../runtime/inputs"
import { impliedOptions } from "../runtime/options"
import { leaveOut } from "../runtime/preview"
import type { Pending, Settled } from "../runtime/settled"
import type { Installation } from "./installation"

/** `route`, under the key `default`, then `routes`. */
export async function routesOf(
  { name, about, args, opts, namespace, component }: Installation,
  service: RouteOwner["service"],
): Pending<AccessPointRoute[]> {
  const [first, record] = await Promise.all([peel<unknown>(args.route), peel<unknown>(args.routes)])
  if (!record.known) leaveOut(`the routes of ${about}`)
  const others = (record.known && record.value) || {}
  if (typeof others !== "object") throw refusal(`${about}: routes: expected a record of routes`)

  const given = Object.entries(others).map(([key, route]): [string, Settled<unknown>] => [
    key,
    record.with(route),
  ])
  if (first.value) {
    if ("default" in others) throw refusal(`${about}: routes.default: route has that key; choose another`)
    given.unshift(["default", first])
  }
  const owner = { namespace, service, accessPoint: args.accessPoint, servicePort: args.servicePort }
  const options = impliedOptions(opts, component, { transforms: opts?.transforms })
  const routes = given.map(([key, route]) => serviceRoute(`${name}-${key}`, route, owner, options))
  const all = (await settle(routes as unknown)) as Settled<AccessPointRoute[]>
  return record.known ? all : all.asUnknown()
}
