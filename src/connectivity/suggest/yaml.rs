//! A draft as NetworkPolicy manifests. No library writes YAML with comments.

use std::collections::{BTreeSet, HashSet};
use std::io::Write;

use ipnet::IpNet;

use super::draft::{Draft, Other, Port};
use super::scan::is_among;
use super::selector::{Selector, is_literal};
use super::text::{Comments, new_name, quoted};
use crate::connectivity::format::output::{Output, Written};
use crate::connectivity::peers::NAME_LABEL;
use crate::connectivity::policy::Direction;
use crate::connectivity::ports::Protocol;

pub fn write(out: &mut Output<'_>, draft: &Draft<'_>) -> Written {
    Comments("#").heading(out, draft)?;
    let mut taken: HashSet<_> = draft.model.inventory.policies.iter().map(|it| it.name.clone()).collect();
    for workload in draft.workloads.iter().filter(|it| it.has_policy()) {
        let Some(selector) = &workload.selector else { continue };
        let home = &workload.key.namespace;
        let name = new_name(&mut taken, &format!("{home}/"), &workload.key.name);
        let directions = Direction::BOTH.into_iter().filter(|it| workload.is_drafted[*it as usize]);
        let types = Vec::from_iter(directions.clone().map(|it| ["Ingress", "Egress"][it as usize]));

        writeln!(out, "---")?;
        Comments("#").doubts(out, workload)?;
        writeln!(out, "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy")?;
        writeln!(out, "metadata:\n  name: {}\n  namespace: {}\nspec:", scalar(&name), scalar(home))?;
        write_selector(out, "  podSelector", selector)?;
        writeln!(out, "  policyTypes: [{}]", types.join(", "))?;
        for direction in directions {
            let (rules, is_egress) = (&workload.rules[direction as usize], direction == Direction::Egress);
            writeln!(
                out,
                "  {}:{}",
                direction.name(),
                if rules.is_empty() && !is_egress { " []" } else { "" }
            )?;
            for (other, rule) in rules {
                Comments("    #").evidence(out, &rule.evidence)?;
                write_rule(out, draft, home, direction, other, &rule.ports)?;
            }
            if is_egress {
                write_dns(out, draft, home)?;
            }
        }
    }
    Ok(())
}

fn write_dns(out: &mut Output<'_>, draft: &Draft<'_>, home: &str) -> Written {
    let dns = draft.model.inventory.dns.clone().unwrap_or_default();
    let on = |port| BTreeSet::from([Protocol::TCP, Protocol::UDP].map(|it| Port::Number(it, port)));
    let selector = Selector { labels: dns.least_labels(), ..Selector::default() };
    let pods = Other::Pods(dns.namespace.clone(), selector);
    Comments("    #").line(out, "the cluster's DNS")?;
    write_rule(out, draft, home, Direction::Egress, &pods, &on(dns.port.get()))?;
    for address in dns.addresses.iter().filter_map(|it| it.parse::<IpNet>().ok()) {
        write_rule(out, draft, home, Direction::Egress, &Other::Address(address.addr()), &on(53))?;
    }
    Ok(())
}

fn write_rule(
    out: &mut Output<'_>,
    draft: &Draft<'_>,
    home: &str,
    direction: Direction,
    other: &Other,
    ports: &BTreeSet<Port>,
) -> Written {
    if *other == Other::Anyone {
        writeln!(out, "    - ports:")?;
    } else {
        writeln!(out, "    - {}:", ["from", "to"][direction as usize])?;
        match other {
            Other::Workload(at) => {
                let workload = &draft.workloads[*at];
                write_pods(
                    out,
                    home,
                    &workload.key.namespace,
                    workload.selector.as_ref().expect("it has a rule"),
                )?;
            }
            Other::Pods(namespace, selector) => write_pods(out, home, namespace, selector)?,
            Other::Address(address) => {
                writeln!(out, "        - ipBlock: {{ cidr: \"{}\" }}", IpNet::from(*address))?
            }
            Other::Anyone => {}
        }
        writeln!(out, "      ports:")?;
    }
    for port in ports {
        let (protocol, port) = match port {
            Port::Number(protocol, number) => (protocol, number.to_string()),
            Port::Name(protocol, name) => (protocol, scalar(name)),
        };
        writeln!(out, "        - {{ port: {port}, protocol: {} }}", protocol.name())?;
    }
    Ok(())
}

fn write_pods(out: &mut Output<'_>, home: &str, namespace: &str, selector: &Selector) -> Written {
    write_selector(out, "        - podSelector", selector)?;
    if namespace != home {
        let labels = [(NAME_LABEL.to_owned(), namespace.to_owned())].into();
        write_selector(out, "          namespaceSelector", &Selector { labels, ..Selector::default() })?;
    }
    Ok(())
}

/// `start` is the line up to its colon.
fn write_selector(out: &mut Output<'_>, start: &str, Selector { labels, except }: &Selector) -> Written {
    let indent = " ".repeat(start.len() - start.trim_start_matches([' ', '-']).len() + 2);
    let labels =
        Vec::from_iter(labels.iter().map(|(key, value)| format!("{}: {}", scalar(key), scalar(value))));
    writeln!(out, "{start}:\n{indent}matchLabels: {{ {} }}", labels.join(", "))?;
    if !except.is_empty() {
        writeln!(out, "{indent}matchExpressions:")?;
    }
    for (key, values) in except {
        let values = Vec::from_iter(values.iter().map(|it| scalar(it))).join(", ");
        writeln!(out, "{indent}  - {{ key: {}, operator: NotIn, values: [{values}] }}", scalar(key))?;
    }
    Ok(())
}

/// Without quotes only where every version of YAML reads a string.
fn scalar(text: &str) -> String {
    let is_word = text.starts_with(|it: char| it.is_ascii_alphabetic()) && is_literal(text);
    let is_typed = is_among(&text.to_ascii_lowercase(), "false n no null off on true y yes");
    if is_word && !is_typed { text.to_owned() } else { quoted(text) }
}
