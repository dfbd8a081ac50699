//! Writes functions that compute a pattern, so that a law's instances come from its own text.

use std::collections::BTreeSet;

use phiscope_analysis::values::law::{Identity, Literal, Operation, Operator, Pattern, Variable};
use phiscope_ir::{CastOp, CompoundType, FloatKind, Function, Op, Type};
use phiscope_llvm::{print_type, print_value};

const HALF: Type = Type::Float(FloatKind::Half);
const NARROW: u32 = 3;

const FLOAT_INTRINSICS: &[&str] = &[
    "arithmetic.fence",
    "canonicalize",
    "ceil",
    "copysign",
    "fabs",
    "floor",
    "maximum",
    "maximumnum",
    "maxnum",
    "minimum",
    "minimumnum",
    "minnum",
    "nearbyint",
    "rint",
    "round",
    "roundeven",
    "trunc",
];

/// A variable that a condition speaks of is also tried as each of these, with itself for `$`.
/// Something different is known of each.
const KNOWN_INTEGERS: &[&str] =
    &["$ & 0", "$ & 1", "$ | 1", "$ & MIN", "$ | MIN", "$ & MAX", "1 << $", "$ ashr 2", "2"];
const KNOWN_BOOLEANS: &[&str] = &["z ult 2", "z ult 3", "z ugt 1", "z ugt 2"];
const KNOWN_FLOATS: &[&str] = &["uitofp($)", "sitofp($)", "fabs($)"];

/// The left side of `identity`, with every constant of a narrow type for `c` and `d`, with the
/// operands of each commutative operation in both orders, and with operands that a condition may
/// hold of.
pub fn left_sides(identity: &Identity) -> Vec<Pattern> {
    let words = identity.condition.map_or("", |condition| condition.words);
    let left = Pattern::Operation(identity.left.clone());
    let mut patterns = orders(&left);
    use Variable::*;
    for variable in [X, Y, Z, P, Q, C, D].into_iter().filter(|&variable| left.count(variable) > 0) {
        let name = name_of(variable);
        let known = match variable {
            _ if !words.split([' ', ',']).any(|word| word == name) => &[][..],
            P | Q => KNOWN_BOOLEANS,
            _ if is_float(&left) => KNOWN_FLOATS,
            _ => KNOWN_INTEGERS,
        };
        let choices: Vec<Pattern> = match variable {
            C | D => (-4..4).map(|number| Pattern::Literal(Literal::Int(number))).collect(),
            _ => (["$"].iter().chain(known))
                .map(|text| Pattern::parse(&text.replace('$', &name)).unwrap())
                .collect(),
        };
        let each =
            |pattern| choices.iter().map(move |choice| substituted(pattern, variable, choice));
        patterns = patterns.iter().flat_map(each).collect();
    }
    patterns
}

fn name_of(variable: Variable) -> String {
    format!("{variable:?}").to_lowercase()
}

fn orders(pattern: &Pattern) -> Vec<Pattern> {
    let Pattern::Operation(operation) = pattern else { return vec![pattern.clone()] };
    let mut lists = vec![Vec::new()];
    for choices in operation.operands.iter().map(orders) {
        let longer = |list: &Vec<Pattern>, choice: &Pattern| {
            [&list[..], std::slice::from_ref(choice)].concat()
        };
        lists = lists
            .iter()
            .flat_map(|list| choices.iter().map(|choice| longer(list, choice)))
            .collect();
    }
    let mut patterns = Vec::new();
    for operands in lists {
        if let Some(operator) = operation.exchanged.clone() {
            let operands = operands.iter().rev().cloned().collect();
            patterns.push(Operation { operator, operands, ..operation.clone() }.into());
        }
        patterns.push(Operation { operands, ..operation.clone() }.into());
    }
    patterns
}

