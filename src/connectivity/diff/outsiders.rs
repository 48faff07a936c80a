//! What changes for pods, hosts and machines that are not in the manifests.
//!
//! Each changed rule is tried with its own stand-ins. Where those show nothing, a search either finds a pod for
//! which it does change something, or shows that there is none.

use std::collections::BTreeSet;

use super::edits::{Edits, Part};
use super::rows::Rows;
use crate::Result;
use crate::connectivity::doubt::{Doubt, Doubts};
use crate::connectivity::exposure::{
    End, Facts, GaveUp, MAX_NAMED_WORKLOADS, MAX_STEPS, Quest, Search, Stage, Term, Wanted, known_doubts,
    oriented, stand_in_doubts,
};
use crate::connectivity::policy::{Dialect, Direction};
use crate::connectivity::ports;
use crate::connectivity::ranges::Ranges;
use crate::connectivity::warning::Warning;

/// A class of pods whose stand-in shows no change with any of the anchors.
struct Unexplained {
    anchors: Ranges,
    /// As the anchors see it.
    direction: Direction,
    stand_in: End,
    ports: Ranges,
}

pub struct Outsiders<'a> {
    stage: &'a Stage,
    facts: Facts<'a>,
    /// For each direction, the workloads that have a changed connection in it.
    touched: [Ranges; 2],
    /// For each direction, the listed workloads and pieces.
    listed: [Ranges; 2],
    unexplained: Vec<Unexplained>,
}

impl<'a> Outsiders<'a> {
    pub fn new(stage: &'a Stage, touched: [Ranges; 2]) -> Self {
        let listed = Direction::BOTH.map(|it| stage.listed(it));
        Self { stage, facts: Facts::new(stage), touched, listed, unexplained: Vec::new() }
    }

    /// Adds the rows, and gives the reasons why there may be more.
    pub fn compare(
        mut self,
        edits: &Edits,
        moved: &Ranges,
        reread: &BTreeSet<Term>,
        rows: &mut Rows<'_>,
    ) -> Result<Vec<Warning>> {
        let (stage, mut senders) = (self.stage, Vec::new());
        let reread: Vec<_> = reread.iter().filter_map(|it| stage.stand_in(it)).collect();
        for part in &edits.changed {
            let (model, own) = (&stage.models[part.side], self.workloads_of(*part));
            let rule = part.rule(model).map(|it| model.written(part.direction, it));
            let mut others =
                rule.map_or_else(|| vec![stage.any_pod()], |it| stage.outsiders_of(part.side, it));
            let is_named = |end: &&End| matches!(end, End::Node(node) if part.rule(model).is_some_and(|it| it.peers.assumed.contains(*node)));
            others.extend(reread.iter().filter(is_named));
            let ports =
                rule.filter(|it| it.ports.are_fixed()).map_or_else(ports::all, |it| it.ports.numbers.clone());
            self.add_named(part.direction, &own, &others, &ports)?;
            self.add_selected(*part, &others, &reread, &ports)?;
            senders.extend(own.ranges().filter(|_| part.direction == Direction::Egress));
        }
        self.add_hosts(&Ranges::from_iter(senders))?;
        Direction::BOTH.into_iter().try_for_each(|direction| self.add_moved(direction, moved))?;

        let has_changes = self.touched.iter().any(|it| !it.is_empty()) || !self.facts.is_empty();
        rows.add_all(stage, &self.facts)?;
        // With a change to report, the search only adds detail.
        let (found, gaps) = self.search(if has_changes { MAX_STEPS / 5 } else { MAX_STEPS });
        stage.with_found(found, |stage, facts| rows.add_all(stage, facts))?;
        Ok(gaps)
    }

    fn differs(&mut self, direction: Direction, own: End, other: End) -> Result<bool> {
        let facts = self.facts.add(oriented(direction, own, other))?;
        Ok(facts.iter().any(|it| !it.is_doubted))
    }

