//! Copying the body of another function of the same module into this one.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::Editor;
use crate::change::{Change, Header};
use crate::function::InstNode;
use crate::{Block, Function, Inst, InstData, Name, Op, Value};

/// Each level of inlining adds a suffix to a name. A longer one loses its older suffixes.
const MAX_NAME_LENGTH: usize = 32;

impl Editor<'_> {
    /// Copies `blocks` of `callee`, which start with its entry and have no edge to any other block.
    /// Its parameters become `args`, and `adjust` may change the details of each copy.
    ///
    /// Without an `exit` there is one block, and all of it but its terminator goes above `call`.
    /// Otherwise the entry's code takes the place of the jump to `exit`, and the other blocks stand
    /// ahead of `exit`. Each `ret` is then still a `ret`, for the caller to replace.
    ///
    /// The copies get the next ids, in order, and all get one suffix on their names. Debug records
    /// are left out. The result says what stands for each value of the callee.
    pub fn copy_body<'a>(
        &mut self,
        (callee, blocks): (&Function, &[Block]),
        args: &'a [Value],
        (call, exit): (Inst, Option<Block>),
        adjust: &dyn Fn(&mut InstData),
    ) -> impl Fn(Value) -> Value + use<'a> {
        let suffix = self.fresh_name(".i");
        let suffix = self.stem(suffix, "").to_owned();
        let home = exit.and_then(|exit| self.single_pred(exit)).unwrap_or(self.block_of(call));
        if exit.is_some() {
            self.discard(self.terminator(home));
        }
        let mut block_copies: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
        block_copies[blocks[0]] = Some(home);
        for &block in &blocks[1..] {
            let name = name_of_copy(callee, callee.block_name(block), "block", &suffix);
            block_copies[block] = Some(self.add_block(&name, exit, home));
        }

        let mut insts: Vec<Inst> = blocks.iter().flat_map(|&block| callee.insts(block)).collect();
        insts.truncate(insts.len() - usize::from(exit.is_none()));
        let (first, mut copies) = (self.next_inst_id().index(), SecondaryMap::with_default(call));
        (first..).zip(&insts).for_each(|(id, &inst)| copies[inst] = Inst::new(id));
        let stands_for = move |value| match value {
            Value::Inst(inst) => Value::Inst(copies[inst]),
            Value::Arg(arg) => args[arg.index()],
            Value::Const(_) => value,
        };

        // A phi may use a later instruction, so every copy is made before any use is listed.
        for &inst in &insts {
            let mut data = callee[inst].clone();
            if data.op == Op::Phi {
                let entries = callee[inst].entries();
                (data.operands, data.blocks) =
                    entries.filter(|&(_, pred)| block_copies[pred].is_some()).unzip();
            }
            data.operands.iter_mut().for_each(|operand| *operand = stands_for(*operand));
            for block in &mut data.blocks {
                *block = block_copies[*block].expect("the copied blocks lead only to each other");
            }
            if data.name != Name::None {
                data.name = self.fresh_name(&name_of_copy(callee, data.name, "v", &suffix));
            }
            adjust(&mut data);
            let origin = self.func.insts[call].origin;
            self.func.insts.push(InstNode { origin, ..InstNode::new(data) });
        }
        for (copy, &inst) in (first..).map(Inst::new).zip(&insts) {
            let block = block_copies[callee.block_of(inst)].expect("its block was copied");
            self.each_use(copy, Editor::add_use);
            self.change(Change::PlaceInst(copy, Some((block, exit.is_none().then_some(call)))));
        }
        stands_for
    }

    /// Names the routine that handles this function's exceptions.
    pub fn set_personality(&mut self, personality: Value) {
        self.change(Change::SetHeader(Box::new(Header {
            context: self.context.clone(),
            signature: self.signature.clone(),
            personality: Some(personality),
            params: Vec::new(),
            arity: self.arity,
            addresses: self.addresses.clone(),
        })));
    }
}

/// `%sum` becomes `%sum.i`. A number gets `prefix` as well, since a name cannot start with a digit.
fn name_of_copy(callee: &Function, name: Name, prefix: &str, suffix: &str) -> String {
    match (name, callee.stem(name, "")) {
        (Name::Number(number), _) => format!("{prefix}{number}{suffix}"),
        (_, long) if long.len() > MAX_NAME_LENGTH => {
            [long.split_once(".i").map_or(long, |(stem, _)| stem), suffix].concat()
        }
        (_, stem) => [stem, suffix].concat(),
    }
}
