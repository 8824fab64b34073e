//! A pickled sequence holds the rules, the bytes in a value, the values in little-endian order, and a checksum.

use nimatron::{Sequence, Values};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::custom::{read_rules, rules_object};
use crate::errors::{Kind, Result};

pub fn reduce<'py>(py: Python<'py>, sequence: &Sequence) -> PyResult<Bound<'py, PyTuple>> {
    let (width, data) = match sequence.values() {
        Values::U16(values) => (2, pack(py, values, u16::to_le_bytes)?),
        Values::U32(values) => (4, pack(py, values, u32::to_le_bytes)?),
    };
    let restore = py.get_type::<super::Sequence>().getattr("_restore")?;
    let checksum = checksum(&sequence.rules().to_string(), width, &data)?;
    (restore, (rules_object(py, sequence.rules())?, width, data, checksum)).into_pyobject(py)
}

pub fn restore(
    rules: &Bound<'_, PyAny>,
    width: usize,
    data: &Bound<'_, PyBytes>,
    expected: u32,
) -> Result<Sequence> {
    if checksum(&rules.to_string(), width, data)? != expected || !matches!(width, 2 | 4) {
        let why = format!("the pickled sequence of {rules} is damaged: compute it again");
        return Err(Kind::InvalidArgument.error(why).into());
    }
    let (rules, bytes) = (read_rules(rules)?, data.as_bytes());
    let restored = data.py().detach(|| match width {
        2 => Sequence::from_values(
            &rules,
            bytes.as_chunks().0.iter().map(|&two| u16::from_le_bytes(two).into()),
        ),
        _ => Sequence::from_values(&rules, bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)),
    });
    Ok(restored?)
}

fn pack<'py, T: Copy, const WIDTH: usize>(
    py: Python<'py>,
    values: &[T],
    bytes_of: impl Fn(T) -> [u8; WIDTH],
) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, WIDTH * values.len(), |bytes| {
        bytes.as_chunks_mut().0.iter_mut().zip(values).for_each(|(slot, &value)| *slot = bytes_of(value));
        Ok(())
    })
}

fn checksum(rules: &str, width: usize, data: &Bound<'_, PyBytes>) -> PyResult<u32> {
    let crc32 = data.py().import("binascii")?.getattr("crc32")?;
    let heading = crc32.call1((format!("{rules} {width}").as_bytes(),))?;
    crc32.call1((data, heading))?.extract()
}
