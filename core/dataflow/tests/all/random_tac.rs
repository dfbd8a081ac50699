//! Random three-address code, as a tree that can be printed and searched.
//!
//! Edges go anywhere, so there are dead blocks, endless loops and loops with several entries.

use std::fmt;

use crate::by_paths::{Computation, Graph, Names, Node, Step};
use crate::pick;

/// Only the first two can have their address taken, and only the last two are in phis.
const VARIABLES: [&str; 4] = ["a", "b", "c", "d"];
const OPERATORS: [&str; 14] =
    ["+", "+", "+", "-", "-", "*", "*", "/", "%", "<<", ">>", "&", "|", "^"];
const COMPARISONS: [&str; 8] = ["<", "<", "<=", ">", ">", ">=", "==", "!="];
pub const NUMBERS: [i64; 20] = {
    let (least, most) = (i64::MIN, i64::MAX);
    [
        0,
        0,
        1,
        1,
        1,
        2,
        3,
        5,
        10,
        -1,
        -1,
        -4,
        63,
        255,
        1 << 32,
        1 << 62,
        most,
        most - 1,
        least,
        least + 1,
    ]
};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Few operators and numbers, so that an expression is often computed twice.
    Expressions,
    /// The same, with no pointers and one operator in a statement.
    Flat,
    /// Many constants, some of them extreme.
    Numbers,
}

pub struct Tac(Vec<Block>);

