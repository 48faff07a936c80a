//! Changed connections, gathered into few sentences.
//!
//! Each change has a subject: its destination, unless the manifests tell more of its source. The changes of one
//! subject on the same ports make a sentence, and subjects with the same sentence share it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexSet;

use super::finding::{Finding, Severity};
use super::places::Places;
use super::ports::PortList;
use super::predecessors::{Predecessors, holds_most};
use super::words::{cause, list};
use crate::connectivity::addresses::{AddressSet, INTERNET, Span};
use crate::connectivity::diff::{Cause, Change, Comparison};
use crate::connectivity::doubt::Doubt;
use crate::connectivity::exposure::{Party, Term};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verb {
    /// The subject may be reached.
    Opens,
    /// The subject may reach what is not in the manifests.
    Lets,
    /// Ports that allowed some requests allow all.
    Lifts,
    /// The same ports allow other requests.
    Alters,
    /// A workload may no longer reach the subject.
    Cuts,
    /// Something else may no longer reach it.
    Closes,
    /// The subject may no longer reach what is not in the manifests.
    Stops,
}

/// What the changes of one sentence have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shape<'a> {
    verb: Verb,
    /// Whether the subject is the source.
    is_outward: bool,
    /// A position in [`PortLists`].
    ports: usize,
    depends_on: &'a [Doubt],
    condition: Option<&'a str>,
    is_subject_new: bool,
    /// The subject was there before, or may replace a workload that was less open.
    may_lose_protection: bool,
    /// An Ingress or a route leads to these ports, and its controller may be among the pods that lose them.
    may_cut_entrance: bool,
}

type Ends<'a> = BTreeSet<(Party, &'a str)>;

/// Many changes have the same ports.
#[derive(Default)]
struct PortLists<'a> {
    all: IndexSet<PortList<'a>>,
    by_text: HashMap<[&'a str; 2], [usize; 3]>,
}

impl<'a> PortLists<'a> {
    /// Those that a change opens, those that it closes, and those that it leaves open.
    fn of(&mut self, change: &'a Change) -> [usize; 3] {
        let texts = [&*change.before, &*change.after];
        *self.by_text.entry(texts).or_insert_with(|| {
            let [old, new] = [0, 1].map(|side| PortList::new(change.ports[side].clone(), texts[side]));
            [new.without(&old), old.without(&new), new].map(|it| self.all.insert_full(it).0)
        })
    }
}

pub fn findings(places: &Places<'_>, comparison: &Comparison) -> Vec<Finding> {
    let mut ports = PortLists::default();
    let predecessors = Predecessors::new(places, comparison);
    let mut by_subject = BTreeMap::<_, Ends<'_>>::new();
    let mut causes = BTreeMap::new();
    for change in comparison.connections.iter().chain(&comparison.exposures) {
        for (shape, subject, other) in shapes_of(change, places, &predecessors, &mut ports) {
            by_subject.entry((shape, subject)).or_default().insert(other);
            causes.extend(cause_of(change, shape.verb).map(|it| ((shape, subject, other), it)));
        }
    }
    drop_implied(&mut by_subject, &ports);

    // Workloads that all gain or lose one another differ only in that none is its own peer.
    let mut circles = BTreeMap::<_, Vec<_>>::new();
    for ((shape, subject), mut others) in by_subject {
        if others.iter().any(|it| it.0 == Party::Workload) {
            others.insert((Party::Workload, subject));
        }
        circles.entry((shape, others)).or_default().push(subject);
    }
    let mut sentences = BTreeMap::<_, Vec<_>>::new();
    for ((shape, mut others), subjects) in circles {
        if let [only] = subjects[..] {
            others.remove(&(Party::Workload, only));
        }
        sentences.entry((shape, others)).or_default().extend(subjects);
    }
    sentences
        .into_iter()
        .map(|((shape, others), mut subjects)| {
            subjects.sort_unstable_by_key(|id| (!places.is_workload(id), *id));
            let mut keys = subjects.iter().flat_map(|id| others.iter().map(move |it| (shape, *id, *it)));
            let edited = keys.find_map(|it| causes.get(&it).copied());
            finding(shape, &ports.all[shape.ports], &subjects, &others, places, edited)
        })
        .collect()
}

fn cause_of(change: &Change, verb: Verb) -> Option<&Cause> {
    change.causes.as_ref()?[usize::from(verb > Verb::Alters)].as_ref()
}

