//! A function as the textbook sees it: blocks of statements that use and assign variables.
//!
//! The statements are those of the Simple notation, whichever notation the graph is in. So a
//! variable is a stack slot or an SSA value that Simple shows, and never an address.

mod definitions;
mod effects;
mod expressions;
mod graph;
mod variables;

use std::cell::OnceCell;

use cranelift_entity::PrimaryMap;
use phiscope_explain::simple::{Simple, shown_block};
use phiscope_ir::{Block, EntitySet, Function, Inst, Op, SecondaryMap, Value};
use phiscope_llvm::{Class, Token, print_block};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use definitions::Definition;
use effects::Effect;
use expressions::Expression;
pub use variables::Variable;
use variables::VariableData;

pub struct Procedure {
    pub func: Function,
    /// In the order of the text.
    pub blocks: Vec<Block>,
    /// The variables whose address is taken, so that a pointer or a call may reach them.
    pub escaped: Vec<Variable>,
    pub(crate) postorder: Vec<Block>,
    /// Whether names are spelled as LLVM does, with `%`.
    has_llvm_names: bool,
    nodes: SecondaryMap<Block, graph::Node>,
    variables: PrimaryMap<Variable, VariableData>,
    /// The variable of each slot, and of each value that is one.
    slots: FxHashMap<Inst, Variable>,
    values: FxHashMap<Value, Variable>,
    /// The instructions that are written inside the statement that uses them.
    folded: EntitySet<Inst>,
    effects: SecondaryMap<Inst, Effect>,
    statements: SecondaryMap<Block, Vec<Statement>>,
    phi_inputs: FxHashMap<(Block, Block), Vec<PhiInput>>,
    rows: OnceCell<FxHashMap<Inst, String>>,
    definitions: OnceCell<Numbered<Definition>>,
    expressions: OnceCell<Numbered<Expression>>,
}

/// It first reads its variables, then has any effect on memory, and assigns last.
#[derive(Clone, Debug)]
pub struct Statement {
    pub block: Block,
    /// Its last instruction, such as the store of an assignment.
    pub inst: Inst,
    /// A phi has none: see [`Procedure::phi_inputs`].
    pub uses: SmallVec<[Variable; 4]>,
    pub assigns: Option<Variable>,
    pub is_phi: bool,
    /// These are about calls, and about loads and stores through pointers.
    pub may_use_escaped: bool,
    pub may_assign_escaped: bool,
    pub may_write_memory: bool,
}

/// What a phi takes on one edge.
#[derive(Clone, Copy, Debug)]
pub struct PhiInput {
    /// The phi's statement, and the variable that it assigns.
    pub inst: Inst,
    pub target: Variable,
    pub value: Value,
    /// The variable that the value is read from, unless it is a constant.
    pub variable: Option<Variable>,
}

/// Definitions or expressions, and the numbers of those that each statement has.
struct Numbered<T> {
    all: Vec<T>,
    at: FxHashMap<Inst, SmallVec<[u32; 4]>>,
}

impl<T> Numbered<T> {
    fn at(&self, statement: &Statement) -> &[u32] {
        self.at.get(&statement.inst).map_or(&[], |numbers| numbers)
    }
}

impl Statement {
    /// All that an expression may depend on, and that this statement may change.
    pub fn changes(&self) -> Vec<Variable> {
        let escaped = self.may_assign_escaped.then_some(Variable::ANY_ESCAPED);
        let memory = self.may_write_memory.then_some(Variable::MEMORY);
        [self.assigns, escaped, memory].into_iter().flatten().collect()
    }
}

impl Procedure {
    /// `func` must be valid, and have the names of the Simple notation.
    pub fn new(func: Function, has_llvm_names: bool) -> Procedure {
        let (nodes, postorder) = graph::of(&func);
        let (mut folded, nothing_unfolded) = (EntitySet::new(), FxHashSet::default());
        let simple = Simple::new(&func, &nothing_unfolded);
        func.blocks()
            .flat_map(|block| simple.folded_in(block))
            .for_each(|it| _ = folded.insert(it));
        let variables::Found { variables, slots, values } =
            variables::find(&func, &simple, &folded);
        let mut procedure = Procedure {
            blocks: func.blocks().collect(),
            escaped: variables.keys().filter(|&variable| variables[variable].has_escaped).collect(),
            func,
            postorder,
            has_llvm_names,
            nodes,
            variables,
            slots,
            values,
            folded,
            effects: SecondaryMap::new(),
            statements: SecondaryMap::new(),
            phi_inputs: FxHashMap::default(),
            rows: OnceCell::new(),
            definitions: OnceCell::new(),
            expressions: OnceCell::new(),
        };
        procedure.effects = effects::of_all(&procedure);
        let statements = |&block: &Block| (block, procedure.gather_statements(block));
        procedure.statements = procedure.blocks.iter().map(statements).collect();
        procedure.phi_inputs = procedure.gather_phi_inputs();
        procedure
    }

