//! What is said of each step that lowers C. The front end has already made these steps, so their
//! rules find nothing. docs/c.md describes them.

use phiscope_ir::{Construct, Function, Growth, Lowering, LoweringStep, Name, Value};
use phiscope_llvm::{print_block, print_value};
use rustc_hash::FxHashMap;

use crate::{Memory, Mention, Rule, Sentence, Site, Step};

pub const PASS_NAME: &str = "lower";

/// `{source}` is the C. `{a}`, `{b}` and `{c}` are the step's names, and `{all}` lists them.
macro_rules! constructs {
    ($($construct:ident: $id:literal, $title:literal, $llvm:literal, $sentence:literal;)*) => {
        fn describe(construct: Construct) -> (&'static Rule, &'static str) {
            match construct {$(
                Construct::$construct => {
                    static RULE: Rule =
                        Rule { id: $id, title: $title, llvm: $llvm, conditions: &[], finders: &[] };
                    (&RULE, $sentence)
                }
            )*}
        }
    };
}

constructs! {
    Parameters: "lower-parameters", "Give the parameters stack slots",
        "CodeGenFunction::EmitParmDecl",
        "C may assign to a parameter, but an SSA value never changes. So {all|the parameter \
         is|the parameters are} copied to the stack {all|slot|slots} {all}.";
    Declaration: "lower-declaration", "Give the variable a stack slot",
        "CodeGenFunction::EmitAutoVarAlloca",
        "The variable {source} gets the stack slot {a}. Nothing is stored there yet.";
    Initialization: "lower-initialization", "Declare and initialise the variable",
        "CodeGenFunction::EmitAutoVarInit",
        "For {source}, the variable gets the stack slot {a}, and its first value is stored there.";
    Assignment: "lower-assignment", "Lower the assignment", "ScalarExprEmitter::VisitBinAssign",
        "{source} computes the new value and stores it in {a}.";
    Expression: "lower-expression", "Lower the expression", "CodeGenFunction::EmitIgnoredExpr",
        "{source} is evaluated in {a} for its effects. Its value is not needed.";
    If: "lower-if", "Branch on the condition", "CodeGenFunction::EmitIfStmt",
        "The `if` tests {source}. Control goes to {a} if that holds, and to {b} if not.";
    Join: "lower-join", "Finish the arm", "CodeGenFunction::EmitBranch",
        "This arm is finished, so {a} jumps to {b}, where the paths meet again.";
    And: "lower-and", "Test the left side of &&", "ScalarExprEmitter::VisitBinLAnd",
        "The right side of `&&` runs only if {source} is true, so it gets a block of its own, \
         {a}. Otherwise control skips to {b}.";
    Or: "lower-or", "Test the left side of ||", "ScalarExprEmitter::VisitBinLOr",
        "The right side of `||` runs only if {source} is false, so it gets a block of its own, \
         {a}. Otherwise control skips to {b}.";
    LogicalPhi: "lower-logical-phi", "Join both sides in a phi",
        "ScalarExprEmitter::VisitBinLAnd",
        "The paths through {source} meet in {b}. The phi {a} is {c} if the right side was \
         skipped, and the right side's value if it ran.";
    Conditional: "lower-conditional", "Branch to the arms of ?:",
        "ScalarExprEmitter::VisitAbstractConditionalOperator",
        "Only one arm of `?:` may run, so {source} chooses between {a} and {b}.";
    ConditionalPhi: "lower-conditional-phi", "Join the arms of ?: in a phi",
        "ScalarExprEmitter::VisitAbstractConditionalOperator",
        "The arms of {source} meet in {b}, where the phi {a} takes the value of the one that ran.";
    Select: "lower-select", "Lower ?: to a select",
        "ScalarExprEmitter::VisitAbstractConditionalOperator",
        "Both arms of {source} are cheap, and neither can trap or change anything. So both are \
         computed, and the select {a} picks one without a branch.";
    Loop: "lower-loop", "Start the loop", "CodeGenFunction::EmitBlock",
        "Each round of the loop must have somewhere to start, so control jumps to a new block, {a}.";
    LoopTest: "lower-loop-test", "Test the loop's condition", "CodeGenFunction::EmitWhileStmt",
        "While {source} holds, control goes to {a}. When it fails, the loop is left for {b}.";
    LoopBodyEnd: "lower-loop-body-end", "Finish the loop's body", "CodeGenFunction::EmitBlock",
        "The body is finished, so {a} goes on to {b}, as a `continue` would.";
    BackEdge: "lower-back-edge", "Close the loop", "CodeGenFunction::EmitBranch",
        "{a} jumps back to {b} for the next round. This back edge closes the loop.";
    Switch: "lower-switch", "Branch to the cases", "CodeGenFunction::EmitSwitchStmt",
        "The `switch` on {source} has an edge for each case. If none matches {a}, control goes \
         to {b}.";
    FallThrough: "lower-fall-through", "Fall through to the label", "CodeGenFunction::EmitLabel",
        "A jump can only lead to the top of a block, so {source} starts one, {b}. Nothing stops \
         {a} from falling through into it.";
    Label: "lower-label", "Start a block at the label", "CodeGenFunction::EmitLabel",
        "The label {source} starts the block {a}. Nothing leads there yet.";
    Goto: "lower-goto", "Jump to the label", "CodeGenFunction::EmitGotoStmt",
        "{source} is a plain jump to {a}.";
    ComputedGoto: "lower-computed-goto", "Jump to a computed label",
        "CodeGenFunction::EmitIndirectGotoStmt",
        "{source} may lead to any label whose address is taken, so {a} gets an edge to each.";
    Break: "lower-break", "Leave with break", "CodeGenFunction::EmitBreakStmt",
        "`break` jumps to {a}, the block after the nearest loop or `switch`.";
    Continue: "lower-continue", "Go on with continue", "CodeGenFunction::EmitContinueStmt",
        "`continue` skips the rest of the body and jumps to {a}.";
    Return: "lower-return", "Return", "CodeGenFunction::EmitReturnStmt",
        "{source} is the only way out of the function, so {a} ends in `ret`.";
    ReturnToExit: "lower-return", "Jump to the exit block", "CodeGenFunction::EmitReturnStmt",
        "All ways out of the function meet in one exit block, so {source} jumps to {a}.";
    ReturnToPhi: "lower-return", "Bring a value to the exit block",
        "CodeGenFunction::EmitReturnStmt",
        "All ways out of the function meet in one exit block. {source} jumps to {a}, and brings \
         the phi {b} the value {c}.";
    End: "lower-end", "Leave at the closing brace", "CodeGenFunction::FinishFunction",
        "Control reaches the closing brace in {a}, and the function returns.";
}

