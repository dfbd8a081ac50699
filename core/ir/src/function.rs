//! A function, and everything that can be asked of it without an analysis.

use std::any::Any;
use std::cell::Cell;
use std::iter::successors;
use std::ops::Index;
use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::order::{Link, Links};
use crate::scan::first_index;
use crate::{
    Arg, Block, Context, Inst, InstData, Md, Name, Op, Origin, Signature, Signs, SourceNames,
    Symbol, Type, Value,
};

/// Index it with an [`Inst`] to get the contents, even after the instruction is removed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Function {
    /// It is not serialised. Whoever receives a function sets this: see [`Context::adopt`].
    #[serde(skip)]
    pub context: Rc<Context>,
    pub name: Name,
    pub signature: Signature,
    /// The routine that handles its exceptions.
    pub personality: Option<Value>,
    /// Empty unless it was lowered from C.
    pub signs: Rc<Signs>,
    /// Present while the function is shown and talked about in the Simple notation.
    #[serde(skip)]
    pub source_names: Option<Rc<SourceNames>>,
    /// Its view of the module's other functions, which `phiscope_rules::inline::Callees` gives it.
    /// Without one, every other function counts as only declared.
    #[serde(skip)]
    pub callees: Option<Rc<dyn Any>>,
    /// The first `arity` are its parameters. An imported step may have taken the others away.
    pub(crate) params: PrimaryMap<Arg, ParamNode>,
    pub(crate) arity: usize,
    pub(crate) blocks: PrimaryMap<Block, BlockNode>,
    pub(crate) insts: PrimaryMap<Inst, InstNode>,
    pub(crate) block_list: Link<Block>,
    pub(crate) block_links: Links<Block>,
    pub(crate) inst_links: Links<Inst>,
    /// Every name that has been used, so that no name ever means two things.
    pub(crate) names: FxHashSet<Symbol>,
    pub(crate) addresses: Vec<Address>,
    /// Grows whenever a block or an edge changes, undoing included.
    pub(crate) graph_version: u64,
    /// Grows with every change, undoing included.
    pub(crate) version: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Param {
    pub name: Name,
    pub ty: Type,
}

/// A label that a `blockaddress` names.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Address {
    pub label: Name,
    /// Where it now leads.
    pub block: Block,
    /// Whether something outside this function mentions it.
    pub is_shared: bool,
    /// Whether a rewrite has found that nothing mentions it any more.
    pub is_released: bool,
}

/// One entry for each use, oldest first.
pub(crate) type Users = SmallVec<[Inst; 4]>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ParamNode {
    pub param: Param,
    pub users: Users,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct BlockNode {
    pub name: Name,
    pub linked: bool,
    pub insts: Link<Inst>,
    /// The terminators that lead here.
    pub users: Users,
    /// Whether the `position` of each instruction here is up to date.
    pub numbered: Cell<bool>,
    pub origin: Option<Origin>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct InstNode {
    pub data: InstData,
    pub block: Option<Block>,
    pub users: Users,
    pub position: Cell<u32>,
    pub origin: Option<Origin>,
    /// Whether it is the `unreachable` that ends a block while that is being lowered.
    pub is_placeholder: bool,
}

impl InstNode {
    pub fn new(data: InstData) -> InstNode {
        InstNode {
            data,
            block: None,
            users: Users::new(),
            position: Cell::new(0),
            origin: None,
            is_placeholder: false,
        }
    }
}

impl Index<Inst> for Function {
    type Output = InstData;
    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst].data
    }
}

/// Blocks and edges.
impl Function {
    #[inline]
    pub fn entry(&self) -> Block {
        self.block_list.next.expect("a function has an entry block")
    }

