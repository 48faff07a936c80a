//! The glue that `/native` of 0.1.0 exported. It keeps working with the types that it had, marked `@deprecated`.
//!
//! Most of these names are bound in [`super::internal`]. When `lib/` stops calling one, or needs it changed,
//! move its binding into this file as it is: `lib/` then no longer sees it.

use super::{Answer, Arg, Json};
use crate::{manifest, route, workload};

constants! {
    /// The start of the pod template's annotation whose key changes with what the pods mount.
    HASH_PREFIX = workload::HASH_PREFIX;
}

rules! {
    /// The `spec` of a Gateway: the arguments, with a listener for each of `fqdn` and `fqdns`.
    gateway_spec(args) = route::gateway_spec;
    /// The `spec` of an HTTP, TCP, UDP or TLS route.
    route_spec(request) = route::route_spec;
    /// The objects that carry one route.
    plan_gateway_route(request) = |it| route::plan_gateway_route(it).map(route::GatewayRoutePlan::without_warnings);
    /// The `spec` of a workload, with its generated pod template.
    workload_spec(request) = workload::workload_spec;
    /// A scope's rules. One for exactly one group and plural is narrowed to the `resources` of that type.
    scope_rules(request) = crate::access::scope_rules;
    /// The `spec` of a Service.
    service_spec(request) = manifest::service_spec;
    /// The `spec` of a PersistentVolumeClaim.
    claim_spec(request) = manifest::claim_spec;
    /// The arguments of the Service that a workload asks for.
    implied_service(request) = workload::implied_service;
}

functions!(
    /// A warning if a part of an object is larger than an API server stores. It takes the size and not the
    /// value, which is then not copied.
    fn size_warning(part: manifest::Part, bytes: u64) -> Option<String> {
        Ok(manifest::size_warning(part.read()?, bytes.read()?))
    }

    /// Where the pod template is in the `spec` of a kind.
    fn pod_template_path(kind: workload::WorkloadKind) -> Json<&[&str]> {
        Ok(Json(kind.read()?.template_path()))
    }
);

exports! {
    HASH_PREFIX NAME_LABEL accessPointEntity acmeAccount admitManifest backendRef certManagerChart
    certificateEntity certificateSpec chartArchive chartServiceMetadata chartServiceSpec chartValues
    checkEndpointMetadata checkEntityCluster claimSpec clusterPatch connectionPorts controlledManifests
    corednsPlan dns01IssuerSpec endpointsOnPort existingClusterOutputs existingClusterPlan forwardedEndpoint
    gatewayApiUrl gatewaySettings gatewaySpec generatedPod genericWorkloadArguments getFallbackContainerName
    givenService helmTemplateCommand impliedService kubeApiEnvironment kubectlCommand locateEntity
    managementTerminal manifestsToYaml mergeHardening networkPolicyBackend objectMetadata olderGateway
    ownedPodTemplate ownedWorkloadSpec partialCluster planAccessPointRoute planConnection planGatewayRoute
    podLabels podSelector podTemplatePath portForwardSidecar prefixMatch providerName rawContainer
    rawEnvironment rawEnvironmentSource rawVolume rawVolumeMount reducedAccessPage reducedAccessScope
    resourceRules routeSpec routeTargets safeName scopeAccount scopeBindings scopeRules scopedCluster
    scriptContainerField scriptData scriptDefaults scriptEndpoints scriptImage scriptMounts scriptPrograms
    scriptVariables scriptVolumes secretValue serviceSpec serviceType sizeWarning statefulSetClaims
    tlsIssuerEntity vaultIssuerPlan workloadKind workloadPolicySelector workloadSpec workloadTerminal
    workloadTerminalMeta
}

exports! {
    AccessPointArguments AccessPointFacts AccessPointRoutePlan AcmeAccount AcmeAccountRequest AdmissionRequest
    CertManagerChart ChartArchiveRequest ChartServiceMetadataRequest ChartServiceSpecRequest
    ChartValuesRequest ClaimArguments ClaimsRequest ConnectionEnd ConnectionPlan ConnectionPorts
    ConnectionRequest ContainerArguments ContainerPort CoreDnsPlan DistributionArguments EntityLocation
    EnvironmentArgument ExistingClusterFacts ExistingClusterPlan GatewayRoutePlan GatewayRouteRequest
    GatewaySettings HelmTemplateRequest HostNames KubectlCommandRequest MetadataRequest MountArgument
    NamedObject OlderGatewayPlan OlderGatewayRequest PodRequest PolicyBackendChoice PortChoice RbacRule
    RouteSpecRequest RouteTargets ScopeAccount ScopeBinding ScopeBindingsRequest ScopeDescription
    ScriptContainerRequest ScriptDataRequest ScriptEnvironmentArguments ScriptEnvironmentDefaults
    ScriptRequest ServiceArguments ServicePort Sidecar Slot SpecRequest StatefulSetClaim TerminalAction
    VaultIssuerPlan VolumeArgument WorkloadArguments WorkloadRequest WorkloadTerminalRequest
}

/// A bundle whose files are wanted.
#[derive(ts_rs::TS)]
#[ts(type = "ScriptRequest")]
pub struct ScriptDataRequest;

types!(ScriptDataRequest, crate::access::Scope);
