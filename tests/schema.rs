//! Keeps `src/schema/fields.txt` equal to what k8s-openapi declares.
//!
//! Its types tell their fields only to a deserializer, and linking one for each kind would enlarge the addon.
//! After a change of the crate or of [`KINDS`], run `UPDATE_SCHEMA=1 cargo test --test schema`.

use std::any::type_name;
use std::collections::BTreeMap;
use std::{env, fs, iter};

use k8s_openapi::Resource;
use k8s_openapi::api::{
    admissionregistration::v1 as admission, apps::v1 as apps, autoscaling, batch::v1 as batch,
    certificates::v1 as certificates, coordination::v1 as coordination, core::v1 as core,
    discovery::v1 as discovery, flowcontrol::v1 as flow, networking::v1 as networking, node::v1 as node,
    policy::v1 as policy, rbac::v1 as rbac, resource::v1 as resource, scheduling::v1 as scheduling,
    storage::v1 as storage,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1 as extensions;
use k8s_openapi::kube_aggregator::pkg::apis::apiregistration::v1 as registration;
use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

/// By the name of a type, its fields.
type Table = BTreeMap<String, String>;

const KINDS: &[fn(&mut Table)] = &[
    add::<admission::MutatingWebhookConfiguration>,
    add::<admission::ValidatingAdmissionPolicy>,
    add::<admission::ValidatingAdmissionPolicyBinding>,
    add::<admission::ValidatingWebhookConfiguration>,
    add::<apps::DaemonSet>,
    add::<apps::Deployment>,
    add::<apps::ReplicaSet>,
    add::<apps::StatefulSet>,
    add::<autoscaling::v1::HorizontalPodAutoscaler>,
    add::<autoscaling::v2::HorizontalPodAutoscaler>,
    add::<batch::CronJob>,
    add::<batch::Job>,
    add::<certificates::CertificateSigningRequest>,
    add::<coordination::Lease>,
    add::<core::ConfigMap>,
    add::<core::Endpoints>,
    add::<core::LimitRange>,
    add::<core::Namespace>,
    add::<core::Node>,
    add::<core::PersistentVolume>,
    add::<core::PersistentVolumeClaim>,
    add::<core::Pod>,
    add::<core::PodTemplate>,
    add::<core::ReplicationController>,
    add::<core::ResourceQuota>,
    add::<core::Secret>,
    add::<core::Service>,
    add::<core::ServiceAccount>,
    add::<discovery::EndpointSlice>,
    add::<extensions::CustomResourceDefinition>,
    add::<flow::FlowSchema>,
    add::<flow::PriorityLevelConfiguration>,
    add::<networking::Ingress>,
    add::<networking::IngressClass>,
    add::<networking::NetworkPolicy>,
    add::<node::RuntimeClass>,
    add::<policy::PodDisruptionBudget>,
    add::<rbac::ClusterRole>,
    add::<rbac::ClusterRoleBinding>,
    add::<rbac::Role>,
    add::<rbac::RoleBinding>,
    add::<registration::APIService>,
    add::<resource::DeviceClass>,
    add::<resource::ResourceClaim>,
    add::<resource::ResourceClaimTemplate>,
    add::<scheduling::PriorityClass>,
    add::<storage::CSIDriver>,
    add::<storage::StorageClass>,
    add::<storage::VolumeAttributesClass>,
];

/// A struct's Rust path and its fields.
type Found = Option<(&'static str, &'static [&'static str])>;

/// Leads a type down `path`, through options and lists, and notes the struct that stands at its end.
struct Probe<'a> {
    path: &'a [&'static str],
    found: &'a mut Found,
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("the end"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(iter::once(self)))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let [key, path @ ..] = self.path else {
            *self.found = Some((type_name::<V::Value>(), fields));
            return self.deserialize_any(visitor);
        };
        visitor.visit_map(MapDeserializer::new(iter::once((*key, Probe { path, ..self }))))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct map enum identifier ignored_any
    }
}

impl IntoDeserializer<'_> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn probe<Kind: DeserializeOwned>(path: &[&'static str]) -> Found {
    let mut found = None;
    drop(Kind::deserialize(Probe { path, found: &mut found }));
    // Pulumi spells this type's `x-kubernetes-` fields in its own way.
    found.filter(|(name, _)| !name.ends_with("::JSONSchemaProps"))
}

fn add<Kind: Resource + DeserializeOwned>(table: &mut Table) {
    describe(table, format!("{}/{}", Kind::API_VERSION, Kind::KIND), &[], probe::<Kind>);
}

fn describe(table: &mut Table, name: String, path: &[&'static str], probe: fn(&[&'static str]) -> Found) {
    if table.contains_key(&name) {
        return;
    }
    // A type may hold itself.
    table.insert(name.clone(), String::new());
    let fields = probe(path).expect("a struct").1.iter().map(|&field| {
        let path = [path, &[field]].concat();
        let Some((inner, _)) = probe(&path) else { return field.to_owned() };
        let parts = Vec::from_iter(inner.split("::"));
        let [.., group, version, _file, inner] = parts[..] else { panic!("{inner} has no group") };
        let inner = format!("{group}.{version}.{inner}");
        describe(table, inner.clone(), &path, probe);
        format!("{field}={inner}")
    });
    let fields = Vec::from_iter(fields).join(" ");
    table.insert(name, fields);
}

#[test]
fn the_table_of_fields_is_that_of_k8s_openapi() {
    let mut table = Table::new();
    KINDS.iter().for_each(|add| add(&mut table));
    let module = type_name::<core::Pod>().split("::").nth(1).expect("a module such as v1_37");
    let heading = format!("Kubernetes {}", module[1..].replace('_', "."));
    let rows = table.iter().map(|(name, fields)| format!("{name} {fields}").trim_end().to_owned());
    let lines = Vec::from_iter(iter::once(heading).chain(rows));

    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/src/schema/fields.txt");
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(file, lines.join("\n") + "\n").expect("the table can be written");
    }
    let stored = fs::read_to_string(file).expect("the table can be read");
    assert!(stored.lines().eq(&lines), "run UPDATE_SCHEMA=1 cargo test --test schema");
}
