//! Random LLVM IR with integers of several widths, whose variables are slots.

use std::fmt::Write;

use crate::pick;

const OPERATIONS: [&str; 20] = [
    "add", "add", "add nsw", "add nuw", "sub", "sub nsw", "mul", "mul nsw", "and", "and", "or",
    "xor", "shl", "shl nsw", "lshr", "ashr", "sdiv", "udiv", "srem", "urem",
];
pub const PREDICATES: [&str; 10] =
    ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
/// The variable `%vN` has the Nth width. Only `%v1` and `%v2` can escape.
const WIDTHS: [u32; 8] = [1, 8, 8, 8, 4, 32, 64, 64];

const PRELUDE: &str = "
@cell = global i8 0
declare i64 @ask()
define void @poke(ptr %to, i8 %value) {
  store i8 %value, ptr %to
  ret void
}
";

pub fn program(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let (blocks, has_pointers) = (random.usize(2..9), random.bool());
    let mut writer =
        Writer { random, text: String::new(), blocks, has_pointers, values: Vec::new(), count: 0 };
    writer.line("%p = alloca ptr".into());
    writer.line(format!("store ptr {}, ptr %p", if has_pointers { "@cell" } else { "null" }));
    for (slot, bits) in WIDTHS.into_iter().enumerate() {
        writer.line(format!("%v{slot} = alloca i{bits}"));
        let first = match writer.random.u8(0..4) {
            0 => writer.cast("%x".into(), 64, bits),
            _ => writer.constant(bits),
        };
        writer.line(format!("store i{bits} {first}, ptr %v{slot}"));
    }
    writer.line("br label %b0".into());
    (0..blocks).for_each(|block| writer.block(block));
    format!("{PRELUDE}define i8 @f(i64 %x) {{\nentry:\n{}}}\n", writer.text)
}

struct Writer {
    random: fastrand::Rng,
    text: String,
    blocks: usize,
    has_pointers: bool,
    /// Those of this block, with their widths. Using one again keeps it past an assignment.
    values: Vec<(String, u32)>,
    count: u32,
}

impl Writer {
    fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn define(&mut self, bits: u32, operation: String) -> String {
        self.count += 1;
        let name = format!("%n{}", self.count);
        self.line(format!("{name} = {operation}"));
        self.values.push((name.clone(), bits));
        name
    }

    fn constant(&mut self, bits: u32) -> String {
        let most = (1i128 << (bits - 1)) - 1;
        let number = pick(
            &mut self.random,
            &[0, 0, 1, 1, 2, 3, 5, -1, -2, most, most - 1, -most - 1, -most],
        );
        if bits == 1 { (number & 1 == 1).to_string() } else { number.to_string() }
    }

    fn cast(&mut self, value: String, from: u32, to: u32) -> String {
        let cast = match from.cmp(&to) {
            std::cmp::Ordering::Less => pick(&mut self.random, &["sext", "zext"]),
            std::cmp::Ordering::Equal => "bitcast",
            std::cmp::Ordering::Greater => "trunc",
        };
        self.define(to, format!("{cast} i{from} {value} to i{to}"))
    }

    fn variable(&mut self, bits: u32) -> String {
        let slots = Vec::from_iter((0..WIDTHS.len()).filter(|&slot| WIDTHS[slot] == bits));
        let slot = pick(&mut self.random, &slots);
        self.define(bits, format!("load i{bits}, ptr %v{slot}"))
    }

    fn value(&mut self, bits: u32, depth: u32) -> String {
        let earlier = self.values.iter().filter(|(_, width)| *width == bits);
        let earlier = self.random.choice(Vec::from_iter(earlier.map(|(name, _)| name.clone())));
        let operation = match self.random.u8(0..if depth > 2 { 10 } else { 24 }) {
            0..4 => return self.constant(bits),
            4 | 5 if let Some(earlier) = earlier => return earlier,
            4..10 => return self.variable(bits),
            10..14 if bits == 1 => return self.comparison(depth),
            10..17 => {
                let op = pick(&mut self.random, &OPERATIONS);
                let left = self.value(bits, depth + 1);
                // Most other operands would end the run.
                let is_risky =
                    !op.starts_with(['a', 'm', 'o', 'x']) && !op.starts_with("sub") || op == "ashr";
                let right = match is_risky && self.random.u8(0..4) > 0 {
                    true if bits == 1 => return left,
                    true => self.random.u8(1..4).to_string(),
                    false => self.value(bits, depth + 1),
                };
                format!("{op} i{bits} {left}, {right}")
            }
            17..20 => {
                let from = pick(&mut self.random, &WIDTHS);
                let value = self.value(from, depth + 1);
                return self.cast(value, from, bits);
            }
            20 | 21 => {
                let [test, yes, no] = [1, bits, bits].map(|bits| self.value(bits, depth + 1));
                format!("select i1 {test}, i{bits} {yes}, i{bits} {no}")
            }
            22 if bits == 8 && self.has_pointers => format!("load i8, ptr {}", self.pointer()),
            22 => format!("freeze i{bits} {}", self.value(bits, depth + 1)),
            _ => {
                let answer = self.define(64, "call i64 @ask()".into());
                return self.cast(answer, 64, bits);
            }
        };
        self.define(bits, operation)
    }

