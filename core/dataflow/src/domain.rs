//! The things that facts can be about. Each has a number in its domain, from 0.

use phiscope_explain::simple::shown_block;

use crate::{Procedure, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Variables,
    Definitions,
    Expressions,
    Blocks,
}

impl Domain {
    /// What one of its members is called.
    pub fn noun(self) -> &'static str {
        match self {
            Domain::Variables => "variable",
            Domain::Definitions => "definition",
            Domain::Expressions => "expression",
            Domain::Blocks => "block",
        }
    }

    pub fn size(self, procedure: &Procedure) -> u32 {
        let size = match self {
            Domain::Variables => procedure.variables().len(),
            Domain::Definitions => procedure.definitions().len(),
            Domain::Expressions => procedure.expressions().len(),
            Domain::Blocks => procedure.blocks.len(),
        };
        size as u32
    }

    /// In the notation of the graph.
    pub fn name(self, procedure: &Procedure, subject: u32) -> String {
        match self {
            Domain::Variables => procedure.name(Variable::from_u32(subject)).into(),
            Domain::Definitions => self.key(procedure, subject),
            Domain::Expressions => procedure.expressions()[subject as usize].text.clone(),
            Domain::Blocks => procedure.block_name(procedure.blocks[subject as usize]),
        }
    }

    /// Its name in the Simple notation. Links, lessons and answers hold this, so that they mean
    /// the same in every notation.
    pub fn key(self, procedure: &Procedure, subject: u32) -> String {
        let func = &procedure.func;
        match self {
            Domain::Variables => {
                func.source_name(procedure.home(Variable::from_u32(subject))).into()
            }
            Domain::Definitions => format!("d{}", subject + 1),
            Domain::Expressions => procedure.expressions()[subject as usize].key.clone(),
            Domain::Blocks => shown_block(func, procedure.blocks[subject as usize]),
        }
    }

    pub fn find(self, procedure: &Procedure, key: &str) -> Option<u32> {
        (0..self.size(procedure)).find(|&subject| self.key(procedure, subject) == key)
    }
}
