//! What `lib/` alone calls. Users cannot import it, so it may change, but for the names in [`super::released`].

pub mod mistakes;
pub mod output;
pub mod review;

use std::collections::BTreeMap;
use std::path::PathBuf;

use futures_util::TryFutureExt;
use napi_derive::napi;
use serde_json::Value;
use ts_rs::TS;

use super::environment::{connect, environment};
use super::{Answer, Arg, Json, Promise, promise};
use crate::access::kubeconfig::{self, PartialCluster, PartialOptions};
use crate::blocking::unblock;
use crate::cluster::{Collection, LiveCallOptions, Reader, SightedObject, Sighting};
use crate::entity::{self, ClusterConnection, EntityRef, FileEntity, LiveCluster, ResourceEntity};
use crate::error::Locate;
use crate::exact::Exact;
use crate::json::{Object, Shaped};
use crate::kinds::{KINDS, Kind};
use crate::manifest::{self, ObjectMetadata};
use crate::network::{self, Endpoint};
use crate::workload::{
    self, EnvironmentArgument, MountArgument, RawVariable, SourceArgument, VolumeArgument,
};
use crate::{access, connectivity, hardening, helm, names, policy, route, script, testing, unit, update};

constants! {
    /// The label that a workload's selector, Service and policy find its pods by.
    NAME_LABEL = workload::NAME_LABEL;
    /// The key of a cluster's `metadata` that gives the uid of `kube-system`, in the place of a read.
    CLUSTER_UID = update::CLUSTER_UID;
    /// The annotation of a workload whose `replicas` were left to an autoscaler of ours.
    AUTOSCALED = update::AUTOSCALED;
}

