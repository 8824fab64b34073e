use nimatron::{Bot, Budget, Difficulty, Error, Puzzle, rulesets};

use crate::brute_force::BruteForce;

fn puzzle(game: &str, difficulty: Difficulty, seed: u64) -> Result<Puzzle, Error> {
    Puzzle::new(game, difficulty, seed, &Budget::default())
}

#[test]
fn every_ruleset_has_puzzles_of_every_difficulty() {
    let mut lacking = Vec::new();
    for ruleset in rulesets() {
        let rules = crate::position(ruleset.example).components()[0].rules().to_string();
        for game in [rules.clone(), format!("misere {rules}")] {
            for &difficulty in Difficulty::ALL {
                match puzzle(&game, difficulty, 1) {
                    Ok(found) => assert!(
                        crate::is_win(&found.position) && found.position.to_string().starts_with(&game)
                    ),
                    Err(error) => lacking.push(format!("{game}, {difficulty}: {error}")),
                }
            }
        }
    }
    assert!(lacking.is_empty(), "{lacking:#?}");
}

#[test]
fn difficulty_is_what_brute_force_measures() {
    let games = [
        "nim 7 7 7",
        "misere nim 6 6 6 6",
        "kayles 9 8",
        "misere kayles 9 8",
        "wythoff 20 20",
        "chomp 3x5",
        "cram 4x5",
        "turtles HHHHHHHHH",
        "kayles 7 + nim 5 4",
    ];
    for game in games {
        let mut brute = BruteForce::default();
        for (&difficulty, seed) in Difficulty::ALL.iter().cycle().zip(0..9) {
            let Puzzle { position, solutions, legal_move_count, depth, .. } =
                puzzle(game, difficulty, seed).unwrap();
            let winning: Vec<_> = position
                .legal_moves()
                .filter(|mv| !brute.solve(&position.play(mv).unwrap()).is_win)
                .collect();
            assert!(
                winning.len() == solutions.len() && winning.iter().all(|mv| solutions.contains(mv)),
                "{position}"
            );
            assert_eq!(legal_move_count, position.legal_moves().count());
            assert_eq!(depth as u128, brute.solve(&position).length.div_ceil(2).min(4), "{position}");
            let greedy = Bot::Greedy.choose(&position, 0, 0, &Budget::default()).unwrap().unwrap();
            let holds = match difficulty {
                Difficulty::Easy => depth <= 2 && winning.len() < legal_move_count,
                Difficulty::Medium => {
                    depth >= 3 && 2 * winning.len() <= legal_move_count && !winning.contains(&greedy)
                }
                _ => depth == 4 && 3 * winning.len() <= legal_move_count && !winning.contains(&greedy),
            };
            assert!(holds, "{position} is not {difficulty}");
        }
    }
}

#[test]
fn no_hard_puzzle_is_won_by_leaving_equal_heaps() {
    for seed in 0..30 {
        let found = puzzle("nim", Difficulty::Hard, seed).unwrap();
        for mv in &found.solutions {
            let heaps = found.position.play(mv).unwrap().components()[0].heaps().to_vec();
            let is_odd_one =
                |&size: &u64| size > 0 && heaps.iter().filter(|&&other| other == size).count() % 2 == 1;
            assert!(heaps.iter().any(is_odd_one), "{}", found.position);
        }
    }
}

#[test]
fn a_seed_repeats_its_puzzle_and_other_seeds_give_others() {
    let positions =
        || (0..20).map(|seed| puzzle("kayles", Difficulty::Hard, seed).unwrap().position.to_string());
    assert!(positions().eq(positions()));
    assert!(positions().collect::<std::collections::HashSet<_>>().len() >= 15);
}

#[test]
fn a_game_without_such_a_puzzle_is_refused_and_a_huge_one_stays_within_its_budget() {
    for game in ["subtraction(1)", "nim 1 2", "nim 9223372036854775807 5"] {
        assert!(matches!(puzzle(game, Difficulty::Hard, 0), Err(Error::InvalidArgument(_))), "{game}");
    }
    let too_large = puzzle("nim 1000000000 1000000000", Difficulty::Easy, 0).unwrap_err();
    assert!(too_large.to_string().ends_with("at most 10000 legal moves"), "{too_large}");
    assert!(matches!(puzzle("kales", Difficulty::Easy, 0), Err(Error::InvalidPosition(_))));
    let small = Budget::default().with_work(1000);
    assert!(matches!(
        Puzzle::new("nim 999 999 999", Difficulty::Easy, 0, &small),
        Err(Error::BudgetExceeded { .. })
    ));
}
