//! What is claimed of floats is checked with the machine's own arithmetic.

use fastrand::Rng;
use phiscope_analysis::values::{Query, float_classes, simplify};
use phiscope_ir::{ConstKind, EntityRef, Function, Inst, Value};

const FUNCTIONS: u64 = 1500;

/// Two or more numbers of each class. They are also tried with the other sign.
const NUMBERS: [f32; 10] =
    [0.0, 1e-45, 1e-38, f32::MIN_POSITIVE, 0.25, 1.0, 2.5, f32::MAX, f32::INFINITY, f32::NAN];

type Operation = (&'static str, fn(f32, f32) -> f32);

/// `A` and `B` stand for the operands.
const OPERATIONS: &[Operation] = &[
    ("fneg A", |a, _| -a),
    ("fadd A, B", |a, b| a + b),
    ("fsub A, B", |a, b| a - b),
    ("fmul A, B", |a, b| a * b),
    ("fdiv A, B", |a, b| a / b),
    ("frem A, B", |a, b| a % b),
    ("fabs(A)", |a, _| a.abs()),
    ("copysign(A, float B)", f32::copysign),
    ("sqrt(A)", |a, _| a.sqrt()),
    ("sin(A)", |a, _| a.sin()),
    ("exp(A)", |a, _| a.exp()),
    ("log(A)", |a, _| a.ln()),
    ("floor(A)", |a, _| a.floor()),
    ("ceil(A)", |a, _| a.ceil()),
    ("canonicalize(A)", |a, _| a),
    ("fma(A, A, float B)", |a, b| a.mul_add(a, b)),
    ("powi(A, i32 2)", |a, _| a * a),
    ("powi(A, i32 -1)", |a, _| 1.0 / a),
    ("ldexp(A, i32 3)", |a, _| a * 8.0),
    ("ldexp(A, i32 -3)", |a, _| a / 8.0),
    ("minnum(A, float B)", |a, b| extreme(a, b, false, true)),
    ("maxnum(A, float B)", |a, b| extreme(a, b, true, true)),
    ("minimum(A, float B)", |a, b| extreme(a, b, false, false)),
    ("maximum(A, float B)", |a, b| extreme(a, b, true, false)),
];

fn extreme(a: f32, b: f32, is_max: bool, skips_nan: bool) -> f32 {
    let takes_a = if a.is_nan() || b.is_nan() {
        b.is_nan() == skips_nan
    } else {
        a.total_cmp(&b).is_gt() == is_max
    };
    if takes_a { a } else { b }
}

/// Its bit in the mask of `llvm.is.fpclass`. Every NaN here is quiet.
fn class(number: f32) -> u16 {
    use std::num::FpCategory::*;
    let distance =
        [Zero, Subnormal, Normal, Infinite].iter().position(|&it| it == number.classify());
    distance.map_or(
        2,
        |distance| if number.is_sign_negative() { 32 >> distance } else { 64 << distance },
    )
}

fn any_number(rng: &mut Rng) -> f32 {
    NUMBERS[rng.usize(..NUMBERS.len())] * if rng.bool() { 1.0 } else { -1.0 }
}

#[derive(Clone, Copy)]
enum Operand {
    /// The two parameters come first, and then the instructions.
    Earlier(usize),
    Constant(f32),
}

impl Operand {
    fn text(self) -> String {
        match self {
            Operand::Earlier(index) => format!("%v{index}"),
            Operand::Constant(number) => format!("0x{:016X}", f64::from(number).to_bits()),
        }
    }

    fn read(self, values: &[f32]) -> f32 {
        match self {
            Operand::Earlier(index) => values[index],
            Operand::Constant(number) => number,
        }
    }
}

/// Three operations on two parameters with random promises, and then a comparison.
struct Sample {
    text: String,
    ruled_out: [u16; 2],
    steps: Vec<(Operation, [Operand; 2])>,
    /// The outcomes that the comparison accepts, and the constant on its right.
    test: (usize, f32),
}

fn sample(seed: u64) -> Sample {
    let mut rng = Rng::with_seed(seed);
    let ruled_out = [(); 2].map(|()| rng.u16(..1024) & rng.u16(..1024) | 1);
    let [a, b] = ruled_out.map(|classes| format!("float noundef nofpclass({classes})"));
    let (mut text, mut steps) = (format!("define i1 @f({a} %v0, {b} %v1) {{\n"), Vec::new());
    for index in 2..5 {
        let operation = OPERATIONS[rng.usize(..OPERATIONS.len())];
        let second = if rng.u8(..3) == 0 {
            Operand::Constant(any_number(&mut rng))
        } else {
            Operand::Earlier(rng.usize(..index))
        };
        let first = Operand::Earlier(index - 1);
        let code = operation
            .0
            .replace('B', "$")
            .replace('A', &format!("float {}", first.text()))
            .replace('$', &second.text());
        let code = if code.contains('(') {
            format!("call float @llvm.{}", code.replace('(', ".f32("))
        } else {
            code
        };
        text += &format!("%v{index} = {code}\n");
        steps.push((operation, [first, second]));
    }
    let test = (rng.usize(..16), any_number(&mut rng));
    let predicate = phiscope_ir::FloatPredicate::ALL[test.0].keyword();
    text += &format!(
        "%r = fcmp {predicate} float %v4, {}\nret i1 %r\n}}",
        Operand::Constant(test.1).text()
    );
    Sample { text, ruled_out, steps, test }
}

fn number_in(func: &Function, value: Value, values: &[f32]) -> f32 {
    match (value, func.context.const_kind(value)) {
        (Value::Arg(arg), _) => values[arg.index()],
        (Value::Inst(inst), _) => values[2 + inst.index()],
        (_, Some(&ConstKind::Float(bits))) => f32::from_bits(bits as u32),
        (_, kind) => panic!("{kind:?} is not a number"),
    }
}

#[test]
fn no_claim_about_a_random_float_is_wrong() {
    let (mut narrowed, mut simplified) = (0, 0);
    for seed in 0..FUNCTIONS {
        let Sample { text, ruled_out, steps, test } = sample(seed);
        let func = phiscope_llvm::read(&text).and_then(|module| module.function(0)).unwrap();
        let query = Query::new(&func);
        let known = [0, 1, 2].map(|index| float_classes(query, Inst::new(index).into()).unwrap());
        let simpler =
            [0, 1, 2, 3].map(|index| simplify(query, Inst::new(index)).map(|it| it.value));
        narrowed += known.iter().filter(|known| known.set != 1023).count();
        simplified += simpler.iter().flatten().count();
        let inputs = |ruled_out: u16| {
            NUMBERS.into_iter().flat_map(|x| [x, -x]).filter(move |&x| class(x) & ruled_out == 0)
        };
        for (a, b) in inputs(ruled_out[0]).flat_map(|a| inputs(ruled_out[1]).map(move |b| (a, b))) {
            let mut values = vec![a, b];
            for (index, ((_, compute), [x, y])) in steps.iter().enumerate() {
                let result = compute(x.read(&values), y.read(&values));
                values.push(result);
                let has_sign =
                    known[index].sign.is_none_or(|negative| negative == result.is_sign_negative());
                // Which NaN comes out of arithmetic is not laid down.
                let is_kept =
                    |new: f32| new.to_bits() == result.to_bits() || new.is_nan() && result.is_nan();
                let stays =
                    simpler[index].is_none_or(|value| is_kept(number_in(&func, value, &values)));
                assert!(
                    known[index].set & class(result) != 0 && has_sign && stays,
                    "step {index} of {values:?}\n{text}"
                );
            }
            let outcome = values[4]
                .partial_cmp(&test.1)
                .map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]);
            let claimed = simpler[3].map(|value| func.context.as_bool(value).unwrap());
            assert_ne!(
                claimed,
                Some(test.0 & outcome == 0),
                "the comparison of {values:?}\n{text}"
            );
        }
    }
    assert!(
        narrowed as u64 > FUNCTIONS && simplified as u64 > FUNCTIONS / 2,
        "{narrowed}, {simplified}"
    );
}

