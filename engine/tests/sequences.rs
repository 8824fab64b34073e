//! Grundy sequences against brute force from the rules.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use nimatron::{Budget, Error, MAX_HEAP, Period, Resource, Rules, Sequence, Values, sequence, sequence_page};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const HUGE: u64 = 1_000_000_000_000_000_000;

#[derive(Debug)]
enum Game {
    Octal(Vec<u8>),
    Subtraction(Vec<usize>),
    Grundy,
    Squares,
}

impl Game {
    fn octal(code: &str) -> Self {
        Self::Octal(code.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect())
    }

    fn random_octal(rng: &mut Xoshiro256PlusPlus, places: usize) -> Self {
        let mut digits = vec![if rng.random_ratio(1, 4) { 4 } else { 0 }];
        let zeros = rng.random_range(0.0..0.9);
        digits.extend((1..places).map(|_| if rng.random_bool(zeros) { 0 } else { rng.random_range(0..8) }));
        digits.push(rng.random_range(1..8));
        Self::Octal(digits)
    }

    fn random_subtraction(rng: &mut Xoshiro256PlusPlus, most: usize, largest: usize) -> Self {
        Self::Subtraction((0..rng.random_range(1..=most)).map(|_| rng.random_range(1..=largest)).collect())
    }

    fn rules(&self) -> Rules {
        rules(&match self {
            Self::Octal(digits) => {
                format!("octal({}.{})", digits[0], digits[1..].iter().map(u8::to_string).collect::<String>())
            }
            Self::Subtraction(amounts) => {
                format!(
                    "subtraction({})",
                    amounts.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Grundy => "grundy".into(),
            Self::Squares => "squares".into(),
        })
    }

    /// The value of the heap after those in `values`, by listing every move.
    fn next_value(&self, values: &[u16]) -> u16 {
        let heap = values.len();
        let mut seen = vec![false; 1 << 13];
        let mut see = |value: u16| seen[usize::from(value)] = true;
        match self {
            Self::Octal(digits) => {
                for (digit, rest) in digits.iter().zip((0..=heap).rev()) {
                    if digit & if rest == 0 { 1 } else { 2 } != 0 {
                        see(values[rest]);
                    }
                    if digit & 4 != 0 {
                        (1..=rest / 2).for_each(|part| see(values[part] ^ values[rest - part]));
                    }
                }
            }
            Self::Subtraction(amounts) => {
                amounts
                    .iter()
                    .filter(|&&amount| amount <= heap)
                    .for_each(|amount| see(values[heap - amount]));
            }
            Self::Grundy => (1..heap.div_ceil(2)).for_each(|part| see(values[part] ^ values[heap - part])),
            Self::Squares => (1..=heap.isqrt()).for_each(|root| see(values[heap - root * root])),
        }
        seen.iter().position(|seen| !seen).unwrap() as u16
    }

    /// The least period and preperiod that the values prove, by trying each in turn.
    fn period(&self, values: &[u16]) -> Option<Period> {
        (1..=values.len()).find_map(|period| {
            let start = (period..values.len()).rfind(|&n| values[n] != values[n - period]);
            let preperiod = start.map_or(0, |n| n + 1 - period);
            let needed = match self {
                Self::Octal(digits) => 2 * preperiod.max(1) + 2 * period + digits.len() - 1,
                Self::Subtraction(amounts) => preperiod + period + amounts.iter().max()?,
                Self::Grundy | Self::Squares => return None,
            };
            (needed <= values.len()).then_some(Period { period: period as u64, preperiod: preperiod as u64 })
        })
    }

    /// Checks every `stride`th heap against the heaps below it. With 1 that checks the whole table.
    fn check(&self, upto: usize, stride: usize) -> Sequence {
        let sequence = sequence(&self.rules(), upto as u64, &Budget::default()).unwrap();
        let values = values(&sequence);
        assert_eq!(values.len(), upto + 1);
        for heap in (0..=upto).rev().step_by(stride) {
            assert_eq!(values[heap], self.next_value(&values[..heap]), "heap {heap} of {self:?}");
        }
        assert_eq!(Some(sequence.largest() as u16), values.iter().copied().max(), "{self:?}");
        if stride == 1 {
            assert_eq!(sequence.period(), self.period(values), "{self:?} to {upto}");
        }
        sequence
    }
}

fn rules(text: &str) -> Rules {
    text.parse().unwrap()
}

fn values(sequence: &Sequence) -> &[u16] {
    let Values::U16(values) = sequence.values() else { panic!("tables hold two bytes a heap") };
    values
}

fn period_by(text: &str, upto: u64) -> Option<(u64, u64)> {
    let page = sequence_page(&rules(text), upto, 0..0, &Budget::default()).unwrap();
    page.period.map(|Period { period, preperiod }| (period, preperiod))
}

#[test]
fn every_short_octal_code_matches_brute_force() {
    for code in (0..0o1000).chain(0o4000..0o5000).filter(|code| code % 0o1000 != 0) {
        Game::octal(format!("{code:04o}").trim_end_matches('0')).check(700, 1);
    }
}

#[test]
fn random_octal_codes_of_every_length_match_brute_force() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for (places, upto, games) in [(3, 4_000, 40), (5, 4_000, 40), (12, 2_000, 30), (64, 1_200, 20)] {
        for _ in 0..games {
            Game::random_octal(&mut rng, places).check(upto, 1);
        }
    }
}

#[test]
fn sparse_games_match_brute_force() {
    for code in ["0.16", "0.56", "0.127", "0.354", "0.376", "0.106", "0.156", "0.356", "0.644", "4.045"] {
        Game::octal(code).check(16_000, 1);
    }
    Game::Grundy.check(24_000, 1);
}

#[test]
fn values_above_a_byte_match_brute_force() {
    assert!(Game::octal("0.6").check(150_000, 37).largest() > 255);
    assert!(Game::octal("0.007").check(60_000, 13).largest() > 510);
    assert!(Game::octal("0.364").check(120_000, 101).largest() > 510, "sparse, but too large for a byte");
    assert_eq!(Game::Subtraction((1..=700).collect()).check(1_500, 1).largest(), 700);
}

#[test]
fn games_that_only_take_match_brute_force() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    for (most, largest) in [(4, 12), (6, 100), (3, 3_000), (400, 500), (1_500, 600)] {
        for _ in 0..12 {
            Game::random_subtraction(&mut rng, most, largest).check(2_500, 1);
        }
    }
    Game::Squares.check(20_000, 1);
    assert!(Game::Squares.check(400_000, 101).largest() > 64);
}

