//! Games of a user's own. Their small positions also go through the conformance and scene tests.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use nimatron::custom::{Options, PlaceGame, PlaceRule, StateGame};
use nimatron::{Budget, Component, Ending, Error, ImpartialGame, Move, Position, SolveError, sequence};
use rand::RngExt;

use crate::{is_win, position, rng};

/// A seeded rule with no pattern: some lists of up to three numbers below n, with repeats and in no order.
fn scrambled(seed: u64, distinct: bool) -> impl Fn(u64) -> Vec<Vec<u64>> + Copy {
    move |n| {
        let rng = &mut rng(seed << 8 | n);
        let mut options = Vec::new();
        for _ in 0..rng.random_range(0..5) {
            let width = rng.random_range(0..=3.min(n));
            let option: Vec<u64> = (0..width).map(|_| rng.random_range(0..n)).collect();
            options.push(if distinct { Vec::from_iter(BTreeSet::from_iter(option)) } else { option });
        }
        options
    }
}

/// Kayles on a list of rows, which notes each state that it is asked about.
#[derive(Default)]
struct Pins {
    splits: bool,
    asked: Mutex<Vec<Vec<u8>>>,
}

impl ImpartialGame for Pins {
    type State = Vec<u8>;
    type Error = Infallible;

    fn options(&self, rows: Vec<u8>) -> impl Iterator<Item = Result<Vec<u8>, Infallible>> {
        self.asked.lock().unwrap().push(rows.clone());
        let mut options = Vec::new();
        for (index, &row) in rows.iter().enumerate() {
            for rest in row.saturating_sub(2)..row {
                for left in 0..=rest {
                    let mut next = [&rows[..index], &[left, rest - left], &rows[index + 1..]].concat();
                    next.retain(|&row| row > 0);
                    next.sort_unstable();
                    options.push(next);
                }
            }
        }
        options.into_iter().map(Ok)
    }

    fn split(&self, rows: &Vec<u8>) -> Result<Option<Vec<Vec<u8>>>, Infallible> {
        Ok(self.splits.then(|| rows.iter().map(|&row| vec![row]).collect()))
    }
}

fn pins(splits: bool) -> Arc<StateGame<Pins>> {
    StateGame::new("pins", Pins { splits, ..Pins::default() })
}

fn alone(component: Component, ending: Ending) -> Position {
    Position::new([component], ending).unwrap()
}

/// Sums of one or two small components, each with a game of a user's own. All the heap games have one name.
pub fn small_sums() -> Vec<Vec<Component>> {
    let (budget, rng, mut components) = (&Budget::default(), &mut rng(5), Vec::new());
    let states = [pins(false), pins(true)];
    for seed in 0..24 {
        let heaps = [rng.random_range(0..=4), rng.random_range(0..=2)];
        components.push(PlaceGame::heaps("mine", scrambled(seed, false)).component(&heaps, budget).unwrap());
        let coins = [0; 5].map(|_| rng.random_range(0..=1));
        components.push(PlaceGame::coins("mine", scrambled(seed, true)).component(&coins, budget).unwrap());
        let rows = vec![rng.random_range(1..=4), rng.random_range(1..=2)];
        components.push(states[seed as usize % 2].component([rows], budget).unwrap());
    }
    let built_in = position("nim 2 + kayles 3 + turtles HTH").components().to_vec();
    let others = components[4..].iter().zip(built_in.iter().cycle()).flat_map(<[_; 2]>::from);
    let pairs = components.iter().zip(others).map(|(one, other)| vec![one.clone(), other.clone()]);
    components.iter().map(|one| vec![one.clone()]).chain(pairs).collect()
}

#[test]
fn the_moves_are_what_the_rule_gave_each_once() {
    let budget = &Budget::default();
    for (seed, n) in (0..20).flat_map(|seed| (1..12).map(move |n| (seed, n))) {
        let tidy = |mut heaps: Vec<u64>| {
            heaps.retain(|&heap| heap > 0);
            heaps.sort_unstable();
            heaps
        };
        let rule = scrambled(seed, false);
        let heap = alone(PlaceGame::heaps("mine", rule).component(&[n], budget).unwrap(), Ending::Normal);
        let after =
            heap.legal_moves().map(|mv| tidy(heap.play(&mv).unwrap().components()[0].heaps().to_vec()));
        let mut after: Vec<_> = after.collect();
        after.sort();
        assert_eq!(after, Vec::from_iter(BTreeSet::from_iter(rule(n).into_iter().map(tidy))));
        for count in 0..=n + 1 {
            let listed = heap.legal_moves().any(|mv| mv == Move::take(0, count));
            assert_eq!(heap.check(&Move::take(0, count)).is_ok(), listed, "{heap}: {count}");
        }

        let (rule, coins) = (scrambled(seed, true), Vec::from_iter((0..=n).map(|coin| u64::from(coin == n))));
        let row = alone(PlaceGame::coins("mine", rule).component(&coins, budget).unwrap(), Ending::Normal);
        let flips = |others: Vec<u64>| Move::flip(others.into_iter().chain([n]).map(|coin| coin as usize));
        let given = BTreeSet::from_iter(rule(n).into_iter().map(flips));
        assert_eq!(
            (row.legal_moves().collect(), row.move_count()),
            (given.clone(), Some(given.len() as u128))
        );
        let any =
            (1..2 << n).map(|set: u64| Move::flip((0..=n as usize).filter(|coin| set >> coin & 1 == 1)));
        assert_eq!(any.filter(|mv| row.check(mv).is_ok()).collect::<BTreeSet<_>>(), given);
    }
}

