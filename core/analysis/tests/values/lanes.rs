//! What is claimed of one lane of a vector is checked on every input.

use fastrand::Rng;
use phiscope_analysis::values::{Query, is_known_non_zero, known_bits, sign_bits};
use phiscope_ir::Int;

/// Four lanes of two bits each.
type Lanes = [u8; 4];

fn constant(lanes: Lanes, ty: &str) -> String {
    format!("<{}>", lanes.map(|lane| format!("{ty} {lane}")).join(", "))
}

/// An operation on `$`, which may also use `%v0`, and what it does to the lanes of those two.
fn operation(rng: &mut Rng) -> (String, Box<dyn Fn(Lanes, Lanes) -> Lanes>) {
    let (numbers, mask) = ([(); 4].map(|()| rng.u8(..4)), [(); 4].map(|()| rng.u8(..8)));
    let written = constant(numbers, "i2");
    match rng.u8(..4) {
        0 => (
            format!("or $, {written}"),
            Box::new(move |x, _| std::array::from_fn(|i| x[i] | numbers[i])),
        ),
        1 => (
            format!("and $, {written}"),
            Box::new(move |x, _| std::array::from_fn(|i| x[i] & numbers[i])),
        ),
        2 => (
            format!("insertelement $, i2 {}, i32 {}", numbers[0], numbers[1]),
            Box::new(move |x, _| {
                std::array::from_fn(|i| if i == numbers[1].into() { numbers[0] } else { x[i] })
            }),
        ),
        _ => (
            format!("shufflevector $, <4 x i2> %v0, <4 x i32> {}", constant(mask, "i32")),
            Box::new(move |x, first| mask.map(|from| [x, first].as_flattened()[usize::from(from)])),
        ),
    }
}

#[test]
fn no_claim_about_a_lane_is_wrong() {
    let mut narrowed = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let operations: Vec<_> = (0..3).map(|_| operation(&mut rng)).collect();
        let mut text = String::from("define void @f(<4 x i2> %v0) {\n");
        for (index, (code, _)) in operations.iter().enumerate() {
            text += &format!(
                "%v{} = {}\n",
                index + 1,
                code.replace('$', &format!("<4 x i2> %v{index}"))
            );
        }
        // The result is `joined` neighbouring lanes, read as one number.
        let joined = rng.usize(1..=2);
        let (lane, bits) = (rng.usize(..4 / joined), 2 * joined as u32);
        let ty = format!("<{} x i{bits}>", 4 / joined);
        text += &format!(
            "%wide = bitcast <4 x i2> %v3 to {ty}\n%r = extractelement {ty} %wide, i32 {lane}\nret void\n}}"
        );
        let func = phiscope_llvm::read(&text).and_then(|module| module.function(0)).unwrap();
        let (query, result) = (Query::new(&func), func.insts(func.entry()).nth(4).unwrap().into());
        let known = known_bits(query, result).unwrap();
        let (is_non_zero, signs) = (is_known_non_zero(query, result), sign_bits(query, result));
        narrowed += usize::from(!known.is_unknown());
        for input in 0..=255u8 {
            let first = [0, 2, 4, 6].map(|place| input >> place & 3);
            let lanes = operations.iter().fold(first, |lanes, (_, compute)| compute(lanes, first));
            let number =
                lanes[lane * joined..][..joined].iter().rev().fold(0, |all, &lane| all << 2 | lane);
            let number = Int::new(bits, number.into());
            let holds = known.allows(&number)
                && !(is_non_zero && number.is_zero())
                && number.signed_bits() + signs <= bits + 1;
            assert!(holds, "{first:?} gives {lanes:?}\n{text}");
        }
    }
    assert!(narrowed > 150, "only {narrowed} lanes had a known bit");
}
