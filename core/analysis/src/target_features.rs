//! What LLVM's code generator for a target is good and bad at, as far as rewrites ask.

use phiscope_ir::Function;

#[derive(Clone, Copy, Debug)]
pub struct TargetFeatures {
    /// A GPU: its threads run in step, so copying code to save a branch gains nothing.
    pub runs_in_lockstep: bool,
    /// A call that a return follows can become a jump.
    pub has_tail_calls: bool,
    /// A branch that the processor predicts well beats a conditional move.
    pub prefers_predicted_branches: bool,
    /// There is one register for the outcome of comparisons, so an outcome does not last.
    pub has_one_flags_register: bool,
    /// An address may add an index times 2, 4 or 8 as well as a constant.
    pub has_scaled_addresses: bool,
    /// `ctlz` and `cttz` need extra code to give an answer for zero.
    pub slow_leading_zeros: bool,
    pub slow_trailing_zeros: bool,
    /// Dividing in 64 bits is far slower than in 32.
    pub slow_long_division: bool,
    /// The narrowest integer that has a register of its own.
    pub narrowest_register: u32,
    pub widest_register: u32,
    /// A load can extend its value, and using the low part of a register is free.
    pub has_extending_loads: bool,
    /// Every addition and subtraction sets a carry flag that a branch can test.
    pub has_cheap_carry: bool,
    /// One instruction compares an `and` with zero.
    pub has_bit_tests: bool,
}

impl TargetFeatures {
    /// For the baseline processor of the module's target. One that names none counts as x86-64.
    pub fn of(func: &Function) -> TargetFeatures {
        let arch = func.context.triple.split('-').next().unwrap_or_default();
        let is = |families: &[&str]| families.iter().any(|family| arch.starts_with(family));
        let x86_32 = is(&["i386", "i486", "i586", "i686"]);
        let x86 = x86_32 || is(&["x86_64", "amd64", "unknown"]) || arch.is_empty();
        let gpu = is(&["nvptx", "amdgcn"]);
        TargetFeatures {
            runs_in_lockstep: gpu,
            has_tail_calls: x86
                || is(&["aarch64", "arm", "thumbv7", "thumbv8", "riscv", "amdgcn", "s390x"]),
            prefers_predicted_branches: x86 || is(&["powerpc", "ppc"]),
            has_one_flags_register: !is(&["powerpc", "ppc", "amdgcn"]),
            has_scaled_addresses: x86,
            slow_leading_zeros: x86_32 || is(&["riscv"]),
            slow_trailing_zeros: x86_32 || is(&["riscv", "nvptx"]),
            slow_long_division: gpu,
            narrowest_register: if x86 { 8 } else { 32 },
            widest_register: if x86_32 { 32 } else { 64 },
            has_extending_loads: x86,
            has_cheap_carry: x86,
            has_bit_tests: x86,
        }
    }
}
