use super::*;

#[cfg(unix)]
#[test]
fn a_path_resolves_on_its_text_and_stops_at_the_root() {
    for (folder, path, resolved) in [
        ("/etc/kube", "./certs/../ca.crt", "/etc/kube/ca.crt"),
        ("/etc/kube", "/run/token", "/run/token"),
        ("/etc", "../../../token", "/token"),
        ("kube", "../../token", "../token"),
    ] {
        assert_eq!(resolve(Path::new(folder), path), Path::new(resolved));
    }
}

#[test]
fn a_path_is_shown_with_forward_slashes() {
    assert_eq!(with_slashes(&Path::new("apps").join("web.yaml")), "apps/web.yaml");
}

#[test]
fn a_credential_in_the_place_of_a_path_is_known_for_one() {
    for text in [r#" {"token":1}"#, "-----BEGIN KEY", "LS0tLS1CRUdJTg==", "eyJhbGciOi", "a: 1\nb: 2"] {
        assert!(is_content(text), "{text}");
    }
    for path in ["~/.kube/config", r"C:\kube\config", "config\n", "my config.yaml"] {
        assert!(!is_content(path), "{path}");
    }
}