#[test]
fn a_period_is_claimed_from_the_first_heap_that_proves_it_cached_or_not() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut proved = 0;
    for index in 0..120 {
        let game = match index % 2 {
            0 => Game::random_octal(&mut rng, 4),
            _ => Game::random_subtraction(&mut rng, 4, 25),
        };
        let claim = |upto: u64| sequence(&game.rules(), upto, &Budget::default()).unwrap().period();
        let rising: Vec<_> = (0..=200).map(claim).collect();
        let long = game.check(600, 1);
        for (upto, claimed) in rising.into_iter().enumerate() {
            assert_eq!(claimed, game.period(&values(&long)[..=upto]), "{game:?} to {upto}");
            assert_eq!(claimed, claim(upto as u64), "{game:?} to {upto}");
        }
        proved += u32::from(claim(200).is_some());
    }
    assert!(proved > 50);
    assert_eq!(period_by("octal(0.4)", 2), None);
}

#[test]
fn long_periods_are_proved_within_the_default_budget() {
    assert_eq!(period_by("octal(0.16)", HUGE), Some((149_459, 105_351)));
    assert_eq!(period_by("octal(0.127)", HUGE), Some((4, 46_578)));
    assert_eq!(period_by("octal(0.376)", HUGE), Some((4, 2_268_248)));
    assert_eq!(period_by("octal(0.354)", HUGE), Some((1_180, 10_061_916)));
    Game::octal("0.16").check(700_000, 3_001);
}

