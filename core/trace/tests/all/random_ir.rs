//! Writes random functions, as a front end might: variables are slots, and edges go anywhere.
//!
//! Few variables and few constants make coincidences common, and rules feed on coincidences.

use std::fmt::Write;

const PRELUDE: &str = r#"declare void @note(i32)
declare i32 @ask()
declare void @quit() noreturn
@cell = global i32 0
@other = global i32 0
"#;

const X86_64: &str = r#"target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
"#;

/// A module with a function `@fN` for each seed `N`.
pub fn module(seeds: impl IntoIterator<Item = u64>, for_x86: bool) -> String {
    let target = if for_x86 { X86_64 } else { "" };
    let functions: String = seeds.into_iter().map(function).collect();
    format!("{target}{PRELUDE}{functions}")
}

fn function(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut writer = Writer {
        blocks: random.usize(2..14),
        busyness: random.usize(1..4),
        switchiness: random.u32(0..3) * 15,
        random,
        text: String::new(),
        next_value: 0,
        last_body: 0,
    };
    writeln!(
        writer.text,
        "\ndefine i32 @f{seed}(i32 %x, i32 %y, i1 %p, i1 %q, ptr %out) {{\nentry:"
    )
    .unwrap();
    for (slot, ty, first) in [
        ("a", "i32", "%x"),
        ("b", "i32", "%y"),
        ("c", "i32", "0"),
        ("flag", "i1", "%p"),
        ("to", "ptr", "%out"),
    ] {
        writer.line(format!("%{slot} = alloca {ty}"));
        if writer.random.u8(0..12) > 0 {
            writer.line(format!("store {ty} {first}, ptr %{slot}"));
        }
    }
    if writer.random.u8(0..10) == 0 {
        writer.line("%spare = alloca i32".into());
    }
    writer.line("br label %b0".into());
    (0..writer.blocks).for_each(|block| writer.block(block));
    writer.text + "}\n"
}

struct Writer {
    random: fastrand::Rng,
    text: String,
    blocks: usize,
    busyness: usize,
    switchiness: u32,
    next_value: u32,
    /// The seed of the last block's code, which the next block sometimes repeats.
    last_body: u64,
}

