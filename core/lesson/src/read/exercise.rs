//! The `exercise` block: what a page asks.

use std::collections::BTreeSet;

use phiscope_link::{Place, SsaForm};
use serde::Deserialize;

use super::{Fault, Toml, bare};
use crate::{BlockSide, ChoiceOption, Dataflow, Exercise, Goal};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Keys {
    kind: Kind,
    #[serde(default)]
    explanation: String,
    variable: Option<String>,
    block: Option<String>,
    form: Option<SsaForm>,
    arguments: Option<Vec<Argument>>,
    max_blocks: Option<usize>,
    max_phis: Option<usize>,
    max_instructions: Option<usize>,
    with: Option<Vec<String>>,
    without: Option<Vec<String>>,
    options: Option<Vec<ChoiceOption>>,
    analysis: Option<String>,
    side: Option<BlockSide>,
    round: Option<usize>,
    order: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    PhiBlocks,
    Frontier,
    PhiEntries,
    NextRule,
    NextMove,
    Result,
    Write,
    Smallest,
    Choice,
    GenKill,
    Set,
    Round,
    Value,
}

#[derive(Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Argument(String);

impl Argument {
    pub fn text(self) -> String {
        self.0
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an argument is a number, true, false, or a text in quotes")]
enum Written {
    Truth(bool),
    Integer(i64),
    Real(f64),
    Text(String),
}

impl TryFrom<Written> for Argument {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Argument, Self::Error> {
        Ok(Argument(match written {
            Written::Truth(it) => it.to_string(),
            Written::Integer(it) => it.to_string(),
            Written::Real(it) => format!("{it:?}"),
            Written::Text(it) if it.contains(char::REPLACEMENT_CHARACTER) => {
                return Err("this argument has a byte that is not UTF-8. Save the file as UTF-8");
            }
            Written::Text(it) => it,
        }))
    }
}

/// The exercise of a page that shows `place`, and the Markdown of its explanation.
pub(super) fn read(block: &Toml, place: &Place) -> Result<(Exercise, String), Fault> {
    let mut keys: Keys = block.parse()?;
    let exercise = keys.take_exercise(place).map_err(|message| block.fault(message))?;
    match keys.left_over() {
        Some(key) => Err(block.fault(format!("a {} exercise has no `{key}`", exercise.kind()))),
        None => Ok((exercise, keys.explanation)),
    }
}

impl Keys {
    fn take_exercise(&mut self, place: &Place) -> Result<Exercise, String> {
        let name = |key: &mut Option<String>, word| {
            key.take().map(bare).ok_or(format!("this exercise needs `{word} = \"…\"`"))
        };
        let side = |key: &mut Option<BlockSide>| {
            key.take().ok_or("this exercise needs `side = \"in\"` or `side = \"out\"`")
        };
        if [self.max_blocks, self.max_instructions].contains(&Some(0)) {
            return Err("every function has at least one block and one instruction".into());
        }
        Ok(match self.kind {
            Kind::PhiBlocks => Exercise::PhiBlocks {
                variable: name(&mut self.variable, "variable")?,
                form: self.form.take().unwrap_or_default(),
            },
            Kind::Frontier => Exercise::Frontier { block: name(&mut self.block, "block")? },
            Kind::PhiEntries => Exercise::PhiEntries {
                variable: name(&mut self.variable, "variable")?,
                block: name(&mut self.block, "block")?,
            },
            Kind::NextRule => Exercise::NextRule,
            Kind::NextMove => Exercise::NextMove(place.walkthrough.clone().ok_or(
                "this exercise needs `overlay = \"walkthrough\"` in the page's `show` block",
            )?),
            Kind::Result => Exercise::Result {
                arguments: self
                    .arguments
                    .take()
                    .into_iter()
                    .flatten()
                    .map(Argument::text)
                    .collect(),
            },
            Kind::Write => Exercise::Write(Goal {
                max_blocks: self.max_blocks.take(),
                max_phis: self.max_phis.take(),
                max_instructions: self.max_instructions.take(),
                with: self.with.take().unwrap_or_default(),
                without: self.without.take().unwrap_or_default(),
            }),
            Kind::Smallest => Exercise::Smallest { blocks: self.max_blocks.take() },
            Kind::Choice => match self.options.take().unwrap_or_default() {
                options if has_twins(&options) => {
                    return Err("two options have the same text".into());
                }
                options if options.iter().any(|it| it.right) => Exercise::Choice(options),
                _ => return Err("one of the `options` needs `right = true`".into()),
            },
            Kind::GenKill => Exercise::Dataflow(
                name(&mut self.analysis, "analysis")?,
                Dataflow::GenKill { block: name(&mut self.block, "block")? },
            ),
            Kind::Set => Exercise::Dataflow(
                name(&mut self.analysis, "analysis")?,
                Dataflow::Set {
                    block: name(&mut self.block, "block")?,
                    side: side(&mut self.side)?,
                },
            ),
            Kind::Round => Exercise::Dataflow(
                name(&mut self.analysis, "analysis")?,
                Dataflow::Round {
                    round: self
                        .round
                        .take()
                        .filter(|&round| round > 0)
                        .ok_or("this exercise needs `round = 1`, or a later round")?,
                    order: self.order.take(),
                },
            ),
            Kind::Value => Exercise::Dataflow(
                name(&mut self.analysis, "analysis")?,
                Dataflow::Value {
                    block: name(&mut self.block, "block")?,
                    side: side(&mut self.side)?,
                    variable: name(&mut self.variable, "variable")?,
                },
            ),
        })
    }

    /// A key that the exercise had no use for, and which its author must have meant something by.
    fn left_over(&self) -> Option<&'static str> {
        let keys = [
            ("variable", self.variable.is_some()),
            ("block", self.block.is_some()),
            ("form", self.form.is_some()),
            ("arguments", self.arguments.is_some()),
            ("max-blocks", self.max_blocks.is_some()),
            ("max-phis", self.max_phis.is_some()),
            ("max-instructions", self.max_instructions.is_some()),
            ("with", self.with.is_some()),
            ("without", self.without.is_some()),
            ("options", self.options.is_some()),
            ("analysis", self.analysis.is_some()),
            ("side", self.side.is_some()),
            ("round", self.round.is_some()),
            ("order", self.order.is_some()),
        ];
        keys.into_iter().find(|(_, is_left)| *is_left).map(|(key, _)| key)
    }
}

fn has_twins(options: &[ChoiceOption]) -> bool {
    options.iter().map(|it| &it.text).collect::<BTreeSet<_>>().len() < options.len()
}