#[test]
fn amounts_above_the_heaps_cost_nothing() {
    let game = format!("subtraction(1, 2, {HUGE})");
    let cheap = Budget::default().with_work(1_000).with_memory(10_000);
    let page = sequence_page(&rules(&game), HUGE - 1, HUGE - 3..MAX_HEAP, &cheap).unwrap();
    assert_eq!((page.values, page.period, page.largest), (vec![1, 2, 0], None, 2));
    assert!(matches!(sequence_page(&rules(&game), HUGE, 0..1, &cheap), Err(Error::BudgetExceeded { .. })));
}

#[test]
fn pages_agree_with_the_whole_sequence() {
    for game in ["kayles", "officers", "squares", "subtraction(2, 7)", "nim", "lasker", "half"].map(rules) {
        for upto in [0, 1, 2, 3, 4, 5, 333] {
            let whole = sequence(&game, upto, &Budget::default()).unwrap();
            assert_eq!((0..=upto).filter_map(|heap| whole.get(heap)).max(), Some(whole.largest()), "{game}");
            for heaps in [0..2, 3..200, 300..u64::MAX, 400..500] {
                let page = sequence_page(&game, upto, heaps.clone(), &Budget::default()).unwrap();
                assert_eq!(
                    page.values,
                    heaps.map_while(|heap| whole.get(heap)).collect::<Vec<_>>(),
                    "{game}"
                );
                assert_eq!((page.period, page.largest), (whole.period(), whole.largest()), "{game}");
            }
        }
    }
    let last = sequence_page(&rules("nim"), MAX_HEAP, MAX_HEAP..u64::MAX, &Budget::default()).unwrap();
    assert_eq!((last.values, last.largest), (vec![MAX_HEAP], MAX_HEAP));
}

#[test]
fn the_lost_heaps_are_those_of_value_zero() {
    let squares = sequence(&rules("squares"), 22, &Budget::default()).unwrap();
    assert_eq!(squares.lost_heaps().collect::<Vec<_>>(), [0, 2, 5, 7, 10, 12, 15, 17, 20, 22]);
}

#[test]
fn a_buffer_stays_put_while_its_table_grows() {
    let game = Game::octal("0.1600001");
    let early = game.check(3_000, 1);
    let (address, copy) = (values(&early).as_ptr(), values(&early).to_vec());
    let later = game.check(20_000, 501);
    assert_eq!((values(&early).as_ptr(), values(&early)), (address, &copy[..]));
    assert!(values(&later).starts_with(&copy));
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    let over = |resource, limit| Some(Error::BudgetExceeded { resource, limit });
    let budget = Budget::default().with_work(100_000).with_memory(1 << 30);
    assert_eq!(sequence_page(&rules("officers"), HUGE, 0..1, &budget).err(), over(Resource::Work, 100_000));
    for game in ["kayles", "nim", "grundy", "squares"] {
        assert_eq!(sequence(&rules(game), HUGE, &budget).err(), over(Resource::Memory, 1 << 30));
    }
    let unlimited = Budget::default().with_memory(u64::MAX);
    for (game, upto) in [("wythoff", 5), ("nim", MAX_HEAP + 1), ("nim", HUGE), ("kayles", HUGE)] {
        assert!(matches!(sequence(&rules(game), upto, &unlimited), Err(Error::InvalidArgument(_))), "{game}");
    }
}

#[test]
fn progress_rises_towards_the_number_of_heaps() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let log = reports.clone();
    let budget = Budget::default().with_monitor(move |progress| {
        log.lock().unwrap().push((progress.done, progress.total));
        ControlFlow::Continue(())
    });
    sequence(&rules("octal(0.0000006)"), 20_000, &budget).unwrap();
    let reports = reports.lock().unwrap();
    assert!(reports.len() > 5 && reports.is_sorted(), "{reports:?}");
    assert!(reports.iter().all(|&(done, total)| done <= total && total == 20_001));
}