rules! {
    /// Validates two `hardening` arguments and lays `own` over `inherited`, switch by switch.
    merge_hardening(request) = hardening::merge_hardening;
    /// Refuses to hand a cluster's safe defaults to a namespace in which others' pods already run.
    check_inheritance(namespace) = hardening::check_inheritance;
    /// An object's `metadata`, with its name and namespace worked out.
    object_metadata(request) = manifest::object_metadata;
    /// `objectMetadata`, with a warning for what Kubernetes would refuse.
    plan_metadata(request) = manifest::plan_metadata;
    /// A warning if the values of a ConfigMap or a Secret are too large.
    data_warning(data) = |data| Ok(manifest::data_warning(data));
    /// The values of a ConfigMap or a Secret, with those of its `files` and its `folder`, which this reads.
    data_with_files(request) = manifest::data_with_files;
    /// The `spec` of a PersistentVolumeClaim, with the access modes that the live one has.
    plan_claim(request) = manifest::plan_claim;
    /// The `spec` of a Service, with a warning for what Kubernetes would refuse.
    plan_service_spec(request) = manifest::plan_service_spec;
    /// The type of a Service: the given one, else ClusterIP, or for an external one what the cluster prefers.
    service_type(request) = manifest::service_type;

    /// The metadata of a scope's ServiceAccount, ClusterRole and token Secret.
    scope_account(scope) = access::Scope::account;
    /// A scope's bindings: one for the cluster, or one for each namespace.
    scope_bindings(request) = access::BindingsRequest::bindings;
    /// A scope's rules, narrowed to its `resources`, with a warning for each verb that they then cannot grant.
    plan_scope_rules(request) = access::plan_scope_rules;
    /// One rule for each type among the objects, which grants the verbs on those objects alone.
    resource_rules(request) = access::resource_rules;
    /// The cluster entity that acts as a service account. It holds none of the given one's credentials.
    scoped_cluster(request) = access::scoped_cluster;
    /// A terminal with kubectl and helm set up for a cluster.
    management_terminal(request) = access::management_terminal;

    /// What a static helper of `NetworkPolicy` makes.
    preset_policy(request) = policy::preset_policy;
    /// Whether an answer of the analyser is a proof.
    verdict_of(claim) = |claim: connectivity::Claim| Ok(claim.verdict());
    /// Warnings as the command line prints them: a line for each cause, with its place and its fix.
    warning_report(warnings) = |warnings: Vec<connectivity::Warning>| Ok(connectivity::report(&warnings));
    /// The names of the two policies that connect one workload to another.
    plan_connection(request) = policy::plan_connection;
    /// The ports of a connection: those given, else those that the destination's `pod` spec declares.
    connection_ports(request) = policy::connection_ports;
    /// What a host, a range or selected pods add to the names of a connection's policies.
    peer_identity(peer) = policy::peer_identity;
    /// What the policies allow that connect a workload with a peer that is no workload.
    peer_connection(request) = policy::peer_connection;
    /// A warning for each port name in a policy's ingress that its pods do not declare.
    port_name_warnings(request) = |request| Ok(policy::port_name_warnings(request));
    /// The arguments by which a policy would isolate some pods. There are none unless it surely selects them.
    isolating_arguments(request) = policy::isolating_arguments;
    /// Whether a cluster knows its API server only by an address of the user's own machine.
    is_api_server_local(cluster) = |cluster: crate::entity::Cluster| Ok(policy::is_api_server_local(&cluster));
    /// The addresses and ports in the EndpointSlice of the API servers.
    published_api_endpoints(slice) = |slice: Object| Ok(policy::published_api_endpoints(&slice.into()));

    /// A container with our conveniences turned into Kubernetes's fields.
    raw_container(request) = workload::map_container;
    /// The `spec` of a workload, with its generated pod template.
    plan_workload(request) = workload::plan_workload;
    /// Which objects a workload's `serviceAccount` asks for, and what its pods get.
    plan_account(request) = workload::plan_account;
    /// The name of an account that a workload makes. That of the namespace's own is refused.
    account_name(name) = workload::account_name;
    /// A digest of an account's annotations, which rolls its pods.
    account_annotations_hash(annotations) = workload::annotations_hash;
    /// The `rules` of a workload's Role.
    role_rules(rules) = workload::role_rules;
    /// The `roleRef` and the `subjects` of a workload's RoleBinding.
    role_binding(request) = workload::role_binding;
    /// The `spec` of a workload's HorizontalPodAutoscaler.
    autoscaler_spec(request) = workload::autoscaler_spec;
    /// The `spec` of a workload's PodDisruptionBudget.
    budget_spec(request) = workload::budget_spec;
    /// What a policy needs to know of a workload's pods.
    pod_facts(questions) = workload::pod_facts;
    /// A patched workload's live `spec`, with only the containers that the patch sent.
    owned_workload_spec(request) = workload::owned_spec;
    /// The label that finds a workload's pods: its Pulumi name, unless its template's `labels` override that.
    pod_labels(workload) = workload::LabelledWorkload::own_labels;
    /// A selector of the pods with all of a workload's `labels`. Having none is refused.
    pod_selector(workload) = workload::LabelledWorkload::selector;
    /// The selector by which a policy finds a workload's pods. Pods without labels are refused.
    workload_policy_selector(workload) = workload::policy_selector;
    /// What a workload's arguments say of its Service, with no defaults.
    given_service(args) = workload::given_service;
    /// The arguments of the Service that a workload asks for.
    plan_service(request) = workload::plan_service;
    /// The pod template that containers imply, for a program's own kind of workload.
    generated_pod(request) = workload::generated_pod;
    /// The kind of the `existing` entity if there is one, else `defaultType`. Any other than the five is refused.
    workload_kind(request) = workload::KindChoice::kind;
    /// The arguments of one kind, from those of `createOrPatchGeneric`.
    generic_workload_arguments(request) = workload::generic_arguments;
    /// The claims that a StatefulSet's controller makes, by template and then by ordinal.
    stateful_set_claims(request) = workload::stateful_set_claims;
    /// How a workload's shell terminal is shown.
    workload_terminal_meta(workload) = workload::terminal_meta;
    /// A terminal with a shell in a workload's pod, its logs, or any command.
    workload_terminal(request) = workload::workload_terminal;

    /// The script environment that holds every default, given the image of each distribution.
    script_defaults(images) = script::empty_environment;
    /// The slot of each function among a bundle's effective files, by file name.
    script_programs(request) = script::bundle_programs;
    /// The `data` of a bundle's ConfigMap: its files, its installers and its entrypoint.
    script_data(request) = script::bundle_data;
    /// A bundle's image: Bun's if it has function scripts, else its environment's, else `defaultImage`.
    script_image(request) = script::bundle_image;
    /// A bundle's variables. A later one replaces an earlier one whole, and `null` removes it.
    script_variables(request) = script::bundle_variables;
    /// A bundle's volumes: its environment's, then that of its ConfigMap.
    script_volumes(request) = script::bundle_volumes;
    /// A bundle's mounts: its environment's, then that of its ConfigMap.
    script_mounts(request) = script::bundle_mounts;
    /// What a bundle may reach: its environment's endpoints, then its distribution's. Repeats are kept.
    script_endpoints(request) = script::bundle_endpoints;
    /// One field of a script container, from its bundle and its own options.
    script_container_field(request) = script::container_field;

    /// The `spec` of a Gateway: the arguments, with a listener for each of `fqdn` and `fqdns`.
    plan_gateway_spec(args) = route::plan_gateway_spec;
    /// The `spec` of an HTTP, TCP, UDP or TLS route.
    plan_route_spec(request) = route::plan_route_spec;
    /// The entity of an access point.
    access_point_entity(args) = route::access_point_entity;
    /// Which backends a workload's or a chart's route needs.
    route_targets(request) = route::route_targets;
    /// Those of a Service's endpoints that have the chosen port.
    endpoints_on_port(request) = route::endpoints_on_port;
    /// Puts the rules of a route in order, and chooses the issuer of its certificate.
    plan_access_point_route(request) = route::plan_access_point_route;
    /// The objects that carry one route, with a Gateway of its own.
    plan_lone_route(request) = route::plan_gateway_route;
    /// The objects that the routes of a `SharedGateway` share, and its access point.
    plan_shared_gateway(request) = route::plan_shared_gateway;
    /// The objects that carry one route through a shared gateway.
    plan_shared_route(request) = route::plan_shared_route;
    /// The `spec` of a route's Certificate. `data` is the `implRef.data` of its issuer.
    certificate_spec(request) = route::certificate_spec;
    /// The entity of a certificate, from the `data` of its Secret. It holds the private key.
    certificate_entity(request) = route::certificate_entity;
    /// What the deprecated `useAccessPoint` makes.
    older_gateway(request) = route::older_gateway;

    /// Merges `values` over `chartValues`, where arrays concatenate, then applies the patches in order.
    chart_values(request) = helm::chart_values;
    /// The `metadata` of a chart's main Service: the rendered one, with the given labels and annotations.
    chart_service_metadata(request) = helm::main_service_metadata;
    /// The `spec` of a chart's main Service: the rendered one, with each member that `service` gives replaced.
    chart_service_spec(request) = helm::main_service_spec;
    /// The `helm template` line that renders an archive, for a POSIX shell.
    helm_template_command(request) = helm::template_command;
    /// The same as a program and its arguments, for Windows.
    helm_template_words(request) = helm::template_words;
    /// The `kubectl` line of a command, for a POSIX shell.
    kubectl_command(request) = helm::kubectl_command;

    /// Checks `existing-cluster`'s arguments and kubeconfig, and says what to ask the cluster.
    existing_cluster_plan(request) = unit::existing_cluster_plan;
    /// The entity and the status fields of an existing cluster.
    existing_cluster_outputs(request) = unit::existing_cluster_outputs;
    /// The members that `cluster-patch` lays over a cluster, and its status fields.
    cluster_patch(request) = unit::cluster_patch;
    /// The name and the rules of `reduced-access-cluster`'s scope.
    reduced_access_scope(request) = unit::reduced_access_scope;
    /// The page of `reduced-access-cluster`. It holds the kubeconfig.
    reduced_access_page(request) = unit::reduced_access_page;
    /// The URL of the manifest that `gateway-api` installs.
    gateway_api_url(request) = unit::gateway_api_url;
    /// The chart that `cert-manager` installs, and its values before the user's own.
    cert_manager_chart(request) = unit::cert_manager_chart;
    /// What `coredns` deploys, as the arguments of this package's components.
    coredns_plan(request) = unit::coredns_plan;
    /// The Corefile that `coredns` sends.
    corefile_to_send(corefiles) = |corefiles| Ok(unit::corefile_to_send(corefiles));
    /// The variables that lead a pod to the best of a cluster's `apiEndpoints`.
    kube_api_environment(request) = unit::kube_api_environment;
    /// The ACME account of `dns01-issuer`.
    acme_account(request) = unit::acme_account;
    /// The spec of `dns01-issuer`'s ClusterIssuer.
    dns01_issuer_spec(request) = unit::dns01_issuer_spec;
    /// The spec of `vault-issuer`'s ClusterIssuer, and the secret id to keep in `secretName`.
    vault_issuer_plan(request) = unit::vault_issuer_plan;
    /// The entity of a ClusterIssuer. It holds the cluster.
    tls_issuer_entity(request) = unit::tls_issuer_entity;
    /// The container that forwards a port to a Service, and the endpoint as reached through it.
    port_forward_sidecar(request) = unit::port_forward_sidecar;
    /// A Service's endpoint on `localhost`, at a port that follows from the request alone.
    forwarded_endpoint(request) = unit::forwarded_endpoint;

    /// Refuses a change after which the provider could delete objects from the cluster that keeps them.
    check_cluster_change(change) = update::check_cluster_change;
    /// The name that an object has from before its resource was renamed.
    kept_name(request) = update::kept_name;
    /// The Pulumi name that a workload's labels and containers follow.
    workload_first_name(request) = |request| Ok(update::first_name(request));
    /// Whether an annotation may hold a copy of its object.
    may_copy_object(annotations) = |annotations| Ok(update::may_copy_object(&annotations));
    /// What a workload's object needs for its `replicas` to pass to an autoscaler, or back.
    hand_over_replicas(request) = |request| Ok(update::hand_over_replicas(request));
    /// A workload's spec, fitted to the object that it updates.
    workload_update(request) = update::workload_update;

    /// The object that an API server would hold after applying a manifest: with a uid, a cluster IP, node
    /// ports or a token, which are the same on every run. Nothing is validated.
    admit_manifest(request) = testing::admit;
    /// What a controller would make for an object: a StatefulSet's claims, or a Certificate's Secret with
    /// placeholders in it.
    controlled_manifests(object) = testing::controlled_by;
}