    fn workloads_of(&self, part: Part) -> Ranges {
        let subject = &self.stage.models[part.side].placed[part.policy as usize].subject;
        subject.possible(Doubts::ALL).intersection(&self.stage.known()).intersection(&self.listed[0])
    }

    /// The workloads of a changed rule, with the outsiders that it names.
    fn add_named(
        &mut self,
        direction: Direction,
        own: &Ranges,
        others: &[End],
        ports: &Ranges,
    ) -> Result<()> {
        for (anchor, &stand_in) in own.members().flat_map(|anchor| others.iter().map(move |it| (anchor, it)))
        {
            if !self.differs(direction, self.stage.end_of(anchor), stand_in)? {
                let anchors = (anchor..anchor + 1).into();
                self.unexplained.push(Unexplained { anchors, direction, stand_in, ports: ports.clone() });
            }
        }
        Ok(())
    }

    /// The pods that a changed rule is for and the manifests lack, with all that it names.
    fn add_selected(&mut self, part: Part, others: &[End], reread: &[End], ports: &Ranges) -> Result<()> {
        let (stage, direction) = (self.stage, part.direction);
        let (model, listed) = (&stage.models[part.side], &self.listed[direction as usize]);
        let named = part
            .rule(model)
            .map_or_else(|| listed.clone(), |it| it.peers.possible(known_doubts()).intersection(listed));
        let subject = &model.placed[part.policy as usize].subject.assumed;
        let mut selected = stage.stand_ins(part.side, &model.policy(part.policy).subject);
        selected.extend(reread.iter().filter(|it| matches!(it, End::Node(node) if subject.contains(*node))));
        for own in selected {
            if stage.twins(own).is_some_and(|it| it.intersects(&self.touched[direction as usize])) {
                continue;
            }
            let mut is_shown = false;
            for other in others.iter().copied().chain(named.without(&stage.known()).members().map(End::Node))
            {
                is_shown |= self.differs(direction, own, other)?;
            }
            // A workload that fares as any pod does needs no row of its own.
            let of_any_pod = others
                .contains(&stage.any_pod())
                .then(|| stage.facts(oriented(direction, own, stage.any_pod())));
            let workloads =
                Some(named.intersection(&stage.known())).filter(|it| it.count() <= MAX_NAMED_WORKLOADS);
            for other in workloads.iter().flat_map(Ranges::members).map(|it| stage.end_of(it)) {
                if of_any_pod.as_ref().is_none_or(|it| *it != stage.facts(oriented(direction, own, other))) {
                    is_shown |= self.differs(direction, own, other)?;
                }
            }
            if !is_shown {
                let (anchors, direction) = (named.clone(), direction.opposite());
                self.unexplained.push(Unexplained {
                    anchors,
                    direction,
                    stand_in: own,
                    ports: ports.clone(),
                });
            }
        }
        Ok(())
    }

    /// The outsiders that the rules of a workload name, on either side.
    fn named_by(&self, direction: Direction, anchor: u32, only_hosts: bool) -> Vec<End> {
        let sides =
            self.stage.models.iter().enumerate().filter(|it| !self.stage.absent[it.0].contains(anchor));
        let rules = sides.flat_map(|(side, model)| {
            model.rules_of(direction, anchor).map(move |it| (side, model.written(direction, it)))
        });
        let rules = rules.filter(|it| !only_hosts || !it.1.names.is_empty());
        rules.flat_map(|(side, rule)| self.stage.outsiders_of(side, rule)).collect()
    }

    /// Any egress rule may bear on a host name, such as one that lets it be looked up.
    fn add_hosts(&mut self, senders: &Ranges) -> Result<()> {
        for anchor in senders.members() {
            for host in self.named_by(Direction::Egress, anchor, true) {
                self.differs(Direction::Egress, self.stage.end_of(anchor), host)?;
            }
        }
        Ok(())
    }

