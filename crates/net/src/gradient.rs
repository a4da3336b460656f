//! The gradients of the weights, summed over a batch's chunks in order. Each row is worked out by itself, so threads
//! can share the rows in any way.

use multiversion::multiversion;
use ndarray::Array2;
use parlour_core::ones;

use crate::backprop::{CHUNK, Chunk, Layer};
use crate::rows::{TILE_ROWS, add, add_terms, add_tile, row};
use crate::weights::Tensor;

/// The gradient of a block of whole rows of a tensor, from `first_row` on. In a dense matrix it is at most one tile high.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
pub(crate) fn of_rows(
    chunks: &[Chunk],
    tensor: Tensor,
    first_row: usize,
    block: (usize, usize),
) -> Array2<f32> {
    let length = block.0 * block.1;
    let width = chunks[0].hidden[0].width();
    let mut gradient = vec![0.0; length.max(TILE_ROWS * width)];
    if tensor == Tensor::Hidden && !chunks[0].afterstates.is_empty() {
        for chunk in chunks {
            chunk.scatter(&mut gradient[..length], first_row);
        }
    } else if let Tensor::Hidden | Tensor::Policy = tensor {
        let mut terms = Vec::with_capacity(chunks.len() * CHUNK);
        for (index, gradient) in (first_row..).zip(gradient[..length].chunks_mut(width)) {
            terms.clear();
            for chunk in chunks {
                if tensor == Tensor::Hidden {
                    let gradients = &*chunk.hidden[0].gradients;
                    ones(chunk.input_samples[index])
                        .for_each(|at| terms.push((row(gradients, at as usize, width), 1.0)));
                } else {
                    let units = &*chunk.last_hidden().units;
                    chunk.uses(index).for_each(|(at, factor)| terms.push((row(units, at, width), factor)));
                }
            }
            add_terms(gradient, &terms);
        }
    } else {
        for chunk in chunks {
            add_chunk(&mut gradient, chunk, tensor, first_row);
        }
    }
    gradient.truncate(length);
    Array2::from_shape_vec(block, gradient).expect("the block has that length")
}

#[inline(always)]
fn add_chunk(gradient: &mut [f32], chunk: &Chunk, tensor: Tensor, first_row: usize) {
    let samples = chunk.rows;
    match tensor {
        Tensor::Dense(layer) => {
            add_dense(gradient, samples, [&chunk.hidden[layer - 1], &chunk.hidden[layer]], first_row)
        }
        Tensor::Head => add_dense(gradient, samples, [chunk.last_hidden(), &chunk.head], first_row),
        Tensor::HiddenBias => add_bias(gradient, samples, &chunk.hidden[0]),
        Tensor::DenseBias(layer) => add_bias(gradient, samples, &chunk.hidden[layer]),
        Tensor::HeadBias => add_bias(gradient, samples, &chunk.head),
        Tensor::Value => {
            for (units, factor) in
                chunk.head.units.chunks_exact(chunk.head.width()).zip(&chunk.values[..samples])
            {
                gradient.iter_mut().zip(units).for_each(|(sum, unit)| *sum += factor * unit);
            }
        }
        Tensor::ValueBias => gradient[0] += chunk.values[..samples].iter().sum::<f32>(),
        Tensor::PolicyBias => chunk.all_uses().for_each(|(feature, part)| gradient[feature] += part),
        Tensor::Hidden | Tensor::Policy => unreachable!("sparse rows are summed over all chunks at once"),
    }
}

#[inline(always)]
fn add_dense(gradient: &mut [f32], samples: usize, [below, above]: [&Layer; 2], first_row: usize) {
    let tiles = above.gradients.as_chunks::<TILE_ROWS>().0;
    let factors = (0..samples).map(|at| tiles[(at * above.width() + first_row) / TILE_ROWS]);
    add_tile(gradient, factors, &below.units, below.width());
}

#[inline(always)]
fn add_bias(gradient: &mut [f32], samples: usize, layer: &Layer) {
    for gradients in layer.gradients.chunks_exact(layer.width()).take(samples) {
        add(gradient, gradients);
    }
}

#[cfg(test)]
#[path = "gradient_tests.rs"]
mod tests;

#[cfg(test)]
#[path = "afterstate_tests.rs"]
mod afterstate_tests;
