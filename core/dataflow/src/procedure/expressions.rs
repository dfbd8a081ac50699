//! The expressions that the function computes. Two are the same if they are written the same.

use phiscope_explain::simple::{expression, is_shift_mask};
use phiscope_ir::{Inst, Op, Type};
use rustc_hash::FxHashMap;

use super::{Numbered, Procedure, Statement, Variable};

/// An expression of more instructions than this is followed only by its parts.
const MAX_INSTRUCTIONS: usize = 32;

pub struct Expression {
    /// In the notation of the graph, and in the Simple notation.
    pub text: String,
    pub key: String,
    /// Changing any of these changes its value.
    pub operands: Vec<Variable>,
}

impl Procedure {
    /// The arithmetic on the right of assignments, with its parts, in the order of the text.
    pub fn expressions(&self) -> &[Expression] {
        &self.numbered_expressions().all
    }

    /// Those that `statement` computes, on whichever side, and also in a condition or a call.
    pub fn expressions_at(&self, statement: &Statement) -> &[u32] {
        self.numbered_expressions().at(statement)
    }

    fn numbered_expressions(&self) -> &Numbered<Expression> {
        self.expressions.get_or_init(|| {
            let (mut all, mut numbers) = (Vec::new(), FxHashMap::default());
            let right_sides = self.all_statements().filter_map(|it| self.right_side(it));
            for (identity, expression) in right_sides.flat_map(|inst| self.arithmetic_in(inst)) {
                numbers.entry(identity).or_insert_with(|| {
                    all.push(expression);
                    all.len() as u32 - 1
                });
            }
            let computed = |statement: &Statement| {
                let found = self.arithmetic_in(statement.inst).into_iter();
                (
                    statement.inst,
                    found.filter_map(|(identity, _)| numbers.get(&identity).copied()).collect(),
                )
            };
            Numbered { at: self.all_statements().map(computed).collect(), all }
        })
    }

    fn right_side(&self, statement: &Statement) -> Option<Inst> {
        let data = &self.func[statement.inst];
        match data.op {
            Op::Store(_) => data.operands[0].as_inst().filter(|&value| self.folded.contains(value)),
            _ => statement.assigns.map(|_| statement.inst),
        }
    }

    /// The parts of an expression come before it.
    fn arithmetic_in(&self, root: Inst) -> Vec<(Identity, Expression)> {
        let mut parts = Vec::from_iter(self.parts(root));
        parts.sort_unstable_by_key(|&part| self.func.position(part));
        parts.into_iter().filter_map(|part| self.as_expression(part)).collect()
    }

    fn as_expression(&self, inst: Inst) -> Option<(Identity, Expression)> {
        let func = &self.func;
        let is_arithmetic = matches!(func[inst].op, Op::Binary(_) | Op::FNeg)
            && func[inst].ty != Type::BOOL
            && !is_shift_mask(func, inst);
        if !is_arithmetic || self.parts(inst).nth(MAX_INSTRUCTIONS).is_some() {
            return None;
        }
        let (mut operands, mut types) = (Vec::new(), Vec::new());
        for part in self.parts(inst) {
            let (data, variable) = (&func[part], self.effect(part).reads);
            match data.op {
                Op::Call(_) | Op::Phi | Op::Freeze => return None,
                Op::Load(_) => operands.push(variable.unwrap_or(Variable::MEMORY)),
                _ => {}
            }
            operands.extend(data.operands.iter().filter_map(|&operand| self.variable_of(operand)));
            types.push(data.ty);
        }
        let has_escaped = |it: &Variable| *it != Variable::MEMORY && self.has_escaped(*it);
        operands.extend(operands.iter().any(has_escaped).then_some(Variable::ANY_ESCAPED));
        let tokens = expression(func, inst, &|part| self.folded.contains(part));
        let key: String = tokens.iter().map(|token| &*token.text).collect();
        Some(((key.clone(), types), Expression { text: self.text_of(tokens), key, operands }))
    }
}

/// The text leaves out types, so `a + b` may be computed in 32 bits here and in 64 there.
type Identity = (String, Vec<Type>);
