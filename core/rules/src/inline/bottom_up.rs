//! The inliner's run over a whole module: callees first, and each function's calls from the top.

use std::collections::VecDeque;
use std::rc::Rc;

use phiscope_analysis::Analyses;
use phiscope_ir::{EntityRef, Function, Inst};
use rustc_hash::{FxHashMap, FxHashSet};

use super::call_graph::Node;
use super::components::{Component, Components};
use super::copy::{NewCall, inline_and_prune};
use super::frequencies::Frequencies;
use super::mentions::{Uses, all_insts, each_use};
use super::plan::{Plan, Record};
use super::visit::{Ban, Visit, Visiting, passed_functions};
use super::{INLINE_CALL, called_function, direct_calls};
use crate::{Driver, PassState, Search, Site};

/// The most instructions that are copied in one module. `alwaysinline` can double them at each level.
const MAX_COPIED: usize = 4_000_000;

/// A call that waits to be visited.
#[derive(Clone, Copy)]
struct Waiting {
    caller: Node,
    call: Inst,
    callee: Node,
    /// The inlining that made it, as an index of [`Round::history`].
    origin: Option<usize>,
}

/// One run of the inliner on one component.
#[derive(Default)]
struct Round {
    waiting: VecDeque<Waiting>,
    /// Each callee that was inlined, and the inlining that made its call.
    history: Vec<(Node, Option<usize>)>,
    /// How often each call of the present caller runs.
    frequencies: FxHashMap<Inst, f64>,
    deleted: Vec<Node>,
}

impl Plan {
    pub(super) fn visit_group(&mut self, mut components: Components) {
        // A function that has split a component by inlining may not inline from it again.
        let (mut splitters, mut repeated) = (FxHashSet::default(), None);
        while let Some(first) = components.worklist.pop() {
            let mut next = Some(first).filter(|&first| repeated != Some(first));
            while let Some(component) = next {
                next = self.visit_component(&mut components, component, &mut splitters);
                repeated = next.or(repeated);
            }
        }
        for members in &components.members {
            members.iter().for_each(|&node| self.functions[node].leader = members[0]);
        }
    }

    /// Gives the component that must be visited at once, if this one has changed into another.
    fn visit_component(
        &mut self,
        components: &mut Components,
        mut current: Component,
        splitters: &mut FxHashSet<(Node, Component)>,
    ) -> Option<Component> {
        let (mut round, mut changed) = (Round::default(), None);
        for &caller in &components.members[current] {
            let calls = direct_calls(&self.functions[caller].body).filter_map(|(call, name)| {
                Some(Waiting { caller, call, callee: *self.graph.nodes.get(&name)?, origin: None })
            });
            round.waiting.extend(calls);
        }
        while let Some(&Waiting { caller, .. }) = round.waiting.front() {
            if components.of(caller) != Some(current) || self.functions[caller].is_deleted {
                round.waiting.pop_front();
                continue;
            }
            let frequencies = self.frequencies(caller);
            let body = &self.functions[caller].body;
            let calls =
                direct_calls(body).map(|(call, _)| (call, frequencies.0[body.block_of(call)]));
            round.frequencies = calls.collect();

            let mut inlined = Vec::new();
            while let Some(site) = round.waiting.pop_front_if(|site| site.caller == caller) {
                let is_inside = components.of(site.callee) == Some(current);
                let may_repeat = is_inside && splitters.contains(&(caller, current));
                if self.visit_call(site, &mut round, components, may_repeat) {
                    inlined.push(site.callee);
                }
            }
            if inlined.is_empty() {
                continue;
            }
            self.functions[caller].frequencies = None;
            let called = self.graph.called_by(&self.functions[caller].body);
            components.update(&mut self.graph, caller, &called);
            let old = std::mem::replace(&mut current, components.of(caller)?);
            changed = (current != old).then_some(current).or(changed);
            if inlined.iter().any(|&callee| components.of(callee) == Some(old))
                && (current != old || components.worklist.contains(&old))
            {
                splitters.insert((caller, old));
            }
        }
        for deleted in round.deleted {
            self.graph.edges[deleted].iter_mut().for_each(|edge| edge.is_call = false);
        }
        changed
    }

