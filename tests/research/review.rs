use hanabi_arena::{
    agent::{
        AgentSpec, Stance,
        review::{Judgement, Verdict, judge},
    },
    arena::Evaluation,
    formats,
    game::{Game, Move, Rules, Seed, SplitMix, State, Variant},
    request::ServiceLimits,
    wire::{encode::Viewer, pb},
};

use crate::support::{file, json_lines, played_by, refusal, run, serve, to_text};

const SEARCHER: &str = "epistemic:search=6000";

fn judged(before: &Game, action: Move, agent: &str, seed: u64) -> Judgement {
    judge(before, action, &agent.parse().unwrap(), seed, None).unwrap()
}

/// The same moves over a deck in which a card of the mover's has changed places with an undrawn one.
fn twin(game: &Game, random: &mut SplitMix) -> Game {
    let (table, deck) = (game.table(), game.deck());
    let hand = table.hand(table.to_move());
    loop {
        let (id, undrawn) = (hand[random.below(hand.len())], table.drawn() + random.below(table.deck_left()));
        if deck[usize::from(id)] != deck[undrawn] && table.possible(id).contains(deck[undrawn].unwrap()) {
            let mut deck = deck;
            deck.swap(id.into(), undrawn);
            let mut twin = Game::new(State::from_deck(*game.rules(), &deck).unwrap());
            game.events().iter().for_each(|event| assert_eq!(twin.apply(event.action).as_ref(), Ok(event)));
            return twin;
        }
    }
}

#[tokio::test]
async fn a_move_is_judged_alike_in_worlds_that_its_seat_cannot_tell_apart() {
    let (client, _) = serve(ServiceLimits::default()).await;
    let (mut random, mut other_outcomes) = (SplitMix::new(7, 0), 0);
    for deal in 0..6 {
        let turn = 4 + random.below(20);
        let before = played_by("epistemic", 2 + deal as u8 % 3, deal).at_turn(turn).unwrap();
        let mut other = before.clone();
        (0..6).for_each(|_| other = twin(&other, &mut random));
        for agent in ["modal", SEARCHER] {
            let mut both = Vec::new();
            for mut world in [before.clone(), other.clone()] {
                world.apply(Move::Play(1)).unwrap();
                let (situation, turns) = (Some(file(to_text(&world))), vec![turn as u32]);
                let request = pb::ReviewRequest { situation, turns, agent: agent.into(), ..Default::default() };
                both.extend(client.advisor().review(request).await.unwrap().into_inner().moves);
            }
            other_outcomes += usize::from(std::mem::take(&mut both[0].outcome) != std::mem::take(&mut both[1].outcome));
            assert_eq!((both.len(), &both[0]), (2, &both[1]));
        }
    }
    assert!(other_outcomes >= 4, "the worlds hardly differ");
}

#[test]
fn throwing_away_a_known_five_is_a_mistake_with_its_cost_and_what_was_known() {
    let position = "stacks = 'R4 Y4 G4 W4 B3'\nclue_tokens = 4\nhands = ['?=R:5 ? ? ? ?', 'B1 Y1 Y2 W1 W2']";
    let before = formats::read(position).unwrap().game;
    let judgement = judged(&before, Move::Discard(0), "epistemic:search=40000", 0);
    let cost = judgement.cost.unwrap();
    assert_eq!(judgement.verdict, Verdict::Mistake);
    assert!((0.5..2.0).contains(&cost.points), "{cost:?}");
    let score = |place: usize| judgement.advice.moves[place].expected_score.unwrap();
    assert_eq!(cost.points, score(0) - score(judgement.played));
    assert!(judgement.known.iter().any(|known| known.formula.as_deref() == Some("K[a] playable(a,1)")));

    let unsearched = judged(&before, Move::Discard(0), "epistemic", 0);
    assert_eq!((unsearched.verdict, unsearched.cost), (Verdict::Mistake, None));
    assert_eq!(judged(&before, Move::Discard(3), "epistemic", 0).verdict, Verdict::Unmeasured);
    assert_eq!(judged(&before, unsearched.advice.moves[0].action, "epistemic", 0).verdict, Verdict::Best);
}

