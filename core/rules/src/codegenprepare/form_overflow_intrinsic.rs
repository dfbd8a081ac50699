//! An addition or a subtraction sets the processor's carry flag. A comparison that asks the same
//! question can use that flag, if one intrinsic gives both results.
//!
//! ```text
//! %sum = add i32 %a, %b                 %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(%a, %b)
//! %over = icmp ult i32 %sum, %a    →    %sum = extractvalue { i32, i1 } %pair, 0
//!                                       %over = extractvalue { i32, i1 } %pair, 1
//! ```

use std::ops::Neg;

use phiscope_analysis::{LoopForest, TargetFeatures};
use phiscope_ir::{
    BinaryOp, CompoundType, Editor, Function, Inst, InstData, Int, IntPredicate, Op, StructBody,
    Type, Value,
};

use super::shapes::address::counter_of;
use crate::rule::found;
use crate::support::build::above;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "form-overflow-intrinsic",
    title: "Use the carry in place of a comparison",
    concept: "instruction selection",
    llvm: "CodeGenPrepare::replaceMathCmpWithIntrinsic",
    conditions: &[&SAME_BLOCK],
    finders: &[Finder::Inst(|search, comparison| found(find(search, comparison)))],
};

static SAME_BLOCK: Condition = Condition::possible(
    "same-block",
    "{math} can be computed next to the comparison",
    "{math} is not in the same block as {comparison}, and a carry does not last that long",
)
.obvious();

/// How many uses of a value are searched for the arithmetic.
const MAX_USES: usize = 128;

struct Overflow {
    comparison: Inst,
    math: Inst,
    /// `uadd` or `usub`.
    intrinsic: &'static str,
    args: [Value; 2],
}

fn find(search: &mut Search, comparison: Inst) -> Option<Overflow> {
    let (func, data) = (search.func, &search.func[comparison]);
    let (Op::ICmp(predicate), &[left, right]) = (data.op, &data.operands[..]) else { return None };
    let bits =
        func.type_of(left).int_bits().filter(|bits| matches!(bits, 8 | 16 | 32 | 64 | 128))?;
    let test = Test { func, predicate, left, right, bits };
    let carry = test.carry().map(|(math, args)| (math, "uadd", args));
    let borrow = test.borrow().map(|(math, args)| (math, "usub", args));
    carry.or(borrow).filter(|_| TargetFeatures::of(func).has_cheap_carry)?;
    search.first_of(carry.into_iter().chain(borrow), |search, (math, intrinsic, args)| {
        let is_near = func.block_of(math) == func.block_of(comparison)
            || intrinsic == "usub" && can_hoist(search, math, comparison);
        check!(search, SAME_BLOCK, is_near, math, comparison);
        Some(Overflow { comparison, math, intrinsic, args })
    })
}

/// Whether `math` steps a loop's counter, and may do so as early as `comparison`.
fn can_hoist(search: &Search, math: Inst, comparison: Inst) -> bool {
    let (func, loops) = (search.func, search.remembered::<LoopForest>());
    let [from, to] = [math, comparison].map(|inst| func.block_of(inst));
    let innermost = |block| loops.natural_around(block).next().map(|it| it.header);
    counter_of(func, math).is_some_and(|phi| innermost(from) == Some(func.block_of(phi)))
        && innermost(from) == innermost(to)
        && search.dominators().dominates(to, from)
}

/// A comparison of integers.
#[derive(Clone, Copy)]
struct Test<'f> {
    func: &'f Function,
    predicate: IntPredicate,
    left: Value,
    right: Value,
    bits: u32,
}

