//! A load is replaced if its value is known on every path to it, from stores or earlier loads. Where
//! the paths bring different values, a phi merges them.
//!
//! ```text
//! left:   store i32 %a, ptr %p            left:   store i32 %a, ptr %p
//! right:  %b = load i32, ptr %p     →     right:  %b = load i32, ptr %p
//! done:   %v = load i32, ptr %p           done:   %v = phi i32 [ %a, %left ], [ %b, %right ]
//! ```

use std::rc::Rc;

use phiscope_ir::{Editor, Function, Inst};

use super::loads::reasons::mention_access;
use super::loads::{PLAIN_LOAD, Sources, Supply, UNCHANGED, check_sources, shortfall};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "forward-load",
    title: "Forward a known value to a load",
    concept: "redundant-load elimination",
    llvm: "processLoad",
    conditions: &[&USABLE, &PLAIN_LOAD, &UNCHANGED],
    finders: &[Finder::Inst(|search, load| found(find(search, load)))],
};

static USABLE: Condition = Condition::possible(
    "usable",
    "What is known covers all the bytes that {load} reads",
    "{access} touches the bytes that {load} reads, but {shortfall}",
)
.rarely_fails();

struct Forward(Rc<Sources>);

fn find(search: &mut Search, load: Inst) -> Option<Forward> {
    let func = search.func;
    let unusable = Sources::of(search, load).and_then(|sources| match sources.unknown[..] {
        [only] => shortfall(func, load, only.dependence),
        _ => None,
    });
    if let Some((access, shortfall)) = unusable {
        check!(search, USABLE, false, access = mention_access(func, access), load, shortfall);
    }
    check_sources(search, load, &Sources::is_complete).map(Forward)
}

impl Rewrite for Forward {
    fn explain(&self, func: &Function) -> Explanation {
        let (load, known) = (self.0.load, &self.0.known);
        let &[(_, supply)] = &known[..] else {
            return Explanation::new(say!(
                "Replace {load} with the value that memory is known to hold on each path, because \
                 {clauses}. A phi merges the values where they differ.",
                load,
                clauses = Mention::list(known.iter().map(|&(block, supply)| {
                    say!("{clause} in {block}", clause = supply.clause(func, load), block)
                }))
            ));
        };
        let value = match supply {
            Supply::Bits { value, .. } if func.type_of(value) != func[load].ty => {
                say!("bits that are taken from {value}", value).into()
            }
            Supply::Bits { value, .. } | Supply::Constant { value, .. } => Mention::from(value),
            Supply::Chosen { .. } => "a select of two earlier loads".into(),
            Supply::Filled { .. } | Supply::DeadCode => "the value that it must read".into(),
        };
        Explanation::new(say!(
            "Replace {load} with {value}, because {clause}.",
            load,
            value,
            clause = supply.clause(func, load)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        self.0.replace_load(edit, &[]);
    }
}
