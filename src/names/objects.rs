//! What each kind of object may be called.
//!
//! A default name is repaired only if no API server has ever taken it, since a new name replaces the object.

use super::{
    DNS_LABEL, LABEL_LENGTH, SUBDOMAIN_LENGTH, is_dns_label, is_dns_subdomain, repaired_label, safe_subdomain,
};
use crate::error::quote;

/// The controllers of CronJobs and StatefulSets append 11 characters, and use the result as a label's value.
const STEM_LENGTH: usize = LABEL_LENGTH - 11;

/// The names that an API server takes for a kind.
#[derive(Clone, Copy)]
enum Syntax {
    Label,
    Subdomain {
        longest: usize,
    },
    /// RBAC takes nearly any, and we cannot know of an unnamed kind.
    Free,
}

impl Syntax {
    fn of(kind: &str) -> Self {
        match kind {
            "" | "Role" | "RoleBinding" | "ClusterRole" | "ClusterRoleBinding" => Self::Free,
            "Namespace" | "Service" | "StatefulSet" => Self::Label,
            "CronJob" => Self::Subdomain { longest: STEM_LENGTH },
            _ => Self::Subdomain { longest: SUBDOMAIN_LENGTH },
        }
    }

    fn takes(self, name: &str) -> bool {
        match self {
            Self::Label => is_dns_label(name),
            Self::Subdomain { longest } => is_dns_subdomain(name) && name.len() <= longest,
            Self::Free => true,
        }
    }
}

/// The name of an object that is given none: its Pulumi name if the kind takes that, else one that stands for it.
pub fn default_name(kind: &str, name: &str) -> String {
    match kind {
        _ if Syntax::of(kind).takes(name) => name.to_owned(),
        "CronJob" | "StatefulSet" => repaired_label(name, STEM_LENGTH),
        "Namespace" | "Job" => repaired_label(name, LABEL_LENGTH),
        "Service" if name.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            repaired_label(name, LABEL_LENGTH)
        }
        "Service" => repaired_label(&format!("service-{name}"), LABEL_LENGTH),
        _ => safe_subdomain(name),
    }
}

/// What to say of a name that Kubernetes refuses, or takes only in some cases.
pub fn name_warning(kind: &str, name: &str) -> Option<String> {
    let syntax = Syntax::of(kind);
    let fault = match (syntax, kind) {
        (Syntax::Label, _) if !syntax.takes(name) => {
            format!("is refused by Kubernetes, which takes {DNS_LABEL}")
        }
        (Syntax::Subdomain { longest }, _) if !syntax.takes(name) => format!(
            "is refused by Kubernetes, which takes up to {longest} lower-case letters, digits, inner dashes and dots"
        ),
        (_, "Service") if name.starts_with(|c: char| c.is_ascii_digit()) => {
            "starts with a digit, which Kubernetes refuses for a Service before version 1.36".to_owned()
        }
        (_, "Job") if name.len() > LABEL_LENGTH => {
            "has more than 63 characters, which Kubernetes refuses for a Job without manualSelector"
                .to_owned()
        }
        (_, "StatefulSet") if name.len() > STEM_LENGTH => {
            "has more than 52 characters, so Kubernetes refuses a label of its pods and starts none"
                .to_owned()
        }
        _ => return None,
    };
    Some(format!("the name {} {fault}; set another as name", quote(name)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::harness::assert_says;
    use crate::kinds::KINDS;

    #[test]
    fn repairs_are_stored_in_stacks_and_never_change() {
        assert_eq!(default_name("Service", "example.com"), "example-com-a379a6f6");
        assert_eq!(default_name("Deployment", "example.com"), "example.com");
        assert!(default_name("Deployment", "webApp").starts_with("webapp-"));
        assert!(default_name("Service", "1.example").starts_with("service-1-example-"));
        assert_eq!(default_name("CronJob", &"b".repeat(53)).len(), 52);
    }

    #[test]
    fn a_name_that_some_cluster_takes_stays_and_is_warned_of() {
        let cases = [
            ("Service", "3d".to_owned(), "1.36"),
            ("Job", "j".repeat(64), "63"),
            ("StatefulSet", "s".repeat(53), "52"),
        ];
        for (kind, name, fault) in cases {
            assert_eq!(default_name(kind, &name), name);
            assert_says(name_warning(kind, &name).unwrap(), fault);
        }
        assert_eq!((name_warning("Job", &"j".repeat(63)), name_warning("Role", "Pod:reader")), (None, None));
    }

    proptest! {
        #![proptest_config(crate::property::seeded())]

        #[test]
        fn every_repaired_name_is_taken(name in "[aB1._é -]{0,8}(a{45,60}|[a.]{250})?") {
            for kind in KINDS {
                let repaired = default_name(kind.name, &name);
                prop_assert!(repaired == name || name_warning(kind.name, &repaired).is_none(), "{repaired}");
                prop_assert!(Syntax::of(kind.name).takes(&repaired));
            }
        }
    }
}
