//! A turn as a line of JSON.
//!
//! Each line repeats the whole game, so it is written piece by piece: a tree of values would cost more than the rest of a turn.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::json::JsonNode;
use super::{FormatError, Record, at, seat_letters};
use crate::game::{
    Card, CardId, ClueRule, Event, Game, MAX_HAND, Move, Outcome, Rules, SlotSet, State, Table, Variant, View,
};

/// What a line says besides its game.
#[derive(Default)]
pub struct LineContext<'a> {
    pub game_id: &'a str,
    pub agent_seed: &'a str,
    pub refusal: &'a str,
    pub finished_games: &'a [String],
}

#[derive(Default)]
pub struct TurnWriter {
    line: Vec<u8>,
    /// That of the last turn.
    variant: Variant,
    /// That variant's texts, as JSON.
    cards: FxHashMap<usize, String>,
    moves: FxHashMap<Move, String>,
}

impl TurnWriter {
    /// The line of the seat to move, with its line break. `game` starts at a deal.
    pub fn write(&mut self, game: &Game, context: &LineContext) -> &[u8] {
        let (view, variant) = (game.state().view(game.table().to_move()), game.rules().variant);
        if variant != self.variant {
            *self = TurnWriter { variant, ..TurnWriter::default() };
        }
        self.line.clear();
        self.raw(r#"{"legal_moves":"#).list(view.legal_moves(), Self::action);
        self.raw(r#","game_id":"#).value(context.game_id);
        self.raw(r#","seat":"#).value(view.seat());
        self.raw(r#","turn":"#).value(view.turn());
        self.raw(r#","clue_tokens":"#).value(view.clue_tokens());
        if variant.clue_rule() == ClueRule::Starved {
            self.raw(r#","half_token":"#).value(view.has_half_token());
        }
        self.raw(r#","strikes":"#).value(view.strikes());
        self.raw(r#","deck_size":"#).value(view.deck_left());
        self.raw(r#","turns_left":"#).value(view.turns_left());
        for suit in 0..variant.suits() {
            self.raw(if suit == 0 { r#","stacks":{"# } else { "," }).value(variant.suit_letter(suit));
            self.raw(":").value(view.stacks()[suit]);
        }
        self.raw(r#"},"playable":"#).list(view.playable().iter(), Self::card);
        self.raw(r#","discards":"#).list(view.discards(), Self::card);
        let hand = |this: &mut Self, seat| this.list(view.hand(seat), |this, &id| this.held(&view, id));
        self.raw(r#","hands":"#).list(0..view.players(), hand);
        let dealt =
            |this: &mut Self, seat| this.list(game.start().table().hand(seat), |this, &id| this.drawn(&view, seat, id));
        self.raw(r#","dealt":"#).list(0..view.players(), dealt);
        self.raw(r#","moves":"#)
            .list(game.steps(), |this, (before, event)| this.past_move(&view, before.table(), event));
        self.raw(r#","rules":"#).value(game.rules());
        self.raw(r#","agent_seed":"#).value(context.agent_seed);
        self.raw(r#","refusal":"#).value(Some(context.refusal).filter(|refusal| !refusal.is_empty()));
        self.raw(r#","finished_games":"#).value(context.finished_games);
        self.raw("}\n");
        &self.line
    }

    fn held(&mut self, view: &View, id: CardId) {
        self.raw(r#"{"id":"#).value(id);
        self.raw(r#","card":"#).card_if_seen(view.card(id));
        self.raw(r#","possible":"#).list(view.possible(id).iter(), Self::card);
        self.raw(r#","touched":"#).value(view.is_touched(id));
        self.raw("}");
    }

    /// A card as it was seen when it came into the hand of `holder`.
    fn drawn(&mut self, view: &View, holder: usize, id: CardId) {
        self.raw(r#"{"id":"#).value(id);
        self.raw(r#","card":"#).card_if_seen(view.card(id).filter(|_| holder != view.seat()));
        self.raw("}");
    }

    fn past_move(&mut self, view: &View, before: &Table, event: &Event) {
        self.raw(r#"{"seat":"#).value(event.seat);
        self.raw(r#","move":"#).action(event.action);
        if let Outcome::Clued { to, touched, .. } = event.outcome {
            self.raw(r#","touched_slots":"#).list(touched.iter(), |this, index| this.value(index + 1));
            self.raw(r#","touched_ids":"#).list(touched.iter(), |this, index| this.value(before.hand(to)[index]));
        } else {
            self.raw(r#","id":"#).value(event.revealed().map(|(id, _)| id));
            self.raw(r#","card":"#).card_if_seen(event.revealed().map(|(_, card)| card));
            self.raw(r#","misplayed":"#).value(matches!(event.outcome, Outcome::Misplayed { .. }));
            self.raw(r#","drawn":"#);
            match event.drawn {
                Some(id) => self.drawn(view, event.seat, id),
                None => self.value(()),
            }
        }
        self.raw("}");
    }

    fn card_if_seen(&mut self, card: Option<Card>) {
        match card {
            Some(card) => self.card(card),
            None => self.value(()),
        }
    }

    fn card(&mut self, card: Card) {
        let text = self.cards.entry(card.index()).or_insert_with(|| quoted(self.variant.card_code(card)));
        self.line.extend_from_slice(text.as_bytes());
    }

    fn action(&mut self, action: Move) {
        let text = self.moves.entry(action).or_insert_with(|| quoted(action.text(self.variant)));
        self.line.extend_from_slice(text.as_bytes());
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.raw("[");
        for (place, item) in items.into_iter().enumerate() {
            if place > 0 {
                self.raw(",");
            }
            write(self, item);
        }
        self.raw("]");
    }

    fn value(&mut self, value: impl Serialize) {
        serde_json::to_writer(&mut self.line, &value).expect("a turn holds only values that JSON has");
    }

    fn raw(&mut self, json: &str) -> &mut Self {
        self.line.extend_from_slice(json.as_bytes());
        self
    }
}

fn quoted(text: String) -> String {
    Value::String(text).to_string()
}

pub(super) fn is_meant(value: &Value) -> bool {
    value.get("legal_moves").is_some() && value.get("actions").is_none()
}

/// The game that a line's seat has seen, from its `rules`, `hands` and `moves`.
pub(super) fn read(value: &Value) -> Result<Record, FormatError> {
    let root = JsonNode::root(value);
    let rules = root.require(&["rules"])?;
    let rules = Rules::deserialize(rules.value).map_err(|cause| rules.error(cause))?;
    let (moves, mut shown) = (root.require(&["moves"])?, Vec::new());
    for hand in root.require(&["hands"])?.items()? {
        shown.extend(hand.items()?);
    }
    let mut deck = vec![None; rules.variant.deck().len()];
    for entry in shown.into_iter().chain(moves.items()?) {
        let Some(card) = entry.get(&["card"]) else { continue };
        let id = entry.require(&["id"])?;
        let face = deck.get_mut(usize::from(id.byte()?)).ok_or_else(|| id.error("the deck has no such card"))?;
        *face = Some(rules.variant.parse_card(&card.text()?).map_err(|cause| card.error(cause))?);
    }
    let mut game = Game::new(State::from_deck(rules, &deck)?);
    moves.items()?.try_for_each(|made| redo(&made, &mut game))?;
    at("the clues contradict the card counts", game.state().check_unseen_cards())?;
    let seed = root.get(&["agent_seed"]).map(|seed| seed.seed()).transpose()?;
    let (seat, mut record) = (game.table().to_move(), Record::new(seat_letters(&game), game));
    record.trace.agent_seeds.extend(seed.map(|seed| (seat, seed)));
    Ok(record)
}

fn redo(made: &JsonNode, game: &mut Game) -> Result<(), FormatError> {
    let text = made.require(&["move"])?;
    let applied = match Move::parse(&text.text()?, game.rules().variant).map_err(|cause| text.error(cause))? {
        Move::Clue { to, clue } => {
            let mut touched = SlotSet::EMPTY;
            for slot in made.require(&["touched_slots"])?.items()? {
                let index = usize::from(slot.byte()?).checked_sub(1).filter(|&index| index < MAX_HAND);
                touched |= SlotSet::of(index.ok_or_else(|| slot.error("there is no such slot"))?);
            }
            game.apply_clue(to, clue, touched)
        }
        action => game.apply(action),
    };
    applied.map(drop).map_err(|cause| text.error(format!("the move is illegal: {cause}")))
}
