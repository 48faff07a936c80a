use serde_json::{Value, json};

use super::server::{Server, connection};
use crate::cluster::{Collection, Reader};
use crate::harness::{assert_says, column};
use crate::json::{from_value, to_value};
use crate::{ErrorCode, Result};

fn collection(api_version: &str, kind: &str, namespace: Option<&str>) -> Collection {
    from_value(json!({ "apiVersion": api_version, "kind": kind, "namespace": namespace })).unwrap()
}

fn secrets() -> Collection {
    collection("v1", "Secret", Some("app"))
}

async fn get(server: &Server, at: Collection, name: &str) -> Result<Value> {
    Reader::new(server.connection.clone()).get(at, name.to_owned()).await.map(to_value)
}

async fn renamed(server: &Server, at: Collection) -> Value {
    to_value(Reader::new(server.connection.clone()).renamed(at).await.unwrap())
}

#[tokio::test]
async fn an_object_is_found_with_whether_pulumi_wrote_it() {
    for (manager, is_from_pulumi) in [("pulumi-kubernetes-1a2b", true), ("kubectl", false)] {
        let metadata = json!({ "name": "web", "managedFields": [{ "manager": manager }] });
        let object = json!({ "metadata": metadata, "spec": { "replicas": 2 } });
        let server = Server::answering(200, object.clone()).await;
        assert_eq!(
            get(&server, collection("apps/v1", "Deployment", Some("app")), "web").await.unwrap(),
            json!({ "found": object, "isFromPulumi": is_from_pulumi, "isForbidden": false })
        );
        assert_says(&server.requests()[0], "GET /apis/apps/v1/namespaces/app/deployments/web");
    }
}

#[tokio::test]
async fn of_a_secret_only_the_metadata_is_asked_for() {
    let server =
        Server::answering(200, json!({ "metadata": { "name": "db" }, "data": { "a": "Yg==" } })).await;
    assert_eq!(
        get(&server, secrets(), "db").await.unwrap()["found"],
        json!({ "metadata": { "name": "db" } })
    );
    assert_says(&server.requests()[0], "PartialObjectMetadata");
}

#[tokio::test]
async fn absent_forbidden_and_failed_are_three_answers() {
    let after = async |status| get(&Server::answering(status, json!({})).await, secrets(), "db").await;
    assert_eq!(after(404).await.unwrap(), json!({ "isFromPulumi": false, "isForbidden": false }));
    assert_eq!(after(403).await.unwrap(), json!({ "isFromPulumi": false, "isForbidden": true }));
    let error = after(401).await.unwrap_err();
    assert_eq!(error.code(), ErrorCode::ClusterRequestFailed);
    assert_says(error, "cannot get secrets");
}

#[tokio::test]
async fn an_object_that_is_being_deleted_is_not_found() {
    let leaving = json!({ "metadata": { "name": "old", "deletionTimestamp": "2026-01-01T00:00:00Z" } });
    let server = Server::answering(200, leaving.clone()).await;
    assert_eq!(get(&server, secrets(), "old").await.unwrap()["found"], Value::Null);

    let list = json!({ "metadata": {}, "items": [leaving, { "metadata": { "name": "kept" } }] });
    let server = Server::answering(200, list).await;
    let listed = renamed(&server, collection("v1", "Namespace", None)).await;
    assert_eq!(column(&listed["found"], "/name"), json!(["kept"]));
    assert_says(&server.requests()[0], "labelSelector=highstate.io%2Frenamed-to");
}

#[tokio::test]
async fn a_name_that_would_lead_to_another_url_is_not_sent() {
    let server = Server::answering(200, json!({})).await;
    for name in ["..", "a/../b", "a?watch=1", "a%2Fb", ""] {
        assert_eq!(get(&server, secrets(), name).await.unwrap()["found"], Value::Null);
        assert_eq!(renamed(&server, collection("v1", "Secret", Some(name))).await["found"], Value::Null);
    }
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn the_address_follows_the_server_and_its_authority_and_not_the_user() {
    let address = |cluster, token| connection(&cluster, &json!({ "token": token })).address().unwrap();
    let server = "https://127.0.0.1:1";
    let first = address(json!({ "server": server }), "a");
    assert_eq!(first, address(json!({ "server": server }), "b"));
    assert_ne!(first, address(json!({ "server": "https://127.0.0.1:10" }), "a"));
    assert_ne!(first, address(json!({ "server": server, "certificate-authority-data": "YQ==" }), "a"));
}
