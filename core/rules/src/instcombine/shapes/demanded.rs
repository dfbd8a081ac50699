//! Follows the operands of an instruction, with the set of bits that can still affect its result.
//! These are the *demanded* bits. It stops at the first value that has a simpler form in those bits.

use std::cell::RefCell;

use phiscope_analysis::values::law::Plan;
use phiscope_analysis::values::{KnownBits, Query, known_bits, sign_bits};
use phiscope_ir::{BinaryOp, CastOp, Flags, Inst, InstData, Int, Op, Position, Value};

use super::{comparison_with_constant, has_one_use, with_constant};

const MAX_DEPTH: usize = 6;

/// A value that can stand for another where only some bits matter.
pub struct Simpler {
    pub old: Value,
    pub new: Value,
    pub demanded: Int,
    /// The user of `old`, and which operand it is. `None` if `old` is where the search began.
    pub operand: Option<(Inst, usize)>,
    /// The instructions on the way whose results may change in the bits that do not matter.
    pub affected: Vec<Inst>,
}

pub struct Demand<'a> {
    query: Query<'a>,
    pub plan: Plan,
    depth: usize,
    /// The known bits that were asked for so far. Most are asked for several times.
    known: RefCell<Vec<(Value, KnownBits)>>,
}

fn is_within(bits: &Int, allowed: &Int) -> bool {
    (bits & &!allowed).is_zero()
}

