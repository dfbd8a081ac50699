//! Puts one visit into words.

use phiscope_analysis::distinct;
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, Inst, IntPredicate, Op, Type, Value};
use phiscope_rules::sccp::{Event, Lattice, MAX_PHI_ENTRIES, Node, is_recursive_call};
use phiscope_trace::Heading;

use super::state::State;

const fn heading(
    id: &'static str,
    title: &'static str,
    concept: &'static str,
    llvm: &'static str,
) -> Heading {
    Heading { id, title, concept, llvm }
}

const BLOCK: Heading = heading("take-block", "Visit a block", "worklist", "solve");
const VALUE: Heading = heading("evaluate", "Evaluate an instruction", "lattice", "visit");
const PHI: Heading = heading("meet", "Take the meet at a phi", "lattice", "visitPHINode");
const WIDEN: Heading = heading("widen", "Widen a range", "widening", "markConstantRange");
const EDGES: Heading =
    heading("mark-edges", "Follow the edges", "executable edge", "visitTerminator");
const NARROW: Heading = heading("narrow", "Learn from a test", "range analysis", "handlePredicate");
const GIVE_UP: Heading = heading("give-up", "Stop waiting", "lattice", "resolvedUndefsIn");

/// A visit and its effects.
pub struct Visit<'a> {
    pub events: &'a [Event],
    /// The state just after it, and the lattice value that its node had before.
    pub state: &'a State<'a>,
    pub old: String,
}

