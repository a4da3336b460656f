//! Numbers that start on a cache line. A vector load or store that straddles two lines costs twice as much.

const LINE_BYTES: usize = 64;

#[derive(Default)]
pub(crate) struct Aligned<T> {
    padded: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub fn zeroed(length: usize) -> Self {
        let line = LINE_BYTES / size_of::<T>();
        let mut padded = vec![T::default(); length + line];
        let start = padded.as_ptr().align_offset(LINE_BYTES).min(line);
        padded.truncate(start + length);
        Self { padded, start }
    }

    /// The numbers as rows of `W`.
    #[inline(always)]
    pub fn rows<const W: usize>(&self) -> &[[T; W]] {
        self.as_chunks().0
    }

    #[inline(always)]
    pub fn rows_mut<const W: usize>(&mut self) -> &mut [[T; W]] {
        self.as_chunks_mut().0
    }
}

impl<T> std::ops::Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.padded[self.start..]
    }
}

impl<T> std::ops::DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.padded[self.start..]
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}
