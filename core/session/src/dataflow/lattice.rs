//! A small part of the lattice, with the place of one block's value in it.

use std::collections::BTreeSet;

use phiscope_dataflow::{Fact, Facts, Flow, History, Side, Values};
use phiscope_ir::Block;
use phiscope_scene::Tree;

/// Three facts make a cube, and more would not be small.
const MAX_FACTS: usize = 3;
/// In characters, for the names of all those facts together.
const MAX_NAMES_LENGTH: usize = 18;
const MAX_VALUES: usize = 4;

/// The move of one side of a block, from one value to another.
pub struct Movement<'a> {
    pub flow: &'a Flow,
    pub history: &'a History,
    pub time: usize,
    pub block: Block,
    pub side: Side,
    pub values: [&'a Facts; 2],
    /// The values whose meet was taken.
    pub operands: Vec<Facts>,
}

/// What the visit at `time` did to `block`. For values, a meet that loses something comes first.
pub fn of_visit(flow: &Flow, history: &History, time: usize, block: Block) -> Option<Tree> {
    let [near, far] = flow.direction().sides();
    let movement = |side, operands| {
        let values = [time - 1, time].map(|time| history.at(time, block, side));
        Movement { flow, history, time, block, side, values, operands }
    };
    if flow.values().is_some() {
        let sources =
            flow.sources(block).iter().filter(|&&it| !flow.is_left_to_widening(it, block));
        let brought =
            |&pred: &Block| flow.equations().along(pred, block, history.at(time - 1, pred, far));
        let meet = movement(near, sources.map(brought).collect());
        if meet.values[0] != meet.values[1]
            && (!meet.disputed().is_empty() || !meet.values[0].is_unreached())
        {
            return meet.draw();
        }
    }
    let [arriving, leaving] = [near, far].map(|side| movement(side, Vec::new()));
    let has_moved = |movement: &Movement| movement.values[0] != movement.values[1];
    if has_moved(&arriving) && !has_moved(&leaving) { arriving.draw() } else { leaving.draw() }
}

