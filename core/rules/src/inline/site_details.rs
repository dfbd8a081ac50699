//! How the details of an instruction change when it is copied to one particular call.

use std::rc::Rc;

use phiscope_analysis::call_has;
use phiscope_ir::{
    Attachment, Attribute, AttributeValue, Call, CallId, ConstKind, Context, Function, Inst,
    InstData, Md, Metadata, Op, TailKind, Value,
};

/// Metadata that speaks of one run of the callee, and would say too much of the caller.
const OF_ONE_RUN: [&str; 3] = ["noalias", "alias.scope", "DIAssignID"];

/// The deepest chain of inlined debug locations that is kept.
const MAX_INLINED_DEPTH: usize = 32;

pub(super) struct SiteDetails {
    context: Rc<Context>,
    location: Option<Md>,
    /// `tail` promises that a call does not use the caller's stack, which now has more on it.
    keeps_tail: bool,
    never_unwinds: bool,
    /// For an `invoke`, its `landingpad`. The copy's own pads must now catch the same.
    pad: Option<InstData>,
}

impl SiteDetails {
    pub fn of(func: &Function, call: Inst, copies_no_argument: bool) -> SiteDetails {
        let is_tail = |id: CallId| func.context[id].tail == Some(TailKind::Tail);
        SiteDetails {
            context: func.context.clone(),
            location: func.metadata(call, "dbg"),
            keeps_tail: copies_no_argument && func[call].op.call().is_some_and(is_tail),
            never_unwinds: call_has(func, call, "nounwind"),
            pad: func[call].blocks.get(1).map(|&block| func[func.first_non_phi(block)].clone()),
        }
    }

    pub fn adjust(&self, data: &mut InstData) {
        match (&mut data.op, &self.pad) {
            (Op::Call(call), _) => *call = self.adjusted_call(*call, data.operands.last().copied()),
            (Op::LandingPad { cleanup }, Some(outer)) => {
                *cleanup |= outer.op == Op::LandingPad { cleanup: true };
                data.operands.extend(outer.operands.iter().copied());
            }
            _ => {}
        }
        if self.location.is_some() || !data.metadata.is_empty() {
            self.adjust_metadata(data);
        }
    }

    fn adjusted_call(&self, id: CallId, callee: Option<Value>) -> CallId {
        let (context, call) = (&self.context, &self.context[id]);
        let tail = call.tail.filter(|&kind| kind != TailKind::Tail || self.keeps_tail);
        let declared = callee.and_then(|callee| match *context.const_kind(callee)? {
            ConstKind::Global(name) => Some(context.global(name)?.signature()?.attrs),
            _ => None,
        });
        let mut lists = declared.into_iter().chain([call.signature.attrs]);
        let gains_nounwind =
            self.never_unwinds && !lists.any(|attrs| context.has_attribute(attrs, "nounwind"));
        if tail == call.tail && !gains_nounwind {
            return id;
        }
        let mut signature = call.signature.clone();
        if gains_nounwind {
            let (name, value) = (context.symbol("nounwind"), AttributeValue::None);
            let attributes = [&[Attribute::Keyword { name, value }], &context[signature.attrs]];
            signature.attrs = context.intern_attrs(&attributes.concat());
        }
        context.intern_call(Call { signature, tail, bundles: call.bundles.clone() })
    }

    fn adjust_metadata(&self, data: &mut InstData) {
        let (context, dbg) = (&self.context, self.context.symbol("dbg"));
        let own = data.metadata.iter().find(|attached| attached.kind == dbg).map(|own| own.node);
        // With debug information, a loop's node holds locations in the callee.
        data.metadata.retain(|attached| match &context[attached.kind] {
            "dbg" => false,
            "llvm.loop" => own.is_none(),
            kind => !OF_ONE_RUN.contains(&kind),
        });
        if let Some(site) = self.location.filter(|_| !matches!(data.op, Op::Alloca { .. })) {
            let node = own.and_then(|own| self.inlined_at(own, site)).unwrap_or(site);
            data.metadata.insert(0, Attachment { kind: dbg, node });
        }
    }

    /// `location`, with `site` at the end of its chain of calls.
    fn inlined_at(&self, location: Md, site: Md) -> Option<Md> {
        let (mut chain, mut next) = (Vec::new(), Some(location));
        while let Some(node) = next {
            let &Metadata::Location { line, column, scope, inlined_at } =
                self.context.resolve(node)
            else {
                return None;
            };
            chain.push((line, column, scope));
            next = inlined_at;
            (chain.len() <= MAX_INLINED_DEPTH).then_some(())?;
        }
        Some(chain.into_iter().rfold(site, |outer, (line, column, scope)| {
            let inlined_at = Some(outer);
            self.context.intern_metadata(Metadata::Location { line, column, scope, inlined_at })
        }))
    }
}
