//! Saving sequences, and long runs that save as they go. `nimatron._saving` does the reading and writing.

use std::time::{Duration, Instant};

use nimatron::{Budget, Rules, Sequence, SequenceRun};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::{Kind, Result};

/// A run computes for at least this many times as long as it saves.
const WORK_PER_SAVE: u32 = 20;

pub fn files(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("nimatron._saving")
}

pub fn save(sequence: &Sequence, path: &Bound<'_, PyAny>) -> Result<()> {
    let py = path.py();
    let bytes = PyBytes::new(py, &py.detach(|| sequence.to_bytes())?);
    Ok(files(py)?.call_method1("replace", (path, [bytes])).map(drop)?)
}

pub fn load(path: &Bound<'_, PyAny>) -> Result<Sequence> {
    let contents = files(path.py())?.call_method1("read", (path,))?;
    let bytes: &[u8] = contents.extract().map_err(PyErr::from)?;
    let read = path.py().detach(|| Sequence::from_bytes(bytes));
    Ok(read.map_err(|why| Kind::InvalidArgument.error(format!("cannot read {path}: {why}")))?)
}

/// Computes heaps `0..=upto`, going on from the file at `path` if there is one. The file is brought up to
/// date now and then, and when the run ends for any reason.
pub fn resume(rules: &Rules, upto: u64, path: &Bound<'_, PyAny>, budget: &Budget) -> Result<Sequence> {
    let py = path.py();
    if rules.is_custom() {
        let why = "a file names its game in notation, and a game of your own has none: pickle its sequence";
        return Err(Kind::InvalidArgument.error(why).into());
    }
    let exists = files(py)?.call_method1("exists", (path,))?.is_truthy()?;
    let start = if exists { load(path)? } else { nimatron::sequence(rules, 0, budget)? };
    if start.rules() != rules {
        let why = format!(
            "{path} holds a sequence of {:.80}, not of {:.80}",
            start.rules().to_string(),
            rules.to_string()
        );
        return Err(Kind::InvalidArgument.error(why).into());
    }
    let (mut saved, mut run) = (start.upto(), SequenceRun::new(&start, upto, budget)?);
    if !exists {
        // A place that cannot be written to should fail before the work, not after it.
        save(&start, path)?;
    }
    drop(start);
    let least = Duration::from_secs_f64(files(py)?.getattr("SECONDS_BETWEEN_SAVES")?.extract()?);
    let mut interval = least;
    loop {
        let (advanced, so_far) = py.detach(|| {
            let (due, mut advanced) = (Instant::now() + interval, run.advance());
            while advanced.is_ok() && !run.is_done() && Instant::now() < due {
                advanced = run.advance();
            }
            (advanced, run.so_far())
        });
        let (so_far, saving) = (so_far?, Instant::now());
        if so_far.upto() > saved {
            save(&so_far, path)?;
            saved = so_far.upto();
        }
        advanced?;
        if run.is_done() {
            return Ok(so_far);
        }
        interval = least.max(saving.elapsed() * WORK_PER_SAVE);
    }
}
