//! No run in the interpreter contradicts a fact of constants, signs or intervals.
//!
//! The facts are read back from the words that a student sees.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use phiscope_dataflow::{Fact, Procedure, Side};
use phiscope_exec::{
    Choice, ChoiceKind, Datum, ExternalCall, Happening, Interpreter, Limits, Options, Recording,
    Reply, World, parse_input,
};
use phiscope_ir::{Block, Function, Inst, Int, Op, Sign, Type, Value};
use phiscope_llvm::{bare_name, print_value};

use crate::random_tac::NUMBERS;
use crate::sets::{has_escaped, is_slot};
use crate::{ALL_PASSES, Language, Program, flow, pick, seeds};

const ANALYSES: [&str; 3] = ["constants", "signs", "intervals"];
const RUNS: u64 = 4;

/// The variable, and the numbers that a fact allows it. `None` unless it is about an integer.
pub fn read_fact(fact: &str) -> Option<(&str, RangeInclusive<i128>)> {
    let (name, claim) = fact.split_once(' ').unwrap();
    let allowed = match claim.split_once(' ').unwrap() {
        ("=", "null") => return None,
        ("=", value) => number(value).unwrap()..=number(value).unwrap(),
        (">", "0") => 1..=i128::MAX,
        ("<", "0") => i128::MIN..=-1,
        ("in", bounds) => {
            let (low, high) = bounds.trim_matches(['[', ']']).split_once(", ").unwrap();
            let low = if low == "-inf" { i128::MIN } else { low.parse().unwrap() };
            low..=if high == "inf" { i128::MAX } else { high.parse().unwrap() }
        }
        _ => panic!("`{fact}` is not a fact"),
    };
    Some((name, allowed))
}

fn number(text: &str) -> Option<i128> {
    text.parse::<bool>().map(i128::from).or(text.parse()).ok()
}

/// The low `bits` of `number`, read as a variable shows them.
pub fn read_as(number: i128, bits: u32, is_unsigned: bool) -> i128 {
    let spare = 128 - bits;
    if is_unsigned || bits == 1 { number & ((1 << bits) - 1) } else { number << spare >> spare }
}

struct Claim {
    analysis: usize,
    fact: String,
    home: Value,
    allowed: RangeInclusive<i128>,
}

/// For each side of each block. `None` if an analysis says that no run gets there.
type Claims = HashMap<(Block, usize), Option<Vec<Claim>>>;

fn claims(program: &Program, procedure: &Rc<Procedure>) -> Claims {
    let names = procedure.variables().map(|variable| procedure.name(variable));
    let distinct = HashSet::<_>::from_iter(names).len();
    assert_eq!(distinct, procedure.variables().len(), "{}", program.beside(procedure));
    let mut claims = Claims::new();
    for (analysis, flow) in ANALYSES.map(|id| flow(id, procedure)).iter().enumerate() {
        let solution = flow.solve().unwrap();
        for (&block, side) in
            procedure.blocks.iter().flat_map(|block| Side::BOTH.map(|side| (block, side)))
        {
            let (facts, known) = (
                solution.at(block, side),
                claims.entry((block, side as usize)).or_insert(Some(Vec::new())),
            );
            let claim = |fact: Fact| {
                let (variable, fact) = (fact.variable(), flow.spell(fact)?);
                let (name, allowed) = read_fact(&fact)?;
                assert_eq!(name, procedure.name(variable));
                Some(Claim { analysis, fact, home: procedure.home(variable), allowed })
            };
            match known {
                Some(known) if !facts.is_unreached() => {
                    known.extend(facts.iter().filter_map(claim))
                }
                _ => *known = None,
            }
        }
    }
    claims
}

/// Answers each external call with a random number.
struct Dice {
    random: fastrand::Rng,
    has_used_undef: bool,
}

impl Dice {
    fn number(&mut self) -> i128 {
        if self.random.bool() {
            self.random.i128(-2..4)
        } else {
            pick(&mut self.random, &NUMBERS).into()
        }
    }
}

impl World for Dice {
    fn call(&mut self, call: &ExternalCall) -> Reply {
        let number = |_, bits| Datum::Number(Int::new(bits, self.number()));
        let result = Datum::build(call.context, call.result, number);
        Reply::Return { result, writes: Vec::new(), buffers: Vec::new() }
    }

    fn choose(&mut self, choice: &Choice) -> u64 {
        self.has_used_undef |= choice.kind == ChoiceKind::Undef;
        self.number() as u64
    }
}

/// Follows the events of a run, and so knows what each value and each slot holds.
struct Replay<'a> {
    procedure: &'a Procedure,
    claims: &'a Claims,
    /// It lacks a slot that `poke` may have changed, so no fact may be given about one.
    held: HashMap<Value, String>,
    checked: &'a mut [usize; 3],
}

