//! Games as messages. Whether a card's face is sent is decided in one place, [`Viewer::card`].

use arrayvec::ArrayVec;

use super::pb;
use crate::{
    game::{
        Card, CardId, CardSet, Clue, ClueRule, End, Event, Game, MAX_HAND, MAX_PLAYERS, Move, Outcome, RANKS, Variant,
    },
    store::{Abandoner, GameRecord},
};

type Held = ArrayVec<CardId, MAX_HAND>;

/// Who receives a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// Sees no hand.
    Spectator,
    /// Sees every hand but its own.
    Seat(usize),
    /// Sees every hand.
    Above,
}

impl From<Option<usize>> for Viewer {
    fn from(seat: Option<usize>) -> Self {
        seat.map_or(Self::Spectator, Self::Seat)
    }
}

impl Viewer {
    /// The card `id`, in `holder`'s hand at `index`.
    fn card(self, game: &Game, holder: usize, index: usize, id: CardId) -> pb::Card {
        let visible = match self {
            Self::Spectator => false,
            Self::Seat(seat) => seat != holder,
            Self::Above => true,
        };
        let identity = game.state().card(id).filter(|_| visible).map(Into::into);
        pb::Card { id: Some(id.into()), identity, slot: index as u32 + 1, ..Default::default() }
    }

    /// All of the game's events from number `from` on.
    pub fn events(self, game: &Game, from: usize) -> Vec<pb::Event> {
        let start = game.start().table();
        // The hands are followed here because replaying whole states would cost far more.
        let mut hands: ArrayVec<Held, MAX_PLAYERS> =
            (0..start.players()).map(|seat| start.hand(seat).iter().copied().collect()).collect();
        let mut events = Vec::with_capacity(event_count(game).saturating_sub(from));
        let mut push = |number: usize, kind| events.push(pb::Event { number: Some(number as u32), kind: Some(kind) });
        if from == 0 {
            let hand = |(seat, ids): (usize, &Held)| pb::Hand {
                cards: ids.iter().enumerate().map(|(index, &id)| self.card(game, seat, index, id)).collect(),
            };
            push(0, pb::event::Kind::Dealt(pb::Dealt { hands: hands.iter().enumerate().map(hand).collect() }));
        }
        for (number, event) in (1..).zip(game.events()) {
            if let Some((id, _)) = event.revealed() {
                hands[event.seat].retain(|held| *held != id);
                hands[event.seat].extend(event.drawn);
            }
            if number >= from {
                push(number, pb::event::Kind::Moved(self.moved(game, event, &hands)));
            }
        }
        let last = game.events().len() + 1;
        if let Some(result) = result(game).filter(|_| last >= from) {
            push(last, pb::event::Kind::Ended(result));
        }
        events
    }

    /// `hands` are as they stand after the move.
    fn moved(self, game: &Game, event: &Event, hands: &[Held]) -> pb::Moved {
        let mut moved = pb::Moved {
            seat: Some(event.seat as u32),
            r#move: Some(event.action.into()),
            misplayed: matches!(event.outcome, Outcome::Misplayed { .. }),
            drawn: event.drawn.map(|id| self.card(game, event.seat, hands[event.seat].len() - 1, id)),
            ..Default::default()
        };
        if let Some((id, card)) = event.revealed() {
            let slot = match event.action {
                Move::Play(index) | Move::Discard(index) => u32::from(index) + 1,
                _ => 0,
            };
            moved.card = Some(pb::Card { slot, ..face_up(id, card) });
        }
        if let Outcome::Clued { to, touched, .. } = event.outcome {
            for (index, &id) in (0..).zip(&hands[to]).filter(|(index, _)| touched.contains(*index as usize)) {
                moved.touched_slots.push(index + 1);
                moved.touched_ids.push(id.into());
            }
        }
        moved
    }

    /// All of an observation but `game_id` and `agent_seed`, which a game alone does not have.
    pub fn observation(self, game: &Game, brief: bool) -> pb::Observation {
        let table = game.table();
        let seat = if let Self::Seat(seat) = self { Some(seat) } else { None };
        let hand = |holder| {
            let card = |(index, &id): (usize, &CardId)| pb::Card {
                possible_suits: numbers(table.possible(id).suits()),
                possible_ranks: numbers(table.possible(id).ranks()),
                possible_identities: table.possible(id).0,
                touched: table.is_touched(id),
                ..self.card(game, holder, index, id)
            };
            pb::Hand { cards: table.hand(holder).iter().enumerate().map(card).collect() }
        };
        let discard = |event: &Event| match event.outcome {
            Outcome::Discarded { id, card } | Outcome::Misplayed { id, card } => Some(face_up(id, card)),
            _ => None,
        };
        let open = game.end().is_none();
        let legal_moves = seat.filter(|_| open).map(|seat| game.state().view(seat).legal_moves());
        pb::Observation {
            seat: seat.map(|seat| seat as u32),
            rules: Some((*game.rules()).into()),
            variant: (!brief).then(|| table.variant().into()),
            turn: table.turn() as u32,
            to_move: open.then_some(table.to_move() as u32),
            clue_tokens: Some(table.clue_tokens() as u32),
            half_token: table.has_half_token(),
            strikes: Some(table.strikes() as u32),
            stacks: table.stacks().iter().map(|&rank| rank.into()).collect(),
            discards: game.events().iter().filter_map(discard).collect(),
            deck_size: Some(table.deck_left() as u32),
            turns_left: table.turns_left().map(|turns| turns as u32),
            hands: (0..table.players()).map(hand).collect(),
            legal_moves: legal_moves.into_iter().flatten().map(Into::into).collect(),
            events: if brief { Vec::new() } else { self.events(game, 0) },
            result: result(game),
            ..Default::default()
        }
    }
}

