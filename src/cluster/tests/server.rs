//! An API server on loopback that gives one answer to every request.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use crate::cluster::{Caller, Connection, DEFAULT_TIMEOUT, Variables};

/// It stops with the runtime of its test.
pub struct Server {
    pub connection: Connection,
    heads: Arc<Mutex<Vec<String>>>,
}

/// A connection by a kubeconfig with this cluster and this user.
pub fn connection(cluster: &Value, user: &Value) -> Connection {
    let kubeconfig = json!({
        "clusters": [{ "name": "test", "cluster": cluster }],
        "users": [{ "name": "test", "user": user }],
        "contexts": [{ "name": "test", "context": { "cluster": "test", "user": "test" } }],
        "current-context": "test",
    });
    Connection::new(&kubeconfig.to_string(), Caller { timeout: DEFAULT_TIMEOUT, variables: Variables::new() })
}

impl Server {
    pub async fn answering(status: u16, body: Value) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let heads = Arc::<Mutex<Vec<String>>>::default();
        let (seen, body) = (Arc::clone(&heads), body.to_string());
        let response = format!(
            "HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (mut stream, mut head) = (BufReader::new(stream), String::new());
                while stream.read_line(&mut head).await.unwrap() > "\r\n".len() {}
                seen.lock().push(head);
                stream.write_all(response.as_bytes()).await.unwrap();
            }
        });
        Self { connection: connection(&json!({ "server": url }), &json!({})), heads }
    }

    /// The request line and the headers of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.heads.lock().clone()
    }
}
