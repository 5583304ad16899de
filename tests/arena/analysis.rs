use std::sync::Arc;

use hanabi_arena::{
    arena::tournament::{
        Played, Schedule,
        analysis::{Analysis, ErrorKind},
    },
    game::{Game, Move, SplitMix, State, Variant, seat_name},
    knowledge::{Value, ask},
    logic::Limits,
    wire::pb,
};

use crate::{
    harness::{Arena, Folder, play, safe},
    results::schedule,
};

const KINDS: [ErrorKind; 3] = [ErrorKind::Misplay, ErrorKind::CriticalDiscard, ErrorKind::PlayableDiscard];

fn analysed(schedule: &Schedule, games: &[Played]) -> Analysis {
    let mut analysis = Analysis::new(schedule);
    analysis.add(schedule, games).unwrap();
    analysis
}

fn built_in(roster: &str) -> (Schedule, Vec<Played>) {
    let schedule = schedule(roster);
    let games = schedule.play(&Vec::from_iter(schedule.games()), &Arc::default()).unwrap();
    (schedule, games)
}

/// By the model checker, which the analysis does not use.
fn error_kind(state: &State, action: Move) -> Option<usize> {
    let seat = seat_name(state.table().to_move());
    let knows = |fact: &str, index: u8| {
        ask(state, None, &format!("K[{seat}] {fact}({seat},{})", index + 1), &Limits::default()).unwrap().value
            == Value::True
    };
    match action {
        Move::Play(index) => knows("!playable", index).then_some(0),
        Move::Discard(index) => {
            [(1, "critical"), (2, "playable")].into_iter().find(|it| knows(it.1, index)).map(|it| it.0)
        }
        _ => None,
    }
}

#[test]
fn planted_errors_are_counted_exactly_and_for_the_right_bot() {
    let schedule =
        schedule("format = 'pool'\nplayers = 3\ndeals = 60\nbot = [{name = 'x'}, {name = 'y', partner = true}]");
    let (mut planted, mut games) = ([0; 3], Vec::new());
    for number in schedule.games() {
        let (mut game, mut rng) =
            (Game::new(State::from_deal(&schedule.deal(number).unwrap())), SplitMix::new(1, number.into()));
        while game.end().is_none() {
            let (state, mut legal) = (*game.state(), game.state().legal_moves());
            rng.shuffle(&mut legal);
            let is_mild = |action: &&Move| !matches!(action, Move::Play(_)) && error_kind(&state, **action).is_none();
            let (mild, wanted) = (legal.iter().find(is_mild), rng.below(6));
            let is_culprit = schedule.seated(number, state.table().to_move()) == 0 && mild.is_some();
            let error = legal.iter().find(|&&action| is_culprit && error_kind(&state, action) == Some(wanted));
            planted[wanted % 3] += u64::from(error.is_some());
            game.apply(
                *error.or(mild).or(legal.iter().find(|&&it| error_kind(&state, it).is_none())).unwrap_or(&legal[0]),
            )
            .unwrap();
        }
        games.push(Played::of(number, &game, None));
    }
    let analysis = analysed(&schedule, &games);
    assert!(planted.iter().all(|&count| count > 10), "{planted:?}");
    assert_eq!([0, 1].map(|bot| KINDS.map(|kind| analysis.bots[bot].errors.count(kind))), [planted, [0; 3]]);
}

#[test]
fn a_line_ups_losses_and_its_score_make_up_the_full_score() {
    let bots = "bot = [{agent = 'flawed'}, {agent = 'piers'}, {agent = 'rules:slips=10'}]";
    for rules in ["players = 3", "keep_score = true\nvariant = 'black-6'", "players = 5\nlives = 7\ndeck_plays = true"]
    {
        let (schedule, games) = built_in(&format!("format = 'cross-play'\ndeals = 130\n{rules}\n{bots}"));
        for (place, losses) in analysed(&schedule, &games).lineups.iter().enumerate() {
            let scores: f64 = games.iter().skip(place).step_by(9).map(|game| f64::from(game.score().unwrap())).sum();
            let lost: f64 = losses.seats.iter().map(|seat| seat.misplay_points() + seat.discard_points()).sum();
            let full = 130 * schedule.roster.rules.variant.max_score();
            assert!((scores + lost + losses.deck_points() - full as f64).abs() < 1e-6, "{rules}, line-up {place}");
        }
    }
}