/// Takes `func` back to a bare entry block, and gives the steps that grow it again, undone.
pub fn steps(func: &mut Function, lowering: &Lowering) -> Vec<Step> {
    let insts = func.blocks().flat_map(|block| func.insts(block));
    let values = insts.map(Value::from).chain(func.args().map(Value::from));
    let named: FxHashMap<String, Mention> = (values.filter(|&it| func.name_of(it) != Name::None))
        .map(|value| (print_value(func, value), value.into()))
        .chain(func.blocks().map(|block| (print_block(func, block), block.into())))
        .collect();
    let entry = func.entry();
    let step = |(step, Growth { record, extended }): (&LoweringStep, Growth)| {
        let (rule, template) = describe(step.construct);
        let mention = |name: &String| named.get(name).cloned();
        let names = step.names.iter().map(|it| mention(it).unwrap_or(Mention::Code(it.clone())));
        let mut slots: Vec<_> = ["a", "b", "c"].into_iter().zip(names.clone()).collect();
        slots.push(("all", Mention::list(names)));
        slots.push(("source", Mention::Code(step.quote.clone())));
        let block = extended.last().copied().unwrap_or(entry);
        Step {
            pass: PASS_NAME,
            stage: 0,
            rule,
            site: Site::Block(block),
            place: vec![block.into()],
            reason: Sentence::new(template, slots),
            checks: Vec::new(),
            spotlight: extended.into_iter().map(Into::into).collect(),
            record,
            memory: Memory::default(),
        }
    };
    lowering.steps.iter().zip(func.unlower(lowering)).map(step).collect()
}
