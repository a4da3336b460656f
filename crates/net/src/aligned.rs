//! Numbers that start on a cache line. A vector load or store that straddles two lines costs twice as much.

use std::ops::{Deref, DerefMut};

use ndarray::{Array1, Array2, ArrayViewMut2, s};

const LINE_BYTES: usize = 64;

/// For the integer kernel.
pub(crate) type Aligned<T> = aligned_vec::AVec<T, aligned_vec::ConstAlign<LINE_BYTES>>;

pub(crate) fn zeros<T: Copy + Default>(length: usize) -> Aligned<T> {
    Aligned::from_slice(LINE_BYTES, &vec![T::default(); length])
}

/// A matrix of floats. As a slice it is its rows end to end, which is how the loops of [`rows`](crate::rows) take it.
#[derive(Debug, PartialEq)]
pub(crate) struct Matrix(Array2<f32>);

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        const SPARE: usize = LINE_BYTES / size_of::<f32>();
        let room = Array1::<f32>::zeros(rows * columns + SPARE);
        let first = room.as_ptr().align_offset(LINE_BYTES).min(SPARE);
        let numbers = room.slice_move(s![first..first + rows * columns]);
        Self(numbers.into_shape_with_order((rows, columns)).expect("the numbers are contiguous"))
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.0.ncols()
    }

    #[cfg(test)]
    pub fn view(&self) -> ndarray::ArrayView2<'_, f32> {
        self.0.view()
    }

    pub fn view_mut(&mut self) -> ArrayViewMut2<'_, f32> {
        self.0.view_mut()
    }
}

/// ndarray's own copy would start anywhere.
impl Clone for Matrix {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.0.nrows(), self.0.ncols());
        copy.copy_from_slice(self);
        copy
    }
}

impl Deref for Matrix {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        self.0.as_slice().expect("a matrix is in row-major order")
    }
}

impl DerefMut for Matrix {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        self.0.as_slice_mut().expect("a matrix is in row-major order")
    }
}

#[test]
fn a_matrix_and_its_copy_start_on_a_cache_line() {
    for matrix in (1..20).map(|rows| Matrix::zeros(rows, 3)) {
        assert_eq!([&matrix, &matrix.clone()].map(|matrix| matrix.as_ptr() as usize % LINE_BYTES), [0, 0]);
    }
}
