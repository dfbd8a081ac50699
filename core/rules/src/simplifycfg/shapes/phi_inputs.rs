//! What phis take on each edge. Asking a phi costs a search through its entries, which is too
//! slow to do for each of a switch's thousands of cases.

use phiscope_ir::{Block, Function, Inst, Value};
use rustc_hash::FxHashMap;

pub struct PhiInputs<'f> {
    func: &'f Function,
    /// Filled in for a phi when it is first asked about.
    inputs: FxHashMap<Inst, FxHashMap<Block, Value>>,
}

impl<'f> PhiInputs<'f> {
    pub fn new(func: &'f Function) -> PhiInputs<'f> {
        PhiInputs { func, inputs: FxHashMap::default() }
    }

    /// Each phi of `join`, with what it takes from its predecessor `pred`.
    pub fn on_edge(&mut self, pred: Block, join: Block) -> impl Iterator<Item = (Inst, Value)> {
        let func = self.func;
        func.phis(join).map(move |phi| {
            let by_block = || func[phi].entries().map(|(value, from)| (from, value)).collect();
            (phi, self.inputs.entry(phi).or_insert_with(by_block)[&pred])
        })
    }
}
