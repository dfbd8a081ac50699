//! Gates, and the arithmetic that is wired from them. Equal gates are one gate.

use std::ops::Not;

use rustc_hash::FxHashMap;

/// The output of a gate, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire(u32);

impl Wire {
    pub const OFF: Wire = Wire(0);
    pub const ON: Wire = Wire(1);

    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    fn inverted_if(self, invert: bool) -> Wire {
        Wire(self.0 ^ u32::from(invert))
    }
}

impl Not for Wire {
    type Output = Wire;
    fn not(self) -> Wire {
        self.inverted_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gate {
    Off,
    Input,
    And(Wire, Wire),
    Xor(Wire, Wire),
    /// If, then, else.
    Mux(Wire, Wire, Wire),
}

/// The lowest bit comes first.
pub type Word = Vec<Wire>;

pub struct Circuit {
    /// Each comes after those that feed it.
    pub gates: Vec<Gate>,
    known: FxHashMap<Gate, Wire>,
}

impl Circuit {
    pub fn new() -> Circuit {
        Circuit { gates: vec![Gate::Off], known: FxHashMap::default() }
    }

    pub fn input(&mut self) -> Wire {
        self.gates.push(Gate::Input);
        Wire(2 * (self.gates.len() as u32 - 1))
    }

    fn gate(&mut self, gate: Gate) -> Wire {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Wire(2 * (self.gates.len() as u32 - 1))
        })
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (a, b) if a == Wire::OFF || a == !b => Wire::OFF,
            (a, b) if a == Wire::ON || a == b => b,
            (a, b) => self.gate(Gate::And(a, b)),
        }
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let plain = |wire: Wire| wire.inverted_if(wire.is_inverted());
        let result = match (plain(a.min(b)), plain(a.max(b))) {
            (a, b) if a == b => Wire::OFF,
            (Wire::OFF, b) => b,
            (a, b) => self.gate(Gate::Xor(a, b)),
        };
        result.inverted_if(a.is_inverted() != b.is_inverted())
    }

    pub fn mux(&mut self, test: Wire, a: Wire, b: Wire) -> Wire {
        match (test, a, b) {
            _ if test.is_inverted() => self.mux(!test, b, a),
            _ if test == Wire::OFF || a == b => b,
            _ if a.is_inverted() => !self.mux(test, !a, !b),
            (_, Wire::OFF, _) => self.and(!test, b),
            (_, _, Wire::OFF) => self.and(test, a),
            (_, _, Wire::ON) => !self.and(test, !a),
            _ => self.gate(Gate::Mux(test, a, b)),
        }
    }

    pub fn choose(&mut self, test: Wire, a: &[Wire], b: &[Wire]) -> Word {
        a.iter().zip(b).map(|(&a, &b)| self.mux(test, a, b)).collect()
    }

    pub fn equal(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        a.iter().zip(b).fold(Wire::ON, |so_far, (&a, &b)| {
            let differ = self.xor(a, b);
            self.and(so_far, !differ)
        })
    }

    /// The sum, and the carry out of it.
    pub fn add(&mut self, a: &[Wire], b: &[Wire], mut carry: Wire) -> (Word, Wire) {
        let mut sum = Word::with_capacity(a.len());
        for (&a, &b) in a.iter().zip(b) {
            let differ = self.xor(a, b);
            sum.push(self.xor(differ, carry));
            carry = self.mux(differ, carry, a.min(b));
        }
        (sum, carry)
    }

    /// The difference, and whether `a` is less than `b`.
    pub fn subtract(&mut self, a: &[Wire], b: &[Wire]) -> (Word, Wire) {
        let inverse: Word = b.iter().map(|&it| !it).collect();
        let (difference, carry) = self.add(a, &inverse, Wire::ON);
        (difference, !carry)
    }

    pub fn multiply(&mut self, a: &[Wire], b: &[Wire]) -> Word {
        let mut total = vec![Wire::OFF; a.len()];
        for (shift, &digit) in b.iter().enumerate().filter(|&(_, &digit)| digit != Wire::OFF) {
            let row: Word = a[..a.len() - shift].iter().map(|&it| self.and(it, digit)).collect();
            let (sum, _) = self.add(&total[shift..], &row, Wire::OFF);
            total[shift..].copy_from_slice(&sum);
        }
        total
    }

    /// Long division: the quotient and the remainder.
    pub fn divide(&mut self, a: &[Wire], b: &[Wire]) -> (Word, Word) {
        let (mut quotient, mut rest) = (Word::new(), Word::new());
        for &digit in a.iter().rev() {
            rest.insert(0, digit);
            let (low, high) = b.split_at(rest.len());
            let (reduced, is_less) = self.subtract(&rest, low);
            let fits = high.iter().fold(!is_less, |fits, &it| self.and(fits, !it));
            rest = self.choose(fits, &reduced, &rest);
            quotient.push(fits);
        }
        quotient.reverse();
        (quotient, rest)
    }

    /// Shifts towards the lowest bit, with `fill` coming in at the top.
    pub fn shift_down(&mut self, a: &[Wire], amount: &[Wire], fill: Wire) -> Word {
        let mut word = a.to_vec();
        for (power, &digit) in amount.iter().enumerate() {
            let distance = 1usize << power.min(30);
            let moved: Word =
                (0..a.len()).map(|it| *word.get(it + distance).unwrap_or(&fill)).collect();
            word = self.choose(digit, &moved, &word);
        }
        word
    }
}
