//! Learning a partner, with few games and little effort.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use hanabi_arena::agent::lineup::{Occupant, Seats};
use hanabi_arena::agent::profile::{Profile, ProfileError, features};
use hanabi_arena::agent::{AgentSpec, advise, conventions::learnt};
use hanabi_arena::game::{Game, Rules, Seed, Variant};
use hanabi_arena::learn::{BuiltInPartner, LearnError, Lesson, Partner, RealGame, learn};

/// `epistemic` reads it badly within a game.
const STRANGER: &str = "generated:number=1";

fn partner(agent: &str, rules: Rules) -> BuiltInPartner {
    BuiltInPartner { agent: agent.parse().unwrap(), rules, seed: Seed::new("real") }
}

fn lesson(rules: Rules, games: u32, effort: u32) -> Lesson {
    Lesson { partner: "it".to_owned(), rules, games, effort, seed: Seed::new("lesson") }
}

fn learnt(agent: &str, lesson: &Lesson) -> Profile {
    learn(lesson, Vec::new(), Some(&mut partner(agent, lesson.rules)), &mut |_| true).unwrap()
}

fn two() -> Rules {
    Rules::new(Variant::Standard, 2)
}

static PROFILE: LazyLock<Arc<Profile>> = LazyLock::new(|| learnt(STRANGER, &lesson(two(), 300, 2)).into());

fn told(agent: &str, profile: &Arc<Profile>) -> AgentSpec {
    agent.parse::<AgentSpec>().unwrap().with_partner(AgentSpec::of_profile(profile.clone()))
}

fn games(agents: [&AgentSpec; 2], deals: Range<u64>) -> Vec<Game> {
    let mut seats: Seats = agents.into_iter().map(|spec| Occupant::fair(spec).unwrap()).collect();
    deals.map(|deal| seats.record(&Seed::new("fresh").deal(two(), deal).unwrap()).unwrap()).collect()
}

fn mean(games: &[Game]) -> f64 {
    games.iter().map(|game| game.score().unwrap() as f64).sum::<f64>() / games.len() as f64
}

#[test]
fn a_stranger_is_learnt_from_a_few_hundred_games() {
    let (stranger, trial) = (STRANGER.parse().unwrap(), PROFILE.about.trial.as_ref().unwrap());
    assert!(trial.is_better && trial.learnt.low > trial.plain.high + 2.0, "{trial:?}");
    assert!(mean(&games([&told("epistemic", &PROFILE), &stranger], 0..100)) > 19.0);
    let imitation = AgentSpec::of_profile(PROFILE.clone());
    assert!(mean(&games([&imitation, &stranger], 0..100)) > 16.0);
}

#[test]
fn findings_name_the_convention_with_counts_that_the_games_bear_out() {
    let mut partner = partner("rules:clue=oldest:obey=blind:discard=newest", two());
    let examples = partner.play(None, 0..30).unwrap();
    let events = examples.iter().flat_map(|it| it.game.events());
    let plays = events.filter(|event| matches!(event.action, hanabi_arena::Move::Play(_))).count();
    let profile = learn(&lesson(two(), 0, 1), examples, None, &mut |_| true).unwrap();
    let texts = Vec::from_iter(profile.about.findings.iter().map(|it| it.text.as_str()));
    assert!(texts[0].starts_with("After a clue that proves no play, it plays the oldest"), "{texts:?}");
    assert!(texts.iter().any(|text| text.contains("discards its newest untouched card")), "{texts:?}");
    assert!(texts.last().unwrap().ends_with(&format!(" of {plays} cases.")), "{texts:?}");
    assert_eq!(profile.about.trial, None);
}

#[test]
fn recordings_give_a_response_that_keeps_to_clues_which_it_has_seen_read() {
    // It obeys blindly, so a clue that it would never give often costs a life.
    let blind = "generated:number=260";
    let examples = partner(blind, two()).play(None, 0..100).unwrap();
    let cautious = learn(&lesson(two(), 0, 6), examples, None, &mut |_| true).unwrap();
    let mut bold = Profile::read(&cautious.bytes()).unwrap();
    bold.about.is_cautious = false;
    let [cautious, bold] = [cautious, bold]
        .map(|profile| mean(&games([&told("epistemic", &profile.into()), &blind.parse().unwrap()], 0..200)));
    assert!(cautious > 19.0 && cautious > bold + 0.5, "{cautious} {bold}");
}

#[test]
fn a_profile_that_is_no_better_leaves_epistemic_as_it_is() {
    let (profile, plain) = (Arc::new(learnt("epistemic", &lesson(two(), 100, 1))), AgentSpec::default());
    assert!(!profile.is_used());
    let moves = |agent| Vec::from_iter(games([agent, &plain], 0..5).iter().map(|game| game.events().to_vec()));
    assert_eq!(moves(&told("epistemic", &profile)), moves(&plain));
}

/// Notes the deals that it is asked for.
struct Counted(BuiltInPartner, Vec<u32>);

impl Partner for Counted {
    fn play(&mut self, beside: Option<&AgentSpec>, deals: Range<u32>) -> Result<Vec<RealGame>, LearnError> {
        self.1.extend(deals.clone());
        self.0.play(beside, deals)
    }
}

/// Forfeits two games in three beside an `epistemic` that has a profile.
struct Fragile(BuiltInPartner);

