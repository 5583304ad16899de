use arrayvec::ArrayVec;

use super::{
    Card, CardId, CardSet, Clue, Deal, Event, IllegalMove, InvalidInput, Move, MoveList, Outcome, RANKS, Rules,
    SlotSet, Table, View, seat_name,
};

/// A [`Table`] and the faces of its cards. In a position or in one seat's history, some faces are unseen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub(super) table: Table,
    /// By card id; 64 long for the same reason as the table's masks.
    pub(super) cards: [Card; 64],
}

impl State {
    /// Deals `deck`, top card first: a whole hand to seat 0, then to seat 1, and so on.
    ///
    /// `None` is an unseen card, and so is every card past the end of a short deck.
    ///
    /// # Errors
    /// If the rules are out of range, or the deck holds cards that the variant lacks.
    pub fn from_deck(rules: Rules, deck: &[Option<Card>]) -> Result<State, InvalidInput> {
        rules.validate()?;
        let variant = rules.variant;
        check_copies(variant, deck.iter().flatten().copied(), "the deck holds")?;
        if deck.len() > variant.deck().len() {
            let cards = variant.deck().len();
            return Err(InvalidInput(format!("the deck holds {} cards, but {variant} has {cards}", deck.len())));
        }
        let mut cards = [Card::UNSEEN; 64];
        for (face, card) in cards.iter_mut().zip(deck) {
            *face = card.unwrap_or(Card::UNSEEN);
        }
        Ok(State::dealt(rules, cards))
    }

    /// Starts a game from a deal, whose rules were checked when it was shuffled.
    #[inline]
    pub fn from_deal(deal: &Deal) -> State {
        State::dealt(deal.rules, deal.cards)
    }

    #[inline]
    fn dealt(rules: Rules, cards: [Card; 64]) -> State {
        let mut table = Table::empty(rules);
        for seat in 0..table.players() {
            for _ in 0..rules.hand_size {
                table.draw(seat);
            }
        }
        if table.deck_left() == 0 {
            table.turns_left = Some(rules.players);
        }
        State { table, cards }
    }

    /// The same cards as they were dealt, if this state came from a deal.
    #[inline]
    pub fn at_deal(&self) -> State {
        State::dealt(*self.table.rules(), self.cards)
    }

    /// A state that shows `table` and gives its cards the faces that `face` supposes.
    #[inline]
    pub fn supposing(table: &Table, mut face: impl FnMut(CardId) -> Option<Card>) -> State {
        let mut cards = [Card::UNSEEN; 64];
        for id in 0..table.variant().deck().len() as CardId {
            cards[usize::from(id)] = face(id).unwrap_or(Card::UNSEEN);
        }
        State { table: *table, cards }
    }

