// The names that workloads had up to 0.19.1 of the original.
import type { WorkloadServiceArgs } from "../workload/arguments"
import { getWorkloadServiceComponents, workloadServiceExtraArgs } from "../workload/components"
import { Workload } from "../workload/workload"

/** @deprecated Use `Workload`. This is an alias of it, so Jobs are instances too. */
export const ExposableWorkload = Workload
/** @deprecated Use `Workload`. */
export type ExposableWorkload = Workload

/** @deprecated Use `WorkloadServiceArgs`. */
export type ExposableWorkloadArgs = WorkloadServiceArgs

/** @deprecated Use `workloadServiceExtraArgs`. */
export const exposableWorkloadExtraArgs = workloadServiceExtraArgs

/** @deprecated Use `getWorkloadServiceComponents`. */
export const getExposableWorkloadComponents = getWorkloadServiceComponents
