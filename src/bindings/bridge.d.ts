/** The `code` of an error that this package throws. */
export type ErrorCode =
  | "INVALID_ARGUMENT"
  | "LIMIT_EXCEEDED"
  | "INVALID_ADDRESS"
  | "INVALID_ENDPOINT"
  | "NO_ENDPOINT"
  | "INVALID_KUBECONFIG"
  | "CLUSTER_MISMATCH"
  | "MISSING_TOKEN"
  | "INVALID_POLICY"
  | "CLUSTER_REQUEST_FAILED"
  | "TIMED_OUT"
  | "ABORT_ERR"
  | "CHART_UNAVAILABLE"

/** Members that no rule reads, such as those of a newer Kubernetes. They pass through untouched. */
export type OtherFields = { [field: string]: unknown }

/** Stands in the arguments for a Pulumi resource. It holds only what the rule at hand reads. */
export type Reference = {
  /** The object's kind, such as `Secret`. */
  $ref: string
  name: string
  namespace?: string
  /** Of a mounted object: it goes into the dependency hash. */
  uid?: string
  /** Of a Service that is a policy's peer. */
  selector?: Record<string, string>
  /** Comes back unchanged where a result repeats the reference. */
  $slot?: number
}
