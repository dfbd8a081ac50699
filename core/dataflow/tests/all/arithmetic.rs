//! Interval arithmetic and the refinement by a branch, for every pair of intervals of a narrow type.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::RangeInclusive;

use phiscope_dataflow::Side;

use crate::random_ir::PREDICATES;
use crate::runs::{read_as, read_fact};
use crate::{Language, Program, flow, seeds};

const OPERATIONS: [&str; 17] = [
    "add", "sub", "mul", "shl", "add nsw", "sub nsw", "mul nsw", "shl nsw", "lshr", "ashr", "sdiv",
    "udiv", "srem", "urem", "and", "or", "xor",
];

type Numbers = RangeInclusive<i128>;

fn intervals(bits: u32) -> Vec<Numbers> {
    let [least, most] =
        if bits == 1 { [0, 1] } else { [-(1 << (bits - 1)), (1 << (bits - 1)) - 1] };
    (least..=most).flat_map(|low| (low..=most).map(move |high| low..=high)).collect()
}

/// A long run takes them all. Otherwise the wider types have a sample.
fn pairs() -> impl Iterator<Item = (u32, Numbers, Numbers)> {
    let limit = seeds(8).end as usize * 10;
    (1..=4).flat_map(move |bits| {
        let with_each = |left: Numbers| {
            intervals(bits).into_iter().map(move |right| (bits, left.clone(), right))
        };
        let mut pairs = Vec::from_iter(intervals(bits).into_iter().flat_map(with_each));
        fastrand::Rng::with_seed(0).shuffle(&mut pairs);
        pairs.into_iter().take(if bits <= 2 { usize::MAX } else { limit })
    })
}

/// The operand as a signed and as an unsigned number.
fn readings(number: i128, bits: u32) -> [i128; 2] {
    [number << (128 - bits) >> (128 - bits), read_as(number, bits, true)]
}

/// `None` for poison, and for undefined behaviour.
fn result(operation: &str, bits: u32, left: i128, right: i128) -> Option<i128> {
    let ([a, unsigned_a], [b, unsigned_b]) = (readings(left, bits), readings(right, bits));
    let amount = (unsigned_b < bits.into()).then_some(unsigned_b);
    let fits = |&exact: &i128| readings(exact, bits)[0] == exact;
    let exact = match operation.trim_end_matches(" nsw") {
        "add" => a + b,
        "sub" => a - b,
        "mul" => a * b,
        "shl" => a << amount?,
        "lshr" => unsigned_a >> amount?,
        "ashr" => a >> amount?,
        "sdiv" => a.checked_div(b).filter(fits)?,
        "srem" => a.checked_div(b).filter(fits).map(|_| a % b)?,
        "udiv" => unsigned_a.checked_div(unsigned_b)?,
        "urem" => unsigned_a.checked_rem(unsigned_b)?,
        "and" => a & b,
        "or" => a | b,
        _ => a ^ b,
    };
    (fits(&exact) || !operation.ends_with("nsw")).then(|| read_as(exact, bits, false))
}

fn holds(predicate: &str, bits: u32, left: i128, right: i128) -> bool {
    let [left, right] =
        [left, right].map(|number| readings(number, bits)[usize::from(predicate.starts_with('u'))]);
    match &predicate[predicate.len() - 2..] {
        "eq" => left == right,
        "ne" => left != right,
        "lt" => left < right,
        "le" => left <= right,
        "gt" => left > right,
        _ => left >= right,
    }
}