functions!(
    /// Every kind that components write.
    fn kind_table() -> Json<&'static [Kind]> {
        Ok(Json(KINDS))
    }

    /// A cluster's kubeconfig as a whole file entity, whichever of the accepted forms it has.
    fn kubeconfig_file(cluster: LiveCluster) -> Json<Exact<Shaped<FileEntity>>> {
        cluster.parse(entity::whole_kubeconfig).map(Exact).map(Json)
    }

    /// The Pulumi name of a cluster's provider, of which there is one for each connection.
    fn provider_name(cluster: ClusterConnection) -> String {
        cluster.parse(entity::provider_name)
    }

    /// The decoded text under `key` in a Secret's `data`, or `""` if there is none.
    fn secret_value(data: Option<BTreeMap<String, String>>, key: String) -> String {
        let key = key.read()?;
        data.parse(|data| entity::secret_value(data, &key))
    }

    /// Which object an entity stands for.
    fn locate_entity(entity: ResourceEntity) -> Json<EntityRef> {
        entity.parse(EntityRef::read).map(Json)
    }

    /// Refuses an entity that belongs to another cluster.
    fn check_entity_cluster(entity: ResourceEntity, cluster_id: String) -> () {
        EntityRef::check_cluster(&entity.read_as()?, &cluster_id.unnamed().read().at("cluster.id")?)
    }

    /// Refuses keys that the endpoint's metadata may not have.
    fn check_endpoint_metadata(endpoint: Endpoint, keys: Vec<String>) -> () {
        let host = endpoint.parse(Endpoint::read)?.host.to_string();
        network::check_metadata_keys(&keys.read()?).map_err(|error| error.about("endpoint", &host))
    }

    /// `clusterFromKubeconfig` for a preview that lacks the `unknown` options. The result's `unknown` names the
    /// members of its cluster that depend on them.
    fn partial_cluster(request: PartialOptions) -> Json<PartialCluster> {
        kubeconfig::partial_cluster(request.unnamed().read()?, &environment(request.env())?).map(Json)
    }

    /// Who writes a cluster's policies: a built-in backend, a package, or a package with a stand-in.
    fn network_policy_backend(cluster: policy::BackendFacts) -> Json<policy::BackendChoice> {
        cluster.parse(policy::choose_backend).map(Json)
    }

    /// The variables of an `environment`, in the order of its keys.
    fn raw_environment(environment: EnvironmentArgument) -> Json<Shaped<Vec<RawVariable>, Vec<Value>>> {
        Ok(Json(workload::map_environment(environment.read_as()?).at("environment")?.into()))
    }

    /// A raw `EnvFromSource` as it is, or the one for a ConfigMap or a Secret.
    fn raw_environment_source(source: SourceArgument) -> Json<Shaped<Object>> {
        Ok(Json(workload::map_source(source.read_as()?).at("source")?.into()))
    }

    /// A raw volume as it is, or the volume for a claim, a ConfigMap or a Secret.
    fn raw_volume(volume: VolumeArgument) -> Json<Shaped<Object>> {
        Ok(Json(workload::map_volume(volume.read_as()?).at("volume")?.into()))
    }

    /// A mount with the name of its `volume` in that one's place.
    fn raw_volume_mount(mount: MountArgument) -> Json<Shaped<Object>> {
        Ok(Json(workload::map_mount(mount.read_as()?).at("mount")?.into()))
    }

    /// The text itself if it may name a container or a volume, else a name that stands for it alone.
    fn safe_name(text: String) -> String {
        Ok(names::safe_label(&text.read()?))
    }

    /// What a container without a name is called: `web`, then `web-1` and so on.
    fn get_fallback_container_name(name: String, index: usize) -> String {
        Ok(workload::fallback_name(&name.read()?, index.read()?))
    }

    /// A pod template with only the containers and init containers that `owned` has too.
    #[ts = "<T extends object>(template: T, owned: object): T & OtherFields"]
    fn owned_pod_template(template: Object, owned: Object) -> Json<Object> {
        workload::owned_template(template.read()?, &owned.read_as()?).at("template").map(Json)
    }

    /// Whether the `data` of a bundle's ConfigMap has an entrypoint that another package wrote.
    fn has_foreign_entrypoint(data: Value) -> bool {
        Ok(script::has_foreign_entrypoint(&data.read()?))
    }

    /// The name, namespace and port of a route's backend.
    fn backend_ref(backend: Object) -> Json<route::BackendRef> {
        route::BackendRef::read(backend.unnamed().read_as()?).map(Json)
    }

    /// The match of an HTTP rule for a path prefix.
    fn prefix_match(prefix: String) -> Json<Shaped<route::PathMatch>> {
        Ok(Json(route::rule_match(prefix.unnamed().read_as()?)?.into()))
    }

    /// Checks a gateway's `implRef.data`, and fills in its defaults.
    fn gateway_settings(data: Object) -> Json<route::GatewaySettings> {
        route::GatewaySettings::read(data.unnamed().read_as()?).map(Json)
    }

    /// The absolute path of a chart's archive, whose digest is checked. `helm` downloads it unless it is cached.
    fn chart_archive(request: helm::ArchiveRequest) -> Promise<'_, PathBuf> {
        promise(|| request.unnamed().read().map(|it| unblock(|| helm::cached_archive(it))))
    }

    /// Manifests as YAML, one document for each.
    fn manifests_to_yaml(manifests: Vec<Object>) -> String {
        testing::to_yaml(&manifests.read_as::<Vec<_>>()?)
    }
);

