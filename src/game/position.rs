use super::rules::check_range;
use super::state::check_copies;
use super::{Card, CardId, CardSet, ClueRule, ClueType, InvalidInput, MAX_HAND, RANKS, Rules, State, Table, seat_name};

/// A card in a hand of a [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeldCard {
    /// `None` if the writer cannot see it.
    pub card: Option<Card>,
    /// The identities that its clues allow.
    pub possible: CardSet,
    pub touched: bool,
}

impl HeldCard {
    pub fn new(table: &Table, id: CardId, card: Option<Card>) -> HeldCard {
        HeldCard { card, possible: table.possible(id), touched: table.is_touched(id) }
    }
}

/// An unchecked description of a moment in a game, with no history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub rules: Rules,
    /// Each suit's top rank; missing suits are 0.
    pub stacks: Vec<u8>,
    pub discards: Vec<Card>,
    pub hands: Vec<Vec<HeldCard>>,
    pub clue_tokens: u8,
    pub has_half_token: bool,
    /// The kind of the last clue, where clues alternate.
    pub barred_kind: Option<ClueType>,
    pub strikes: u8,
    pub to_move: u8,
    /// Moves left in the final round. With an empty deck, the default is a whole round.
    pub turns_left: Option<u8>,
}

impl Position {
    pub fn of(state: &State) -> Position {
        let table = state.table();
        let held = |&id| HeldCard::new(table, id, state.card(id));
        Position {
            rules: *table.rules(),
            stacks: table.stacks().to_vec(),
            discards: table.discards().collect(),
            hands: (0..table.players()).map(|seat| table.hand(seat).iter().map(held).collect()).collect(),
            clue_tokens: table.clue_tokens,
            has_half_token: table.has_half_token,
            barred_kind: table.barred_kind,
            strikes: table.strikes,
            to_move: table.to_move,
            turns_left: table.turns_left,
        }
    }

    /// Checks card counts and clues; whether play could reach the position is not asked.
    ///
    /// Ids go to the stacks and discards first, then to the hands in order. The deck is unseen.
    ///
    /// # Errors
    /// If the position is impossible. The message names the card.
    pub fn to_state(&self) -> Result<State, InvalidInput> {
        self.check_numbers()?;
        let variant = self.rules.variant;
        let stack = |(suit, &top): (usize, &u8)| (1..=top.into()).map(move |rank| Card::new(suit, rank));
        let stacked: Vec<Card> = self.stacks.iter().enumerate().flat_map(stack).collect();
        let held = self.hands.iter().flatten();
        let shown = stacked.iter().chain(&self.discards).copied().chain(held.clone().filter_map(|held| held.card));
        check_copies(variant, shown, "the position holds")?;
        let cards = stacked.len() + self.discards.len() + held.count();
        if cards > variant.deck().len() {
            return Err(InvalidInput(format!(
                "the position holds {cards} cards, but {variant} has {}",
                variant.deck().len()
            )));
        }

        let mut state = State { table: Table::empty(self.rules), cards: [Card::UNSEEN; 64] };
        stacked.iter().for_each(|&card| state.table.stack(card));
        self.discards.iter().for_each(|&card| state.table.discard(card));
        for &card in stacked.iter().chain(&self.discards) {
            state.suppose(state.table.drawn, card);
            state.table.drawn += 1;
        }
        for (seat, hand) in self.hands.iter().enumerate() {
            for (index, held) in hand.iter().enumerate() {
                if let Some(card) = held.card.filter(|&card| !held.possible.contains(card)) {
                    let (place, code) = (place(seat, index), variant.card_code(card));
                    return Err(InvalidInput(format!(
                        "{place} is the {} ({code}), which its own clues rule out",
                        variant.card_name(card)
                    )));
                }
                let id = state.table.draw(seat);
                state.table.set_clues(id, held.possible & variant.cards(), held.touched);
                state.suppose(id, held.card.unwrap_or(Card::UNSEEN));
            }
        }
        let table = &mut state.table;
        (table.clue_tokens, table.strikes, table.to_move) = (self.clue_tokens, self.strikes, self.to_move);
        (table.has_half_token, table.barred_kind) = (self.has_half_token, self.barred_kind);
        table.turns_left = self.turns_left.or((table.deck_left() == 0).then_some(self.rules.players));
        table.update_end();
        state.check_unseen_cards()?;
        Ok(state)
    }

