use hanabi_arena::agent::{AGENTS, AgentSpec, advise, catch_up};
use hanabi_arena::game::Card;
use proptest::prelude::*;

use crate::support::{any_rules, game_in_progress, other_world, position, seeded, spec};

fn seated_agents() -> impl Iterator<Item = AgentSpec> {
    let with_options = [
        "epistemic:reasoning=card",
        "epistemic:search=300",
        "hat:search=300",
        "epistemic:search=300:partner=piers",
        "rules:warnings=on:slips=30",
    ];
    AGENTS.iter().map(|info| info.name).chain(with_options).map(spec).filter(|spec| !spec.has_full_sight())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn advice_ranks_exactly_the_legal_moves_and_leads_with_the_agents_own(rules in any_rules(), seed: u64) {
        let game = game_in_progress(rules, seed);
        let seat = game.table().to_move();
        for spec in seated_agents() {
            let advice = advise(&game, &spec, seed, None).unwrap();
            let mut agent = spec.build().unwrap();
            catch_up(agent.as_mut(), &game, seat, seed);
            prop_assert_eq!(advice.moves[0].action, agent.act(&game.state().view(seat)), "{}", spec);
            prop_assert!(advice.moves.is_sorted_by(|a, b| a.value >= b.value), "{}", spec);
            let (mut ranked, mut legal) = (advice.moves.iter().map(|ranked| ranked.action).collect::<Vec<_>>(), game.state().legal_moves());
            ranked.sort();
            legal.sort();
            prop_assert_eq!(&ranked[..], &legal[..], "{}", spec);
        }
    }

    #[test]
    fn an_agent_answers_alike_in_worlds_that_its_seat_cannot_tell_apart(rules in any_rules(), seed: u64) {
        let game = game_in_progress(rules, seed);
        let seat = game.table().to_move();
        let worlds = [other_world(&game, seat, seed), game];
        for spec in seated_agents() {
            let [ours, theirs] = worlds.each_ref().map(|world| {
                let mut agent = spec.build().unwrap();
                catch_up(agent.as_mut(), world, seat, seed);
                (agent.rank(&world.state().view(seat)), advise(world, &spec, seed, None))
            });
            prop_assert_eq!(ours, theirs, "{}", spec);
        }
    }
}

#[test]
fn odds_count_discards_stacks_and_visible_hands() {
    let game = position("stacks = 'R1'\ndiscards = 'R1 R2 R3'\nhands = ['?=R:1234', 'R1 R2 R4 R4']");
    assert_eq!(advise(&game, &AgentSpec::default(), 0, None).unwrap().odds, [[(Card::new(0, 3), 1.0)]]);
}

#[test]
fn advice_that_cannot_be_given_says_why() {
    let refusal = |text, agent| advise(&position(text), &spec(agent), 0, None).unwrap_err().to_string();
    assert!(refusal("hands = ['R1', 'B1 ?']", "random").contains("slot 2 of seat b"));
    assert!(refusal("strikes = 3\nhands = ['R1', 'B1']", "random").contains("over"));
    assert!(refusal("hands = ['R1', 'B1']", "cheat").contains("sees its own hand"));
}

#[test]
fn a_misspelt_agent_gets_a_suggestion() {
    assert!("randon".parse::<AgentSpec>().unwrap_err().to_string().contains("did you mean `random`?"));
    assert!("random:x=1".parse::<AgentSpec>().unwrap_err().to_string().contains("no option `x`"));
    assert_eq!(spec(" Random ").to_string(), "random");
}