#[test]
fn a_proved_error_is_a_mistake_whatever_it_costs_unless_it_is_forced() {
    let proof = |hand: &str, tokens: u8, action| {
        let position = format!("stacks = 'R1'\nclue_tokens = {tokens}\nhands = ['{hand}', 'B3 Y3']");
        let judgement = judged(&formats::read(&position).unwrap().game, action, SEARCHER, 0);
        assert!(judgement.proof.is_none() || (judgement.verdict == Verdict::Mistake && judgement.played > 0));
        judgement.proof.and_then(|proof| proof.formula).unwrap_or_default()
    };
    assert_eq!(proof("?=R:1 ?", 4, Move::Play(0)), "K[a] trash(a,1)");
    assert_eq!(proof("?=*:4 ?", 4, Move::Play(0)), "K[a] !playable(a,1)");
    assert_eq!(proof("?=R:2 ?", 4, Move::Discard(0)), "K[a] playable(a,1)");
    assert_eq!(proof("?=*:5 ?=*:5", 4, Move::Discard(1)), "K[a] critical(a,2)");
    assert_eq!(proof("?=*:5 ?=*:5", 0, Move::Discard(1)), "");
    assert_eq!(proof("?=R:* ?", 4, Move::Play(0)), "");
}

#[test]
fn a_misplay_of_trash_in_the_last_draws_is_no_proved_error_with_a_life_to_spare() {
    let has_proof = |strikes: u8| {
        let position = format!(
            "stacks = 'R5 Y5 G5 W5 B3'\nstrikes = {strikes}\nclue_tokens = 4\nhands = ['?=R:1 ? ? ? ?', 'B5 Y1 Y2 W1 W2']\n\
             discards = 'R1 R2 R3 R4 Y1 Y3 Y4 G1 G1 G2 G3 G4 W1 W3 W4'"
        );
        judged(&formats::read(&position).unwrap().game, Move::Play(0), SEARCHER, 0).proof.is_some()
    };
    assert!(!has_proof(1) && has_proof(2));
}

#[test]
fn a_mistake_says_what_goes_wrong_after_it() {
    // Nothing is wrong with the play itself, but b is about to discard a last copy.
    let position = "stacks = 'R1'\ndiscards = 'B2'\nclue_tokens = 1\nhands = ['?=R:2 ? ? ? ?', 'B2 Y4 G4 W4 Y3']";
    let before = formats::read(position).unwrap().game;
    let judgement = judged(&before, Move::Play(0), "epistemic:search=20000:partner=rules:warnings=on", 0);
    let reason = &judgement.advice.moves[judgement.played].reasons[0];
    assert_eq!((judgement.verdict, reason.stance), (Verdict::Mistake, Stance::Against));
    assert!(
        reason.text.to_string().contains(" games, b then discards the last blue 2. After `clue b"),
        "{}",
        reason.text
    );
}

#[test]
fn the_last_life_is_spoken_of_only_where_one_is_left() {
    // This partner plays whatever a clue touches, and the clue touches five cards that do not play.
    let agent = "epistemic:search=20000:partner=rules:clue=all:obey=blind";
    for (strikes, words) in [(0, "until no life is left"), (2, "loses the last life")] {
        let position = format!("strikes = {strikes}\nclue_tokens = 4\nhands = ['? ? ? ? ?', 'B4 Y4 G4 W4 R4']");
        let clue = Move::parse("clue b 4", Variant::Standard).unwrap();
        let judgement = judged(&formats::read(&position).unwrap().game, clue, agent, 0);
        let reasons = format!("{:?}", judgement.advice.moves[judgement.played].reasons);
        assert!(reasons.contains(words) && (strikes == 2 || !reasons.contains("last life")), "{reasons}");
    }
}

