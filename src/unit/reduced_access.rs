//! `reduced-access-cluster`: the scope to make, and the page that hands out its kubeconfig.

use serde_json::{Value, json};

use super::arguments::take_args;
use super::markdown::{code, code_block};
use crate::entity::{EntityRef, text_file};
use crate::json::Fields;
use crate::names::object_name;
use crate::{Error, Result};

/// The name and the rules of the scope.
pub fn reduced_access_scope(mut request: Fields) -> Result<Value> {
    take_args(&mut request, &["rules", "serviceAccountName"], |args| {
        args.refuse_lookalikes(&["rules", "serviceAccountName"], &["rule"])?;
        // Another default would replace the token of every deployed instance.
        let name = args.take_with("serviceAccountName", object_name)?.unwrap_or_else(|| "scope".to_owned());
        Ok(json!({ "name": name, "rules": args.list("rules", rule_of)? }))
    })
}

fn rule_of(value: Value) -> Result<Value> {
    let mut rule = Fields::new(value)?;
    // Ignoring a misspelt `resourceNames` would grant the rule on every object.
    rule.refuse_unknown(&["apiGroups", "resources", "verbs", "resourceNames"])?;
    Ok(json!({
        "apiGroups": rule.require::<Vec<String>>("apiGroups")?,
        "resources": rule.require::<Vec<String>>("resources")?,
        "verbs": rule.require::<Vec<String>>("verbs")?,
        "resourceNames": rule.take::<Vec<String>>("resourceNames")?.unwrap_or_default(),
    }))
}

fn list_item(resource: Value) -> Result<String> {
    let metadata = &resource["metadata"];
    let (Some((_, kind)), Some(name)) = (EntityRef::type_of(&resource), metadata["name"].as_str()) else {
        return Err(Error::expected("an entity, with a kind and metadata.name"));
    };
    let path = metadata["namespace"].as_str().map_or(name.to_owned(), |home| format!("{home}/{name}"));
    Ok(format!("- {} {}", code(kind), code(&path)))
}

/// The page: the objects that the rules are narrowed to, and the kubeconfig as a file and as text.
pub fn reduced_access_page(mut request: Fields) -> Result<Value> {
    let items = request.list("resources", list_item)?;
    let kubeconfig: String = request.require("kubeconfig")?;

    let resources = if items.is_empty() {
        "No resources are connected, so the rules hold as they are written.".to_owned()
    } else {
        format!("The rules for these kinds are narrowed to these resources:\n\n{}", items.join("\n"))
    };
    let mut file = text_file("kubeconfig", &kubeconfig, true);
    file.meta.content_type = "text/yaml";
    let text = format!(
        "The same kubeconfig as text:\n\n{}\n\nThis unit's terminal has kubectl set up with it.",
        code_block("yaml", &kubeconfig)
    );
    Ok(json!({
        "meta": { "title": "Reduced Access Cluster" },
        "content": [
            { "type": "markdown", "content": resources },
            { "type": "file", "file": file },
            { "type": "markdown", "content": text },
        ],
    }))
}
