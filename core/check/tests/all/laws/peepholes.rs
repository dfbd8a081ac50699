//! The checker proves each law of instcombine, in two ways.
//!
//! First its text is proved for all constants at once. Then the engine is run on instances with
//! chosen constants: what it builds must be proved too, and the whole pass must soon end.

use std::collections::BTreeSet;

use phiscope_analysis::values::law::{
    FLAG_LAWS, Operation, Operator, PEEPHOLES, Pattern, Peephole, Peepholes, Types, Variable,
};
use phiscope_analysis::values::{Query, simplify};
use phiscope_check::{Surroundings, Verdict, check_step};
use phiscope_ir::{
    BinaryOp, CastOp, Editor, Flags, Function, Inst, InstData, Int, Op, Position, Type, Value,
    verify,
};
use phiscope_llvm::{print_function, print_inst};
use phiscope_rules::instcombine::LawUse;
use phiscope_rules::{Driver, Options, Rewrite, instcombine};

use super::symbolic::pairs;

/// How many instances of a law are drawn, at most, to find one where it is the law that is used.
const DRAWS: usize = 3000;
/// No instance has more than a few instructions, so more steps than this mean a cycle.
const MAX_STEPS: usize = 100;

fn function(text: &str) -> Function {
    crate::functions(text).remove(0)
}

fn root(func: &Function) -> Inst {
    func.insts(func.entry()).find(|&inst| print_inst(func, inst).starts_with("%r = ")).unwrap()
}

fn fault(name: &str, before: &Function, after: &Function) -> Option<String> {
    let verdict = check_step(before, after, &Surroundings::default());
    let (before, after) = (print_function(before), print_function(after));
    (verdict != Verdict::Proved).then(|| format!("{name}: {}\n{before}{after}", verdict.sentence()))
}

/// `p && q` is a select, which treats poison in `p` and in `q` differently. It matches both ways.
fn logical_orders(operation: &Operation) -> Vec<Operation> {
    let mut orders = vec![operation.clone()];
    for (index, operand) in operation.operands.iter().enumerate() {
        let Pattern::Operation(inner) = operand else { continue };
        let with = |order: &Operation, inner: Operation| {
            let mut order = order.clone();
            order.operands[index] = inner.into();
            order
        };
        let each = |order| logical_orders(inner).into_iter().map(move |inner| with(order, inner));
        orders = orders.iter().flat_map(each).collect();
    }
    if matches!(operation.operator, Operator::LogicalAnd | Operator::LogicalOr) {
        for mut order in orders.clone() {
            order.operands.reverse();
            orders.push(order);
        }
    }
    orders
}

fn fault_in_text(law: &Peephole) -> Option<String> {
    let orders = logical_orders(&law.left).into_iter();
    let mut all = orders.flat_map(|left| pairs(&Peephole { left, ..law.clone() })).peekable();
    if all.peek().is_none() {
        return Some(format!("{} has no instance: {}", law.name, law.statement));
    }
    all.find_map(|pair| fault(&law.name, &function(&pair.left), &function(&pair.right)))
}

/// `plain` with numbers for its constants. Something is known of some of its other parameters.
fn drawn(plain: &Function, has_conditions: bool, random: &mut fastrand::Rng) -> Function {
    let mut func = plain.clone();
    let mut edit = Editor::new(&mut func);
    for arg in plain.args().map(Value::from) {
        let ty = plain.type_of(arg);
        let bits = ty.int_bits().unwrap();
        let number = plain.context.int(Int::new(bits, random.i128(0..1 << bits)));
        let binary = |op, operands| InstData::new(Op::Binary(op), ty, operands);
        let known = match random.u8(..8) {
            _ if ["c", "d", "e"].contains(&plain.stem(plain.name_of(arg), "")) => {
                edit.replace_uses(arg, number);
                continue;
            }
            _ if !has_conditions => continue,
            0 | 1 => binary(BinaryOp::And, [arg, number]),
            2 => binary(BinaryOp::AShr, [arg, number]),
            3 => binary(BinaryOp::Shl, [plain.context.int(Int::one(bits)), arg]),
            4 => InstData::new(Op::Freeze, ty, [arg]),
            _ => continue,
        };
        let users: Vec<Inst> = edit.users(arg).collect();
        let known = edit.insert(Position::Top(plain.entry()), known, "known");
        users.into_iter().for_each(|user| edit.replace_uses_in(user, arg, known.into()));
    }
    edit.finish();
    func
}

fn rewritten(law: &Peephole, before: &Function) -> Option<Function> {
    let (inst, mut after) = (root(before), before.clone());
    let instance = law.instance(Query::new(before), inst)?;
    LawUse { inst, law, instance }.apply(&mut Editor::new(&mut after));
    verify(&after).unwrap_or_else(|error| panic!("{}: {error:?}", law.name));
    Some(after)
}

