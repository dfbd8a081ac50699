//! Turns `@src` and `@tgt` into the two sides of a law.
//!
//! The checker judges the two functions, and the engine applies the two patterns. So whatever a
//! pattern cannot say is refused here. For example, a law that holds only for a `noundef` parameter
//! would be applied to every value.

use std::rc::Rc;

use phiscope_analysis::values::law::{
    Literal, Operation, Operator, Pattern, Peephole, Types, Variable,
};
use phiscope_ir::{Attrs, CastOp, ConstKind, EntityRef, Flags, Function, Inst, Op, Type, Value};
use phiscope_llvm::{ReadError, print_inst, print_type, print_value};

/// The law that the pass applies until the user has written one.
pub const SAMPLE: &str = "\
define i32 @src(i32 %x) {
  %r = mul i32 %x, 4
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = shl i32 %x, 2
  ret i32 %r
}
";

/// A match tries both orders of each commutative operation, so a law must be small.
const MAX_PARAMETERS: usize = 8;
const MAX_INSTRUCTIONS: usize = 12;
const _: () = assert!(MAX_PARAMETERS + 2 * MAX_INSTRUCTIONS <= Variable::NUMBERS as usize);

/// The default matches nothing.
#[derive(Default)]
pub struct OwnLaw {
    pub(super) peephole: Option<Rc<Peephole>>,
    /// As `@src` names them. Parameter `n` is `Variable::Numbered(n)`.
    pub(super) parameters: Vec<String>,
    /// The numbers of those that `@tgt` reads more than once.
    pub(super) copied: Vec<u8>,
    /// Whether the checker has proved it.
    pub(super) holds: bool,
}

impl OwnLaw {
    /// A test has the checker prove it.
    pub(super) fn sample() -> Rc<OwnLaw> {
        thread_local! {
            static READ: Rc<OwnLaw> = OwnLaw::read(SAMPLE, true).expect("it is a law").into();
        }
        READ.with(Rc::clone)
    }

    pub fn read(text: &str, holds: bool) -> Result<OwnLaw, String> {
        let located = |ReadError { line, message, .. }| format!("line {line}: {message}");
        let module = phiscope_llvm::read(text).map_err(located)?;
        let read = |name| match module.find(name) {
            Ok(index) => module.function(index).map_err(located),
            Err(_) => Err(format!("it has no function `@{name}`")),
        };
        let (source, target) = (read("src")?, read("tgt")?);
        if source.signature.ty != target.signature.ty {
            let [was, now] =
                [&source, &target].map(|side| print_type(&side.context, side.signature.ty));
            return Err(format!("`@src` is `{was}`, but `@tgt` is `{now}`"));
        }
        let parameters = Vec::from_iter(source.args().map(|arg| print_value(&source, arg.into())));
        if parameters.len() > MAX_PARAMETERS {
            return Err(format!("a law may have at most {MAX_PARAMETERS} parameters"));
        }

        let mut sides = Sides { named: Vec::new(), is_target: false, known: Vec::new() };
        let Pattern::Operation(mut left) = sides.side(&source)? else {
            return Err("`@src` must return the result of an instruction".into());
        };
        left.name = None;
        if sides.known.is_empty() {
            return Err("`@src` must use a parameter".into());
        }
        sides.is_target = true;
        let right = sides.side(&target)?;
        let (name, statement, conditions) = Default::default();
        let peephole = Some(Rc::new(Peephole { name, statement, left, right, conditions }));
        let result = target.terminator(target.entry()).into();
        let copied =
            target.args().filter(|&arg| reads(&target, result, arg.into(), &mut Vec::new()) > 1);
        let copied = copied.map(|arg| arg.index() as u8).collect();
        Ok(OwnLaw { peephole, parameters, copied, holds })
    }
}

/// Reads `@src`, and then `@tgt`.
struct Sides {
    is_target: bool,
    /// The instructions of this side that have been read. A second use names the first.
    named: Vec<Inst>,
    /// The parameters that `@src` uses. A match gives no value to any other.
    known: Vec<usize>,
}

