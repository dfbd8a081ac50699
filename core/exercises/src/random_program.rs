//! Makes a small three-address program to practise dataflow on.
//!
//! It has five to seven blocks, a loop and another branch, three or four variables, some constants,
//! and expressions that it computes more than once. It is meant to be analysed, so it may never end.

use std::fmt::Write;
use std::ops::RangeInclusive;

/// The first is the parameter.
const VARIABLES: [&str; 4] = ["a", "b", "c", "d"];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn among(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        range.start() + (mixed >> 33) as usize % (range.end() - range.start() + 1)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.among(1..=count) == 1
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.among(0..=items.len() - 1)]
    }
}

/// The same seed always gives the same program.
pub fn random_program(seed: u32) -> String {
    let random = &mut Random(seed.into());
    let (graph, variables) = (graph(random), &VARIABLES[..random.among(3..=4)]);
    let expressions = [
        format!("a {} b", random.pick(&["+", "*"])),
        format!("b {} {}", random.pick(&["+", "*"]), random.among(2..=3)),
        format!("{} - {}", random.pick(&variables[2..]), random.pick(&variables[..2])),
    ];
    // `b` is mostly given the same number, so that it often stays a constant.
    let usual = random.among(1..=5);
    let mut text = String::from("function practice(a)\n");
    for (block, succs) in graph.iter().enumerate() {
        let mut lines = Vec::new();
        if block == 0 {
            lines.push(format!("b = {usual}"));
            lines.push(format!("c = {}", expressions[0]));
            lines.extend((variables.len() > 3).then(|| format!("d = {}", random.among(0..=9))));
        } else if succs.is_empty() {
            lines.push(format!(
                "{} = {}",
                random.pick(&["a", "c"]),
                random.pick(&expressions[..2])
            ));
        } else {
            for _ in 0..3 - succs.len() {
                lines.push(match *random.pick(variables) {
                    "b" if !random.one_in(3) => format!("b = {usual}"),
                    // A branch on a constant would look like a mistake.
                    target if succs.len() == 1 && random.one_in(4) => {
                        format!("{target} = {}", random.among(0..=9))
                    }
                    target => format!("{target} = {}", random.pick(&expressions)),
                });
            }
        }
        lines.push(match succs[..] {
            [only] => format!("goto B{}", only + 1),
            [first, second] => {
                let (tested, limit) = (random.pick(&["a", "c"]), random.among(1..=9) * 10);
                format!("if {tested} < {limit} goto B{} else goto B{}", first + 1, second + 1)
            }
            _ => format!("return {}", random.pick(&["a", "c"])),
        });
        _ = writeln!(text, "B{}: {}", block + 1, lines.join("\n    "));
    }
    text
}

/// The successors of each block. It starts as a chain, which gets a loop and then a branch.
fn graph(random: &mut Random) -> Vec<Vec<usize>> {
    let exit = random.among(4..=6);
    let mut succs = Vec::from_iter((1..=exit).map(|next| vec![next]));
    succs.push(Vec::new());
    let header = random.among(1..=exit - 3);
    let latch = random.among(header + 2..=exit - 1);
    if random.one_in(2) {
        succs[latch].insert(0, header);
    } else {
        succs[latch] = vec![header];
        succs[header].push(latch + 1);
    }
    // Nothing may jump over the header, or the loop would have two entries.
    let falls_through = |block: usize| succs[block] == [block + 1];
    let forks = (0..exit - 1).filter(|&block| falls_through(block) && block + 1 != header);
    let fork = *random.pick(&Vec::from_iter(forks));
    if falls_through(fork + 1) && falls_through(fork + 2) && fork + 2 != header {
        succs[fork + 1] = vec![fork + 3];
    }
    succs[fork].push(fork + 2);
    succs
}
