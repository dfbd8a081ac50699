//! One binary for all of this crate's tests, since each one links the whole core.

mod aliasing;
mod differential;
mod inlining;
mod laws;
mod operations;
mod own_laws;
mod pairs;
#[path = "../../../trace/tests/all/random_ir.rs"]
mod random_ir;
#[path = "../../../trace/tests/all/random_pipelines.rs"]
mod random_pipelines;
mod slots;
mod steps;

use std::rc::Rc;

use phiscope_ir::Function;
use phiscope_trace::Callees;

fn functions(text: &str) -> Vec<Function> {
    let module = Rc::new(phiscope_llvm::read(text).unwrap_or_else(|error| panic!("{error}")));
    let callees = Callees::new(module.clone());
    let function = |index| {
        let mut func = module.function(index).unwrap_or_else(|error| panic!("{error}"));
        callees.show_to(&mut func);
        func
    };
    (0..module.functions().len()).map(function).collect()
}
