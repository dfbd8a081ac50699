//! The Simple notation: a block's instructions as the statements that a textbook would print.
//!
//! ```text
//! %0 = load i32, ptr %j
//! %sub = add nsw i32 %0, -1     →     j = j - 1
//! store i32 %sub, ptr %j
//! ```
//!
//! [`folding`] decides which values are written inside their users, [`spelling`] writes one
//! instruction, and this file puts the two together.

mod addresses;
mod expression;
mod folding;
mod literals;
mod spelling;

use phiscope_analysis::is_intrinsic;
use phiscope_ir::{Block, Function, Inst, Op, Value};
use phiscope_llvm::{Class, Token, bare_name, inst_tokens, print_block, print_value};
use rustc_hash::{FxHashMap, FxHashSet};

use expression::Expression;
use folding::Folder;
pub use folding::{is_variable, variable_read_by, variable_written_by};
pub use literals::case_label;
pub use spelling::is_shift_mask;

/// In columns. A wider statement has its widest operands taken out into rows of their own.
const MAX_STATEMENT_WIDTH: usize = 48;
/// Taking out an operand narrower than this would save nothing.
const MIN_UNFOLDED_WIDTH: usize = 9;
/// A sentence names a temporary by its expression if that is no wider or deeper than these.
const MAX_MENTION_WIDTH: usize = 32;
const MAX_MENTION_DEPTH: usize = 5;

pub struct Statement {
    /// The instruction that it is mainly about. For an assignment, that is the assigned value, so
    /// that the statement is still the same one after mem2reg has removed its store.
    pub subject: Inst,
    /// All that it stands for, in the block's order.
    pub insts: Vec<Inst>,
    /// Those of a phi end at the `φ`.
    pub tokens: Vec<Token>,
    /// What a phi takes from each predecessor.
    pub entries: Vec<(Block, Vec<Token>)>,
}

impl Statement {
    /// Text has no badges, so a phi's entries name their blocks.
    pub fn text(&self, func: &Function) -> String {
        let join = |tokens: &[Token]| -> String {
            let shown = tokens
                .iter()
                .filter(|token| !matches!(token.class, Class::Noise | Class::LineBreak));
            shown.map(|token| &*token.text).collect()
        };
        let entry = |(pred, value): &(Block, Vec<Token>)| {
            format!("{}: {}", shown_block(func, *pred), join(value))
        };
        match func[self.subject].op {
            Op::Phi => format!(
                "{}({})",
                join(&self.tokens),
                Vec::from_iter(self.entries.iter().map(entry)).join(", ")
            ),
            _ => join(&self.tokens),
        }
    }
}

/// Writes the blocks of one state of a function.
pub struct Simple<'f> {
    func: &'f Function,
    /// Instructions that keep a statement of their own.
    unfolded: &'f FxHashSet<Inst>,
    folder: Folder<'f>,
}

/// A value that is waiting to be written into its user.
#[derive(Clone)]
struct Folded {
    expression: Expression,
    insts: Vec<Inst>,
}

impl<'f> Simple<'f> {
    pub fn new(func: &'f Function, unfolded: &'f FxHashSet<Inst>) -> Self {
        Simple { func, unfolded, folder: Folder::new(func, unfolded) }
    }

    /// The instructions of `block` that are written inside their users, if the row has room.
    pub fn folded_in(&self, block: Block) -> FxHashSet<Inst> {
        self.folder.folds_in(block)
    }

    /// Whether only its own assignments can change the variable of `slot`.
    pub fn is_private(&self, slot: Inst) -> bool {
        self.folder.is_private(slot)
    }