impl Replay<'_> {
    fn follow(&mut self, recording: &Recording) -> Result<(), String> {
        let func = &self.procedure.func;
        self.check(func.entry(), Side::In)?;
        for event in &recording.events {
            match &event.happening {
                Happening::Ran { inst, value } => {
                    self.run(*inst, value.clone().unwrap_or_default());
                    if func[*inst].op == Op::Ret {
                        self.check(func.block_of(*inst), Side::Out)?;
                    }
                }
                Happening::Moved { from, to, phis, .. } => {
                    self.check(*from, Side::Out)?;
                    self.held
                        .extend(phis.iter().map(|entry| (entry.phi.into(), entry.value.clone())));
                    // `x = φ(a, b)` has assigned `x` by the start of its block.
                    for phi in self.procedure.statements(*to).iter().filter(|it| it.is_phi) {
                        if let (Op::Store(_), &[value, slot]) =
                            (func[phi.inst].op, &func[phi.inst].operands[..])
                        {
                            self.held.insert(slot, self.held[&value].clone());
                        }
                    }
                    self.check(*to, Side::In)?;
                }
            }
        }
        Ok(())
    }

    fn run(&mut self, inst: Inst, value: String) {
        let func = &self.procedure.func;
        let slots = || func.insts(func.entry()).filter(|&slot| is_slot(func, slot.into()));
        match (func[inst].op, &func[inst].operands[..]) {
            (Op::Alloca { .. }, _) => _ = self.held.insert(inst.into(), "undef".into()),
            (Op::Store(_), &[_, address]) => {
                let is_target = |&slot: &Value| {
                    let text = || format!("&{}", print_value(func, slot));
                    slot == address
                        || !is_slot(func, address) && self.held.get(&address) == Some(&text())
                };
                let target = slots().map(Value::Inst).find(is_target);
                self.held.extend(target.map(|slot| (slot, value)));
            }
            (Op::Load(_), &[slot]) if is_slot(func, slot) => {
                self.held.extend([(slot, value.clone()), (inst.into(), value)]);
            }
            (Op::Call(_), operands)
                if operands.iter().any(|&it| print_value(func, it) == "@poke") =>
            {
                for slot in slots().filter(|&slot| has_escaped(func, slot)) {
                    self.held.remove(&slot.into());
                }
            }
            _ => _ = self.held.insert(inst.into(), value),
        }
    }

    fn check(&mut self, block: Block, side: Side) -> Result<(), String> {
        let func = &self.procedure.func;
        let place = || format!("{side:?} of {}", self.procedure.block_name(block));
        let claims = self.claims[&(block, side as usize)].as_ref();
        for Claim { analysis, fact, home, allowed } in
            claims.ok_or_else(|| format!("{} is reached", place()))?
        {
            let held = self
                .held
                .get(home)
                .ok_or_else(|| format!("{}: `{fact}` cannot be known", place()))?;
            // Poison stands for any number, so it agrees with every fact.
            if held == "poison" || held.contains("undef") {
                continue;
            }
            let is_unsigned = func.sign_of(*home) == Some(Sign::Unsigned);
            if !allowed.contains(&read_as(number(held).unwrap(), width(func, *home), is_unsigned)) {
                return Err(format!("{}: `{fact}`, but it is {held}", place()));
            }
            self.checked[*analysis] += 1;
        }
        Ok(())
    }
}

fn width(func: &Function, home: Value) -> u32 {
    match func.definition(home).map(|data| data.op) {
        Some(Op::Alloca { ty, .. }) => ty.int_bits().unwrap(),
        _ => func.type_of(home).int_bits().unwrap(),
    }
}

fn check_runs(program: &Program, passes: &str, seed: u64, checked: &mut [usize; 3]) {
    let (procedure, module) = (program.after(passes), &program.module);
    let (func, claims) = (&procedure.func, claims(program, &procedure));
    let mut interpreter = Interpreter::new(module.context().clone(), |name| {
        let index = module.find(&bare_name(module.context(), name)).ok();
        Ok(index.map(|index| module.function(index).unwrap().into()))
    });
    let prepared = interpreter.prepare(func.clone().into());
    let options = Options { limits: Limits { fuel: 600, ..Limits::TRIAL }, ..Options::default() };
    for run in 0..RUNS {
        let mut dice =
            Dice { random: fastrand::Rng::with_seed(seed * RUNS + run), has_used_undef: false };
        let argument = |arg: Value| match (func.type_of(arg), func.sign_of(arg)) {
            (Type::Int(bits), sign) => {
                read_as(dice.number(), bits, sign == Some(Sign::Unsigned)).to_string()
            }
            _ => "zeros(8)".to_owned(),
        };
        let arguments = Vec::from_iter(func.args().map(Value::Arg).map(argument));
        let input = parse_input(func, &arguments).unwrap();
        let recording = interpreter.record(&prepared, &input, &options, &mut dice);
        // Each use of undef may see another number.
        if dice.has_used_undef {
            continue;
        }
        let held = func.args().map(Value::Arg).zip(arguments.iter().cloned()).collect();
        if let Err(error) =
            (Replay { procedure: &procedure, claims: &claims, held, checked }).follow(&recording)
        {
            panic!(
                "{error}\nseed {seed}, `{passes}`, arguments {arguments:?}\n{}",
                program.beside(&procedure)
            );
        }
    }
}

fn check_random_programs(language: Language, usual: u64) {
    let (seeds, mut checked) = (seeds(usual), [0; 3]);
    for seed in seeds.clone() {
        let program = Program::random(language, seed);
        for passes in ["", "mem2reg", ALL_PASSES] {
            check_runs(&program, passes, seed, &mut checked);
        }
    }
    println!("runs of {language:?}: {} programs, {checked:?} facts of {ANALYSES:?}", seeds.end);
    assert!(checked.iter().all(|&count| count as u64 > 100 * seeds.end), "{checked:?}");
}

#[test]
fn of_three_address_code() {
    check_random_programs(Language::Tac, 40);
}

#[test]
fn of_c() {
    check_random_programs(Language::C, 20);
}

#[test]
fn of_llvm_ir() {
    check_random_programs(Language::Llvm, 25);
}

#[test]
fn of_bril() {
    check_random_programs(Language::Bril, 20);
}

#[test]
fn frozen_poison_may_be_any_number() {
    let source = "define i8 @f(i8 %x) {
        %poison = shl i8 %x, 9
        %test = icmp eq i8 %poison, 0
        %either = select i1 %test, i8 77, i8 77
        %frozen = freeze i8 %either
        %sum = add i8 %frozen, %frozen
        ret i8 %sum
    }";
    check_runs(&Program::read(Language::Llvm, source), "", 0, &mut [0; 3]);
}
