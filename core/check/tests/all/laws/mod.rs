//! The checker proves each law of `phiscope_analysis::values::law`.
//!
//! An identity's instances are made from its text. Wherever its left side matches and its condition
//! holds, the right side must refine the left. Every law must also be the one that `simplify`
//! names for at least one instance. If no derived instance does that, `examples.rs` or a function
//! in tests/laws/ supplies one.

mod examples;
mod instances;
mod peepholes;
mod random;
mod symbolic;

use std::collections::BTreeSet;

use phiscope_analysis::values::law::{
    Bindings, Form, Identity, Law, Operator, Pattern, Variable, laws,
};
use phiscope_analysis::values::{Query, simplify};
use phiscope_check::{Surroundings, Verdict, check_step};
use phiscope_ir::{
    ConstKind, DominatorTree, Editor, FloatKind, Function, Inst, InstData, Op, Position, Type,
    Value,
};
use phiscope_llvm::{Module, print_function, print_inst, read};
use phiscope_test_files::files;

use examples::{BEYOND_PROOF, EXAMPLES};
use instances::{Writer, left_sides};

/// 0.0, -0.0, -1.5, the least and the greatest positive number, and infinity.
const HALVES: [u128; 6] = [0x0000, 0x8000, 0xBE00, 0x0001, 0x7BFF, 0x7C00];

/// What came of trying a law on its instances.
#[derive(Default)]
struct Trial {
    instances: usize,
    has_fired: bool,
    /// Each instance that is not proved, with the verdict on it.
    unproved: Vec<(String, Verdict)>,
}

impl Trial {
    /// Tries `law` on the `%r` of a function.
    fn run(&mut self, law: &Law, module: &Module, func: &Function) {
        let mut insts = func.blocks().flat_map(|block| func.insts(block));
        let inst = insts.find(|&inst| print_inst(func, inst).starts_with("%r = ")).unwrap();
        let tree = DominatorTree::new(func);
        let query = Query::new(func).at(inst).with_dominators(&tree);
        let mut check = |replacement: &dyn Fn(&mut Editor) -> Option<Value>| {
            let mut after = func.clone();
            let mut edit = Editor::new(&mut after);
            let Some(value) = replacement(&mut edit) else { return };
            edit.replace(inst, value);
            self.instances += 1;
            self.judge([func.clone(), after], &Surroundings::of(module));
        };
        let fired = simplify(query, inst).filter(|simpler| simpler.law.name == law.name);
        if let Some(simpler) = fired {
            check(&|_| Some(simpler.value));
        }
        if let Form::Identity(identity) = &law.form
            && (fired.is_none() || matches!(identity.right, Pattern::Operation(_)))
            && let Some(bindings) = identity.bindings(query, &func[inst])
        {
            let ty = func[inst].ty;
            check(&|edit| {
                build(edit, inst, &identity.right, &bindings, ty)
                    .filter(|&value| edit.type_of(value) == ty)
            });
        }
        self.has_fired |= fired.is_some();
    }

    fn judge(&mut self, pair: [Function; 2], surroundings: &Surroundings) {
        let verdict = check_step(&pair[0], &pair[1], surroundings);
        if verdict == Verdict::Proved {
            return;
        }
        self.unproved.push((print_function(&pair[0]) + &print_function(&pair[1]), verdict));
        // The checker knows float arithmetic exactly where the operands are constants.
        let (func, half) = (&pair[0], Type::Float(FloatKind::Half));
        let is_open = |&arg: &Value| func.type_of(arg) == half && func.users(arg).next().is_some();
        let Some(arg) = func.args().map(Value::from).find(is_open) else { return };
        for bits in HALVES {
            let (number, mut pair) =
                (func.context.constant(half, ConstKind::Float(bits)), pair.clone());
            pair.iter_mut().for_each(|func| Editor::new(func).replace_uses(arg, number));
            self.judge(pair, surroundings);
        }
    }

    /// Tries `law` on each of `patterns`, in the narrowest types in which it has an instance.
    fn run_on(&mut self, law: &Law, patterns: &[Pattern]) {
        // As in the simplifier, a variable that the right side copies must not be undef.
        let is_copied = |&variable: &Variable| matches!(&law.form, Form::Identity(identity) if identity.right.count(variable) > 1);
        let defined: Vec<_> =
            [Variable::X, Variable::Y, Variable::Z].into_iter().filter(is_copied).collect();
        let (writer, earlier) = (Writer::new(), self.instances);
        for types in writer.types(&patterns[0]) {
            let in_types = |pattern| types.iter().map(move |&ty| (pattern, ty));
            let texts = patterns
                .iter()
                .flat_map(in_types)
                .filter_map(|(pattern, ty)| writer.function(pattern, ty, &defined));
            for text in BTreeSet::from_iter(texts) {
                // The reader refuses a pattern that does not fit the type.
                if let Ok(module) = read(text)
                    && let Ok(func) = module.function(0)
                {
                    self.run(law, &module, &func);
                }
            }
            if self.instances > earlier {
                break;
            }
        }
    }

    fn run_on_derived_instances(&mut self, law: &Law) {
        if let Form::Identity(identity) = &law.form {
            self.run_on(law, &left_sides(identity));
        }
    }

