//! Objects with values that are secret or not known yet. Each such value becomes a doubt where it could matter.

use serde_json::{Value, json};

use super::Unread;
use super::resource::{Resource, hides};
use crate::Result;
use crate::connectivity::dialect::native;
use crate::connectivity::doubt::Doubt;
use crate::connectivity::input::ledger::is_cluster_wide;
use crate::connectivity::input::templates::template_of;
use crate::connectivity::input::{Inventory, Key, is_entrance, is_native_policy};
use crate::connectivity::peers::{Owner, Peers, Test, UNKNOWN, UNKNOWN_NAMESPACE};
use crate::connectivity::policy::{Action, Condition, Direction, Policy};
use crate::error::Locate;
use crate::json::{items, member, merge};

const HIDDEN: &str = "a value that is secret or not known yet";
/// Here the pods of a workload whose spec is hidden have this label, with its name. So a doubt can be about them alone.
pub const HIDDEN_SPEC: &str = "highstate-k8s/hidden-spec";
const SECRET_FIX: &str = "if a secret variable hides it, put the value into a Secret and refer to that, with \
                          environment: { NAME: { secret, key } } or valueFrom.secretKeyRef";
/// The groups whose other objects, such as sets of addresses, are read by their policies.
const POLICY_GROUPS: [&str; 3] = ["cilium.io", "projectcalico.org", "crd.projectcalico.org"];

impl Inventory {
    pub(super) fn add_despite_hidden(&mut self, mut resource: Resource) -> Result<()> {
        let is_partial = resource.is_patch;
        show_metadata(&mut resource.object["metadata"], is_partial);
        let key = self.placed(resource.key());
        let has_hidden_spec = ["spec", "specs"].iter().any(|it| hides(&resource.object[it]));
        let has_spec = ["spec", "specs"].iter().any(|it| member(&resource.object, it).is_some());
        if key.kind.ends_with("NetworkPolicy") {
            if is_partial && !has_spec {
                return Ok(());
            }
            if has_hidden_spec || is_partial || key.namespace == UNKNOWN_NAMESPACE {
                return self.add_hidden_policy(&resource, &key).map_err(|it| it.about(&key.kind, &key.name));
            }
        } else if POLICY_GROUPS.contains(&resource.group()) && has_spec && (has_hidden_spec || is_partial) {
            self.add_gap(format!("the {} {}, which the stack shows only in part", key.kind, label_of(&key)));
            return Ok(());
        } else if is_partial && key.kind != "Namespace" {
            // Its target is not in the stack, so it is like anything else outside the manifests.
            if has_spec && resource.may_change {
                self.note_unread(&resource, "is patched, and the stack lacks the rest of it");
            }
            return Ok(());
        } else if let Some(path) = template_path(&resource, &key) {
            self.show_pods(&mut resource, &key, path);
        } else if key.kind == "Namespace" && !is_partial && hides(&resource.object["metadata"]["labels"]) {
            self.note_unread(&resource, &format!("has {HIDDEN} in its labels"));
        } else if key.kind == "Service"
            && ["selector", "ports", "type"].iter().any(|it| hides_at(&resource, it))
        {
            self.note_unread(&resource, &format!("has {HIDDEN} in its selector, ports or type"));
            doubt_service(&mut resource.object["spec"]);
        } else if is_entrance(resource.group(), &key.kind) && hides_backend(&resource.object["spec"]) {
            self.note_unread(&resource, &format!("has {HIDDEN} where it names its backends"));
        }
        self.add(resource.object)
    }

    /// The key that an object of the stack has here.
    pub(super) fn placed(&self, mut key: Key) -> Key {
        if key.namespace.is_empty() && !is_cluster_wide(&key.kind) {
            key.namespace.clone_from(&self.default_namespace);
        }
        key
    }

    pub(super) fn add_opaque(&mut self, kind: &str, name: &str, pods: Peers, why: &str) {
        self.policies.push(Policy::opaque(kind, name, self.reading.clone(), pods, why));
    }

