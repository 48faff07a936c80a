//! The kinds of object that components write. A kind is one row here, and TypeScript reads the same table.
//!
//! ```
//! use highstate_k8s_native::kinds::Kind;
//!
//! let kind = Kind::named("CronJob").unwrap();
//! assert_eq!((kind.api_version, kind.key), ("batch/v1", "cronJob"));
//! assert_eq!(kind.template_path, ["jobTemplate", "spec", "template"]);
//! ```

use serde::Serialize;
use ts_rs::TS;

/// When a workload has a Service.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum HasService {
    /// Its pods run to an end, or it is no workload.
    Never,
    /// If its arguments ask for one.
    IfAsked,
    /// Its pods' names need one.
    Always,
}

/// What tells one kind from another.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "KindRow")]
pub struct Kind {
    /// Its `kind`.
    pub name: &'static str,
    /// The `apiVersion` that we write.
    pub api_version: &'static str,
    /// The versions of its group under which an existing stack may hold it.
    pub older_versions: &'static [&'static str],
    /// The middle of its entity's `$meta.type`, and the whole `type` of an older entity. Empty if it has none.
    pub slug: &'static str,
    /// Its key in the arguments of `wrap` and of `createOrPatchGeneric`.
    pub key: &'static str,
    /// Whether its objects live in a namespace.
    pub is_namespaced: bool,
    /// Whether `createOrPatch` uses the given namespace, if it is the entity's, in place of a read. URNs depend on it.
    pub reuses_namespace: bool,
    /// Where the pod template is in its `spec`. Empty unless it is a workload.
    pub template_path: &'static [&'static str],
    /// When it has a Service.
    pub service: HasService,
}

/// A kind that has no entity.
const fn object(name: &'static str, api_version: &'static str) -> Kind {
    Kind {
        name,
        api_version,
        older_versions: &[],
        slug: "",
        key: "",
        is_namespaced: true,
        reuses_namespace: false,
        template_path: &[],
        service: HasService::Never,
    }
}

const fn kind(name: &'static str, api_version: &'static str, slug: &'static str, key: &'static str) -> Kind {
    Kind { slug, key, ..object(name, api_version) }
}

const fn workload(service: HasService, kind: Kind) -> Kind {
    Kind { template_path: &["template"], service, ..kind }
}

const GATEWAY_API: &str = "gateway.networking.k8s.io/v1";

/// Every kind.
pub static KINDS: &[Kind] = &[
    Kind { is_namespaced: false, ..kind("Namespace", "v1", "namespace", "namespace") },
    Kind { reuses_namespace: true, ..kind("Secret", "v1", "secret", "secret") },
    Kind { reuses_namespace: true, ..kind("ConfigMap", "v1", "config-map", "configMap") },
    Kind { reuses_namespace: true, ..kind("PersistentVolumeClaim", "v1", "persistent-volume-claim", "pvc") },
    kind("Service", "v1", "service", "service"),
    kind("Certificate", "cert-manager.io/v1", "certificate", "certificate"),
    workload(HasService::IfAsked, kind("Deployment", "apps/v1", "deployment", "deployment")),
    workload(HasService::Always, kind("StatefulSet", "apps/v1", "stateful-set", "statefulSet")),
    workload(HasService::IfAsked, kind("DaemonSet", "apps/v1", "daemon-set", "daemonSet")),
    workload(HasService::Never, kind("Job", "batch/v1", "job", "job")),
    Kind {
        template_path: &["jobTemplate", "spec", "template"],
        ..kind("CronJob", "batch/v1", "cron-job", "cronJob")
    },
    object("ServiceAccount", "v1"),
    object("Role", "rbac.authorization.k8s.io/v1"),
    object("RoleBinding", "rbac.authorization.k8s.io/v1"),
    object("HorizontalPodAutoscaler", "autoscaling/v2"),
    object("PodDisruptionBudget", "policy/v1"),
    Kind { older_versions: &["v1beta1"], ..kind("Gateway", GATEWAY_API, "gateway", "gateway") },
    object("Ingress", "networking.k8s.io/v1"),
    object("Endpoints", "v1"),
    Kind { older_versions: &["v1beta1"], ..object("HTTPRoute", GATEWAY_API) },
    Kind { older_versions: &["v1alpha2"], ..object("TCPRoute", GATEWAY_API) },
    Kind { older_versions: &["v1alpha2"], ..object("UDPRoute", GATEWAY_API) },
    Kind { older_versions: &["v1alpha2", "v1alpha3"], ..object("TLSRoute", GATEWAY_API) },
    Kind { older_versions: &["v1beta1"], ..object("ReferenceGrant", GATEWAY_API) },
    object("NetworkPolicy", "networking.k8s.io/v1"),
    object("CiliumNetworkPolicy", "cilium.io/v2"),
];

impl Kind {
    /// The row of a kind.
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }

    /// The kinds that have an entity.
    pub fn with_entities() -> impl Iterator<Item = &'static Self> {
        KINDS.iter().filter(|kind| !kind.slug.is_empty())
    }

    /// The row of an enum's variant that is named after its kind.
    pub(crate) fn of(variant: impl std::fmt::Debug) -> &'static Self {
        Self::named(&format!("{variant:?}")).expect("each variant has a row")
    }
}

#[cfg(test)]
mod tests;
