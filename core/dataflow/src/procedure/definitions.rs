//! The definitions `d1`, `d2` and so on.

use phiscope_ir::Inst;

use super::{Numbered, Procedure, Statement, Variable};

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// That of its statement.
    pub inst: Inst,
    /// `None` for a call or a store through a pointer, which may assign any escaped variable.
    pub variable: Option<Variable>,
}

impl Procedure {
    /// The assignments in the order of the text, and then the possible ones in the same order.
    /// A parameter is not a definition.
    pub fn definitions(&self) -> &[Definition] {
        &self.numbered_definitions().all
    }

    pub fn definitions_at(&self, statement: &Statement) -> &[u32] {
        self.numbered_definitions().at(statement)
    }

    /// The statement of each definition.
    pub fn spell_definitions(&self) -> Vec<String> {
        let rows = self.rows();
        self.definitions()
            .iter()
            .map(|it| rows.get(&it.inst).cloned().unwrap_or_default())
            .collect()
    }

    fn numbered_definitions(&self) -> &Numbered<Definition> {
        self.definitions.get_or_init(|| {
            let assignments = self.all_statements().filter(|statement| statement.assigns.is_some());
            let certain = assignments.map(|it| Definition { inst: it.inst, variable: it.assigns });
            let writes = self.all_statements().filter(|statement| statement.may_assign_escaped);
            let possible = writes.map(|write| Definition { inst: write.inst, variable: None });
            let mut numbered =
                Numbered { all: certain.chain(possible).collect(), at: Default::default() };
            for (number, definition) in (0..).zip(&numbered.all) {
                numbered.at.entry(definition.inst).or_default().push(number);
            }
            numbered
        })
    }
}