    fn add_hidden_policy(&mut self, resource: &Resource, key: &Key) -> Result<()> {
        let (spec, label) = (&resource.object["spec"], label_of(key));
        let (problem, why) = match resource.is_patch {
            true => ("is patched".to_owned(), "what a patch makes of it"),
            false => (format!("has {HIDDEN}"), HIDDEN),
        };
        self.note_unread(resource, &problem);
        let is_placed = key.namespace != UNKNOWN_NAMESPACE && !resource.is_patch;
        let has_subject = spec.is_object() && !hides(&spec["podSelector"]) && !hides(&spec["policyTypes"]);
        if !(is_native_policy(resource.group(), &key.kind) && is_placed && has_subject) {
            self.add_opaque(&key.kind, &label, within_reach(&key.kind, &key.namespace), why);
            return Ok(());
        }

        let mut spec = spec.clone();
        let widened = Direction::BOTH.map(|it| widen(&mut spec[it.name()], it.preposition()));
        let mut policy = native::read(&key.namespace, label, &spec, self.reading.clone()).at("spec")?.policy;
        for (rules, widened) in policy.rules.iter_mut().zip(widened) {
            for (rule, (index, is_wider)) in rules.iter_mut().zip(widened) {
                let condition =
                    Condition { doubt: Doubt::MissingInput, is_assumed: false, text: why.to_owned() };
                (rule.index, rule.condition) = (index, is_wider.then_some(condition));
            }
        }
        self.policies.push(policy);
        Ok(())
    }

    /// Leaves a pod template that can be read, with a mark for each thing that it hides.
    fn show_pods(&mut self, resource: &mut Resource, key: &Key, path: &str) {
        let mut template = &mut resource.object;
        for step in path.split_terminator('.') {
            if !template[step].is_object() {
                template[step] = if template[step] == UNKNOWN { all_hidden(step) } else { return };
            }
            template = &mut template[step];
        }
        if template["metadata"] == UNKNOWN {
            template["metadata"] = json!({ "labels": UNKNOWN });
        }
        if template["spec"] == UNKNOWN {
            template["spec"] =
                json!({ "containers": UNKNOWN, "hostNetwork": UNKNOWN, "serviceAccountName": UNKNOWN });
        }
        show_metadata(&mut template["metadata"], false);
        let labels = template["metadata"]["labels"].clone();
        let Some(pod) = template["spec"].as_object_mut() else { return };
        pod.retain(|field, it| field != "nodeName" || it != UNKNOWN);
        let hides_network = pod.get("hostNetwork").is_some_and(hides);
        let hides_ports =
            ["containers", "initContainers"].map(|list| pod.get_mut(list).is_some_and(drop_hidden_ports));
        if hides_ports.contains(&true) {
            let mark = json!({ "name": "hidden", "ports": [{ "name": UNKNOWN, "containerPort": 0 }] });
            if let Value::Array(containers) = pod.entry("containers").or_insert(json!([])) {
                containers.push(mark);
            }
        }

        if hides_network {
            merge(template, json!({ "metadata": { "labels": { HIDDEN_SPEC: key.name } } }));
            self.doubt_network(key);
        }
        // A review's Markdown has only the message.
        let with_fix = |unread: Unread| Unread {
            message: format!("{}; take any secret variable from a Secret", unread.message),
            fix: Some(SECRET_FIX),
            ..unread
        };
        if hides_network || hides(&labels) || key.namespace == UNKNOWN_NAMESPACE {
            let unread =
                self.unread(resource, &format!("has {HIDDEN} in its pods' namespace, labels or spec"));
            self.note(if hides_network { with_fix(unread) } else { unread });
        } else if hides_ports.contains(&true) {
            let unread = self.unread(resource, &format!("has {HIDDEN} that hides the names of its ports"));
            self.stacks.hidden_ports.push(with_fix(unread));
        }
    }

    /// Its pods may be on the host's network. That bears on both ends of their connections, and on no others.
    fn doubt_network(&mut self, key: &Key) {
        let home = (key.namespace != UNKNOWN_NAMESPACE).then(|| Peers::in_namespace(&key.namespace));
        let marked = Peers::Label(Owner::Pod, HIDDEN_SPEC.to_owned(), Test::In(vec![key.name.clone()]));
        let (pods, label) = (Peers::All(home.into_iter().chain([marked]).collect()), label_of(key));
        let why = format!("the pod spec of {label}, which {HIDDEN} hides; {SECRET_FIX}");
        self.add_opaque(&key.kind, &label, pods.clone(), &why);
        self.add_opaque(&key.kind, &label, Peers::Anyone, &why);
        self.narrow_last_doubt(Action::Allow, pods);
    }
}

/// The pods that a policy of that kind and namespace could select.
pub fn within_reach(kind: &str, namespace: &str) -> Peers {
    let is_local = matches!(kind, "NetworkPolicy" | "CiliumNetworkPolicy") && namespace != UNKNOWN_NAMESPACE;
    if is_local { Peers::in_namespace(namespace) } else { Peers::Anyone }
}

