//! Prints the property test's random functions, to compare their fate with LLVM's:
//! `cargo run -p phiscope-trace --example random_ir -- FIRST LAST [x86]`.

#[path = "../tests/all/random_ir.rs"]
mod random_ir;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let seed = |index: usize| {
        args.get(index).and_then(|it| it.parse().ok()).expect("usage: random_ir FIRST LAST [x86]")
    };
    print!("{}", random_ir::module(seed(0)..=seed(1), args.len() > 2));
}
