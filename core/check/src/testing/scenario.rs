//! One input, and a world that answers every question in a fixed way, so a run can be replayed.

use fastrand::Rng;
use phiscope_exec::{
    Byte, Choice, Conduct, Datum, Effect, EffectKind, ExternalCall, Input, Limits, Options,
    Outcome, Place, Reply, World, Write,
};
use phiscope_ir::{EntityRef, FloatKind, Int, Name, Type};
use serde::{Deserialize, Serialize};

/// A variable that is larger than this keeps its initialiser.
const LARGEST_VARIABLE: u64 = 1024;

const LONG_FUEL: u64 = 2_000_000;

/// To replay it, give [`Scenario::input`], [`Scenario::options`] and [`Scenario::world`] to
/// the interpreter.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Scenario {
    pub input: Input,
    /// What the first external calls give, where that is not left to the seed.
    pub(super) results: Vec<Option<Datum>>,
    /// How many effects there are before one does not come back.
    pub(super) halts_at: usize,
    /// The numbers that the seed picks from.
    pub(super) numbers: Vec<Int>,
    pub(super) seed: u64,
    /// Whether it is given the time to go round a loop very often.
    pub(super) is_long: bool,
}

impl Scenario {
    /// A rewrite sees one function, so it must be right whatever the others do.
    pub fn options(&self) -> Options {
        let fuel = if self.is_long { LONG_FUEL } else { Limits::TRIAL.fuel };
        Options {
            limits: Limits { fuel, ..Limits::TRIAL },
            all_calls_external: true,
            observe: true,
        }
    }

    pub fn world(&self) -> impl World {
        Outside { scenario: self, choices: 0 }
    }

    /// Without the parts that made no difference to `outcome`, so that inputs can be counted.
    pub(super) fn essence(mut self, outcome: &Outcome) -> Scenario {
        if outcome.effects.is_empty()
            && outcome.memory.iter().all(|it| matches!(it.place, Place::Buffer(_)))
        {
            (self.results, self.halts_at, self.seed) = (Vec::new(), 0, 0);
        }
        Scenario { numbers: Vec::new(), ..self }
    }

    /// The same for the same question, whatever was asked before.
    fn random(&self, topic: u64, index: usize) -> Rng {
        Rng::with_seed(Rng::with_seed(self.seed ^ topic << 56 ^ (index as u64) << 24).u64(..))
    }

    pub(super) fn number(&self, random: &mut Rng, ty: Type, width: u32) -> Int {
        let number = &self.numbers[random.usize(..self.numbers.len())];
        let small = number.to_i64().filter(|it| it.unsigned_abs() < 1000).map(|it| it as f32);
        match (ty, small) {
            (Type::Float(FloatKind::Float), Some(small)) => Int::new(width, small.to_bits().into()),
            (Type::Float(FloatKind::Double), Some(small)) => {
                Int::new(width, f64::from(small).to_bits().into())
            }
            (Type::BOOL, _) => Int::new(1, random.bool().into()),
            _ => number.sext(width),
        }
    }

    /// Words of 32 bits and, if `has_pointers`, pointers to the input's buffers.
    pub(super) fn bytes(&self, random: &mut Rng, size: usize, has_pointers: bool) -> Vec<Byte> {
        let mut bytes = Vec::new();
        while bytes.len() < size {
            if has_pointers && !self.input.buffers.is_empty() && random.u8(..4) > 0 {
                let place = Place::Buffer(random.usize(..self.input.buffers.len()));
                bytes.extend((0..8).map(|index| Byte::Pointer { place, offset: 0, index }));
                continue;
            }
            for _ in 0..2 {
                let word = self.number(random, Type::Int(32), 32).to_u64().unwrap_or(0) as u32;
                bytes.extend(word.to_le_bytes().map(Byte::from));
            }
        }
        bytes.truncate(size);
        bytes
    }
}

/// Whether a call changes nothing. Such a one may be removed, repeated or moved, so the world
/// always gives it the same answer, and it does not count as an effect.
pub fn is_idle(effect: &Effect) -> bool {
    let writes =
        |it: Conduct| it.argument_memory.write || it.hidden_memory.write || it.other_memory.write;
    matches!(effect.kind, EffectKind::Call { conduct, .. } if conduct.may_return && !writes(conduct))
}

struct Outside<'a> {
    scenario: &'a Scenario,
    choices: usize,
}

impl World for Outside<'_> {
    fn call(&mut self, call: &ExternalCall) -> Reply {
        let scenario = self.scenario;
        let earlier = call.earlier.iter().filter(|it| !is_idle(it)).count();
        let index = (!is_idle(call.effect)).then_some(earlier);
        if !call.conduct.may_return || call.conduct.may_diverge && earlier >= scenario.halts_at {
            return Reply::NeverReturn;
        }
        let mut random = index.map_or_else(|| scenario.random(1, 0), |it| scenario.random(2, it));
        let buffers = scenario.input.buffers.len();
        let invent = |random: &mut Rng, ty: Type, width| match ty {
            Type::Ptr(_) if buffers > 0 && random.u8(..4) > 0 => {
                Datum::Pointer { place: Place::Buffer(random.usize(..buffers)), offset: 0 }
            }
            Type::Ptr(_) => Datum::Number(Int::zero(width)),
            _ => Datum::Number(scenario.number(random, ty, width)),
        };
        let mut writes = Vec::new();
        if buffers > 0 && random.u8(..3) == 0 {
            let place = Place::Buffer(random.usize(..buffers));
            writes.push(Write { place, offset: 0, bytes: scenario.bytes(&mut random, 4, false) });
        }
        let given =
            index.and_then(|it| scenario.results.get(it)?.clone()).filter(|given| match given {
                Datum::Number(bits) | Datum::Undef { known: bits, .. } => {
                    call.result == Type::Int(bits.bits())
                }
                _ => call.result != Type::Void,
            });
        let result = given.or_else(|| {
            Datum::build(call.context, call.result, |ty, width| invent(&mut random, ty, width))
        });
        Reply::Return { result, writes, buffers: Vec::new() }
    }

    fn choose(&mut self, choice: &Choice) -> u64 {
        self.choices += 1;
        let mut random = self.scenario.random(3, self.choices);
        let ty = if choice.mask == 1 { Type::BOOL } else { Type::Int(64) };
        self.scenario.number(&mut random, ty, 64).to_u64().unwrap_or(0)
    }

    fn variable(&mut self, name: Name, size: u64, has_initializer: bool) -> Option<Vec<Byte>> {
        let number = match name {
            Name::Text(symbol) => symbol.index(),
            Name::Number(number) => number as usize,
            Name::None => 0,
        };
        let mut random = self.scenario.random(4, number);
        let is_invented = !has_initializer || size <= LARGEST_VARIABLE && random.bool();
        is_invented.then(|| self.scenario.bytes(&mut random, size as usize, false))
    }
}
