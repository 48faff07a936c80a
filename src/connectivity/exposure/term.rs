//! A class of pods, as conditions that all hold. A selector is one or more of them.

use std::borrow::Cow;
use std::fmt;

use super::Party;
use crate::connectivity::doubt::Enforcer;
use crate::connectivity::input::HIDDEN_SPEC;
use crate::connectivity::labels::Labels;
use crate::connectivity::peers::{NAME_LABEL, Owner, Peers, Test};
use crate::connectivity::ports::NamedPort;

/// Text that no selector mentions.
pub const FRESH: &str = "\u{1}";
/// A selector is not multiplied out into more terms than this.
const MAX_PRODUCT: usize = 256;
/// Of a term with more conditions, only some of the broader ones are looked for.
const MAX_DROPPED: usize = 5;

/// A test of one label that holds, or fails.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Literal {
    pub owner: Owner,
    pub key: String,
    pub test: Test,
    pub holds: bool,
}

/// Terms are ordered by namespace first, so that a namespace's stand-ins are a range of nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    pub namespace: Option<String>,
    pub literals: Vec<Literal>,
    pub is_on_host: bool,
    /// Without them, it has every port that a rule names.
    pub ports: Option<Vec<NamedPort>>,
}

/// The value that passes and fails just these tests and as few others as can be. The inner `None` is no label.
pub fn value_for<'a>(tests: impl Iterator<Item = (&'a Test, bool)> + Clone) -> Option<Option<Cow<'a, str>>> {
    let fits = |value: &str| tests.clone().all(|(test, holds)| test.holds(value) == holds);
    let (mut head, mut middle, mut tail, mut exists) = ("", FRESH.to_owned(), "", false);
    for (test, _) in tests.clone().filter(|it| it.1) {
        exists = true;
        match test {
            Test::In(values) => return values.iter().find(|it| fits(it)).map(|it| Some(it.into())),
            Test::StartsWith(part) if part.len() > head.len() => head = part,
            Test::EndsWith(part) if part.len() > tail.len() => tail = part,
            Test::Contains(part) => middle.extend([part, FRESH]),
            _ => {}
        }
    }
    let value = format!("{head}{middle}{tail}");
    if exists { fits(&value).then(|| Some(value.into())) } else { Some(None) }
}

