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

/** Members that no rule reads, such as those of a newer Kubernetes. They pass through untouched. */
export type OtherFields = { [field: string]: unknown }