impl Test<'_> {
    fn number(self, number: i128) -> Value {
        self.func.context.int(Int::new(self.bits, number))
    }

    fn as_binary(self, op: BinaryOp, value: Value) -> Option<(Inst, [Value; 2])> {
        let inst = value.as_inst().filter(|&inst| self.func[inst].op == Op::Binary(op))?;
        Some((inst, [self.func[inst].operands[0], self.func[inst].operands[1]]))
    }

    /// The instruction that computes `op` of `operands`, if there is one.
    fn existing(self, op: BinaryOp, operands: [Value; 2]) -> Option<Inst> {
        let users = self.func.users(operands.into_iter().find(|operand| !operand.is_const())?);
        users.take(MAX_USES).find(|&user| self.as_binary(op, user.into()) == Some((user, operands)))
    }

    /// It as `smaller < larger`, unsigned.
    fn as_less_than(self) -> Option<[Value; 2]> {
        match self.predicate {
            IntPredicate::Ult => Some([self.left, self.right]),
            IntPredicate::Ugt => Some([self.right, self.left]),
            _ => None,
        }
    }

    /// An addition that overflows exactly when the test holds, and what it adds.
    fn carry(self) -> Option<(Inst, [Value; 2])> {
        let Test { left, right, .. } = self;
        let [zero, one, all_ones] = [0, 1, -1].map(|number| self.number(number));
        if let Some([smaller, larger]) = self.as_less_than() {
            // `a + b < a`, or `~a < b`.
            let not = self
                .as_binary(BinaryOp::Xor, smaller)
                .filter(|&(not, [_, mask])| mask == all_ones && self.func.only_user(not).is_some());
            let sum = self.as_binary(BinaryOp::Add, smaller).filter(|it| it.1.contains(&larger));
            return sum.or(not.map(|(not, [inverted, _])| (not, [inverted, larger])));
        }
        let adding = |amount| Some((self.existing(BinaryOp::Add, [left, amount])?, [left, amount]));
        match self.predicate {
            IntPredicate::Eq if right == all_ones => adding(one),
            IntPredicate::Ne if right == zero => adding(all_ones),
            IntPredicate::Eq if right == zero || left == zero => {
                let sum = self.as_binary(BinaryOp::Add, if right == zero { left } else { right });
                sum.filter(|(_, added)| added.contains(&one))
            }
            _ => None,
        }
    }

    /// The same for a subtraction, which may be written as adding a negative constant.
    fn borrow(self) -> Option<(Inst, [Value; 2])> {
        let (context, zero) = (&self.func.context, self.number(0));
        let args @ [from, amount] = match self.predicate {
            IntPredicate::Eq if self.right == zero => [self.left, self.number(1)],
            IntPredicate::Ne if self.right == zero => [zero, self.left],
            _ => self.as_less_than()?,
        };
        let as_sum = || {
            self.existing(BinaryOp::Add, [from, context.int(context.as_int(amount).map(Neg::neg)?)])
        };
        Some((self.existing(BinaryOp::Sub, args).or_else(as_sum)?, args))
    }
}

impl Rewrite for Overflow {
    fn explain(&self, _: &Function) -> Explanation {
        let Overflow { comparison, math, intrinsic, args: [first, second] } = *self;
        let operation = match intrinsic {
            "uadd" => say!("adding {first} and {second}", first, second),
            _ => say!("subtracting {second} from {first}", first, second),
        };
        Explanation::new(say!(
            "Replace {math} and {comparison} with one intrinsic. The comparison is true exactly \
             when {operation} wraps around, and the processor's carry flag tells that for free.",
            math,
            comparison,
            operation
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let Overflow { comparison, math, intrinsic, args } = *self;
        let (context, ty) = (edit.context.clone(), edit[math].ty);
        // A `not` gives no sum, and may come before the value that is added.
        let gives_result = edit[math].op != Op::Binary(BinaryOp::Xor);
        let is_first = edit.block_of(math) == edit.block_of(comparison)
            && edit.position(math) < edit.position(comparison);
        let mut build = above(edit, if gives_result && is_first { math } else { comparison });
        let fields = StructBody { fields: [ty, Type::BOOL].into(), packed: false };
        let name = format!("{intrinsic}.with.overflow.i{}", ty.int_bits().unwrap_or(0));
        let pair = context.intern_type(CompoundType::Struct(fields));
        let pair = build.intrinsic(&name, pair, &args, "pair");
        let mut field = |index, ty| {
            let op = Op::ExtractValue(context.intern_indices(&[index]));
            build.inst(InstData::new(op, ty, [pair.into()]), ["math", "carry"][index as usize])
        };
        let (result, carry) = (gives_result.then(|| field(0, ty)), field(1, Type::BOOL));
        edit.supersede(comparison, carry);
        match result {
            Some(result) => edit.supersede(math, result),
            None => edit.remove(math),
        }
    }
}
