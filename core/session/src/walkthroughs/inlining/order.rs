//! The part of the call graph below one function, in the order in which the inliner visits it.

use std::rc::Rc;

use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Function, Name};
use phiscope_llvm::bare_name;
use phiscope_rules::inline::{Plan, direct_calls};
use phiscope_scene::{Tree, TreeNode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::global;
use crate::findings::Annotator;
use crate::walkthroughs::Prediction;

/// Only this many functions are shown, those nearest to the caller.
const MAX_FUNCTIONS: usize = 16;
const MAX_TREE_NODES: usize = 48;
const MAX_OPTIONS: usize = 4;

pub struct Order {
    /// The functions that are visited together, bottom-up. The last has the caller.
    components: Vec<Vec<Name>>,
    /// What each function called before any inlining, each callee once.
    callees: FxHashMap<Name, Vec<Name>>,
    /// Each function, and the node above it. A function's callees are listed only the first time.
    tree: Vec<(Name, Option<usize>)>,
    is_cut_short: bool,
}

impl Order {
    pub fn new(func: &Function, plan: &Plan) -> Order {
        let (mut tree, mut callees) = (vec![(func.name, None)], FxHashMap::default());
        let (mut shown, mut next, mut is_cut_short) = (FxHashSet::from_iter([func.name]), 0, false);
        while let Some(&(name, _)) = tree.get(next) {
            if let Some(body) = plan.original(name).filter(|_| !callees.contains_key(&name)) {
                let mut seen = FxHashSet::default();
                let mut called: Vec<Name> = direct_calls(body).map(|(_, callee)| callee).collect();
                called.retain(|&callee| plan.original(callee).is_some() && seen.insert(callee));
                for &callee in &called {
                    let fits = shown.contains(&callee) || shown.len() < MAX_FUNCTIONS;
                    if fits && tree.len() < MAX_TREE_NODES {
                        shown.insert(callee);
                        tree.push((callee, Some(next)));
                    } else {
                        is_cut_short = true;
                    }
                }
                callees.insert(name, called);
            }
            next += 1;
        }
        let mut components = plan.components().to_vec();
        components.iter_mut().for_each(|members| members.retain(|name| shown.contains(name)));
        components.retain(|members| !members.is_empty());
        Order { components, callees, tree, is_cut_short }
    }

    pub fn len(&self) -> usize {
        self.components.len()
    }

    fn mention(&self, func: &Function, index: usize) -> Mention {
        Mention::list(self.components[index].iter().map(|&name| global(func, name)))
    }

    /// What the functions of a component call outside it.
    fn needs(&self, index: usize) -> Vec<Name> {
        let (members, mut seen) = (&self.components[index], FxHashSet::default());
        let called = members.iter().flat_map(|member| &self.callees[member]).copied();
        called.filter(|callee| !members.contains(callee) && seen.insert(*callee)).collect()
    }

    pub fn tell(&self, func: &Function, plan: &Plan, index: usize) -> Sentence {
        let (members, needs) = (&self.components[index], self.needs(index));
        let callees = Mention::list(needs.iter().map(|&name| global(func, name)));
        let because = match members[..] {
            [only] if needs.is_empty() && self.callees[&only].is_empty() => {
                say!(", because it calls no function that has a body here")
            }
            [_] if needs.is_empty() => say!(", because it calls only itself"),
            [_] => say!(
                ", because its {callees|callee|callees} {callees} {callees|is|are} finished",
                callees
            ),
            _ => say!(" together, because they are in one cycle of calls"),
        };
        let inlined = members.iter().map(|&member| plan.inlined_in(member).len()).sum::<usize>();
        let outcome = match () {
            () if members.contains(&func.name) => say!("Its calls are now weighed, one at a time."),
            () if members.iter().all(|member| self.callees[member].is_empty()) => {
                say!("There is nothing to inline.")
            }
            () => {
                say!("{inlined|No call is|One call is|Several calls are} inlined there.", inlined)
            }
        };
        say!(
            "Visit {members}{because}. {outcome}",
            members = self.mention(func, index),
            because,
            outcome
        )
    }

    /// After `visited` components.
    pub fn draw(&self, annotator: &mut Annotator, visited: usize) {
        let func = annotator.func;
        let node = |&(name, parent): &(Name, Option<usize>)| {
            let turn =
                self.components[..visited].iter().position(|members| members.contains(&name));
            let prefix = turn.map_or(String::new(), |turn| format!("{}. ", turn + 1));
            TreeNode::new(None, &(prefix + &bare_name(&func.context, name)), parent)
        };
        let nodes = self.tree.iter().map(node).collect();
        annotator.found.tree = Some(Rc::new(Tree::new("Call graph", nodes)));
        annotator.remark(say!("Each function is drawn above those that it calls."));
        let so_far = Mention::series((0..visited).map(|index| self.mention(func, index)), " → ");
        annotator.remark(say!("Visited so far: {so_far}", so_far));
        if self.is_cut_short {
            annotator.remark(say!("Only the functions nearest to this one are shown."));
        }
    }

    /// Several orders may be bottom-up, so the wrong options are those that must still wait.
    pub fn predict(&self, func: &Function, next: usize) -> Option<Prediction> {
        let is_waiting = |name: &Name| self.components[next..].iter().any(|own| own.contains(name));
        let blocked =
            (next + 1..self.len()).filter(|&index| self.needs(index).iter().any(is_waiting));
        let mut options: Vec<usize> = [next].into_iter().chain(blocked).take(MAX_OPTIONS).collect();
        options.sort_by_key(|&index| bare_name(&func.context, self.components[index][0]));
        (options.len() > 1).then_some(())?;
        Some(Prediction {
            prompt: say!("Which of these can the inliner visit next?"),
            right: options.iter().position(|&index| index == next)?,
            options: options
                .iter()
                .map(|&index| say!("{own}", own = self.mention(func, index)))
                .collect(),
        })
    }
}