    /// Jumps, slots and the like have no statement.
    pub fn statements(&mut self, block: Block) -> Vec<Statement> {
        let func = self.func;
        let folds = self.folder.folds_in(block);
        let (mut waiting, mut statements) = (FxHashMap::default(), Vec::new());
        for inst in func.insts(block) {
            if self.is_unseen(inst) {
                continue;
            }
            if !spelling::has_spelling(func, inst) {
                let tokens = in_llvm_words(func, inst);
                statements.push(Statement {
                    subject: inst,
                    insts: vec![inst],
                    tokens,
                    entries: Vec::new(),
                });
                continue;
            }
            let is_named = func.version_of(inst.into()).is_some() && !self.unfolded.contains(&inst);
            let hides_widening = folds.contains(&inst) || is_named;
            let subject = variable_written_by(func, inst)
                .and_then(|_| func[inst].operands[0].as_inst())
                .filter(|&value| func.only_user(value).is_some());
            let folded = self.write(inst, hides_widening, &mut waiting, &mut statements);
            if folds.contains(&inst) {
                waiting.insert(inst, folded);
            } else {
                let subject = subject.filter(|value| folded.insts.contains(value)).unwrap_or(inst);
                let entries = self.entries(subject);
                statements.push(Statement { subject, entries, ..self.statement(inst, folded) });
            }
        }
        // A phi that is stored at once still stands among the phis.
        let is_phi = |statement: &Statement| func[statement.subject].op == Op::Phi;
        statements.sort_by_key(|statement| {
            let last = statement.insts[statement.insts.len() - 1];
            func.position(if is_phi(statement) { statement.subject } else { last })
        });
        statements
    }

    fn entries(&self, inst: Inst) -> Vec<(Block, Vec<Token>)> {
        let func = self.func;
        let entry = |(value, pred): (Value, Block)| {
            let load = value.as_inst().filter(|&load| self.folder.folds_into_phis(load));
            let value = match load.and_then(|load| variable_read_by(func, load)) {
                Some(slot) => spelling::name(func, slot.into()),
                None => spelling::unsigned_choice(func, inst, value)
                    .unwrap_or_else(|| spelling::leaf(func, value)),
            };
            (pred, value.into_tokens())
        };
        if func[inst].op == Op::Phi {
            func[inst].entries().map(entry).collect()
        } else {
            Vec::new()
        }
    }

    fn is_unseen(&self, inst: Inst) -> bool {
        let (func, data) = (self.func, &self.func[inst]);
        let is_unused_slot =
            || self.unfolded.contains(&inst) && func.users(inst).all(|user| self.is_unseen(user));
        match data.op {
            Op::Jump => true,
            Op::Alloca { .. } => folding::is_variable(func, inst) && !is_unused_slot(),
            Op::Store(_) => parameter_home(func, inst).is_some(),
            _ => is_intrinsic(func, inst, "lifetime") && !self.unfolded.contains(&inst),
        }
    }

    /// Writes `inst` with the operands that wait for it. Those that make it too wide become
    /// statements.
    fn write(
        &self,
        inst: Inst,
        hides_widening: bool,
        waiting: &mut FxHashMap<Inst, Folded>,
        statements: &mut Vec<Statement>,
    ) -> Folded {
        let func = self.func;
        let mut operands = FxHashMap::default();
        let used = if func[inst].op == Op::Phi { &[] } else { &func[inst].operands[..] };
        for operand in used.iter().filter_map(|operand| operand.as_inst()) {
            let folded = match variable_read_by(func, operand) {
                // One read of a variable may serve several users.
                Some(_) => waiting.get(&operand).cloned(),
                None => waiting.remove(&operand),
            };
            operands.extend(folded.map(|folded| (operand, folded)));
        }
        let spell = |operands: &FxHashMap<Inst, Folded>| {
            let operand = |value: Value| match value.as_inst().and_then(|inst| operands.get(&inst))
            {
                Some(folded) => folded.expression.clone(),
                None => spelling::leaf(func, value),
            };
            spelling::spell(func, inst, hides_widening, &operand)
        };
        let mut expression = spell(&operands);
        let mut excess = expression.width().saturating_sub(MAX_STATEMENT_WIDTH);
        // An assignment has nothing to gain by giving its right side a name.
        if excess > 0 && variable_written_by(func, inst).is_none() {
            let mut widths: Vec<(usize, Inst)> =
                operands.iter().map(|(&operand, it)| (it.expression.width(), operand)).collect();
            widths.sort_unstable_by(|a, b| b.cmp(a));
            for (width, operand) in widths {
                let can_unfold =
                    width >= MIN_UNFOLDED_WIDTH && variable_read_by(func, operand).is_none();
                if let Some(folded) =
                    (excess > 0 && can_unfold).then(|| operands.remove(&operand)).flatten()
                {
                    statements.push(self.statement(operand, folded));
                    excess = excess.saturating_sub(width - MIN_UNFOLDED_WIDTH / 2);
                }
            }
            expression = spell(&operands);
        }
        let mut insts: Vec<Inst> = operands.into_values().flat_map(|folded| folded.insts).collect();
        insts.push(inst);
        Folded { expression, insts }
    }