impl<'a> Demand<'a> {
    pub fn new(query: Query<'a>) -> Demand<'a> {
        Demand { query, plan: Plan::new(query.func), depth: 0, known: RefCell::default() }
    }

    fn known(&self, value: Value) -> KnownBits {
        let mut known = self.known.borrow_mut();
        let index = known.iter().position(|earlier| earlier.0 == value).unwrap_or_else(|| {
            known.push((value, known_bits(self.query, value).expect("only integers are followed")));
            known.len() - 1
        });
        known[index].1.clone()
    }

    /// Searches `inst` and its operands. Nothing else may use the bits of it that are not demanded.
    pub fn of_result(&mut self, inst: Inst, demanded: &Int) -> Option<Simpler> {
        let new = self.existing(inst, demanded).or_else(|| self.cheaper(inst, demanded));
        let (old, affected) = (inst.into(), Vec::new());
        match new {
            Some(new) => {
                Some(Simpler { old, new, demanded: demanded.clone(), operand: None, affected })
            }
            None => self.of_operands(inst, demanded),
        }
    }

    pub fn of_operand(&mut self, user: Inst, index: usize, demanded: &Int) -> Option<Simpler> {
        let func = self.query.func;
        let inst = func[user].operands[index].as_inst()?;
        // With all its bits demanded, an operand has nothing to gain from this user.
        if demanded.is_all_ones() || self.depth == MAX_DEPTH {
            return None;
        }
        let mut simpler = if has_one_use(func, inst) {
            self.depth += 1;
            let simpler = self.of_result(inst, demanded);
            self.depth -= 1;
            simpler?
        } else {
            let (new, demanded) = (self.existing(inst, demanded)?, demanded.clone());
            Simpler { old: inst.into(), new, demanded, operand: None, affected: Vec::new() }
        };
        simpler.operand.get_or_insert((user, index));
        simpler.affected.push(user);
        Some(simpler)
    }

    /// A constant or an operand that equals `inst` in the demanded bits.
    fn existing(&self, inst: Inst, demanded: &Int) -> Option<Value> {
        use BinaryOp::*;
        let (func, known) = (self.query.func, self.known(inst.into()));
        if is_within(demanded, &known.mask()) {
            return Some(func.context.int(known.ones));
        }
        let (Op::Binary(op), &[x, y]) = (func[inst].op, &func[inst].operands[..]) else {
            return None;
        };
        if op == AShr {
            // `(x << c) ashr c` only fills the top bits of x.
            let amount = func.context.as_int(y)?;
            let (source, _) = with_constant(func, Shl, x).filter(|shift| shift.1 == amount)?;
            return (amount.to_u64()? <= demanded.leading_zeros().into()).then_some(source);
        }
        let changes_nothing = |kept: Value, other: Value| match op {
            And => is_within(demanded, &(&self.known(other).ones | &self.known(kept).zeros)),
            Or => is_within(demanded, &(&self.known(other).zeros | &self.known(kept).ones)),
            Xor => is_within(demanded, &self.known(other).zeros),
            Add | Sub => is_within(&with_lower_bits(demanded), &self.known(other).zeros),
            _ => false,
        };
        changes_nothing(x, y)
            .then_some(x)
            .or_else(|| (op != Sub && changes_nothing(y, x)).then_some(y))
    }

    /// A new instruction that equals `inst` in the demanded bits, and is a more usual one.
    fn cheaper(&mut self, inst: Inst, demanded: &Int) -> Option<Value> {
        use BinaryOp::*;
        let (func, data) = (self.query.func, &self.query.func[inst]);
        let (op, flags) = match (data.op, &data.operands[..]) {
            (Op::Cast(CastOp::SExt), &[source]) => {
                let added = demanded.bits() - func.type_of(source).int_bits()?;
                (demanded.leading_zeros() >= added)
                    .then_some((Op::Cast(CastOp::ZExt), Flags::empty()))?
            }
            (Op::Binary(AShr), &[x, amount]) => {
                let amount = func.context.as_int(amount)?.to_u64()?;
                if sign_bits(self.query, x) >= demanded.bits() - demanded.trailing_zeros() {
                    return Some(x);
                }
                (amount <= demanded.leading_zeros().into())
                    .then_some((Op::Binary(LShr), data.flags))?
            }
            (Op::Cast(CastOp::Trunc), &[shifted]) if has_one_use(func, shifted) => {
                // The shift can be narrow too, if no demanded bit comes from the part that is cut off.
                let (wide, amount) = with_constant(func, LShr, shifted)?;
                let spare = demanded.leading_zeros().min(demanded.bits() - 1);
                (amount.to_u64()? <= spare.into()).then_some(())?;
                self.plan.place = Some(Position::Before(inst));
                let narrow = self.plan.resize(func, CastOp::ZExt, wide, data.ty);
                let amount = func.context.int(amount.zext(demanded.bits()));
                return Some(self.plan.binary(func, LShr, Flags::empty(), [narrow, amount]));
            }
            (Op::Binary(Xor), &[x, y]) => {
                let never_both = &self.known(x).zeros | &self.known(y).zeros;
                is_within(demanded, &never_both).then_some((Op::Binary(Or), Flags::empty()))?
            }
            _ => return None,
        };
        self.plan.place = Some(Position::Before(inst));
        let data = InstData::new(op, data.ty, data.operands.iter().copied()).with_flags(flags);
        Some(self.plan.add(func, data))
    }

    fn of_operands(&mut self, inst: Inst, demanded: &Int) -> Option<Simpler> {
        use BinaryOp::*;
        let (func, width) = (self.query.func, demanded.bits());
        let (data, operands) = (&func[inst], &func[inst].operands[..]);
        let amount = || {
            let amount = func.context.as_int(operands[1])?.to_u64()?;
            (amount < width.into()).then_some(amount as u32)
        };
        match data.op {
            Op::Binary(op @ (And | Or | Xor)) => {
                let right = self.known(operands[1]);
                let (of_left, of_constant) = match op {
                    And => (demanded & &!&right.zeros, demanded & &!&self.known(operands[0]).zeros),
                    Or => (demanded & &!&right.ones, demanded.clone()),
                    _ => (demanded.clone(), demanded.clone()),
                };
                (self.of_operand(inst, 1, demanded).or_else(|| self.of_operand(inst, 0, &of_left)))
                    .or_else(|| self.of_constant(inst, 1, &of_constant))
            }
            // A carry goes only upwards.
            Op::Binary(Add | Sub | Mul) => {
                let demanded = with_lower_bits(demanded);
                [1, 0].into_iter().find_map(|index| {
                    (self.of_constant(inst, index, &demanded))
                        .or_else(|| self.of_operand(inst, index, &demanded))
                })
            }
            Op::Binary(Shl) => {
                // The flags are promises about the bits that are shifted out.
                let promised = match data.flags {
                    flags if flags.contains(Flags::NSW) => amount()? + 1,
                    flags if flags.contains(Flags::NUW) => amount()?,
                    _ => 0,
                };
                self.of_operand(
                    inst,
                    0,
                    &(&demanded.lshr(amount()?) | &Int::high_bits(width, promised)),
                )
            }
            Op::Binary(op @ (LShr | AShr)) => {
                let needs_sign = op == AShr && demanded.leading_zeros() < amount()?;
                let sign = Int::high_bits(width, needs_sign.into());
                self.of_operand(inst, 0, &(&demanded.shl(amount()?) | &sign))
            }
            Op::Cast(cast @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
                let from = func.type_of(operands[0]).int_bits()?;
                let needs_sign = cast == CastOp::SExt && width - demanded.leading_zeros() > from;
                let sign = Int::high_bits(from, needs_sign.into());
                self.of_operand(inst, 0, &(&demanded.zext(from) | &sign))
            }
            Op::Select => [2, 1].into_iter().find_map(|arm| {
                // With the constant of its condition, a select may be a minimum or a maximum.
                let tested = comparison_with_constant(func, operands[0]).map(|test| test.2);
                let is_bound = tested.is_some() && tested == func.context.as_int(operands[arm]);
                (self.of_operand(inst, arm, demanded))
                    .or_else(|| self.of_constant(inst, arm, demanded).filter(|_| !is_bound))
            }),
            _ => None,
        }
    }

    /// Clears the bits of a constant operand that are not demanded.
    fn of_constant(&self, user: Inst, index: usize, demanded: &Int) -> Option<Simpler> {
        let func = self.query.func;
        let old = func[user].operands[index];
        let constant = func.context.as_int(old)?;
        // `x ^ -1` is the usual way to write `~x`.
        let is_not = func[user].op == Op::Binary(BinaryOp::Xor) && is_within(demanded, constant);
        let new = if is_not { Int::all_ones(constant.bits()) } else { constant & demanded };
        (new != *constant).then(|| Simpler {
            old,
            new: func.context.int(new),
            demanded: demanded.clone(),
            operand: Some((user, index)),
            affected: vec![user],
        })
    }
}

/// Every bit up to the highest of `bits`.
fn with_lower_bits(bits: &Int) -> Int {
    Int::low_bits(bits.bits(), bits.bits() - bits.leading_zeros())
}
