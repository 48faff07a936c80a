/** Tighter defaults, one by one. A switch that is not set is inherited, and in the end off. */
export type HardeningSwitches = {
  /** In a native policy a host name opens only its rule's ports, and no link-local or shared address. */
  narrowFqdnFallback?: boolean
  /** Wherever a policy allows DNS, it does so over TCP as well as UDP. */
  dnsOverTcp?: boolean
  /** `Namespace.create` makes no account for port forwarding. */
  noPortForwardAccount?: boolean
  /** Pods get what the `restricted` Pod Security profile needs, and what it forbids is refused. */
  restrictedPods?: boolean
}

/** Every switch on, every switch off, or some of them. */
export type Hardening = boolean | HardeningSwitches
