//! The classic agents, the `rules` family and `slips`.

use hanabi_arena::agent::{AgentError, AgentSpec, ReasonKind, advise};
use hanabi_arena::game::{Move, Rules, SplitMix, Variant};
use proptest::prelude::*;

use crate::support::{any_rules, evaluate, evaluation, mv, position, seeded, spec, standard};

/// With the stack sums of their authors' own runner.
const CLASSICS: [(&str, f64); 6] = [
    ("internal", 11.19),
    ("outer", 14.49),
    ("iggi", 17.04),
    ("piers", 17.20),
    ("van-den-bergh", 13.93),
    ("flawed", 1.48),
];

pub fn any_setting() -> impl Strategy<Value = String> {
    any::<u64>().prop_map(|seed| {
        let mut rng = SplitMix::new(seed, 0);
        let options = spec("rules").info().options.iter();
        options
            .fold("rules".to_owned(), |text, it| format!("{text}:{}={}", it.key, it.values[rng.below(it.values.len())]))
    })
}

#[test]
fn the_classic_agents_match_their_authors_figures() {
    for (agent, figure) in CLASSICS {
        let stack_sum = evaluate(standard(2), &[agent], 5000).mean_stack_sum;
        assert!((stack_sum - figure).abs() < 0.3, "{agent}: {stack_sum}");
    }
}

#[test]
fn the_classic_agents_play_legally_at_every_table_of_every_variant() {
    let tables = Variant::NAMED.iter().flat_map(|&variant| (2..=6).map(move |players| Rules::new(variant, players)));
    for rules in tables.filter(|rules| rules.validate().is_ok()) {
        for (agent, _) in CLASSICS {
            assert_eq!(evaluate(rules, &[agent], 20).games, 20);
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn rule_bots_finish_any_game_beside_anyone(rules in any_rules(), setting in any_setting(), classic in 0..6usize) {
        for agents in [&[setting.as_str()][..], &[&setting, "random"], &[CLASSICS[classic].0, &setting]] {
            prop_assert!(evaluation(rules, agents).record(0).unwrap().end().is_some());
        }
    }
}

#[test]
fn every_value_of_every_option_changes_play() {
    let games = |agent: &str| {
        (0..30)
            .map(|deal| evaluation(standard(2), &[agent, ["outer", agent][deal as usize % 2]]).record(deal).unwrap())
            .collect()
    };
    let usual: Vec<_> = games("rules");
    for option in spec("rules").info().options {
        for value in &option.values[1..] {
            assert!(games(&format!("rules:{}={value}", option.key)) != usual, "{}={value}", option.key);
        }
    }
    assert!(games("rules:gamble=60") != usual);
}

/// Seat b's move after a clues its three red cards. Its chop, the oldest unclued card, is the second of them.
fn reply_to_red(agent: &str) -> Move {
    let mut game = position("clue_tokens = 4\nhands = ['W4 W4 G4 G4 B4', 'R5=RYGWB:5 R2 R3 B3 Y3']");
    game.apply(mv("clue b red")).unwrap();
    advise(&game, &spec(agent), 0, None).unwrap().moves[0].action
}

#[test]
fn each_reading_plays_its_card() {
    for (agent, reply) in [
        ("rules:clue=newest", "play 3"),
        ("rules:clue=oldest", "play 2"),
        ("rules:clue=chop", "play 2"),
        ("rules:clue=possible", "play 3"),
        ("rules:clue=all", "play 2"),
        ("rules:clue=all:obey=blind", "play 1"),
        ("rules:clue=literal", "discard 4"),
        ("rules:signals=ranks", "discard 4"),
        ("rules:clue=literal:discard=oldest", "discard 1"),
        ("rules:clue=literal:discard=newest", "discard 5"),
    ] {
        assert_eq!(reply_to_red(agent), mv(reply), "{agent}");
    }
}

#[test]
fn warnings_are_given_and_heeded() {
    let mut game = position("clue_tokens = 4\ndiscards = 'B3'\nhands = ['W4 W4 G4 G4 B4', 'B3 R2 R3 Y4 Y2']");
    let best = |game: &_, agent| advise(game, &spec(agent), 0, None).unwrap().moves.remove(0);
    assert_eq!(best(&game, "rules").action, mv("discard 1"));
    let warning = best(&game, "rules:warnings=on");
    assert_eq!(warning.action, mv("clue b 3"));
    assert!(
        warning
            .reasons
            .iter()
            .any(|it| it.kind == ReasonKind::Believed && it.text.to_string().contains("critical card"))
    );
    game.apply(warning.action).unwrap();
    assert_eq!(best(&game, "rules:warnings=on:discard=oldest:obey=blind").action, mv("discard 2"));
    assert_eq!(best(&game, "rules:discard=oldest:obey=blind").action, mv("play 3"));
}

#[test]
fn slips_replace_their_share_of_moves_with_clues_and_discards() {
    let (mut moves, mut replaced) = (0, 0);
    for deal in 0..100 {
        let game = evaluation(standard(3), &["iggi:slips=20"]).record(deal).unwrap();
        let mut plain = spec("iggi").policy().unwrap();
        plain.start(&game.start().view(0));
        for (mut state, event) in game.steps() {
            // A slip may happen to be the usual move, unless that is a play.
            if matches!(plain.choose(&state.view(event.seat), &mut SplitMix::new(0, 0)), Move::Play(_)) {
                moves += 1;
                replaced += u32::from(!matches!(event.action, Move::Play(_)));
            }
            state.redo(event);
            plain.observe(event, &state.view(0));
        }
    }
    assert!((0.17..0.23).contains(&(f64::from(replaced) / f64::from(moves))), "{replaced} of {moves}");
    for agent in ["cheat", "hat", "epistemic", "probability", "random"] {
        assert_eq!(evaluate(standard(3), &[&format!("{agent}:slips=100")], 5).mean_stack_sum, 0.0, "{agent}");
    }
}

#[test]
fn a_partners_options_follow_its_name() {
    let told = spec("Epistemic: slips=1: partner=Rules: clue=oldest: search=light: slips=5");
    assert_eq!(told.to_string(), "epistemic:search=light:slips=1:partner=rules:clue=oldest:slips=5");
    assert_eq!(told.partner_in(1), Some(&spec("rules:clue=oldest:slips=5")));
    assert_eq!(spec(&told.to_string()), told);
    let error = |text: &str| text.parse::<AgentSpec>().unwrap_err();
    assert!(matches!(error("epistemic:partner=cheat"), AgentError::NeedsFullSight { .. }));
    assert!(matches!(error("epistemic:partner=piers:partner=iggi"), AgentError::RepeatedOption { .. }));
    assert!(error("epistemic:partner=piers:clue=all").to_string().contains("`piers` has no option `clue`"));
    assert!(error("piers:slips=101").to_string().ends_with("a whole number up to 100"));
}
