//! Numbers that start on a cache line. A vector load or store that straddles two lines costs twice as much.

const LINE_BYTES: usize = 64;

pub(crate) type Aligned<T> = aligned_vec::AVec<T, aligned_vec::ConstAlign<LINE_BYTES>>;

pub(crate) fn copied<T: Copy>(numbers: &[T]) -> Aligned<T> {
    Aligned::from_slice(LINE_BYTES, numbers)
}

pub(crate) fn zeros<T: Copy + Default>(length: usize) -> Aligned<T> {
    copied(&vec![T::default(); length])
}
