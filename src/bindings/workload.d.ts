/** The kinds of workload. */
export type WorkloadKind = "Deployment" | "DaemonSet" | "StatefulSet" | "Job" | "CronJob"

/** A workload's arguments as plain data. The other fields are those of its `spec`. */
export type WorkloadArguments = {
  container?: ContainerArguments
  containers?: ContainerArguments[]
  initContainer?: ContainerArguments
  initContainers?: ContainerArguments[]
  service?: ServiceArguments
  hardening?: Hardening
  /** A Highstate unit's own arguments. */
  args?: { external?: boolean; service?: ServiceArguments; scheduling?: OtherFields }
} & OtherFields

/** A workload whose `spec` is wanted. */
export type WorkloadRequest = SpecRequest<WorkloadArguments> & {
  kind: WorkloadKind
  /** Its Pulumi name, which labels and containers follow. */
  name: string
  /** The name of a StatefulSet's Service. */
  serviceName?: string
  /** That of its namespace. */
  hardening?: Hardening
}

/** The containers of a program's own kind of workload. */
export type PodRequest = SpecRequest<WorkloadArguments> & {
  /** Its Pulumi name, which containers follow. */
  name: string
  labels?: Record<string, string>
  /** That of its namespace. */
  hardening?: Hardening
}

/** A StatefulSet whose claims are wanted. */
export type ClaimsRequest = {
  /** Its Pulumi name. */
  name: string
  /** Its `metadata.name`. */
  objectName: string
  spec: { replicas?: number; ordinals?: { start?: number }; volumeClaimTemplates?: OtherFields[] }
  /** Its `status.replicas`. */
  running?: number
}

/** One claim of one pod of a StatefulSet. */
export type StatefulSetClaim = {
  /** The Pulumi name of its read. */
  resourceName: string
  /** Its `metadata.name`. */
  name: string
  /** The position of its template. */
  template: number
  /** Whether its pod is yet to come. */
  isAwaited: boolean
}

/** What a workload's terminal does. */
export type TerminalAction =
  | { shell: { shell?: string } }
  | { logs: Record<string, never> }
  | {
      command: { name: string; command: string[]; meta?: OtherFields; env?: OtherFields; files?: OtherFields }
    }

/** A workload, and what to do in it. */
export type WorkloadTerminalRequest = {
  image: string
  kubeconfig: string
  workload: {
    kind: string
    name: string
    namespace: string
    labels?: Record<string, string>
    container: string
  }
  /** That of its shell terminal. */
  meta: UnitTerminal["meta"]
  action: TerminalAction
}
