//! Finds an id in a list that may be long, such as the entries of a phi under a wide switch.

/// A test of this many items with no early exit compiles to a few vector instructions.
const STRIDE: usize = 32;

fn holds<Id: Copy + Eq>(items: &[Id; STRIDE], wanted: Id) -> bool {
    items.iter().fold(false, |found, &item| found | (item == wanted))
}

pub(crate) fn first_index<Id: Copy + Eq>(items: &[Id], wanted: Id) -> Option<usize> {
    let strides = items.as_chunks().0.iter();
    let skipped = strides.take_while(|stride| !holds(stride, wanted)).count() * STRIDE;
    items[skipped..].iter().position(|&item| item == wanted).map(|index| skipped + index)
}

pub(crate) fn last_index<Id: Copy + Eq>(items: &[Id], wanted: Id) -> Option<usize> {
    let strides = items.as_rchunks().1.iter().rev();
    let skipped = strides.take_while(|stride| !holds(stride, wanted)).count() * STRIDE;
    items[..items.len() - skipped].iter().rposition(|&item| item == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search() {
        for length in 0..4 * STRIDE {
            let items: Vec<usize> = (0..length).map(|index| index % 70).collect();
            for wanted in 0..=70 {
                assert_eq!(first_index(&items, wanted), items.iter().position(|&it| it == wanted));
                assert_eq!(last_index(&items, wanted), items.iter().rposition(|&it| it == wanted));
            }
        }
    }
}
