//! A law is a named row of a table. Most are identities, written once as text:
//!
//! ```text
//! law("sub-self", "x - x = 0")
//! law("div-self", "x $ x = 1").each(&["udiv", "sdiv"])
//! law("and-one-less", "(x + -1) & x = 0").when("x has at most one bit set", …)
//! ```
//!
//! That text is what a step shows, what [`matching`] matches, and what a test has the checker
//! prove. [`pattern`] has its grammar. What no pattern can say, such as "try each value of a phi",
//! is a [`procedure`] with its reason in words.
//!
//! These laws give a value that already exists. A [`Peephole`] is a law that may also make
//! instructions. It has the same patterns and the same matcher.

mod build;
mod features;
mod matching;
pub(super) mod opcodes;
mod parse;
mod pattern;
mod peephole;
mod peepholes;
mod plan;
mod row;
mod side_condition;
mod table;

use phiscope_ir::{InstData, Value};

use super::Simplifier;
use crate::values::Query;

pub use matching::Bindings;
pub(super) use matching::Match;
pub use pattern::{Literal, Operation, Operator, Pattern, Types, Variable};
pub use peephole::{Instance, Obstacle, Peephole};
pub use peepholes::{FLAG_LAWS, PEEPHOLES, Peepholes};
pub use plan::{Plan, Planned};
pub(super) use row::{Row, always, law, procedure};
pub use side_condition::{SideCondition, Test, is_good_type_change, never_overflows};
pub use table::laws;
pub(super) use table::laws_for;

pub struct Law {
    /// Such as `sub-self`. The laws that come from one row share it.
    pub name: &'static str,
    pub form: Form,
}

#[allow(clippy::large_enum_variant, reason = "nearly all laws are identities")]
pub enum Form {
    Identity(Identity),
    Procedure(Procedure),
}

/// `left = right`: wherever `left` is defined, `right` gives a value that `left` could give.
pub struct Identity {
    /// As it is shown: `x − x = 0`.
    pub statement: String,
    pub left: Operation,
    /// If this is an operation, the law gives a value only where that simplifies in its turn.
    pub right: Pattern,
    pub condition: Option<Condition>,
}

#[derive(Clone, Copy)]
pub struct Condition {
    /// Follows "because".
    pub words: &'static str,
    holds: fn(&Match) -> bool,
}

#[derive(Clone, Copy)]
pub struct Procedure {
    /// Follows "Replace the instruction with the value, because".
    pub reason: &'static str,
    find: fn(Simplifier, &InstData) -> Option<Value>,
}

impl Law {
    pub(super) fn apply(&self, simplifier: Simplifier, data: &InstData) -> Option<Value> {
        match &self.form {
            Form::Identity(identity) => identity.apply(simplifier, data),
            Form::Procedure(procedure) => (procedure.find)(simplifier, data),
        }
    }
}

impl Identity {
    /// `None` if `statement` does not follow the grammar.
    pub fn parse(statement: &str) -> Option<Identity> {
        let (left, right) = parse::equation(statement)?;
        let Pattern::Operation(left) = left else { return None };
        Some(Identity { statement: statement.replace('-', "−"), left, right, condition: None })
    }

    /// What the variables stand for, if `data` fits the left side and the condition holds.
    pub fn bindings(&self, query: Query, data: &InstData) -> Option<Bindings> {
        let mut bindings = None;
        self.each_match(Simplifier::new(query), data, &mut |found| {
            bindings.get_or_insert(found.bindings);
            None
        });
        bindings
    }

    fn apply(&self, simplifier: Simplifier, data: &InstData) -> Option<Value> {
        self.each_match(simplifier, data, &mut |found| found.result(&self.right))
    }

    /// Gives `then` each way in which the law holds of `data`, until `then` gives a value.
    fn each_match(
        &self,
        simplifier: Simplifier,
        data: &InstData,
        then: &mut dyn FnMut(&Match) -> Option<Value>,
    ) -> Option<Value> {
        Match::new(simplifier, data).operation(&self.left, data, &mut |found| {
            self.condition.is_none_or(|condition| (condition.holds)(found)).then(|| then(found))?
        })
    }
}
