//! Fuzz targets for the engine and the server. `README.md` says what each holds them to, and how to run it.

pub mod driver;
mod moves;
mod notation;
mod promises;
mod records;
mod requests;
mod sequences;

/// libFuzzer's own mutation: of a buffer, the size of the input in it, and the most that it may become.
pub type MutateBytes = fn(&mut [u8], usize, usize) -> usize;

/// Changes an input as a whole, from a seed. None leaves it to libFuzzer.
type Mutate = fn(&[u8], u64, MutateBytes) -> Option<Vec<u8>>;

struct Target {
    name: &'static str,
    /// Panics if a promise is broken. True if the product accepted the whole input.
    check: fn(&[u8]) -> bool,
    seeds: fn() -> Vec<Vec<u8>>,
    /// libFuzzer's dictionary.
    words: fn() -> Vec<String>,
    mutate: Option<Mutate>,
}

const TARGETS: [Target; 6] =
    [notation::TARGET, moves::TARGET, records::TARGET, sequences::TARGET, requests::JSON, requests::PROTOBUF];

/// One test, since the bound on memory counts every thread.
#[test]
fn every_seed_is_accepted_and_keeps_the_promises_when_it_is_cut_short_or_mutated() {
    for Target { name, check, seeds, words, mutate } in TARGETS {
        assert!(!seeds().is_empty() && !words().is_empty(), "{name}");
        for (seed, number) in seeds().iter().zip(0..) {
            assert!(check(seed), "{name} refused {}", seed.escape_ascii());
            check(&seed[..seed.len() / 2]);
            if let Some(mutated) = mutate.and_then(|mutate| mutate(seed, number, |_, size, _| size)) {
                check(&mutated);
            }
        }
    }
}
