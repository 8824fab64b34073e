//! Times one Grundy sequence from scratch, and prints a line of JSON for `benches/sequences.py`.
//!
//!     cargo run --release -p nimatron --example sequence -- "octal(0.16)" 510000

use std::error::Error;
use std::time::Instant;

use nimatron::{Budget, Rules, sequence};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [rules, upto] = &arguments[..] else { return Err("usage: sequence RULES UPTO".into()) };
    let (rules, upto): (Rules, u64) = (rules.parse()?, upto.parse()?);
    let budget = Budget::default().with_work(u64::MAX).with_memory(u64::MAX);

    let (memory_before, start) = (peak_memory(), Instant::now());
    let sequence = sequence(&rules, upto, &budget)?;
    let seconds = start.elapsed().as_secs_f64();
    let bytes = peak_memory().zip(memory_before).map(|(after, before)| after.saturating_sub(before));

    // The checksum that the peer prints: Fletcher's, modulo 2^16.
    let values = (0..=upto).filter_map(|heap| sequence.get(heap));
    let (sum, sums) =
        values.fold((0, 0), |(sum, sums), value| ((sum + value) % 65_536, (sums + sum + value) % 65_536));
    let json = |number: Option<u64>| number.map_or("null".into(), |number| number.to_string());
    println!(
        r#"{{"seconds": {seconds}, "bytes": {}, "checksum": {}, "period": {}, "preperiod": {}}}"#,
        json(bytes),
        (sums << 16) | sum,
        json(sequence.period().map(|proved| proved.period)),
        json(sequence.period().map(|proved| proved.preperiod)),
    );
    Ok(())
}

/// The most memory that this process has held apart from its code, in bytes, where Linux tells.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = |name| {
        let line = status.lines().find_map(|line| line.strip_prefix(name))?;
        line.trim_end_matches("kB").trim().parse::<u64>().ok()
    };
    Some(kibibytes("VmHWM:")?.saturating_sub(kibibytes("RssFile:")?) * 1024)
}