/// The machine's library may be one or two units off in the last place, but seldom is.
#[test]
fn the_maths_library_agrees_with_the_machine() {
    type Named = (&'static str, fn(f64, f64) -> f64);
    let functions: &[Named] = &[
        ("sqrt", |x, _| x.sqrt()),
        ("sin", |x, _| x.sin()),
        ("cos", |x, _| x.cos()),
        ("tan", |x, _| x.tan()),
        ("asin", |x, _| x.asin()),
        ("acos", |x, _| x.acos()),
        ("atan", |x, _| x.atan()),
        ("sinh", |x, _| x.sinh()),
        ("cosh", |x, _| x.cosh()),
        ("tanh", |x, _| x.tanh()),
        ("exp", |x, _| x.exp()),
        ("exp2", |x, _| x.exp2()),
        ("log", |x, _| x.ln()),
        ("log2", |x, _| x.log2()),
        ("log10", |x, _| x.log10()),
        ("log1p", |x, _| x.ln_1p()),
        ("pow", f64::powf),
        ("atan2", f64::atan2),
    ];
    let (mut rng, mut tried, mut equal) = (Rng::with_seed(0), 0, 0);
    for &(name, compute) in functions.iter().cycle().take(40 * functions.len()) {
        let [x, y] = [(); 2].map(|()| (rng.f64() - 0.3) * [1e-9, 1.0, 1.0, 30.0][rng.usize(..4)]);
        let args = &[x, y][..if ["pow", "atan2"].contains(&name) { 2 } else { 1 }];
        let types = vec!["double"; args.len()].join(", ");
        let args: Vec<String> =
            args.iter().map(|arg| format!("double 0x{:016X}", arg.to_bits())).collect();
        let text = format!(
            "define double @f() {{ %r = call double @{name}({}) ret double %r }} declare double @{name}({types})",
            args.join(", ")
        );
        let func = phiscope_llvm::read(&text).and_then(|module| module.function(0)).unwrap();
        let folded = simplify(Query::new(&func), Inst::new(0)).map(|simpler| simpler.value);
        let expected = compute(x, y);
        assert_eq!(folded.is_some(), expected.is_normal(), "{text}");
        if let Some(&ConstKind::Float(bits)) =
            folded.and_then(|value| func.context.const_kind(value))
        {
            let distance = (bits as u64).abs_diff(expected.to_bits());
            assert!(distance <= 2, "{text} is {expected}");
            (tried, equal) = (tried + 1, equal + usize::from(distance == 0));
        }
    }
    assert!(equal * 10 > tried * 9, "{equal} of {tried}");
}