impl Term {
    /// Classes that together hold every ordinary pod that `peers` may match, and seldom more.
    pub fn all_of(peers: &Peers, enforcer: Option<Enforcer>) -> Vec<Self> {
        let mut terms: Vec<_> =
            alternatives(peers, true, enforcer).into_iter().filter_map(Self::new).collect();
        // No pod outside the manifests has this label.
        terms.retain(|term| term.literals.iter().all(|it| it.key != HIDDEN_SPEC));
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// Nothing if the conditions contradict one another.
    pub fn new(mut literals: Vec<Literal>) -> Option<Self> {
        literals.sort_unstable();
        literals.dedup();
        let mut term = Self::default();
        for same in literals.chunk_by(|a, b| (a.owner, &a.key) == (b.owner, &b.key)) {
            let value = value_for(same.iter().map(|it| (&it.test, it.holds)))?;
            match value.filter(|it| !it.contains(FRESH)).map(Cow::into_owned) {
                Some(name) if same[0].owner == Owner::Namespace && same[0].key == NAME_LABEL => {
                    term.namespace = Some(name);
                }
                Some(value) => {
                    term.literals.push(Literal {
                        test: Test::In(vec![value]),
                        holds: true,
                        ..same[0].clone()
                    });
                }
                None => term.literals.extend_from_slice(same),
            }
        }
        Some(term)
    }

    pub fn in_namespace(name: &str) -> Self {
        Self { namespace: Some(name.to_owned()), ..Self::default() }
    }

    /// The same pods in one namespace, whatever its labels. Nothing if they are held to another.
    pub fn moved_to(&self, namespace: &str) -> Option<Self> {
        let literals = self.literals.iter().filter(|it| it.owner != Owner::Namespace).cloned().collect();
        self.namespace
            .as_ref()
            .is_none_or(|it| it == namespace)
            .then(|| Self { literals, ..Self::in_namespace(namespace) })
    }

    pub fn on_host() -> Self {
        Self { is_on_host: true, ..Self::default() }
    }

    /// Whether it picks pods out of one namespace by what they are called, as a rule for one workload does.
    pub fn is_specific(&self) -> bool {
        let names = |it: &Literal| match (it.owner, &it.test) {
            (Owner::Pod, Test::In(_)) => it.holds,
            (Owner::Account, Test::In(names)) => it.holds && it.key == NAME_LABEL && names[..] != ["default"],
            _ => false,
        };
        self.namespace.is_some() && self.literals.iter().any(names)
    }

    /// How far it reaches. Whoever can make a pod chooses its labels and its account, but not its namespace's.
    pub fn party(&self) -> Party {
        if self.namespace.is_some() || self.is_on_host || !self.labels(Owner::Namespace).is_empty() {
            Party::Pods
        } else if self.literals.is_empty() && self.ports.as_ref().is_none_or(Vec::is_empty) {
            Party::AnyPod
        } else {
            Party::PodsEverywhere
        }
    }

    /// The terms that have only some of its conditions.
    pub fn broader(&self) -> Vec<Self> {
        let count = self.literals.len().min(MAX_DROPPED);
        let kept = (1..1_u32 << count).map(|mask| {
            let is_kept = |at: usize| at >= count || mask & (1 << at) != 0;
            self.literals.iter().enumerate().filter(|it| is_kept(it.0)).map(|it| it.1.clone()).collect()
        });
        let with = |literals: Vec<Literal>| {
            [self.namespace.clone(), None].map(|namespace| Self {
                namespace,
                literals: literals.clone(),
                ..Self::default()
            })
        };
        kept.chain([Vec::new()]).flat_map(with).filter(|it| it != self).collect()
    }

    /// The fewest labels of that owner with which a pod is in this class.
    pub fn labels(&self, owner: Owner) -> Labels {
        let of_each = self.literals.chunk_by(|a, b| (a.owner, &a.key) == (b.owner, &b.key));
        let label = |same: &[Literal]| {
            let value = value_for(same.iter().map(|it| (&it.test, it.holds)))??;
            Some((same[0].key.clone(), value.into_owned()))
        };
        of_each.filter(|same| same[0].owner == owner).filter_map(label).collect()
    }

    pub fn peers(&self) -> Peers {
        let literals = self.literals.iter().map(|it| it.peers(it.owner, &it.key));
        Peers::All(self.namespace.as_deref().map(Peers::in_namespace).into_iter().chain(literals).collect())
    }
}

impl Literal {
    fn peers(&self, owner: Owner, key: &str) -> Peers {
        let label = Peers::Label(owner, key.to_owned(), self.test.clone());
        if self.holds { label } else { !label }
    }
}

/// `peers`, or all else, as alternatives. What is no label counts as true wherever a pod could pass it.
fn alternatives(peers: &Peers, holds: bool, enforcer: Option<Enforcer>) -> Vec<Vec<Literal>> {
    let constant = |value: bool| if value == holds { vec![Vec::new()] } else { Vec::new() };
    let of = |part: &Peers| alternatives(part, holds, enforcer);
    match peers {
        Peers::Anyone | Peers::Pods | Peers::Selectable => constant(true),
        Peers::HostPods
        | Peers::Outside
        | Peers::Nodes
        | Peers::ApiServer
        | Peers::Label(Owner::Node, ..) => constant(false),
        Peers::Addresses(_) | Peers::Block(_) => constant(holds),
        Peers::Label(Owner::Namespace | Owner::Account, key, Test::Exists) if key == NAME_LABEL => {
            constant(true)
        }
        Peers::Label(owner, key, test) => {
            let one = |test| vec![Literal { owner: *owner, key: key.clone(), test, holds }];
            match test {
                Test::In(values) if holds => {
                    values.iter().map(|it| one(Test::In(vec![it.clone()]))).collect()
                }
                _ => vec![one(test.clone())],
            }
        }
        Peers::Not(part) => alternatives(part, !holds, enforcer),
        Peers::Either(readings, doubt) => match enforcer.and_then(|it| it.settles(*doubt)) {
            Some(is_second) => of(&readings[usize::from(is_second)]),
            None => readings.iter().flat_map(of).collect(),
        },
        Peers::Any(parts) if holds => parts.iter().flat_map(of).collect(),
        Peers::All(parts) if !holds => parts.iter().flat_map(of).collect(),
        Peers::All(parts) => parts.iter().map(of).fold(constant(holds), product),
        Peers::Any(parts) => parts.iter().map(of).fold(constant(holds), product),
    }
}

/// Past the limit `more` is left out, which only widens the result.
fn product(mut some: Vec<Vec<Literal>>, more: Vec<Vec<Literal>>) -> Vec<Vec<Literal>> {
    match &more[..] {
        [only] => some.iter_mut().for_each(|it| it.extend_from_slice(only)),
        _ if some.len() > 1 && some.len() * more.len() > MAX_PRODUCT => {}
        _ => return some.iter().flat_map(|a| more.iter().map(move |b| [&a[..], b].concat())).collect(),
    }
    some
}

/// Such as `any pod in any namespace`, or `pods app=x in namespace y`.
impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let selector = |owner: Owner| {
            let text = |it: &Literal| {
                let key = if owner != Owner::Pod && it.key == NAME_LABEL { "name" } else { &it.key };
                it.peers(Owner::Pod, key).to_string()
            };
            let texts: Vec<_> = self.literals.iter().filter(|it| it.owner == owner).map(text).collect();
            (!texts.is_empty()).then(|| texts.join(","))
        };
        match selector(Owner::Pod) {
            Some(labels) => write!(formatter, "pods {labels}"),
            None => write!(formatter, "any pod"),
        }?;
        if let Some(account) = selector(Owner::Account) {
            write!(formatter, " with service account {}", account.strip_prefix("name=").unwrap_or(&account))?;
        }
        match &self.namespace {
            Some(name) => write!(formatter, " in namespace {}", name.escape_debug()),
            None => write!(formatter, " in any namespace"),
        }?;
        if let Some(labels) = selector(Owner::Namespace) {
            write!(formatter, " with {labels}")?;
        }
        for NamedPort { name, number, .. } in self.ports.iter().flatten() {
            write!(formatter, " whose port {} is {number}", name.escape_debug())?;
        }
        if self.is_on_host { write!(formatter, " on the host's network") } else { Ok(()) }
    }
}
