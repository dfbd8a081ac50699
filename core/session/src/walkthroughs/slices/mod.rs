//! Scalar replacement for one slot: its slices, its partitions, and a type for each of those.
//!
//! All of it is read from the plan that the pass itself carries out.

use phiscope_explain::simple::shown_value;
use phiscope_explain::{Explanation, Mention, Sentence, say};
use phiscope_ir::{Function, Inst};
use phiscope_rules::sroa::{Basis, Form, Kind, PLANNED, Piece, Plan, Slice};
use phiscope_trace::{Heading, Site, Step, Trace};

use super::{Frames, Walkthrough};

mod drawing;
mod predictions;

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "sroa",
    variants: &[],
    switches: &[],
    is_offered: |trace| trace.last_step().and_then(planned_slot).is_some(),
    run,
};

const SLICE: Heading = Heading {
    id: "record-slice",
    title: "Record a slice",
    concept: "slice",
    llvm: "AllocaSlices::SliceBuilder",
};
const PARTITION: Heading = Heading {
    id: "form-partition",
    title: "Form a partition",
    concept: "partition",
    llvm: "AllocaSlices::partition_iterator",
};
const TYPE: Heading = Heading {
    id: "choose-type",
    title: "Choose its type",
    concept: "partition",
    llvm: "selectPartitionType",
};

/// What a frame shows. Each number is an index into the plan's slices or pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Move {
    Start,
    Slice(usize),
    Partition(usize),
    Type(usize),
    Rewrite,
}

impl Move {
    fn of_frame(plan: &Plan, frame: usize) -> Move {
        let Some(index) = frame.checked_sub(1) else { return Move::Start };
        match index.checked_sub(plan.slices.len()) {
            None => Move::Slice(index),
            Some(index) if index / 2 >= plan.pieces.len() => Move::Rewrite,
            Some(index) if index % 2 == 0 => Move::Partition(index / 2),
            Some(index) => Move::Type(index / 2),
        }
    }
}

fn planned_slot(step: &Step) -> Option<Inst> {
    match step.matched()?.site {
        Site::Inst(slot) if PLANNED.iter().any(|rule| rule.id == step.id()) => Some(slot),
        _ => None,
    }
}

fn run(trace: &mut Trace, _id: &str, _variant: &str) -> Option<Frames> {
    let step = trace.last_step()?;
    let (slot, heading, reason) = (planned_slot(step)?, step.heading(), step.reason.clone());
    trace.seek(trace.position() - 1);
    let func = trace.function();
    let plan = std::rc::Rc::new(Plan::of(func, slot)?);

    let mut moves = Trace::new(func.clone());
    for slice in &plan.slices {
        moves.narrate(WALKTHROUGH.id, SLICE, |_| Explanation::new(tell_slice(slice)));
    }
    for piece in &plan.pieces {
        let users = || piece.partition.slices.iter().map(|slice| slice.user);
        for (heading, sentence) in
            [(PARTITION, tell_partition(piece)), (TYPE, tell_type(func, piece))]
        {
            moves
                .narrate(WALKTHROUGH.id, heading, |_| Explanation::new(sentence).lighting(users()));
        }
    }
    moves.narrate(WALKTHROUGH.id, heading, |edit| {
        plan.carry_out(edit);
        Explanation::new(reason)
    });

    let introduction = say!(
        "The slot {slot} has {size} {size|byte|bytes}. The algorithm first records the slice of \
         each access, which is the bytes that it touches. It then groups the slices into \
         partitions, and makes a slot for each partition.",
        slot,
        size = plan.size
    );
    let (subject, drawn) = (shown_value(func, slot.into()), plan.clone());
    let frames = Frames::of_edits(
        subject,
        ("Slices and partitions", introduction),
        moves,
        move |func, frame| drawing::draw(func, &drawn, Move::of_frame(&drawn, frame)),
    );
    Some(frames.predicting(move |func, frame| {
        predictions::ask(func, &plan, Move::of_frame(&plan, frame + 1))
    }))
}

