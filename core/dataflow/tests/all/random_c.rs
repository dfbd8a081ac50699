//! Random C, with narrow and unsigned types, loops, switches and pointers.

use crate::pick;

const TYPES: [&str; 10] = [
    "int",
    "int",
    "unsigned",
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "long",
    "unsigned long",
    "_Bool",
];
const VARIABLES: [&str; 6] = ["a", "b", "c", "d", "e", "x"];
const NUMBERS: [&str; 18] = [
    "0",
    "0",
    "1",
    "1",
    "2",
    "3",
    "7",
    "10",
    "-1",
    "-5",
    "127",
    "128",
    "255",
    "65535",
    "2147483647",
    "4294967295u",
    "9223372036854775807",
    "18446744073709551615u",
];
const OPERATORS: [&str; 10] = ["+", "+", "-", "-", "*", "&", "|", "^", "/", "%"];
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: fastrand::Rng::with_seed(seed) };
    let [pointed, parameter] = [(); 2].map(|()| writer.pick(&TYPES));
    let mut body = String::new();
    for variable in &VARIABLES[..5] {
        let ty = if ["a", "b"].contains(variable) { pointed } else { writer.pick(&TYPES) };
        let first = if writer.random.u8(0..4) == 0 { "x" } else { writer.pick(&NUMBERS) };
        body += &format!("{ty} {variable} = {first};\n");
    }
    body += &format!("{pointed} *p = &{};\n", writer.pick(&["a", "cell"]));
    body.extend((0..writer.random.usize(2..5)).map(|_| writer.statement(0)));
    format!(
        "int ask(void);\n{pointed} cell;\nvoid poke({pointed} *to, long value) {{ *to = value; }}\n\
         long f({parameter} x) {{\n{body}return a;\n}}\n"
    )
}

struct Writer {
    random: fastrand::Rng,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        pick(&mut self.random, choices)
    }

    fn value(&mut self, depth: u32) -> String {
        let next = depth + 1;
        match self.random.u8(0..if depth > 1 { 9 } else { 21 }) {
            0..4 => self.pick(&NUMBERS).into(),
            4..9 => self.pick(&VARIABLES).into(),
            9..14 => {
                format!("({} {} {})", self.value(next), self.pick(&OPERATORS), self.value(next))
            }
            14 => format!(
                "({} {} ({} & 7))",
                self.value(next),
                self.pick(&["<<", ">>"]),
                self.value(next)
            ),
            15 => format!("({}) {}", self.pick(&TYPES), self.value(next)),
            16 => format!("{}({})", self.pick(&["-", "~", "!"]), self.value(next)),
            17 => {
                format!("({} ? {} : {})", self.condition(next), self.value(next), self.value(next))
            }
            18 => format!("({})", self.condition(next)),
            19 => "*p".into(),
            _ => "ask()".into(),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let (variable, next) = (self.pick(&VARIABLES), depth + 1);
        match self.random.u8(0..if depth > 1 { 6 } else { 10 }) {
            0..5 => format!("{variable} {} {}", self.pick(&COMPARISONS), self.value(next)),
            5 => variable.into(),
            6 => format!("{variable}{} {} 3", self.pick(&["++", "--"]), self.pick(&COMPARISONS)),
            7 => format!("!({})", self.condition(next)),
            _ => format!(
                "({} {} {})",
                self.condition(next),
                self.pick(&["&&", "||"]),
                self.condition(next)
            ),
        }
    }

    fn body(&mut self, depth: u32) -> String {
        (0..self.random.usize(1..3)).map(|_| self.statement(depth + 1)).collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let variable = self.pick(&VARIABLES);
        match self.random.u8(if depth == 0 { 6 } else { 0 }..if depth > 1 { 12 } else { 20 }) {
            0..3 | 6..8 => format!("{variable} = {};\n", self.value(0)),
            3 | 8 => format!("{variable} {}= {};\n", self.pick(&OPERATORS), self.value(1)),
            4 | 5 => format!("{variable}{};\n", self.pick(&["++", "--"])),
            9 => format!("p = &{};\n", self.pick(&["a", "b"])),
            10 => format!("*p = {};\n", self.value(1)),
            11 => format!("poke(p, {});\n", self.value(1)),
            12..15 => format!(
                "if ({}) {{\n{}}} else {{\n{}}}\n",
                self.condition(0),
                self.body(depth),
                self.body(depth)
            ),
            15 | 16 => {
                let (first, limit, body) = (self.value(2), self.value(2), self.body(depth));
                let (test, step) =
                    pick(&mut self.random, &[("<", "++"), ("<=", "++"), (">", "--"), ("!=", "++")]);
                format!(
                    "for ({variable} = {first}; {variable} {test} {limit}; {variable}{step}) {{\n{body}}}\n"
                )
            }
            17 => format!(
                "while ({}) {{\n{}if (ask()) continue;\nbreak;\n}}\n",
                self.condition(0),
                self.body(depth)
            ),
            18 => {
                format!("do {{\n{}}} while ({} && ask());\n", self.body(depth), self.condition(1))
            }
            _ => {
                let [first, second, other] = [(); 3].map(|()| self.statement(2));
                format!(
                    "switch ({variable}) {{\ncase 0: case 3: {first}case -1: {second}break;\ndefault: {other}}}\n"
                )
            }
        }
    }
}
