//! The constants that stand for something outside the function's text: its lookup tables, and
//! the addresses of its blocks.

use super::Editor;
use crate::change::Change;
use crate::{CompoundType, Const, ConstKind, Name, Type, Value};

impl Editor<'_> {
    /// The address of a new constant array of `entries`, which are constants of one type.
    pub fn add_table(&mut self, entries: &[Value]) -> Value {
        let context = self.context.clone();
        let element = self.type_of(entries[0]);
        let ty = context.intern_type(CompoundType::Array { len: entries.len() as u64, element });
        let members = entries.iter().map(|it| it.as_const().expect("a table holds constants"));
        let kind = ConstKind::Aggregate(members.collect());
        let entries = context.intern_const(crate::ConstData { ty, kind });

        let owner = match self.name {
            Name::Number(number) => number.to_string(),
            name => self.stem(name, "").to_owned(),
        };
        let is_global =
            |text: &str| context.find_symbol(text).and_then(|it| context.global(Name::Text(it)));
        // The second table of `@f` must not take the name of the first table of `@f.1`.
        let numbered = (1..).map(|it| format!("{owner}.{it}")).filter(|it| is_global(it).is_none());
        let name = std::iter::once(owner.clone())
            .chain(numbered)
            .map(|suffix| context.symbol(&format!("switch.table.{suffix}")))
            .find(|&it| context.global(Name::Text(it)).is_none() && !self.names.contains(&it))
            .expect("some number is free");
        self.change(Change::ToggleName(name));
        let address = Type::Ptr(context.data_layout.global_space);
        context.constant(address, ConstKind::Table { name, entries })
    }

    /// If nothing mentions `blockaddress(@this, %label)` any more, its block becomes an
    /// ordinary one.
    pub fn release_address(&mut self, label: Name) {
        let is_local = |it: &crate::function::Address| it.label == label && !it.is_shared;
        let Some(index) = self.addresses.iter().position(is_local) else { return };
        let insts = self.blocks().flat_map(|block| self.insts_and_records(block));
        let mut pending: Vec<Const> =
            insts.flat_map(|inst| &self[inst].operands).filter_map(|it| it.as_const()).collect();
        while let Some(constant) = pending.pop() {
            match &self.context[constant].kind {
                &ConstKind::BlockAddress { function, block }
                    if (function, block) == (self.name, label) =>
                {
                    return;
                }
                ConstKind::Aggregate(parts) | ConstKind::Expr { operands: parts, .. } => {
                    pending.extend(parts)
                }
                &ConstKind::Splat(part) => pending.push(part),
                _ => {}
            }
        }
        if !self.addresses[index].is_released {
            self.change(Change::ToggleReleased(index as u32));
        }
    }
}
