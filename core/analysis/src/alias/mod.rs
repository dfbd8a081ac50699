//! Alias analysis: whether two accesses can touch the same bytes, and what an instruction may do to
//! the bytes of a [`Location`]. Every answer has its [`Reason`]. "May" is always a safe answer.
//!
//! | Evidence | File | LLVM's counterpart |
//! |---|---|---|
//! | Which object a pointer leads into, how large it is, and whether it escapes | `objects` | `basic-aa` |
//! | The distance between two addresses with one base | `offsets`, `linear` | `basic-aa` |
//! | Each value that a phi or a select can choose | `choices` | `basic-aa` |
//! | `!alias.scope` and `!noalias` | `scopes` | `scoped-noalias-aa` |
//! | `!tbaa` | `types` | `tbaa` |
//! | A call's attributes | `effects` | `basic-aa` |
//!
//! An answer compares the two pointers as they are at one moment. It does not compare a pointer in
//! one iteration of a loop with a pointer in another.

mod answer;
mod choices;
mod effects;
mod linear;
mod location;
mod objects;
mod offsets;
mod scopes;
mod types;

use std::rc::Rc;

use phiscope_ir::{DominatorTree, Function, Op, Value};

pub use answer::{Alias, Effect, Overlap, Reason};
pub use location::{Location, Size};
pub(crate) use objects::{is_constant, is_local_object, returned_argument};
pub use objects::{is_identified_object, object_of};

use crate::capture::{Escapes, is_in_cycle};
use crate::operation;

/// How deep the questions about bases, phis and selects may nest, and how many one query may ask.
const MAX_DEPTH: usize = 24;
const MAX_QUESTIONS: u32 = 400;

/// Answers questions about one state of a function.
pub struct Aliases<'f> {
    func: &'f Function,
    tree: Option<Rc<DominatorTree>>,
    escapes: Rc<Escapes>,
}

impl<'f> Aliases<'f> {
    /// An object that escapes anywhere counts as having escaped everywhere.
    pub fn new(func: &'f Function) -> Aliases<'f> {
        Aliases { func, tree: None, escapes: Rc::default() }
    }

    /// Also knows that an object is still private before the point where it escapes.
    pub fn flow_sensitive(
        func: &'f Function,
        tree: Rc<DominatorTree>,
        escapes: Rc<Escapes>,
    ) -> Aliases<'f> {
        Aliases { func, tree: Some(tree), escapes }
    }

    pub fn alias(&self, first: Location, second: Location) -> Alias {
        let mut query =
            AliasQuery { aliases: self, open: Vec::new(), asked: 0, across_iterations: false };
        let answer = query.compare(first.span(), second.span());
        match answer.overlap {
            Overlap::May => self.promised_apart(first, second).map_or(answer, Alias::no),
            _ => answer,
        }
    }

    /// What the metadata of the two accesses promises.
    fn promised_apart(&self, first: Location, second: Location) -> Option<Reason> {
        let (first, second) = first.tags_of.zip(second.tags_of)?;
        scopes::separate(self.func, first, second)
            .or_else(|| types::separate(self.func, first, second))
    }
}

/// A location without its metadata.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    address: Value,
    size: Size,
}

impl Span {
    fn anywhere_in(address: Value) -> Span {
        Span { address, size: Size::Anywhere }
    }

    fn at(self, address: Value) -> Span {
        Span { address, ..self }
    }
}

/// One query, with the questions that it has led to.
struct AliasQuery<'a> {
    aliases: &'a Aliases<'a>,
    open: Vec<OpenQuestion>,
    asked: u32,
    /// Behind a phi, one pointer may be from an earlier iteration than the other.
    across_iterations: bool,
}

struct OpenQuestion {
    about: (Span, Span, bool),
    /// Whether an inner question has assumed that the answer to this one is "no".
    is_assumed: bool,
}