    fn wrong(&self) -> Option<&(String, Verdict)> {
        self.unproved.iter().find(|(_, verdict)| matches!(verdict, Verdict::Wrong(_)))
    }
}

/// Inserts the instructions of a right side before `inst`. A literal or a cast takes the type `ty`.
fn build(
    edit: &mut Editor,
    inst: Inst,
    pattern: &Pattern,
    bindings: &Bindings,
    ty: Type,
) -> Option<Value> {
    let operation = match pattern {
        Pattern::Variable(variable) => return bindings.get(*variable),
        Pattern::Literal(literal) => return literal.constant(edit, ty),
        Pattern::Int(int) => return Some(edit.context.int(int.clone())),
        Pattern::Operation(operation) => operation,
    };
    let Operator::Inst(op) = operation.operator else { panic!("a right side makes no call") };
    let mut operands = vec![build(edit, inst, &operation.operands[0], bindings, ty)?];
    let operand_ty = edit.type_of(operands[0]);
    for operand in &operation.operands[1..] {
        operands.push(build(edit, inst, operand, bindings, operand_ty)?);
    }
    let ty = if matches!(op, Op::Binary(_)) { operand_ty } else { ty };
    let data = InstData::new(op, ty, operands).with_flags(operation.flags);
    Some(edit.insert(Position::Before(inst), data, "right").into())
}

/// What is amiss with the laws of one row, given the modules in tests/laws/.
fn faults(row: &[Law], modules: &[Module]) -> Vec<String> {
    let (name, mut faults, mut trial) = (row[0].name, Vec::new(), Trial::default());
    for law in row {
        let earlier = trial.instances;
        trial.run_on_derived_instances(law);
        for (_, example) in EXAMPLES.iter().filter(|example| example.0 == name) {
            trial.run_on(law, &[Pattern::parse(example).expect(example)]);
        }
        for module in modules {
            let functions = module.functions().enumerate();
            for (index, _) in functions.filter(|(_, outline)| law_of(&outline.name) == name) {
                trial.run(law, module, &module.function(index).unwrap());
            }
        }
        if trial.instances == earlier {
            let statement = match &law.form {
                Form::Identity(identity) => &identity.statement,
                Form::Procedure(procedure) => procedure.reason,
            };
            faults.push(format!("{name} has no instance: {statement}"));
        }
    }
    if !trial.has_fired {
        faults.push(format!("{name} is never the law that `simplify` uses"));
    }
    let is_excused = BEYOND_PROOF.iter().any(|excuse| excuse.0 == name);
    if let Some((pair, verdict)) = trial.wrong().or(trial.unproved.first().filter(|_| !is_excused))
    {
        faults.push(format!("{name}: {}\n{pair}", verdict.sentence()));
    } else if is_excused && trial.unproved.is_empty() {
        faults.push(format!("{name} is proved, so take it out of BEYOND_PROOF"));
    }
    faults
}

/// `@phi-one-value.loop` is an example of `phi-one-value`.
fn law_of(function: &str) -> &str {
    function.split('.').next().unwrap()
}

fn example_modules() -> Vec<Module> {
    files("core/check/tests/laws/*.ll").into_iter().map(|file| read(file.text).unwrap()).collect()
}

fn rows() -> impl Iterator<Item = &'static [Law]> {
    laws().chunk_by(|one, next| one.name == next.name)
}

#[test]
fn each_law_is_proved_and_fires() {
    let modules = example_modules();
    let faults: Vec<String> = rows().flat_map(|row| faults(row, &modules)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_name_is_that_of_one_row() {
    let mut names = BTreeSet::new();
    assert_eq!(rows().map(|row| row[0].name).find(|&name| !names.insert(name)), None);
    let modules = example_modules();
    let functions = modules.iter().flat_map(Module::functions).map(|outline| outline.name);
    let listed = EXAMPLES.iter().chain(BEYOND_PROOF).map(|row| row.0.to_owned());
    assert_eq!(functions.chain(listed).find(|name| !names.contains(law_of(name))), None);
}

#[test]
fn a_wrong_law_is_caught() {
    let wrong = [
        "x + x = x",
        // Each of these lacks a flag or a condition.
        "(x * y) udiv y = x",
        "(x + -1) & x = 0",
        "(x << c) & d = x << c",
        "(p ? x : undef) = x",
        // This is wrong only for -0.0.
        "x fadd 0.0 = x",
        // The right side is made of instructions.
        "x - (y - z) = (x - y) - z",
    ];
    for statement in wrong {
        let law = Law { name: "wrong", form: Form::Identity(Identity::parse(statement).unwrap()) };
        let faults = faults(&[law], &[]);
        assert!(
            faults.iter().any(|fault| fault.starts_with("wrong: Wrong")),
            "{statement}: {faults:?}"
        );
    }
}

#[test]
fn a_law_that_matches_nothing_or_is_never_reached_is_caught() {
    let faults_of = |statement| {
        let form = Form::Identity(Identity::parse(statement).unwrap());
        faults(&[Law { name: "idle", form }], &[])
    };
    assert!(faults_of("zext(x) + x = x")[0].contains("has no instance"));
    assert_eq!(faults_of("x - x = 0"), ["idle is never the law that `simplify` uses"]);
}
