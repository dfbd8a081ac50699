//! Runs instcombine on random expressions, where its laws and rules meet each other. It must end, and
//! no step may be wrong. `PHISCOPE_SEEDS=20000` searches further.

use std::fmt::Write;

use fastrand::Rng;
use phiscope_check::{Surroundings, Verdict, check_step};
use phiscope_ir::{Function, verify};
use phiscope_llvm::print_function;
use phiscope_rules::{Driver, Options, Step, instcombine};

const WIDTHS: [u32; 5] = [1, 4, 4, 6, 6];
const MAX_STEPS: usize = 400;

const BINARY: &str = "add,add,add nsw,add nsw,add nuw,sub,sub,sub nsw,mul,mul nsw,mul nuw,shl,shl nsw,\
    shl nuw,lshr,ashr,ashr exact,and,and,and,or,or,xor,xor,udiv,sdiv,urem,srem";
const PREDICATES: &str = "eq,eq,ne,ne,ult,ule,ugt,uge,slt,sle,sgt,sge";

struct Generator {
    random: Rng,
    text: String,
    /// The name and the width of each value that can be used here.
    values: Vec<(String, u32)>,
    count: usize,
}

impl Generator {
    fn word(&mut self, list: &'static str) -> &'static str {
        self.random.choice(Vec::from_iter(list.split(','))).unwrap()
    }

    fn constant(&mut self, width: u32) -> String {
        match self.random.u8(..40) {
            // Nothing can be folded with this.
            0 => format!("ptrtoint (ptr @g to i{width})"),
            1..26 => self.word(if width == 1 { "0,1" } else { "0,1,1,-1,-1,2,3,4" }).into(),
            _ => (self.random.i32(..) >> (32 - width)).to_string(),
        }
    }

    fn operand(&mut self, width: u32, depth: u32) -> String {
        let known = Vec::from_iter(self.values.iter().filter(|value| value.1 == width));
        if depth == 0 || self.random.u8(..4) == 0 {
            return self.random.choice(known).unwrap().0.clone();
        }
        let line = self.instruction(width, depth - 1);
        self.define(line, width)
    }

    fn either(&mut self, width: u32, depth: u32, constants_in_ten: u8) -> String {
        match self.random.u8(..10) < constants_in_ten {
            true => self.constant(width),
            false => self.operand(width, depth),
        }
    }

    fn define(&mut self, line: String, width: u32) -> String {
        self.count += 1;
        let name = format!("%v{}", self.count);
        writeln!(self.text, "  {name} = {line}").unwrap();
        self.values.push((name.clone(), width));
        name
    }

    fn instruction(&mut self, width: u32, depth: u32) -> String {
        let other = self.random.choice(WIDTHS).unwrap();
        match self.random.u8(..12) {
            0..6 if width == 1 => {
                let (left, right) = (self.either(other, depth, 1), self.either(other, depth, 7));
                format!("icmp {} i{other} {left}, {right}", self.word(PREDICATES))
            }
            0..3 | 6 if other != width => {
                let cast = if other > width { "trunc" } else { self.word("zext,sext") };
                format!("{cast} i{other} {} to i{width}", self.operand(other, depth))
            }
            7 | 8 => {
                let condition = self.operand(1, depth);
                let [then, otherwise] = [(); 2].map(|()| self.either(width, depth, 4));
                format!("select i1 {condition}, i{width} {then}, i{width} {otherwise}")
            }
            _ => {
                let op = self.word(if width == 1 { "and,or,xor,xor,add" } else { BINARY });
                let (left, right) = (self.either(width, depth, 1), self.either(width, depth, 6));
                format!("{op} i{width} {left}, {right}")
            }
        }
    }

    /// An `if` whose arms give a value to a phi.
    fn diamond(&mut self) {
        let (condition, width) = (self.operand(1, 2), self.random.choice(WIDTHS).unwrap());
        writeln!(self.text, "  br i1 {condition}, label %left, label %right").unwrap();
        let (usable, seed) = (self.values.len(), self.random.u64(..));
        let are_alike = self.random.bool();
        let [left, right] = ["left", "right"].map(|arm| {
            writeln!(self.text, "{arm}:").unwrap();
            if are_alike {
                self.random.seed(seed);
                self.values.swap(2, 3);
                self.values.swap(4, 5);
            }
            let value = self.either(width, 2, 3);
            self.values.truncate(usable);
            self.text += "  br label %join\n";
            value
        });
        self.text += "join:\n";
        let phi =
            self.define(format!("phi i{width} [ {left}, %left ], [ {right}, %right ]"), width);
        self.values.extend(vec![(phi, width); 3]);
    }
}

fn function(seed: u64) -> String {
    let params = [("%p", 1), ("%q", 1), ("%a", 4), ("%b", 4), ("%x", 6), ("%y", 6)];
    let values = params.map(|(name, width)| (name.to_owned(), width)).into();
    let mut generator =
        Generator { random: Rng::with_seed(seed), text: String::new(), values, count: 0 };
    if seed.is_multiple_of(3) {
        generator.diamond();
    }
    let width = generator.random.choice([1, 1, 4, 6]).unwrap();
    let line = generator.instruction(width, 2 + (seed % 2) as u32);
    let result = generator.define(line, width);
    let promise = if seed.is_multiple_of(5) { "" } else { "noundef " };
    let params = params.map(|(name, width)| format!("i{width} {promise}{name}")).join(", ");
    format!(
        "target datalayout = \"n4:6\"\n@g = global i8 0\n\
         define i{width} @f({params}) {{\nentry:\n{}  ret i{width} {result}\n}}\n",
        generator.text
    )
}

fn fault(seed: u64) -> Option<String> {
    let mut func = crate::functions(&function(seed)).remove(0);
    let mut states = vec![(func.clone(), String::new())];
    let mut note =
        |after: &Function, step: Step| states.push((after.clone(), step.reason.text(after)));
    let mut driver = Driver::new(&mut func, Some(&mut note));
    driver.limits.steps = MAX_STEPS;
    driver.run_pass(&instcombine::PASS, &Options::default());
    if states.len() > MAX_STEPS {
        let last =
            Vec::from_iter(states[MAX_STEPS - 5..].iter().map(|state| &state.1[..])).join("\n");
        return Some(format!("seed {seed} does not end:\n{last}\n{}", print_function(&func)));
    }
    states.windows(2).find_map(|pair| {
        let [(before, _), (after, reason)] = pair else { unreachable!() };
        let complaint =
            match verify(after).map(|()| check_step(before, after, &Surroundings::default())) {
                Err(error) => format!("{error:?}"),
                Ok(verdict @ Verdict::Wrong(_)) => verdict.sentence(),
                Ok(_) => return None,
            };
        let (before, after) = (print_function(before), print_function(after));
        Some(format!("seed {seed}: {reason}\n{complaint}\n{before}{after}"))
    })
}

#[test]
fn instcombine_ends_and_is_right_on_random_expressions() {
    let seeds = std::env::var("PHISCOPE_SEEDS").map_or(300, |seeds| seeds.parse().unwrap());
    let faults = Vec::from_iter((0..seeds).filter_map(fault).take(10));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
