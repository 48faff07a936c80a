use serde_json::{Value, json};

use crate::entity::{forwarded_service, service_endpoints};
use crate::harness::{answer, assert_says, column};
use crate::json::{items, merged};

fn endpoints(spec: Value, more: Value) -> Value {
    let service = json!({
        "cluster": { "id": "c1", "name": "main", "endpoints": ["192.0.2.1"] },
        "metadata": { "name": "db", "namespace": "app" },
        "spec": spec,
    });
    answer(service_endpoints, merged(service, more))
}

fn texts(spec: Value, more: Value) -> Value {
    column(&endpoints(spec, more), "/$meta/identity")
}

fn balanced(ingress: Value) -> Value {
    json!({ "status": { "loadBalancer": { "ingress": ingress } } })
}

const NAME: &str = "tcp://db.app.svc.cluster.local:80";

#[test]
fn hosts_run_from_the_inside_out_each_on_the_port_where_it_listens() {
    let spec = json!({
        "type": "LoadBalancer", "clusterIPs": ["10.96.0.1"], "externalIPs": ["203.0.113.1"],
        "ports": [{ "port": 80, "nodePort": 30080 }],
    });
    let all = endpoints(spec, balanced(json!([{ "ip": "203.0.113.2" }])));
    assert_eq!(
        column(&all, "/$meta/identity"),
        json!([
            "tcp://10.96.0.1:80",
            NAME,
            "tcp://203.0.113.1:30080",
            "tcp://192.0.2.1:30080",
            "tcp://203.0.113.2:80"
        ])
    );
    assert_eq!(column(&all, "/metadata/k8s.service/isInternal"), json!([true, true, false, false, false]));
}

#[test]
fn a_headless_or_external_name_service_has_only_its_name() {
    for spec in
        [json!({ "clusterIPs": ["None"], "externalIPs": ["203.0.113.1"] }), json!({ "type": "ExternalName" })]
    {
        assert_eq!(texts(merged(spec, json!({ "ports": [{ "port": 80 }] })), json!({})), json!([NAME]));
    }
}

#[test]
fn without_node_ports_the_nodes_are_left_out() {
    let spec = json!({ "type": "LoadBalancer", "externalIPs": ["203.0.113.1"], "ports": [{ "port": 80 }] });
    assert_eq!(texts(spec, json!({})), json!([NAME, "tcp://203.0.113.1:80"]));
}

#[test]
fn a_balancer_counts_by_its_address_or_else_its_name() {
    let spec = json!({ "type": "LoadBalancer", "clusterIPs": null, "ports": [{ "port": 80 }] });
    let ingress = json!([{ "ip": "203.0.113.2", "hostname": "unused" }, { "ip": "", "hostname": "lb" }, {}]);
    assert_eq!(texts(spec, balanced(ingress)), json!([NAME, "tcp://203.0.113.2:80", "tcp://lb:80"]));
}

#[test]
fn tcp_and_udp_share_a_port_and_sctp_is_skipped() {
    let ports = ["UDP", "SCTP", "TCP"].map(|protocol| json!({ "port": 53, "protocol": protocol }));
    assert_eq!(column(&endpoints(json!({ "ports": ports }), json!({})), "/protocol"), json!(["udp", "tcp"]));
}

#[test]
fn each_endpoint_has_the_target_of_its_own_port() {
    let ports =
        json!([{ "port": 80, "targetPort": "http" }, { "port": 81, "targetPort": 8081 }, { "port": 82 }]);
    let all = endpoints(json!({ "ports": ports }), json!({}));
    assert_eq!(column(&all, "/metadata/k8s.service/targetPort"), json!(["http", 8081, 82]));
}

#[test]
fn a_node_that_is_an_external_ip_too_appears_once() {
    let spec = json!({
        "type": "NodePort",
        "externalIPs": ["192.0.2.1"],
        "ports": [{ "port": 80, "nodePort": 30080 }],
    });
    assert_eq!(texts(spec, json!({})), json!([NAME, "tcp://192.0.2.1:30080"]));
}

#[test]
fn every_endpoint_carries_the_cluster_that_may_forward_to_it() {
    let spec = json!({ "type": "NodePort", "ports": [{ "port": 80, "nodePort": 30080 }] });
    let scoped = json!({ "id": "c1", "connectionId": "account" });
    let reference = json!({ "package": "@highstate/k8s", "data": { "cluster": scoped } });
    let all = endpoints(spec.clone(), json!({ "portForwardCluster": scoped }));
    assert_eq!(column(&all, "/implRef"), json!([reference, reference]));
    assert_eq!(column(&endpoints(spec, json!({})), "/implRef"), json!([null, null]));
}

#[test]
fn only_tcp_to_a_service_with_a_selector_in_that_cluster_is_forwarded() {
    let ports = json!([{ "port": 80 }, { "port": 53, "protocol": "UDP" }]);
    let selecting = endpoints(json!({ "selector": { "app": "db" }, "ports": ports }), json!({}));
    let [tcp, udp] = items(&selecting) else { panic!("two ports give two endpoints") };
    let (service, port) = forwarded_service(tcp, Some("c1")).unwrap();
    assert_eq!((service.name.as_str(), port.get()), ("db", 80));
    assert_says(forwarded_service(udp, None).unwrap_err(), "forwards only TCP");
    assert_says(forwarded_service(tcp, Some("c2")).unwrap_err(), r#"in the cluster "c2""#);
    let bare = endpoints(json!({ "ports": ports }), json!({}));
    assert_says(forwarded_service(&bare[0], None).unwrap_err(), "a Service with a selector");
}
