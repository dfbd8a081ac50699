//! Recognises small shapes of instructions, such as `x ^ -1`.

use phiscope_ir::{
    BinaryOp, CastOp, ConstKind, Flags, Function, InstData, Int, IntPredicate, Op, Type, Value,
};

/// `x`, if `value` is `x ^ -1`.
pub fn as_not(func: &Function, value: Value) -> Option<Value> {
    func.either_order(BinaryOp::Xor, value).find(|&(_, mask)| func.is_all_ones(mask)).map(|it| it.0)
}

/// `a` and `b`, if `value` is the boolean `a & b` or `select a, b, false`.
pub fn as_logical_and(func: &Function, value: Value) -> Option<(Value, Value)> {
    match func.boolean_select(value) {
        Some([a, b, otherwise]) => func.is_zero(otherwise).then_some((a, b)),
        None => func.binary(BinaryOp::And, value).filter(|_| func.is_boolean(value)),
    }
}

/// `a` and `b`, if `value` is the boolean `a | b` or `select a, true, b`.
pub fn as_logical_or(func: &Function, value: Value) -> Option<(Value, Value)> {
    match func.boolean_select(value) {
        Some([a, then, b]) => func.is_one(then).then_some((a, b)),
        None => func.binary(BinaryOp::Or, value).filter(|_| func.is_boolean(value)),
    }
}

/// For trying a symmetric identity both ways round.
pub(super) fn both_orders<T: Copy>(a: T, b: T) -> impl Iterator<Item = (T, T)> {
    [(a, b), (b, a)].into_iter()
}

/// An `icmp`, whether or not the function contains it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Comparison {
    pub predicate: IntPredicate,
    pub left: Value,
    pub right: Value,
    pub same_sign: bool,
}

impl Comparison {
    pub fn new(predicate: IntPredicate, left: Value, right: Value) -> Comparison {
        Comparison { predicate, left, right, same_sign: false }
    }

    pub fn of(data: &InstData) -> Option<Comparison> {
        let Op::ICmp(predicate) = data.op else { return None };
        let same_sign = data.flags.contains(Flags::SAMESIGN);
        Some(Comparison { predicate, left: data.operands[0], right: data.operands[1], same_sign })
    }

    /// The same question with the operands exchanged.
    pub fn swapped(self) -> Comparison {
        let (left, right) = (self.right, self.left);
        Comparison { predicate: self.predicate.swapped(), left, right, ..self }
    }

    pub fn inverse(self) -> Comparison {
        Comparison { predicate: self.predicate.inverse(), ..self }
    }

    /// What is true when this comparison gives `outcome`.
    pub fn giving(self, outcome: bool) -> Comparison {
        if outcome { self } else { self.inverse() }
    }

    /// The same question with `value` on the left, if it is an operand.
    pub fn about(self, value: Value) -> Option<Comparison> {
        [self, self.swapped()].into_iter().find(|it| it.left == value)
    }

    /// The predicate, and under `samesign` its twin of the other sign too.
    pub fn readings(self) -> impl Iterator<Item = IntPredicate> {
        let twin = self.same_sign.then(|| self.predicate.with_other_sign());
        std::iter::once(self.predicate).chain(twin)
    }
}

/// A matcher for an integer constant also accepts a vector with that integer in every lane.
pub(super) trait Matchers {
    fn func(&self) -> &Function;

    /// The constant in every lane of a vector; any other constant itself.
    fn splat(&self, value: Value) -> Option<Value> {
        let context = &self.func().context;
        let constant = &context[value.as_const()?];
        if !context.is_vector(constant.ty) {
            return Some(value);
        }
        match &constant.kind {
            ConstKind::Zero => Some(context.zero(context.scalar_type(constant.ty))),
            ConstKind::Splat(lane) => Some((*lane).into()),
            _ => None,
        }
    }

    fn int(&self, value: Value) -> Option<&Int> {
        self.func().context.as_int(self.splat(value)?)
    }

    /// Like [`Matchers::splat`], but some lanes may be poison, which can stand for any value.
    fn loose_splat(&self, value: Value) -> Option<Value> {
        let ConstKind::Aggregate(lanes) = self.func().context.const_kind(value)? else {
            return self.splat(value);
        };
        if !self.is_vector(value) {
            return Some(value);
        }
        let mut defined = lanes.iter().map(|&lane| lane.into()).filter(|&it| !self.is_poison(it));
        defined.next().filter(|&first| defined.all(|lane| lane == first))
    }

