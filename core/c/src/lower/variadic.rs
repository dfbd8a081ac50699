//! `va_arg`, as the x86-64 System V ABI spells it out (section 3.5.7). Like clang, we do not use
//! LLVM's instruction of that name: it takes only some types, and `llc -O0` miscompiles it.

use super::abi::{Passing, classify, registers};
use super::function::Lowerer;
use super::graph::Operand;
use super::places::Place;
use crate::tree::Expr;
use crate::types::Type;

/// For the integer and the floating registers: where the `va_list` counts the bytes used, the
/// bytes that each takes, and where they end.
const SAVED_REGISTERS: [(u64, usize, usize); 2] = [(0, 8, 48), (4, 16, 176)];

/// Where the `va_list` points to the arguments on the stack, and to the saved registers.
const STACK_POINTER: u64 = 8;
const SAVED_POINTER: u64 = 16;

impl Lowerer<'_, '_> {
    pub fn va_arg(&mut self, list: &Expr, ty: &Type) -> Operand {
        let (list, passing) = (self.value(list), classify(ty));
        let address = match registers(ty, &passing) {
            [0, 0] => self.next_on_stack(&list, ty),
            needed => self.next_anywhere(&list, ty, passing, needed),
        };
        self.load(&Place::at(address, ty))
    }

    /// It is in registers only if there were enough left for all of it.
    fn next_anywhere(
        &mut self,
        list: &str,
        ty: &Type,
        passing: Passing,
        needed: [usize; 2],
    ) -> Operand {
        let at = self.graph.span;
        let [on_stack, end] = ["arg.stack", "arg.end"].map(|name| self.graph.block(name, at));
        for (count, (offset, each, limit)) in needed.into_iter().zip(SAVED_REGISTERS) {
            if count > 0 {
                let counter = self.advance(list, offset, "used.ptr");
                let used = self.graph.value("used", format_args!("load i32, ptr {counter}"));
                let most = limit - count * each;
                let fits = self.graph.value("fits", format_args!("icmp ule i32 {used}, {most}"));
                let next = self.graph.block("arg.registers", at);
                self.graph.branch(&fits, next, on_stack);
                self.graph.enter(next);
            }
        }
        let parts = match passing {
            Passing::Parts(parts) => parts,
            _ if needed[0] == 2 => vec![(0, "i64".to_owned()), (8, "i64".to_owned())],
            _ => Vec::new(),
        };
        let saved = match parts.is_empty() {
            true => self.next_register(list, needed[1] > 0),
            false => self.gather(list, ty, &parts),
        };
        let mut entries = vec![(saved, self.graph.reach())];
        self.graph.jump(end);
        self.graph.enter(on_stack);
        entries.push((self.next_on_stack(list, ty), on_stack));
        self.graph.jump(end);
        self.graph.enter(end);
        self.phi("arg", "ptr", &entries)
    }

    /// Puts together a value whose parts were saved apart.
    fn gather(&mut self, list: &str, ty: &Type, parts: &[(u64, String)]) -> Operand {
        let load = |(_, part): &(u64, String)| {
            let address = self.next_register(list, !part.starts_with('i'));
            self.graph.value("half", format_args!("load {part}, ptr {address}"))
        };
        let values: Vec<Operand> = parts.iter().map(load).collect();
        let whole = self.temporary("arg.whole", ty);
        self.store_parts(&whole, parts, &values);
        whole
    }

    fn next_register(&mut self, list: &str, is_float: bool) -> Operand {
        let (offset, each, _) = SAVED_REGISTERS[usize::from(is_float)];
        let counter = self.advance(list, offset, "used.ptr");
        let used = self.graph.value("used", format_args!("load i32, ptr {counter}"));
        let more = self.graph.value("add", format_args!("add i32 {used}, {each}"));
        self.graph.effect(format_args!("store i32 {more}, ptr {counter}"));
        let pointer = self.advance(list, SAVED_POINTER, "saved.ptr");
        let saved = self.graph.value("saved", format_args!("load ptr, ptr {pointer}"));
        self.graph.value("register", format_args!("getelementptr i8, ptr {saved}, i32 {used}"))
    }

    fn next_on_stack(&mut self, list: &str, ty: &Type) -> Operand {
        let pointer = self.advance(list, STACK_POINTER, "stack.ptr");
        let mut address = self.graph.value("stack", format_args!("load ptr, ptr {pointer}"));
        let align = ty.own_align();
        if align > 8 {
            let number = self.graph.value("conv", format_args!("ptrtoint ptr {address} to i64"));
            let negated = self.graph.value("neg", format_args!("sub i64 0, {number}"));
            let gap = self.graph.value("gap", format_args!("and i64 {negated}, {}", align - 1));
            let text = format_args!("getelementptr i8, ptr {address}, i64 {gap}");
            address = self.graph.value("aligned", text);
        }
        let after = self.advance(&address, ty.size().unwrap_or(0).next_multiple_of(8), "after");
        self.graph.effect(format_args!("store ptr {after}, ptr {pointer}"));
        address
    }
}