    /// The workloads that have changed, under rules that have not.
    fn add_moved(&mut self, direction: Direction, moved: &Ranges) -> Result<()> {
        let (stage, known) = (self.stage, self.stage.known());
        let moved = moved.intersection(&known).intersection(&self.listed[0]);
        for anchor in moved.members() {
            let mut is_shown = self.touched[direction as usize].contains(anchor);
            for other in self.named_by(direction, anchor, false).into_iter().chain([stage.any_pod()]) {
                is_shown |= self.differs(direction, stage.end_of(anchor), other)?;
            }
            if !is_shown {
                let (anchors, stand_in) = ((anchor..anchor + 1).into(), stage.any_pod());
                self.unexplained.push(Unexplained { anchors, direction, stand_in, ports: ports::all() });
            }
        }
        for (side, model) in stage.models.iter().enumerate().filter(|_| !moved.is_empty()) {
            let rules = model.rules[direction as usize].iter();
            for rule in
                rules.filter(|it| !model.placed[it.policy as usize].subject.assumed.intersects(&known))
            {
                let named = rule.peers.assumed.intersection(&moved);
                for own in stage.stand_ins(side, &model.policy(rule.policy).subject) {
                    for other in named.members().take(MAX_NAMED_WORKLOADS) {
                        self.differs(direction, own, stage.end_of(other))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// At most one pod for each class, with its anchor.
    fn search(&self, steps: usize) -> (Vec<(u32, Direction, Term)>, Vec<Warning>) {
        let (stage, none, mut found, mut left) = (self.stage, BTreeSet::new(), Vec::new(), Vec::new());
        let search = Search::new(stage, &none, steps);
        // Plain policies alone do nothing for a pod on the host's network that they do not for others, or addresses.
        let tells_hosts =
            stage.models.iter().flat_map(|it| &it.inventory.policies).any(|it| it.dialect != Dialect::Native);
        for Unexplained { anchors, direction, stand_in, ports } in &self.unexplained {
            let (direction, Some(among)) = (*direction, stage.term(*stand_in)) else { continue };
            let quest = |anchor| Quest {
                anchor,
                direction,
                among,
                ports,
                wanted: Wanted::Changed,
                open: Doubts::NONE,
                is_on_host: false,
            };
            match witness(&search, anchors.members().map(quest), tells_hosts) {
                Ok(pod) => found.extend(pod.map(|(anchor, term)| (anchor, direction, term))),
                Err(GaveUp) => left.extend(anchors.members().next().map(|anchor| (anchor, among))),
            }
        }
        let gap = left.first().map(|(anchor, among)| {
            let (id, more) = (&stage.world().peer_of(*anchor).id, left.len() - 1);
            let more = if more == 0 { String::new() } else { format!(" (and in {more} more places)") };
            let message = format!("the policies are too intricate to tell whether anything changes between {id} and {among}{more}");
            Warning::disputed(Doubt::MissingInput, id, message).with_fix("compare a smaller change, or fewer namespaces")
        });
        (found, gap.into_iter().collect())
    }
}

/// A pod for which something changes in the analysis's own reading, or else in another, with its anchor.
fn witness<'a>(
    search: &'a Search<'_>,
    quests: impl Iterator<Item = Quest<'a>>,
    tells_hosts: bool,
) -> Result<Option<(u32, Term)>, GaveUp> {
    let mut doubted = None;
    for quest in quests {
        let mut sure = None;
        // What no reading changes, the analysis's own does not.
        if let Some(pod) = search.find(Quest { open: stand_in_doubts(), ..quest })? {
            doubted.get_or_insert((quest.anchor, pod));
            sure = search.find(quest)?;
        }
        if sure.is_none() && tells_hosts {
            sure = search.find(Quest { is_on_host: true, ..quest })?;
        }
        if let Some(pod) = sure {
            return Ok(Some((quest.anchor, pod)));
        }
    }
    Ok(doubted)
}
