//! What must hold of every registered ruleset. A new one is covered without a word here.

use std::collections::BTreeSet;

use nimatron::{BoardKind, Bot, Budget, Component, Ending, Move, Outcome, Position, Take, rulesets};

use crate::brute_force::{BruteForce, all_rules, random_component, small_positions};
use crate::{position, rng};

#[test]
fn every_analysis_agrees_with_brute_force() {
    let (mut brute, budget) = (BruteForce::default(), Budget::default());
    for position in small_positions() {
        let truth = brute.solve(&position);
        let analysis = position.analyse(usize::MAX, &budget).unwrap();
        assert_eq!(analysis.outcome == Outcome::Win, truth.is_win, "{position}");
        assert_eq!(position.outcome(&budget).unwrap(), analysis.outcome, "{position}");

        let mut winning: Vec<Move> =
            position.legal_moves().filter(|mv| !brute.solve(&position.play(mv).unwrap()).is_win).collect();
        let mut listed = position.winning_moves(&budget).unwrap();
        assert_eq!(listed, analysis.winning_moves, "{position}");
        winning.sort();
        listed.sort();
        assert_eq!((listed, analysis.more_moves), (winning, false), "{position}");

        assert_eq!(position.best_move(&budget).unwrap(), analysis.best_move, "{position}");
        assert_eq!(analysis.best_move.is_none(), position.is_over(), "{position}");
        if let Some(best) = &analysis.best_move {
            let next = brute.solve(&position.play(best).unwrap());
            assert_eq!(next.is_win, !truth.is_win, "{position}");
            assert!(analysis.moves_to_end.is_none_or(|moves| moves == next.length + 1), "{position}");
        }
        assert!(analysis.moves_to_end.is_none_or(|moves| moves == truth.length), "{position}");

        if position.ending() == Ending::Normal {
            assert_eq!(position.grundy(&budget).unwrap(), truth.grundy, "{position}");
            assert!(analysis.grundy.is_none_or(|value| value == truth.grundy), "{position}");
        } else {
            assert!(analysis.grundy.is_none() && position.grundy(&budget).is_err(), "{position}");
        }
    }
}

#[test]
fn a_limit_on_winning_moves_is_kept_and_flagged() {
    let budget = Budget::default();
    for position in small_positions().into_iter().step_by(7) {
        let all = position.analyse(usize::MAX, &budget).unwrap().winning_moves;
        for limit in [0, 1, 2] {
            let some = position.analyse(limit, &budget).unwrap();
            assert_eq!(some.winning_moves, all[..limit.min(all.len())], "{position}");
            assert_eq!(some.more_moves, all.len() > limit, "{position}");
        }
    }
}

/// Far more moves than are legal: every set of flips, every list of takes, and every split.
fn candidates(component: &Component) -> Vec<Move> {
    if component.board_kind() == BoardKind::CoinGrid {
        return crate::tartan::candidates(component);
    }
    if matches!(component.board_kind().name(), "grid" | "bar") {
        return crate::grids::candidates();
    }
    let coins = component.coins().len() + 1;
    let flips = (0..1 << coins).map(|set| Move::flip((0..coins).filter(|coin| set >> coin & 1 == 1)));
    let mut lists = vec![Vec::new()];
    let mut splits = Vec::new();
    for (heap, &size) in component.heaps().iter().chain([&1]).enumerate() {
        let with = |takes: &Vec<Take>, count| [&takes[..], &[Take::new(heap, count)]].concat();
        let longer = lists.iter().flat_map(|takes| (0..=size + 1).map(move |count| with(takes, count)));
        lists.extend(longer.collect::<Vec<_>>());
        for count in 0..=size {
            let parts = (0..=size).flat_map(|left| (0..=size).map(move |right| [left, right]));
            splits.extend(parts.map(|parts| Move::from(Take { heap, count, into: Some(parts) })));
            let threes = (0..=size).flat_map(|left| (0..=size - left).map(move |middle| (left, middle)));
            let threes = threes.flat_map(|(left, middle)| (0..=size).map(move |right| [left, middle, right]));
            splits.extend(threes.map(|parts| Move::split(heap, count, &parts)));
        }
    }
    flips.chain(lists.into_iter().map(|takes| Move::new(0, takes, []))).chain(splits).collect()
}