pub fn label_of(Key { namespace, name, .. }: &Key) -> String {
    if namespace.is_empty() { name.clone() } else { format!("{namespace}/{name}") }
}

fn hides_at(resource: &Resource, field: &str) -> bool {
    let spec = &resource.object["spec"];
    spec == UNKNOWN || hides(&spec[field])
}

fn hides_backend(value: &Value) -> bool {
    const LEADING: [&str; 14] = [
        "rules",
        "http",
        "paths",
        "backend",
        "defaultBackend",
        "backendRefs",
        "to",
        "alternateBackends",
        "service",
        "name",
        "namespace",
        "port",
        "number",
        "targetPort",
    ];
    match value {
        Value::Object(members) => LEADING.iter().filter_map(|it| members.get(*it)).any(hides_backend),
        Value::Array(items) => items.iter().any(hides_backend),
        scalar => scalar == UNKNOWN,
    }
}

/// A port that cannot be read puts each answer about a Service in doubt.
fn doubt_service(spec: &mut Value) {
    if spec == UNKNOWN {
        *spec = json!({ "ports": UNKNOWN });
    } else if let Some(Value::Array(ports)) = spec.get_mut("ports") {
        ports.push(UNKNOWN.into());
    }
}

/// A level above a pod template, or the template, of which nothing is known.
fn all_hidden(step: &str) -> Value {
    match step {
        "template" => json!({ "metadata": UNKNOWN, "spec": UNKNOWN }),
        _ => {
            json!({ "spec": UNKNOWN, "jobTemplate": UNKNOWN, "template": UNKNOWN, "volumeClaimTemplates": UNKNOWN })
        }
    }
}

fn template_path(resource: &Resource, key: &Key) -> Option<&'static str> {
    let hides_containers = resource.object["spec"]["template"]["spec"]["containers"] == UNKNOWN;
    let path = template_of(key, resource.group(), &resource.object).map(|it| it.1);
    path.or(hides_containers.then_some("spec.template"))
}

/// Marks labels that may be more than are shown, and drops the annotations that are hidden.
fn show_metadata(metadata: &mut Value, is_partial: bool) {
    let Some(metadata) = metadata.as_object_mut() else { return };
    if is_partial || metadata.get("labels").is_some_and(|it| it == UNKNOWN) {
        let mut labels = metadata.get("labels").and_then(Value::as_object).cloned().unwrap_or_default();
        labels.insert(UNKNOWN.to_owned(), UNKNOWN.into());
        metadata.insert("labels".to_owned(), labels.into());
    }
    metadata.retain(|_, it| it != UNKNOWN);
    if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
        annotations.retain(|_, it| it != UNKNOWN);
    }
}

/// Drops from a list of containers what hides a port, and says whether there was any such thing.
fn drop_hidden_ports(list: &mut Value) -> bool {
    let was_hidden = *list == UNKNOWN || items(list).iter().any(|it| it == UNKNOWN || hides(&it["ports"]));
    if was_hidden {
        let mut shown = Vec::from_iter(items(list).iter().filter(|it| it.is_object()).cloned());
        for container in &mut shown {
            container["ports"] = items(&container["ports"]).iter().filter(|it| !hides(it)).cloned().collect();
        }
        *list = shown.into();
    }
    was_hidden
}

/// Splits each rule into what it surely allows and the most that it may allow. Gives for each new rule the
/// index of the written one, and whether it is such a bound.
fn widen(rules: &mut Value, peers: &str) -> Vec<(usize, bool)> {
    let written = if *rules == UNKNOWN { vec![rules.take()] } else { items(rules).to_vec() };
    let mut split = Vec::new();
    for (index, rule) in written.into_iter().enumerate() {
        if !hides(&rule) {
            split.push((rule, (index, false)));
            continue;
        }
        let [ends, ports] = [peers, "ports"].map(|field| &rule[field]);
        let shown = |list: &Value| Vec::from_iter(items(list).iter().filter(|it| !hides(it)).cloned());
        // An empty list would allow everything.
        if rule.is_object() && [ends, ports].iter().all(|it| !hides(it) || !shown(it).is_empty()) {
            split.push((json!({ peers: shown(ends), "ports": shown(ports) }), (index, false)));
        }
        let [ends, ports] = [ends, ports].map(|it| if hides(it) { &Value::Null } else { it });
        split.push((json!({ peers: ends, "ports": ports }), (index, true)));
    }
    let (new, indexes): (Vec<_>, _) = split.into_iter().unzip();
    *rules = new.into();
    indexes
}
