//! Writes small random functions on narrow integers. Each draws on only a few kinds of
//! instruction and a few values, so that the shapes which identities look for come up often.

use fastrand::Rng;

const KINDS: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor and or xor not neg \
    icmp icmp icmp icmp select select logic logic widen bit freeze minmax count sat overflow funnel assume";
/// Kinds that appear together in identities.
const FAMILIES: [&str; 11] = [
    "shl shl lshr ashr and or icmp",
    "and or xor not",
    "add sub neg xor not and icmp",
    "mul mul shl neg udiv sdiv urem srem icmp",
    "icmp select select and or add sub",
    "icmp logic logic",
    "minmax sat select icmp",
    "shl lshr ashr",
    "neg select select icmp sub",
    "count sat funnel or and icmp",
    "mul shl udiv lshr add and icmp",
];
const PREDICATES: &str = "eq ne eq ne ugt uge ult ule sgt sge slt sle";

struct Writer {
    rng: Rng,
    bits: u32,
    kinds: Vec<&'static str>,
    text: String,
    numbers: Vec<String>,
    booleans: Vec<String>,
    /// The operands of the newest number.
    echoes: [String; 2],
    count: u32,
}

/// A function of `%a`, `%b` and the boolean `%p`: straight, with an if, or with a loop.
pub fn function(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let bits = [2, 3, 3, 3, 4][rng.usize(..5)];
    let kinds = match FAMILIES.get(rng.usize(..FAMILIES.len() * 3 / 2)) {
        Some(family) => family.split(' ').collect(),
        None => (0..rng.usize(2..6)).map(|_| word(&mut rng, KINDS)).collect(),
    };
    let (numbers, booleans) = (vec!["%a".into(), "%b".into()], vec!["%p".into()]);
    let echoes = ["%a".into(), "%b".into()];
    let mut out =
        Writer { rng, bits, kinds, text: String::new(), numbers, booleans, echoes, count: 0 };
    let promise = if out.rng.u8(..8) == 0 { "range(T -1, 1)" } else { out.pick("_ _ noundef") };
    out.line(format!("define void @f(T {promise} %a, T %b, i1 %p) {{\nentry:"));
    out.instructions();
    match out.rng.u8(..4) {
        0 => out.choice(),
        1 => out.repetition(),
        _ => {}
    }
    out.instructions();
    out.line("ret void\n}".into());
    out.text.replace('T', &format!("i{bits}")).replace('W', &format!("i{}", bits + 2))
}

