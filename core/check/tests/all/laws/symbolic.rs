//! Writes both sides of a peephole as functions. The constants `c`, `d` and `e` are parameters and
//! the side conditions are assumptions, so one proof covers every constant. Nothing here uses the
//! engine's own idea of types or of conditions.

use std::collections::BTreeSet;

use phiscope_analysis::values::law::{
    Literal, Operation, Operator, Pattern, Peephole, SideCondition, Test, Variable,
};
use phiscope_ir::{CastOp, Flags, Op};

/// The values that must have one type share a class.
type Class = usize;
const BOOLEAN: Class = 0;

/// A law in one choice of types.
pub struct Pair {
    /// Computes the left side as `%r`, and assumes nothing.
    pub plain: String,
    pub left: String,
    pub right: String,
}

/// `law` in each choice of narrow types that it allows.
pub fn pairs(law: &Peephole) -> Vec<Pair> {
    let mut survey = Writer::default();
    survey.pair(law);
    let roots: BTreeSet<Class> =
        (1..survey.parents.len()).map(|class| survey.root(class)).collect();
    let free: Vec<Class> = roots.into_iter().filter(|&root| root != survey.root(BOOLEAN)).collect();
    let choices: &[u32] = if free.len() > 1 { &[1, 2, 3, 5] } else { &[1, 2, 4] };
    let mut pairs = Vec::new();
    for number in 0..choices.len().pow(free.len() as u32) {
        let width = |class| match free.iter().position(|&root| root == survey.root(class)) {
            Some(digit) => choices[number / choices.len().pow(digit as u32) % choices.len()],
            None => 1,
        };
        let widths: Vec<u32> = (0..survey.parents.len()).map(width).collect();
        if survey.narrower.iter().all(|&(narrow, wide, gap)| widths[narrow] + gap <= widths[wide]) {
            pairs.push(Writer { widths, ..Writer::default() }.pair(law));
        }
    }
    pairs
}

/// It runs twice: first to find which types must be equal, and then with their widths.
#[derive(Default)]
struct Writer {
    widths: Vec<u32>,
    parents: Vec<Class>,
    /// The first is narrower than the second by at least this many bits.
    narrower: Vec<(Class, Class, u32)>,
    values: Vec<(Variable, String, Class)>,
    defined: Vec<Variable>,
    lines: Vec<String>,
    is_left: bool,
}

impl Writer {
    fn class(&mut self) -> Class {
        self.parents.push(self.parents.len());
        self.parents.len() - 1
    }

    fn root(&self, class: Class) -> Class {
        if self.parents[class] == class { class } else { self.root(self.parents[class]) }
    }

    fn join(&mut self, one: Class, other: Class) {
        let root = self.root(one);
        self.parents[root] = self.root(other);
    }

    fn width(&self, class: Class) -> u32 {
        self.widths.get(class).copied().unwrap_or(1)
    }

    fn pair(&mut self, law: &Peephole) -> Pair {
        let (_boolean, class) = (self.class(), self.class());
        self.is_left = true;
        let left = self.operation(&law.left, class);
        self.is_left = false;
        self.values.push((Variable::Result, left.clone(), class));
        let plain = self.function(&left, class, &[]).replace(&left, "%r");
        for condition in &law.conditions {
            self.assume(condition);
        }
        let mut defined = self.defined.clone();
        defined.extend([Variable::C, Variable::D, Variable::E]);
        let left = self.function(&left, class, &defined);
        let right = self.value(&law.right, class);
        Pair { plain, left, right: self.function(&right, class, &defined) }
    }

    fn function(&self, result: &str, class: Class, defined: &[Variable]) -> String {
        let param = |&(_, variable): &(&str, Variable)| {
            let (_, name, class) = self.values.iter().find(|value| value.0 == variable)?;
            let promise = if defined.contains(&variable) { "noundef " } else { "" };
            Some(format!("i{} {promise}{name}", self.width(*class)))
        };
        let params = Vec::from_iter(Variable::LETTERS.iter().filter_map(param)).join(", ");
        let (width, body) = (self.width(class), self.lines.concat());
        format!(
            "target datalayout = \"n2:3:4:5\"\n\
             define i{width} @f({params}) {{\n{body}  ret i{width} {result}\n}}\n"
        )
    }

