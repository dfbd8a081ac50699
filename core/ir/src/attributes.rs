//! Attributes of functions, parameters, results and calls.

use serde::{Deserialize, Serialize};

use crate::{Attrs, Context, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Attribute {
    /// `nounwind`, or `memory(read)` with the argument `read`. `align 8` has the argument `8`.
    Keyword { name: Symbol, argument: Option<Symbol> },
    /// `"key"` or `"key"="value"`.
    Text { key: Symbol, value: Option<Symbol> },
    /// `#0`. Its members are in [`Context::attribute_groups`], unless it was left behind.
    Group(u32),
}

impl Context {
    /// The attributes in `attrs`, with each group replaced by its members.
    pub fn attributes(&self, attrs: Attrs) -> impl Iterator<Item = Attribute> {
        self[attrs].iter().flat_map(|attribute| {
            let members = match attribute {
                Attribute::Group(number) => {
                    self.attribute_groups.get(number).map_or(&[][..], |&group| &self[group])
                }
                _ => std::slice::from_ref(attribute),
            };
            members.iter().copied()
        })
    }

    /// The argument or value of the attribute `name`, which is empty if it has none.
    pub fn attribute(&self, attrs: Attrs, name: &str) -> Option<&str> {
        if attrs == Attrs::NONE {
            return None;
        }
        let wanted = self.find_symbol(name)?;
        self.attributes(attrs).find_map(|attribute| match attribute {
            Attribute::Keyword { name: key, argument: value } | Attribute::Text { key, value } => {
                (key == wanted).then(|| value.map_or("", |value| &self[value]))
            }
            Attribute::Group(_) => None,
        })
    }

    pub fn has_attribute(&self, attrs: Attrs, name: &str) -> bool {
        self.attribute(attrs, name).is_some()
    }
}
