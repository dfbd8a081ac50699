//! Ranges and known bits, against the plain sets of three-bit numbers that they stand for.

use phiscope_analysis::values::{KnownBits, Range};
use phiscope_ir::{BinaryOp, CastOp, Flags, Int, IntPredicate};

use crate::evaluator::{binary, compare, signed};

const BITS: u32 = 3;

fn int(value: i64) -> Int {
    Int::new(BITS, value.into())
}

/// Every range, with its members.
fn ranges() -> Vec<(Range, Vec<i64>)> {
    let arcs = (0..8).flat_map(|lower| (1..8).map(move |size| (lower, size))).chain([(0, 8)]);
    let arcs = arcs.map(|(lower, size)| {
        (
            Range::new(int(lower), int(lower + size)),
            (lower..lower + size).map(|it| it % 8).collect(),
        )
    });
    arcs.chain([(Range::empty(BITS), vec![])]).collect()
}

fn members(allows: impl Fn(&Int) -> bool) -> Vec<i64> {
    (0..8).filter(|&it| allows(&int(it))).collect()
}

/// Every integer operation, with each set of flags that it can have.
fn operations() -> impl Iterator<Item = (BinaryOp, Flags)> {
    use BinaryOp::*;
    let plain = BinaryOp::ALL.iter().filter(|op| !op.is_float()).map(|&op| (op, Flags::empty()));
    let wraps = [Flags::NUW, Flags::NSW, Flags::NUW | Flags::NSW];
    let wrapping = [Add, Sub, Mul, Shl].into_iter().flat_map(move |op| wraps.map(|it| (op, it)));
    plain.chain(wrapping).chain([UDiv, SDiv, LShr, AShr].map(|op| (op, Flags::EXACT)))
}

fn results(op: BinaryOp, flags: Flags, xs: &[i64], ys: &[i64]) -> Vec<i64> {
    let pairs = xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y)));
    pairs.filter_map(|(x, y)| binary(op, flags, Some(x), Some(y), BITS).ok()?).collect()
}

#[test]
fn a_range_knows_its_members() {
    for (range, set) in ranges() {
        assert_eq!(range.size(), Some(set.len() as u64));
        let (predicate, constant, offset) = range.as_icmp();
        for value in 0..8 {
            let (is_member, it) = (set.contains(&value), int(value));
            assert_eq!(range.contains(&it), is_member);
            assert_eq!(range.inverse().contains(&it), !is_member);
            assert_eq!(range.plus(&int(3)).contains(&int(value + 3)), is_member);
            assert_eq!(predicate.holds(&(&it + &offset), &constant), is_member);
            if is_member {
                assert!(range.known_bits().allows(&it));
                assert!(range.cast(CastOp::Trunc, 2).contains(&it.zext(2)));
                assert!(range.cast(CastOp::ZExt, 5).contains(&it.zext(5)));
                assert!(range.cast(CastOp::SExt, 5).contains(&it.sext(5)));
            }
        }
        for is_signed in [false, true].into_iter().filter(|_| !set.is_empty()) {
            let read = set.iter().map(|&it| if is_signed { signed(it, BITS) } else { it });
            assert_eq!(range.min(is_signed), int(read.clone().min().unwrap()));
            assert_eq!(range.max(is_signed), int(read.max().unwrap()));
        }
    }
}

#[test]
fn unions_and_intersections_are_the_smallest_that_fit() {
    let all = ranges();
    for ((x, xs), (y, ys)) in all.iter().flat_map(|x| all.iter().map(move |y| (x, y))) {
        let both: Vec<i64> = (0..8).filter(|it| xs.contains(it) && ys.contains(it)).collect();
        let either: Vec<i64> = (0..8).filter(|it| xs.contains(it) || ys.contains(it)).collect();
        assert_eq!(x.contains_range(y), both.len() == ys.len());
        let answers =
            [(both, x.intersect(y), x.exact_intersect(y)), (either, x.union(y), x.exact_union(y))];
        for (set, cover, exact) in answers {
            let fitting =
                all.iter().filter(|(_, members)| set.iter().all(|it| members.contains(it)));
            let least = fitting.map(|(_, members)| members.len()).min().unwrap();
            assert!(set.iter().all(|&it| cover.contains(&int(it))), "{x:?} {y:?}");
            assert_eq!(cover.size(), Some(least as u64), "{x:?} {y:?}");
            assert_eq!(exact, (least == set.len()).then_some(cover));
        }
    }
}

#[test]
fn regions_and_decisions_are_exact() {
    let all = ranges();
    for (&predicate, (y, ys)) in
        IntPredicate::ALL.iter().flat_map(|it| all.iter().map(move |y| (it, y)))
    {
        let outcomes = |x: i64| ys.iter().map(move |&y| compare(predicate, x, y, BITS));
        let (allowed, satisfying) =
            (Range::allowed_region(predicate, y), Range::satisfying_region(predicate, y));
        for x in 0..8 {
            assert_eq!(allowed.contains(&int(x)), outcomes(x).any(|it| it));
            assert_eq!(satisfying.contains(&int(x)), outcomes(x).all(|it| it));
        }
        for (x, xs) in &all {
            let always = |&outcome: &bool| xs.iter().all(|&x| outcomes(x).all(|it| it == outcome));
            assert_eq!(x.decides(predicate, y), [true, false].into_iter().find(always));
        }
    }
}

#[test]
fn arithmetic_on_ranges_holds_every_result() {
    let all = ranges();
    for ((x, xs), (y, ys)) in all.iter().flat_map(|x| all.iter().map(move |y| (x, y))) {
        for (op, flags) in operations() {
            let range = x.binary(op, flags, y);
            let missed =
                results(op, flags, xs, ys).into_iter().find(|&it| !range.contains(&int(it)));
            assert_eq!(missed, None, "{x:?} {op:?} {flags:?} {y:?} gave {range:?}");
        }
    }
}

#[test]
fn arithmetic_on_known_bits_allows_every_result() {
    let masks = (0..8).flat_map(|zeros| (0..8).map(move |ones| (zeros, ones)));
    let masks = masks.filter(|(zeros, ones)| zeros & ones == 0);
    let all: Vec<_> =
        masks.map(|(zeros, ones)| KnownBits { zeros: int(zeros), ones: int(ones) }).collect();
    for (x, y) in all.iter().flat_map(|x| all.iter().map(move |y| (x, y))) {
        let (xs, ys) = (members(|it| x.allows(it)), members(|it| y.allows(it)));
        for (op, flags) in operations() {
            let known = x.binary(op, flags, y);
            assert!((&known.zeros & &known.ones).is_zero());
            let missed =
                results(op, flags, &xs, &ys).into_iter().find(|&it| !known.allows(&int(it)));
            assert_eq!(missed, None, "{x:?} {op:?} {flags:?} {y:?} gave {known:?}");
        }
    }
}