#[test]
fn lost_lives_and_last_copies_are_listed_whatever_their_verdicts() {
    let deck = "R5 B2 G3 Y4 W4 B2 G5 Y3 W3 R3 G4 B4 R4 Y2".split(' ').map(|it| Variant::Standard.parse_card(it).ok());
    let mut game = Game::new(State::from_deck(Rules::new(Variant::Standard, 2), &Vec::from_iter(deck)).unwrap());
    for action in ["clue b 3", "clue a 3", "discard 2", "discard 1", "play 2", "play 1"] {
        game.apply(Move::parse(action, Variant::Standard).unwrap()).unwrap();
    }
    let review = |flag| run(&["review", "-", "--agent", "modal", "--seat", "a", flag], &to_text(&game));
    let expected = serde_json::json!([
        { "turn": 4, "text": "b discards the last blue 2" },
        { "turn": 5, "text": "a misplays the green 3 and loses a life" },
        { "turn": 6, "text": "b misplays the last green 5 and loses a life" },
    ]);
    assert_eq!(json_lines(&review("--json"))[0]["losses"], expected);
    let shown = String::from_utf8(review("--all").stdout).unwrap();
    assert!(shown.contains("turn  6  b misplays the last green 5 and loses a life (not judged)"), "{shown}");
}

#[test]
fn a_table_that_no_reading_explains_is_charged_no_points() {
    let game = played_by("hat", 4, 0);
    let late = (20..40).map(|turn| judged(&game.at_turn(turn).unwrap(), game.events()[turn - 1].action, SEARCHER, 0));
    let unexplained: Vec<_> =
        late.filter(|it| it.note.as_ref().is_some_and(|it| it.to_string().contains("cannot explain"))).collect();
    let shown = run(&["review", "-", "--agent", SEARCHER, "--seat", "a"], &to_text(&game.at_turn(40).unwrap())).stdout;
    let shown = String::from_utf8(shown).unwrap();
    let uncharged = shown.lines().filter_map(|line| line.strip_prefix("Turns ")?.split_once(':'));
    for turn in uncharged.flat_map(|(turns, _)| turns.split(", ")) {
        let row = shown.lines().find(|line| line.starts_with(&format!("{turn:>4}  "))).unwrap();
        assert!(!row.contains(" best "), "{row}");
    }
    assert!(shown.contains("\nTurns "), "{shown}");
    assert!(unexplained.len() >= 15, "{}", unexplained.len());
    assert!(unexplained.iter().all(|it| it.cost.is_none() && (it.verdict != Verdict::Mistake || it.proof.is_some())));
}

#[test]
fn a_review_uses_the_players_names_and_numbers_slots_as_asked() {
    let game = played_by("h-group", 3, 2).at_turn(12).unwrap();
    let text = formats::hanab_live::write(&game, &["Ann", "Bo", "Cy"].map(String::from)).unwrap().to_string();
    let review = |flag| String::from_utf8(run(&["review", "-", "--agent", "epistemic", flag], &text).stdout).unwrap();
    let (oldest, newest) = (review("--all"), review("--newest-first"));
    assert!(oldest.contains("Slot 1 is the oldest card") && newest.contains("Slot 1 is the newest card"));
    assert!(oldest.contains("Bo keeps the H-Group conventions") && oldest.contains(" should play slot "), "{oldest}");
    let (turn, index) = (1..)
        .zip(game.events())
        .find_map(|(turn, event)| match event.action {
            Move::Play(index) if index != 2 => Some((turn, index)),
            _ => None,
        })
        .unwrap();
    assert!(
        oldest.contains(&format!("{turn}  play {} ", index + 1))
            && newest.contains(&format!("{turn}  play {} ", 5 - index))
    );
}

#[test]
fn noise_is_not_called_a_mistake() {
    // Both cards are the same trash, so the two discards are worth the same.
    let position = "stacks = 'R1'\nclue_tokens = 0\nhands = ['?=R:1 ?=R:1 ? ? ?', 'B3 Y3 Y4 W3 W4']";
    let before = formats::read(position).unwrap().game;
    for agent in ["epistemic:search=1", "epistemic:search=3000"] {
        let verdicts = (0..40).flat_map(|seed| [0, 1].map(|slot| judged(&before, Move::Discard(slot), agent, seed)));
        let verdicts: Vec<_> = verdicts.map(|judgement| judgement.verdict).collect();
        assert!(verdicts.contains(&Verdict::Close) && !verdicts.contains(&Verdict::Mistake));
    }
}

