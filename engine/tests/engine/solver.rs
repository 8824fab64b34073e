use nimatron::{Budget, Ending, Error, ImpartialGame, SolveError, Solver};

use crate::{is_win, position};

/// A game on numbers, from a function.
struct Numbers(fn(u64) -> Result<Vec<u64>, &'static str>);

impl ImpartialGame for Numbers {
    type State = u64;
    type Error = &'static str;

    fn options(&self, n: u64) -> impl Iterator<Item = Result<u64, Self::Error>> {
        self.0(n).map_or_else(|error| vec![Err(error)], |next| next.into_iter().map(Ok).collect()).into_iter()
    }
}

/// Kayles as a list of rows, which splits into its rows.
struct Kayles;

impl ImpartialGame for Kayles {
    type State = Vec<u64>;
    type Error = Error;

    fn options(&self, rows: Vec<u64>) -> impl Iterator<Item = Result<Vec<u64>, Error>> {
        let before = position(&format!("kayles {rows:?}"));
        before.legal_moves().map(move |mv| {
            let mut rows = before.play(&mv)?.components()[0].heaps().to_vec();
            rows.retain(|&row| row > 0);
            rows.sort_unstable();
            Ok(rows)
        })
    }

    fn split(&self, rows: &Vec<u64>) -> Result<Option<Vec<Vec<u64>>>, Error> {
        Ok(Some(rows.iter().map(|&row| vec![row]).collect()))
    }
}

#[test]
fn a_game_that_splits_is_solved_part_by_part() {
    let (mut solver, budget) = (Solver::new(Kayles, Ending::Normal), Budget::default().with_work(100_000));
    let value = position("kayles 100 70").grundy(&budget).unwrap();
    assert_eq!(solver.grundy(vec![100, 70], &budget), Ok(value));
    assert_eq!(solver.is_win(vec![99, 99], &budget), Ok(false));
}

#[test]
fn misere_play_ignores_the_split_and_has_no_values() {
    let (mut solver, budget) = (Solver::new(Kayles, Ending::Misere), Budget::default());
    for row in 1..=21 {
        assert_eq!(solver.is_win(vec![row], &budget), Ok(is_win(&position(&format!("misere kayles {row}")))));
    }
    assert!(matches!(solver.grundy(vec![3], &budget), Err(SolveError::Engine(Error::InvalidArgument(_)))));
}

#[test]
fn a_game_a_million_moves_deep_is_solved() {
    let mut solver = Solver::new(Numbers(|n| Ok((n.saturating_sub(2)..n).rev().collect())), Ending::Normal);
    assert_eq!(solver.grundy(1_000_000, &Budget::default()), Ok(1_000_000 % 3));
}

#[test]
fn values_beyond_one_word_of_bits_are_right() {
    let mut solver = Solver::new(Numbers(|n| Ok((0..n).collect())), Ending::Normal);
    for n in [63, 64, 65, 128, 300] {
        assert_eq!(solver.grundy(n, &Budget::default()), Ok(n));
    }
}

#[test]
fn a_cycle_is_shown() {
    let mut solver = Solver::new(Numbers(|n| Ok(vec![if n == 1 { 3 } else { n - 1 }])), Ending::Normal);
    for _ in 0..2 {
        assert_eq!(solver.is_win(5, &Budget::default()), Err(SolveError::Cycle(vec![3, 2, 1, 3])));
    }
}

#[test]
fn the_games_own_error_passes_through() {
    let mut solver =
        Solver::new(Numbers(|n| if n == 2 { Err("two") } else { Ok(vec![n - 1]) }), Ending::Normal);
    assert_eq!(solver.winning_moves(5, &Budget::default()), Err(SolveError::Game("two")));
}

#[test]
fn a_solver_is_sound_after_its_budget_runs_out() {
    let game = Numbers(|n| Ok(if n >= 1000 { vec![n + 1] } else { (0..n).collect() }));
    let (mut solver, budget) = (Solver::new(game, Ending::Normal), Budget::default().with_memory(1 << 20));
    assert!(matches!(solver.is_win(1000, &budget), Err(SolveError::Engine(Error::BudgetExceeded { .. }))));
    assert_eq!(solver.winning_moves(50, &budget), Ok(vec![0]));
}