impl Partner for Fragile {
    fn play(&mut self, beside: Option<&AgentSpec>, deals: Range<u32>) -> Result<Vec<RealGame>, LearnError> {
        let step = if beside.is_some_and(|it| it.to_string().starts_with("epistemic:partner")) { 3 } else { 1 };
        Ok(self.0.play(beside, deals)?.into_iter().step_by(step).collect())
    }
}

#[test]
fn a_profile_that_makes_its_partner_forfeit_is_not_used() {
    let mut fragile = Fragile(partner("generated:number=260", two()));
    let profile = learn(&lesson(two(), 400, 1), Vec::new(), Some(&mut fragile), &mut |_| true).unwrap();
    let trial = profile.about.trial.unwrap();
    assert_eq!([trial.learnt.games, trial.learnt.forfeits, trial.plain.forfeits], [20, 40, 0]);
    assert!(trial.learnt.value > trial.plain.value + 1.0 && !trial.is_better, "{trial:?}");
}

#[test]
fn a_lesson_keeps_to_its_games_and_repeats_on_any_threads_and_under_any_rules() {
    let mut rules = Rules::new("pink-6".parse().unwrap(), 5);
    (rules.deck_plays, rules.lives) = (true, 2);
    let [one, three] = [1, 3].map(|threads| {
        let (pool, mut partner) = (
            rayon::ThreadPoolBuilder::new().num_threads(threads).build(),
            Counted(partner("piers", rules), Vec::new()),
        );
        let profile =
            pool.unwrap().install(|| learn(&lesson(rules, 41, 1), Vec::new(), Some(&mut partner), &mut |_| true));
        assert!((30..=41).contains(&partner.1.len()) && partner.1.is_sorted_by(|one, next| one < next));
        profile.unwrap().bytes()
    });
    assert!(one == three);
    let stopped = learn(&lesson(two(), 40, 1000), Vec::new(), Some(&mut partner("piers", two())), &mut |_| false);
    assert!(matches!(stopped, Err(LearnError::Stopped)));
}

#[test]
fn advice_by_a_profile_rests_on_the_view_alone() {
    let game = &games([&told("epistemic", &PROFILE), &STRANGER.parse().unwrap()], 0..1)[0];
    for turn in [1, 7, 21, game.events().len() - 1] {
        let position = game.at_turn(turn).unwrap();
        let blind = position.seen_by(Some(position.table().to_move()));
        let [whole, blind] =
            [&position, &blind].map(|game| advise(game, &told("epistemic:search=3000", &PROFILE), 1, None).unwrap());
        assert!(whole == blind && whole.moves[0].expected_score.is_some());
        assert_eq!(whole.moves.len(), position.state().legal_moves().len());
    }
}

#[test]
fn a_file_opens_whole_or_is_refused_with_the_cause() {
    let bytes = PROFILE.bytes();
    assert!(Profile::read(&bytes).unwrap() == **PROFILE);
    let mut about = PROFILE.about.clone();
    for cases in 1..200 {
        about.agreement = Some(f64::from(cases).sqrt() / 15.0);
        assert!(about == serde_json::from_str(&serde_json::to_string(&about).unwrap()).unwrap(), "{cases}");
    }
    for place in [7, 8, 16, 30, bytes.len() / 2, bytes.len() - 1] {
        let mut changed = bytes.clone();
        changed[place] ^= 1;
        assert_eq!(Profile::read(&changed).unwrap_err(), ProfileError::Damaged);
        assert_eq!(Profile::read(&bytes[..place]).unwrap_err(), ProfileError::Damaged);
    }
    assert_eq!(Profile::read(b"{}").unwrap_err(), ProfileError::NoProfile);
    assert!(PROFILE.check_rules(&Rules::new(Variant::NoVariant, 2)).is_ok());
    let refusal = PROFILE.check_rules(&Rules::new(Variant::Standard, 3)).unwrap_err().to_string();
    assert!(refusal.contains("is for 2 players") && refusal.contains("game is for 3 players"), "{refusal}");
}

/// Other features make another format, and profiles of this one must then still open.
#[test]
fn the_first_format_keeps_its_features() {
    assert_eq!(
        [learnt::LAYOUT, features::LAYOUT].map(|it| format!("{:016x}", it.hash)),
        ["90f9b9a5d07c98bd", "4237a28f9dc6363f"]
    );
}

/// The file is from `hanabi learn --agent rules:clue=oldest --games 400 --effort 3 --seed fixture`, and is never made again.
#[test]
fn a_profile_of_the_first_format_opens_whole_and_plays_as_it_did() {
    let profile = Arc::new(Profile::read(include_bytes!("fixture/format-1.partner")).unwrap());
    let (about, partner) = (&profile.about, "rules:clue=oldest".parse().unwrap());
    assert_eq!((about.partner.as_str(), about.games, about.findings.len()), ("rules:clue=oldest", 300, 6));
    assert!(about.findings[0].text.ends_with("the oldest newly touched card in 1425 of 2198 cases."));
    assert!(about.trial.as_ref().is_some_and(|it| it.is_better && (it.learnt.value - 22.18).abs() < 0.005));
    assert!(mean(&games([&told("epistemic", &profile), &partner], 0..200)) > 22.0);
    assert!(mean(&games([&AgentSpec::of_profile(profile), &partner], 0..200)) > 19.7);
}