/// One of the words in `choices`, where `_` stands for nothing and `+` for a space.
fn word(rng: &mut Rng, choices: &'static str) -> &'static str {
    let choices: Vec<_> = choices.split_whitespace().collect();
    choices[rng.usize(..choices.len())].trim_start_matches('_')
}

impl Writer {
    fn pick(&mut self, choices: &'static str) -> &'static str {
        word(&mut self.rng, choices)
    }

    fn line(&mut self, text: String) {
        self.text += &text.replace('+', " ");
        self.text.push('\n');
    }

    fn define(&mut self, text: String) -> String {
        self.count += 1;
        let name = format!("%v{}", self.count);
        self.line(format!("{name} = {text}"));
        name
    }

    fn constant(&mut self, bits: u32) -> String {
        let half = 1 << (bits - 1);
        [0, 0, 1, -1, self.rng.i32(-half..half), self.rng.i32(-half..half)][self.rng.usize(..6)]
            .to_string()
    }

    fn number(&mut self) -> String {
        let newest = self.numbers.len() - 1;
        match self.rng.u8(..80) {
            0 => "poison".into(),
            1..20 => self.constant(self.bits),
            20..45 => self.numbers[newest - self.rng.usize(..2)].clone(),
            _ => self.numbers[self.rng.usize(..=newest)].clone(),
        }
    }

    fn boolean(&mut self) -> String {
        if self.rng.u8(..3) == 0 {
            self.instruction("icmp");
        }
        let count = self.booleans.len();
        self.booleans[self.rng.usize(count.saturating_sub(3)..count)].clone()
    }

    fn instructions(&mut self) {
        for _ in 0..self.rng.u8(1..6) {
            let kind = self.kinds[self.rng.usize(..self.kinds.len())];
            self.instruction(kind);
        }
    }

    fn flags(&mut self, op: &str) -> &'static str {
        self.pick(match op {
            "add" | "sub" | "mul" | "shl" | "trunc" => "_ _ nuw nsw nuw+nsw",
            "udiv" | "sdiv" | "lshr" | "ashr" => "_ exact",
            "or" => "_ _ _ disjoint",
            "icmp" => "_ _ _ _ samesign",
            _ => "_",
        })
    }

    /// Often the newest number and one of its own operands, as in `(a << b) >> b`.
    fn operands(&mut self) -> (String, String) {
        let newest = self.numbers[self.numbers.len() - 1].clone();
        let echo = self.echoes[self.rng.usize(..2)].clone();
        match self.rng.u8(..10) {
            0..3 => (newest, echo),
            3 => (echo, newest),
            4 => (self.echoes[0].clone(), self.echoes[1].clone()),
            5 => ("%a".into(), "%b".into()),
            _ => (self.number(), self.number()),
        }
    }

    fn instruction(&mut self, kind: &'static str) {
        let (x, y) = self.operands();
        let echoes = [x.clone(), y.clone()];
        let (predicate, flags, sign) = (self.pick(PREDICATES), self.flags(kind), self.pick("s u"));
        let (is_boolean, text) = match kind {
            "icmp" => (true, format!("icmp {flags} {predicate} T {x}, {y}")),
            "not" => (false, format!("xor T {x}, -1")),
            "neg" => (false, format!("sub {} T 0, {x}", self.flags("sub"))),
            "freeze" => (false, format!("freeze T {x}")),
            "select" => (false, format!("select i1 {}, T {x}, T {y}", self.boolean())),
            "logic" => (true, self.logic()),
            "bit" if self.rng.bool() => {
                (true, format!("trunc {} T {x} to i1", self.flags("trunc")))
            }
            "bit" => (false, format!("{} i1 {} to T", self.pick("zext sext"), self.boolean())),
            "widen" => self.wide(x, y),
            "minmax" => {
                (false, format!("call T @llvm.{sign}{}.T(T {x}, T {y})", self.pick("min max")))
            }
            "sat" => {
                (false, format!("call T @llvm.{sign}{}.sat.T(T {x}, T {y})", self.pick("add sub")))
            }
            "funnel" => (
                false,
                format!(
                    "call T @llvm.{}.T(T {x}, T {y}, T {})",
                    self.pick("fshl fshr"),
                    self.number()
                ),
            ),
            "count" if self.rng.bool() => {
                (false, format!("call T @llvm.{}.T(T {x})", self.pick("ctpop bitreverse")))
            }
            "count" => {
                let (name, strict) = (self.pick("abs ctlz cttz"), self.rng.bool());
                (false, format!("call T @llvm.{name}.T(T {x}, i1 {strict})"))
            }
            "overflow" => {
                let (op, field) = (self.pick("add sub mul"), self.rng.u8(..2));
                let pair = self.define(format!(
                    "call {{T, i1}} @llvm.{sign}{op}.with.overflow.T(T {x}, T {y})"
                ));
                (field == 1, format!("extractvalue {{T, i1}} {pair}, {field}"))
            }
            "assume" => {
                let condition = self.boolean();
                return self.line(format!("call void @llvm.assume(i1 {condition})"));
            }
            op => (false, format!("{op} {flags} T {x}, {y}")),
        };
        let name = self.define(text);
        if !is_boolean {
            self.echoes = echoes;
        }
        if is_boolean { &mut self.booleans } else { &mut self.numbers }.push(name);
    }

    fn logic(&mut self) -> String {
        let (p, q) = (self.boolean(), self.boolean());
        match self.rng.u8(..8) {
            0 => format!("select i1 {p}, i1 {q}, i1 false"),
            1 => format!("select i1 {p}, i1 true, i1 {q}"),
            2 => format!("select i1 {p}, i1 {q}, i1 {}", self.boolean()),
            3 => format!("xor i1 {p}, true"),
            4 => format!(
                "icmp {} i1 {p}, {}",
                self.pick(PREDICATES),
                [&q, "true", "false"][self.rng.usize(..3)]
            ),
            5 => {
                let op = self.pick("add sub mul xor shl ashr sdiv urem");
                format!("{op} {} i1 {p}, {q}", self.flags(op))
            }
            _ => format!("{} i1 {p}, {q}", self.pick("and or")),
        }
    }

    /// Extends, and then compares or truncates.
    fn wide(&mut self, x: String, y: String) -> (bool, String) {
        let [x, y] = [x, y].map(|it| {
            let cast = self.pick("zext sext zext+nneg");
            self.define(format!("{cast} T {it} to W"))
        });
        let y = if self.rng.bool() { y } else { self.constant(self.bits + 2) };
        if self.rng.bool() {
            return (true, format!("icmp {} W {x}, {y}", self.pick(PREDICATES)));
        }
        let op = self.pick("add sub mul or ashr");
        let result = self.define(format!("{op} W {x}, {y}"));
        (false, format!("trunc {} W {result} to T", self.flags("trunc")))
    }

    fn choice(&mut self) {
        let condition = self.boolean();
        let targets = self.pick("label+%then,+label+%join label+%join,+label+%then");
        self.line(format!("br i1 {condition}, {targets}\nthen:"));
        let scope = (self.numbers.clone(), self.booleans.clone(), self.echoes.clone());
        let before = [self.number(), self.number()];
        self.instructions();
        let after = [self.number(), self.number()];
        (self.numbers, self.booleans, self.echoes) = scope;
        self.line("br label %join\njoin:".into());
        for (before, after) in before.iter().zip(after) {
            let phi = self.define(format!("phi T [{before}, %entry], [{after}, %then]"));
            self.numbers.push(phi);
        }
    }

    fn repetition(&mut self) {
        let (i, j) = (self.number(), self.number());
        self.line(format!("br label %loop\nloop:\n%i = phi T [{i}, %entry], [NEXI, %loop]"));
        self.line(format!("%j = phi T [{j}, %entry], [NEXJ, %loop]"));
        self.numbers.extend(["%j".into(), "%i".into()]);
        self.instructions();
        let (op, step) =
            (self.pick("add add sub mul shl lshr ashr udiv urem and or"), self.number());
        let flags = self.flags(op);
        let (next, other) = (self.define(format!("{op} {flags} T %i, {step}")), self.number());
        self.text = self.text.replace("NEXI", &next).replace("NEXJ", &other);
        self.numbers.push(next);
        let condition = self.boolean();
        self.line(format!("br i1 {condition}, label %loop, label %done\ndone:"));
    }
}
