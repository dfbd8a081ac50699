//! Doubly linked lists over ids: the order of blocks, and of the instructions in a block.

use cranelift_entity::packed_option::{PackedOption, ReservedValue};
use cranelift_entity::{EntityRef, SecondaryMap};
use serde::{Deserialize, Serialize};

/// Two neighbours. For a list as a whole, `next` is its first item and `previous` its last.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Link<Id: ReservedValue> {
    pub previous: PackedOption<Id>,
    pub next: PackedOption<Id>,
}

impl<Id: ReservedValue> Default for Link<Id> {
    fn default() -> Self {
        Link { previous: None.into(), next: None.into() }
    }
}

impl<Id: ReservedValue + Copy + PartialEq> PartialEq for Link<Id> {
    fn eq(&self, other: &Self) -> bool {
        (self.previous, self.next) == (other.previous, other.next)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Links<Id: EntityRef + ReservedValue>(SecondaryMap<Id, Link<Id>>);

impl<Id: EntityRef + ReservedValue> Default for Links<Id> {
    fn default() -> Self {
        Links(SecondaryMap::new())
    }
}

impl<Id: EntityRef + ReservedValue> Links<Id> {
    pub fn next(&self, item: Id) -> Option<Id> {
        self.0[item].next.expand()
    }

    pub fn previous(&self, item: Id) -> Option<Id> {
        self.0[item].previous.expand()
    }

    /// Puts `item` into `list` ahead of `before`, or at the end.
    pub fn insert(&mut self, list: &mut Link<Id>, item: Id, before: Option<Id>) {
        let after = before.map_or(list.previous.expand(), |before| self.previous(before));
        self.join(list, after, Some(item));
        self.join(list, Some(item), before);
    }

    /// Takes `item` out of `list`, and returns what followed it.
    pub fn remove(&mut self, list: &mut Link<Id>, item: Id) -> Option<Id> {
        let Link { previous, next } = std::mem::take(&mut self.0[item]);
        self.join(list, previous.expand(), next.expand());
        next.expand()
    }

    fn join(&mut self, list: &mut Link<Id>, first: Option<Id>, second: Option<Id>) {
        first.map_or(&mut *list, |first| &mut self.0[first]).next = second.into();
        second.map_or(list, |second| &mut self.0[second]).previous = first.into();
    }
}
