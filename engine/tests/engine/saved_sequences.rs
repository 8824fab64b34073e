//! Sequences that are saved, read back and taken further.

use nimatron::{Budget, Error, Rules, Sequence, SequenceRun, rulesets, sequence};
use rand::RngExt;

use crate::{position, rng};

fn computed(rules: &str, upto: u64) -> Sequence {
    sequence(&rules.parse().unwrap(), upto, &Budget::default()).unwrap()
}

fn finish(start: &Sequence, upto: u64, budget: &Budget) -> Result<Sequence, Error> {
    let mut run = SequenceRun::new(start, upto, budget)?;
    while !run.is_done() {
        run.advance()?;
    }
    run.so_far()
}

fn assert_resumes(rules: &str, saved: u64, upto: u64) {
    let start = Sequence::from_bytes(&computed(rules, saved).to_bytes().unwrap()).unwrap();
    let (resumed, whole) = (finish(&start, upto, &Budget::default()).unwrap(), computed(rules, upto));
    assert!(resumed.iter().eq(whole.iter()), "{rules} from {saved} to {upto}");
    assert_eq!(resumed.to_string(), whole.to_string(), "from {saved}");
}

#[test]
fn a_resumed_sequence_equals_one_computed_at_once() {
    let games = "octal(0.16) octal(0.127) octal(0.376) octal(0.007) octal(0.106) octal(4.7) officers grundy squares \
                 subtraction(1-300) subtraction(2,5,70,1000) subtraction(2,5,9-10020) subtraction(3-10004)";
    for rules in games.split_whitespace() {
        for saved in [0, 1, 63, 64, 999, 4321, 20_000] {
            assert_resumes(rules, saved, 24_000);
        }
    }
    let games = "take-and-break(0.3F) take-and-break(C.0008) take-and-break(8.0) take-and-break(0.3003330[3]) \
                 take-and-break(0.[70]) take-and-break(C.8[16]) turning(3) turning(1,4) turning(1-5)";
    for rules in games.split_whitespace() {
        for saved in [0, 1, 2, 5, 31, 32, 100, 149] {
            assert_resumes(rules, saved, 150);
        }
    }
    assert_resumes("turning(1-30)", 7, 29);
    let examples = rulesets().map(|ruleset| position(ruleset.example).components()[0].rules().clone());
    for rules in examples.filter(Rules::has_sequence) {
        for (saved, upto) in [(0, 0), (20, 300), (300, 20)] {
            assert_resumes(&rules.to_string(), saved, upto);
        }
    }
}

#[test]
fn resuming_is_charged_for_the_new_heaps_alone() {
    let budget = Budget::default().with_work(400_000);
    let too_much = |result| matches!(result, Err(Error::BudgetExceeded { .. }));
    assert!(too_much(finish(&computed("officers", 0), 101_000, &budget)));
    assert!(finish(&computed("officers", 100_000), 101_000, &budget).is_ok());
}

#[test]
fn a_run_that_is_stopped_keeps_what_it_computed_and_the_next_goes_further() {
    let budget = Budget::default().with_work(20_000);
    for rules in ["grundy", "take-and-break(0.3F)", "turning(1-4)"] {
        let mut known = computed(rules, 0);
        for _ in 0..3 {
            let mut run = SequenceRun::new(&known, 1_000_000, &budget).unwrap();
            while run.advance().is_ok() {}
            assert!(run.reached() > known.upto() && !run.is_done(), "{rules}");
            known = run.so_far().unwrap();
        }
        assert!(known.iter().eq(computed(rules, known.upto()).iter()), "{rules}");
    }
}

#[test]
fn any_changed_or_missing_byte_is_refused() {
    let file = computed("kayles", 200).to_bytes().unwrap();
    let refused = |bytes: &[u8]| matches!(Sequence::from_bytes(bytes), Err(Error::InvalidArgument(_)));
    assert!(!refused(&file) && refused(&[&file[..], b"\n"].concat()));
    for at in 0..file.len() {
        assert!(refused(&file[..at]), "cut at {at}");
        for bit in 0..8 {
            let mut changed = file.clone();
            changed[at] ^= 1 << bit;
            assert!(refused(&changed), "bit {bit} of byte {at}");
        }
    }
}

#[test]
fn wrong_values_under_a_right_checksum_are_refused_and_reach_no_other_answer() {
    let rng = &mut rng(1);
    for rules in ["officers", "squares", "octal(0.16)", "nim", "subtraction(2,5,9-10020)"] {
        let right = computed(rules, 3000);
        for (from, bound) in [(0, 2), (1000, 1), (1000, 200), (2000, 65_536), (3000, 60_000)] {
            let value = |heap| {
                if heap < from { right.get(heap as u64).unwrap() as u32 } else { rng.random_range(0..bound) }
            };
            let wrong = Sequence::from_values(right.rules(), (0..3001usize).map(value)).unwrap();
            assert!(Sequence::from_bytes(&wrong.to_bytes().unwrap()).is_err(), "{rules} from {from}");
            drop(finish(&wrong, 4000, &Budget::default()));
        }
        assert!(computed(rules, 4000).iter().eq(finish(&right, 4000, &Budget::default()).unwrap().iter()));
    }
}

#[test]
fn saved_values_at_the_edge_of_a_table_are_refused() {
    for rules in ["officers", "grundy", "squares", "octal(0.007)"] {
        let right = computed(rules, 300);
        for (least, most) in [(255, 255), (1 << 15, 65_535), (65_535, 65_535)] {
            let rng = &mut rng(2);
            let value = |heap: u32| {
                right.get(heap.into()).map_or(rng.random_range(least..=most), |value| value as u32)
            };
            let values = (0..30_001).map(value);
            let file = Sequence::from_values(right.rules(), values).unwrap().to_bytes().unwrap();
            assert!(Sequence::from_bytes(&file).is_err(), "{rules} from {least}");
        }
    }
}

#[test]
fn a_file_that_is_too_slow_to_check_whole_is_checked_as_far_as_the_steps_allow() {
    let right = computed("turning(1-9)", 9);
    let values = (0..300u32).map(|head| right.get(head.into()).map_or(head, |value| value as u32));
    let wrong = Sequence::from_values(right.rules(), values).unwrap();
    assert!(matches!(Sequence::from_bytes(&wrong.to_bytes().unwrap()), Err(Error::InvalidArgument(_))));
}
