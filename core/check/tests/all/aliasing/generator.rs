//! Random functions that do little but compute pointers, hand them out, and read and write through
//! them. Each has a loop around a diamond. The objects are large, so that most runs stay inside.

use std::fmt::Write;

use fastrand::Rng;

/// `@stash` lets a pointer escape, and `@scribble` writes through the last one that did.
const MODULE: &str = r#"
@first = global [1024 x i32] zeroinitializer, align 16
@second = global [1024 x i32] zeroinitializer, align 16
@third = global [1024 x i32] zeroinitializer, align 16
@tiny = global i16 0
@stashed = global ptr getelementptr (i8, ptr @first, i64 2048)
@format = constant [5 x i8] c"%ld \00"
declare i32 @printf(ptr, ...)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
define void @stash(ptr %p) {
  store ptr %p, ptr @stashed
  ret void
}
define void @scribble(i8 %byte) {
  %p = load ptr, ptr @stashed
  store i8 %byte, ptr %p
  ret void
}
define void @poke(ptr captures(none) %p, i8 %byte) memory(argmem: write) {
  %before = getelementptr i8, ptr %p, i64 -1
  store i8 %byte, ptr %before
  store i8 %byte, ptr %p
  ret void
}
define i8 @peek(ptr captures(none) %p) memory(argmem: read) {
  %byte = load i8, ptr %p
  ret i8 %byte
}
define ptr @same(ptr %p) memory(none) {
  ret ptr %p
}
define i64 @main(i4 %i, i4 %j, i1 %c, i1 %shares) {
  %p = getelementptr i8, ptr @first, i64 2048
  %other = getelementptr i8, ptr @second, i64 2052
  %q = select i1 %shares, ptr %p, ptr %other
  %own = getelementptr i8, ptr @third, i64 2048
  %result = call i64 @subject(ptr %p, ptr %q, ptr %own, i4 %i, i4 %j, i1 %c)
  ret i64 %result
}
"#;

/// A line that starts with this prints an address. It is left out of what is analysed, because it
/// would make the pointer escape.
pub const PROBE: &str = "  ;probe ";
pub const PROBES: usize = 12;

#[derive(Clone)]
struct Scope {
    pointers: Vec<String>,
    /// Each with its width. Narrow ones wrap often.
    numbers: Vec<(String, u32)>,
    /// A hash of all that has been loaded.
    sum: String,
}

struct Generator {
    random: Rng,
    text: String,
    names: usize,
}

/// The module, whose last function is `@subject`. That ends each iteration by loading `%probe0` and so on.
pub fn module(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), text: MODULE.into(), names: 0 };
    generator.subject();
    generator.text
}

impl Generator {
    fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn define(&mut self, code: String) -> String {
        self.names += 1;
        self.line(format!("%v{} = {code}", self.names));
        format!("%v{}", self.names)
    }

