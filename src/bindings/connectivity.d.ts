/** The options of an analysis. */
export type AnalyzeOptions = {
  /** Where objects without a namespace are. The default is `default`. */
  namespace?: string
  /** What the manifests are known to lack, in words. Each becomes a `not-modelled` warning. */
  missing?: string[]
}

/** A TCP port, a text such as `53/UDP`, or the name of one of the destination's ports. */
export type PortQuestion = number | string | { port: number; protocol?: string }

/** A workload, or a range of addresses outside the cluster. */
export type ConnectivityPeer = {
  /** `namespace/name[Kind]`, or `first-last[External]`. */
  id: string
  namespace?: string
  name: string
  kind: string
}

/** The ports that both ends allow. */
export type AllowedConnection = {
  /** The id of the source. */
  from: string
  /** The id of the destination. */
  to: string
  /** Such as `TCP 8080-8081,9090,UDP 53`, or `All Connections`. */
  ports: string
}

/** A pair of peers whose open ports differ. */
export type ConnectionChange = {
  change: "added" | "removed" | "changed"
  from: string
  to: string
  /** The ports, or `""` for none. */
  before: string
  /** The ports, or `""` for none. */
  after: string
}

/** What the source's egress, or the destination's ingress, says of a connection. */
export type ReachSide = {
  /** This end lets some of the ports in question through. */
  allowed: boolean
  /** Each as `namespace/name`. With none, this end is open. */
  isolatedBy: string[]
  /** The rules that allow it, each by its policy and its position in `ingress` or `egress`. */
  rules: { policy: string; rule: number; ports: string }[]
}

/** Whether one peer can reach another, and why. */
export type Reach = {
  /** Both ends let it through. Read `partial` too. */
  allowed: boolean
  /** It holds for only a part of a subnet, or only for some of a workload's pods. */
  partial: boolean
  from: string
  to: string
  /** Those of the ports in question that are open. */
  ports: string
  /** The ends that allow none of them. It is empty too if both allow some, and none in common. */
  deniedBy: ("egress" | "ingress")[]
  egress: ReachSide
  ingress: ReachSide
  /** What puts this answer in doubt: the analysis's own `caveats`, and an `undeclared-namespace`. */
  caveats: ConnectivityWarning[]
  /** All of this, in a few lines. */
  reason: string
}

/** Something to look at. */
export type ConnectivityWarning = {
  code:
    | "not-modelled"
    | "ignored-field"
    | "duplicate"
    | "undeclared-namespace"
    | "open-at-one-end"
    | "selects-nothing"
    | "no-dns"
    | "open-to-internet"
    | "no-policy"
  /** The policy, the workload or the namespace. */
  subject: string
  message: string
}

/** How connections are written. `txt` is the format of netpol-analyzer. */
export type ConnectivityFormat = "table" | "txt" | "json" | "mermaid" | "dot" | "html"
