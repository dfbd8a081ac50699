//! Say what a run returns.

use itertools::Itertools;
use phiscope_exec::{Datum, Ending, Happening, Options, Recording, Zeros};
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, Function, Inst, Int, Type, Value};
use phiscope_judge::interpreter;
use phiscope_link::Answer;
use phiscope_session::Subject;

use super::{Form, Mark, Question, Task};

/// A float is right if it is this close, so that 0.333333 will do for a third.
const TOLERANCE: f64 = 1e-5;

pub struct Run {
    /// The name and value of each.
    arguments: Vec<(String, String)>,
    recording: Recording,
    /// A number, `poison` or `undefined`.
    result: String,
}

pub fn set(subject: &Subject, arguments: &[String]) -> Result<Run, String> {
    let func = subject.trace.function();
    if !matches!(func.result_type(), Type::Int(..=64) | Type::Float(_)) {
        return Err("the function must return a number of at most 64 bits".into());
    }
    let mut interpreter = interpreter(subject.module(), "").without_console();
    let mut parameters = interpreter.parameters(func);
    let input = parameters.parse_stored(arguments).map_err(|error| error.message)?;
    let prepared = interpreter.prepare(func.clone().into());
    let recording = interpreter.record(&prepared, &input, &Options::default(), &mut Zeros);
    let result = match &recording.ending {
        _ if recording.made_choices => return Err("this run depends on an undef value".into()),
        Ending::Returned(Some(value @ (Datum::Number(_) | Datum::Poison))) => {
            value.text(&func.context, func.result_type())
        }
        Ending::Undefined(_) => "undefined".into(),
        _ => {
            return Err(format!(
                "this run does not have a single result: it {}",
                recording.summary
            ));
        }
    };
    Ok(Run { arguments: parameters.describe(&input), recording, result })
}

impl Task for Run {
    fn question(&self, subject: &Subject) -> Question<Sentence> {
        let given =
            self.arguments.iter().map(|(name, value)| Mention::code(format!("{name} = {value}")));
        let when = match self.arguments.is_empty() {
            true => say!(""),
            false => say!(" for {given}", given = Mention::series(given, ", ")),
        };
        let prompt = say!(
            "What does {function} return{when}? Write a number, or `poison`, or `undefined` for undefined \
             behaviour.{calls|| A function that has no body returns 0.| A function that has no body returns 0.}",
            function = Mention::code(format!("@{}", subject.outline.function)),
            when,
            calls = self.recording.effects.len()
        );
        Question { prompt, form: Form::Value("It returns".into()), annotations: Vec::new() }
    }

    fn mark(&self, subject: &Subject, answer: &Answer) -> Option<Mark<Sentence>> {
        let (func, Answer::Value(given)) = (subject.trace.function(), answer) else { return None };
        let (ty, given) = (func.result_type(), tidied(given));
        let is_word = ["poison", "undefined"].contains(&&*given);
        Some(if is_same(ty, &given, &self.result) {
            Mark::right(say!(
                "The run {summary}.{path}",
                summary = self.recording.summary.clone(),
                path = self.path(func)
            ))
        } else if !is_word && number(&given).is_none() {
            Mark::wrong(say!("That is not a number."))
        } else {
            Mark::wrong(say!(
                "{why}{path}",
                why = self.why_not(func, &given, is_word),
                path = self.path(func)
            ))
        })
    }
}

/// Without any type before it, a space after its sign, or the minus sign of slides and phones.
fn tidied(given: &str) -> String {
    let given = given.to_lowercase().replace('−', "-");
    let is_type = |word: &&str| {
        matches!(*word, "float" | "double")
            || word.strip_prefix('i').is_some_and(|it| it.parse::<u32>().is_ok())
    };
    match given.split_whitespace().skip_while(is_type).collect::<Vec<_>>()[..] {
        ["undefined", ..] | ["ub"] => "undefined".into(),
        [sign @ ("-" | "+"), digits] => format!("{sign}{digits}"),
        ref words => words.join(" "),
    }
}

