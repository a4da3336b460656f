//! The weights file: safetensors, with one key of metadata. docs/nets.md describes it.

use std::collections::HashMap;

use half::f16;
use parlour_core::{Error, Result, text};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::net::{LARGEST_WEIGHT, Tensor, are_sound};
use crate::{Net, Origin, Phases, Shape};

/// The most bytes in a weights file.
pub const LARGEST_FILE: u64 = 64 << 20;
/// Format 2 allows further hidden layers and more than 512 inputs, and format 3 allows phases. A net is written in the
/// earliest format that can hold it.
const LATEST_FORMAT: u32 = 3;
/// Several keys would be written in no fixed order.
const METADATA_KEY: &str = "parlour";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// Of the weights as little-endian 32-bit floats. A file written elsewhere may leave it out.
    crc32: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    phases: Vec<String>,
    #[serde(flatten)]
    origin: Origin,
}

fn little_endian(weights: &[f32]) -> Vec<u8> {
    weights.iter().map(|weight| weight.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// The name and place among the weights of every tensor of a net.
fn layout(shape: Shape, layers: usize, phases: usize) -> Vec<(String, Tensor, usize)> {
    let of_phase = |phase: usize| {
        let prefix = if phase == 0 { String::new() } else { format!("phase{}.", phase + 1) };
        let first = phase * shape.weights(layers);
        let place = move |tensor: Tensor| {
            (format!("{prefix}{}", tensor.name()), tensor, first + shape.range(tensor).start)
        };
        shape.tensors(layers).map(place)
    };
    (0..phases).flat_map(of_phase).collect()
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("not a whole weights file: {cause}"))
}

impl Net {
    /// The contents of its weights file. Equal nets give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = little_endian(&self.weights);
        let format = match self.phases.count() {
            1 if self.layers() == 1 && self.shape.inputs <= 512 => 1,
            1 => 2,
            _ => 3,
        };
        let (crc32, phases) = (Some(crc32fast::hash(&bytes)), self.phases.lists());
        let header = Header { format, crc32, phases, origin: self.origin.clone() };
        let header = serde_json::to_string(&header).expect("a header has only string keys");
        let tensors = layout(self.shape, self.layers(), self.phases.count()).into_iter().map(
            |(name, tensor, first)| {
                let bytes = &bytes[4 * first..][..4 * self.shape.size(tensor)];
                let view = TensorView::new(Dtype::F32, self.shape.dimensions(tensor), bytes);
                (name, view.expect("the weights have the net's shape"))
            },
        );
        safetensors::serialize(tensors, Some(HashMap::from([(METADATA_KEY.to_owned(), header)])))
            .expect("the tensors are well formed")
    }

    /// Reads the contents of a weights file, or says what is wrong with it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let header = read_header(bytes)?;
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let tensor =
            |name: &str| file.tensor(name).map_err(|_| damaged(format_args!("it has no tensor `{name}`")));
        let size = |name, axis: usize| tensor(name).map(|view| view.shape().get(axis).copied().unwrap_or(0));
        let shape = Shape {
            inputs: size("hidden.weight", 0)?,
            hidden: size("hidden.weight", 1)?,
            head: size("head.weight", 0)?,
            move_features: size("policy.weight", 0)?,
        };
        let is_present = |&layer: &usize| header.format > 1 && tensor(&Tensor::Dense(layer).name()).is_ok();
        let layers = 1 + (1..).take_while(is_present).count();
        shape.check(layers)?;
        let phases = Phases::parse(if header.format > 2 { &header.phases } else { &[] }, shape.inputs)
            .map_err(damaged)?;
        let layout = layout(shape, layers, phases.count());
        let known: Vec<_> = layout.iter().map(|(name, ..)| name.as_str()).collect();
        if let Some(name) = file.names().into_iter().filter(|name| !known.contains(name)).min() {
            return Err(Error::failure(format!(
                "a net of format {} has no use for the tensor {}; it takes {}, and format 2 adds hidden2, hidden3 and so \
                 on, in order, and format 3 adds phases",
                header.format,
                text::quote(name),
                known[..8].join(", ")
            )));
        }
        let mut weights = Vec::new();
        for (name, dimensions) in layout.iter().map(|(name, tensor, _)| (name, shape.dimensions(*tensor))) {
            let (view, first) = (tensor(name)?, weights.len());
            if view.shape() != dimensions {
                return Err(damaged(format_args!(
                    "`{name}` has the shape {:?}, not {dimensions:?}",
                    view.shape()
                )));
            }
            match view.dtype() {
                Dtype::F32 => {
                    weights.extend(view.data().as_chunks().0.iter().map(|&raw| f32::from_le_bytes(raw)))
                }
                Dtype::F16 => weights
                    .extend(view.data().as_chunks().0.iter().map(|&raw| f16::from_le_bytes(raw).to_f32())),
                other => return Err(Error::failure(format!("`{name}` holds {other:?}, not F32 or F16"))),
            }
            if !are_sound(&weights[first..]) {
                return Err(Error::failure(format!(
                    "`{name}` holds a NaN, or a weight beyond ±{LARGEST_WEIGHT}"
                )));
            }
        }
        if header.crc32.is_some_and(|expected| expected != crc32fast::hash(&little_endian(&weights))) {
            return Err(damaged("its checksum does not match"));
        }
        Ok(Self { origin: header.origin, shape, phases, weights })
    }
}

fn read_header(bytes: &[u8]) -> Result<Header> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let header = metadata.metadata().as_ref().and_then(|keys| keys.get(METADATA_KEY));
    let header = header.ok_or_else(|| damaged(format_args!("it has no `{METADATA_KEY}` metadata")))?;
    match serde_json::from_str::<Versioned>(header).map_err(damaged)?.format {
        1..=LATEST_FORMAT => serde_json::from_str(header).map_err(damaged),
        other => Err(Error::failure(format!(
            "the weights have format {other}, and this parlour reads formats 1 to {LATEST_FORMAT}"
        ))),
    }
}

#[cfg(test)]
#[path = "file_tests.rs"]
mod tests;
