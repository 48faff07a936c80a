//! Who can reach whom.

use napi::{Either, Unknown};
use napi_derive::napi;
use serde_json::Value;
use ts_rs::TS;

use crate::bindings::environment::connect;
use crate::bindings::long_lists::WithLongLists;
use crate::bindings::{Answer, Arg, Json, Promise, abortable};
use crate::blocking::unblock;
use crate::cluster::snapshot;
use crate::connectivity::{
    Analysis, AnalyzeClusterOptions, AnalyzeOptions, Change, Comparison, Connection, DiffFormat, Direction,
    Exposure, Format, Inventory, LeftOut, ManifestPaths, Manifests, Peer, PortQuestion, Proof, Reach,
    SILENCE_PREFIX, Warning, is_wanted_live,
};
use crate::entity::LiveCluster;
use crate::error::Locate;
use crate::json::each;
use crate::{Error, Result};

/// Who can reach whom under a set of manifests. Each read of a property makes a new list.
#[napi]
#[derive(TS)]
#[ts(type = "class")]
pub struct Connectivity(pub(in crate::bindings) Analysis);

fn analysis_in<'call>(after: Either<&'call Connectivity, Unknown>) -> Result<&'call Analysis> {
    match after {
        Either::A(connectivity) => Ok(&connectivity.0),
        _ => Err(Error::expected("an analysis, such as the connectivity of what render gives").at("after")),
    }
}

fn asked_port(port: &Arg<'_, Option<PortQuestion>>) -> Result<Value> {
    let asked: Value = port.read_as()?;
    // JSON makes `null` of a NaN, and that would ask about any port.
    if asked.is_null() && port.given().is_some() {
        return Err(Error::expected("a port").at("port"));
    }
    Ok(asked)
}