    /// The blocks, in the order they are printed.
    pub fn blocks(&self) -> impl Iterator<Item = Block> + Clone {
        successors(self.block_list.next.expand(), |&block| self.next_block(block))
    }

    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.block_links.next(block)
    }

    /// Whether `block` is part of the function at this step.
    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        self.blocks[block].linked
    }

    /// One more than the greatest block id so far.
    pub fn block_ids(&self) -> usize {
        self.blocks.len()
    }

    pub fn block_name(&self, block: Block) -> Name {
        self.blocks[block].name
    }

    /// The target of each edge out of `block`, so a block may appear twice.
    #[inline]
    pub fn succs(&self, block: Block) -> &[Block] {
        match self.blocks[block].insts.previous.expand().map(|last| &self[last]) {
            Some(last) if last.op.is_terminator() => &last.blocks,
            _ => &[],
        }
    }

    /// The source of each edge into `block`. The newest edge comes first, as in LLVM, where
    /// the order decides which of two possible rewrites happens.
    #[inline]
    pub fn preds(
        &self,
        block: Block,
    ) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone {
        self.blocks[block].users.iter().rev().map(|&terminator| self.block_of(terminator))
    }

    pub fn has_edge(&self, from: Block, to: Block) -> bool {
        first_index(self.succs(from), to).is_some()
    }

    /// The predecessor, if exactly one edge leads to `block`.
    pub fn single_pred(&self, block: Block) -> Option<Block> {
        self.preds(block).next().filter(|_| self.preds(block).len() == 1)
    }

    /// The predecessor, if every edge into `block` comes from the same one.
    pub fn unique_pred(&self, block: Block) -> Option<Block> {
        self.preds(block).next().filter(|&first| self.preds(block).all(|pred| pred == first))
    }

    /// The successor, if exactly one edge leaves `block`.
    pub fn single_succ(&self, block: Block) -> Option<Block> {
        <[Block; 1]>::try_from(self.succs(block)).ok().map(|[succ]| succ)
    }

    /// The successor, if every edge out of `block` goes to the same one.
    pub fn unique_succ(&self, block: Block) -> Option<Block> {
        let (&first, rest) = self.succs(block).split_first()?;
        rest.iter().all(|&succ| succ == first).then_some(first)
    }

    /// Whether a `blockaddress` anywhere in the module leads to `block`.
    pub fn is_address_taken(&self, block: Block) -> bool {
        self.addresses.iter().any(|it| it.block == block && !it.is_released)
    }

    /// Where `blockaddress(@this, %label)` leads, or `None` if that block is gone.
    pub fn addressed_block(&self, label: Name) -> Option<Block> {
        let block = self.addresses.iter().find(|it| it.label == label)?.block;
        self.has_block(block).then_some(block)
    }

    /// While this stays the same, an analysis of blocks and edges stays true.
    #[inline]
    pub fn graph_version(&self) -> u64 {
        self.graph_version
    }

    /// While this stays the same, every analysis stays true.
    pub fn version(&self) -> u64 {
        self.version
    }
}

/// Instructions.
impl Function {
    /// Everything in `block`, debug records included.
    pub fn insts_and_records(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        successors(self.blocks[block].insts.next.expand(), |&inst| self.inst_links.next(inst))
    }