/// Reads a cluster's objects, with one sign-in for all of them.
#[napi]
#[derive(TS)]
#[ts(type = "class")]
pub struct ObjectReader {
    reader: Reader,
    address: Option<String>,
}

class!(
    impl ObjectReader {
        #[constructor]
        /// It does not connect, and takes no signal.
        fn new(cluster: LiveCluster, options: Option<LiveCallOptions>) -> Self {
            let connection = connect(options.env(), &cluster.read_as()?, options.options()?.timeout_seconds)?;
            Ok(Self { address: connection.address(), reader: Reader::new(connection) })
        }

        /// A digest of the server's URL and authority, unless the kubeconfig cannot be read.
        #[napi(getter)]
        fn address(&self) -> Option<String> {
            Ok(self.address.clone())
        }

        /// An object. Of a Secret it gives only the metadata.
        fn get(&self, at: Collection, name: String) -> Promise<'_, Json<Sighting<SightedObject>>> {
            promise(|| Ok(self.reader.clone().get(at.read()?, name.read()?).map_ok(Json)))
        }

        /// The metadata of the objects that have kept their names through a rename.
        fn renamed(&self, at: Collection) -> Promise<'_, Json<Sighting<Vec<ObjectMetadata>>>> {
            promise(|| Ok(self.reader.clone().renamed(at.read()?).map_ok(Json)))
        }
    }
);