    /// Its phis come first. A jump is a statement too, although Simple shows no row for it.
    pub fn statements(&self, block: Block) -> &[Statement] {
        &self.statements[block]
    }

    pub fn all_statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.iter().flat_map(|&block| self.statements(block))
    }

    pub fn phi_inputs(&self, from: Block, to: Block) -> &[PhiInput] {
        self.phi_inputs.get(&(from, to)).map_or(&[], |inputs| inputs)
    }

    /// The variables that `statement` names, and those that it may read through a pointer.
    pub fn possible_uses<'a>(&'a self, statement: &'a Statement) -> impl Iterator<Item = Variable> {
        let through_pointers = if statement.may_use_escaped { &self.escaped[..] } else { &[] };
        statement.uses.iter().chain(through_pointers).copied()
    }

    /// The instructions that `inst` is made of: itself first, and then those folded into it.
    pub fn parts(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        let mut waiting = SmallVec::<[Inst; 8]>::from_slice(&[inst]);
        std::iter::from_fn(move || {
            let part = waiting.pop()?;
            let data = &self.func[part];
            let operands = data.operands.iter().rev().filter_map(|operand| operand.as_inst());
            waiting.extend(operands.filter(|&it| data.op != Op::Phi && self.folded.contains(it)));
            Some(part)
        })
    }

    pub fn block_name(&self, block: Block) -> String {
        if self.has_llvm_names {
            print_block(&self.func, block)
        } else {
            shown_block(&self.func, block)
        }
    }

    /// As the Simple notation writes it. `None` if it has no row there.
    pub fn spell(&self, statement: &Statement) -> Option<String> {
        self.rows().get(&statement.inst).cloned()
    }

    /// The text of each row, by its last instruction.
    fn rows(&self) -> &FxHashMap<Inst, String> {
        self.rows.get_or_init(|| self.spell_rows())
    }

    fn spell_rows(&self) -> FxHashMap<Inst, String> {
        let nothing_unfolded = FxHashSet::default();
        let mut simple = Simple::new(&self.func, &nothing_unfolded);
        let rows = self.blocks.iter().flat_map(|&block| simple.statements(block));
        let inputs = |subject| if self.func[subject].op == Op::Phi { "(…)" } else { "" };
        rows.map(|row| {
            (row.insts[row.insts.len() - 1], self.text_of(row.tokens) + inputs(row.subject))
        })
        .collect()
    }

    fn text_of(&self, tokens: Vec<Token>) -> String {
        let variable = |value: Value| {
            value.as_inst().and_then(|slot| self.slots.get(&slot)).or(self.values.get(&value))
        };
        let word = |token: Token| match token.class {
            Class::Value(value) if let Some(&variable) = variable(value) => {
                self.name(variable).into()
            }
            Class::Noise | Class::LineBreak => String::new(),
            _ => token.text,
        };
        tokens.into_iter().map(word).collect()
    }

    fn gather_statements(&self, block: Block) -> Vec<Statement> {
        let roots = self.func.insts(block).filter(|&inst| !self.folded.contains(inst));
        let roots = roots.filter(|&inst| !self.effect(inst).is_bookkeeping);
        let mut statements: Vec<Statement> = roots.map(|inst| self.gather(block, inst)).collect();
        statements.sort_by_key(|statement| !statement.is_phi);
        statements
    }

    fn gather(&self, block: Block, inst: Inst) -> Statement {
        let Effect { assigns, is_phi, .. } = self.effect(inst);
        let mut statement = Statement {
            block,
            inst,
            uses: SmallVec::new(),
            assigns,
            is_phi,
            may_use_escaped: false,
            may_assign_escaped: false,
            may_write_memory: false,
        };
        for part in self.parts(inst).filter(|_| !is_phi) {
            let (effect, operands) = (self.effect(part), self.func[part].operands.iter());
            statement.uses.extend(operands.filter_map(|&operand| self.variable_of(operand)));
            statement.uses.extend(effect.reads);
            statement.may_use_escaped |= effect.may_use_escaped;
            statement.may_assign_escaped |= effect.may_assign_escaped;
            statement.may_write_memory |= effect.may_write_memory;
        }
        statement.uses.sort_unstable();
        statement.uses.dedup();
        statement
    }

    fn gather_phi_inputs(&self) -> FxHashMap<(Block, Block), Vec<PhiInput>> {
        let mut inputs = FxHashMap::<_, Vec<PhiInput>>::default();
        for &Statement { block, inst, assigns, .. } in self.all_statements().filter(|it| it.is_phi)
        {
            let (Some(target), Some(phi)) = (assigns, self.parts(inst).last()) else { continue };
            for (value, pred) in self.func[phi].entries() {
                let input =
                    PhiInput { inst, target, value, variable: self.variable_read_as(value) };
                let on_edge = inputs.entry((pred, block)).or_default();
                // A switch may have several edges to one block.
                if on_edge.last().is_none_or(|last| last.inst != inst) {
                    on_edge.push(input);
                }
            }
        }
        inputs
    }
}