    /// The instructions of `block`, from its phis to its terminator.
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        self.insts_and_records(block).filter(|&inst| !self[inst].op.is_debug())
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        self.insts(block).take_while(|&inst| self[inst].op == Op::Phi)
    }

    pub fn has_phis(&self, block: Block) -> bool {
        self.phis(block).next().is_some()
    }

    /// The instructions between the phis and the terminator.
    pub fn body(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        self.insts(block).filter(|&inst| self[inst].op != Op::Phi && !self[inst].op.is_terminator())
    }

    pub fn first_non_phi(&self, block: Block) -> Inst {
        self.insts(block).find(|&inst| self[inst].op != Op::Phi).expect("a block has a terminator")
    }

    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        self.blocks[block].insts.previous.expect("a block has a terminator")
    }

    /// The instructions below `inst` in its block, nearest first.
    pub fn insts_after(&self, inst: Inst) -> impl Iterator<Item = Inst> + Clone {
        successors(self.inst_links.next(inst), |&inst| self.inst_links.next(inst))
            .filter(|&inst| !self[inst].op.is_debug())
    }

    /// The instructions above `inst` in its block, nearest first.
    pub fn insts_before(&self, inst: Inst) -> impl Iterator<Item = Inst> + Clone {
        successors(self.inst_links.previous(inst), |&inst| self.inst_links.previous(inst))
            .filter(|&inst| !self[inst].op.is_debug())
    }

    /// Whether `inst` is part of the function at this step.
    #[inline]
    pub fn has_inst(&self, inst: Inst) -> bool {
        self.insts[inst].block.is_some()
    }

    /// Panics if `inst` has been removed.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.insts[inst].block.expect("the instruction is in a block")
    }

    /// The id that the next new instruction will get.
    pub fn next_inst_id(&self) -> Inst {
        self.insts.next_key()
    }

    /// A number that grows down the block of `inst`. Valid until the next edit.
    pub fn position(&self, inst: Inst) -> u32 {
        let block = self.block_of(inst);
        if !self.blocks[block].numbered.replace(true) {
            for (position, inst) in (0..).zip(self.insts_and_records(block)) {
                self.insts[inst].position.set(position);
            }
        }
        self.insts[inst].position.get()
    }

    /// The node of `!kind` on `inst`.
    pub fn metadata(&self, inst: Inst, kind: &str) -> Option<Md> {
        let attached = self[inst].metadata.iter().find(|it| &self.context[it.kind] == kind)?;
        Some(attached.node)
    }
}

/// Values.
impl Function {
    pub fn args(&self) -> impl ExactSizeIterator<Item = Arg> + use<> {
        (0..self.arity).map(Arg::new)
    }

    pub fn param(&self, arg: Arg) -> Param {
        self.params[arg].param
    }

    pub fn result_type(&self) -> Type {
        match self.context.compound(self.signature.ty) {
            Some(crate::CompoundType::Function { result, .. }) => *result,
            _ => unreachable!("a signature has a function type"),
        }
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Inst(inst) => self[inst].ty,
            Value::Arg(arg) => self.param(arg).ty,
            Value::Const(constant) => self.context[constant].ty,
        }
    }

    /// `Name::None` for a constant.
    #[inline]
    pub fn name_of(&self, value: Value) -> Name {
        match value {
            Value::Inst(inst) => self[inst].name,
            Value::Arg(arg) => self.param(arg).name,
            Value::Const(_) => Name::None,
        }
    }

    /// The instruction that defines `value`.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<&InstData> {
        value.as_inst().map(|inst| &self[inst])
    }

    /// The instruction that defines `value`, if it is in `block`.
    #[inline]
    pub fn defined_in(&self, value: Value, block: Block) -> Option<Inst> {
        value.as_inst().filter(|&inst| self.insts[inst].block == Some(block))
    }

    #[inline]
    pub(crate) fn use_list(&self, value: Value) -> &[Inst] {
        match value {
            Value::Inst(inst) => &self.insts[inst].users,
            Value::Arg(arg) => &self.params[arg].users,
            Value::Const(_) => &[],
        }
    }

    /// The instruction behind each use of `value`, newest first. A constant has none.
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = Inst> + Clone {
        self.use_list(value.into()).iter().rev().copied().filter(|&user| !self[user].op.is_debug())
    }

    /// The debug records that mention `value`.
    pub fn debug_users(&self, value: impl Into<Value>) -> impl Iterator<Item = Inst> {
        self.use_list(value.into()).iter().copied().filter(|&user| self[user].op.is_debug())
    }

    pub fn is_unused(&self, value: impl Into<Value>) -> bool {
        self.users(value).next().is_none()
    }

    /// The user of `value`, if it is used exactly once.
    pub fn only_user(&self, value: impl Into<Value>) -> Option<Inst> {
        let mut users = self.users(value);
        users.next().filter(|_| users.next().is_none())
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.context.has_attribute(self.signature.attrs, name)
    }
}