#[test]
fn a_reason_does_not_contradict_the_cost() {
    let agents = vec![AgentSpec::default()];
    let game = Evaluation { rules: Rules::new(Variant::Standard, 2), agents, seed: Seed::new("1") }.record(0).unwrap();
    let reviewed = json_lines(&run(&["review", "-", "--json"], &to_text(&game.at_turn(24).unwrap())));
    let mut compared = 0;
    for judged in reviewed[0]["moves"].as_array().unwrap() {
        let played = format!("more than `{}`", judged["played"]["move"].as_str().unwrap());
        let texts = judged["best"]["reasons"].as_array().unwrap().iter().map(|reason| reason["text"].as_str().unwrap());
        for text in texts.filter(|text| text.contains(&played)) {
            assert!(text.contains(&format!("{:.2} {played}", judged["cost"].as_f64().unwrap())), "{judged}");
            compared += 1;
        }
    }
    assert!(compared > 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_seats_history_gets_the_judgements_of_the_whole_game_and_shows_no_more() {
    let (client, address) = serve(ServiceLimits::default()).await;
    let game = played_by("modal", 3, 1).at_turn(13).unwrap();
    let review = |situation, seat| {
        let (situation, agent) = (Some(situation), SEARCHER.to_owned());
        let request = pb::ReviewRequest { situation, agent, seat, with_tables: true, ..Default::default() };
        async { client.advisor().review(request).await.map(tonic::Response::into_inner) }
    };
    let whole = review(file(to_text(&game)), Some(1)).await.unwrap();
    assert_eq!(Vec::from_iter(whole.moves.iter().map(|reviewed| reviewed.turn)), [2, 5, 8, 11]);
    let source = Some(pb::situation::Source::Observation(Viewer::Seat(1).observation(&game, false)));
    for history in [pb::Situation { source, ..Default::default() }, file(to_text(&game.seen_by(Some(1))))] {
        let own = review(history.clone(), None).await.unwrap();
        assert_eq!((&own.moves, own.tables.len()), (&whole.moves, 13));
        assert!(own.tables[12].hands[1].cards.iter().all(|card| card.identity.is_none()));
        assert!(whole.has_whole_deck && !own.has_whole_deck);
        assert!(refusal(review(history, Some(0)).await).contains("no move of seat a"));
    }
    assert!(whole.tables[12].hands[1].cards.iter().all(|card| card.identity.is_some()));

    let command = ["review", "-", "--json", "--agent", SEARCHER, "--server", &address];
    let [here, there] = [5, 7].map(|words| json_lines(&run(&command[..words], &to_text(&game))));
    assert_eq!(here, there);
    assert_eq!(here[0]["moves"][1]["cost"].as_f64(), whole.moves[0].cost);
}

#[test]
fn the_terminal_names_the_moments_that_cost_most() {
    let text = to_text(&played_by("piers:slips=30", 2, 3));
    let shown = |agent| String::from_utf8(run(&["review", "-", "--agent", agent], &text).stdout).unwrap();
    let searched = shown("epistemic:search=20000");
    assert!(searched.contains("Better by ") && searched.contains("What cost most:\n  turn "), "{searched}");
    let made = searched.split("Made: ").skip(1).filter(|section| section.contains("Better by "));
    assert!(made.map(|section| section.lines().nth(1).unwrap()).all(|it| it.contains(" Against: ")), "{searched}");
    assert!(shown("modal").contains("No cost was measured"));
    let position = run(&["review", "-"], "hands = ['? ?', 'R1 R2']");
    assert!(String::from_utf8_lossy(&position.stderr).contains("no move to review"));
}
