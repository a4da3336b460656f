//! The weights file: safetensors, with one key of metadata. docs/formats.md describes it.

use std::collections::HashMap;

use half::f16;
use parlour_core::{Error, Result, text};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::net::{LARGEST_WEIGHT, are_sound};
use crate::quantised::{ONE, to_integer};
use crate::weights::{Tensor, Weights};
use crate::{Net, Origin, Phases, Shape};

/// The most bytes in a weights file.
pub const LARGEST_FILE: u64 = 64 << 20;
/// An earlier file differs only in what it never has: afterstates before format 4, phases before 3 and layers before 2.
const FORMAT: u32 = 4;
/// Several keys would be written in no fixed order.
const METADATA_KEY: &str = "parlour";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// Of the weights as little-endian 32-bit floats. A file written elsewhere may leave it out.
    crc32: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    phases: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    afterstates: bool,
    #[serde(flatten)]
    origin: Origin,
}

fn little_endian(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

fn checksum(phases: &[Weights]) -> u32 {
    crc32fast::hash(&little_endian(&Vec::from_iter(phases.iter().flat_map(Weights::numbers))))
}

/// The tensors of a net, each with its phase.
fn tensors(phases: usize, layers: usize) -> impl Iterator<Item = (usize, Tensor)> {
    (0..phases).flat_map(move |phase| Tensor::all(layers).map(move |tensor| (phase, tensor)))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("not a whole weights file: {cause}"))
}

impl Net {
    /// The contents of its weights file. Equal nets give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.file(Dtype::F32, little_endian)
    }

    /// A file of half the size, which compresses well. Its weights are rounded as inference rounds most of them, and
    /// those beyond ±2 a little more.
    pub fn to_compact_bytes(&self) -> Vec<u8> {
        let mut rounded = self.clone();
        for number in rounded
            .weights
            .iter_mut()
            .flat_map(|phase| &mut phase.matrices)
            .flat_map(|matrix| matrix.iter_mut())
        {
            *number = f16::from_f32(f32::from(to_integer(*number)) / ONE).to_f32();
        }
        rounded.file(Dtype::F16, |numbers| {
            numbers.iter().flat_map(|&number| f16::from_f32(number).to_le_bytes()).collect()
        })
    }

    fn file(&self, dtype: Dtype, bytes: fn(&[f32]) -> Vec<u8>) -> Vec<u8> {
        let crc32 = Some(checksum(&self.weights));
        let header = Header {
            format: FORMAT,
            crc32,
            phases: self.phases.lists(),
            afterstates: self.shape().has_afterstates(),
            origin: self.origin.clone(),
        };
        let header = serde_json::to_string(&header).expect("a header has only string keys");
        let all = || tensors(self.phases.count(), self.layers());
        let contents: Vec<_> = all().map(|(phase, tensor)| bytes(&self.weights[phase][tensor])).collect();
        let views = all().zip(&contents).map(|((phase, tensor), bytes)| {
            let view = TensorView::new(dtype, self.shape().dimensions(tensor), bytes);
            (tensor.name(phase), view.expect("the weights have the net's shape"))
        });
        safetensors::serialize(views, Some(HashMap::from([(METADATA_KEY.to_owned(), header)])))
            .expect("the tensors are well formed")
    }

    /// Whether `bytes` begin as a weights file does: with a length, and a header in JSON.
    pub fn begins(bytes: &[u8]) -> bool {
        bytes.get(size_of::<u64>()) == Some(&b'{')
    }

    /// Reads the contents of a weights file, or says what is wrong with it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let header = read_header(bytes)?;
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let size =
            |name, axis: usize| find(&file, name).map(|view| view.shape().get(axis).copied().unwrap_or(0));
        let shape = Shape {
            inputs: size("hidden.weight", 0)?,
            hidden: size("hidden.weight", 1)?,
            head: size("head.weight", 0)?,
            move_features: if header.afterstates { 0 } else { size("policy.weight", 0)?.max(1) },
        };
        let layers =
            1 + (1..).take_while(|&layer| file.tensor(&Tensor::Dense(layer).name(0)).is_ok()).count();
        shape.check(layers)?;
        let phases = Phases::parse(&header.phases, shape.inputs).map_err(damaged)?;
        if header.afterstates && phases.count() > 1 {
            return Err(damaged("a net that looks at afterstates has no phases"));
        }
        check_tensors(&file, shape, phases.count(), layers)?;
        let mut weights = vec![Weights::zeros(shape, layers); phases.count()];
        for (phase, tensor) in tensors(phases.count(), layers) {
            read_numbers(&file, &tensor.name(phase), &mut weights[phase][tensor])?;
        }
        if header.crc32.is_some_and(|expected| expected != checksum(&weights)) {
            return Err(damaged("its checksum does not match"));
        }
        Ok(Self { origin: header.origin, phases, weights })
    }
}

fn find<'a>(file: &SafeTensors<'a>, name: &str) -> Result<TensorView<'a>> {
    file.tensor(name).map_err(|_| damaged(format_args!("it has no tensor `{name}`")))
}

/// Refuses a file that lacks a tensor, has one too many or has one of the wrong shape, before memory is taken for them.
fn check_tensors(file: &SafeTensors<'_>, shape: Shape, phases: usize, layers: usize) -> Result<()> {
    let known: Vec<_> = tensors(phases, layers).map(|(phase, tensor)| tensor.name(phase)).collect();
    if let Some(name) = file.names().into_iter().filter(|name| !known.iter().any(|known| known == name)).min()
    {
        return Err(Error::failure(format!(
            "a net has no use for the tensor {}; it takes {}, then hidden2, hidden3 and so on in order, and all \
             those again for each of its `phases`",
            text::quote(name),
            known[..8].join(", ")
        )));
    }
    for ((_, tensor), name) in tensors(phases, layers).zip(&known) {
        let (view, wanted) = (find(file, name)?, shape.dimensions(tensor));
        if view.shape() != wanted {
            return Err(damaged(format_args!("`{name}` has the shape {:?}, not {wanted:?}", view.shape())));
        }
    }
    Ok(())
}

fn read_numbers(file: &SafeTensors<'_>, name: &str, numbers: &mut [f32]) -> Result<()> {
    let view = find(file, name)?;
    match view.dtype() {
        Dtype::F32 => {
            for (number, &raw) in numbers.iter_mut().zip(view.data().as_chunks().0) {
                *number = f32::from_le_bytes(raw);
            }
        }
        Dtype::F16 => {
            for (number, &raw) in numbers.iter_mut().zip(view.data().as_chunks().0) {
                *number = f16::from_le_bytes(raw).to_f32();
            }
        }
        other => return Err(Error::failure(format!("`{name}` holds {other:?}, not F32 or F16"))),
    }
    if !are_sound(numbers) {
        return Err(Error::failure(format!("`{name}` holds a NaN, or a weight beyond ±{LARGEST_WEIGHT}")));
    }
    Ok(())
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
        1..=FORMAT => serde_json::from_str(header).map_err(damaged),
        other => Err(Error::failure(format!(
            "the weights have format {other}, and this parlour reads formats 1 to {FORMAT}"
        ))),
    }
}

#[cfg(test)]
#[path = "file_tests.rs"]
mod tests;
