//! A run's curves as TensorBoard event files.
//!
//! Each measurement has a file of its own. TensorBoard reads a folder's files in the order of their names and never
//! rereads one, so it follows a run that is going on or has been resumed.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use parlour_core::Result;
use parlour_storage::files;
use prost::Message;

use crate::measure::Measurement;

// The fields that scalars need, numbered as in TensorBoard's event.proto and summary.proto.

#[derive(Message)]
struct Event {
    #[prost(double, tag = 1)]
    wall_time: f64,
    #[prost(uint64, tag = 2)]
    step: u64,
    #[prost(string, optional, tag = 3)]
    file_version: Option<String>,
    #[prost(message, optional, tag = 5)]
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = 1)]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = 1)]
    tag: String,
    /// Optional, as 0 would otherwise be left out and the value would be no scalar.
    #[prost(float, optional, tag = 2)]
    value: Option<f32>,
}

/// Writes the files that `folder` lacks, for a run that has lasted `seconds`.
pub(crate) fn write(folder: &Path, measurements: &[Measurement], seconds: f64) -> Result<()> {
    let began = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() - seconds;
    for together in measurements.chunk_by(|a, b| a.totals.games == b.totals.games) {
        let totals = together[0].totals;
        let path = folder.join(format!("events.out.tfevents.{:012}.parlour", totals.games));
        if !path.exists() {
            files::write(&path, event_file(together, began + totals.seconds))?;
        }
    }
    Ok(())
}

fn event_file(together: &[Measurement], wall_time: f64) -> Vec<u8> {
    let (totals, mut values) = (together[0].totals, Vec::new());
    let mut add = |tag: String, value: f32| values.push(Scalar { tag, value: Some(value) });
    for Measurement { opponent, score, score_ci: [low, high], points, .. } in together {
        if let Some(points) = points {
            add(format!("points/{opponent}"), points.value as f32);
        }
        for (name, value) in [("score", score), ("score_low", low), ("score_high", high)] {
            add(format!("{name}/{opponent}"), *value as f32);
        }
    }
    // There are no losses before the first step.
    if totals.losses != Default::default() {
        add("loss/value".into(), totals.losses.value);
        add("loss/policy".into(), totals.losses.policy);
    }
    add("work/sims".into(), totals.sims as f32);
    add("work/samples".into(), totals.samples as f32);
    add("work/cpu_seconds".into(), totals.cpu_seconds as f32);
    let version = Event { wall_time, file_version: Some("brain.Event:2".into()), ..Event::default() };
    let scalars =
        Event { wall_time, step: totals.games, file_version: None, summary: Some(Summary { values }) };
    [record(&version), record(&scalars)].concat()
}

/// A TFRecord: the length and the data, each followed by its checksum.
fn record(event: &Event) -> Vec<u8> {
    let checksum = |bytes| crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes();
    let data = event.encode_to_vec();
    let length = (data.len() as u64).to_le_bytes();
    [&length[..], &checksum(&length), &data, &checksum(&data)].concat()
}

#[test]
fn a_record_has_the_bytes_that_tensorboard_writes() {
    let summary = Some(Summary { values: vec![Scalar { tag: "a".into(), value: Some(0.0) }] });
    let event = Event { wall_time: 1.5, step: 300, file_version: None, summary };
    assert_eq!(
        record(&event),
        [
            24, 0, 0, 0, 0, 0, 0, 0, 163, 127, 75, 34, 9, 0, 0, 0, 0, 0, 0, 248, 63, 16, 172, 2, 42, 10, 10,
            8, 10, 1, 97, 21, 0, 0, 0, 0, 68, 172, 80, 26
        ]
    );
}