    /// Recent items are likelier, so that values build on each other.
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        let recent = if self.random.bool() { items.len().saturating_sub(3) } else { 0 };
        items[self.random.usize(recent..items.len())].clone()
    }

    fn word(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.usize(..words.len())]
    }

    fn subject(&mut self) {
        self.text += "define i64 @subject(ptr %p, ptr %q, ptr noalias %own, i4 %i, i4 %j, i1 %c) {\nentry:\n";
        let mut pointers = Vec::from(["%p", "%q", "%own"].map(String::from));
        for _ in 0..2 {
            let slot = self.define("alloca [1024 x i32], align 16".into());
            self.line(format!(
                "call void @llvm.memset.p0.i64(ptr {slot}, i8 1, i64 4096, i1 false)"
            ));
            pointers.push(self.define(format!("getelementptr inbounds i8, ptr {slot}, i64 2048")));
        }
        pointers.push("getelementptr inbounds (i8, ptr @second, i64 2048)".into());
        self.random.shuffle(&mut pointers);
        pointers.truncate(self.random.usize(1..5));
        let mut scope =
            Scope { pointers, numbers: vec![("%i".into(), 4), ("%j".into(), 4)], sum: "0".into() };
        self.statements(&mut scope);

        let starts = [(); 2].map(|()| self.pick(&scope.pointers));
        self.text += "  br label %loop\nloop:\n";
        self.line("%turn = phi i64 [ 0, %entry ], [ %next, %join ]".into());
        self.line(format!("%sum = phi i64 [ {}, %entry ], [ %sum.next, %join ]", scope.sum));
        for (index, start) in starts.iter().enumerate() {
            self.line(format!(
                "%cursor{index} = phi ptr [ {start}, %entry ], [ BACK{index}, %join ]"
            ));
            scope.pointers.push(format!("%cursor{index}"));
        }
        scope.sum = "%sum".into();
        scope.numbers.push(("%turn".into(), 64));
        self.statements(&mut scope);
        self.diamond(&mut scope);
        self.statements(&mut scope);
        self.probes(&scope);
        for index in 0..starts.len() {
            let back = self.pick(&scope.pointers);
            self.text = self.text.replace(&format!("BACK{index}"), &back);
        }
        self.line(format!("%sum.next = mul i64 {}, 3", scope.sum));
        self.text += "  %next = add nsw i64 %turn, 1\n  %more = icmp slt i64 %next, 3\n";
        self.text += "  br i1 %more, label %loop, label %done\ndone:\n  ret i64 %sum.next\n}\n";
    }

    fn diamond(&mut self, scope: &mut Scope) {
        self.text += "  %odd = trunc i64 %turn to i1\n  %goes.left = xor i1 %odd, %c\n";
        self.text += "  br i1 %goes.left, label %left, label %right\n";
        let [left, right] = ["left", "right"].map(|label| {
            writeln!(self.text, "{label}:").unwrap();
            let mut inner = scope.clone();
            self.statements(&mut inner);
            self.line("br label %join".into());
            inner
        });
        self.text += "join:\n";
        scope.sum =
            self.define(format!("phi i64 [ {}, %left ], [ {}, %right ]", left.sum, right.sum));
        for _ in 0..2 {
            let (first, second) = (self.pick(&left.pointers), self.pick(&right.pointers));
            scope
                .pointers
                .push(self.define(format!("phi ptr [ {first}, %left ], [ {second}, %right ]")));
        }
    }

    fn probes(&mut self, scope: &Scope) {
        for index in 0..PROBES {
            let (pointer, ty) = match self.random.u8(..PROBES as u8) {
                0 => ("@tiny".into(), "i16"),
                _ => (self.pick(&scope.pointers), self.word(&["i8", "i16", "i32", "i64"])),
            };
            self.line(format!("%probe{index} = load {ty}, ptr {pointer}, align 1"));
            writeln!(self.text, "{PROBE}%address{index} = ptrtoint ptr {pointer} to i64").unwrap();
            writeln!(
                self.text,
                "{PROBE}call i32 (ptr, ...) @printf(ptr @format, i64 %address{index})"
            )
            .unwrap();
        }
    }

    fn statements(&mut self, scope: &mut Scope) {
        for _ in 0..self.random.usize(..9) {
            match self.random.u8(..10) {
                0..2 => {
                    let number = self.number(scope);
                    scope.numbers.push(number);
                }
                2..5 => {
                    let pointer = self.pointer(scope);
                    scope.pointers.push(pointer);
                }
                5..8 => self.read(scope),
                _ => self.write(scope),
            }
        }
    }

    fn number(&mut self, scope: &Scope) -> (String, u32) {
        let (operand, bits) = self.pick(&scope.numbers);
        if bits == 4 && self.random.u8(..3) == 0 {
            let extension = self.word(&["sext", "zext"]);
            return (self.define(format!("{extension} i4 {operand} to i64")), 64);
        }
        let op = self.word(&[
            "add", "add", "add nsw", "sub", "sub nsw", "mul", "mul nsw", "shl", "shl nsw", "or",
            "and",
        ]);
        let constant = self.random.u8(1..4);
        (self.define(format!("{op} i{bits} {operand}, {constant}")), bits)
    }

    fn pointer(&mut self, scope: &Scope) -> String {
        let (base, other) = (self.pick(&scope.pointers), self.pick(&scope.pointers));
        let (index, bits) = self.pick(&scope.numbers);
        let (flags, ty) = (
            self.word(&["", "inbounds", "inbounds"]),
            self.word(&["i8", "i16", "i32", "i64", "[3 x i32]"]),
        );
        let (constant, field) = (self.random.i8(-2..4), self.random.u8(..3));
        let code = match self.random.u8(..12) {
            0..3 => format!("getelementptr {flags} {ty}, ptr {base}, i64 {constant}"),
            3..6 => format!("getelementptr {flags} {ty}, ptr {base}, i{bits} {index}"),
            6..8 => format!(
                "getelementptr {flags} {{ i32, i32, i32 }}, ptr {base}, i{bits} {index}, i32 {field}"
            ),
            8 => format!("getelementptr inbounds nuw {ty}, ptr {base}, i64 {field}"),
            9 => format!("select i1 %c, ptr {base}, ptr {other}"),
            10 => "load ptr, ptr @stashed".into(),
            _ => format!("call ptr @same(ptr {base})"),
        };
        self.define(code)
    }

    fn read(&mut self, scope: &mut Scope) {
        let (pointer, ty) =
            (self.pick(&scope.pointers), self.word(&["i8", "i8", "i16", "i32", "i32"]));
        let value = match ty == "i8" && self.random.u8(..3) == 0 {
            true => self.define(format!("call i8 @peek(ptr {pointer})")),
            false => self.define(format!("load {ty}, ptr {pointer}, align 1")),
        };
        let wide = self.define(format!("zext {ty} {value} to i64"));
        let scaled = self.define(format!("mul i64 {}, 31", scope.sum));
        scope.sum = self.define(format!("add i64 {scaled}, {wide}"));
    }

    fn write(&mut self, scope: &Scope) {
        let (pointer, other) = (self.pick(&scope.pointers), self.pick(&scope.pointers));
        let (byte, ty) = (self.random.u8(2..128), self.word(&["i16", "i32", "i64"]));
        let line = match self.random.u8(..10) {
            0 => format!("call void @stash(ptr {pointer})"),
            1 => format!("call void @scribble(i8 {byte})"),
            2 => format!("call void @poke(ptr {pointer}, i8 {byte})"),
            3 => {
                format!("call void @llvm.memset.p0.i64(ptr {pointer}, i8 {byte}, i64 6, i1 false)")
            }
            4 => format!(
                "call void @llvm.memmove.p0.p0.i64(ptr {pointer}, ptr {other}, i64 4, i1 false)"
            ),
            5 => {
                let copied = self.define(format!("load i8, ptr {other}"));
                format!("store i8 {copied}, ptr {pointer}")
            }
            _ => format!("store {ty} {}, ptr {pointer}, align 1", self.random.u16(..32768)),
        };
        self.line(line);
    }
}