    fn check_numbers(&self) -> Result<(), InvalidInput> {
        let rules = &self.rules;
        rules.check_ranges()?;
        if self.hands.len() != usize::from(rules.players) {
            return Err(InvalidInput(format!("there are {} hands for {} players", self.hands.len(), rules.players)));
        }
        if self.stacks.len() > rules.variant.suits() {
            return Err(InvalidInput(format!(
                "there are {} stacks, but {} has {} suits",
                self.stacks.len(),
                rules.variant,
                rules.variant.suits()
            )));
        }
        for &top in &self.stacks {
            check_range("a stack's height", top, 0, RANKS as u8)?;
        }
        check_range("clue_tokens", self.clue_tokens, 0, rules.max_clue_tokens)?;
        let (variant, most) = (rules.variant, rules.max_clue_tokens);
        if self.has_half_token && variant.clue_rule() != ClueRule::Starved {
            return Err(InvalidInput(format!(
                "clue_tokens must be a whole number, since {variant} has no half tokens"
            )));
        } else if self.has_half_token && self.clue_tokens == most {
            return Err(InvalidInput(format!("clue_tokens is {most}.5, but must be from 0 to {most}")));
        } else if self.barred_kind.is_some() && variant.clue_rule() != ClueRule::Alternating {
            return Err(InvalidInput(format!("clues do not alternate in {variant}; leave out last_clue")));
        }
        check_range("strikes", self.strikes, 0, rules.lives)?;
        check_range("the seat to move", self.to_move, 0, rules.players - 1)?;
        let turns_left = self.turns_left.unwrap_or(rules.players);
        check_range("turns_left", turns_left, 0, rules.players)?;
        for (seat, hand) in self.hands.iter().enumerate() {
            let wait = (seat + self.hands.len() - usize::from(self.to_move)) % self.hands.len();
            let least = u8::from(wait < turns_left.into());
            let what = format!("the number of cards of seat {}", seat_name(seat));
            check_range(&what, hand.len().try_into().unwrap_or(u8::MAX), least, MAX_HAND as u8)?;
        }
        Ok(())
    }
}

fn place(seat: usize, index: usize) -> String {
    format!("slot {} of seat {}", index + 1, seat_name(seat))
}

impl State {
    /// Checks that the unseen cards in hands can all be given faces that fit their clues and the counts.
    pub fn check_unseen_cards(&self) -> Result<(), InvalidInput> {
        let table = self.table();
        let variant = table.variant();
        let mut spare = variant.deck().to_vec();
        for card in (0..variant.deck().len() as CardId).filter_map(|id| self.card(id)) {
            if let Some(copy) = spare.iter().position(|&other| other == card) {
                spare.swap_remove(copy);
            }
        }
        let mut matching = Matching { table, takers: vec![None; spare.len()], spare };
        for seat in 0..table.players() {
            for (index, &id) in table.hand(seat).iter().enumerate() {
                if self.card(id).is_none() && !matching.assign(id, &mut 0) {
                    let codes: Vec<String> = table.possible(id).iter().map(|card| variant.card_code(card)).collect();
                    return Err(InvalidInput(format!(
                        "no card is left for {}: its clues allow [{}], and every such copy is elsewhere",
                        place(seat, index),
                        codes.join(" ")
                    )));
                }
            }
        }
        Ok(())
    }
}

/// Matches unseen cards to the copies that are shown nowhere, by augmenting paths.
struct Matching<'a> {
    table: &'a Table,
    spare: Vec<Card>,
    takers: Vec<Option<CardId>>,
}

impl Matching<'_> {
    fn assign(&mut self, id: CardId, tried: &mut u64) -> bool {
        for copy in 0..self.spare.len() {
            if *tried >> copy & 1 == 0 && self.table.possible(id).contains(self.spare[copy]) {
                *tried |= 1 << copy;
                if self.takers[copy].is_none_or(|taker| self.assign(taker, tried)) {
                    self.takers[copy] = Some(id);
                    return true;
                }
            }
        }
        false
    }
}
