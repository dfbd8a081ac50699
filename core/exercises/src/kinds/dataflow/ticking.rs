//! Sets that are given by ticking their facts.

use itertools::Itertools;
use phiscope_dataflow::{Fact, Facts, Flow, Sets};
use phiscope_explain::{Mention, Sentence, say};

use crate::kinds::{FactChoice, Form, Mark, SetField};

/// Each set shows a box for every fact.
const MAX_FACTS: u32 = 64;

/// Refuses an analysis whose facts cannot be ticked.
pub fn require_sets(flow: &Flow) -> Result<(), String> {
    let (domain, id) = (flow.domain(), flow.analysis.id);
    if flow.sets().is_none() {
        return Err(format!("`{id}` has values and not sets. Use `kind = \"value\"`"));
    }
    let (size, noun) = (domain.size(&flow.procedure), domain.noun());
    if !(1..=MAX_FACTS).contains(&size) {
        return Err(format!("this exercise takes 1 to {MAX_FACTS} {noun}s, and there are {size}"));
    }
    match (0..size).map(|subject| domain.key(&flow.procedure, subject)).duplicates().next() {
        Some(key) => Err(format!("two different {noun}s are both written `{key}`")),
        None => Ok(()),
    }
}

pub fn sets_of(flow: &Flow) -> &Sets {
    flow.sets().expect("`require_sets` has accepted it")
}

pub fn form(flow: &Flow, sets: Vec<SetField>) -> Form {
    let (domain, procedure) = (flow.domain(), &flow.procedure);
    let choice = |subject| FactChoice {
        key: domain.key(procedure, subject),
        name: domain.name(procedure, subject),
    };
    Form::Sets { sets, facts: (0..domain.size(procedure)).map(choice).collect() }
}

/// The facts that an answer has in each of `fields`.
pub fn ticked(
    flow: &Flow,
    fields: &[SetField],
    given: &[(String, Vec<String>)],
) -> Result<Vec<Facts>, Mark<Sentence>> {
    let unknown = |noun: &'static str, key: &String| {
        Mark::wrong(say!("There is no {noun} {key} here.", noun, key = Mention::code(key)))
    };
    if let Some((key, _)) = given.iter().find(|(key, _)| fields.iter().all(|set| set.key != *key)) {
        return Err(unknown("set", key));
    }
    let domain = flow.domain();
    let fact = |key: &String| {
        domain
            .find(&flow.procedure, key)
            .map(Fact::member)
            .ok_or_else(|| unknown(domain.noun(), key))
    };
    let facts = |field: &SetField| {
        given
            .iter()
            .filter(|(key, _)| *key == field.key)
            .flat_map(|(_, keys)| keys)
            .map(fact)
            .collect()
    };
    fields.iter().map(facts).collect()
}

/// A fact that only one of the two has. One that is ticked wrongly comes before one that is missing.
pub fn first_difference(given: &Facts, right: &Facts) -> Option<Fact> {
    given.without(right).iter().chain(right.without(given).iter()).next()
}

pub fn name(flow: &Flow, fact: Fact) -> Mention {
    Mention::code(flow.domain().name(&flow.procedure, fact.subject))
}

/// Says which way the set `field` is wrong about `fact`.
pub fn complaint(flow: &Flow, field: &SetField, given: &Facts, fact: Fact) -> Sentence {
    let template = match given.contains(fact) {
        true => "{fact} does not belong in {set}.",
        false => "{fact} is missing from {set}.",
    };
    say!(template, fact = name(flow, fact), set = Mention::code(&field.label))
}

/// Such as `{a, b}`.
pub fn written(flow: &Flow, facts: &Facts) -> String {
    if facts.is_empty() {
        "∅".into()
    } else {
        format!("{{{}}}", flow.spell_all(facts).join(", "))
    }
}
