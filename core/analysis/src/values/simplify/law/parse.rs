//! Reads the text of an identity. [`pattern`](super::pattern) has the grammar.

use phiscope_ir::{BinaryOp, CastOp, Flags, IntPredicate, Op};

use super::{Literal, Operation, Operator, Pattern, Variable};
use crate::values::intrinsic::Intrinsic;

/// The two sides of `left = right`.
pub(super) fn equation(text: &str) -> Option<(Pattern, Pattern)> {
    let (left, right) = text.split_once(" = ")?;
    let (mut left, right) = (Pattern::parse(left)?, Pattern::parse(right)?);
    let is_repeated = mark_repeated(&mut left, &right);
    Some((left, if is_repeated { Pattern::Variable(Variable::Repeated) } else { right }))
}

/// Marks the operation inside `whole` that is spelled like `part`, if there is one.
fn mark_repeated(whole: &mut Pattern, part: &Pattern) -> bool {
    let is_part = whole == part;
    let Pattern::Operation(operation) = whole else { return false };
    operation.name = is_part.then_some(Variable::Repeated);
    is_part || operation.operands.iter_mut().any(|operand| mark_repeated(operand, part))
}

impl Pattern {
    pub fn parse(text: &str) -> Option<Pattern> {
        let mut parser = Parser { rest: text };
        parser.expression().filter(|_| parser.rest.is_empty())
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, mark: &str) -> Option<()> {
        self.eat(mark).then_some(())
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.bytes().position(|byte| b" ,()[]{}".contains(&byte));
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        word
    }

    fn expression(&mut self) -> Option<Pattern> {
        let first = self.term()?;
        if self.eat(" ? ") {
            let then = self.term()?;
            self.expect(" : ")?;
            let operands = vec![first, then, self.term()?];
            Some(Operation::new(Operator::Inst(Op::Select), operands).into())
        } else if self.eat(" ") {
            let (operator, flags) = (infix(self.word())?, self.flags()?);
            self.expect(" ")?;
            Some(Operation { flags, ..Operation::new(operator, vec![first, self.term()?]) }.into())
        } else {
            Some(first)
        }
    }

    fn term(&mut self) -> Option<Pattern> {
        if self.eat("(") {
            return self.expression().filter(|_| self.eat(")"));
        }
        if self.eat("{") {
            let Pattern::Operation(inner) = self.expression()? else { return None };
            return self.eat("}").then(|| Operation { has_one_use: true, ..inner }.into());
        }
        if self.eat("~") {
            let xor = Operator::Inst(Op::Binary(BinaryOp::Xor));
            let operands = vec![self.term()?, Pattern::Literal(Literal::Int(-1))];
            let exchanged = Some(xor.clone());
            return Some(Operation { exchanged, ..Operation::new(xor, operands) }.into());
        }
        let (word, flags) = (self.word(), self.flags()?);
        if !self.eat("(") {
            return atom(word);
        }
        let mut operands = vec![self.expression()?];
        while self.eat(", ") {
            operands.push(self.expression()?);
        }
        self.expect(")")?;
        Some(Operation { flags, ..Operation::new(prefix(word), operands) }.into())
    }

    fn flags(&mut self) -> Option<Flags> {
        let mut flags = Flags::empty();
        if self.eat("[") {
            while !self.eat("]") {
                flags |= Flags::from_name(&self.word().to_ascii_uppercase())?;
                self.eat(" ");
            }
        }
        Some(flags)
    }
}

impl Operation {
    /// With no flags, for every type.
    pub fn new(operator: Operator, operands: Vec<Pattern>) -> Operation {
        let exchanged = match &operator {
            // Like LLVM, we look for a constant only where it belongs, which is on the right.
            Operator::Inst(_) if operands.last().is_some_and(Pattern::is_constant) => None,
            Operator::Inst(Op::ICmp(predicate)) => {
                Some(Operator::Inst(Op::ICmp(predicate.swapped())))
            }
            Operator::Inst(Op::Binary(op)) => op.is_commutative().then(|| operator.clone()),
            Operator::Inst(_) => None,
            Operator::LogicalAnd | Operator::LogicalOr => Some(operator.clone()),
            Operator::Intrinsic(name) => Intrinsic::named(name)
                .is_some_and(Intrinsic::is_commutative)
                .then(|| operator.clone()),
        };
        let flags = Flags::empty();
        Operation {
            operator,
            flags,
            operands,
            exchanged,
            name: None,
            types: None,
            has_one_use: false,
        }
    }
}

impl From<Operation> for Pattern {
    fn from(operation: Operation) -> Pattern {
        Pattern::Operation(operation)
    }
}

fn infix(word: &str) -> Option<Operator> {
    let keyword = match word {
        "&&" => return Some(Operator::LogicalAnd),
        "||" => return Some(Operator::LogicalOr),
        "+" => "add",
        "-" => "sub",
        "*" => "mul",
        "<<" => "shl",
        "&" => "and",
        "|" => "or",
        "^" => "xor",
        "==" => "eq",
        "!=" => "ne",
        _ => word,
    };
    let binary = BinaryOp::from_keyword(keyword).map(Op::Binary);
    binary.or_else(|| IntPredicate::from_keyword(keyword).map(Op::ICmp)).map(Operator::Inst)
}

fn prefix(word: &str) -> Operator {
    match (word, CastOp::from_keyword(word)) {
        (_, Some(cast)) => Operator::Inst(Op::Cast(cast)),
        ("fneg", _) => Operator::Inst(Op::FNeg),
        ("freeze", _) => Operator::Inst(Op::Freeze),
        // The prefix tells `llvm.trunc` from the cast.
        _ => Operator::Intrinsic(word.trim_start_matches("llvm.").into()),
    }
}

fn atom(word: &str) -> Option<Pattern> {
    let mut variables = Variable::LETTERS.into_iter().chain([("result", Variable::Result)]);
    if let Some((_, variable)) = variables.find(|row| row.0 == word) {
        return Some(Pattern::Variable(variable));
    }
    Some(Pattern::Literal(match word {
        "false" | "zeroinitializer" => Literal::Int(0),
        "true" => Literal::Int(1),
        "MIN" => Literal::SignedMin,
        "MAX" => Literal::SignedMax,
        "0.0" => Literal::Float(0.0),
        "-0.0" => Literal::Float(-0.0),
        "1.0" => Literal::Float(1.0),
        "NaN" => Literal::Float(f32::NAN),
        "undef" => Literal::Undef,
        "poison" => Literal::Poison,
        _ => Literal::Int(word.parse().ok()?),
    }))
}
