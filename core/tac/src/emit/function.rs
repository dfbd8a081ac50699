//! Writes one function: its stack slots, and then each block.

use phiscope_ir::{Birth, Lowering, Span};
use phiscope_llvm::spell;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Module;
use super::names::Names;
use super::steps::{self, Births};
use crate::syntax::{Block, Exit, Expr, ExprKind, Function, Phi, Statement};
use crate::types::Type;
use crate::variables::Variables;

pub struct Writer<'w, 'm, 'a> {
    pub(super) module: &'w mut Module<'m, 'a>,
    function: &'w Function<'a>,
    variables: &'w Variables<'a>,
    pub names: Names,
    /// One for each variable.
    homes: Vec<Home>,
    /// The variables that each block loads for the phis of its successors.
    phi_loads: Vec<Vec<&'w Expr<'a>>>,
    /// The name of each of those loads, by the id of its expression.
    phi_load_names: FxHashMap<usize, String>,
    text: String,
    lowering: Lowering,
    /// The step of lowering at which the next instruction is born.
    step: u32,
    pub has_masked_shift: bool,
}

#[derive(Clone)]
pub enum Home {
    Slot(String, Type),
    /// The variable stands for this address, and has no slot.
    Array(String),
}

pub(super) fn write<'a>(
    module: &mut Module<'_, 'a>,
    index: usize,
    function: &Function<'a>,
    variables: &Variables<'a>,
) -> (String, Lowering) {
    let (steps, births) = steps::plan(module.source, function);
    let labels = function.blocks.iter().map(|block| &*block.name);
    let mut writer = Writer {
        module,
        function,
        variables,
        names: Names::beside(labels.chain(variables.all.iter().map(|variable| variable.name.text))),
        homes: Vec::new(),
        phi_loads: vec![Vec::new(); function.blocks.len()],
        phi_load_names: FxHashMap::default(),
        text: String::new(),
        lowering: Lowering { span: function.span, steps, ..Lowering::default() },
        step: 0,
        has_masked_shift: false,
    };
    let parameters = writer.name_variables(index);
    writer.name_phi_loads();
    for (index, (block, births)) in function.blocks.iter().zip(births).enumerate() {
        writer.text += &format!("\n{}:\n", &spell('%', &block.name)[1..]);
        writer.lowering.blocks.push(Birth { span: block.span, step: births.block });
        if index == 0 {
            writer.step = births.statements;
            writer.slots(&parameters);
        }
        writer.block(index, block, births);
    }
    let name = function.header.name.text;
    let parameters: Vec<&str> = parameters.iter().map(|(_, typed)| &**typed).collect();
    let (result, parameters) = (writer.module.result_type(name), parameters.join(", "));
    // This tells the Simple notation that the user did not write the `& 63`.
    let attribute = if writer.has_masked_shift { " \"masked-shifts\"" } else { "" };
    let (name, body) = (spell('@', name), writer.text);
    let text = format!("define {result} {name}({parameters}){attribute} {{{body}}}\n");
    (text, writer.lowering)
}

impl<'a> Writer<'_, '_, 'a> {
    pub fn emit(&mut self, span: Span, instruction: String) {
        self.text += &format!("  {instruction}\n");
        self.lowering.insts.push(Birth { span, step: self.step });
    }

    pub fn home(&self, variable: &str) -> Home {
        self.homes[self.variables.index(variable)].clone()
    }

    /// Gives the index of each parameter, and its type and name. A slot has its variable's name,
    /// unless a parameter or a block needs that.
    fn name_variables(&mut self, function: usize) -> Vec<(usize, String)> {
        let labels: FxHashSet<&str> =
            self.function.blocks.iter().map(|block| &*block.name).collect();
        let mut parameters = Vec::new();
        for (index, variable) in self.variables.all.iter().enumerate() {
            let (name, ty) = (variable.name.text, self.module.types.of_variable(function, index));
            let is_label = labels.contains(name);
            if variable.is_parameter {
                let parameter =
                    if is_label { self.names.derived(name, "arg") } else { spell('%', name) };
                parameters.push((index, format!("{ty} {parameter}")));
            }
            if variable.is_unset() && ty == Type::Number {
                self.module.undefined.insert(name);
            }
            self.homes.push(if variable.is_unset() && ty == Type::Address {
                Home::Array(self.module.array(name))
            } else if variable.is_parameter || is_label {
                Home::Slot(self.names.derived(name, "addr"), ty)
            } else {
                Home::Slot(spell('%', name), ty)
            });
        }
        parameters
    }

    /// A phi may be written before the loads of its operands, so these are named in advance.
    fn name_phi_loads(&mut self) {
        let phis = self.function.blocks.iter().flat_map(|block| &block.phis);
        for (pred, operand) in phis.flat_map(|phi| &phi.operands) {
            if let ExprKind::Variable(name) = operand.kind
                && let Home::Slot(..) = self.home(name)
            {
                self.phi_load_names.insert(operand.id, self.names.derived(name, "out"));
                self.phi_loads[*pred].push(operand);
            }
        }
    }