impl Movement<'_> {
    pub fn draw(&self) -> Option<Tree> {
        let (subjects, elements) = match self.flow.values() {
            Some(values) => self.one_variable(values)?,
            None => self.some_subsets(),
        };
        let names = Vec::from_iter(subjects.iter().map(|&subject| self.name(subject))).join(", ");
        let (side, block) = (self.side.word(), self.flow.procedure.block_name(self.block));
        let title = format!("The lattice of {side}[{block}], for {names}");
        let ends = self.values.map(|facts| facts.filter(|fact| subjects.contains(&fact.subject)));
        (!subjects.is_empty()).then(|| diagram(self.flow, &title, elements, ends))
    }

    fn name(&self, subject: u32) -> String {
        self.flow.domain().name(&self.flow.procedure, subject)
    }

    /// Every value that this side of the block has had so far.
    fn taken(&self) -> impl Iterator<Item = &Facts> + Clone {
        let changes = self.history.changes(self.block, self.side).iter();
        changes.take_while(|(time, _)| *time <= self.time).map(|(_, facts)| facts)
    }

    /// The subjects that the operands of the meet say different things about.
    fn disputed(&self) -> Vec<u32> {
        let reached = self.operands.iter().filter(|facts| !facts.is_unreached());
        let pairs = reached.clone().zip(reached.skip(1));
        let mut subjects = Vec::from_iter(pairs.flat_map(|(a, b)| differences([a, b])));
        // Two values that differ show more than one value and ⊥.
        let knowing =
            |subject| self.operands.iter().filter(|facts| facts.about(subject).is_some()).count();
        subjects.sort_by_key(|&subject| knowing(subject) < 2);
        subjects
    }

    /// The most telling come first: what changes now, and then what changes here at another time.
    fn subjects(&self) -> impl Iterator<Item = u32> {
        let mut changed = differences(self.values);
        // A move to another value shows more of the lattice than a fall to ⊥.
        let falls =
            |subject| self.flow.values().is_some() && self.values[1].about(subject).is_none();
        changed.sort_by_key(|&subject| falls(subject));
        let ever = self.taken().zip(self.taken().skip(1)).flat_map(|(a, b)| differences([a, b]));
        let known = self.values[1].iter().map(|fact| fact.subject);
        let is_first_visit = self.values[0].is_unreached();
        let disputed = self.disputed().into_iter().filter(move |_| is_first_visit);
        disputed.chain(changed).chain(ever).chain(known)
    }

    fn one_variable(&self, values: &dyn Values) -> Option<(Vec<u32>, Vec<Facts>)> {
        let (flow, at_hand) = (self.flow, self.values.into_iter().chain(&self.operands));
        let is_shown = |&subject: &u32| {
            at_hand
                .clone()
                .any(|facts| facts.about(subject).and_then(|it| flow.spell(it)).is_some())
        };
        let subject = self.subjects().find(is_shown)?;
        // Intervals from elsewhere would only crowd the picture.
        let blocks = flow.procedure.blocks.iter().filter(|_| !flow.widens());
        let elsewhere = blocks.flat_map(|&block| self.history.changes(block, Side::Out));
        let all = at_hand.clone().chain(self.taken()).chain(elsewhere.map(|(_, facts)| facts));
        let landmarks = values.landmarks(Fact::member(subject).variable());
        let facts = landmarks.into_iter().chain(all.filter_map(|facts| facts.about(subject)));
        let middle = first_distinct(facts, MAX_VALUES);
        let middle = Vec::from_iter(middle.into_iter().map(|fact| Facts::from_iter([fact])));
        // Without their own meet, two elements would seem to meet further down.
        let pairs =
            middle.iter().flat_map(|first| middle.iter().map(move |second| (first, second)));
        let meets = pairs.map(|(first, second)| values.meet(first, second));
        Some((vec![subject], [Facts::UNREACHED, Facts::none()].into_iter().chain(meets).collect()))
    }

    fn some_subsets(&self) -> (Vec<u32>, Vec<Facts>) {
        let candidates = || self.subjects().chain(0..self.flow.domain().size(&self.flow.procedure));
        let length = |subjects: &[u32]| {
            subjects.iter().map(|&it| self.name(it).chars().count() + 2).sum::<usize>()
        };
        let mut choices = (1..=MAX_FACTS).rev().map(|count| first_distinct(candidates(), count));
        let subjects = choices.find(|it| it.len() <= 1 || length(it) <= MAX_NAMES_LENGTH + 2);
        let subjects = subjects.unwrap_or_default();
        let subset = |bits: usize| {
            let chosen = subjects.iter().enumerate().filter(|(index, _)| bits >> index & 1 == 1);
            chosen.map(|(_, &subject)| Fact::member(subject)).collect()
        };
        let subsets = (0..1 << subjects.len()).map(subset).collect();
        (subjects, subsets)
    }
}

fn diagram(flow: &Flow, title: &str, elements: Vec<Facts>, ends: [Facts; 2]) -> Tree {
    let name = |facts: &Facts| match flow.values() {
        _ if facts.is_unreached() => "⊤".to_owned(),
        Some(values) => {
            facts.iter().find_map(|fact| values.spell_value(fact)).unwrap_or("⊥".into())
        }
        None if facts.is_empty() => "∅".into(),
        None => flow.spell_all(facts).join(", "),
    };
    // Two intervals may be written alike.
    let mut seen = BTreeSet::new();
    let named = elements.into_iter().map(|element| (name(&element), element));
    let (names, elements): (Vec<_>, Vec<_>) =
        named.filter(|(name, _)| seen.insert(name.clone())).unzip();
    let is_above = |upper: usize, lower: usize| {
        upper != lower
            && flow.equations().meet(&elements[upper], &elements[lower]) == elements[lower]
    };
    let place = |facts: Facts| names.iter().position(|known| *known == name(&facts)).unwrap_or(0);
    Tree::of_lattice(title, &names, &is_above, ends.map(place))
}

/// The subjects that the two say different things about.
fn differences([before, after]: [&Facts; 2]) -> Vec<u32> {
    let pairs = before.beside(after).filter(|pair| pair.as_ref().left() != pair.as_ref().right());
    pairs.map(|pair| pair.into_left().subject).collect()
}

/// The first `most` different items, sorted.
fn first_distinct<T: Ord>(items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    let mut found = BTreeSet::new();
    for item in items {
        if found.insert(item) && found.len() == most {
            break;
        }
    }
    found.into_iter().collect()
}
