//! From the text of a kubeconfig to kube's settings for its current context, read as kubectl reads it.
//!
//! kube's own conversion fails on a `NO_PROXY` that kubectl accepts, even where no proxy is needed.

use http::Uri;
use kube::Config;
use kube::config::{AuthInfo, Cluster, ExecAuthCluster, Kubeconfig};
use serde_json::{Value, json};

use super::credentials::without_credentials;
use super::failure::{BAD_AUTHORITY, invalid_kubeconfig, invalid_server};
use super::proxy::proxy_for;
use super::variables::Variables;
use crate::error::quote;
use crate::names::sha256_hex;
use crate::{ErrorCode, Result, json};

/// The settings of the current context. Its user's token file or plugin is yet to be asked. This blocks.
pub fn client_config(text: &str, variables: &Variables) -> Result<Config> {
    let (cluster, user) = current(read_kubeconfig(text)?)?;
    let server: Uri =
        cluster.server.as_deref().and_then(|url| url.parse().ok()).ok_or_else(invalid_server)?;
    let proxy = proxy_for(&server, cluster.proxy_url.as_deref(), variables)?;

    let mut config = Config::new(server);
    if config.cluster_url.scheme_str() == Some("https") {
        config.auth_info = user;
        secure(&mut config, &cluster)?;
    } else {
        config.auth_info = without_credentials(user);
        if proxy.is_some() {
            config.cluster_url = with_http_port(config.cluster_url);
        }
    }
    config.proxy_url = proxy;
    config.disable_compression = cluster.disable_compression.unwrap_or(false);
    // kube retries a 503 for minutes, and a 500 or a 502 never.
    config.default_retry = false;
    // They would cut a port-forward that is idle or slow. Sessions and watches have deadlines of their own.
    (config.connect_timeout, config.read_timeout, config.write_timeout) = (None, None, None);
    Ok(config)
}

/// A digest of the current context's server and authority.
pub fn address_of(text: &str) -> Option<String> {
    // Stacks store it, so it is of the fields as they are written.
    let kubeconfig = json::from_value(json::without_nulls_anywhere(crate::yaml::read(text).ok()?)).ok()?;
    let (Cluster { server, certificate_authority_data, .. }, _) = current(kubeconfig).ok()?;
    Some(sha256_hex(&json!([server, certificate_authority_data]).to_string())[..12].to_owned())
}

fn read_kubeconfig(text: &str) -> Result<Kubeconfig> {
    let read = || {
        // `exportConfig()` writes `null` for absent fields, and kube does not accept that for all of them.
        let mut document = json::without_nulls_anywhere(crate::yaml::read(text)?);
        for (list, body) in [("clusters", "/cluster"), ("users", "/user"), ("users", "/user/exec")] {
            let entries = document.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
            entries.filter_map(|entry| entry.pointer_mut(body)).for_each(read_as_go);
        }
        json::from_value(document)
    };
    read().map_err(|error| ErrorCode::InvalidKubeconfig.error(format!("kubeconfig: {error}")))
}

/// To Go, an empty field is an absent one, and base64 may be wrapped.
pub fn read_as_go(record: &mut Value) {
    let Some(fields) = record.as_object_mut() else { return };
    fields.retain(|key, value| {
        let Value::String(text) = value else { return true };
        if key.ends_with("-data") {
            text.retain(|it| !matches!(it, '\r' | '\n'));
        }
        !text.is_empty()
    });
}

/// The cluster and the user of the current context.
fn current(kubeconfig: Kubeconfig) -> Result<(Cluster, AuthInfo)> {
    let Kubeconfig { current_context, contexts, clusters, auth_infos, .. } = kubeconfig;
    let missing = |kind: &str, name: &str| invalid_kubeconfig(format!("has no {kind} named {}", quote(name)));
    let name = current_context
        .ok_or_else(|| invalid_kubeconfig("has no current-context; set it to the context to use"))?;
    let context = contexts.into_iter().find(|it| it.name == name).and_then(|it| it.context);
    let context = context.ok_or_else(|| missing("context", &name))?;
    let cluster = clusters.into_iter().find(|it| it.name == context.cluster).and_then(|it| it.cluster);
    let user = auth_infos.into_iter().find(|it| Some(&it.name) == context.user.as_ref());
    Ok((
        cluster.ok_or_else(|| missing("cluster", &context.cluster))?,
        user.and_then(|it| it.auth_info).unwrap_or_default(),
    ))
}

/// Says how the server is verified, to the client and to a plugin that asks.
fn secure(config: &mut Config, cluster: &Cluster) -> Result<()> {
    let loaded = ExecAuthCluster::try_from(cluster).map_err(|_| invalid_kubeconfig(BAD_AUTHORITY))?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or(false);
    config.tls_server_name.clone_from(&cluster.tls_server_name);
    if let Some(authority) = &loaded.certificate_authority_data {
        if config.accept_invalid_certs {
            return Err(invalid_kubeconfig(
                "the cluster has both a certificate authority and insecure-skip-tls-verify; remove one",
            ));
        }
        let blocks = pem::parse_many(authority).map_err(|_| invalid_kubeconfig(BAD_AUTHORITY))?;
        let certificates = blocks.into_iter().filter(|block| block.tag() == "CERTIFICATE");
        config.root_cert = Some(certificates.map(pem::Pem::into_contents).collect());
    }
    if let Some(plugin) = &mut config.auth_info.exec {
        plugin.cluster = plugin.provide_cluster_info.then_some(loaded);
    }
    Ok(())
}

/// A proxy's tunnel leads to port 443 unless the URL names another.
fn with_http_port(server: Uri) -> Uri {
    let (Some(host), None) = (server.host(), server.port_u16()) else { return server };
    format!("http://{host}:80{}", server.path()).parse().unwrap_or(server)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kubeconfig(cluster: &Value) -> String {
        let contexts = json!([{ "name": "a", "context": { "cluster": "a" } }]);
        json!({ "clusters": [{ "name": "a", "cluster": cluster }], "contexts": contexts, "current-context": "a" })
            .to_string()
    }

    #[test]
    fn a_tunnel_to_a_plain_server_leads_to_port_80() {
        let text = kubeconfig(&json!({ "server": "http://a.test/k8s", "proxy-url": "http://proxy.test" }));
        assert_eq!(client_config(&text, &Variables::new()).unwrap().cluster_url, "http://a.test:80/k8s");
    }

    #[test]
    fn the_address_is_of_the_fields_as_they_are_written() {
        let text = kubeconfig(&json!({ "server": "https://a.test", "certificate-authority-data": "YQ==\n" }));
        assert_eq!(address_of(&text).unwrap(), sha256_hex(r#"["https://a.test","YQ==\n"]"#)[..12]);
    }
}
