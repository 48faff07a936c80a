/** What `review --help` prints. */
export const REVIEW_HELP = `What a change opens, cuts off and deletes, worst first.

  highstate-k8s review <before> <after>
  pulumi preview --json --show-sames | highstate-k8s review

  -o, --format <name>   markdown (the default), json or sarif
      --fail-on <level> exits with 1 for a finding of at least high, medium or low severity, and with 3 if there
                        may be one, or if something was not reviewed. Without it, only an error fails, with 2
      --ignore <code>   leaves out the warnings of that code. It may be repeated
      --provider <name> reads only the objects of that Pulumi provider, or of default. It may be repeated

The options of highstate-k8s --help for reading files and for naming the enforcer apply too.

SEVERITY

A change ranks high if it
  - deletes or replaces a claim, a volume, a namespace or a CustomResourceDefinition
  - deletes, renames, replaces or shrinks a StatefulSet so that its claims are abandoned or deleted
  - opens an existing workload to the internet or to every namespace, or lets it reach the internet
  - gives an existing workload its first Ingress, route, LoadBalancer or NodePort, or a new hostPort
  - adds a port to a LoadBalancer or a NodePort, widens loadBalancerSourceRanges or sets externalIPs
  - cuts an Ingress, a route, a load balancer or a webhook off from its pods, or a workload off from DNS
medium if it
  - opens any other connection, or cuts one workload off from another
  - publishes any other Service, or takes the last such entrance from one
  - changes the host names of an Ingress or a route, or closes its backend to pods that may be its controller
  - deletes a Service whose pods stay, removes one of its ports, or leads it to other pods or ports
  - deletes or replaces any other workload, or brings another warning about a connection
and low if it closes a connection with something outside the manifests, or stops managing an object.

A connection is what the network policies allow. So "opens to the internet" means that no policy stands in the
way, and not that a load balancer leads there. A rule counts as one for every namespace if a pod in a new,
unlabelled namespace could meet it, because whoever makes a pod chooses its labels. Lifting a limit on requests
ranks as opening the port.

A new workload has lost no protection, so what is open to it ranks medium. It ranks high if the workload is more
open than one that the same change deletes in its namespace or under its name, as in a rename.

The review does not look at RBAC, Secrets, a pod's privileges, a route's paths, host names that are hidden or
hold a variable, or annotations that make a load balancer internal.

A finding that starts with "may" says on what it depends. "Not reviewed" lists the caveats of both sides, and
each changed object whose content the review cannot see.

For two sets of manifests, an object that is only in the first counts as deleted, as a tool that prunes would
delete it. "Needs to replace" means that an immutable field changes, such as a claim's storageClassName.

FORMATS

markdown has at most 45 findings, and at most five objects in a list. Every name that could become a mention, a
link or HTML is in a code span.

json is { "findings": [...] }, with nothing left out. A finding has:
  severity          high, medium or low
  rule              opens, closes, deletes, replaces, retains, or a warning's code
  message, ports    words, which may change between versions
  detail            why an Ingress or the like is cut off
  depends           whether it holds only under some enforcers or values
  caveat            whether it says what was not reviewed
  subjects, peers   every object that it is about, and for a connection every other end
  file, line, fix   where the cause is written, and what to do about a warning, if known
  former            true if the file and the line are those before the change, as of a deleted object

sarif is SARIF 2.1.0, with one result for each finding. Paths are as you gave them, so run the command at the root
of the repository. A deleted object has the first line of the file in which it was.

PULUMI AS INPUT

A preview stands for the stack after the change. As the only input of diff or review, it gives both sides. As
their <before>, or with side: "before" in analyzeFiles, it stands for the stack as it is. A preview that failed,
did not finish or lacks --show-sames is refused. Files and lines are relative to the preview's folder.

To add objects that are not in the stack, such as namespaces and cluster-wide policies, put their manifests in one
folder with the preview, and pass the folder. They count on both sides.

A preview cannot show what a program creates inside apply on an unknown value, and does not say that this is
missing. It compares the program with the stack's state. Give Pulumi --refresh to compare it with the cluster.

A secret or unknown value is never read or printed, even from an export with --show-secrets. The provider makes a
whole list secret if one item is, so one secret CIDR hides all of a policy's ingress.
  If this is hidden                                    this is in doubt
  a peer or a port of a NetworkPolicy                  what that rule could allow
  its selector, or any part of another kind of policy  the pods of its namespace, or of the cluster
  a label or the namespace of a workload               the rules that read it
  a workload's containers, as by one secret variable   the rules that name a port
  its whole spec, as by one in a workload of ours      its own connections, and the Services of its namespace
  a Service's selector or ports                        questions about that Service

What counts as an object:
  - An auto-named object has the name that the preview shows. A question may leave out a workload's random suffix,
    and a replacement keeps the old name in the report.
  - The objects of helm.v3.Chart, helm.v4.Chart, ConfigFile, ConfigGroup, Directory and CustomResource are reviewed.
  - Those of a helm.v3.Release are hidden. Installing or upgrading one is listed as not reviewed, and puts in doubt
    its namespace and those that its values name. An unchanged one doubts only the namespaces of its network
    policies. Deleting one ranks high if it has a claim or a StatefulSet.
  - A Patch resource is laid over its target, if that is in the stack. A patch of a policy puts its namespace in doubt.
  - An object with retainOnDelete stays after its deletion, unless its namespace goes.
  - An object whose URN changes without an alias counts as deleted, because Pulumi deletes the old URN last.
  - What the stack reads with get counts on both sides, from its second preview on.

Providers lead to one cluster if they have the same clusterIdentifier, or the same kubeconfig and context in plain
text. Otherwise every answer has a caveat, because a policy in one cluster must not hide a gap in another. Review
each cluster by itself: pass --provider once for each of its providers. analyzeFiles takes providers.
`