impl Visit<'_> {
    fn effects<T>(&self, pick: impl Fn(&Event) -> Option<T>) -> Vec<T> {
        self.events.iter().filter_map(pick).collect()
    }

    fn widened(&self) -> Option<Lattice> {
        self.effects(
            |event| if let Event::Widen(grown) = event { Some(grown.clone()) } else { None },
        )
        .pop()
    }

    /// Whether it only applies the transfer function.
    pub fn is_plain(&self) -> bool {
        self.widened().is_none() && !matches!(self.events[0], Event::GiveUp(_))
    }

    /// A first visit that finds nothing gets no frame.
    pub fn is_worth_a_frame(&self) -> bool {
        let state = self.state;
        match self.events[0] {
            Event::Visit(Node::Version(version)) => state.is_narrowed(version),
            Event::GiveUp(Node::Version(_)) => {
                self.events.iter().any(|event| matches!(event, Event::Add(_)))
            }
            Event::Visit(Node::Value(value)) => {
                self.events.len() > 1
                    || state.func.definition(value).is_some_and(|data| !data.blocks.is_empty())
            }
            _ => true,
        }
    }

    pub fn tell(&self) -> (Heading, Sentence) {
        let (state, func) = (self.state, self.state.func);
        let node = match self.events[0] {
            Event::TakeBlock(block) => {
                let template =
                    "Take {block} from the block worklist, and visit its instructions in order.";
                return (BLOCK, say!(template, block));
            }
            _ => state.current.expect("every other visit has a node"),
        };
        let (heading, finding) = match (&self.events[0], node) {
            (Event::GiveUp(_), _) => {
                let because =
                    say!("both worklists are empty, and it is still waiting for a defined value");
                (GIVE_UP, self.change(node, because))
            }
            _ if let Some(grown) = self.widened() => {
                let because = say!(
                    "its range has grown too often. It would now be {grown}, and following a loop \
                     one turn at a time could take very long",
                    grown = Mention::code(grown.spell(func))
                );
                (WIDEN, self.change(node, because))
            }
            (_, Node::Version(version)) => (NARROW, self.change(node, self.why_version(version))),
            _ => match state.solution.versions.place_of(node) {
                inst if func[inst].op == Op::Phi => (PHI, self.change(node, self.why_phi(inst))),
                inst if !func[inst].blocks.is_empty() => (EDGES, self.edges(inst)),
                inst if func[inst].ty == Type::Void => {
                    (VALUE, say!("It gives no value, so nothing changes."))
                }
                inst => (VALUE, self.change(node, self.why_inst(inst))),
            },
        };
        let taken = match self.events[0] {
            Event::Revisit(_) => {
                say!("Take {node} from the instruction worklist. ", node = state.name(node))
            }
            _ => say!(""),
        };
        let sentence = say!(
            "{taken}{finding}{blocks|| Add | Add }{blocks}{blocks|| to the block worklist.| to the \
             block worklist.}{nodes|| Add | Add }{nodes}{nodes|| to the instruction worklist.| to \
             the instruction worklist.}",
            taken,
            finding,
            blocks = &self.effects(|event| if let Event::AddBlock(block) = *event {
                Some(block)
            } else {
                None
            }),
            nodes = Mention::list(self.effects(|event| if let Event::Add(node) = *event {
                Some(state.name(node))
            } else {
                None
            }))
        );
        (heading, sentence)
    }

    fn change(&self, node: Node, because: Sentence) -> Sentence {
        let (new, is_named) = (self.state.spell(node), matches!(self.events[0], Event::Revisit(_)));
        say!(
            if new == self.old {
                "Leave {node} at {new}: {because}."
            } else {
                "Lower {node} from {old} to {new}, because {because}."
            },
            node = if is_named { "it".into() } else { self.state.name(node) },
            old = Mention::code(&self.old),
            new = Mention::code(new),
            because
        )
    }

    /// Such as "`%n` is `[0, 9]`".
    fn fact(&self, value: Value, node: Node) -> Sentence {
        let is_narrowed = self.state.spell(node) != self.state.spell(Node::Value(value));
        let template =
            if is_narrowed { "{value} is {lattice} here" } else { "{value} is {lattice}" };
        say!(template, value, lattice = Mention::code(self.state.spell(node)))
    }

    fn why_phi(&self, phi: Inst) -> Sentence {
        let (state, data) = (self.state, &self.state.func[phi]);
        if data.operands.len() > MAX_PHI_ENTRIES {
            return say!("it has more than {most} entries", most = MAX_PHI_ENTRIES);
        }
        let is_executable = |pred: &Block| state.edges.contains(&(*pred, state.func.block_of(phi)));
        let (counted, ignored): (Vec<_>, Vec<_>) =
            distinct(data.blocks.iter().copied()).into_iter().partition(is_executable);
        let brought = |pred: Block| {
            let index = data.blocks.iter().position(|&block| block == pred).unwrap_or_default();
            // A phi that is its own input has brought its old value.
            let node = state.operand(phi, index);
            let lattice =
                if node == Node::Value(phi.into()) { self.old.clone() } else { state.spell(node) };
            say!("{lattice} from {pred}", lattice = Mention::code(lattice), pred)
        };
        say!(
            "it is the {inputs|value that arrives:|meet of} {inputs}{ignored||. The edge from |. The \
             edges from }{ignored}{ignored|| is not executable so far, so it does not count| are not \
             executable so far, so they do not count}",
            inputs = Mention::list(counted.into_iter().map(brought)),
            ignored = &ignored
        )
    }

    fn why_inst(&self, inst: Inst) -> Sentence {
        let (state, data) = (self.state, &self.state.func[inst]);
        let mut operands = Vec::from_iter(
            data.operands.iter().copied().zip(0..).filter(|(value, _)| !value.is_const()),
        );
        operands.dedup_by_key(|(value, _)| *value);
        let lattice = state.lattice(Node::Value(inst.into()));
        let is_opaque = matches!(data.op, Op::Load(_)) || data.op.call().is_some();
        match data.op {
            Op::Alloca { .. } => say!("it is the address of a stack slot"),
            _ if is_recursive_call(state.func, inst) => {
                say!("that is what this function returns so far")
            }
            Op::Load(_) if lattice == Lattice::Bottom => {
                say!("the solver does not know what this memory holds")
            }
            _ if is_opaque && lattice == Lattice::Bottom => {
                say!("the solver does not know what this call returns")
            }
            Op::Load(_) if !lattice.is_constant() && !lattice.is_undecided() => {
                say!("its metadata promises that")
            }
            _ if !operands.is_empty() => {
                let facts = operands
                    .into_iter()
                    .map(|(value, index)| self.fact(value, state.operand(inst, index)));
                say!("{facts}", facts = Mention::list(facts))
            }
            _ if lattice.is_constant() => say!("it depends only on constants"),
            _ => say!("the solver cannot compute one result for it"),
        }
    }

    fn why_version(&self, index: usize) -> Sentence {
        use IntPredicate::*;
        let (state, version) = (self.state, &self.state.solution.versions.all[index]);
        let before = say!(
            "it is {lattice} before the test",
            lattice = Mention::code(state.spell(version.parent))
        );
        let Some((predicate, other)) = version.relation.filter(|&(_, other)| {
            state.lattice(other) != Lattice::Bottom || state.is_narrowed(index)
        }) else {
            return before;
        };
        let relation = match predicate {
            Eq => "equal to",
            Ne => "not equal to",
            Slt | Ult => "less than",
            Sle | Ule => "at most",
            Sgt | Ugt => "greater than",
            Sge | Uge => "at least",
        };
        let other = match (other, state.lattice(other)) {
            (_, lattice) if lattice.is_constant() => Mention::code(state.spell(other)),
            (Node::Version(other), _) => state.solution.versions.all[other].value.into(),
            (Node::Value(other), _) => other.into(),
        };
        let reading = if predicate.is_equality() || predicate.is_signed() {
            ""
        } else {
            " as an unsigned number"
        };
        say!(
            "{before}, and there it is {relation} {other}{reading}",
            before,
            relation,
            other,
            reading
        )
    }

    fn edges(&self, terminator: Inst) -> Sentence {
        let (state, data) = (self.state, &self.state.func[terminator]);
        let because = match data.op {
            Op::Jump => say!("the jump always takes it"),
            Op::Branch | Op::Switch | Op::IndirectBr => match data.operands[0] {
                tested if tested.is_const() => say!("the test is the constant {tested}", tested),
                tested => self.fact(tested, state.operand(terminator, 0)),
            },
            _ => say!("the solver cannot tell which way it goes"),
        };
        let targets =
            self.effects(|event| if let Event::MarkEdge(_, to) = *event { Some(to) } else { None });
        let template = match targets[..] {
            [] => "Mark no new edge: {because}.",
            _ => {
                "Mark the {targets|edge|edges} from {block} to {targets} as executable, because {because}."
            }
        };
        say!(template, block = state.func.block_of(terminator), targets = &targets, because)
    }
}