impl Run {
    fn path(&self, func: &Function) -> Sentence {
        let moves = self.recording.events.iter().filter_map(|event| match event.happening {
            Happening::Moved { to, .. } => Some(to),
            Happening::Ran { .. } => None,
        });
        let blocks: Vec<Block> = [func.entry()].into_iter().chain(moves).collect();
        match blocks.len() {
            1 => say!(""),
            _ => say!(" Its path is {path}.", path = Mention::series(blocks, " → ")),
        }
    }

    /// Each value that an instruction gave, in order.
    fn values(&self) -> impl DoubleEndedIterator<Item = (Inst, &String)> {
        self.recording.events.iter().flat_map(|event| match &event.happening {
            Happening::Ran { inst, value } => value.iter().map(|it| (*inst, it)).collect(),
            Happening::Moved { phis, .. } => {
                Vec::from_iter(phis.iter().map(|it| (it.phi, &it.value)))
            }
        })
    }

    /// Looks for the slip behind `given`: a turn of a loop too few, or the wrong value followed.
    fn why_not(&self, func: &Function, given: &str, is_word: bool) -> Sentence {
        let (ty, last) = (func.result_type(), self.values().next_back().map(|it| it.0));
        if let (Ending::Undefined(_), Some(inst)) =
            (&self.recording.ending, self.recording.stopped_at)
        {
            return say!(
                "The function never returns on this input. Look closely at {block}.",
                block = func.block_of(inst)
            );
        }
        let returned = last.filter(|_| !self.recording.is_cut_short);
        let returned =
            returned.and_then(|ret| func[ret].operands.first()?.as_inst().map(Value::from));
        let had_it =
            |&(inst, value): &(Inst, &String)| func[inst].ty == ty && is_same(ty, given, value);
        let holders: Vec<Value> = self.values().filter(had_it).map(|it| it.0.into()).collect();
        let final_values: Vec<_> = self.values().rev().unique_by(|it| it.0).collect();
        let mistaken = final_values.into_iter().find(had_it).map(|it| Value::from(it.0));
        match (returned, mistaken) {
            (Some(returned), _) if holders.contains(&returned) => say!(
                "{returned} is {given} at some point in the run, but it changes again before it \
                 is returned.",
                returned,
                given = Mention::code(given)
            ),
            (Some(returned), Some(other)) => say!(
                "{given} is the last value of {other}, but the function returns {returned}.",
                given = Mention::code(given),
                other,
                returned
            ),
            _ if given == "undefined" => {
                say!("Nothing on the path of this run has undefined behaviour.")
            }
            _ if is_word => say!("The returned value is not poison."),
            _ if self.result == "poison" => say!(
                "An instruction on the path of this run produces poison. Check the flags and \
                 operands."
            ),
            (Some(returned), _) => say!(
                "The function returns {returned}, which is never {given} in this run.",
                returned,
                given = Mention::code(given)
            ),
            _ => say!("It does not return {given}.", given = Mention::code(given)),
        }
    }
}

fn integer(text: &str) -> Option<i128> {
    match (text, text.strip_prefix("0x")) {
        ("true", _) => Some(1),
        ("false", _) => Some(0),
        (_, Some(digits)) => i128::from_str_radix(digits, 16).ok(),
        _ => text
            .split_once('.')
            .filter(|it| it.1.bytes().all(|it| it == b'0'))
            .map_or(text, |it| it.0)
            .parse()
            .ok(),
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| Some(integer(text)? as f64))
}

/// An integer has no sign of its own, so it may be read as signed or as unsigned.
fn is_same(ty: Type, given: &str, right: &str) -> bool {
    let alike = || match ty {
        Type::Int(bits) => {
            let given = integer(given).filter(|it| (-1 << (bits - 1)..1 << bits).contains(it))?;
            Some(Int::new(bits, given) == Int::new(bits, integer(right)?))
        }
        _ => {
            let (given, right) = (number(given)?, number(right)?);
            // A whole number needs no rounding.
            let is_close =
                right.fract().abs() > 0.0 && (given - right).abs() <= TOLERANCE * right.abs();
            Some(given == right || is_close)
        }
    };
    given.eq_ignore_ascii_case(right) || alike() == Some(true)
}
