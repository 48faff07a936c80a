use super::*;
use crate::harness::assert_says;

fn find(text: &str, subresource: Option<&str>) -> Result<(String, String)> {
    let served = |group, names: [&str; 2]| Served {
        resource: ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(group, "v1", "Any"), names[0]),
        names: names.map(str::to_owned).into(),
        subresources: vec!["status".to_owned()],
    };
    find_resource(
        &[served("", ["events", "ev"]), served("events.k8s.io", ["events", "ev"])],
        text,
        subresource,
    )
}

#[test]
fn a_resource_is_found_by_any_of_its_names_in_the_first_group_that_has_it() {
    assert_eq!(find("EV", Some("status")).unwrap(), (String::new(), "events".to_owned()));
    assert_eq!(find("events.events.k8s.io", Some("*")).unwrap().0, "events.k8s.io");
}

#[test]
fn a_typo_is_refused_since_it_would_pass_for_a_denial() {
    assert_says(find("evnts", None).unwrap_err(), r#"the server has no resource "evnts""#);
    assert_says(find("events.apps", None).unwrap_err(), "the server has no resource");
    assert_says(find("events", Some("web")).unwrap_err(), "an object's name belongs in name");
}