struct Block {
    phis: Vec<(&'static str, Vec<(usize, Expr)>)>,
    statements: Vec<Statement>,
    exit: Exit,
}

enum Statement {
    Assign(&'static str, Expr),
    /// `x = ...`
    Unknown(&'static str),
    /// `p = &x`
    Point(&'static str),
    /// `*p = …`
    Store(Expr),
    /// `x = ask(…)`
    Ask(&'static str, Expr),
    /// `poke(p, …)`, which does what `Store` does.
    Poke(Expr),
    Print(Expr),
}

enum Exit {
    Return(Expr),
    If(Expr, [usize; 2]),
    /// A jump, a branch or a switch, on nothing that is known.
    Choose(Vec<usize>),
}

enum Expr {
    Number(i64),
    Variable(&'static str),
    /// `*p`
    Load,
    Binary(&'static str, Box<[Expr; 2]>),
}

pub fn program(seed: u64, style: Style) -> Tac {
    let mut random = fastrand::Rng::with_seed(seed);
    let (count, has_pointers) = (random.usize(2..10), style != Style::Flat && random.bool());
    let mut writer = Writer { random, style, count, has_pointers };
    let mut blocks = Vec::from_iter((0..count).map(|block| writer.block(block)));
    for block in 1..count {
        let preds = (0..count).filter(|&pred| blocks[pred].exit.targets().contains(&block));
        blocks[block].phis = writer.phis(&Vec::from_iter(preds));
    }
    Tac(blocks)
}

struct Writer {
    random: fastrand::Rng,
    style: Style,
    count: usize,
    has_pointers: bool,
}

impl Writer {
    fn variable(&mut self) -> &'static str {
        pick(&mut self.random, &VARIABLES)
    }

    fn number(&mut self) -> Expr {
        Expr::Number(if self.style == Style::Numbers {
            pick(&mut self.random, &NUMBERS)
        } else {
            1
        })
    }

    fn leaf(&mut self) -> Expr {
        match self.random.u8(0..10) {
            0 if self.has_pointers => Expr::Load,
            1 => self.number(),
            2..5 if self.style == Style::Numbers => self.number(),
            2..7 if self.style != Style::Numbers => {
                Expr::Variable(pick(&mut self.random, &["a", "c"]))
            }
            _ => Expr::Variable(self.variable()),
        }
    }

    fn operation(&mut self, depth: u32) -> Expr {
        let operator = match self.style == Style::Numbers || self.random.u8(0..6) == 0 {
            true => pick(&mut self.random, &OPERATORS),
            false => "+",
        };
        let operands = [(); 2].map(|()| match self.random.u8(0..8) {
            0 if depth < 2 && self.style != Style::Flat => self.operation(depth + 1),
            1 if depth < 2 && self.style == Style::Numbers => self.comparison(),
            _ => self.leaf(),
        });
        Expr::Binary(operator, operands.into())
    }

    fn comparison(&mut self) -> Expr {
        let left = match self.random.u8(0..6) {
            0 => self.operation(1),
            _ => Expr::Variable(self.variable()),
        };
        Expr::Binary(pick(&mut self.random, &COMPARISONS), [left, self.leaf()].into())
    }

    fn value(&mut self) -> Expr {
        match self.random.u8(0..10) {
            0 => self.comparison(),
            1..3 => self.leaf(),
            3..6 if self.style == Style::Numbers => self.number(),
            _ => self.operation(0),
        }
    }

    fn statement(&mut self) -> Statement {
        let variable = self.variable();
        match self.random.u8(0..24) {
            0 => Statement::Unknown(variable),
            1 => Statement::Ask(variable, self.value()),
            2..5 => Statement::Print(self.value()),
            5 | 6 if self.has_pointers => Statement::Point(pick(&mut self.random, &VARIABLES[..2])),
            7 | 8 if self.has_pointers => Statement::Store(self.value()),
            9 if self.has_pointers => Statement::Poke(self.value()),
            10..15 if self.style == Style::Numbers => {
                let step = Expr::Number(pick(&mut self.random, &[1, 1, 2, 7]));
                let operator = pick(&mut self.random, &["+", "+", "-"]);
                Statement::Assign(
                    variable,
                    Expr::Binary(operator, [Expr::Variable(variable), step].into()),
                )
            }
            _ => Statement::Assign(variable, self.value()),
        }
    }

    fn target(&mut self, from: usize) -> usize {
        match self.random.u8(0..3) {
            0 => self.random.usize(1..self.count),
            _ => (from + self.random.usize(1..3)).min(self.count - 1),
        }
    }

    fn block(&mut self, block: usize) -> Block {
        let mut statements = Vec::new();
        if block == 0 && self.style == Style::Numbers {
            for variable in VARIABLES {
                let number = self.number();
                statements.extend(
                    (self.random.u8(0..4) > 0).then_some(Statement::Assign(variable, number)),
                );
            }
            statements.extend(self.has_pointers.then_some(Statement::Point("a")));
        }
        statements.extend((0..self.random.usize(0..4)).map(|_| self.statement()));
        let exit = match self.random.u8(0..20) {
            roll if roll == 0 || roll < 15 && block + 1 == self.count => Exit::Return(self.value()),
            1..6 => Exit::Choose(vec![self.target(block)]),
            6..10 => {
                Exit::Choose((0..self.random.usize(2..5)).map(|_| self.target(block)).collect())
            }
            10 => Exit::If(self.leaf(), [self.target(block), self.target(block)]),
            _ => Exit::If(self.comparison(), [self.target(block), self.target(block)]),
        };
        Block { phis: Vec::new(), statements, exit }
    }

    fn phis(&mut self, preds: &[usize]) -> Vec<(&'static str, Vec<(usize, Expr)>)> {
        let count = if preds.is_empty() { 0 } else { pick(&mut self.random, &[0, 0, 0, 0, 1, 2]) };
        let mut input = |&pred: &usize| match self.random.u8(0..4) {
            0 => (pred, self.number()),
            _ => (pred, Expr::Variable(pick(&mut self.random, &VARIABLES[2..]))),
        };
        let targets = VARIABLES[2..2 + count].iter();
        targets.map(|&target| (target, preds.iter().map(&mut input).collect())).collect()
    }
}

impl Exit {
    fn targets(&self) -> &[usize] {
        match self {
            Exit::Return(_) => &[],
            Exit::If(_, targets) => targets,
            Exit::Choose(targets) => targets,
        }
    }
}

impl fmt::Display for Tac {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "function f(a, b, c, d, p)")?;
        for (number, block) in self.0.iter().enumerate() {
            writeln!(out, "B{number}:")?;
            for (target, inputs) in &block.phis {
                let inputs = inputs.iter().map(|(pred, value)| format!("B{pred}: {value}"));
                writeln!(out, "  {target} = phi({})", Vec::from_iter(inputs).join(", "))?;
            }
            for statement in &block.statements {
                match statement {
                    Statement::Assign(variable, value) => writeln!(out, "  {variable} = {value}"),
                    Statement::Unknown(variable) => writeln!(out, "  {variable} = ..."),
                    Statement::Point(variable) => writeln!(out, "  p = &{variable}"),
                    Statement::Store(value) => writeln!(out, "  *p = {value}"),
                    Statement::Ask(variable, value) => writeln!(out, "  {variable} = ask({value})"),
                    Statement::Poke(value) => writeln!(out, "  poke(p, {value})"),
                    Statement::Print(value) => writeln!(out, "  print {value}"),
                }?;
            }
            match &block.exit {
                Exit::Return(value) => writeln!(out, "  return {value}"),
                Exit::If(test, [yes, no]) => {
                    writeln!(out, "  if {test} goto B{yes} else goto B{no}")
                }
                Exit::Choose(targets) => {
                    let targets = Vec::from_iter(targets.iter().map(|target| format!("B{target}")));
                    writeln!(out, "  -> {}", targets.join(", "))
                }
            }?;
        }
        writeln!(out, "function poke(q, value)\n  *q = value")
    }
}

/// It has the brackets that a book would write.
impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let level = |operator: &str| match operator {
            "+" | "-" => 1,
            "*" | "/" | "%" => 2,
            _ => 0,
        };
        match self {
            Expr::Number(number) => write!(out, "{number}"),
            Expr::Variable(name) => write!(out, "{name}"),
            Expr::Load => write!(out, "*p"),
            Expr::Binary(operator, operands) => {
                let outer =
                    if COMPARISONS.contains(operator) { None } else { Some(level(operator)) };
                let [left, right] = [0, 1].map(|side| {
                    let least = match outer {
                        None => 1,
                        Some(0) => 3,
                        Some(outer) => outer + side,
                    };
                    match &operands[side] {
                        inner @ Expr::Binary(operator, _) if level(operator) < least => {
                            format!("({inner})")
                        }
                        inner => inner.to_string(),
                    }
                });
                write!(out, "{left} {operator} {right}")
            }
        }
    }
}

impl Expr {
    /// A step that only evaluates it.
    fn step(&self) -> Step {
        match self {
            Expr::Number(_) => Step::default(),
            Expr::Variable(name) => Step { uses: [name.to_string()].into(), ..Step::default() },
            Expr::Load => Step { reads_memory: true, ..Expr::Variable("p").step() },
            Expr::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(Expr::step);
                let uses = &left.uses | &right.uses;
                let reads_memory = left.reads_memory || right.reads_memory;
                let own =
                    Computation { text: self.to_string(), operands: uses.clone(), reads_memory };
                let mut computes = [left.computes, right.computes].concat();
                computes.extend(OPERATORS.contains(operator).then_some(own));
                Step { uses, computes, reads_memory, ..Step::default() }
            }
        }
    }
}

impl Statement {
    fn step(&self) -> Step {
        let assigning = |variable: &str, step| Step {
            assigns: Some(variable.into()),
            has_right_side: true,
            ..step
        };
        let calling = |step| Step { reads_memory: true, writes_memory: true, ..step };
        let with_pointer = |step: Step| Step { uses: &step.uses | &["p".into()].into(), ..step };
        match self {
            Statement::Assign(variable, value) => assigning(variable, value.step()),
            Statement::Unknown(variable) => assigning(variable, Step::default()),
            Statement::Point(_) => assigning("p", Step::default()),
            Statement::Store(value) => {
                Step { writes_memory: true, has_right_side: true, ..with_pointer(value.step()) }
            }
            Statement::Ask(variable, value) => assigning(variable, calling(value.step())),
            Statement::Poke(value) => calling(with_pointer(value.step())),
            Statement::Print(value) => value.step(),
        }
    }
}

impl Tac {
    /// In a dead block, mem2reg turns each variable into `*poison`. This keeps only the edges.
    pub fn with_empty_dead_blocks(mut self) -> Tac {
        let (mut is_dead, mut waiting) = (vec![true; self.0.len()], vec![0]);
        while let Some(block) = waiting.pop() {
            if std::mem::take(&mut is_dead[block]) {
                waiting.extend(self.0[block].exit.targets());
            }
        }
        for (number, block) in self.0.iter_mut().enumerate() {
            if is_dead[number] {
                let exit = match block.exit.targets() {
                    [] => Exit::Return(Expr::Number(1)),
                    targets => Exit::Choose(targets.into()),
                };
                *block = Block { phis: Vec::new(), statements: Vec::new(), exit };
            }
            let inputs = block.phis.iter_mut().flat_map(|(_, inputs)| inputs);
            inputs.filter(|(pred, _)| is_dead[*pred]).for_each(|input| input.1 = Expr::Number(1));
        }
        self
    }

    pub fn graph(&self) -> Graph {
        let mut graph = Graph::default();
        for (number, block) in self.0.iter().enumerate() {
            let phis = block.phis.iter().map(|(target, _)| Statement::Unknown(target).step());
            let last = match &block.exit {
                Exit::Return(value) | Exit::If(value, _) => value.step(),
                Exit::Choose(_) => Step::default(),
            };
            let inputs = self.0.iter().flat_map(|block| &block.phis).flat_map(|(_, inputs)| inputs);
            let inputs = inputs.filter(|(pred, _)| *pred == number);
            graph.blocks.push(Node {
                name: format!("B{number}"),
                steps: phis
                    .chain(block.statements.iter().map(Statement::step))
                    .chain([last])
                    .collect(),
                succs: block.exit.targets().to_vec(),
                phi_inputs: inputs.flat_map(|(_, value)| value.step().uses).collect::<Names>(),
            });
            for statement in &block.statements {
                if let Statement::Point(variable) = statement {
                    graph.escaped.insert(variable.to_string());
                }
            }
        }
        graph
    }
}
