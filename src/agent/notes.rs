//! What seats believe of their cards: the one source for reasons and for the formula `B`.

use arrayvec::ArrayVec;

use super::{AgentSpec, Policy, SeatReplay};
use crate::game::{CardSet, Game, MAX_HAND, View};
use crate::knowledge::{self, Answer, AskError, Masks, Notebook};
use crate::logic::Limits;

/// What the holder of a card makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CardNote {
    pub cards: CardSet,
    /// Whether a clue has asked for it to be played, now or later.
    pub is_called: bool,
    /// Whether a clue or a convention keeps it from being discarded.
    pub is_kept: bool,
}

/// By hand index.
pub type HeldNotes = ArrayVec<CardNote, MAX_HAND>;

impl CardNote {
    /// The notes of a seat that takes the card at each hand index for `cards`, and is called on to play none.
    pub fn of_hand(view: &View, holder: usize, cards: impl Fn(usize, CardSet) -> CardSet) -> HeldNotes {
        let note = |(index, &id)| CardNote {
            cards: cards(index, view.possible(id)),
            is_called: false,
            is_kept: view.is_touched(id),
        };
        view.hand(holder).iter().enumerate().map(note).collect()
    }
}

/// Answers a formula about a game's last position, with belief as the built-in agents have it.
///
/// # Errors
/// As [`knowledge::ask_about`].
pub fn ask(game: &Game, seat: Option<usize>, text: &str, limits: &Limits) -> Result<Answer, AskError> {
    knowledge::ask_about(game, seat, text, limits, &mut AgentsNotebook::new(game))
}

/// Bounds the memory of one question.
const MOST_FOLLOWERS: usize = 12;

/// Keeps the policies that have followed one game, for questions about it or about moves after it.
pub struct AgentsNotebook {
    followed: usize,
    /// Whose notes count where a formula names no conventions.
    reader: AgentSpec,
    /// Each with its conventions and its seat.
    followers: Vec<(Option<String>, usize, Box<dyn Policy>)>,
}

impl AgentsNotebook {
    pub fn new(game: &Game) -> AgentsNotebook {
        AgentsNotebook::read_by(game, AgentSpec::default())
    }

    /// With the notes of an agent that may have been told of its partners.
    pub fn read_by(game: &Game, reader: AgentSpec) -> AgentsNotebook {
        AgentsNotebook { followed: game.events().len(), reader, followers: Vec::new() }
    }
}

/// A policy that credits the conventions of the named agent, or else those of `reader`.
fn crediting(conventions: Option<&str>, reader: &AgentSpec) -> Result<Box<dyn Policy>, super::AgentError> {
    let Some(name) = conventions else { return reader.policy() };
    if name.eq_ignore_ascii_case("profile") {
        let missing = || super::AgentError::NoAdvice("no profile is given; name one as a partner".to_owned());
        return AgentSpec::of_file(reader.profile_file().ok_or_else(missing)?.clone()).policy();
    }
    let spec: AgentSpec = name.parse()?;
    match spec.info().name {
        "epistemic" if spec.option("reasoning") != "conventions" => spec.policy(),
        "h-group" | "hat" => spec.policy(),
        _ => format!("epistemic:partner={spec}").parse::<AgentSpec>()?.policy(),
    }
}

impl Notebook for AgentsNotebook {
    fn notes(&mut self, game: &Game, conventions: Option<&str>, keeper: usize, holder: usize) -> Result<Masks, String> {
        let game = game.seen_by(Some(keeper));
        let found = self.followers.iter().find(|(name, seat, _)| (name.as_deref(), *seat) == (conventions, keeper));
        let mut replay = SeatReplay::of(&game, keeper);
        let mut policy = match found {
            Some((.., policy)) => {
                replay.until(self.followed, |_, _| {});
                policy.clone()
            }
            None => {
                let mut policy = crediting(conventions, &self.reader).map_err(|cause| cause.to_string())?;
                policy.start(&replay.view());
                replay.until(self.followed, |event, view| policy.observe(event, view));
                self.followers.truncate(MOST_FOLLOWERS - 1);
                self.followers.push((conventions.map(str::to_owned), keeper, policy.clone()));
                policy
            }
        };
        replay.finish(|event, view| policy.observe(event, view));
        Ok(policy.notes(&game.state().view(keeper), holder).iter().map(|note| note.cards).collect())
    }
}
