//! Whether a partition can be one vector, of which each access takes whole lanes.

use phiscope_ir::{CompoundType, Context, Type};

use super::partitions::Partition;
use super::slices::{Kind, Slice};
use super::types::{can_convert, int_of};
use super::without_repeats;

/// The code generator takes no longer vector.
const MAX_LANES: u32 = u16::MAX as u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Vector {
    pub len: u32,
    pub element: Type,
}

impl Vector {
    pub fn of(context: &Context, ty: Type) -> Option<Vector> {
        match *context.compound(ty)? {
            CompoundType::Vector { len, element, scalable: false } => Some(Vector { len, element }),
            _ => None,
        }
    }

    pub fn ty(self, context: &Context) -> Type {
        let Vector { len, element } = self;
        context.intern_type(CompoundType::Vector { len, element, scalable: false })
    }

    pub fn lane_bits(self, context: &Context) -> u64 {
        context.bit_size(self.element).unwrap_or(0)
    }

    fn bits(self, context: &Context) -> u64 {
        self.lane_bits(context) * u64::from(self.len)
    }

    /// The type of `count` of its lanes.
    pub fn part(self, context: &Context, count: u32) -> Type {
        if count == 1 { self.element } else { Vector { len: count, ..self }.ty(context) }
    }
}

/// The candidates are the vectors as which all of `partition` is accessed, and those of the same
/// size whose lanes have the type of some other access.
pub fn vector_for(context: &Context, partition: &Partition) -> Option<Vector> {
    let (mut whole, mut types, mut inner_pointers) = (Vec::new(), Vec::new(), Vec::new());
    for slice in partition.own_slices() {
        let (Kind::Load(ty) | Kind::Store(ty)) = slice.kind else { continue };
        let is_whole = (slice.begin, slice.end) == (partition.begin, partition.end);
        whole.extend(Vector::of(context, ty).filter(|_| is_whole));
        let is_inner_pointer = context.scalar_type(ty).is_ptr() && !is_whole;
        (if is_inner_pointer { &mut inner_pointers } else { &mut types }).push(ty);
    }
    let whole = without_repeats(whole);
    let bits = whole.first()?.bits(context);
    if whole.iter().any(|vector| vector.bits(context) != bits) {
        return None;
    }
    let with_lanes_of = |types: Vec<Type>| {
        without_repeats(types).into_iter().filter_map(|element| {
            let size = context.bit_size(element).filter(|_| !context.is_vector(element))?;
            let is_new = whole.iter().any(|vector| vector.lane_bits(context) != size);
            let len = u32::try_from(bits / size).ok()?;
            (is_new && size < bits && bits.is_multiple_of(size)).then_some(Vector { len, element })
        })
    };
    let first = whole.iter().copied().chain(with_lanes_of(types)).collect();
    choose(context, partition, first)
        .or_else(|| choose(context, partition, with_lanes_of(inner_pointers).collect()))
}

fn choose(context: &Context, partition: &Partition, candidates: Vec<Vector>) -> Option<Vector> {
    let mut candidates = without_repeats(candidates);
    if candidates.iter().any(|vector| vector.element.is_ptr()) {
        candidates.retain(|vector| vector.element.is_ptr());
        (candidates.len() == 1).then_some(())?;
    } else if candidates.len() > 1 {
        // Where the accesses disagree about the lanes, those are plain bits, and as wide as can be.
        for vector in &mut candidates {
            vector.element = Type::Int(vector.lane_bits(context) as u32);
        }
        candidates.sort_by_key(|vector| vector.len);
    }
    candidates.into_iter().find(|&vector| {
        let takes_lanes = |slice| takes_whole_lanes(context, partition, slice, vector);
        vector.len <= MAX_LANES
            && vector.lane_bits(context).is_multiple_of(8)
            && partition.slices.iter().all(takes_lanes)
    })
}

fn takes_whole_lanes(
    context: &Context,
    partition: &Partition,
    slice: &Slice,
    vector: Vector,
) -> bool {
    let (part, lane) = (partition.part(slice), vector.lane_bits(context) / 8);
    let is_on_lanes = part.start.is_multiple_of(lane)
        && part.end.is_multiple_of(lane)
        && part.end / lane <= vector.len.into();
    let size = part.end - part.start;
    is_on_lanes
        && !slice.is_volatile
        && match slice.kind {
            Kind::Marker => true,
            Kind::Merge => false,
            Kind::Fill | Kind::Copy => slice.is_splittable,
            Kind::Load(ty) | Kind::Store(ty) => {
                let accessed = if partition.splits(slice) { int_of(size) } else { ty };
                can_convert(context, vector.part(context, (size / lane) as u32), accessed)
            }
        }
}