/// The move with the heaps of its split in every order.
fn in_any_order(mv: &Move) -> Vec<Move> {
    let split = |into: &[u64]| Move::split(mv.takes()[0].heap, mv.takes()[0].count, into);
    match *mv.split_into() {
        [a, b] => vec![split(&[a, b]), split(&[b, a])],
        [a, b, c] => {
            [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]].map(|into| split(&into)).into()
        }
        _ => vec![mv.clone()],
    }
}

#[test]
fn the_moves_listed_are_the_moves_accepted() {
    let rng = &mut rng(2);
    for rules in all_rules() {
        for _ in 0..12 {
            let component = random_component(&rules, 9, rng);
            let position = Position::new([component.clone()], Ending::Normal).unwrap();
            let listed: Vec<Move> = position.legal_moves().collect();
            assert_eq!(position.move_count(), Some(listed.len() as u128), "{position}");
            assert_eq!(position.is_over(), listed.is_empty(), "{position}");

            let either_way: BTreeSet<Move> = listed.iter().flat_map(in_any_order).collect();
            // On other boards, the moves of other states are the likeliest to be accepted by mistake.
            let others =
                [(); 20].map(|()| Position::new([random_component(&rules, 9, rng)], Ending::Normal).unwrap());
            let tried = others.iter().flat_map(Position::legal_moves).chain(listed.iter().cloned());
            let accepted =
                candidates(&component).into_iter().chain(tried).filter(|mv| position.check(mv).is_ok());
            assert_eq!(accepted.collect::<BTreeSet<_>>(), either_way, "{position}");
            assert_eq!(listed.iter().collect::<BTreeSet<_>>().len(), listed.len(), "{position}");
        }
    }
}

#[test]
fn positions_and_moves_read_back_from_their_text() {
    for position in small_positions() {
        if !position.components().iter().any(|component| component.rules().is_custom()) {
            assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
        }
        for mv in position.legal_moves().take(40) {
            let text = position.describe(&mv);
            assert_eq!(position.parse_move(&text), Ok(mv), "{position}: {text}");
        }
    }
}

#[test]
fn every_bot_plays_a_legal_move_until_the_game_is_over() {
    for (seed, position) in (0..).zip(small_positions()).step_by(3) {
        for bot in Bot::ALL {
            match bot.choose(&position, seed, 0, &Budget::default()).unwrap() {
                Some(mv) => position.check(&mv).unwrap(),
                None => assert!(position.is_over(), "{bot} passed in {position}"),
            }
        }
    }
}

#[test]
fn the_random_bot_reaches_every_move() {
    let rng = &mut rng(3);
    for rules in all_rules() {
        let sum = [&rules, &all_rules()[0]].map(|rules| random_component(rules, 8, rng));
        let position = Position::new(sum, Ending::Normal).unwrap();
        let chosen =
            (0..2000).filter_map(|ply| Bot::Random.choose(&position, 1, ply, &Budget::default()).unwrap());
        assert_eq!(chosen.collect::<BTreeSet<_>>(), position.legal_moves().collect(), "{position}");
    }
}

#[test]
fn every_explanation_agrees_with_brute_force() {
    let mut brute = BruteForce::default();
    for position in small_positions() {
        let explanation = position.explain(&Budget::default()).unwrap();
        let is_win = brute.solve(&position).is_win;
        assert!(explanation.summary.contains(position.goal()) && !explanation.reasons.is_empty());
        assert!(explanation.equivalent.is_none_or(|nim| crate::is_win(&nim) == is_win), "{position}");
        for (value, part) in explanation.component_values.into_iter().flatten().zip(position.components()) {
            let alone = Position::new([part.clone()], Ending::Normal).unwrap();
            assert_eq!(value, brute.solve(&alone).grundy, "{position}");
        }
        if let (Some(table), Ending::Normal) = (explanation.table, position.ending()) {
            assert_eq!(table.column_sums.iter().any(|sum| sum % table.modulus != 0), is_win, "{position}");
        }
    }
}

