//! Turning the function into another version of itself, which somebody else's pass has made.
//!
//! The other edits each keep the function valid. These take the result as it is given, so they can
//! also show a pass that went wrong.

use cranelift_entity::EntitySet;

use super::Editor;
use crate::change::{Change, Header};
use crate::function::{Address, BlockNode, InstNode, ParamNode};
use crate::{Arg, Attrs, Block, EntityRef, Function, Inst, InstData, Name, Op, Param, Type};

impl Editor<'_> {
    /// Gives an id and a name to a block that [`Editor::rebuild`] will add.
    pub fn reserve_block(&mut self, name: &str) -> Block {
        let name = self.fresh_name(name);
        self.func.blocks.push(BlockNode { name, ..BlockNode::default() })
    }

    /// The same for an instruction of type `ty`.
    pub fn reserve_inst(&mut self, ty: Type, name: &str) -> Inst {
        let name = if ty == Type::Void { Name::None } else { self.fresh_name(name) };
        self.func.insts.push(InstNode::new(InstData { name, ty, ..InstData::unreachable() }))
    }

    /// Takes the context, signature and block addresses of `version`, whose context is a
    /// [sibling](crate::Context::sibling) of this one. `kept` has the name of each of its parameters
    /// that this function has already, and `block_for` gives our block for each of its own.
    pub fn take_header(
        &mut self,
        version: &Function,
        kept: &[Option<Name>],
        block_for: impl Fn(Block) -> Block,
    ) {
        let mut params = Vec::new();
        for (arg, &name) in version.args().zip(kept) {
            let param = version.param(arg);
            let name = name.unwrap_or_else(|| self.fresh_name(version.stem(param.name, "arg")));
            params.push(Param { name, ..param });
        }
        for &param in params.iter().skip(self.func.params.len()) {
            self.func.params.push(ParamNode { param, users: Default::default() });
        }
        let here = |address: &Address| Address { block: block_for(address.block), ..*address };
        self.change(Change::SetHeader(Box::new(Header {
            context: version.context.clone(),
            signature: version.signature.clone(),
            personality: version.personality,
            arity: params.len(),
            params,
            addresses: version.addresses.iter().map(here).collect(),
        })));
    }

    /// Changes what the function promises about one parameter.
    pub fn set_param_attrs(&mut self, arg: Arg, attrs: Attrs) {
        let mut signature = self.signature.clone();
        if std::mem::replace(&mut signature.param_attrs[arg.index()], attrs) != attrs {
            self.change(Change::SetHeader(Box::new(Header {
                context: self.context.clone(),
                signature,
                personality: self.personality,
                arity: self.arity,
                params: Vec::new(),
                addresses: self.addresses.clone(),
            })));
        }
    }

    /// Makes `body` the function's blocks and instructions, and removes all others. Each
    /// instruction keeps its name. Provenance is the caller's to note.
    pub fn rebuild(&mut self, body: Vec<(Block, Vec<(Inst, InstData)>)>) {
        let (mut blocks, mut insts) = (EntitySet::new(), EntitySet::new());
        for (block, code) in &body {
            blocks.insert(*block);
            code.iter().for_each(|&(inst, _)| _ = insts.insert(inst));
        }
        let old_blocks: Vec<Block> = self.blocks().collect();
        let old_insts = old_blocks.iter().flat_map(|&block| self.insts_and_records(block));
        let removed: Vec<Inst> = old_insts.filter(|&inst| !insts.contains(inst)).collect();
        // A use list is searched from its end, where the last users are.
        for &inst in removed.iter().rev() {
            self.each_use(inst, Editor::remove_use);
            self.change(Change::PlaceInst(inst, None));
        }
        for block in old_blocks.into_iter().filter(|&block| !blocks.contains(block)) {
            self.change(Change::PlaceBlock(block, None));
        }

        // Going backwards, whatever something must stand ahead of is in its place already.
        let mut next_block = None;
        for (block, code) in body.into_iter().rev() {
            if !self.has_block(block) || self.next_block(block) != next_block {
                self.change(Change::PlaceBlock(block, Some(next_block)));
            }
            self.claim(self.block_name(block));
            next_block = Some(block);
            let mut next = None;
            for (inst, data) in code.into_iter().rev() {
                self.set_contents(inst, InstData { name: self[inst].name, ..data });
                if self.insts[inst].block != Some(block) || self.inst_links.next(inst) != next {
                    self.change(Change::PlaceInst(inst, Some((block, next))));
                }
                next = Some(inst);
            }
        }
    }

    fn claim(&mut self, name: Name) {
        if let Name::Text(symbol) = name
            && !self.func.names.contains(&symbol)
        {
            self.change(Change::ToggleName(symbol));
        }
    }

    fn set_contents(&mut self, inst: Inst, data: InstData) {
        let old = &self[inst];
        if inst >= self.first_new {
            // Undoing only unlinks a new instruction, so that it can still be talked about.
            self.func.insts[inst].data = data;
            self.each_use(inst, Editor::add_use);
        } else if !self.has_inst(inst) {
            // A step that is now undone made it.
            self.claim(data.name);
            self.change(Change::SetData(inst, Box::new(data)));
            self.each_use(inst, Editor::add_use);
        } else if old.operands.len() == data.operands.len()
            && old.blocks == data.blocks
            && (old.op == Op::Phi) == (data.op == Op::Phi)
        {
            for (index, &operand) in data.operands.iter().enumerate() {
                self.set_operand(inst, index, operand);
            }
            self.amend(inst, |contents| *contents = data);
        } else {
            self.each_use(inst, Editor::remove_use);
            self.change(Change::SetData(inst, Box::new(data)));
            self.each_use(inst, Editor::add_use);
        }
    }
}