    fn slots(&mut self, parameters: &[(usize, String)]) {
        for (variable, home) in self.variables.all.iter().zip(self.homes.clone()) {
            if let Home::Slot(slot, ty) = home {
                self.emit(variable.name.span, format!("{slot} = alloca {ty}"));
            }
        }
        for (index, parameter) in parameters {
            let name = self.variables.all[*index].name;
            self.store_in(name.text, parameter, name.span);
        }
    }

    fn store_in(&mut self, variable: &str, typed_value: &str, span: Span) {
        let Home::Slot(slot, _) = self.home(variable) else {
            unreachable!("a variable that is assigned has a slot")
        };
        self.emit(span, format!("store {typed_value}, ptr {slot}"));
    }

    fn block(&mut self, index: usize, block: &Block<'a>, births: Births) {
        // All phis of a block read their operands before any assigns its result.
        self.step = births.phis;
        let results: Vec<String> = block.phis.iter().map(|phi| self.phi(index, phi)).collect();
        for (phi, result) in block.phis.iter().zip(results) {
            self.store_in(phi.target.text, &result, phi.span);
        }
        self.step = births.statements;
        for (statement, span) in &block.statements {
            self.statement(statement, *span);
        }
        self.step = births.exit;
        let span = block.exit_span.unwrap_or(Span { start: block.span.end, end: block.span.end });
        let terminator = self.terminator(&block.exit, span);
        for operand in std::mem::take(&mut self.phi_loads[index]) {
            let name = self.phi_load_names[&operand.id].clone();
            self.load(operand, Some(name));
        }
        self.emit(span, terminator);
    }

    /// Gives its type and name.
    fn phi(&mut self, block: usize, phi: &Phi<'a>) -> String {
        let mut entries = Vec::new();
        for (pred, operand) in &phi.operands {
            let loaded = self.phi_load_names.get(&operand.id).cloned();
            let value = loaded.unwrap_or_else(|| self.value(operand, None));
            let pred = &self.function.blocks[*pred];
            // LLVM wants an entry for each edge, and both edges of a branch may lead here.
            let is_double = matches!(pred.exit, Exit::Branch(_, targets) if targets == [block; 2]);
            let entry = format!("[ {value}, {} ]", spell('%', &pred.name));
            entries.extend(std::iter::repeat_n(entry, if is_double { 2 } else { 1 }));
        }
        let ty = self.module.types.of(&phi.operands[0].1);
        let name = self.names.derived(phi.target.text, "phi");
        self.emit(phi.span, format!("{name} = phi {ty} {}", entries.join(", ")));
        format!("{ty} {name}")
    }

    fn statement(&mut self, statement: &Statement<'a>, span: Span) {
        match statement {
            Statement::Assign { place, value } => {
                let value = match place.variable() {
                    Some(target) => self.assigned_value(value, target.text),
                    None => self.typed_value(value, None),
                };
                let address = self.address(place, None);
                self.emit(span, format!("store {value}, ptr {address}"));
            }
            Statement::Call(call) => _ = self.value(call, None),
            Statement::Print(values) => {
                for value in values {
                    let value = self.typed_value(value, None);
                    let callee = self.module.declare("void", "tac.print", "i64");
                    self.emit(span, format!("call {callee}({value})"));
                }
            }
            Statement::Read(places) => {
                for place in places {
                    let target = place.variable().map(|name| name.text);
                    let value = self.ask("i64", "tac.read", target, span);
                    let address = self.address(place, None);
                    self.emit(span, format!("store i64 {value}, ptr {address}"));
                }
            }
        }
    }

    /// Writes what the terminator needs, and gives its text.
    fn terminator(&mut self, exit: &Exit<'a, usize>, span: Span) -> String {
        let blocks = &self.function.blocks;
        let label = |target: &usize| format!("label {}", spell('%', &blocks[*target].name));
        let branch = |test, yes, no| format!("br i1 {test}, {}, {}", label(yes), label(no));
        match exit {
            Exit::Return(Some(value)) => format!("ret {}", self.typed_value(value, None)),
            Exit::Return(None) => match self.module.types.result_of(self.function.header.name.text)
            {
                Some(ty) => format!("ret {ty} {}", ty.zero()),
                None => "ret void".to_owned(),
            },
            Exit::Branch(condition, [yes, no]) => branch(self.condition(condition), yes, no),
            Exit::Choice(targets) => match &targets[..] {
                [target] => format!("br {}", label(target)),
                [yes, no] => branch(self.ask("i1", "tac.choice", None, span), yes, no),
                _ => {
                    let value = self.ask("i64", "tac.value", None, span);
                    let case = |(number, target)| format!("    i64 {number}, {}\n", label(target));
                    let cases: String = targets.iter().enumerate().skip(1).map(case).collect();
                    format!("switch i64 {value}, {} [\n{cases}  ]", label(&targets[0]))
                }
            },
        }
    }
}