impl Sides {
    fn side(&mut self, func: &Function) -> Result<Pattern, String> {
        let name = if self.is_target { "`@tgt`" } else { "`@src`" };
        let (signature, last) = (&func.signature, func.terminator(func.entry()));
        let mut attrs =
            signature.param_attrs.iter().chain([&signature.attrs, &signature.result_attrs]);
        if attrs.any(|&attrs| attrs != Attrs::NONE) {
            return Err(format!("{name} has an attribute, such as `noundef`, and a law cannot"));
        }
        let (1, Op::Ret, &[result]) =
            (func.blocks().count(), func[last].op, &func[last].operands[..])
        else {
            return Err(format!("{name} must be one block that returns a value"));
        };
        if func.insts(func.entry()).count() > MAX_INSTRUCTIONS + 1 {
            return Err(format!("{name} may have at most {MAX_INSTRUCTIONS} instructions"));
        }
        self.named.clear();
        let pattern = self.pattern(func, result)?;
        // A division that is not matched would be a condition of the law that nothing tests.
        match func.insts(func.entry()).find(|inst| *inst != last && !self.named.contains(inst)) {
            Some(unused) => {
                Err(format!("the result of {name} does not use `{}`", quoted(func, unused)))
            }
            None => Ok(pattern),
        }
    }

    fn pattern(&mut self, func: &Function, value: Value) -> Result<Pattern, String> {
        let ty = func.type_of(value);
        if !matches!(ty, Type::Int(_) | Type::Float(_)) {
            let ty = print_type(&func.context, ty);
            return Err(format!("a law is about integers or floats, and `{ty}` is neither"));
        }
        match value {
            Value::Arg(arg) if self.is_target && !self.known.contains(&arg.index()) => {
                Err(format!("`@tgt` uses `{}`, and `@src` does not", print_value(func, value)))
            }
            Value::Arg(arg) => {
                self.known.push(arg.index());
                Ok(Pattern::Variable(Variable::Numbered(arg.index() as u8)))
            }
            Value::Const(_) => constant(func, value).ok_or_else(|| {
                format!("a law cannot have the constant `{}`", print_value(func, value))
            }),
            Value::Inst(inst) => self.operation(func, inst),
        }
    }

    fn operation(&mut self, func: &Function, inst: Inst) -> Result<Pattern, String> {
        let first = MAX_PARAMETERS + usize::from(self.is_target) * MAX_INSTRUCTIONS;
        let variable = |index: usize| Variable::Numbered((first + index) as u8);
        if let Some(index) = self.named.iter().position(|&named| named == inst) {
            return Ok(Pattern::Variable(variable(index)));
        }
        let data = &func[inst];
        match data.op {
            Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::Select => {}
            Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => {}
            // In `@src`, it could match a `freeze` whose other users rely on the value that it chose.
            Op::Freeze if self.is_target => {}
            _ => {
                return Err(format!(
                    "a law cannot have `{}`. It can have arithmetic, `icmp`, `select` and casts \
                     between integers, and `@tgt` can have `freeze`",
                    quoted(func, inst)
                ));
            }
        }
        // They let the result differ, in ways that no run can show.
        let liberties = Flags::FAST.difference(Flags::NNAN | Flags::NINF);
        if self.is_target && data.flags.intersects(liberties) {
            let quoted = quoted(func, inst);
            return Err(format!(
                "of the fast-math flags in `{quoted}`, `@tgt` can have only `nnan` and `ninf`"
            ));
        }
        let name = Some(variable(self.named.len()));
        self.named.push(inst);
        let operands = data.operands.iter().map(|&operand| self.pattern(func, operand));
        let operands = operands.collect::<Result<_, _>>()?;
        let types = (data.operands.last())
            .map(|&last| Types { operand: func.type_of(last), result: data.ty });
        let operation = Operation::new(Operator::Inst(data.op), operands);
        Ok(Operation { name, types, flags: data.flags, ..operation }.into())
    }
}

/// How often computing `value` reads `parameter`. Each read may see another value of an undef.
/// `frozen` has the freezes that have been counted, since each runs only once.
fn reads(func: &Function, value: Value, parameter: Value, frozen: &mut Vec<Value>) -> usize {
    let Some(data) = func.definition(value) else { return usize::from(value == parameter) };
    if frozen.contains(&value) {
        return 0;
    }
    frozen.extend((data.op == Op::Freeze).then_some(value));
    data.operands.iter().map(|&operand| reads(func, operand, parameter, frozen)).sum()
}

/// An integer, or a number that a `float` holds exactly.
fn constant(func: &Function, value: Value) -> Option<Pattern> {
    match *func.context.const_kind(value)? {
        ConstKind::Int(ref int) => Some(Pattern::Int(int.clone())),
        ConstKind::Float(bits) => [f32::from_bits(bits as u32), f64::from_bits(bits as u64) as f32]
            .into_iter()
            .map(Literal::Float)
            .find(|literal| literal.constant(func, func.type_of(value)) == Some(value))
            .map(Pattern::Literal),
        _ => None,
    }
}

fn quoted(func: &Function, inst: Inst) -> String {
    print_inst(func, inst).trim().to_owned()
}
