//! An input is a saved sequence. It is tried as it is and with its checksum repaired, and its rules are
//! computed, saved and loaded.

use nimatron::{Budget, Error, Position, Rules, Sequence, SequenceRun, sequence};

use crate::{
    Target, notation,
    promises::{assert_is_a_sentence, within_budget},
};

pub const TARGET: Target = Target { name: "sequences", check, seeds, words: notation::words, mutate: None };

/// How many of the first values a reader computes again.
const CHECKED: u64 = 256;
const MORE_HEAPS: u64 = 70;

fn seeds() -> Vec<Vec<u8>> {
    let rules =
        notation::examples().map(|text| text.parse::<Position>().unwrap().components()[0].rules().clone());
    let long = ["kayles", "officers", "subtraction(2,5,9-10020)"].map(|rules| (rules.parse().unwrap(), 400));
    let all = rules.filter(Rules::has_sequence).map(|rules| (rules, 20)).chain(long);
    all.map(|(rules, upto)| sequence(&rules, upto, &Budget::default()).unwrap().to_bytes().unwrap()).collect()
}

fn check(input: &[u8]) -> bool {
    let Some((body, _)) = input.split_last_chunk::<4>() else { return load(input).is_some() };
    let repaired = with_checksum(body);
    let accepted = load(input).is_some();
    assert!(!accepted || input == repaired, "a wrong checksum was accepted");

    let [format, rules, size, values] = body.splitn(4, |&byte| byte == b'\n').collect::<Vec<_>>()[..] else {
        return load(&repaired).is_some();
    };
    // The count is repaired too, or no value could be added or dropped.
    let width = size.last().map_or(1, |digit| usize::from(digit % 16).max(1));
    let (heaps, values) = (values.len() / width, &values[..values.len() / width * width]);
    let counted = with_checksum(&[format, rules, format!("{heaps} {width}").as_bytes(), values].join(&b'\n'));
    if counted != repaired {
        load(&repaired);
    }
    if let Some(loaded) = load(&counted) {
        let value = |bytes: &[u8]| bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
        assert!(loaded.iter().eq(values.chunks(width).map(value)), "{loaded} is not what the file holds");
    }
    if let Some(rules) = str::from_utf8(rules).ok().and_then(|rules| rules.parse().ok()) {
        save_and_resume(&rules, heaps as u64);
    }
    accepted
}

fn with_checksum(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

fn load(file: &[u8]) -> Option<Sequence> {
    let loaded = match Sequence::from_bytes(file) {
        Ok(loaded) => loaded,
        Err(Error::InvalidArgument(why)) => {
            assert_is_a_sentence(&why);
            return None;
        }
        Err(error) => panic!("{error:?}"),
    };
    let first = |upto| within_budget(|budget| sequence(loaded.rules(), loaded.upto().min(upto), budget));
    if let Some(first) = first(CHECKED).or_else(|| first(CHECKED / 32)) {
        assert!(first.iter().zip(loaded.iter()).all(|(right, saved)| right == saved), "{loaded} is wrong");
    }
    // Its middle is taken on trust, so a run from it may be refused, but must keep it.
    if let Some(Ok(longer)) = within_budget(|budget| Ok(resumed(&loaded, budget))) {
        assert!(longer.iter().zip(loaded.iter()).all(|(kept, saved)| kept == saved), "{loaded} was changed");
    }
    Some(loaded)
}

fn resumed(start: &Sequence, budget: &Budget) -> Result<Sequence, Error> {
    let mut run = SequenceRun::new(start, start.upto() + MORE_HEAPS, budget)?;
    while !run.is_done() {
        run.advance()?;
    }
    run.so_far()
}

fn save_and_resume(rules: &Rules, upto: u64) {
    // Rules without a sequence are refused, and so are values that do not fit one.
    let computed = |upto| within_budget(|budget| Ok(sequence(rules, upto, budget).ok())).flatten();
    let Some(saved) = computed(upto) else { return };
    let loaded = Sequence::from_bytes(&saved.to_bytes().unwrap()).unwrap();
    assert_same(&loaded, &saved);
    if let Some(whole) = computed(upto + MORE_HEAPS)
        && let Some(longer) = within_budget(|budget| resumed(&loaded, budget))
    {
        assert_same(&longer, &whole);
    }
}

#[track_caller]
fn assert_same(left: &Sequence, right: &Sequence) {
    let whole =
        |of: &Sequence| (of.rules().clone(), of.period(), of.largest(), of.iter().collect::<Vec<_>>());
    assert_eq!(whole(left), whole(right));
}
