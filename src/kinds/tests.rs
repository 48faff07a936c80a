use std::collections::HashSet;

use super::*;
use crate::json::from_value;
use crate::workload::WorkloadKind;

#[test]
fn no_two_kinds_share_a_name_a_slug_or_a_key() {
    assert_eq!(KINDS.iter().map(|it| it.name).collect::<HashSet<_>>().len(), KINDS.len());
    let distinct = |text: fn(&Kind) -> &'static str| Kind::with_entities().map(text).collect::<HashSet<_>>();
    let count = Kind::with_entities().count();
    assert_eq!((distinct(|it| it.slug).len(), distinct(|it| it.key).len()), (count, count));
}

#[test]
fn exactly_the_kinds_with_a_pod_template_are_workloads() {
    for kind in KINDS {
        let path = from_value::<WorkloadKind>(kind.name.into()).map(WorkloadKind::template_path);
        assert_eq!(path.ok(), Some(kind.template_path).filter(|it| !it.is_empty()), "{}", kind.name);
    }
}
