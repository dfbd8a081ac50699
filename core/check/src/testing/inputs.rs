//! Makes up inputs. Faults hide at the edges of a type and beside the constants in the code, so
//! numbers come mostly from there. The first inputs are small, to be easy to read.

use fastrand::Rng;
use phiscope_exec::{Datum, Input, Place};
use phiscope_ir::{ConstKind, Function, Int, Type};

use super::Scenario;
use crate::proof::Hint;

const BUFFER_BYTES: usize = 256;
const SMALL_INPUTS: u32 = 24;
/// Every run with an endless stream of calls ends by here.
const MOST_CALLS: usize = 24;

pub struct Inventor<'a> {
    func: &'a Function,
    random: Rng,
    constants: Vec<Int>,
    widths: Vec<u32>,
    made: u32,
}

impl<'a> Inventor<'a> {
    pub fn new(functions: [&'a Function; 2]) -> Inventor<'a> {
        let (mut constants, mut widths) = (vec![Int::zero(8)], vec![32]);
        for func in functions {
            let insts = func.blocks().flat_map(|block| func.insts(block));
            for &operand in insts.flat_map(|inst| &func[inst].operands) {
                widths.extend(
                    func.context
                        .scalar_type(func.type_of(operand))
                        .int_bits()
                        .filter(|it| (2..=256).contains(it)),
                );
                let members = match func.context.const_kind(operand) {
                    Some(ConstKind::Aggregate(members)) => {
                        members.iter().map(|&it| it.into()).collect()
                    }
                    Some(&ConstKind::Splat(member)) => vec![member.into()],
                    _ => vec![operand],
                };
                constants
                    .extend(members.into_iter().filter_map(|it| func.context.as_int(it)).cloned());
            }
        }
        Inventor { func: functions[0], random: Rng::with_seed(0), constants, widths, made: 0 }
    }

    fn number(&mut self) -> Int {
        let random = &mut self.random;
        let width = self.widths[random.usize(..self.widths.len())];
        let constant = &self.constants[random.usize(..self.constants.len())];
        match random.u8(..if self.made < SMALL_INPUTS { 5 } else { 10 }) {
            0 | 1 => Int::new(8, random.i128(0..4)),
            2 | 3 => constant.clone(),
            4 => constant.plus(random.i128(-1..=1)),
            5 => Int::new(8, random.i128(-8..40)),
            6 => Int::signed_min(width).plus(random.i128(-2..=1)),
            7 => Int::one(width).shl(random.u32(..width)).plus(random.i128(-1..=0)),
            _ => Int::new(width, random.i128(..)),
        }
    }

    /// Gives nothing if an argument has a type that the interpreter does not model.
    pub fn invent(&mut self, hint: &Hint, is_plain: bool) -> Option<Scenario> {
        self.made += 1;
        let own = if hint.numbers.is_empty() { 8 } else { 3 };
        let numbers =
            (0..own).map(|_| self.number()).chain(hint.numbers.iter().take(32).cloned()).collect();
        let (func, random) = (self.func, &mut self.random);
        let halts_at = [0, 0, 1, 2].get(random.usize(..12)).map_or(MOST_CALLS, |&it| it);
        let mut scenario = Scenario {
            input: Input::default(),
            results: hint.results.clone(),
            halts_at: hint.halts_at.filter(|_| random.bool()).unwrap_or(halts_at),
            numbers,
            seed: random.u64(..),
            is_long: false,
        };

        let mut buffers = 0;
        for (index, arg) in func.args().enumerate() {
            let leaf = |ty: Type, width| match (random.u8(..if is_plain { 8 } else { 12 }), ty) {
                (8 | 9, _) => Datum::Poison,
                (10 | 11, _) => {
                    Datum::Undef { known: Int::zero(width), undef: Int::all_ones(width) }
                }
                (0 | 7, Type::Ptr(_)) => Datum::Number(Int::zero(width)),
                (roll, Type::Ptr(_)) => {
                    // Now and then, two pointers lead to one place.
                    buffers += usize::from(buffers == 0 || roll > 2);
                    Datum::Pointer { place: Place::Buffer(buffers - 1), offset: 0 }
                }
                _ => Datum::Number(scenario.number(random, ty, width)),
            };
            let given = hint.arguments.get(index).cloned().flatten();
            let argument =
                given.or_else(|| Datum::build(&func.context, func.param(arg).ty, leaf))?;
            scenario.input.arguments.push(argument);
        }
        scenario.input.buffers = vec![Vec::new(); buffers];
        let has_pointers = self.made > SMALL_INPUTS
            && func.context.data_layout.pointer_bits(0) == 64
            && random.bool();
        for index in 0..buffers {
            let size = if random.u8(..10) == 0 { random.usize(..9) } else { BUFFER_BYTES };
            scenario.input.buffers[index] = scenario.bytes(random, size, has_pointers);
        }
        Some(scenario)
    }
}