    /// Says whether it inlined the call.
    fn visit_call(
        &mut self,
        Waiting { caller, call, callee, origin }: Waiting,
        round: &mut Round,
        components: &Components,
        may_repeat: bool,
    ) -> bool {
        let record = &self.functions[caller];
        let mut mark = record.marks.get(&call).copied().unwrap_or_default();
        let mut ancestors = std::iter::successors(origin, |&index| round.history[index].1);
        if ancestors.any(|index| round.history[index].0 == callee) {
            mark.ban = Some(Ban::Cycle);
            self.functions[caller].marks.insert(call, mark);
        } else if may_repeat {
            mark.ban = Some(Ban::Cycle);
        } else if self.copied + self.functions[callee].body.next_inst_id().index() > MAX_COPIED {
            mark.ban = Some(Ban::ModuleTooLarge);
        }
        let (record, body) = (&self.functions[caller], self.functions[callee].body.clone());
        let is_internal = body.context.global(body.name).is_some_and(|own| own.is_internal);
        let visit = Rc::new(Visit {
            call,
            passed: passed_functions(&record.body, call)
                .filter_map(|name| self.body(name))
                .collect(),
            is_only_use: is_internal && self.uses[&body.name] == 1,
            frequency: round.frequencies[&call],
            is_caller_recursive: record.is_recursive,
            mark,
            callee: body,
        });
        self.functions[caller].visits.insert(call, visit.clone());
        let Some(new_calls) = self.inline(caller, &visit) else { return false };

        round.history.push((callee, origin));
        for new in new_calls.into_iter().rev() {
            let name = called_function(&self.functions[caller].body, new.call);
            let Some(&target) = name.and_then(|name| self.graph.nodes.get(&name)) else { continue };
            let inherited = new.original.and_then(|call| self.functions[callee].marks.get(&call));
            let mut new_mark = inherited.copied().unwrap_or_default();
            let component = |node| components.of(node).ok_or(self.functions[node].leader);
            if component(callee) != component(caller) && component(callee) == component(target) {
                new_mark.doublings = mark.doublings.saturating_add(1);
            }
            let share = new.block.map_or(1.0, |block| self.frequencies(callee).0[block]);
            round.frequencies.insert(new.call, visit.frequency * share);
            self.functions[caller].marks.insert(new.call, new_mark);
            self.functions[caller].is_recursive |= target == caller;
            let origin = Some(round.history.len() - 1);
            round.waiting.push_back(Waiting { caller, call: new.call, callee: target, origin });
        }
        if self.functions[callee].is_discardable && self.uses[&visit.callee.name] == 0 {
            self.functions[callee].is_deleted = true;
            round.deleted.push(callee);
            count(&mut self.uses, &visit.callee, all_insts(&visit.callee), -1);
        }
        true
    }

    /// Makes the steps that the caller's own pass will make again, if the rule allows them.
    fn inline(&mut self, caller: Node, visit: &Rc<Visit>) -> Option<Vec<NewCall>> {
        let (record, mut state) = (&mut self.functions[caller], PassState::default());
        state.set(Rc::new(Visiting(Some(visit.clone()))));
        // Asking first saves a copy of the caller, which earlier visits may share.
        let (func, analyses) = (&record.body, Analyses::default());
        let mut search = Search::new(func, &self.options, &state, &analyses).quietly();
        INLINE_CALL.rewrite_at(&mut search, Site::Inst(visit.call))?;
        self.options.allows(&INLINE_CALL).then_some(())?;

        let func = Rc::make_mut(&mut record.body);
        let (first_new, mut changing) = (func.next_inst_id().index(), vec![visit.call]);
        changing.extend(func.users(visit.call));
        changing.sort_unstable();
        changing.dedup();
        count(&mut self.uses, func, changing.iter().copied(), -1);
        let new_calls = inline_and_prune(&mut Driver::beside(func, &self.options), visit.clone());
        let new = (first_new..func.next_inst_id().index()).map(Inst::new);
        self.copied += new.len();
        let left = changing.into_iter().chain(new).filter(|&inst| func.has_inst(inst));
        count(&mut self.uses, func, left, 1);
        record.inlined.push(visit.clone());
        new_calls
    }

    fn frequencies(&mut self, node: Node) -> Rc<Frequencies> {
        let Record { body, frequencies, .. } = &mut self.functions[node];
        frequencies.get_or_insert_with(|| Analyses::default().get(body)).clone()
    }
}

/// Adds `change` to the count of each global that `insts` use.
fn count(uses: &mut Uses, func: &Function, insts: impl Iterator<Item = Inst>, change: isize) {
    for inst in insts {
        each_use(func, inst, &mut |name| {
            let count = uses.entry(name).or_default();
            *count = count.saturating_add_signed(change);
        });
    }
}