#[test]
fn every_example_is_a_canonical_position_of_its_own_ruleset() {
    for ruleset in rulesets() {
        let example = position(ruleset.example);
        assert_eq!(example.to_string(), ruleset.example);
        assert_eq!(example.components()[0].rules().name(), ruleset.name);
        assert!(!example.is_over() && ruleset.syntax.starts_with(ruleset.name));
    }
}

#[test]
fn a_jump_in_the_legal_moves_lands_where_a_walk_does() {
    let larger =
        ["moore(3) 4 0 5 2 6 + nim 40 + ruler HTHHHTH", "moore(9) 1 1 1 0 1 1 1 2", "moore(1) 30 30"];
    for position in small_positions().into_iter().step_by(5).chain(larger.map(position)) {
        let all: Vec<Move> = position.legal_moves().collect();
        for (walked, jump) in
            [0, 3].into_iter().flat_map(|walked| (0..all.len() + 20).map(move |jump| (walked, jump)))
        {
            let mut moves = position.legal_moves();
            moves.by_ref().take(walked).for_each(drop);
            assert!(
                moves.skip(jump).take(3).eq(all.iter().skip(walked + jump).take(3).cloned()),
                "{jump} in {position}"
            );
        }
    }
}

#[test]
fn what_a_ruleset_declares_of_its_moves_is_true_of_those_it_lists() {
    let rng = &mut rng(9);
    for component in all_rules().iter().flat_map(|rules| [(); 20].map(|()| random_component(rules, 14, rng)))
    {
        let position = Position::new([component.clone()], Ending::Normal).unwrap();
        let moves: Vec<Move> = position.legal_moves().collect();
        assert!(
            moves.iter().all(|mv| mv.takes().len() as u64 <= component.rules().heaps_per_move()),
            "{position}"
        );
        assert!(
            component.rules().heap_count().is_none_or(|count| count == component.heaps().len()),
            "{position}"
        );
        for heap in 0..=component.heaps().len() {
            let any = |kind: fn(u64, usize) -> bool| {
                let mut takes = moves.iter().flat_map(|mv| mv.takes().iter().map(move |take| (mv, take)));
                takes.any(|(mv, take)| take.heap == heap && kind(take.count, mv.split_into().len()))
            };
            let declared = component.heap_moves(heap);
            assert_eq!(declared.takes, any(|_, parts| parts == 0), "{position}");
            assert_eq!(declared.takes_inside, any(|count, parts| parts > 0 && count > 0), "{position}");
            assert_eq!(declared.splits, any(|count, _| count == 0), "{position}");
            assert_eq!(declared.leaves_three, any(|_, parts| parts == 3), "{position}");
        }
        if position.goal().starts_with("taking") {
            assert_eq!(
                position.is_over(),
                component.weight() == 0 || component.limit() == Some(0),
                "{position}"
            );
        }
    }
}

#[test]
fn a_simplified_component_is_the_same_game() {
    let (mut brute, rng) = (BruteForce::default(), &mut rng(10));
    for component in all_rules().iter().flat_map(|rules| [(); 10].map(|()| random_component(rules, 9, rng))) {
        for ending in [Ending::Normal, Ending::Misere] {
            let [before, after] = [component.clone(), component.simplified()].map(|one| {
                let truth = brute.solve(&Position::new([one], ending).unwrap());
                (truth.is_win, truth.grundy, truth.length)
            });
            assert_eq!(before, after, "{component}");
        }
    }
}