    fn loose_int(&self, value: Value) -> Option<&Int> {
        self.func().context.as_int(self.loose_splat(value)?)
    }

    /// Whether `value` is a constant, and `test` holds of each of its lanes that is not poison.
    fn each_lane(&self, value: Value, test: &dyn Fn(Value) -> bool) -> bool {
        match self.func().context.const_kind(value) {
            Some(ConstKind::Aggregate(lanes)) => {
                lanes.iter().all(|&lane| self.is_poison(lane.into()) || test(lane.into()))
            }
            _ => self.splat(value).is_some_and(test),
        }
    }

    /// Zero or null. This and the next two allow lanes of poison.
    fn is_zero(&self, value: Value) -> bool {
        self.loose_splat(value).is_some_and(|lane| self.func().context.is_zero(lane))
    }

    fn is_one(&self, value: Value) -> bool {
        self.loose_int(value).is_some_and(Int::is_one)
    }

    fn is_all_ones(&self, value: Value) -> bool {
        self.loose_int(value).is_some_and(Int::is_all_ones)
    }

    fn is_poison(&self, value: Value) -> bool {
        self.func().context.is_poison(value)
    }

    fn lane_type(&self, value: Value) -> Type {
        self.func().context.scalar_type(self.func().type_of(value))
    }

    fn is_vector(&self, value: Value) -> bool {
        self.func().context.is_vector(self.func().type_of(value))
    }

    fn is_boolean(&self, value: Value) -> bool {
        self.lane_type(value) == Type::BOOL
    }

    /// The bits in each lane, if the lanes are integers or pointers.
    fn width(&self, value: Value) -> Option<u32> {
        match self.lane_type(value) {
            Type::Int(bits) => Some(bits),
            Type::Ptr(space) => Some(self.func().context.data_layout.pointer_bits(space)),
            _ => None,
        }
    }

    fn made_by(&self, op: Op, value: Value) -> Option<&InstData> {
        self.func().definition(value).filter(|data| data.op == op)
    }

    fn has_flag(&self, value: Value, flag: Flags) -> bool {
        self.func().definition(value).is_some_and(|data| data.flags.contains(flag))
    }

    fn any_binary(&self, value: Value) -> Option<(BinaryOp, Value, Value)> {
        let data = self.func().definition(value)?;
        let Op::Binary(op) = data.op else { return None };
        Some((op, data.operands[0], data.operands[1]))
    }

    fn binary(&self, op: BinaryOp, value: Value) -> Option<(Value, Value)> {
        self.made_by(Op::Binary(op), value).map(|data| (data.operands[0], data.operands[1]))
    }

    /// The operands of a commutative `op`, both ways round.
    fn either_order(&self, op: BinaryOp, value: Value) -> impl Iterator<Item = (Value, Value)> {
        self.binary(op, value).into_iter().flat_map(|(a, b)| both_orders(a, b))
    }

    /// `y`, if `value` is `x op y`, or `y op x` for a commutative `op`.
    fn partner(&self, op: BinaryOp, value: Value, x: Value) -> Option<Value> {
        let (a, b) = self.binary(op, value)?;
        if a == x { Some(b) } else { (b == x && op.is_commutative()).then_some(a) }
    }

    /// `x` and `c`, if `value` is `x op c` for a constant `c`.
    fn with_int(&self, op: BinaryOp, value: Value) -> Option<(Value, &Int)> {
        let (x, constant) = self.binary(op, value)?;
        Some((x, self.int(constant)?))
    }

    /// `x`, if `value` is `0 - x`.
    fn negated(&self, value: Value) -> Option<Value> {
        self.binary(BinaryOp::Sub, value).filter(|&(zero, _)| self.is_zero(zero)).map(|it| it.1)
    }

    fn cast(&self, op: CastOp, value: Value) -> Option<Value> {
        self.made_by(Op::Cast(op), value).map(|data| data.operands[0])
    }

    fn comparison(&self, value: Value) -> Option<Comparison> {
        Comparison::of(self.func().definition(value)?)
    }

    fn select(&self, value: Value) -> Option<[Value; 3]> {
        self.made_by(Op::Select, value)?.operands[..].try_into().ok()
    }

    /// A select whose arms have the type of its condition.
    fn boolean_select(&self, value: Value) -> Option<[Value; 3]> {
        let func = self.func();
        self.select(value).filter(|it| func.type_of(it[0]) == func.type_of(value))
    }
}

impl Matchers for Function {
    fn func(&self) -> &Function {
        self
    }
}