/// How closely the manifests describe an end.
fn nearness(party: Party) -> u8 {
    match party {
        Party::Workload => 3,
        Party::Pods | Party::PodsEverywhere => 2,
        Party::AnyPod => 1,
        _ => 0,
    }
}

fn shapes_of<'a>(
    change: &'a Change,
    places: &Places<'_>,
    predecessors: &Predecessors<'_>,
    lists: &mut PortLists<'a>,
) -> Vec<(Shape<'a>, &'a str, (Party, &'a str))> {
    let [from, to] = [(change.parties[0], &*change.from), (change.parties[1], &*change.to)];
    // That a workload is deleted is said once.
    if [from, to].iter().any(|it| it.0 == Party::Workload && !places.is_workload(it.1)) {
        return Vec::new();
    }
    let is_outward = nearness(from.0) > nearness(to.0);
    let ((party, subject), other) = if is_outward { (from, to) } else { (to, from) };
    let verbs = match (is_outward, other.0) {
        (true, _) => [Verb::Lets, Verb::Stops],
        (_, Party::Workload) => [Verb::Opens, Verb::Cuts],
        _ => [Verb::Opens, Verb::Closes],
    };
    let [opened, closed, open] = lists.of(change);
    let mut effects =
        Vec::from_iter(verbs.into_iter().zip([opened, closed]).filter(|it| !lists.all[it.1].is_empty()));
    let lifted = change.unlimited.as_ref().map(|it| &it[1]).filter(|it| !it.is_empty());
    let lifted = lifted.map(|it| lists.all.insert_full(PortList::new(it.clone(), "")).0);
    if effects.is_empty() && lifted != Some(open) {
        effects.push((Verb::Alters, open));
    }
    let is_subject_new = party == Party::Workload && places.is_new(subject);
    let may_lose_protection =
        !is_subject_new || predecessors.were_closed(subject, is_outward, other.0, &change.ports[1]);
    let shape = |verb, ports| Shape {
        verb,
        is_outward,
        ports,
        depends_on: &change.depends_on,
        // Any other condition only repeats the doubt.
        condition: change.condition.as_deref().filter(|_| change.depends_on.contains(&Doubt::Request)),
        is_subject_new,
        may_lose_protection,
        may_cut_entrance: verb == Verb::Closes
            && matches!(other.0, Party::Pods | Party::PodsEverywhere)
            && places.serves(subject, &change.ports[0].without(&change.ports[1])),
    };
    let lifted = lifted.map(|it| Shape { depends_on: &[], condition: None, ..shape(Verb::Lifts, it) });
    let shapes = effects.into_iter().map(|(verb, ports)| shape(verb, ports)).chain(lifted);
    shapes.map(|it| (it, subject, other)).collect()
}

/// What is opened to every pod, or to all of a namespace, need not be said to be open to some of them.
fn drop_implied<'a>(by_subject: &mut BTreeMap<(Shape<'a>, &'a str), Ends<'a>>, lists: &PortLists<'_>) {
    let mut widest = HashMap::<_, Vec<_>>::new();
    for ((shape, subject), others) in by_subject.iter().filter(|it| it.0.0.verb <= Verb::Lets) {
        for (party, id) in others.iter().filter(|it| matches!(it.0, Party::AnyPod | Party::Pods)) {
            let pods = (*party == Party::Pods).then(|| (*id).to_owned());
            widest.entry((shape.verb as u8, *subject, pods)).or_default().push(*shape);
        }
    }
    by_subject.retain(|(shape, subject), others| {
        let is_implied = |pods: Option<String>| {
            widest.get(&(shape.verb as u8, *subject, pods)).into_iter().flatten().any(|wide| {
                lists.all[shape.ports].without(&lists.all[wide.ports]).is_empty()
                    && (wide.depends_on.is_empty() || wide.depends_on == shape.depends_on)
            })
        };
        let is_open_to_all = is_implied(None);
        others.retain(|&(party, id)| match party {
            Party::Workload => {
                !is_open_to_all
                    && !is_implied(id.split('/').next().map(|it| Term::in_namespace(it).to_string()))
            }
            Party::Pods | Party::PodsEverywhere => !is_open_to_all,
            _ => true,
        });
        !others.is_empty()
    });
}

