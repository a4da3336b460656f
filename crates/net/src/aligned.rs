//! Numbers that start on a cache line. A vector load or store that straddles two lines costs twice as much.

const LINE_BYTES: usize = 64;

pub(crate) type Aligned<T> = aligned_vec::AVec<T, aligned_vec::ConstAlign<LINE_BYTES>>;

pub(crate) fn zeros<T: Copy + Default>(length: usize) -> Aligned<T> {
    aligned_vec::AVec::from_slice(LINE_BYTES, &vec![T::default(); length])
}