/// The deal, the moves and, if it has come, the end.
pub fn event_count(game: &Game) -> usize {
    1 + game.events().len() + usize::from(game.end().is_some())
}

/// Suits or ranks, in one allocation.
fn numbers(items: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut numbers = Vec::with_capacity(8);
    numbers.extend(items.map(|item| item as u32));
    numbers
}

fn face_up(id: CardId, card: Card) -> pb::Card {
    pb::Card { id: Some(id.into()), identity: Some(card.into()), ..Default::default() }
}

pub fn result(game: &Game) -> Option<pb::GameResult> {
    let end = match game.end()? {
        End::Perfect => pb::End::Perfect,
        End::Strikeout => pb::End::Strikeout,
        End::FinalRound => pb::End::FinalRound,
        End::NoPlayableLeft => pb::End::NoPlayableLeft,
        End::Terminated => pb::End::Terminated,
    };
    Some(pb::GameResult {
        end: end.into(),
        score: game.score().map(|score| score as u32),
        stack_sum: Some(game.table().stack_sum() as u32),
        turns: Some(game.events().len() as u32),
        strikes: Some(game.table().strikes() as u32),
    })
}

/// What anyone may know of a game.
pub fn summary(record: &GameRecord, game: &Game) -> pb::Game {
    let seats = record.seats.iter().map(|player| pb::Player {
        name: player.name.clone(),
        agent: player.agent.as_ref().map(|agent| agent.portable()).unwrap_or_default(),
        agent_version: player.agent_version.unwrap_or_default(),
    });
    pb::Game {
        game_id: record.id.clone(),
        rules: Some((*game.rules()).into()),
        seats: seats.collect(),
        create_time: Some(timestamp(record.created_ms)),
        turn: game.table().turn() as u32,
        result: result(game),
        abandonment: game.end().and(record.abandoner.get()).map(|&by| by.into()),
    }
}

impl From<Abandoner> for pb::Abandonment {
    fn from(abandoner: Abandoner) -> Self {
        let (by, seat) = match abandoner {
            Abandoner::Seat(seat) => (pb::Abandoner::Seat, Some(seat as u32)),
            Abandoner::Host => (pb::Abandoner::Host, None),
            Abandoner::Admin => (pb::Abandoner::Admin, None),
            Abandoner::Idleness => (pb::Abandoner::Idleness, None),
        };
        Self { by: by.into(), seat }
    }
}

pub fn timestamp(millis: i64) -> prost_types::Timestamp {
    prost_types::Timestamp { seconds: millis / 1000, nanos: (millis % 1000) as i32 * 1_000_000 }
}

impl From<Card> for pb::Identity {
    fn from(card: Card) -> Self {
        Self { suit: Some(card.suit() as u32), rank: card.rank() as u32 }
    }
}

impl From<Move> for pb::Move {
    fn from(action: Move) -> Self {
        use pb::r#move::Kind;
        let kind = match action {
            Move::Play(index) => Kind::Play(u32::from(index) + 1),
            Move::Discard(index) => Kind::Discard(u32::from(index) + 1),
            Move::PlayDeck => Kind::DeckPlay(pb::DeckPlay {}),
            Move::Clue { to, clue } => {
                let kind = match clue {
                    Clue::Colour(colour) => pb::clue::Kind::Colour(colour.into()),
                    Clue::Rank(rank) => pb::clue::Kind::Rank(rank.into()),
                };
                Kind::Clue(pb::Clue { seat: Some(to.into()), kind: Some(kind) })
            }
        };
        Self { kind: Some(kind) }
    }
}

impl From<Variant> for pb::Variant {
    fn from(variant: Variant) -> Self {
        let suit = |suit| pb::Suit {
            name: variant.suit_name(suit).to_owned(),
            letter: variant.suit_letter(suit).into(),
            copies: (1..=RANKS).map(|rank| variant.copies(Card::new(suit, rank)).into()).collect(),
            colours: (0..variant.colours() as u8)
                .filter(|&colour| variant.touched_by(Clue::Colour(colour)).intersects(CardSet::of_suit(suit)))
                .map(u32::from)
                .collect(),
        };
        let clue = |clue| pb::VariantClue {
            kind: Some(match clue {
                Clue::Colour(colour) => pb::variant_clue::Kind::Colour(colour.into()),
                Clue::Rank(rank) => pb::variant_clue::Kind::Rank(rank.into()),
            }),
            touched_identities: Some(variant.touched_by(clue).0),
        };
        Self {
            id: variant.id().to_owned(),
            suits: (0..variant.suits()).map(suit).collect(),
            colours: (0..variant.colours()).map(|colour| variant.colour_name(colour).to_owned()).collect(),
            clues: variant.clues().map(clue).collect(),
            alternating_clues: variant.clue_rule() == ClueRule::Alternating,
            clue_starved: variant.clue_rule() == ClueRule::Starved,
        }
    }
}