fn finding(
    shape: Shape<'_>,
    ports: &PortList<'_>,
    subjects: &[&str],
    others: &Ends<'_>,
    places: &Places<'_>,
    edited: Option<&Cause>,
) -> Finding {
    let Shape { verb, is_outward, depends_on, .. } = shape;
    let spans =
        others.iter().filter_map(|it| if let Party::Addresses(span) = it.0 { Some(span) } else { None });
    let addresses = AddressSet::from_iter(spans);
    let covered = Vec::from_iter(INTERNET.into_iter().filter(|it| holds_most(&addresses, *it)));
    let (has_internet, has_any_pod) = (!covered.is_empty(), others.iter().any(|it| it.0 == Party::AnyPod));

    // The widest come first, since a long list is cut short.
    let mut names = Vec::from_iter(has_internet.then(|| "the internet".to_owned()));
    names.extend(has_any_pod.then(|| "every namespace".to_owned()));
    let is_apart = |span: &&Span| covered.iter().all(|it| it.first.is_ipv4() != span.first.is_ipv4());
    names.extend(addresses.spans().iter().filter(is_apart).map(|it| it.short_name()));
    let is_outsider = |party| !matches!(party, Party::Workload | Party::AnyPod | Party::Addresses(_));
    names.extend(others.iter().filter(|it| is_outsider(it.0)).map(|it| it.1.to_owned()));
    let workloads = Vec::from_iter(others.iter().filter(|it| it.0 == Party::Workload).map(|it| it.1));
    names.extend(workloads.iter().map(|it| places.name(it).to_owned()));

    let own = list(&Vec::from_iter(subjects.iter().map(|it| places.name(it))));
    let is_mutual = workloads == subjects && names.len() == subjects.len();
    let mut message = sentence(
        shape,
        ports,
        &own,
        &if is_mutual { "one another".to_owned() } else { list(&names) },
        matches!(subjects[..], [only] if places.is_workload(only)),
    );
    if !depends_on.is_empty() {
        message +=
            &format!("; it depends on {}", list(&Vec::from_iter(depends_on.iter().map(|it| cause(*it)))));
    }
    if let Some(condition) = shape.condition {
        message += &format!(" ({condition})");
    }

    if shape.may_cut_entrance {
        message += "; that may cut off an Ingress or a route";
    }

    let is_wide = has_internet || has_any_pod || others.iter().any(|it| it.0 == Party::PodsEverywhere);
    let severity = match verb {
        Verb::Opens | Verb::Lifts if is_wide && !is_outward && shape.may_lose_protection => Severity::High,
        Verb::Lets | Verb::Lifts if has_internet && shape.may_lose_protection => Severity::High,
        Verb::Opens | Verb::Lets | Verb::Lifts | Verb::Alters | Verb::Cuts => Severity::Medium,
        Verb::Closes if shape.may_cut_entrance => Severity::Medium,
        Verb::Closes | Verb::Stops => Severity::Low,
    };
    let rule = if verb <= Verb::Alters { "opens" } else { "closes" };
    Finding {
        depends: !depends_on.is_empty(),
        subjects: subjects.iter().map(|it| (*it).to_owned()).collect(),
        peers: others.iter().map(|it| it.1.to_owned()).collect(),
        ports: Some(ports.phrase()),
        is_former: edited.is_some_and(|it| it.is_gone),
        ..Finding::new(severity, rule, message, edited.map(|it| &it.origin))
    }
}

fn sentence(
    shape: Shape<'_>,
    ports: &PortList<'_>,
    own: &str,
    others: &str,
    is_one_workload: bool,
) -> String {
    let (own, on) = match ports.only().filter(|_| is_one_workload && !shape.is_outward) {
        Some(port) => (format!("{own}:{port}"), String::new()),
        None => (own.to_owned(), format!(" on {}", ports.phrase())),
    };
    let own = if shape.is_subject_new { format!("the new {own}") } else { own };
    let (verb, rest) = match shape.verb {
        Verb::Opens => ("open", format!("{own} to {others}")),
        Verb::Lets => ("let", format!("{own} reach {others}")),
        Verb::Lifts if shape.is_outward => ("lift", format!("the limit on requests from {own} to {others}")),
        Verb::Lifts => ("lift", format!("the limit on requests from {others} to {own}")),
        Verb::Alters if shape.is_outward => ("change", format!("the traffic allowed from {own} to {others}")),
        Verb::Alters => ("change", format!("the traffic allowed from {others} to {own}")),
        Verb::Cuts if others == "one another" => ("cut", format!("{own} off from {others}")),
        Verb::Cuts => ("cut", format!("{others} off from {own}")),
        Verb::Closes => ("close", format!("{own} to {others}")),
        Verb::Stops => ("stop", format!("{own} from reaching {others}")),
    };
    if shape.depends_on.is_empty() { format!("{verb}s {rest}{on}") } else { format!("may {verb} {rest}{on}") }
}