/// `%a` and `%b` are in the two intervals. Each operation is tried, and then each branch.
fn source(bits: u32, left: &Numbers, right: &Numbers) -> String {
    let (ty, mut text) = (format!("i{bits}"), String::new());
    let mut line = |line: String| writeln!(text, "{line}").unwrap();
    line("define void @f(i1 %p, i8 %which) {\nentry:".into());
    for (name, numbers) in [("a", left), ("b", right)] {
        line(format!("%{name} = select i1 %p, {ty} {}, {ty} {}", numbers.start(), numbers.end()));
    }
    let cases =
        (0..).zip(PREDICATES).map(|(number, name)| format!("i8 {number}, label %if_{name} "));
    line(format!("switch i8 %which, label %results [ {} ]\nresults:", String::from_iter(cases)));
    for operation in OPERATIONS {
        line(format!("%{} = {operation} {ty} %a, %b", operation.replace(' ', "_")));
    }
    line(format!("%sext = sext {ty} %a to i8\n%zext = zext {ty} %a to i8"));
    (1..bits).for_each(|to| line(format!("%trunc{to} = trunc {ty} %a to i{to}")));
    PREDICATES.iter().for_each(|name| line(format!("%{name} = icmp {name} {ty} %a, %b")));
    line("ret void".into());
    for name in PREDICATES {
        line(format!("if_{name}:\n%is_{name} = icmp {name} {ty} %a, %b"));
        line(format!("br i1 %is_{name}, label %{name}_true, label %{name}_false"));
        line(format!("{name}_true:\nret void\n{name}_false:\nret void"));
    }
    text + "}"
}

#[test]
fn every_result_is_in_its_interval() {
    let (mut pair_count, mut checked) = (0, 0);
    for (bits, left, right) in pairs() {
        let flow = flow(
            "intervals",
            &Program::read(Language::Llvm, &source(bits, &left, &right)).after(""),
        );
        let (procedure, solution) = (&flow.procedure, flow.solve().unwrap());
        let reached =
            procedure.blocks.iter().filter(|&&block| !solution.at(block, Side::Out).is_unreached());
        let facts = HashMap::<_, _>::from_iter(reached.map(|&block| {
            let spelled = flow.spell_all(solution.at(block, Side::Out));
            let read = spelled.iter().filter_map(|fact| read_fact(fact));
            (
                procedure.block_name(block),
                HashMap::<_, _>::from_iter(read.map(|(name, allowed)| (name.to_owned(), allowed))),
            )
        }));
        // With one number in each operand, the result is known exactly. `true` is left out, since
        // it is 1 in an interval and -1 in a signed operation.
        let is_exact = bits > 1 && left.start() == left.end() && right.start() == right.end();
        let mut check = |block: &str, name: &str, value: i128| {
            let context =
                || format!("{name} is {value} in {block}, for i{bits} {left:?} and {right:?}");
            let allowed = facts.get(block).unwrap_or_else(|| panic!("{}", context())).get(name);
            assert!(
                allowed.is_none_or(|allowed| allowed.contains(&value)),
                "{}: {allowed:?}",
                context()
            );
            let may_be_vague = !is_exact || PREDICATES[6..].contains(&name);
            assert!(
                may_be_vague || allowed == Some(&(value..=value)),
                "{}: {allowed:?}",
                context()
            );
            checked += usize::from(allowed.is_some());
        };
        for (a, b) in left.clone().flat_map(|a| right.clone().map(move |b| (a, b))) {
            for operation in OPERATIONS {
                if let Some(value) = result(operation, bits, a, b) {
                    check("results", &operation.replace(' ', "_"), value);
                }
            }
            check("results", "sext", readings(a, bits)[0]);
            check("results", "zext", readings(a, bits)[1]);
            (1..bits).for_each(|to| check("results", &format!("trunc{to}"), read_as(a, to, false)));
            for predicate in PREDICATES {
                let truth = holds(predicate, bits, a, b);
                check("results", predicate, truth.into());
                check(&format!("{predicate}_{truth}"), "a", a);
                check(&format!("{predicate}_{truth}"), "b", b);
            }
        }
        pair_count += 1;
    }
    println!("arithmetic: {pair_count} pairs of intervals, {checked} facts");
    assert!(checked > 50 * pair_count);
}