    fn line(&mut self, text: String) -> String {
        let name = format!("%v{}.", self.lines.len());
        self.lines.push(format!("  {name} = {text}\n"));
        name
    }

    fn assume(&mut self, condition: &SideCondition) {
        let (first, last) = (&condition.subjects[0], condition.subjects.last().unwrap());
        let with = |text: &str| {
            let pattern = Pattern::parse(text).unwrap();
            super::instances::substituted(&pattern, Variable::Result, first)
        };
        let of = |operator, operands: &[&Pattern]| -> Pattern {
            Operation::new(operator, operands.iter().copied().cloned().collect()).into()
        };
        let equal = Operator::Inst(Op::ICmp(phiscope_ir::IntPredicate::Eq));
        let truth = match condition.test {
            _ if !condition.is_needed => return,
            Test::IsTrue => first.clone(),
            Test::PowerOfTwo => with("ctpop(result) == 1"),
            Test::NotNegative => with("result sge 0"),
            Test::NoCommonBits => {
                let and = Operator::Inst(Op::Binary(phiscope_ir::BinaryOp::And));
                of(equal, &[&of(and, &[first, last]), &Pattern::Literal(Literal::Int(0))])
            }
            // Where the flag is broken, this is poison, and to assume poison is undefined.
            Test::NoOverflow { signed } => {
                let Pattern::Operation(operation) = first else { panic!("not an operation") };
                let flags = if signed { Flags::NSW } else { Flags::NUW };
                of(equal, &[&Operation { flags, ..operation.clone() }.into(), first])
            }
            Test::Fits { signed } => {
                let (wide, narrow) = (self.class(), self.class());
                let (value, _) = (self.value(first, wide), self.value(last, narrow));
                let (width, shift) = (self.width(wide), if signed { "ashr" } else { "lshr" });
                let spare = width.saturating_sub(self.width(narrow));
                let up = self.line(format!("shl i{width} {value}, {spare}"));
                let down = self.line(format!("{shift} i{width} {up}, {spare}"));
                let fits = self.line(format!("icmp eq i{width} {down}, {value}"));
                return self.lines.push(format!("  call void @llvm.assume(i1 {fits})\n"));
            }
            Test::Narrower | Test::SameWidth => {
                let (one, other) = (self.class(), self.class());
                self.value(first, one);
                self.value(last, other);
                return match condition.test {
                    Test::Narrower => self.narrower.push((one, other, 1)),
                    _ => self.join(one, other),
                };
            }
            Test::NeverUndef | Test::PoisonOnlyIf => {
                let &Pattern::Variable(variable) = first else { panic!("not a variable") };
                return self.defined.push(variable);
            }
            Test::GoodType | Test::NotConstant | Test::NotLogical => panic!("no law needs this"),
        };
        let truth = self.value(&truth, BOOLEAN);
        self.lines.push(format!("  call void @llvm.assume(i1 {truth})\n"));
    }

    fn value(&mut self, pattern: &Pattern, class: Class) -> String {
        let width = self.width(class);
        let known = |variable| self.values.iter().find(|value| value.0 == variable).cloned();
        let name = match pattern {
            &Pattern::Variable(variable) => Some(variable),
            Pattern::Operation(operation) => operation.name,
            _ => None,
        };
        if let Some((_, text, earlier)) = name.and_then(known) {
            self.join(class, earlier);
            return text;
        }
        let text = match pattern {
            Pattern::Variable(variable) => {
                assert!(self.is_left, "the left side has no {variable:?}");
                if matches!(variable, Variable::P | Variable::Q) {
                    self.join(class, BOOLEAN);
                }
                format!("%{variable:?}").to_lowercase()
            }
            Pattern::Operation(operation) => self.operation(operation, class),
            Pattern::Literal(Literal::Int(number)) => wrapped((*number).into(), width),
            Pattern::Literal(Literal::SignedMin) => wrapped(1 << (width - 1), width),
            Pattern::Literal(Literal::SignedMax) => wrapped((1 << (width - 1)) - 1, width),
            _ => panic!("no peephole has this constant"),
        };
        self.values.extend(name.map(|name| (name, text.clone(), class)));
        text
    }