    #[inline]
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// What `seat` sees.
    #[inline]
    pub fn view(&self, seat: usize) -> View<'_> {
        View::new(self, seat)
    }

    /// A card's face, from above.
    #[inline]
    pub fn card(&self, id: CardId) -> Option<Card> {
        self.face(id).seen()
    }

    /// Supposes another face for a card. The caller keeps the counts right.
    #[inline]
    pub fn suppose(&mut self, id: CardId, card: Card) {
        self.cards[usize::from(id & 63)] = card;
    }

    #[inline]
    pub(super) fn face(&self, id: CardId) -> Card {
        self.cards[usize::from(id & 63)]
    }

    /// The hand indexes of `to` that a clue touches. An unseen card is not touched.
    #[inline]
    pub(super) fn touches(&self, to: usize, clue: Clue) -> SlotSet {
        let fitting = self.table.variant().touched_by(clue);
        let hand = self.table.hand(to);
        SlotSet::matching(hand.len(), |index| fitting.contains(self.face(hand[index])))
    }

    /// The mover's legal moves: plays, discards, then clues by seat, colours before ranks.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        let table = &self.table;
        let mut moves = ArrayVec::new();
        if table.is_over() {
            return MoveList(moves);
        }
        let held = table.hand(table.to_move()).len() as u8;
        moves.extend((0..held).map(Move::Play));
        if table.may_discard() {
            moves.extend((0..held).map(Move::Discard));
        }
        if table.clue_tokens > 0 {
            for to in table.others(table.to_move()) {
                let hand = table.hand(to).iter().filter_map(|&id| self.card(id)).collect();
                moves.extend(table.legal_clues(hand).map(|clue| Move::Clue { to: to as u8, clue }));
            }
        }
        if table.rules().deck_plays && table.deck_left() == 1 {
            moves.push(Move::PlayDeck);
        }
        MoveList(moves)
    }

    /// Checks a move of the seat to move.
    #[inline]
    pub fn check(&self, action: Move) -> Result<(), IllegalMove> {
        self.check_on_table(action)?;
        match action {
            Move::Clue { to, clue } => self.check_touch(clue, self.touches(to.into(), clue)),
            _ => Ok(()),
        }
    }

    /// The part of legality that needs no card's face.
    #[inline]
    fn check_on_table(&self, action: Move) -> Result<(), IllegalMove> {
        let table = &self.table;
        let (rules, variant) = (table.rules(), table.variant());
        let held = table.hand(table.to_move()).len();
        Err(match action {
            _ if table.is_over() => IllegalMove::GameOver,
            Move::Play(index) | Move::Discard(index) if usize::from(index) >= held => {
                IllegalMove::NoSuchSlot { slot: usize::from(index) + 1, held }
            }
            Move::Discard(_) if !table.may_discard() => IllegalMove::DiscardAtMax { tokens: rules.max_clue_tokens },
            Move::PlayDeck if !rules.deck_plays || table.deck_left() != 1 => IllegalMove::NoDeckPlay,
            Move::Clue { to, .. } if to >= rules.players => IllegalMove::NoSuchSeat { players: rules.players },
            Move::Clue { to, .. } if to == table.to_move => IllegalMove::ClueToSelf,
            Move::Clue { clue, .. } if !variant.clues().has(clue) => match clue {
                Clue::Colour(_) => IllegalMove::NoSuchColour { variant },
                Clue::Rank(rank) if (1..=RANKS as u8).contains(&rank) => IllegalMove::RankWithoutClue { variant },
                Clue::Rank(_) => IllegalMove::NoSuchRank,
            },
            Move::Clue { .. } if table.clue_tokens == 0 && table.has_half_token() => IllegalMove::HalfAToken,
            Move::Clue { .. } if table.clue_tokens == 0 => IllegalMove::NoClueTokens,
            Move::Clue { clue, .. } if table.barred_kind == Some(clue.kind()) => IllegalMove::RepeatedClueKind,
            _ => return Ok(()),
        })
    }

    #[inline]
    fn check_touch(&self, clue: Clue, touched: SlotSet) -> Result<(), IllegalMove> {
        let rules = self.table.rules();
        let needs_touch = || !rules.variant.legal_clues(CardSet::EMPTY, rules.empty_clues).has(clue);
        if touched.is_empty() && needs_touch() { Err(IllegalMove::EmptyClue) } else { Ok(()) }
    }

    /// Makes a move for the seat to move.
    ///
    /// # Errors
    /// If the move is illegal, or needs the face of an unseen card. The state is then unchanged.
    #[inline]
    pub fn apply(&mut self, action: Move) -> Result<Event, IllegalMove> {
        self.check_on_table(action)?;
        let table = &self.table;
        let seat = table.to_move();
        let outcome = match action {
            Move::Clue { to, clue } => {
                if table.hand(to.into()).iter().any(|&id| self.card(id).is_none()) {
                    return Err(IllegalMove::UnseenCard);
                }
                let touched = self.touches(to.into(), clue);
                self.check_touch(clue, touched)?;
                Outcome::Clued { to: to.into(), clue, touched }
            }
            Move::Play(index) | Move::Discard(index) => self.reveal(action, table.hand(seat)[usize::from(index)])?,
            Move::PlayDeck => self.reveal(action, table.drawn)?,
        };
        Ok(self.advance(action, outcome))
    }

    /// Gives a clue to a hand that may be unseen, and so says which cards it touched.
    pub fn apply_clue(&mut self, to: u8, clue: Clue, touched: SlotSet) -> Result<Event, IllegalMove> {
        let action = Move::Clue { to, clue };
        self.check_on_table(action)?;
        self.check_touch(clue, touched)?;
        let hand = self.table.hand(to.into());
        if let Some(index) = (touched - SlotSet::all(hand.len())).newest() {
            return Err(IllegalMove::NoSuchSlot { slot: index + 1, held: hand.len() });
        }
        let fitting = self.table.variant().touched_by(clue);
        for (index, &id) in hand.iter().enumerate() {
            let known = self.card(id).map_or(self.table.possible(id), CardSet::of);
            let left = known & fitting.or_complement(touched.contains(index));
            if left.is_empty() {
                return Err(IllegalMove::WrongTouch { slot: index + 1 });
            }
        }
        Ok(self.advance(action, Outcome::Clued { to: to.into(), clue, touched }))
    }

    /// Repeats an event that was recorded from this same state.
    #[inline]
    pub fn redo(&mut self, event: &Event) {
        self.advance(event.action, event.outcome);
    }

    #[inline]
    fn reveal(&self, action: Move, id: CardId) -> Result<Outcome, IllegalMove> {
        let card = self.card(id).ok_or(IllegalMove::UnseenCard)?;
        Ok(match action {
            Move::Discard(_) => Outcome::Discarded { id, card },
            _ if self.table.playable().contains(card) => Outcome::Played { id, card },
            _ => Outcome::Misplayed { id, card },
        })
    }

    #[inline]
    fn advance(&mut self, action: Move, outcome: Outcome) -> Event {
        let table = &mut self.table;
        let seat = table.to_move();
        match outcome {
            Outcome::Played { card, .. } => {
                table.stack(card);
                if card.rank() == RANKS {
                    table.regain_token();
                }
            }
            Outcome::Misplayed { card, .. } => {
                table.discard(card);
                table.strikes += 1;
            }
            Outcome::Discarded { card, .. } => {
                table.discard(card);
                table.regain_token();
            }
            Outcome::Clued { to, clue, touched } => {
                table.mark_clue(to, clue, touched);
                table.spend_token(clue);
            }
        }
        table.turns_left = table.turns_left.map(|turns| turns - 1);
        table.update_end();
        let mut drawn = None;
        match action {
            Move::Play(index) | Move::Discard(index) => {
                table.take(seat, index);
                if table.deck_left() > 0 && !table.is_over() {
                    drawn = Some(table.draw(seat));
                }
            }
            Move::PlayDeck => table.drawn += 1,
            Move::Clue { .. } => {}
        }
        if table.deck_left() == 0 && table.turns_left.is_none() {
            table.turns_left = Some(table.rules().players);
        }
        table.turn += 1;
        table.to_move = table.seat_after(seat, 1) as u8;
        Event { seat, action, outcome, drawn }
    }

    /// Checks that this state shows every card that `seat` can see, as an agent in that seat needs.
    pub fn check_shows(&self, seat: usize) -> Result<(), InvalidInput> {
        let table = &self.table;
        if seat >= table.players() {
            return Err(InvalidInput(format!(
                "there is no seat {} at a table of {}",
                seat_name(seat),
                table.players()
            )));
        }
        for other in table.others(seat) {
            if let Some(index) = table.hand(other).iter().position(|&id| self.card(id).is_none()) {
                return Err(InvalidInput(format!(
                    "seat {} can see slot {} of seat {} on turn {}, but that card is not given; give it, or ask for the seat that wrote this",
                    seat_name(seat),
                    index + 1,
                    seat_name(other),
                    table.turn(),
                )));
            }
        }
        Ok(())
    }
}

/// Checks that `cards` are all of the variant, with no more copies than it has. `holder` starts the message.
pub(super) fn check_copies(
    variant: super::Variant,
    cards: impl Iterator<Item = Card>,
    holder: &str,
) -> Result<(), InvalidInput> {
    let mut counts = [0usize; 32];
    for card in cards {
        if !variant.cards().contains(card) {
            return Err(InvalidInput(format!("{holder} a card of suit {}, which {variant} lacks", card.suit())));
        }
        counts[card.index()] += 1;
    }
    match variant.cards().iter().find(|&card| counts[card.index()] > variant.copies(card).into()) {
        None => Ok(()),
        Some(card) => Err(InvalidInput(format!(
            "{holder} {} copies of the {} ({}), but {variant} has {}",
            counts[card.index()],
            variant.card_name(card),
            variant.card_code(card),
            variant.copies(card)
        ))),
    }
}
