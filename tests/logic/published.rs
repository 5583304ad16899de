use hanabi_arena::agent::{AgentSpec, ReasonKind};
use hanabi_arena::formats::position;
use hanabi_arena::game::{Move, Rules, Seed, SplitMix, State, Variant};
use hanabi_arena::knowledge::{Calculus, Counting, Fact, KnowledgeBase, Value, ask, known_facts, known_masks};
use hanabi_arena::logic::{Limits, Status};
use proptest::prelude::*;

use crate::checker::{FIVES, reached};

/// Self-play on deals 0 to `games - 1`: the total score, and a hash of every move.
fn play(spec: &str, rules: Rules, games: u64) -> (usize, u64) {
    let mut agent = spec.parse::<AgentSpec>().unwrap().build().unwrap();
    let (mut total, mut hash) = (0, 0u64);
    for number in 0..games {
        let mut state = State::from_deal(&Seed::new("golden").deal(rules, number).unwrap());
        agent.start(&state.view(0), number);
        while !state.table().is_over() {
            let action = agent.act(&state.view(state.table().to_move()));
            state.apply(action).unwrap();
            hash = action
                .text(rules.variant)
                .bytes()
                .fold(hash, |hash, byte| hash.wrapping_mul(1_099_511_628_211) ^ u64::from(byte));
        }
        total += state.table().score();
    }
    (total, hash)
}

#[test]
fn both_agents_average_at_least_15_with_two_players() {
    for spec in ["probability", "modal"] {
        assert!(play(spec, Rules::new(Variant::Standard, 2), 100).0 >= 1_500, "{spec}");
    }
}

#[test]
fn counting_each_card_alone_changes_no_move_once_the_knowledge_terms_are_off() {
    let rules = Rules::new(Variant::Standard, 2);
    assert_eq!(play("modal:size=off:counting=card:bonus=off", rules, 50), play("probability:size=off", rules, 50));
}

#[test]
fn the_baselines_keep_their_moves() {
    let specs = ["probability", "probability:size=off:ties=shuffled", "modal", "modal:counting=card:bonus=off"];
    let tables = [Rules::new(Variant::Standard, 2), Rules::new(Variant::DarkRainbow6, 4)];
    let results = specs.map(|spec| tables.map(|rules| play(spec, rules, 10)));
    let golden = [
        [(160, 13225850126922067406), (182, 2423517283411020395)],
        [(152, 9784770312456080576), (183, 12426634630253329775)],
        [(164, 2615120215309773125), (190, 7888995190671708341)],
        [(158, 16398208591400859521), (192, 16175919371323401187)],
    ];
    assert_eq!(results, golden);
}

#[test]
fn both_agents_play_legally_in_every_variant_and_under_every_option() {
    for (&variant, players) in Variant::NAMED.iter().flat_map(|variant| (2..=6).map(move |players| (variant, players)))
    {
        let plain = Rules::new(variant, players);
        let mut unusual = plain;
        (unusual.empty_clues, unusual.discard_at_max, unusual.deck_plays, unusual.hand_size) = (true, true, true, 6);
        for rules in [plain, unusual].into_iter().filter(|rules| rules.validate().is_ok()) {
            for spec in ["probability", "modal"] {
                // `play` fails on a move that the engine refuses.
                play(spec, rules, 1);
            }
        }
    }
}

#[test]
fn only_counting_across_the_hand_finds_the_third_five() {
    let state = position::read(FIVES).unwrap();
    let best = |spec: &str| spec.parse::<AgentSpec>().unwrap().build().unwrap().act(&state.view(0));
    assert_eq!(best("modal"), Move::Play(2));
    assert_ne!(best("modal:counting=card"), Move::Play(2));
    assert_ne!(best("probability"), Move::Play(2));

    let clues = KnowledgeBase::of(&state.view(0), None).formulas().join(" & ");
    let status = |counting| {
        Calculus::decide(&state.view(0), counting, &format!("K[a] ({clues}) -> K[a] playable(a,3)"), &Limits::default())
    };
    assert_eq!(status(Counting::Hand).unwrap().status, Status::Valid);
    assert_eq!(status(Counting::Card).unwrap().status, Status::Contingent);
}

#[test]
fn the_calculus_proves_the_studys_examples() {
    let state = position::read("hands = ['? ?', 'R5 B1']").unwrap();
    let status = |text| Calculus::decide(&state.view(0), Counting::Card, text, &Limits::default()).unwrap().status;
    assert_eq!(status("!is(a,1,R5) & !is(a,2,R5)"), Status::Valid);
    assert_eq!(
        status("!colour(a,1,B) & !colour(a,1,Y) & !colour(a,1,R) & !colour(a,1,G) -> colour(a,1,W)"),
        Status::Valid
    );
    assert_eq!(status("M[a] (rank(a,1,1) & rank(a,1,2))"), Status::Unsatisfiable);
    assert_eq!(status("M[a] rank(a,1,1) & M[a] rank(a,1,2)"), Status::Contingent);
}

fn any_position(random: &mut SplitMix) -> State {
    reached(crate::drawn::any_variant(random), 2, 3 + random.below(3) as u8, random)
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_closed_base_holds_exactly_what_the_tableau_proves_from_the_clues(seed: u64, whole_hand: bool) {
        let state = any_position(&mut SplitMix::new(seed, 0));
        let (view, counting) = (state.view(state.table().to_move()), if whole_hand { Counting::Hand } else { Counting::Card });
        let (clues, closed) = (KnowledgeBase::of(&view, None), KnowledgeBase::of(&view, Some(counting)));
        prop_assert_eq!((clues.size(), closed.size()), (clues.formulas().len(), closed.formulas().len()));
        prop_assert!(!whole_hand || closed.masks() == &known_masks(&view)[..]);
        let all = |base: &KnowledgeBase| base.formulas().iter().fold("true".to_owned(), |all, formula| format!("{all} & {formula}"));
        let status = |text: String| Calculus::decide(&view, counting, &text, &Limits::default()).unwrap().status;
        prop_assert_eq!(status(format!("{} -> {}", all(&clues), all(&closed))), Status::Valid);
        for card in closed.masks()[0].iter() {
            let open = Fact::Is(card).formula(view.variant(), view.seat(), 0);
            prop_assert_ne!(status(format!("{} & {open}", all(&clues))), Status::Unsatisfiable);
        }
    }

    #[test]
    fn advice_ranks_every_move_and_ask_confirms_its_known_reasons(seed: u64, spec in "probability|modal") {
        let state = any_position(&mut SplitMix::new(seed, 0));
        let view = state.view(state.table().to_move());
        let mut agent = spec.parse::<AgentSpec>().unwrap().build().unwrap();
        let ranked = agent.rank(&view);
        prop_assert_eq!((ranked[0].action, ranked.len()), (agent.act(&view), view.legal_moves().len()));
        let reasons = ranked.into_iter().flat_map(|ranked| ranked.reasons).filter(|reason| reason.kind == ReasonKind::Known);
        let facts = (0..view.own_hand().len()).flat_map(|index| known_facts(&view, index)).map(|known| known.formula);
        for formula in reasons.map(|reason| reason.formula.unwrap()).chain(facts) {
            prop_assert_eq!(ask(&state, Some(view.seat()), &formula, &Limits::default()).unwrap().value, Value::True, "{}", formula);
            if let Some((said, _)) = formula.strip_prefix("[! ").and_then(|rest| rest.split_once(']')) {
                prop_assert_eq!(ask(&state, None, said, &Limits::default()).unwrap().value, Value::True, "{}", said);
            }
        }
    }
}
