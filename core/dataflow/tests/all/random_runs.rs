//! Runs a function before and after a pass, with the same arguments and the same answers to its calls.

use phiscope_exec::{
    Choice, Datum, Ending, ExternalCall, Interpreter, Limits, Options, Recording, Reply, World,
    parse_input,
};
use phiscope_ir::{Function, Int, Sign, Type, Value};
use phiscope_llvm::{bare_name, print_function};

use crate::random_tac::NUMBERS;
use crate::runs::read_as;
use crate::{Program, pick};

struct Dice(fastrand::Rng);

impl Dice {
    fn number(&mut self) -> i128 {
        if self.0.bool() { self.0.i128(-2..4) } else { pick(&mut self.0, &NUMBERS).into() }
    }
}

impl World for Dice {
    fn call(&mut self, call: &ExternalCall) -> Reply {
        let number = |_, bits| Datum::Number(Int::new(bits, self.number()));
        let result = Datum::build(call.context, call.result, number);
        Reply::Return { result, writes: Vec::new(), buffers: Vec::new() }
    }

    fn choose(&mut self, _: &Choice) -> u64 {
        0
    }
}

pub fn random_arguments(func: &Function, seed: u64) -> Vec<String> {
    let mut dice = Dice(fastrand::Rng::with_seed(!seed));
    let argument = |arg: Value| match func.type_of(arg) {
        Type::Int(bits) => {
            read_as(dice.number(), bits, func.sign_of(arg) == Some(Sign::Unsigned)).to_string()
        }
        _ => "zeros(8)".to_owned(),
    };
    func.args().map(Value::Arg).map(argument).collect()
}

fn record_any(
    program: &Program,
    func: &Function,
    arguments: &[String],
    seed: u64,
    fuel: u64,
) -> Recording {
    let module = &program.module;
    let mut interpreter = Interpreter::new(module.context().clone(), |name| {
        let index = module.find(&bare_name(module.context(), name)).ok();
        Ok(index.map(|index| module.function(index).unwrap().into()))
    });
    let prepared = interpreter.prepare(func.clone().into());
    let options = Options { limits: Limits { fuel, ..Limits::TRIAL }, ..Options::default() };
    let input = parse_input(func, arguments).unwrap();
    interpreter.record(&prepared, &input, &options, &mut Dice(fastrand::Rng::with_seed(seed)))
}

/// `None` if the run used undef, because another run could then differ.
pub fn record(
    program: &Program,
    func: &Function,
    arguments: &[String],
    seed: u64,
) -> Option<Recording> {
    Some(record_any(program, func, arguments, seed, 500))
        .filter(|recording| !recording.made_choices)
}

/// The new function has the effects of the old one, as far as that one is defined and is followed.
/// Gives both runs, if the old one returned.
pub fn assert_refines(
    program: &Program,
    [before, after]: [&Function; 2],
    arguments: &[String],
    seed: u64,
) -> Option<[Recording; 2]> {
    let old = record(program, before, arguments, seed)?;
    let new = record_any(program, after, arguments, seed, 2000);
    let context = || {
        let [before, after] = [before, after].map(print_function);
        format!("{} became {}, on {arguments:?}\n{before}\n{after}", old.summary, new.summary)
    };
    let is_open = |text: &String| text.contains("poison") || text.contains("undef");
    if old.effects.iter().any(is_open) {
        return None;
    }
    assert!(
        new.effects.starts_with(&old.effects) && new.output.starts_with(&old.output),
        "{}",
        context()
    );
    let has_returned = matches!(old.ending, Ending::Returned(_)) && !is_open(&old.summary);
    assert!(
        !has_returned || (&old.summary, &old.effects) == (&new.summary, &new.effects),
        "{}",
        context()
    );
    has_returned.then_some([old, new])
}
