//! A turn as a line of JSON.
//!
//! Each line repeats the whole game, so it is written piece by piece: a tree of values would cost more than the rest of a turn.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{
    game::{Card, CardId, Event, Game, Move, Outcome, Variant, View},
    request::Result,
    wire::{decode, history, pb},
};

#[derive(Default)]
pub(super) struct TurnWriter {
    line: Vec<u8>,
    /// That of the last turn.
    variant: Variant,
    /// That variant's texts, as JSON.
    cards: FxHashMap<usize, String>,
    moves: FxHashMap<Move, String>,
}

impl TurnWriter {
    /// The line with its line break, and the turn's variant.
    pub fn write(&mut self, turn: &pb::BotTurn, finished_games: &[String]) -> Result<(&[u8], Variant)> {
        let observation = decode::required("observation", turn.observation.as_ref())?;
        let game: Game = history::from_observation(observation)?;
        let (view, variant) = (game.state().view(game.table().to_move()), game.rules().variant);
        if variant != self.variant {
            *self = TurnWriter { variant, ..TurnWriter::default() };
        }
        self.line.clear();
        self.raw(r#"{"legal_moves":"#).list(view.legal_moves(), Self::action);
        self.raw(r#","game_id":"#).value(&turn.game_id);
        self.raw(r#","seat":"#).value(view.seat());
        self.raw(r#","turn":"#).value(view.turn());
        self.raw(r#","clue_tokens":"#).value(view.clue_tokens());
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
        self.raw(r#","moves":"#).list(game.events(), Self::past_move);
        self.raw(r#","rules":"#).value(game.rules());
        self.raw(r#","agent_seed":"#).value(&observation.agent_seed);
        self.raw(r#","refusal":"#).value(Some(&turn.refusal).filter(|refusal| !refusal.is_empty()));
        self.raw(r#","finished_games":"#).value(finished_games);
        self.raw("}\n");
        Ok((&self.line, variant))
    }

    fn held(&mut self, view: &View, id: CardId) {
        self.raw(r#"{"id":"#).value(id);
        self.raw(r#","card":"#).card_if_seen(view.card(id));
        self.raw(r#","possible":"#).list(view.possible(id).iter(), Self::card);
        self.raw(r#","touched":"#).value(view.is_touched(id));
        self.raw("}");
    }

    fn past_move(&mut self, event: &Event) {
        self.raw(r#"{"seat":"#).value(event.seat);
        self.raw(r#","move":"#).action(event.action);
        if let Outcome::Clued { touched, .. } = event.outcome {
            self.raw(r#","touched_slots":"#).list(touched.iter(), |this, index| this.value(index + 1));
        } else {
            self.raw(r#","card":"#).card_if_seen(event.revealed().map(|(_, card)| card));
            self.raw(r#","misplayed":"#).value(matches!(event.outcome, Outcome::Misplayed { .. }));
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
    serde_json::Value::String(text).to_string()
}
