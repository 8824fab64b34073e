//! What libFuzzer calls, for the target that `FUZZ_TARGET` names.

use std::{env, fs, path::PathBuf, sync::LazyLock, time::Duration};

use rustix::time::{ClockId, clock_gettime};

use crate::{MutateBytes, TARGETS, Target};

/// Work that charges no budget shows only as time. This is processor time, so a busy machine fails no input.
const LONGEST: Duration = Duration::from_secs(5);

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").expect("fuzz/run names the target");
    let chosen = TARGETS.iter().find(|target| target.name == name);
    chosen.unwrap_or_else(|| panic!("no target is named {name}: fuzz/README.md lists them"))
});

/// Writes the seeds and the dictionary into `FUZZ_FOLDER`.
pub fn prepare() {
    let folder = PathBuf::from(env::var_os("FUZZ_FOLDER").expect("fuzz/run names the folder"));
    let seeds = (CHOSEN.seeds)();
    fs::create_dir_all(folder.join("corpus")).unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(folder.join(format!("corpus/seed-{number}")), seed).unwrap();
    }
    let escaped = |word: &String| word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    let lines: String = (CHOSEN.words)().iter().map(|word| format!("\"{}\"\n", escaped(word))).collect();
    fs::write(folder.join("words"), lines).unwrap();
}

/// Panics if the input breaks a promise, or takes far longer than its budgets allow.
pub fn check(input: &[u8]) {
    let now = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap();
    let started = now();
    (CHOSEN.check)(input);
    let taken = now() - started;
    assert!(taken < LONGEST, "the input took {taken:?}");
}

/// Changes the first `size` bytes of `data`, and gives their new number, which is at most `most`.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32, mutate_bytes: MutateBytes) -> usize {
    match CHOSEN.mutate.and_then(|mutate| mutate(&data[..size], seed.into(), mutate_bytes)) {
        Some(mutated) if mutated.len() <= most => {
            data[..mutated.len()].copy_from_slice(&mutated);
            mutated.len()
        }
        _ => mutate_bytes(data, size, most),
    }
}