class!(
    impl Connectivity {
        /// Whether `from` may open a connection to `to`, on `port` or else on any, with the reason. A peer is
        /// `name`, `namespace/name`, `namespace/name[Kind]`, an address, a subnet, `internet`, or `*` for anyone.
        /// An unknown name throws.
        fn can_reach(&self, from: String, to: String, port: Option<PortQuestion>) -> WithLongLists<Reach<'_>> {
            self.0.can_reach(&from.read()?, &to.read()?, &asked_port(&port)?).map(WithLongLists)
        }

        /// Whether `peers` alone can reach the workload `to`, on `port` or else on any. Every pod that could be added to
        /// the cluster counts, and every address. A peer is a workload, addresses, `internet` or `namespace/*`.
        ///
        /// @remarks
        /// A peer may also be `kube-dns`, a host name or a pattern such as `*.example.com`, `nodes`, `the API server`,
        /// or a selector as `exposures` writes it, such as `pods app=x in namespace y`. In a pattern, `*` stays inside
        /// one label and `**.` is one or more labels. `internet` is the public addresses and every host name, while
        /// `0.0.0.0/0` includes private addresses.
        fn reachable_only_from(&self, to: String, peers: Vec<String>, port: Option<PortQuestion>) -> Json<Proof> {
            self.0.only(Direction::Ingress, &to.read()?, &peers.read()?, &asked_port(&port)?).map(Json)
        }

        /// Whether the workload `from` can reach `peers` alone, as in `reachableOnlyFrom`. A host name is a peer too.
        fn reaches_only(&self, from: String, peers: Vec<String>, port: Option<PortQuestion>) -> Json<Proof> {
            self.0.only(Direction::Egress, &from.read()?, &peers.read()?, &asked_port(&port)?).map(Json)
        }

        /// The connections with an end that is not in the manifests: other pods, host names, nodes, the API server.
        #[napi(getter)]
        fn exposures(&self) -> Json<&[Exposure]> {
            Ok(Json(&self.0.exposures()?.rows[..]))
        }

        /// The ends of `exposures` that are not among `peers`.
        #[napi(getter)]
        fn outsiders(&self) -> Json<&[Peer]> {
            Ok(Json(&self.0.exposures()?.outsiders[..]))
        }

        /// The workloads, and the ranges of addresses that the policies tell apart.
        #[napi(getter)]
        fn peers(&self) -> Json<Vec<&Peer>> {
            Ok(Json(self.0.peers()))
        }

        /// Each ordered pair of peers with an open port, sorted by their ids.
        #[napi(getter)]
        fn connections(&self) -> Json<Vec<Connection<'_>>> {
            self.0.connections().map(Json)
        }

        /// What is likely a mistake, and what the analysis leaves out.
        #[napi(getter)]
        fn warnings(&self) -> Json<&[Warning]> {
            Ok(Json(self.0.warnings()))
        }

        /// Those of the warnings that put every answer in doubt: `not-modelled`, `ignored-field` and `duplicate`.
        #[napi(getter)]
        fn caveats(&self) -> Json<&[Warning]> {
            Ok(Json(self.0.caveats()))
        }

        /// The files and folders among the inputs of `analyzeFiles` that were not analysed, each with the reason.
        #[napi(getter)]
        fn left_out(&self) -> Json<&[LeftOut]> {
            Ok(Json(self.0.left_out()))
        }

        /// The `connections` that differ under the manifests of `after`. A gate should use `compare`, which has more.
        fn diff(&self, &after: Self) -> Json<Vec<Change>> {
            self.0.diff(analysis_in(after)?).map(Json)
        }

        /// `diff`, and what changes for pods, hosts and nodes that are not in the manifests, or only perhaps.
        fn compare(&self, &after: Self) -> Json<Comparison> {
            self.0.compare(analysis_in(after)?).map(Json)
        }

        /// The warnings that bear on `diff`: the caveats of either side, and whatever else is new in `after`.
        fn diff_warnings(&self, &after: Self) -> Json<Vec<&Warning>> {
            Ok(Json(self.0.diff_warnings(analysis_in(after)?)))
        }

        /// The connections as text. The default is a table.
        fn format(&self, format: Option<Format>) -> String {
            self.0.format(format.read()?.unwrap_or_default())
        }

        /// `compare`, as text. The default is a table.
        fn format_diff(&self, &after: Self, format: Option<DiffFormat>) -> String {
            self.0.format_diff(analysis_in(after)?, format.read()?.unwrap_or_default())
        }
    }
);