pub fn substituted(pattern: &Pattern, variable: Variable, new: &Pattern) -> Pattern {
    match pattern {
        Pattern::Operation(operation) => {
            let operands =
                operation.operands.iter().map(|operand| substituted(operand, variable, new));
            Operation { operands: operands.collect(), ..operation.clone() }.into()
        }
        _ if *pattern == Pattern::Variable(variable) => new.clone(),
        _ => pattern.clone(),
    }
}

fn is_float(pattern: &Pattern) -> bool {
    let Pattern::Operation(operation) = pattern else { return false };
    match &operation.operator {
        Operator::Inst(Op::Binary(op)) => op.is_float(),
        Operator::Inst(op) => matches!(op, Op::FNeg | Op::Cast(CastOp::FpTrunc)),
        Operator::Intrinsic(name) => FLOAT_INTRINSICS.contains(&&**name),
        _ => false,
    }
}

pub struct Writer {
    /// Only there to give types and constants a context.
    scratch: Function,
}

impl Writer {
    pub fn new() -> Writer {
        Writer { scratch: crate::functions("define void @f() { ret void }").remove(0) }
    }

    /// Groups of types in which to try `pattern`. A later group is for a law, such as one of
    /// `bswap`, that has no instance in the earlier ones.
    pub fn types(&self, pattern: &Pattern) -> Vec<Vec<Type>> {
        if is_float(pattern) {
            return vec![vec![HALF]];
        }
        let lanes = CompoundType::Vector { len: 2, element: Type::Int(2), scalable: false };
        let narrow = vec![Type::BOOL, Type::Int(NARROW), self.scratch.context.intern_type(lanes)];
        vec![narrow, vec![Type::Int(16)], vec![Type::Int(64)], vec![Type::PTR]]
    }

    /// A function that returns `%r`, which is `pattern` on values of type `base`. It may be
    /// ill-typed. The parameters among `defined` are `noundef`.
    pub fn function(&self, pattern: &Pattern, base: Type, defined: &[Variable]) -> Option<String> {
        let Pattern::Operation(root) = pattern else { return None };
        let mut body =
            Body { func: &self.scratch, defined, params: BTreeSet::new(), lines: Vec::new(), base };
        let context = &self.scratch.context;
        let flag = print_type(context, context.shaped_like(base, Type::BOOL));
        let result = match &root.operator {
            Operator::Inst(Op::ICmp(_)) => flag,
            Operator::Intrinsic(name) if name.ends_with("overflow") => {
                format!("{{ {}, {flag} }}", print_type(context, base))
            }
            _ => print_type(context, base),
        };
        let last = body.instruction(root, base, &result)?;
        let params = Vec::from_iter(body.params).join(", ");
        let lines: String =
            (0..).zip(body.lines).map(|(index, line)| format!("  %v{index} = {line}\n")).collect();
        Some(format!(
            "define {result} @f({params}) {{\n{lines}  %r = {last}\n  ret {result} %r\n}}\n"
        ))
    }
}

struct Body<'a> {
    func: &'a Function,
    defined: &'a [Variable],
    params: BTreeSet<String>,
    lines: Vec<String>,
    base: Type,
}

