//! What a module's text says of its functions outside their bodies, and how that changes when a
//! pass deletes a function or gives it a personality.

use std::borrow::Cow;

use phiscope_ir::{Linking, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Module;
use crate::lexer::{Kind, Lexer};
use crate::names::parse_name;
use crate::read::ItemKind;

/// The linkages of a definition that no other module relies on.
const DISCARDABLE: [&str; 5] =
    ["private", "internal", "linkonce", "linkonce_odr", "available_externally"];

impl Module {
    pub(crate) fn read_linking(&self) -> Linking {
        let (mut linking, mut named, mut comdats) =
            (Linking::default(), FxHashSet::default(), FxHashSet::default());
        let mut candidates = Vec::new();
        for item in &self.items {
            linking.variables.extend((item.kind == ItemKind::Variable).then_some(item.global));
            let text = &self.text[item.span.clone()];
            if item.kind == ItemKind::Comdat || !text.contains('@') {
                continue;
            }
            let (mut may_go, mut has_shared_comdat) = (false, false);
            for token in Lexer::new(text, 0) {
                let name = || parse_name(&self.context, &token.text[1..]);
                match token.kind {
                    Kind::Word => may_go |= DISCARDABLE.contains(&token.text),
                    Kind::Global => named.extend(name().filter(|&name| name != item.global)),
                    // The members of a comdat can only be deleted together.
                    Kind::Comdat => {
                        has_shared_comdat = true;
                        comdats.extend(name());
                    }
                    _ => {}
                }
            }
            if item.kind.is_definition() && may_go && !has_shared_comdat {
                candidates.push(item.global);
            }
        }
        candidates.retain(|name| !named.contains(name) && !comdats.contains(name));
        Linking { discardable: candidates, ..linking }
    }

    /// Leaves the functions `names` out of what is printed, unless a printed function uses them.
    pub fn delete(&self, names: impl IntoIterator<Item = Name>) {
        self.deleted.borrow_mut().extend(names);
    }

    /// The deleted functions that nothing needs. `uses` gives the globals that a body mentions.
    pub(crate) fn left_out<'a>(&self, uses: impl Fn(usize) -> &'a [Name]) -> FxHashSet<Name> {
        let deleted = self.deleted.borrow();
        let names = self.definitions.iter().map(|definition| definition.header.name).zip(0..);
        let (gone, kept): (Vec<_>, Vec<_>) = names.partition(|(name, _)| deleted.contains(name));
        let mut gone: FxHashMap<Name, usize> = gone.into_iter().collect();
        let mut pending: Vec<usize> = kept.into_iter().map(|(_, index)| index).collect();
        while let Some(index) = pending.pop().filter(|_| !gone.is_empty()) {
            pending.extend(uses(index).iter().filter_map(|name| gone.remove(name)));
        }
        gone.into_keys().collect()
    }
}

/// Adds `personality` to a function's `header`, which has none. Only metadata comes after it.
pub(crate) fn add_personality(header: &mut Cow<str>, personality: &str) {
    let metadata = Lexer::new(header, 0).find(|token| token.kind == Kind::MetadataName);
    let at = header[..metadata.map_or(header.len(), |token| token.start)].trim_end().len();
    header.to_mut().insert_str(at, &format!(" personality {personality}"));
}
