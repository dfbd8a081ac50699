//! The laws of instcombine. They are the text files in this folder, and the first law that applies
//! is used.
//!
//! ```text
//! udiv-to-shift: x udiv[exact?] c = x lshr[exact?] log2(c)
//!     if c is a power of two
//! ```
//!
//! | Text | Means |
//! |---|---|
//! | `if A; B` | The law is wrong without these [conditions](super::SideCondition) |
//! | `only if A; B` | The law is right without them, but LLVM does not use it |
//! | `for OP in + -` | One law for each word, which replaces `OP`. `for A/B in +/- -/+` replaces two |
//! | `nsw?` | One law with the flag in each such place, and one without it |

use std::sync::LazyLock;

use phiscope_ir::{Function, Inst};

use super::features::{self, Features};
use super::opcodes::{self, Opcodes};
use super::{Instance, Obstacle, Peephole};
use crate::values::Query;

pub static PEEPHOLES: LazyLock<Peepholes> = LazyLock::new(|| {
    Peepholes::new(&[
        include_str!("add.laws"),
        include_str!("multiply.laws"),
        include_str!("shift.laws"),
        include_str!("logic.laws"),
        include_str!("cast.laws"),
        include_str!("compare.laws"),
        include_str!("select.laws"),
    ])
});

/// The laws that only add a flag. LLVM tries them last.
pub static FLAG_LAWS: LazyLock<Peepholes> =
    LazyLock::new(|| Peepholes::new(&[include_str!("flags.laws")]));

pub struct Peepholes {
    laws: Vec<Peephole>,
    by_opcode: Vec<Vec<Entry>>,
}

#[derive(Clone, Copy)]
struct Entry {
    law: usize,
    needs: Features,
    /// Whether a later law is the same with fewer flags.
    has_optional_flags: bool,
}

impl Peepholes {
    fn new(files: &[&str]) -> Peepholes {
        // The extra list is for the instructions that have no opcode here, and stays empty.
        let by_opcode = vec![Vec::new(); Opcodes::BITS as usize + 1];
        let mut table = Peepholes { laws: Vec::new(), by_opcode };
        for text in files.iter().flat_map(|file| rows(file)).flat_map(|row| each_word(&row)) {
            let variants = each_flag(text);
            for (index, text) in variants.iter().enumerate() {
                let law = parse(text).unwrap_or_else(|| panic!("this is not a law: {text}"));
                table.add(law, index + 1 < variants.len());
            }
        }
        table
    }

    fn add(&mut self, law: Peephole, has_optional_flags: bool) {
        let needs = features::needed_by(&law.left);
        let entry = Entry { law: self.laws.len(), needs, has_optional_flags };
        let opcodes = opcodes::of_left_side(&law.left);
        for opcode in (0..Opcodes::BITS as usize).filter(|opcode| opcodes >> opcode & 1 == 1) {
            self.by_opcode[opcode].push(entry);
        }
        self.laws.push(law);
    }

    pub fn all(&self) -> &[Peephole] {
        &self.laws
    }

    fn candidates(&self, func: &Function, inst: Inst) -> impl Iterator<Item = &Entry> {
        let opcode = opcodes::of_instruction(func, &func[inst]);
        let entries = &self.by_opcode[opcode.trailing_zeros() as usize];
        // A phi has no laws, and may have thousands of operands.
        let present =
            if entries.is_empty() { 0 } else { features::of_instruction(func, &func[inst]) };
        entries.iter().filter(move |entry| entry.needs & !present == 0)
    }

    /// The first law that applies to `inst`.
    pub fn first(&self, query: Query, inst: Inst) -> Option<(&Peephole, Instance)> {
        let mut laws = self.candidates(query.func, inst).map(|entry| &self.laws[entry.law]);
        laws.find_map(|law| Some((law, law.instance(query, inst)?)))
    }

    /// The law that comes nearest to applying to `inst`.
    pub fn nearest(&self, query: Query, inst: Inst) -> Option<(&Peephole, Instance, Obstacle<'_>)> {
        let plain = self.candidates(query.func, inst).filter(|entry| !entry.has_optional_flags);
        let misses = plain.map(|entry| &self.laws[entry.law]).filter_map(|law| {
            let (instance, obstacle) = law.near_miss(query, inst)?;
            law.is_worth_telling(obstacle).then_some((law, instance, obstacle))
        });
        // The more instructions a law matches, the more likely it is the one that the reader expects.
        misses.min_by_key(|(law, _, obstacle)| {
            let mut size = 0;
            law.left.each(&mut |_| size += 1);
            (-size, matches!(obstacle, Obstacle::LacksFlags(..)))
        })
    }
}

/// Each row starts at the margin, and goes on in the indented lines below.
fn rows(file: &str) -> Vec<String> {
    let mut rows: Vec<String> = Vec::new();
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match rows.last_mut() {
            Some(row) if line.starts_with(' ') => row.extend(["\n", line.trim_start()]),
            _ => rows.push(line.into()),
        }
    }
    rows
}

/// Writes out the `for` lines of a row.
fn each_word(row: &str) -> Vec<String> {
    let Some((row, last)) = row.rsplit_once("\nfor ") else { return vec![row.into()] };
    let (names, choices) = last.split_once(" in ").expect("`for` lines come last");
    let fill = |choice: &str| {
        let words = names.split('/').zip(choice.split('/'));
        words.fold(row.to_owned(), |row, (name, word)| row.replace(name, word))
    };
    choices.split(' ').flat_map(|choice| each_word(&fill(choice))).collect()
}

/// Writes out the optional flags of a row. The laws with more flags come first.
fn each_flag(row: String) -> Vec<String> {
    let optional = ["nuw?", "nsw?", "exact?", "disjoint?", "nneg?", "samesign?"];
    let Some(flag) = optional.into_iter().find(|flag| row.contains(flag)) else { return vec![row] };
    let without = row.replace(flag, "").replace("[ ", "[").replace(" ]", "]").replace("[]", "");
    [row.replace(flag, flag.trim_end_matches('?')), without]
        .into_iter()
        .flat_map(each_flag)
        .collect()
}

fn parse(row: &str) -> Option<Peephole> {
    let mut lines = row.lines();
    let (name, statement) = lines.next()?.split_once(": ")?;
    let mut conditions = Vec::new();
    for line in lines {
        let (start, list) = line.split_once("if ")?;
        conditions.extend(list.split("; ").map(|text| (text, start != "only ")));
    }
    Peephole::parse(name, statement, &conditions)
}
