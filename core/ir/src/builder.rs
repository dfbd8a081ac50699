//! Makes a function from nothing, for a reader. Nothing is recorded and nothing is checked.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;

use crate::function::{Address, BlockNode, InstNode, ParamNode};
use crate::{Block, Context, Function, Inst, InstData, Name, Param, Signature, Value};

pub struct Builder(Function);

impl Builder {
    pub fn new(
        context: Rc<Context>,
        name: Name,
        signature: Signature,
        params: impl IntoIterator<Item = Param>,
        personality: Option<Value>,
    ) -> Builder {
        let node = |param| ParamNode { param, users: Default::default() };
        let params: PrimaryMap<_, _> = params.into_iter().map(node).collect();
        Builder(Function {
            context,
            name,
            signature,
            personality,
            signs: Rc::default(),
            source_names: None,
            callees: None,
            arity: params.len(),
            params,
            blocks: Default::default(),
            insts: Default::default(),
            block_list: Default::default(),
            block_links: Default::default(),
            inst_links: Default::default(),
            names: Default::default(),
            addresses: Vec::new(),
            graph_version: 0,
            version: 0,
        })
    }

    /// The function so far. It has no users or predecessors until [`Builder::finish`].
    pub fn function(&self) -> &Function {
        &self.0
    }

    /// Gives a block an id, so that it can be mentioned before it is appended.
    pub fn declare_block(&mut self, name: Name) -> Block {
        self.0.blocks.push(BlockNode { name, ..BlockNode::default() })
    }

    pub fn append_block(&mut self, block: Block) {
        self.0.place_block(block, Some(None));
    }

    /// Gives an instruction an id. One that is used before its definition can be declared
    /// with stand-in contents, and completed through [`Builder::inst_mut`].
    pub fn declare_inst(&mut self, data: InstData) -> Inst {
        self.0.insts.push(InstNode::new(data))
    }

    pub fn inst_mut(&mut self, inst: Inst) -> &mut InstData {
        &mut self.0.insts[inst].data
    }

    pub fn append_inst(&mut self, block: Block, inst: Inst) {
        self.0.place_inst(inst, Some((block, None)));
    }

    /// Notes that a `blockaddress` somewhere in the module names `block`, from inside this
    /// function or not.
    pub fn take_address(&mut self, block: Block, from_inside: bool) {
        let (label, is_shared) = (self.0.block_name(block), !from_inside);
        match self.0.addresses.iter_mut().find(|it| it.block == block) {
            Some(known) => known.is_shared |= is_shared,
            None => self.0.addresses.push(Address { label, block, is_shared, is_released: false }),
        }
    }

    /// Fills in the use lists and the set of names.
    pub fn finish(self) -> Function {
        let mut func = self.0;
        let insts: Vec<Inst> =
            func.blocks().flat_map(|block| func.insts_and_records(block)).collect();
        for &inst in &insts {
            for index in 0..func[inst].operands.len() {
                if let Some(users) = func.users_mut(func[inst].operands[index].into()) {
                    users.push(inst);
                }
            }
            if func[inst].op.is_terminator() {
                for &target in &func.insts[inst].data.blocks {
                    func.blocks[target].users.push(inst);
                }
            }
        }
        let params = func.params.values().map(|node| node.param.name);
        let blocks = func.blocks.values().map(|node| node.name);
        let values = func.insts.values().map(|node| node.data.name);
        func.names.extend(params.chain(blocks).chain(values).filter_map(|name| match name {
            Name::Text(symbol) => Some(symbol),
            _ => None,
        }));
        func
    }
}
