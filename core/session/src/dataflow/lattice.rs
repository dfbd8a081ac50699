//! A small part of the lattice, with the place of one block's value in it.

use phiscope_dataflow::{Fact, Facts, Flow, History, Side};
use phiscope_ir::Block;
use phiscope_scene::Tree;

/// Three facts make a cube, and more would not be small.
const MAX_FACTS: usize = 3;
const MAX_CONSTANTS: usize = 4;
const MAX_VALUES: usize = 6;

/// What the visit at `time` did to `block`.
pub fn of_visit(flow: &Flow, history: &History, time: usize, block: Block) -> Option<Tree> {
    let [near, far] = flow.direction().sides();
    let at = |side| [time - 1, time].map(|time| history.at(time, block, side));
    let has_changed = |side| !differences(at(side)).is_empty();
    let side = if flow.values().is_some() && has_changed(near) { near } else { far };
    of_change(flow, history, block, side, at(side))
}

/// The move of one side of `block` from the first value to the second.
pub fn of_change(
    flow: &Flow,
    history: &History,
    block: Block,
    side: Side,
    change: [&Facts; 2],
) -> Option<Tree> {
    let taken = history.changes(block, side).iter().map(|(_, facts)| facts);
    // What changes now comes first, and then what changes here at any other time.
    let mut subjects = differences(change);
    // A move to another value shows more of the lattice than a fall to ⊥.
    subjects.sort_by_key(|&subject| flow.values().is_some() && change[1].about(subject).is_none());
    subjects
        .extend(taken.clone().zip(taken.clone().skip(1)).flat_map(|(a, b)| differences([a, b])));
    subjects.extend(change[1].iter().map(|fact| fact.subject));

    let (subjects, elements) = match flow.values() {
        Some(values) => {
            let is_shown = |subject: &u32| {
                change
                    .iter()
                    .any(|facts| facts.about(*subject).and_then(|it| flow.spell(it)).is_some())
            };
            let subject = subjects.into_iter().find(is_shown)?;
            let about = |facts: &Facts| facts.about(subject);
            let mut known = Vec::from_iter(change.into_iter().chain(taken).filter_map(about));
            let has_intervals = flow.widens();
            let others =
                flow.procedure.blocks.iter().flat_map(|&it| history.changes(it, Side::Out));
            known.extend(others.filter(|_| !has_intervals).filter_map(|(_, facts)| about(facts)));
            let landmarks = values.landmarks(Fact::member(subject).variable());
            let most = if has_intervals { MAX_VALUES } else { MAX_CONSTANTS };
            let known = first_distinct(landmarks.into_iter().chain(known), most);
            let middle = known.into_iter().map(|fact| Facts::from_iter([fact]));
            (vec![subject], [Facts::UNREACHED, Facts::none()].into_iter().chain(middle).collect())
        }
        None => {
            let all = subjects.into_iter().chain(0..flow.domain().size(&flow.procedure));
            let subjects = first_distinct(all, MAX_FACTS);
            let subsets = subsets(&subjects);
            (subjects, subsets)
        }
    };
    let names = Vec::from_iter(subjects.iter().map(|&it| flow.domain().name(&flow.procedure, it)));
    let (place, names) = (flow.procedure.block_name(block), names.join(", "));
    let title = format!("The lattice of {}[{place}], for {names}", side.word());
    let change = change.map(|facts| facts.filter(|fact| subjects.contains(&fact.subject)));
    (!subjects.is_empty()).then(|| diagram(flow, &title, elements, change))
}

fn diagram(flow: &Flow, title: &str, mut elements: Vec<Facts>, change: [Facts; 2]) -> Tree {
    let name = |facts: &Facts| match flow.values() {
        _ if facts.is_unreached() => "⊤".to_owned(),
        Some(values) => {
            facts.iter().find_map(|fact| values.spell_value(fact)).unwrap_or("⊥".into())
        }
        None if facts.is_empty() => "∅".into(),
        None => flow.spell_all(facts).join(", "),
    };
    let mut names = Vec::new();
    elements.retain(|element| {
        (!names.contains(&name(element))).then(|| names.push(name(element))).is_some()
    });
    let is_above = |upper: usize, lower: usize| {
        upper != lower
            && flow.equations().meet(&elements[upper], &elements[lower]) == elements[lower]
    };
    let place = |facts: Facts| names.iter().position(|known| *known == name(&facts)).unwrap_or(0);
    Tree::of_lattice(title, &names, &is_above, change.map(place))
}

/// The subjects that the two say different things about.
fn differences([before, after]: [&Facts; 2]) -> Vec<u32> {
    let pairs = before.beside(after).filter(|pair| pair.as_ref().left() != pair.as_ref().right());
    pairs.map(|pair| pair.into_left().subject).collect()
}

fn first_distinct<T: Ord>(items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    let mut found = std::collections::BTreeSet::new();
    for item in items {
        if found.insert(item) && found.len() == most {
            break;
        }
    }
    found.into_iter().collect()
}

fn subsets(subjects: &[u32]) -> Vec<Facts> {
    let subset = |bits: usize| {
        let chosen = subjects.iter().enumerate().filter(|(index, _)| bits >> index & 1 == 1);
        chosen.map(|(_, &subject)| Fact::member(subject)).collect()
    };
    (0..1 << subjects.len()).map(subset).collect()
}