    fn statement(&self, inst: Inst, Folded { expression, mut insts }: Folded) -> Statement {
        insts.sort_unstable_by_key(|&inst| self.func.position(inst));
        insts.dedup();
        let is_assigned = !self.func.is_unused(inst)
            || self.func.version_of(inst.into()).is_some()
            || !spelling::is_statement(self.func, inst);
        let expression = match is_assigned {
            true => spelling::name(self.func, inst.into()).assigned(expression),
            false => expression,
        };
        Statement { subject: inst, insts, tokens: expression.into_tokens(), entries: Vec::new() }
    }
}

/// LLVM's text, with the names of this notation.
fn in_llvm_words(func: &Function, inst: Inst) -> Vec<Token> {
    let rename = |token: Token| match token.class {
        Class::Value(value) => Token { text: spelling::leaf(func, value).text(), ..token },
        Class::Block(block) => Token { text: shown_block(func, block), ..token },
        _ => token,
    };
    inst_tokens(func, inst).into_iter().map(rename).collect()
}

/// A block's name in the function's notation.
pub fn shown_block(func: &Function, block: Block) -> String {
    match func.source_names {
        Some(_) => bare_name(&func.context, func.block_name(block)).into(),
        None => print_block(func, block),
    }
}

/// A value's name in the function's notation.
pub fn shown_value(func: &Function, value: Value) -> String {
    match func.source_names {
        Some(_) if value.is_const() => spelling::leaf(func, value).text(),
        Some(_) => func.source_name(value).into(),
        None => print_value(func, value),
    }
}

/// How a sentence refers to a value. The graph does not show the name of a temporary that it folds,
/// so the sentence gives the expression.
pub(crate) fn mention(func: &Function, value: Value) -> String {
    let expression = func.source_names.as_ref().and_then(|_| expand(func, value, 0));
    let expression = expression.filter(|expression| expression.width() <= MAX_MENTION_WIDTH);
    expression.map_or_else(|| shown_value(func, value), |expression| expression.text())
}

fn expand(func: &Function, value: Value, depth: usize) -> Option<Expression> {
    let inst = value.as_inst().filter(|_| func.version_of(value).is_none())?;
    let is_temporary = func.users(inst).nth(1).is_none() || variable_read_by(func, inst).is_some();
    let can_expand = depth < MAX_MENTION_DEPTH
        && !matches!(func[inst].op, Op::Phi | Op::Alloca { .. })
        && func[inst].operands.len() <= MAX_MENTION_DEPTH
        && spelling::has_spelling(func, inst);
    let operand =
        |value| expand(func, value, depth + 1).unwrap_or_else(|| spelling::leaf(func, value));
    (is_temporary && can_expand).then(|| spelling::spell(func, inst, depth > 0, &operand))
}

/// The function's name and parameters.
pub fn heading(func: &Function) -> Vec<Token> {
    let name = Expression::word(Class::Global, bare_name(&func.context, func.name));
    name.called(func.args().map(|arg| spelling::name(func, arg.into()))).into_tokens()
}

/// The slot, if `store` is the `n = n` that only gives a parameter its slot.
pub fn parameter_home(func: &Function, store: Inst) -> Option<Inst> {
    variable_written_by(func, store).filter(|&slot| {
        let value = func[store].operands[0];
        matches!(value, Value::Arg(_)) && func.source_name(value) == func.source_name(slot.into())
    })
}

/// What `inst` computes, with the operands that are folded written out. They must be few.
pub fn expression(func: &Function, inst: Inst, is_folded: &dyn Fn(Inst) -> bool) -> Vec<Token> {
    fn write(func: &Function, inst: Inst, is_folded: &dyn Fn(Inst) -> bool) -> Expression {
        spelling::spell(func, inst, true, &|value| match value {
            Value::Inst(operand) if is_folded(operand) => write(func, operand, is_folded),
            _ => spelling::leaf(func, value),
        })
    }
    write(func, inst, is_folded).into_tokens()
}