fn tell_slice(slice: &Slice) -> Sentence {
    let splitting = match slice.kind {
        Kind::Marker => "It only marks the slot's lifetime, so it can be split anywhere.",
        Kind::Merge => "That is what the widest access through it touches, and it cannot be split.",
        Kind::Fill | Kind::Copy if slice.is_splittable => {
            "It treats every byte alike, so it can be split anywhere."
        }
        Kind::Fill | Kind::Copy => {
            "It cannot be split, because its length is not a constant or both of its ends are in \
             this slot."
        }
        _ if slice.is_splittable => "It is an integer, so shifts could split it if need be.",
        _ if slice.is_volatile => "It is volatile, so it cannot be split.",
        Kind::Load(ty) | Kind::Store(ty) if ty.int_bits().is_some_and(|bits| bits % 8 == 0) => {
            "It must stay whole, because an integer is split only if it covers every slice that \
             it overlaps."
        }
        _ => "It cannot be split, because it is not an integer of whole bytes.",
    };
    say!(
        "Record that {access} touches {bytes}. {splitting}",
        access = slice.user,
        bytes = slice.bytes(),
        splitting
    )
}

fn tell_partition(piece: &Piece) -> Sentence {
    let partition = &piece.partition;
    let accesses = || partition.slices.iter().filter(|slice| slice.kind != Kind::Marker);
    let users = |wanted: &dyn Fn(&Slice) -> bool| {
        Vec::from_iter(accesses().filter(|slice| wanted(slice)).map(|slice| slice.user))
    };
    let (rigid, cut) =
        (users(&|slice| !slice.is_splittable), users(&|slice| partition.splits(slice)));
    let inside = users(&|slice| !partition.splits(slice));
    let because = match (rigid.len(), inside.len()) {
        (0, 0) => say!("no slice that must stay whole lies there"),
        (0, _) => say!("{inside} {inside|touches|touch} only those bytes", inside = &inside),
        (1, _) => say!("{rigid} must stay whole", rigid = &rigid),
        _ => say!("{rigid} overlap, and each must stay whole", rigid = &rigid),
    };
    let template = match cut.len() {
        0 => "Form a partition of {bytes}, because {because}.",
        _ => {
            "Form a partition of {bytes}, because {because}. This cuts {cut}, which {cut|reaches|reach} further."
        }
    };
    say!(template, bytes = partition.bytes(), because, cut = &cut)
}

/// What it takes for a piece to leave memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outlook {
    Whole,
    Parts,
    InMemory(Inst),
    /// It depends on whether this phi or select can be removed.
    Merged(Inst),
}

impl Outlook {
    fn of(func: &Function, piece: &Piece) -> Outlook {
        let Piece { partition, .. } = piece;
        let mut accesses = partition.slices.iter().filter(|slice| slice.kind != Kind::Marker);
        match (piece.obstacle(func), accesses.clone().find(|slice| slice.kind == Kind::Merge)) {
            (Some(obstacle), _) => Outlook::InMemory(obstacle.user),
            (_, Some(merge)) => Outlook::Merged(merge.user),
            _ if accesses.all(|slice| partition.part(slice) == (0..partition.size())) => {
                Outlook::Whole
            }
            _ => Outlook::Parts,
        }
    }
}

fn tell_type(func: &Function, piece: &Piece) -> Sentence {
    let because = match piece.basis {
        Basis::Agreed => "every load and store of all those bytes has that type",
        Basis::Declared => "the slot is declared with that type there",
        Basis::Lanes => "each access takes whole lanes of that vector",
        Basis::Size => "the accesses agree on no type, and this one has the right size",
    };
    let outlook: Mention = match (Outlook::of(func, piece), piece.form) {
        (Outlook::Whole, _) => "Each access takes all of it, so it can be promoted.".into(),
        (Outlook::Parts, Form::Vector) => {
            "An access to a part of it will insert or extract lanes, so it can be promoted.".into()
        }
        (Outlook::Parts, _) => {
            "An access to a part of it will use shifts and masks, so it can be promoted.".into()
        }
        (Outlook::Merged(merge), _) => {
            say!("It can be promoted only if {merge} can be removed.", merge).into()
        }
        (Outlook::InMemory(access), _) => say!(
            "It cannot be promoted yet, because this step cannot turn {access} into a plain load \
             or store of that type.",
            access
        )
        .into(),
    };
    say!(
        "Give {bytes} the type {ty}, because {because}. {outlook}",
        bytes = piece.partition.bytes(),
        ty = piece.ty,
        because,
        outlook
    )
}
