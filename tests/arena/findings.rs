//! Findings on bots with a planted fault, and the sentences on known agents' habits.

use std::sync::atomic::AtomicBool;

use hanabi_arena::{
    agent::{
        Agent, AgentSpec,
        lineup::{Occupant, Seats},
    },
    arena::tournament::{BotSource, Pairing, Played, Roster, Schedule, analysis::Analysis, findings::Weaknesses},
    game::{CardId, CardSet, Clue, Event, Move, Outcome, Seed, SlotSet, View},
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Planted {
    CluesAnyPlayable,
    DiscardsNewest,
    TrustsOnLastLife,
    HoardsTokens,
    ShunsFives,
    NeverCluesGreen,
}

/// It plays what is proved, and with a life to spare the newest card that a clue has newly touched. It clues likewise.
#[derive(Default)]
struct Careful {
    fault: Option<Planted>,
    touched: SlotSet,
    called: Option<CardId>,
}

impl Careful {
    fn has(&self, fault: Planted) -> bool {
        self.fault == Some(fault)
    }

    fn play(&self, view: &View) -> Option<usize> {
        let is_shunned = |id| self.has(Planted::ShunsFives) && view.possible(id).is_subset(CardSet::of_rank(5));
        let find = |test: &dyn Fn(CardId) -> bool| view.own_hand().iter().position(|&id| test(id) && !is_shunned(id));
        let trusts = view.lives_left() > 1 || self.has(Planted::TrustsOnLastLife);
        let unseen = view.unseen();
        let possible = |id| CardSet::from_iter(view.possible(id).iter().filter(|card| unseen[card.index()] > 0));
        find(&|id| possible(id).is_subset(view.playable()))
            .or_else(|| find(&|id| trusts && self.called == Some(id) && possible(id).intersects(view.playable())))
    }

    /// Above 0 for a clue that is worth a token, and below 0 for one that may bring a misplay.
    fn worth(&self, view: &View, action: Move) -> Option<i32> {
        let Move::Clue { to, clue } = action else { return None };
        let (cards, touched) = (Vec::from_iter(view.cards(to.into())), view.touches(to.into(), clue));
        let after = |index: usize| view.possible(cards[index].0) & view.variant().touched_by(clue);
        let plays = |index: usize| view.playable().contains(cards[index].1);
        let is_news = |&index: &usize| {
            let before = view.possible(cards[index].0);
            plays(index) && after(index) != before && !before.is_subset(view.playable())
        };
        let focus = (touched - view.touched(to.into())).newest().or(touched.newest())?;
        let misleads = !plays(focus) && after(focus).intersects(view.playable());
        let best =
            touched.iter().filter(is_news).map(|index| 1 + i32::from(after(index).is_subset(view.playable()))).max();
        let best = best.filter(|_| clue != Clue::Colour(2) || !self.has(Planted::NeverCluesGreen));
        let best = best.filter(|_| !misleads || self.has(Planted::CluesAnyPlayable));
        Some(best.map_or(-i32::from(misleads), |best| 10 * best + touched.len() as i32))
    }

    fn discard(&self, view: &View) -> usize {
        let hand = view.own_hand();
        let unclued = SlotSet::all(hand.len()) - view.touched(view.seat());
        let usual = if self.has(Planted::DiscardsNewest) { Some(hand.len() - 1) } else { unclued.oldest() };
        hand.iter().position(|&id| view.possible(id).is_subset(view.trash())).or(usual).unwrap_or(0)
    }
}

impl Agent for Careful {
    fn observe(&mut self, event: &Event, view: &View) {
        match event.outcome {
            Outcome::Clued { to, touched, .. } if to == view.seat() => {
                self.called = (touched - self.touched).newest().map(|index| view.own_hand()[index]);
            }
            _ if event.seat == view.seat() => self.called = None,
            _ => {}
        }
        self.touched = view.touched(view.seat());
    }

    fn act(&mut self, view: &View) -> Move {
        let clue = view.legal_moves().into_iter().filter_map(|action| Some((self.worth(view, action)?, action))).max();
        let may_spend = !self.has(Planted::HoardsTokens) || view.clue_tokens() >= 8;
        let clue = clue.filter(|&(worth, _)| worth > 0 && may_spend || !view.may_discard()).map(|it| it.1);
        let play = self.play(view).map(|index| Move::Play(index as u8));
        play.or(clue).unwrap_or_else(|| Move::Discard(self.discard(view) as u8))
    }
}

/// An assessment's games with the pool and with itself.
fn assessed(source: BotSource, deals: u32, bot: impl Fn() -> Box<dyn Agent>) -> (Schedule, Vec<Played>) {
    let schedule = Schedule::new(Roster { deals, ..Roster::assessment("bot", source).unwrap() }, Seed::new("findings"));
    let play = |game: u32| {
        let occupant = |seat| match schedule.seated(game, seat) {
            0 => Occupant::Agent(bot()),
            partner => Occupant::fair(schedule.roster.bots[partner].agent().unwrap()).unwrap(),
        };
        Played::of(game, &Seats::from_iter((0..2).map(occupant)).record(&schedule.deal(game).unwrap()).unwrap(), None)
    };
    let is_played = |lineup: Pairing| lineup.ranked || lineup.is_self_play();
    let games = schedule.games().filter(|&game| is_played(schedule.lineup(game))).map(play).collect();
    (schedule, games)
}

fn careful(fault: Option<Planted>, deals: u32) -> (Schedule, Vec<Played>) {
    assessed(BotSource::Remote, deals, || Box::new(Careful { fault, ..Careful::default() }))
}

/// With the pool, and with itself.
fn means((schedule, games): &(Schedule, Vec<Played>)) -> [f64; 2] {
    [true, false].map(|ranked| {
        let games = Vec::from_iter(games.iter().filter(|it| schedule.lineup(it.game).ranked == ranked));
        games.iter().map(|played| f64::from(played.score().unwrap())).sum::<f64>() / games.len() as f64
    })
}

#[test]
fn the_first_finding_names_a_planted_fault_and_what_mending_it_gains() {
    let (sound, mut gains_alone) = (means(&careful(None, 400)), 0);
    for (fault, words) in [
        (Planted::CluesAnyPlayable, "It gives a misleading clue, whose newest touched card is not playable"),
        (Planted::DiscardsNewest, "a card that is its newest."),
        (Planted::TrustsOnLastLife, "With one life left, it plays a card that is not proved playable"),
        (Planted::HoardsTokens, "With 7 or fewer clue tokens, it passes over a clue"),
        (Planted::ShunsFives, "a card that it knows to be a 5."),
        (Planted::NeverCluesGreen, "a clue that names green."),
    ] {
        let faulty @ (schedule, games) = &careful(Some(fault), 400);
        let found = Weaknesses::find(schedule, &games[..13 * 100], &AtomicBool::new(false)).unwrap();
        let (first, [gain, alone]) = (&found.of(0)[0], [0, 1].map(|it| sound[it] - means(faulty)[it]));
        assert!(first.gain_alone.is_none_or(|it| it.holds(alone)), "{fault:?} costs {alone}: {}", first.headline());
        gains_alone += usize::from(first.gain_alone.is_some());
        assert!(first.text.contains(words), "{fault:?}: {}", first.text);
        assert!(fault != Planted::HoardsTokens || first.text.contains("it discards instead"), "{}", first.text);
        assert!(first.gain.unwrap().holds(gain), "{fault:?} costs {gain}: {}", first.headline());
        for example in &first.examples {
            let before = schedule.replay(example.played.game, example.played.actions().take(example.turn - 1)).unwrap();
            assert_eq!(example.played.actions().nth(example.turn - 1), Some(example.made));
            assert!(example.better != example.made && before.state().check(example.better).is_ok());
        }
        assert_eq!(first.examples.len(), 3);
    }
    assert!(gains_alone >= 3, "{gains_alone}");
}

#[test]
fn too_few_games_give_no_finding() {
    let (schedule, games) = careful(Some(Planted::TrustsOnLastLife), 8);
    let found = Weaknesses::find(&schedule, &games, &AtomicBool::new(false)).unwrap();
    assert!(matches!(found.of(0), [only] if only.kind == "none" && only.text.contains("Play more deals")));
}

#[test]
fn no_sentence_on_a_built_in_agents_habits_is_false() {
    let [literal, orders, colours, ranks] = ["literally", "both kinds", "only colour", "only rank"];
    let [newest, oldest, blind] = ["plays the newest", "plays the oldest", "gambles"];
    let [chop, first, last] = ["its oldest unclued", "its oldest card", "its newest unclued"];
    // What must be said of each by its rules, and what else is true of it.
    let agents: [(&str, &[&str], &[&str]); 14] = [
        ("internal", &[literal], &[]),
        ("outer", &[literal], &[]),
        ("iggi", &[literal, first], &[]),
        ("piers", &[literal, first], &[blind]),
        ("van-den-bergh", &[literal], &[blind]),
        ("flawed", &[blind], &[first]),
        ("random", &[blind], &[]),
        ("rules", &[orders, newest, chop], &[]),
        ("rules:clue=literal", &[literal, chop], &[]),
        ("rules:clue=oldest:discard=newest", &[orders, oldest, last], &[]),
        ("rules:signals=colours:doubts=on:gamble=late", &[colours, newest, chop], &[blind]),
        ("rules:signals=ranks:discard=random", &[ranks, newest], &[]),
        ("rules:clue=all:obey=blind:doubts=on:discard=oldest", &[orders, oldest, first], &[]),
        ("rules:clue=possible:doubts=on:discard=trash:warnings=on:gamble=late", &[], &[orders, newest, blind]),
    ];
    for (name, said, also_true) in agents {
        let agent: AgentSpec = name.parse().unwrap();
        let (schedule, games) = assessed(BotSource::Agent(agent.clone()), 50, || agent.build().unwrap());
        let mut analysis = Analysis::new(&schedule);
        analysis.add(&schedule, &games).unwrap();
        let habits = analysis.bots[0].behaviour.habits().join(" ");
        for claim in [literal, orders, colours, ranks, newest, oldest, blind, chop, first, last] {
            assert!(habits.contains(claim) == said.contains(&claim) || also_true.contains(&claim), "{name}: {habits}");
        }
    }
}
