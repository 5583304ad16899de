//! Belief: what holds in the worlds that a seat considers possible and that fit its notes on its own cards.

use super::terms::Terms;
use crate::game::{Game, seat_name};
use crate::knowledge::Masks;
use crate::knowledge::atoms::{CardClaim, Vocabulary};
use crate::logic::{Believer, Signed, SyntaxError};

/// Says what conventions make of a game.
pub trait Notebook {
    /// What `keeper` takes `holder` to believe of each of its cards, under the named conventions or those that it credits.
    ///
    /// # Errors
    /// Why there are no such conventions.
    fn notes(&mut self, game: &Game, conventions: Option<&str>, keeper: usize, holder: usize) -> Result<Masks, String>;
}

/// The notes of a game, as far as one asker may see them.
pub struct VisibleNotes<'a> {
    pub notebook: &'a mut dyn Notebook,
    pub game: &'a Game,
    /// The seat whose hand the asker cannot see. Other seats' own notes would give it away.
    pub blind: Option<usize>,
}

/// One use of `B`.
pub struct Belief {
    pub seat: usize,
    pub masks: Masks,
    /// The worlds that fit the masks and all that was announced.
    pub fitting: Signed,
}

impl VisibleNotes<'_> {
    pub fn belief(
        &mut self,
        vocabulary: &Vocabulary,
        believer: Believer<'_>,
        announced: Signed,
        terms: &mut Terms,
    ) -> Result<Belief, SyntaxError> {
        let (formula, seat) = (vocabulary.formula, vocabulary.seat(believer.agent)?);
        let keeper = believer.keeper.map_or(Ok(self.blind.unwrap_or(seat)), |name| vocabulary.seat(name))?;
        if let Some((blind, name)) = self.blind.filter(|&blind| blind != keeper).map(seat_name).zip(believer.keeper) {
            let message = format!("those notes turn on the hand of {blind}, which is unseen; write `@{blind}`");
            return Err(formula.error_at_name(name, message));
        }
        let masks = self.notebook.notes(self.game, believer.conventions.map(|name| name.text), keeper, seat);
        let masks = masks.map_err(|why| formula.error_at_name(believer.conventions.unwrap_or(believer.agent), why))?;
        let claims = masks.iter().enumerate().map(|(index, &cards)| terms.claim(CardClaim { seat, index, cards }));
        let claims: Vec<Signed> = claims.chain([announced]).collect();
        Ok(Belief { seat, masks, fitting: terms.all(claims) })
    }
}

impl Belief {
    /// The worlds that count: those that fit, or all that were announced if the seat can think of none.
    pub fn credible(&self, announced: Signed, terms: &mut Terms) -> Signed {
        let some_fits = terms.may(self.seat, self.fitting);
        let is_passed_over = terms.all([some_fits, !self.fitting]);
        terms.all([announced, !is_passed_over])
    }

    /// That `body` holds in all the credible worlds, in a form that suits the fast paths.
    pub fn term(&self, body: Signed, announced: Signed, blind: Option<usize>, terms: &mut Terms) -> Signed {
        let cases = [terms.all([self.fitting, !body]), self.fitting, terms.all([announced, !body])];
        let [is_refuted, some_fits, is_doubted] = cases.map(|case| terms.may(self.seat, case));
        // A hand that is seen to fit settles at a glance that some world does.
        let is_seen_to_fit = if blind == Some(self.seat) { !Signed::TRUE } else { self.fitting };
        let fails_by_knowledge = terms.all([!is_seen_to_fit, !some_fits, is_doubted]);
        terms.all([!is_refuted, !fails_by_knowledge])
    }
}