/// Whether `law` is the one that the pass uses on some instance, or else what is wrong with it.
fn is_used(law: &Peephole, table: &Peepholes) -> Result<bool, String> {
    let plains = Vec::from_iter(pairs(law).iter().map(|pair| function(&pair.plain)));
    let (mut random, mut is_proved) = (fastrand::Rng::with_seed(17), false);
    for _ in (0..DRAWS).take_while(|_| !plains.is_empty()) {
        // The later ones are wider, and have more room for different constants.
        let plain = &plains[random.usize(..plains.len()).max(random.usize(..plains.len()))];
        let before = drawn(plain, !law.conditions.is_empty(), &mut random);
        let Some(after) = rewritten(law, &before) else { continue };
        let (query, inst) = (Query::new(&before), root(&before));
        let is_first = simplify(query, inst).is_none()
            && table.first(query, inst).is_some_and(|(first, _)| first.name == law.name);
        if is_first || !is_proved {
            fault(&law.name, &before, &after).map_or(Ok(()), Err)?;
            let mut func = before.clone();
            let mut driver = Driver::new(&mut func, None);
            driver.limits.steps = MAX_STEPS;
            driver.run_pass(&instcombine::PASS, &Options::default());
            if driver.is_exhausted() {
                return Err(format!("the pass does not end on\n{}", print_function(&before)));
            }
        }
        is_proved = true;
        if is_first {
            return Ok(true);
        }
    }
    Ok(false)
}

fn rows() -> impl Iterator<Item = (&'static [Peephole], &'static Peepholes)> {
    let chosen = std::env::var("PHISCOPE_LAW").unwrap_or_default();
    let of = |table: &'static Peepholes| {
        table.all().chunk_by(|one, next| one.name == next.name).map(move |row| (row, table))
    };
    of(&PEEPHOLES).chain(of(&FLAG_LAWS)).filter(move |(row, _)| row[0].name.starts_with(&chosen))
}

#[test]
fn each_peephole_is_proved_for_all_constants() {
    let faults = Vec::from_iter(rows().filter_map(|(row, _)| row.iter().find_map(fault_in_text)));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_peephole_is_used_and_builds_what_it_says_and_ends() {
    let fault = |(row, table): (&[Peephole], _)| match row
        .iter()
        .map(|law| is_used(law, table))
        .collect::<Result<Vec<_>, _>>()
    {
        Ok(used) if used.contains(&true) => None,
        Ok(_) => Some(format!("{} is never the law that the pass uses", row[0].name)),
        Err(fault) => Some(fault),
    };
    let faults = Vec::from_iter(rows().filter_map(fault));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_peephole_has_its_own_name() {
    let mut names = BTreeSet::new();
    let repeated = rows().map(|(row, _)| &row[0].name[..]).filter(|&name| !names.insert(name));
    assert_eq!(Vec::from_iter(repeated), [""; 0]);
}

#[test]
fn a_wrong_peephole_is_caught() {
    let power = [("c is a power of two", true)];
    let wrong: [(&str, &[(&str, bool)]); 5] = [
        ("x sdiv c = x ashr log2(c)", &power),
        // This is wrong only for the smallest signed number.
        ("x *[nsw] c = x <<[nsw] log2(c)", &power),
        ("x * c = x << log2(c)", &[("c is a power of two", false)]),
        // These are wrong only for undef, and for poison.
        ("x << 1 = x + x", &[]),
        ("p && q = p & q", &[]),
    ];
    for (statement, conditions) in wrong {
        let fault = fault_in_text(&Peephole::parse("law", statement, conditions).unwrap());
        assert!(fault.is_some_and(|fault| fault.starts_with("law: Wrong")), "{statement}");
    }
}

/// A law that is made while the program runs has exact types, and may use a result twice.
#[test]
fn a_law_need_not_come_from_text() {
    let variable = |number| Pattern::Variable(Variable::Numbered(number));
    let typed = |op, operands, [operand, result]: [u32; 2], name: Option<u8>| Operation {
        types: Some(Types { operand: Type::Int(operand), result: Type::Int(result) }),
        name: name.map(Variable::Numbered),
        ..Operation::new(Operator::Inst(op), operands)
    };
    let (add, mul) = (Op::Binary(BinaryOp::Add), Op::Binary(BinaryOp::Mul));
    let sum = typed(add, vec![variable(0), Pattern::Int(Int::new(8, 100))], [8, 8], Some(1));
    let wide = typed(Op::Cast(CastOp::ZExt), vec![variable(1)], [8, 16], Some(2));
    let square = Operation {
        flags: Flags::NUW,
        ..typed(mul, vec![wide.into(), variable(2)], [16, 16], None)
    };
    let law = Peephole {
        name: "yours".into(),
        statement: String::new(),
        left: typed(mul, vec![sum.into(), variable(1)], [8, 8], None),
        right: typed(Op::Cast(CastOp::Trunc), vec![square.into()], [16, 8], None).into(),
        conditions: Vec::new(),
    };
    let squaring = |ty: &str, second: &str| {
        function(&format!(
            "define {ty} @f({ty} %n) {{
               %a = add {ty} %n, 100
               %r = mul {ty} %a, {second}
               ret {ty} %r
             }}"
        ))
    };
    let after = rewritten(&law, &squaring("i8", "%a")).unwrap();
    let expected = "%zext = zext i8 %a to i16\n  %mul = mul nuw i16 %zext, %zext\n  %r = trunc";
    assert!(print_function(&after).contains(expected), "{}", print_function(&after));
    assert!(rewritten(&law, &squaring("i8", "%n")).is_none());
    assert!(rewritten(&law, &squaring("i16", "%a")).is_none());
}