impl Writer {
    fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn define(&mut self, operation: String) -> String {
        self.next_value += 1;
        let name = format!("%v{}", self.next_value);
        self.line(format!("{name} = {operation}"));
        name
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn constant(&mut self) -> String {
        self.pick(&["0", "0", "1", "1", "2", "3", "4", "7", "-1", "40"]).into()
    }

    fn variable(&mut self) -> String {
        match self.pick(&["%x", "%x", "%y", "a", "a", "b", "c"]) {
            argument if argument.starts_with('%') => argument.into(),
            slot => self.define(format!("load i32, ptr %{slot}")),
        }
    }

    fn number(&mut self) -> String {
        let operation = match self.random.u8(0..20) {
            0..6 => return self.constant(),
            6..11 => return self.variable(),
            11..16 => {
                let op = self.pick(&[
                    "add", "add nsw", "sub", "mul", "and", "or", "xor", "shl", "lshr", "udiv",
                    "srem",
                ]);
                let (left, right) = (self.variable(), self.number());
                format!("{op} i32 {left}, {right}")
            }
            16 => format!(
                "select i1 {}, i32 {}, i32 {}",
                self.condition(),
                self.constant(),
                self.number()
            ),
            17 => format!("zext i1 {} to i32", self.condition()),
            18 => format!("load i32, ptr {}", self.address()),
            _ => "call i32 @ask()".into(),
        };
        self.define(operation)
    }

    fn address(&mut self) -> String {
        match self.pick(&["%out", "@cell", "@cell", "@other", "slot"]) {
            "slot" => self.define("load ptr, ptr %to".into()),
            address => address.into(),
        }
    }

    fn condition(&mut self) -> String {
        let operation = match self.random.u8(0..24) {
            0 => return self.pick(&["true", "false"]).into(),
            1..5 => return self.pick(&["%p", "%q"]).into(),
            5..9 => "load i1, ptr %flag".into(),
            9..15 => format!(
                "icmp {} i32 {}, {}",
                self.pick(&["eq", "eq", "ne"]),
                self.variable(),
                self.constant()
            ),
            15..20 => {
                let predicate = self.pick(&["slt", "sgt", "ult", "ugt", "sle", "eq"]);
                let left = self.variable();
                let right = if self.random.bool() { self.constant() } else { self.number() };
                format!("icmp {predicate} i32 {left}, {right}")
            }
            20 => format!("select i1 {}, i1 true, i1 {}", self.condition(), self.condition()),
            _ => format!(
                "{} i1 {}, {}",
                self.pick(&["and", "or", "xor"]),
                self.condition(),
                self.condition()
            ),
        };
        self.define(operation)
    }

    fn statement(&mut self) {
        let statement = match self.random.u8(0..40) {
            0..8 => format!("store i32 {}, ptr %c", self.constant()),
            8..18 => format!("store i32 {}, ptr %{}", self.number(), self.pick(&["a", "b", "c"])),
            18..22 => format!("store i1 {}, ptr %flag", self.pick(&["true", "false"])),
            22..25 => format!("store i1 {}, ptr %flag", self.condition()),
            25..31 => format!("store i32 {}, ptr {}", self.number(), self.address()),
            31 => format!("store ptr {}, ptr %to", self.pick(&["null", "@cell"])),
            _ => format!("call void @note(i32 {})", self.number()),
        };
        self.line(statement);
    }

    /// Mostly one of the next few blocks, and now and then any at all.
    fn target(&mut self, from: usize) -> String {
        let block = match self.random.u8(0..12) {
            0 => self.random.usize(..self.blocks),
            _ => (from + self.random.usize(1..4)).min(self.blocks - 1),
        };
        format!("label %b{block}")
    }

    fn block(&mut self, block: usize) {
        writeln!(self.text, "b{block}:").unwrap();
        if self.random.u8(0..5) > 0 {
            self.last_body = self.random.u64(..);
        }
        let outer = std::mem::replace(&mut self.random, fastrand::Rng::with_seed(self.last_body));
        (0..self.random.usize(0..=self.busyness)).for_each(|_| self.statement());
        self.random = outer;

        let terminator = match self.random.u32(0..100) {
            roll if roll < 5 || block + 1 == self.blocks => {
                let slot = self.pick(&["a", "b", "c", "c"]);
                format!("ret i32 {}", self.define(format!("load i32, ptr %{slot}")))
            }
            5..7 => "unreachable".into(),
            7 => format!("call void @quit()\n  br {}", self.target(block)),
            8..45 => format!("br {}", self.target(block)),
            roll if roll < 45 + self.switchiness / 3 => return self.table(block),
            roll if roll < 45 + self.switchiness => {
                let targets: Vec<String> =
                    (0..self.random.usize(1..8)).map(|_| self.target(block)).collect();
                self.switch(&targets)
            }
            _ => {
                let weights =
                    self.pick(&["", "", "", "", "", "", "", "", "", "", "3, i32 5", "1, i32 2000"]);
                let branch = format!(
                    "br i1 {}, {}, {}",
                    self.condition(),
                    self.target(block),
                    self.target(block)
                );
                if weights.is_empty() {
                    branch
                } else {
                    format!("{branch}, !prof !{{!\"branch_weights\", i32 {weights}}}")
                }
            }
        };
        self.line(terminator);
    }

    /// The first target is the default.
    fn switch(&mut self, targets: &[String]) -> String {
        let tested = if self.random.u8(0..3) > 0 { self.variable() } else { self.number() };
        let (mut case, stride) = (self.random.i32(-1..3), [1, 1, 1, 2, 16][self.random.usize(..5)]);
        let mut cases = String::new();
        for target in &targets[1..] {
            write!(cases, " i32 {case}, {target}").unwrap();
            case += stride * [1, 1, 1, 2][self.random.usize(..4)];
        }
        format!("switch i32 {tested}, {} [{cases} ]", targets[0])
    }

    /// A switch whose cases do little but set one variable to a constant.
    fn table(&mut self, block: usize) {
        let (arms, join) = (self.random.usize(2..7), self.target(block));
        let arm = |random: &mut fastrand::Rng, index| {
            if random.u8(0..4) == 0 { random.usize(..arms) } else { index }
        };
        let targets: Vec<String> = (0..arms)
            .map(|index| format!("label %b{block}.{}", arm(&mut self.random, index)))
            .collect();
        let switch = self.switch(&targets);
        self.line(switch);
        let step = self.random.usize(0..6);
        for index in 0..arms {
            writeln!(self.text, "b{block}.{index}:").unwrap();
            let result = match (index, step) {
                (0, _) => self.number(),
                (_, 0..3) => (index * step).to_string(),
                _ => self.constant(),
            };
            self.line(format!("store i32 {result}, ptr %c"));
            let ending = if index == 0 && self.random.u8(0..6) == 0 {
                "unreachable".into()
            } else {
                format!("br {join}")
            };
            self.line(ending);
        }
    }
}