impl AliasQuery<'_> {
    fn compare(&mut self, first: Span, second: Span) -> Alias {
        let func = self.aliases.func;
        if first.size == Size::Exactly(0) || second.size == Size::Exactly(0) {
            return Alias::no(Reason::NoBytes);
        }
        let [mut first, mut second] =
            [first, second].map(|span| span.at(objects::strip(func, span.address)));
        let objects = [first, second].map(|span| object_of(func, span.address));
        let is_undefined = |span: &Span| func.context.is_undef_or_poison(span.address);
        if let Some(span) = [first, second].into_iter().find(is_undefined) {
            return Alias::no(Reason::NoObject(span.address));
        }
        if self.is_same_value(first.address, second.address) {
            return Alias { overlap: Overlap::Must, reason: Reason::SameAddress };
        }
        if let Some(reason) = self.aliases.separate_objects([first, second], objects) {
            return Alias::no(reason);
        }
        if first.size == Size::Anywhere || second.size == Size::Anywhere {
            (first.size, second.size) = (Size::Anywhere, Size::Anywhere);
        }

        let unknown = Alias::may(self.aliases.why_unknown(objects));
        // Offsets tell little about two unrelated pointers, and this is the commonest question.
        let is_opaque = |object: Value| match func.definition(object) {
            Some(data) => matches!(data.op, Op::Load(_) | Op::Call(_)),
            None => !object.is_const(),
        };
        if objects[0] != objects[1] && is_opaque(objects[0]) && is_opaque(objects[1]) {
            return unknown;
        }
        let answer = self.by_induction(first, second).unwrap_or(unknown);
        let fills_object = |span: Span| objects::size_of(func, objects[0]) == span.size.bytes();
        if answer.overlap == Overlap::May
            && self.is_same_value(objects[0], objects[1])
            && first.size.bytes().and(second.size.bytes()).is_some()
            && (fills_object(first) || fills_object(second))
        {
            return Alias {
                overlap: Overlap::Partial(None),
                reason: Reason::WholeObject(objects[0]),
            };
        }
        answer
    }

    /// Around a loop, a question leads back to itself. It is then assumed to have the answer "no".
    /// If that gives "no" for every other way in, it holds for each iteration in turn.
    fn by_induction(&mut self, first: Span, second: Span) -> Option<Alias> {
        let about = (first, second, self.across_iterations);
        let mirrored = (second, first, self.across_iterations);
        if let Some(open) =
            self.open.iter_mut().find(|open| [about, mirrored].contains(&open.about))
        {
            open.is_assumed = true;
            return Some(Alias::no(Reason::EveryChoice(first.address)));
        }
        self.asked += 1;
        if self.open.len() >= MAX_DEPTH || self.asked > MAX_QUESTIONS {
            return None;
        }
        self.open.push(OpenQuestion { about, is_assumed: false });
        let answer = self.by_definitions(first, second);
        let was_assumed = self.open.pop()?.is_assumed;
        answer.filter(|answer| !was_assumed || matches!(answer.overlap, Overlap::No | Overlap::May))
    }

    /// Looks at how the two pointers are computed.
    fn by_definitions(&mut self, first: Span, second: Span) -> Option<Alias> {
        let func = self.aliases.func;
        let ops = [first, second].map(|span| operation(func, span.address).map(|made| made.op));
        let mut undecided = None;
        if ops.iter().any(|op| matches!(op, Some(Op::GetElementPtr { .. }))) {
            undecided = self.by_offsets(first, second);
            if undecided.is_some_and(|answer| answer.overlap != Overlap::May) {
                return undecided;
            }
        }
        for choice in [Op::Phi, Op::Select] {
            let answer = match ops.map(|op| op == Some(choice)) {
                [true, _] => self.by_choices(first, second),
                [_, true] => self.by_choices(second, first).map(Alias::mirrored),
                _ => None,
            };
            if answer.is_some() {
                return answer;
            }
        }
        undecided
    }

    /// One name may stand for two values, if they are from different iterations.
    fn is_same_value(&self, first: Value, second: Value) -> bool {
        let (func, tree) = (self.aliases.func, self.aliases.tree.as_deref());
        let may_change = |inst| is_in_cycle(func, tree, func.block_of(inst));
        first == second && !(self.across_iterations && first.as_inst().is_some_and(may_change))
    }
}
