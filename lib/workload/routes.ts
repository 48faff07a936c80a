// The routes that a workload's arguments ask for.

import type { Draft } from "../core/lifecycle"
import type { Namespace } from "../core/namespace"
import type { AccessPointRoute } from "../gateway/access-point-route"
import { serviceRoute } from "../gateway/service-route"
import type { Service } from "../kinds/service"
import { keepsRunning } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { chain, concat, peel, settle } from "../runtime/inputs"
import { leaveOut } from "../runtime/preview"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import type { WorkloadServiceArgs } from "./arguments"
import { placeOfService } from "./implied"

/** One route for each of `route` and `routes`. An `existing` workload keeps the routes that it has. */
export function impliedRoutes(
  draft: Omit<Draft<WorkloadServiceArgs>, "mode">,
  service: Pending<Service | undefined>,
  firstName: string | Promise<string> = draft.name,
): Pending<AccessPointRoute[]> {
  const { args, about, namespace } = draft
  if (args.existing || !(args.route || args.routes)) return Promise.resolve(new Settled([]))
  const owner = { namespace: namespace as Pending<Namespace>, service: () => service as Pending<Service> }
  const register = async (): Pending<AccessPointRoute[]> => {
    const list = await peel(args.routes)
    if (list.known && list.value && !Array.isArray(list.value))
      throw refusal(`${about}: routes: expected an array`)
    const first = chain(args.route, route => (route ? [route] : []))
    const given = await concat(first, list)
    if (!given.known) {
      leaveOut(`the routes of ${about}`)
      return given.asUnknown()
    }
    // Their objects and Secrets are named after them, so a rename of the workload leaves their names alone.
    const [name, place] = await Promise.all([firstName, placeOfService(draft)])
    const routes = given.value.map((route, index) =>
      serviceRoute(`${name}.${index}`, given.with(route), { ...owner, place }),
    )
    return settle(routes as unknown) as Pending<AccessPointRoute[]>
  }
  return keepsRunning(register())
}