    fn operation(&mut self, operation: &Operation, class: Class) -> String {
        let width = self.width(class);
        let names = operation.flags.iter_names();
        let flags: String = names.map(|(name, _)| format!(" {}", name.to_lowercase())).collect();
        let text = match (&operation.operator, &operation.operands[..]) {
            (logic @ (Operator::LogicalAnd | Operator::LogicalOr), [p, q]) => {
                self.join(class, BOOLEAN);
                let (p, q) = (self.value(p, class), self.value(q, class));
                match logic {
                    Operator::LogicalAnd => format!("select i1 {p}, i1 {q}, i1 false"),
                    _ => format!("select i1 {p}, i1 true, i1 {q}"),
                }
            }
            (Operator::Inst(Op::Select), [p, x, y]) => {
                let (p, x, y) =
                    (self.value(p, BOOLEAN), self.value(x, class), self.value(y, class));
                format!("select i1 {p}, i{width} {x}, i{width} {y}")
            }
            (Operator::Inst(Op::ICmp(predicate)), [x, y]) => {
                self.join(class, BOOLEAN);
                let compared = self.class();
                let (x, y) = (self.value(x, compared), self.value(y, compared));
                format!("icmp{flags} {} i{} {x}, {y}", predicate.keyword(), self.width(compared))
            }
            (&Operator::Inst(Op::Cast(cast)), [x]) => {
                let (source, gap) = (self.class(), self.is_left.into());
                let is_trunc = cast == CastOp::Trunc;
                self.narrower.push(if is_trunc {
                    (class, source, gap)
                } else {
                    (source, class, gap)
                });
                let (x, from) = (self.value(x, source), self.width(source));
                if from == width {
                    return x;
                }
                format!("{}{flags} i{from} {x} to i{width}", cast.keyword())
            }
            (Operator::Inst(op), operands) => {
                let operands = Vec::from_iter(operands.iter().map(|x| self.value(x, class)));
                format!("{}{flags} i{width} {}", op.keyword(), operands.join(", "))
            }
            (Operator::Intrinsic(name), [x]) if &**name == "bits" => {
                let measured = self.class();
                self.value(x, measured);
                return wrapped(self.width(measured).into(), width);
            }
            (Operator::Intrinsic(name), [x]) if &**name == "log2" => {
                let x = self.value(x, class);
                let zeros =
                    self.line(format!("call i{width} @llvm.ctlz.i{width}(i{width} {x}, i1 1)"));
                format!("sub i{width} {}, {zeros}", width - 1)
            }
            (Operator::Intrinsic(name), [x]) if &**name == "mask" => {
                let x = self.value(x, class);
                let high = self.line(format!("shl i{width} -1, {x}"));
                let low = self.line(format!("xor i{width} {high}, -1"));
                let fits = self.line(format!("icmp ule i{width} {x}, {}", width - 1));
                format!("select i1 {fits}, i{width} {low}, i{width} -1")
            }
            (Operator::Intrinsic(name), args) => {
                let classes = [class, if &**name == "abs" { BOOLEAN } else { class }, class];
                let typed =
                    |(arg, class)| format!("i{} {}", self.width(class), self.value(arg, class));
                let args = Vec::from_iter(args.iter().zip(classes).map(typed)).join(", ");
                format!("call i{width} @llvm.{name}.i{width}({args})")
            }
            _ => panic!("no peephole has this operation"),
        };
        self.line(text)
    }
}

fn wrapped(number: i64, width: u32) -> String {
    (number << (64 - width) >> (64 - width)).to_string()
}
