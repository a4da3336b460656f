//! The weights file: safetensors, with one key of metadata. docs/nets.md describes it.

use std::collections::HashMap;

use half::f16;
use parlour_core::{Error, Result, text};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::net::{LARGEST_WEIGHT, are_sound};
use crate::{Net, Origin, Shape};

/// The most bytes in a weights file.
pub const LARGEST_FILE: u64 = 64 << 20;
const FORMAT: u32 = 1;
/// Several keys would be written in no fixed order.
const METADATA_KEY: &str = "parlour";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// Of the weights as little-endian 32-bit floats. A file written elsewhere may leave it out.
    crc32: Option<u32>,
    #[serde(flatten)]
    origin: Origin,
}

fn little_endian(weights: &[f32]) -> Vec<u8> {
    weights.iter().flat_map(|weight| weight.to_le_bytes()).collect()
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("not a whole weights file: {cause}"))
}

impl Net {
    /// The contents of its weights file. Equal nets give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = little_endian(&self.weights);
        let header =
            Header { format: FORMAT, crc32: Some(crc32fast::hash(&bytes)), origin: self.origin.clone() };
        let header = serde_json::to_string(&header).expect("a header has only string keys");
        let mut rest = bytes.as_slice();
        let tensors = self.shape.tensors().map(|(name, dimensions)| {
            let data = rest.split_off(..4 * dimensions.iter().product::<usize>()).unwrap_or_default();
            (name, TensorView::new(Dtype::F32, dimensions, data).expect("the weights have the net's shape"))
        });
        safetensors::serialize(tensors, Some(HashMap::from([(METADATA_KEY.to_owned(), header)])))
            .expect("the tensors are well formed")
    }

    /// Reads the contents of a weights file, or says what is wrong with it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let header = read_header(bytes)?;
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let tensor = |name| file.tensor(name).map_err(|_| damaged(format_args!("it has no tensor `{name}`")));
        let size = |name, axis: usize| tensor(name).map(|view| view.shape().get(axis).copied().unwrap_or(0));
        let shape = Shape {
            inputs: size("hidden.weight", 0)?,
            hidden: size("hidden.weight", 1)?,
            head: size("head.weight", 0)?,
            move_features: size("policy.weight", 0)?,
        };
        if !shape.is_within_limits() {
            let (hidden, head) = (Shape::MAX_HIDDEN, Shape::MAX_HEAD);
            return Err(Error::failure(format!(
                "{shape:?} is past the limits: 1 to {hidden} hidden, 1 to {head} head"
            )));
        }
        let known = shape.tensors().map(|(name, _)| name);
        if let Some(name) = file.names().into_iter().filter(|name| !known.contains(name)).min() {
            let (name, known) = (text::quote(name), known.join(", "));
            return Err(Error::failure(format!(
                "the net has no use for the tensor {name}; it takes {known}"
            )));
        }
        let mut weights = Vec::new();
        for (name, dimensions) in shape.tensors() {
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
        Ok(Self { origin: header.origin, shape, weights })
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
        FORMAT => serde_json::from_str(header).map_err(damaged),
        other => Err(Error::failure(format!(
            "the weights have format {other}, and this parlour reads format {FORMAT}"
        ))),
    }
}

#[test]
fn a_tensor_that_the_net_has_no_use_for_is_refused_by_name() {
    let (game, rng) = (parlour_core::draughts::Draughts::English, &mut parlour_core::random::stream(0, 0, 0));
    let bytes = Net::random(&game, Shape { inputs: 2, hidden: 2, head: 1, move_features: 2 }, rng).to_bytes();
    let mut tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
    tensors.push(("hidden2.weight".into(), tensors[0].1.clone()));
    let metadata = SafeTensors::read_metadata(&bytes).unwrap().1.metadata().clone();
    let refusal = Net::from_bytes(&safetensors::serialize(tensors, metadata).unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("`hidden2.weight`"), "{refusal}");
}
