//! What a function sees of the module's other functions, at each point of a pipeline.
//!
//! Each pass runs on the whole module before the next one starts. So `inline` sees every callee
//! after all the passes before it.

use std::collections::VecDeque;
use std::rc::Rc;

use phiscope_ir::{Function, Name};
use phiscope_rules::Driver;
use phiscope_rules::inline::{self, Callees};

use super::{Invocation, Pipeline};

impl Invocation {
    pub(super) fn inlines(&self) -> bool {
        self.pass.name == inline::PASS.name
    }
}

impl Pipeline {
    /// The view of each invocation that inlines, with its index. If there is none, why-not and
    /// steps by hand still need a view, which is that after the last pass.
    pub(super) fn views(&self, module: &Callees) -> VecDeque<(usize, Callees)> {
        let all = &self.invocations;
        let mut points: Vec<usize> = (0..all.len()).filter(|&at| all[at].inlines()).collect();
        points.extend(points.is_empty().then_some(all.len()));
        let mut views: VecDeque<(usize, Callees)> = VecDeque::new();
        for point in points {
            let passes = all[views.back().map_or(0, |(at, _)| at + 1)..point].to_vec();
            let run = move |func: &mut Function| {
                let mut driver = Driver::new(func, None);
                passes.iter().for_each(|invocation| invocation.run(&mut driver));
            };
            let text = all.iter().take(point + 1).map(|own| format!("{own},")).collect();
            let whole = all.get(point).filter(|invocation| invocation.only.is_none());
            let (earlier, inliner) = (views.back(), whole.map(|whole| whole.options.clone()));
            let view = module.after(earlier.map(|(_, view)| view), text, Rc::new(run), inliner);
            views.push_back((point, view));
        }
        views
    }

    /// The functions that lose their last use to inlining, and that no other module can need.
    pub fn deleted_functions(&self, callees: &Callees) -> Vec<Name> {
        let plans: Vec<_> =
            self.views(callees).iter().filter_map(|(_, view)| view.plan()).collect();
        let mut names = callees.module().names();
        names.retain(|&name| plans.iter().any(|plan| plan.deletes(name)));
        names
    }
}
