//! Random Bril, whose branches test a variable that may have been assigned long before.

use crate::pick;
use crate::random_tac::NUMBERS;

const INTS: [&str; 5] = ["a", "b", "c", "one", "x"];
const BOOLS: [&str; 2] = ["p", "q"];

pub fn program(seed: u64) -> String {
    let random = &mut fastrand::Rng::with_seed(seed);
    let mut text = String::from("@f(x: int) {\n  one: int = const 1;\n");
    text.extend(
        ["a", "b", "c"].map(|int| format!("  {int}: int = const {};\n", pick(random, &NUMBERS))),
    );
    text += "  p: bool = const true;\n  q: bool = lt x a;\n";
    let blocks = random.usize(2..8);
    for block in 0..blocks {
        text += &format!(".b{block}:\n");
        text.extend((0..random.usize(0..4)).map(|_| instruction(random)));
        let (flag, anywhere, next) = (pick(random, &BOOLS), random.usize(..=blocks), block + 1);
        text += &match random.u8(0..8) {
            0 => format!("  jmp .b{anywhere};\n"),
            1 => String::new(),
            2 | 3 => format!("  br {flag} .b{next} .b{anywhere};\n"),
            _ => format!("{}  br {flag} .b{anywhere} .b{next};\n", comparison(random, flag)),
        };
    }
    format!("{text}.b{blocks}:\n  print a p;\n}}\n")
}

fn comparison(random: &mut fastrand::Rng, flag: &str) -> String {
    let op = pick(random, &["eq", "lt", "le", "gt", "ge"]);
    format!("  {flag}: bool = {op} {} {};\n", pick(random, &INTS), pick(random, &INTS))
}

fn instruction(random: &mut fastrand::Rng) -> String {
    let (int, [left, right]) = (pick(random, &INTS[..3]), [(); 2].map(|()| pick(random, &INTS)));
    let [flag, other] = [(); 2].map(|()| pick(random, &BOOLS));
    match random.u8(0..12) {
        0 | 1 => format!("  {int}: int = const {};\n", pick(random, &NUMBERS)),
        2 => format!("  {int}: int = id {left};\n"),
        3..6 => format!("  {int}: int = {} {int} one;\n", pick(random, &["add", "sub"])),
        6..9 => format!(
            "  {int}: int = {} {left} {right};\n",
            pick(random, &["add", "sub", "mul", "div"])
        ),
        9 => comparison(random, flag),
        10 => format!("  {flag}: bool = not {other};\n"),
        _ => format!("  {flag}: bool = {} p q;\n", pick(random, &["and", "or"])),
    }
}