functions!(
    /// Analyses Kubernetes objects, or the text of YAML or JSON manifests.
    ///
    /// @remarks
    /// Text is read as kubectl 1.34 reads it: `no` is a boolean, a document ends at a line of `---`, an anchor holds only
    /// in its own document, and no tab may indent a line. Where kubectl would silently drop a document, as it does after
    /// `...` without `---`, the text is refused. An empty list entry is read as the API server reads it: as a rule it
    /// allows everything, and as a port it allows all of TCP.
    ///
    /// A NetworkPolicy that Kubernetes refuses is never applied, so it proves no denial. The analyser shows what it was
    /// meant to allow, warns with `invalid-policy`, and doubts the connections of its pods. The faults are an
    /// `apiVersion` other than `networking.k8s.io/v1`, an invalid name, a protocol in lower case, an `except` that is
    /// not a smaller part of its `cidr`, and a selector that no label can match, such as `*`. A policy without a
    /// meaning, such as one with a malformed CIDR, is an error. So is a misspelt, plural or short `kind`.
    ///
    /// A variable is `${NAME}`, `$(NAME)`, `$NAME` or `{{ name }}`. In a label or a namespace's name it equals itself,
    /// and may equal any other value. Each of the following draws a warning, and puts only some answers in doubt:
    ///
    /// - A variable in a NetworkPolicy's `ipBlock` or port: what that rule could allow.
    /// - A variable in its selector: the pods that have that label.
    /// - A variable in a policy of another dialect: its namespace, or every pod if it has none.
    /// - A Flux HelmRelease, a k3s HelmChart or HelmChartConfig, or a chart of an Argo CD Application or ApplicationSet:
    ///   the namespace that it installs into, and each that its values or patches give under a key such as `namespace`.
    ///   It is every pod if one of those is a variable, if Argo CD is given no namespace, if the values name a
    ///   cluster-wide kind of policy, or if the chart is named for network policies. Values from elsewhere are not read.
    /// - A pod with a second network, through Multus: its connections to other such pods, nodes and the outside.
    /// - A primary user-defined network of OVN-Kubernetes: connections between its pods and other pods.
    ///
    /// `highstate-k8s diff` exits with 3 if one of these is new, gone or changed. The two kinds of network have not been
    /// checked on a cluster.
    fn analyze_connectivity(manifests: Manifests, options: Option<AnalyzeOptions>) -> Connectivity {
        let mut inventory = options.options()?.inventory()?;
        let add = |inventory: &mut Inventory| match manifests.elements() {
            // One at a time, so that only one is ever held as JSON.
            Some(elements) => each(elements, |element| inventory.add_strictly(element?.read()?)).map(drop),
            None => match manifests.unnamed().read_as()? {
                Value::String(text) => {
                    inventory.add_text(&text)?;
                    inventory.refuse_empty("this takes the text of manifests, and analyzeFiles takes paths")
                }
                _ => Err(Error::expected("an array of Kubernetes objects, or the text of manifests")),
            },
        };
        add(&mut inventory).at("manifests")?;
        Analysis::new(inventory).map(Connectivity)
    }

    /// Analyses files, the `.yaml`, `.yml` and `.json` files in and under folders, and for `-` the standard input.
    ///
    /// @remarks
    /// Hidden files and `node_modules` are skipped, and links are followed. A Kustomization is not built. It draws no
    /// caveat if it only lists files among the inputs, sets images, generates ConfigMaps and Secrets, or patches such
    /// things as replicas. Any other field draws one, as do `targetNamespace` and `patches` of a Flux Kustomization. A
    /// policy that the Kustomization above it does not list may never be applied, so the answers that it decides are in
    /// doubt.
    fn analyze_files(paths: ManifestPaths, options: Option<AnalyzeOptions>) -> Connectivity {
        let mut inventory = options.options()?.inventory()?;
        inventory.add_paths(&paths.read_as::<Vec<String>>()?)?;
        Analysis::new(inventory).map(Connectivity)
    }

    /// Analyses a live cluster. Its user needs `list` on namespaces, pods, workloads and policies everywhere.
    ///
    /// @remarks
    /// Without that right on namespaces, pods, workloads or NetworkPolicies the call fails. Without it on another kind of
    /// policy, every answer has a caveat. The same holds for Calico's tiers, network sets and host endpoints and for
    /// Cilium's CIDR groups, if the cluster has policies of that dialect. For Calico, the right on
    /// `crd.projectcalico.org` is enough. A stored policy that cannot be read is a caveat on every answer.
    ///
    /// Nodes, Services and ServiceAccounts that may not be listed count as missing from the input. Ingresses, routes,
    /// webhooks and APIServices that may not be listed draw no warning. CRDs are not read.
    fn analyze_cluster(
        cluster: LiveCluster,
        options: Option<AnalyzeClusterOptions>,
    ) -> Promise<'_, Connectivity> {
        abortable(options, || {
            let given = options.options()?;
            let cluster = cluster.read_as()?;
            let connection = connect(options.env(), &cluster, given.timeout_seconds)?;
            let mut inventory = given.inventory(&cluster)?;
            Ok(async move {
                let found = snapshot(connection, is_wanted_live, SILENCE_PREFIX).await?;
                let analysing = move || {
                    inventory.add_live(found.objects, &found.further)?;
                    found.gaps.into_iter().for_each(|gap| inventory.add_gap(gap));
                    Analysis::new(inventory).map(Connectivity)
                };
                unblock(analysing).await
            })
        })
    }
);