#[test]
fn the_move_that_leads_to_a_state_is_found_exactly_when_there_is_one() {
    // A limit follows from the move, so it is not part of what is asked for.
    let places = |component: &Component| {
        component.state()[..component.state().len() - component.limit().iter().len()].to_vec()
    };
    let rng = &mut rng(11);
    for component in all_rules().iter().flat_map(|rules| [(); 10].map(|()| random_component(rules, 12, rng)))
    {
        let position = Position::new([component.clone()], Ending::Normal).unwrap();
        let after = |mv: &Move| position.play(mv).unwrap().components()[0].clone();
        let options: Vec<Component> = position.legal_moves().map(|mv| after(&mv)).collect();
        let others = (0..10).map(|seed| component.random_within(0, seed).unwrap());
        for state in options.iter().cloned().chain(others) {
            let wanted = places(&state.simplified());
            let reachable = options.iter().any(|option| places(&option.simplified()) == wanted);
            for written in [places(&state), wanted.clone()] {
                let reached = component.move_to(&written).map(|mv| places(&after(&mv).simplified()));
                assert_eq!(reached, reachable.then(|| wanted.clone()), "{written:?} from {position}");
            }
        }
    }
}

#[test]
fn a_component_is_rebuilt_from_its_state_and_random_ones_stay_within_it() {
    for ruleset in rulesets() {
        let example = position(ruleset.example).components()[0].clone();
        assert_eq!(Component::new(example.rules().clone(), example.state()).as_ref(), Ok(&example));
        let drawn: Vec<Component> = (0..50).map(|seed| example.random_within(1, seed).unwrap()).collect();
        assert!(drawn.iter().any(|one| *one != drawn[0]), "{example}");
        for one in drawn {
            assert!(
                one.heaps().len() + one.coins().len() == example.heaps().len() + example.coins().len(),
                "{one}"
            );
            assert!(
                one.heaps().iter().zip(example.heaps()).all(|(heap, most)| (1..=*most).contains(heap)),
                "{one}"
            );
        }
        let named = Position::read_or_example(&format!("misere {}", example.rules())).unwrap();
        assert_eq!(named, (position(&format!("misere {example}")), false));
        assert_eq!(Position::read_or_example(ruleset.example).unwrap(), (position(ruleset.example), true));
    }
}

#[test]
fn the_move_space_holds_every_move_and_state_that_play_can_reach() {
    let rng = &mut rng(13);
    for component in all_rules().iter().flat_map(|rules| [(); 5].map(|()| random_component(rules, 8, rng))) {
        let space = component.move_space(&Budget::default()).unwrap();
        let moves = BTreeSet::from_iter(&space.moves);
        assert_eq!(moves.len(), space.moves.len(), "{component}");
        let start = Position::new([component], Ending::Normal).unwrap();
        let (mut waiting, mut seen) = (vec![start], std::collections::HashSet::new());
        while let Some(position) = waiting.pop() {
            let state = position.components()[0].state();
            assert!(state.len() <= space.width && state.iter().all(|&n| n <= space.largest), "{position}");
            assert!(position.legal_moves().all(|mv| moves.contains(&mv)), "{position}");
            let options = position.legal_moves().map(|mv| position.play(&mv).unwrap());
            waiting.extend(options.filter(|option| seen.insert(option.clone())));
        }
    }
}

#[test]
fn numbers_that_are_no_state_lead_to_no_move() {
    let (rng, mut components) = (&mut rng(14), crate::custom::small_sums().concat());
    components.extend(all_rules().iter().map(|rules| random_component(rules, 9, rng)));
    for component in components {
        for nonsense in [&[u64::MAX][..], &[u64::MAX, 1], &[0, u64::MAX], &[2, 1, u64::MAX]] {
            assert!(component.move_to(nonsense).is_none() && !component.holds(nonsense), "{component}");
            assert!(component.why_no_move_to(nonsense).is_none_or(|why| !why.is_empty()), "{component}");
        }
    }
}

#[test]
fn a_move_is_found_among_huge_heaps_when_the_empty_ones_are_left_out() {
    let stairs = position("staircase 5 1000000000000").components()[0].clone();
    assert_eq!(stairs.move_to(&[1_000_000_000_005]), Some(Move::take(1, 1_000_000_000_000)));
}

#[test]
fn every_sequence_knows_its_largest_value() {
    for rules in all_rules().iter().filter(|rules| rules.has_sequence()) {
        for upto in 0..24 {
            let sequence = nimatron::sequence(rules, upto, &Budget::default()).unwrap();
            assert_eq!(Some(sequence.largest()), sequence.iter().max(), "{rules} up to {upto}");
        }
    }
}