#[test]
fn a_misplay_is_laid_to_its_seat_and_to_whoever_clued_the_card() {
    // The deck is sorted, so a holds R1 R1 R1 R2 R2, b R3 R3 R4 R4 R5, and c Y1 Y1 Y1 Y2 Y2.
    let deck = Vec::from_iter(Variant::Standard.deck().iter().map(|&card| Variant::Standard.card_code(card))).join(" ");
    let schedule = schedule(&format!(
        "players = 3\nfirst_deal = 1\ndecks = ['{deck}', '{deck}']\nbot = [{{name = 'x'}}, {{name = 'y'}}, {{name = 'z'}}]\n\
         lineup = [{{seats = ['x', 'y', 'z']}}]"
    ));
    assert_eq!(schedule.names(1), ["z", "x", "y"]);
    let moves = ["clue b 3", "play 1", "clue b 4", "play 4", "play 2"]
        .map(|text| Move::parse(text, Variant::Standard).unwrap());
    let analysis = analysed(&schedule, &[Played::of(1, &schedule.replay(1, moves).unwrap(), None)]);
    let givers = [Some(0), Some(1), Some(2), None];
    let counts =
        Vec::from_iter(analysis.lineups[0].seats.iter().map(|seat| givers.map(|giver| seat.misplays_after(giver))));
    assert_eq!(counts, [[0, 1, 1, 0], [0; 4], [0, 0, 0, 1]]);
    assert_eq!(analysis.lineups[0].seats[0].misplay_points(), 50.0 / 3.0);
}

#[test]
fn behaviour_is_that_of_known_bots() {
    let mut figures = Vec::new();
    for agent in ["rules", "random", "iggi", "outer"] {
        let roster = format!(
            "format = 'pool'\ndeals = 60\nbot = [{{agent = '{agent}'}}, {{name = 'p', agent = '{agent}', partner = true}}]"
        );
        let (schedule, games) = built_in(&roster);
        let behaviour = &analysed(&schedule, &games).bots[0].behaviour;
        let responses: u64 = behaviour.responses(&schedule.roster.rules).counts.iter().flatten().sum();
        assert_eq!(responses + 30, behaviour.moves());
        figures.push((behaviour.communicativeness().unwrap(), behaviour.information_per_play().unwrap()));
    }
    // Outer clues whenever it cannot play, and IGGI plays only what it has been told all about.
    assert!(figures[3].0 > figures[2].0 + 0.15 && figures[2].1 > figures[0].1 + 0.25, "{figures:?}");
}

#[tokio::test]
async fn examples_wait_until_the_tournament_is_over() {
    let arena = Arena::start().await;
    let id = arena.create("deals = 4\nconcurrency = 1\nmove_seconds = 600\nbot = [{name = 'rash'}]").await;
    arena.connect("rash").await.play(|turn| {
        let seen = turn.observation.as_ref().unwrap();
        let touched = seen.hands[seen.seat() as usize].cards.iter().find(|card| card.touched);
        Vec::from_iter((!turn.game_id.ends_with("-3")).then(|| touched.map_or(safe(turn), |card| play(card.slot))))
    });
    arena.until(&id, |now| now.games_played() == 3).await;
    let shown = async || {
        let report: serde_json::Value =
            serde_json::from_str(&arena.export(&id, pb::ExportFormat::Json).await.unwrap()).unwrap();
        let errors = &report["analysis"]["bots"][0]["errors"]["known_misplay"];
        assert!(errors["count"].as_u64() > Some(0));
        let page = arena.export(&id, pb::ExportFormat::Html).await.unwrap();
        [errors["examples"][0].is_object(), page.contains("Hand of"), page.contains("suitIndex")]
    };
    assert_eq!(shown().await, [false; 3]);
    arena.0.arena().cancel_tournament(pb::CancelTournamentRequest { tournament_id: id.clone() }).await.unwrap();
    assert_eq!(shown().await, [true; 3]);
}

#[test]
fn a_name_stays_text_in_latex_and_in_figures() {
    let folder = Folder::with(
        "format = 'cross-play'\ndeals = 3\nbot = [{name = '[a]_$\\input{x}%&<svg>', agent = 'iggi'}, {agent = 'piers'}]",
    );
    folder.run("tournament roster.toml");
    let (latex, page) = (folder.run("export --format latex"), folder.run("export --format html"));
    assert!(
        latex.contains(r"{[}a{]}\_\$\textbackslash{}input\{x\}\%\&\textless{}svg\textgreater{}")
            && !latex.contains(r"\input")
    );
    assert!(page.contains("<svg xmlns") && !page.contains("<svg>"));
}
