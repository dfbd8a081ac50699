//! What the solver finds: a lattice value for each SSA value, and the edges that may be taken.

use std::rc::Rc;

use phiscope_analysis::values::fold_constant;
use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{
    Block, ConstKind, EntityRef, EntitySet, Function, Inst, InstData, Op, SecondaryMap, Type, Value,
};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::lattice::Lattice;
use super::promises;
use super::solver::Solver;
use super::versions::{Node, Versions};

/// A struct has a lattice value for each field. Any other value has one.
pub(super) type Fields = SmallVec<[Lattice; 1]>;

/// It stays true while the pass runs. It knows nothing about what a step has added since.
pub struct Solution {
    pub versions: Rc<Versions>,
    args: Vec<Lattice>,
    /// Empty for an instruction that has not been visited.
    insts: SecondaryMap<Inst, Fields>,
    of_versions: Vec<Fields>,
    /// What each switch tests. A step may put a new instruction in place of that value.
    pub(super) switches: rustc_hash::FxHashMap<Inst, Lattice>,
    pub(super) edges: FxHashSet<(Block, Block)>,
    pub(super) executable: EntitySet<Block>,
    /// The executable blocks in the order of their first visits. A block follows its dominators.
    pub(super) order: Vec<Block>,
    pub(super) first_new_block: Block,
    undef: Undef,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Undef {
    /// It is taken to be whichever constant it meets, as in LLVM.
    Chosen,
    Unknown,
}

impl Analysis for Solution {
    fn compute(func: &Function, analyses: &Analyses) -> Solution {
        Solver::new(func, Solution::start(func, analyses, Undef::Chosen)).solve(None)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

/// The types of the fields, if `ty` is a struct.
pub(super) fn field_types(func: &Function, ty: Type) -> Option<&[Type]> {
    func.context.struct_body(ty).map(|body| &body.fields[..])
}

pub(super) fn all_fields(func: &Function, ty: Type, lattice: Lattice) -> Fields {
    smallvec![lattice; field_types(func, ty).map_or(1, <[Type]>::len)]
}

impl Solution {
    /// Everything but the parameters is ⊤, and nothing is executable.
    pub(super) fn start(func: &Function, analyses: &Analyses, undef: Undef) -> Solution {
        let versions = Versions::new(func, &analyses.get(func));
        Solution {
            args: func.args().map(|arg| promises::promised(func, arg.into())).collect(),
            insts: SecondaryMap::with_capacity(func.next_inst_id().index()),
            of_versions: vec![Fields::new(); versions.all.len()],
            versions: Rc::new(versions),
            switches: Default::default(),
            edges: Default::default(),
            executable: EntitySet::new(),
            order: Vec::new(),
            first_new_block: Block::new(func.block_ids()),
            undef,
        }
    }

    pub fn is_executable(&self, block: Block) -> bool {
        self.executable.contains(block)
    }

    pub fn is_executable_edge(&self, from: Block, to: Block) -> bool {
        self.edges.contains(&(from, to)) || to >= self.first_new_block
    }

    /// The lattice values of an instruction or a version. There are none before its first visit.
    pub(super) fn stored(&self, node: Node) -> &[Lattice] {
        match node {
            Node::Value(Value::Inst(inst)) => &self.insts[inst],
            Node::Value(Value::Arg(arg)) => std::slice::from_ref(&self.args[arg.index()]),
            Node::Value(Value::Const(_)) => &[],
            Node::Version(version) => &self.of_versions[version],
        }
    }

    pub(super) fn stored_mut(&mut self, node: Node) -> &mut Fields {
        match node {
            Node::Value(Value::Inst(inst)) => &mut self.insts[inst],
            Node::Version(version) => &mut self.of_versions[version],
            Node::Value(_) => unreachable!("the solver visits no parameter and no constant"),
        }
    }

    /// The lattice value of anything but a struct.
    pub fn of(&self, func: &Function, node: Node) -> Lattice {
        match node {
            Node::Value(constant @ Value::Const(_)) => self.of_constant(func, constant),
            _ => self.stored(node).first().cloned().unwrap_or_default(),
        }
    }

    /// What is known about operand number `index` where `user` stands.
    pub fn of_operand(&self, func: &Function, user: Inst, index: usize) -> Lattice {
        self.of(func, self.versions.operand(func, user, index))
    }

    pub(super) fn of_constant(&self, func: &Function, constant: Value) -> Lattice {
        match Lattice::of_constant(func, constant) {
            Lattice::Undef if self.undef == Undef::Unknown => Lattice::Bottom,
            lattice => lattice,
        }
    }

    pub(super) fn fields_of_operand(&self, func: &Function, user: Inst, index: usize) -> Fields {
        let value = func[user].operands[index];
        let ty = func.type_of(value);
        let Some(types) = field_types(func, ty) else {
            return smallvec![self.of_operand(func, user, index)];
        };
        let of_field = |(index, &ty)| {
            let op = Op::ExtractValue(func.context.intern_indices(&[index]));
            let field = fold_constant(func, &InstData::new(op, ty, [value]));
            field.map_or(Lattice::Bottom, |field| self.of_constant(func, field))
        };
        match value {
            Value::Inst(inst) if self.insts[inst].is_empty() => all_fields(func, ty, Lattice::Top),
            Value::Inst(inst) => self.insts[inst].clone(),
            Value::Arg(_) => all_fields(func, ty, Lattice::Bottom),
            Value::Const(_) => (0..).zip(types).map(of_field).collect(),
        }
    }

    /// The constant that may replace `inst`. It is undef if `inst` never gets a value.
    pub fn constant(&self, func: &Function, inst: Inst) -> Option<Value> {
        let (fields, ty) = (&self.insts[inst], func[inst].ty);
        let constant = |lattice: &Lattice, ty| match lattice.is_undecided() {
            true => Some(func.context.undef(ty)),
            false => lattice.as_constant(func, ty),
        };
        let first = fields.first()?;
        let Some(types) = field_types(func, ty) else { return constant(first, ty) };
        let members = fields.iter().zip(types).map(|(field, &ty)| constant(field, ty)?.as_const());
        Some(func.context.constant(ty, ConstKind::Aggregate(members.collect::<Option<_>>()?)))
    }

    /// The lattice value of what a branch or a switch tests.
    pub(super) fn tested_by(&self, func: &Function, terminator: Inst) -> Lattice {
        let kept = self.switches.get(&terminator).cloned();
        kept.unwrap_or_else(|| self.of_operand(func, terminator, 0))
    }

    /// Whether `inst` or one of its fields is still ⊤, although it has been visited.
    pub(super) fn is_left_at_top(&self, inst: Inst) -> bool {
        self.insts[inst].contains(&Lattice::Top)
    }

    /// Whether `inst` is a constant only because an undef is taken to be that constant.
    pub(super) fn chooses_undef(&self, inst: Inst) -> bool {
        matches!(&self.insts[inst][..], [only] if only.is_constant() && only.may_be_undef())
    }
}