#[test]
fn options_in_any_order_give_the_values_of_the_built_in_game_and_no_period() {
    let budget = &Budget::default();
    let built_in = |rules: &str| sequence(&rules.parse().unwrap(), 900, budget).unwrap();
    for (rules, amounts) in [
        ("subtraction(1,3,4)", vec![1, 3, 4]),
        ("subtraction(1,3,4)", vec![4, 3, 1]),
        ("subtraction(1,3,4)", vec![3, 1, 4, 3]),
        ("subtraction(1-99)", (0..300).map(|k| k * 37 % 99 + 1).collect()),
    ] {
        let rule =
            move |n: u64| amounts.iter().filter_map(|&k| Some([n.checked_sub(k)?])).collect::<Vec<_>>();
        let (own, known) = (PlaceGame::heaps("mine", rule).sequence(900, budget).unwrap(), built_in(rules));
        assert!((0..=901).all(|heap| own.get(heap) == known.get(heap)), "{rules}");
        assert!(own.period().is_none() && known.period().is_some());
    }
}

#[test]
fn a_state_game_is_asked_once_about_each_part_and_agrees_with_the_built_in_game() {
    let (game, budget) = (pins(true), &Budget::default());
    for (row, ending) in (1..20).flat_map(|row| [(row, Ending::Normal), (row, Ending::Misere)]) {
        let own = alone(game.component([vec![3, row]], budget).unwrap(), ending);
        assert_eq!(is_win(&own), is_win(&position(&format!("kayles 3 {row}")).with_ending(ending)), "{own}");
    }
    let mut asked = game.game().asked.lock().unwrap().clone();
    asked.sort();
    assert_eq!(asked, Vec::from_iter((1..20).map(|row| vec![row])));

    let start = game.component([vec![2, 5]], budget).unwrap();
    let mv = game.move_to(&start, vec![3, 2, 1]).unwrap().unwrap();
    let after = alone(start.clone(), Ending::Normal).play(&mv).unwrap();
    assert_eq!(game.parts(&after.components()[0]).unwrap(), [[2], [1], [3]]);
    assert_eq!(game.move_to(&start, vec![1, 4]).unwrap(), None);
    assert!(pins(true).parts(&start).is_err());
}

#[test]
fn a_small_game_as_tokens_has_the_same_outcome_and_reads_back_from_its_text() {
    let budget = &Budget::default();
    let built_in = nimatron::rulesets().map(|ruleset| position(ruleset.example).components().to_vec());
    let small = built_in.filter(|sum| sum[0].move_space(&Budget::default().with_work(5000)).is_ok());
    let finished = ["cram .X/X.", "nim []", "chomp 1"].map(|text| position(text).components().to_vec());
    for sum in small_sums().into_iter().chain(small).chain(finished) {
        let own = Position::new(sum, Ending::Normal).unwrap();
        let tokens = position(&own.to_tokens(budget).unwrap().to_string());
        assert_eq!(tokens.grundy(budget), own.grundy(budget), "{own}");
        let [own, tokens] = [own, tokens].map(|either| either.with_ending(Ending::Misere));
        assert_eq!(is_win(&tokens), is_win(&own), "{own}");
    }
    let refused = position("kayles 200").to_tokens(&Budget::default().with_work(100_000));
    assert!(matches!(refused, Err(Error::BudgetExceeded { .. })));
}

/// The least budget, by `limit`, that `fits`.
fn least(limit: fn(Budget, u64) -> Budget, fits: impl Fn(&Budget) -> bool) -> u64 {
    let sizes: Vec<u64> = (0..1 << 16).collect();
    sizes.partition_point(|&size| !fits(&limit(Budget::default(), size))) as u64
}

#[test]
fn what_a_game_has_kept_never_changes_a_refusal() {
    let heaps = || PlaceGame::heaps("mine", scrambled(1, false));
    let (warm_heaps, warm_pins) = (heaps(), pins(true));
    warm_heaps.component(&[100], &Budget::default()).unwrap();
    warm_pins.component([vec![30]], &Budget::default()).unwrap();
    for limit in [Budget::with_work, Budget::with_memory] {
        let cold = least(limit, |budget| heaps().component(&[40], budget).is_ok());
        assert_eq!(least(limit, |budget| warm_heaps.component(&[40], budget).is_ok()), cold);
        assert!((1..1 << 16).contains(&cold));
        let cold = least(limit, |budget| pins(true).component([vec![9]], budget).is_ok());
        assert_eq!(least(limit, |budget| warm_pins.component([vec![9]], budget).is_ok()), cold);
        assert!((1..1 << 16).contains(&cold));
    }
}

#[test]
fn a_rule_that_fails_is_asked_again_from_where_it_failed() {
    struct FailsOnce(Mutex<Vec<u64>>);
    impl PlaceRule for FailsOnce {
        type Error = &'static str;
        fn options(&self, n: u64, options: &mut Options) -> Result<(), SolveError<u64, &'static str>> {
            let mut asked = self.0.lock().unwrap();
            asked.push(n);
            if asked.len() == 3 { Err(SolveError::Game("not yet")) } else { options.add(&[n - 1]) }
        }
    }
    let (game, budget) = (PlaceGame::heaps("mine", FailsOnce(Mutex::default())), &Budget::default());
    assert_eq!(game.component(&[4], budget), Err(SolveError::Game("not yet")));
    assert_eq!(Component::new(game.rules(), &[4]).unwrap_err().reason, nimatron::Reason::InvalidState);
    assert!(!is_win(&alone(game.component(&[4], budget).unwrap(), Ending::Normal)));
    assert_eq!(*game.rule().0.lock().unwrap(), [1, 2, 3, 3, 4]);
}
