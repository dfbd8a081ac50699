//! One binary for all of this crate's tests, since each one links the whole core.

mod aliasing;
mod differential;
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

use phiscope_ir::Function;

fn functions(text: &str) -> Vec<Function> {
    let module = phiscope_llvm::read(text).unwrap_or_else(|error| panic!("{error}"));
    let function = |index| module.function(index).unwrap_or_else(|error| panic!("{error}"));
    (0..module.functions().len()).map(function).collect()
}