    fn comparison(&mut self, depth: u32) -> String {
        let (bits, predicate) =
            (pick(&mut self.random, &WIDTHS), pick(&mut self.random, &PREDICATES));
        let left =
            if self.random.bool() { self.variable(bits) } else { self.value(bits, depth + 1) };
        let right = self.value(bits, depth + 2);
        self.define(1, format!("icmp {predicate} i{bits} {left}, {right}"))
    }

    fn condition(&mut self) -> String {
        let operation = match self.random.u8(0..12) {
            0..6 => return self.comparison(0),
            6 => return self.value(1, 0),
            7 => format!("xor i1 {}, true", self.condition()),
            8 => format!("select i1 {}, i1 {}, i1 false", self.comparison(1), self.comparison(1)),
            9 => format!("select i1 {}, i1 true, i1 {}", self.comparison(1), self.comparison(1)),
            10 => format!("and i1 {}, {}", self.comparison(1), self.comparison(1)),
            _ => format!("or i1 {}, {}", self.comparison(1), self.comparison(1)),
        };
        self.define(1, operation)
    }

    fn pointer(&mut self) -> String {
        self.define(0, "load ptr, ptr %p".into())
    }

    fn statement(&mut self) {
        let slot = self.random.usize(..WIDTHS.len());
        let bits = WIDTHS[slot];
        let statement = match self.random.u8(0..16) {
            0 | 1 if self.has_pointers => format!("store ptr %v{}, ptr %p", self.random.u8(1..3)),
            2 if self.has_pointers => {
                format!("store i8 {}, ptr {}", self.value(8, 1), self.pointer())
            }
            3 if self.has_pointers => {
                format!("call void @poke(ptr {}, i8 {})", self.pointer(), self.value(8, 1))
            }
            4..8 => {
                let old = self.define(bits, format!("load i{bits}, ptr %v{slot}"));
                let op = pick(&mut self.random, &["add", "add", "add nsw", "sub"]);
                let new = self.define(bits, format!("{op} i{bits} {old}, 1"));
                format!("store i{bits} {new}, ptr %v{slot}")
            }
            _ => format!("store i{bits} {}, ptr %v{slot}", self.value(bits, 0)),
        };
        self.line(statement);
    }

    fn target(&mut self, from: usize) -> String {
        let block = match self.random.u8(0..3) {
            0 => self.random.usize(..self.blocks),
            _ => (from + self.random.usize(1..3)).min(self.blocks - 1),
        };
        format!("label %b{block}")
    }

    fn block(&mut self, block: usize) {
        writeln!(self.text, "b{block}:").unwrap();
        self.values.clear();
        (0..self.random.usize(0..4)).for_each(|_| self.statement());
        let terminator = match self.random.u8(0..20) {
            roll if roll == 0 || roll < 12 && block + 1 == self.blocks => {
                format!("ret i8 {}", self.variable(8))
            }
            1..4 => format!("br {}", self.target(block)),
            4..7 => {
                let bits = pick(&mut self.random, &WIDTHS[1..]);
                let (tested, first) = (self.value(bits, 2), self.random.i32(-2..2));
                let case = |number| format!("i{bits} {number}, {}", self.target(block));
                let cases = Vec::from_iter([first, first + 1, first + 3].map(case)).join(" ");
                format!("switch i{bits} {tested}, {} [ {cases} ]", self.target(block))
            }
            _ => {
                let condition = self.condition();
                // What was compared may change before the branch.
                if self.random.u8(0..4) == 0 {
                    self.statement();
                }
                format!("br i1 {condition}, {}, {}", self.target(block), self.target(block))
            }
        };
        self.line(terminator);
    }
}
