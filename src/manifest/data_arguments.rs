//! Arguments of a ConfigMap or a Secret that would be ignored, and so leave it without some of its data.

use serde::Deserialize;
use ts_rs::TS;

use crate::error::quote;
use crate::schema::nearest;

const COMMON: [&str; 7] = ["name", "namespace", "metadata", "data", "immutable", "files", "folder"];

/// The keys of a ConfigMap's or a Secret's arguments that have a value.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DataArguments {
    is_secret: bool,
    keys: Vec<String>,
}

/// A warning for each key that looks meant for us. Programs also spread unrelated objects into arguments.
pub fn ignored_data_arguments(DataArguments { is_secret, keys }: DataArguments) -> Vec<String> {
    let own: &[&str] = if is_secret { &["stringData", "type"] } else { &["binaryData"] };
    let known = || COMMON.iter().chain(own).copied();
    let meant = |key: &str| match key {
        "stringData" | "binaryData" => Some("data"),
        "dir" | "directory" | "fromDir" | "fromDirectory" => Some("folder"),
        "fromFile" | "fromFiles" => Some("files"),
        _ => nearest(key, known()).and_then(|(name, is_near)| is_near.then_some(name)),
    };
    let strays = keys.iter().filter(|key| known().all(|name| name != *key));
    strays
        .filter_map(|key| {
            Some(format!("the unknown key {} is ignored; did you mean {}?", quote(key), meant(key)?))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meant(is_secret: bool, keys: &str) -> Vec<String> {
        let keys = keys.split(' ').map(str::to_owned).collect();
        let warnings = ignored_data_arguments(DataArguments { is_secret, keys });
        warnings.iter().map(|it| it.rsplit(' ').next().unwrap().replace('?', "")).collect()
    }

    #[test]
    fn a_near_miss_and_a_key_of_the_other_kind_are_named() {
        assert_eq!(meant(false, "file folders dir stringData"), ["files", "folder", "folder", "data"]);
        assert_eq!(meant(true, "stringdata binaryData"), ["stringData", "data"]);
    }

    #[test]
    fn known_and_unrelated_keys_pass() {
        assert_eq!(meant(true, "namespace stringData type files existing cluster replicas"), [""; 0]);
    }
}
