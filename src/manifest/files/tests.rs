use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::harness::{assert_says, keys, outcome};
use crate::json::merged;

fn folder_of(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn data(request: Value) -> Result<Value> {
    outcome(data_with_files, merged(json!({ "isSecret": false }), request))
}

#[test]
fn text_stays_as_it_is_and_other_bytes_go_into_base64() {
    let text = "\u{feff}é\r\n";
    let folder =
        folder_of(&[("z.txt", text.as_bytes()), ("empty", b""), ("latin", b"\xe9"), ("wide", b"a\0")]);
    let made = data(json!({ "folder": folder.path(), "text": { "own": "1" } })).unwrap();
    assert_eq!(keys(&made["text"]), ["own", "empty", "z.txt"]);
    assert_eq!(
        json!([made["text"]["z.txt"], made["encoded"]]),
        json!([text, { "latin": "6Q==", "wide": "YQA=" }])
    );

    let secret = data(json!({ "isSecret": true, "files": [folder.path().join("empty")] })).unwrap();
    assert_eq!(secret, json!({ "encoded": { "empty": "" }, "warnings": [] }));
}

#[test]
fn hidden_files_are_taken_only_by_name_and_a_subfolder_is_warned_of() {
    let folder =
        folder_of(&[("a", b""), (".env", b"1"), (".git/config", b""), ("Thumbs.db", b""), ("more/b", b"")]);
    let made = data(json!({ "folder": folder.path() })).unwrap();
    assert_eq!(keys(&made["text"]), ["a"]);
    assert_says(made["warnings"][0].as_str().unwrap(), r#"folder["more"]: is left out"#);

    let hidden = folder.path().join(".env");
    assert_eq!(data(json!({ "files": [hidden] })).unwrap()["text"], json!({ ".env": "1" }));
    assert_eq!(
        data(json!({ "files": { "env": hidden, "none": null } })).unwrap()["text"],
        json!({ "env": "1" })
    );
    let only_hidden = folder_of(&[(".env", b"")]);
    assert_says(data(json!({ "folder": only_hidden.path() })).unwrap_err(), "folder: has no files");
}

#[test]
fn a_key_is_valid_and_given_once() {
    let folder = folder_of(&[("one/a", b""), ("two/a", b""), ("odd/a b", b"")]);
    let [one, two, odd] = ["one", "two", "odd"].map(|name| folder.path().join(name));
    for (request, fault) in [
        (json!({ "files": [one.join("a"), two.join("a")] }), r#"files[1]: the key "a" is given twice"#),
        (json!({ "files": [one.join("a")], "folder": two }), "is given twice"),
        (json!({ "folder": one, "encoded": { "a": "" } }), "is given twice"),
        (json!({ "folder": odd }), r#"folder["a b"]: a key takes only"#),
        (json!({ "files": { "..a": one.join("a") } }), "files: a key takes only"),
        (json!({ "files": [one] }), "files[0]: is not a regular file"),
        (json!({ "folder": one.join("a") }), "folder: cannot be read"),
        (json!({ "files": "a" }), "files: expected an array of paths"),
    ] {
        assert_says(data(request).unwrap_err(), fault);
    }
}

#[test]
fn all_the_values_together_may_have_one_mebibyte() {
    let folder = folder_of(&[("a", &vec![b'a'; (1 << 20) - 1]), ("b", b"b")]);
    assert!(data(json!({ "folder": folder.path() })).is_ok());
    let error = data(json!({ "folder": folder.path(), "text": { "c": "c" } })).unwrap_err();
    assert_eq!(error.code(), ErrorCode::LimitExceeded);
}

#[test]
fn content_in_the_place_of_a_path_is_not_shown() {
    for request in [
        json!({ "files": ["made-up"] }),
        json!({ "files": { "password": "made-up" } }),
        json!({ "files": { "made-up\n": "password" } }),
        json!({ "files": ["made-up\0"] }),
        json!({ "folder": "made-up" }),
    ] {
        assert!(!data(request).unwrap_err().to_string().contains("made-up"));
    }
}

#[cfg(unix)]
#[test]
fn a_folder_follows_only_links_that_stay_in_it_and_takes_no_special_file() {
    use std::os::unix::fs::symlink;

    let root = folder_of(&[("mounted/..data/a", b"1"), ("outside", b"2")]);
    let folder = root.path().join("mounted");
    symlink("..data/a", folder.join("a")).unwrap();
    assert_eq!(data(json!({ "folder": folder })).unwrap()["text"], json!({ "a": "1" }));

    symlink("../outside", folder.join("b")).unwrap();
    assert_says(data(json!({ "folder": folder })).unwrap_err(), "leads out of the folder");
    assert_eq!(data(json!({ "files": [folder.join("b")] })).unwrap()["text"], json!({ "b": "2" }));

    let socket = root.path().join("s");
    let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    assert_says(data(json!({ "files": [socket] })).unwrap_err(), "is not a regular file");
}