impl Body<'_> {
    fn value(&mut self, pattern: &Pattern, ty: Type) -> Option<String> {
        let (context, written) = (&self.func.context, print_type(&self.func.context, ty));
        Some(match pattern {
            Pattern::Literal(literal) => print_value(self.func, literal.constant(self.func, ty)?),
            Pattern::Int(int) => int.to_string(),
            Pattern::Variable(variable) => {
                let promise = if self.defined.contains(variable) { "noundef " } else { "" };
                self.params.insert(format!("{written} {promise}%{}", name_of(*variable)));
                format!("%{}", name_of(*variable))
            }
            Pattern::Operation(operation) => {
                let is_comparison = matches!(operation.operator, Operator::Inst(Op::ICmp(_)));
                let ty =
                    if is_comparison { context.shaped_like(ty, Type::Int(NARROW)) } else { ty };
                let line = self.instruction(operation, ty, &written)?;
                // One text is one value, as after value numbering.
                if !self.lines.contains(&line) {
                    self.lines.push(line.clone());
                }
                format!("%v{}", self.lines.iter().position(|other| *other == line)?)
            }
        })
    }

    fn typed(&mut self, pattern: &Pattern, ty: Type) -> Option<String> {
        Some(format!("{} {}", print_type(&self.func.context, ty), self.value(pattern, ty)?))
    }

    /// `ty` is the type of the result, or of the operands of a comparison or a call.
    fn instruction(&mut self, operation: &Operation, ty: Type, result: &str) -> Option<String> {
        let context = &self.func.context;
        let flags: String = operation
            .flags
            .iter_names()
            .map(|(name, _)| format!(" {}", name.to_lowercase()))
            .collect();
        let boolean = context.shaped_like(ty, Type::BOOL);
        let truth = |outcome| Pattern::Literal(Literal::Int(outcome));
        let mut select = |p: &Pattern, x: &Pattern, y: &Pattern| {
            Some(format!(
                "select {}, {}, {}",
                self.typed(p, boolean)?,
                self.typed(x, ty)?,
                self.typed(y, ty)?
            ))
        };
        Some(match (&operation.operator, &operation.operands[..]) {
            // A select is poison less often than `and` or `or`, so it is the harder case.
            (Operator::LogicalAnd, [p, q]) => select(p, q, &truth(0))?,
            (Operator::LogicalOr, [p, q]) => select(p, &truth(1), q)?,
            (Operator::Inst(Op::Select), [p, x, y]) => select(p, x, y)?,
            (Operator::Inst(Op::ICmp(predicate)), [x, y]) => {
                format!(
                    "icmp {} {}, {}",
                    predicate.keyword(),
                    self.typed(x, ty)?,
                    self.value(y, ty)?
                )
            }
            (Operator::Inst(op), [x, y]) => {
                format!("{}{flags} {}, {}", op.keyword(), self.typed(x, ty)?, self.value(y, ty)?)
            }
            (&Operator::Inst(Op::Cast(cast)), [x]) => {
                let from =
                    context.shaped_like(ty, self.cast_source(cast, x, context.scalar_type(ty))?);
                format!("{} {} to {result}", cast.keyword(), self.typed(x, from)?)
            }
            (Operator::Inst(op), [x]) => format!("{} {}", op.keyword(), self.typed(x, ty)?),
            (Operator::Intrinsic(name), args) => {
                let takes_flag = ["abs", "ctlz", "cttz"].contains(&&**name);
                let types = [ty, if takes_flag { Type::BOOL } else { ty }, ty];
                let args = args.iter().zip(types).map(|(arg, ty)| self.typed(arg, ty));
                let args = args.collect::<Option<Vec<_>>>()?.join(", ");
                let suffix = print_type(context, ty)
                    .replace("<2 x ", "v2")
                    .replace('>', "")
                    .replace("half", "f16");
                format!("call {result} @llvm.{name}.{suffix}({args})")
            }
            _ => return None,
        })
    }

    fn cast_source(&self, cast: CastOp, operand: &Pattern, to: Type) -> Option<Type> {
        Some(match cast {
            _ if *operand == Pattern::Variable(Variable::P) => Type::BOOL,
            CastOp::Trunc => Type::Int(to.int_bits()? + 1),
            CastOp::ZExt | CastOp::SExt => Type::Int(to.int_bits()? - 1),
            CastOp::FpTrunc => Type::Float(FloatKind::Float),
            CastOp::BitCast if to == HALF => Type::Int(16),
            CastOp::FpExt | CastOp::BitCast => HALF,
            CastOp::PtrToInt => Type::PTR,
            CastOp::IntToPtr if self.base.is_int() => self.base,
            CastOp::IntToPtr => Type::Int(64),
            _ => Type::Int(NARROW),
        })
    }
}
