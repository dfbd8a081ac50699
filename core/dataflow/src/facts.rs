//! What an analysis knows at one point of a function.

use std::rc::Rc;

use itertools::{EitherOrBoth, Itertools};

use crate::Variable;

/// A member of a set, or a variable with its lattice value. [`Flow::spell`](crate::Flow::spell)
/// puts it into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    /// The number of the variable, definition, expression or block that it is about.
    pub subject: u32,
    /// The number of the variable's lattice value. It is 0 for a member of a set.
    pub element: u32,
}

impl Fact {
    pub fn member(subject: u32) -> Fact {
        Fact { subject, element: 0 }
    }

    /// The subject, if the analysis is about variables.
    pub fn variable(self) -> Variable {
        Variable::from_u32(self.subject)
    }
}

/// Facts in the order of their subjects, with at most one about each. A bit vector would take
/// blocks × variables bits, although most variables matter in only a few blocks. Copies share
/// their memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts(Option<Rc<[Fact]>>);

impl Facts {
    /// ⊤ of an analysis of values: no path has arrived here, so every variable is still ⊤.
    pub const UNREACHED: Facts = Facts(None);

    pub fn none() -> Facts {
        Facts::from_iter([])
    }

    pub fn is_unreached(&self) -> bool {
        self.0.is_none()
    }

    pub fn as_slice(&self) -> &[Fact] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Fact> + ExactSizeIterator + Clone {
        self.as_slice().iter().copied()
    }

    pub fn len(&self) -> usize {
        self.as_slice().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn about(&self, subject: u32) -> Option<Fact> {
        let facts = self.as_slice();
        facts.binary_search_by_key(&subject, |fact| fact.subject).ok().map(|index| facts[index])
    }

    pub fn contains(&self, fact: Fact) -> bool {
        self.about(fact.subject) == Some(fact)
    }

    /// Pairs up what the two say about each subject.
    pub fn beside(&self, other: &Facts) -> impl Iterator<Item = EitherOrBoth<Fact>> {
        self.iter().merge_join_by(other.iter(), |ours, theirs| ours.subject.cmp(&theirs.subject))
    }

    pub fn union(&self, other: &Facts) -> Facts {
        match () {
            _ if other.is_empty() => self.clone(),
            _ if self.is_empty() => other.clone(),
            _ => Facts::sorted(self.beside(other).map(EitherOrBoth::into_left).collect()),
        }
    }

    pub fn intersection(&self, other: &Facts) -> Facts {
        Facts::sorted(self.beside(other).filter_map(|pair| Some(pair.both()?.0)).collect())
    }

    pub fn without(&self, other: &Facts) -> Facts {
        self.filter(|fact| !other.contains(fact))
    }

    pub fn filter(&self, keeps: impl Fn(Fact) -> bool) -> Facts {
        match self.iter().all(&keeps) {
            true => self.clone(),
            false => Facts::sorted(self.iter().filter(|&fact| keeps(fact)).collect()),
        }
    }

    pub(crate) fn sorted(facts: Vec<Fact>) -> Facts {
        debug_assert!(facts.is_sorted_by(|first, second| first.subject < second.subject));
        Facts(Some(facts.into()))
    }
}

/// The facts may come in any order, and more than once.
impl FromIterator<Fact> for Facts {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Facts {
        let mut facts = Vec::from_iter(facts);
        facts.sort_unstable();
        facts.dedup();
        Facts::sorted(facts)
    }
}
