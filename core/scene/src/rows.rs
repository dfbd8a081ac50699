//! A block's rows, which reach the page packed and are unpacked only when they are read.
//!
//! A large function has over a hundred thousand words, of which the page draws a few hundred.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::scene::{Row, RowId};

/// Reads as a slice. Its own methods unpack nothing, so use them in a pass over all blocks.
#[derive(Clone, Default)]
pub struct Rows(Rc<Forms>);

/// Each of `unpacked` and `packed` is made from the other when it is first needed.
#[derive(Default)]
struct Forms {
    count: usize,
    ids: Vec<RowId>,
    unpacked: OnceCell<Vec<Rc<Row>>>,
    packed: OnceCell<Vec<u8>>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.0.count
    }

    pub fn is_empty(&self) -> bool {
        self.0.count == 0
    }

    /// Those of the rows, and of what their folds hide.
    pub fn ids(&self) -> &[RowId] {
        &self.0.ids
    }

    pub fn is_unpacked(&self) -> bool {
        self.0.unpacked.get().is_some()
    }

    fn packed(&self) -> &[u8] {
        self.0.packed.get_or_init(|| postcard::to_allocvec(&**self).expect("a row is plain data"))
    }
}

impl Deref for Rows {
    type Target = [Rc<Row>];

    fn deref(&self) -> &[Rc<Row>] {
        self.0.unpacked.get_or_init(|| {
            let unpack = |bytes: &Vec<u8>| postcard::from_bytes(bytes).expect("we packed them");
            self.0.packed.get().map_or(Vec::new(), unpack)
        })
    }
}

impl<'a> IntoIterator for &'a Rows {
    type Item = &'a Rc<Row>;
    type IntoIter = std::slice::Iter<'a, Rc<Row>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl FromIterator<Rc<Row>> for Rows {
    fn from_iter<I: IntoIterator<Item = Rc<Row>>>(rows: I) -> Self {
        let rows = Vec::from_iter(rows);
        let ids = rows.iter().flat_map(|row| row.ids()).collect();
        Rows(Rc::new(Forms { count: rows.len(), ids, unpacked: rows.into(), ..Forms::default() }))
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        match (self.0.packed.get(), other.0.packed.get()) {
            _ if Rc::ptr_eq(&self.0, &other.0) => true,
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => **self == **other,
        }
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

/// Written in one piece, where serde would write a slice byte by byte.
struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Serialize for Rows {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.len(), self.ids(), Bytes(self.packed())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (count, ids, packed): (_, _, &[u8]) = Deserialize::deserialize(deserializer)?;
        Ok(Rows(Rc::new(Forms { count, ids, packed: packed.to_vec().into(), ..Forms::default() })))
    }
}
