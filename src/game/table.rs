use super::{
    Card, CardId, CardSet, Clue, ClueRule, ClueSet, ClueType, End, MAX_HAND, MAX_PLAYERS, MAX_SUITS, RANKS, Rules,
    SlotSet, Variant,
};

/// Card ids, oldest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Hand {
    ids: [CardId; 8],
    len: u8,
}

/// Everything that all seats see: stacks, discards, tokens, who holds which card ids, and the clues on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    rules: Rules,
    hands: [Hand; MAX_PLAYERS],
    /// By card id. Sized to 64 so that an id's low bits index it with no bounds check.
    possible: [CardSet; 64],
    touched: u64,
    stacks: [u8; MAX_SUITS],
    /// Copies neither played nor discarded, by identity.
    left: [u8; 32],
    played: CardSet,
    playable: CardSet,
    trash: CardSet,
    last_copy: CardSet,
    /// Discarded to the last copy. That makes trash of the ranks above, but not of the rank itself.
    lost: CardSet,
    stack_sum: u8,
    deck_size: u8,
    pub(super) drawn: u8,
    pub(super) clue_tokens: u8,
    pub(super) has_half_token: bool,
    pub(super) barred_kind: Option<ClueType>,
    /// The variant's, which every move needs.
    clue_rule: ClueRule,
    pub(super) strikes: u8,
    pub(super) to_move: u8,
    pub(super) turns_left: Option<u8>,
    pub(super) turn: u16,
    pub(super) end: Option<End>,
}

impl Table {
    /// A table with no card dealt.
    #[inline]
    pub(super) fn empty(rules: Rules) -> Table {
        let variant = rules.variant;
        Table {
            rules,
            hands: Default::default(),
            possible: [variant.cards(); 64],
            touched: 0,
            stacks: [0; MAX_SUITS],
            left: *variant.all_copies(),
            played: CardSet::EMPTY,
            playable: CardSet::of_rank(1) & variant.cards(),
            trash: CardSet::EMPTY,
            last_copy: variant.unique(),
            lost: CardSet::EMPTY,
            stack_sum: 0,
            deck_size: variant.deck().len() as u8,
            drawn: 0,
            clue_tokens: rules.max_clue_tokens,
            has_half_token: false,
            barred_kind: None,
            clue_rule: variant.clue_rule(),
            strikes: 0,
            to_move: rules.first_seat,
            turns_left: None,
            turn: 1,
            end: None,
        }
    }

    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The suits in play.
    #[inline]
    pub fn variant(&self) -> Variant {
        self.rules.variant
    }

    /// The number of seats.
    #[inline]
    pub fn players(&self) -> usize {
        self.rules.players.into()
    }

    /// The number of the move to be made, from 1.
    #[inline]
    pub fn turn(&self) -> usize {
        self.turn.into()
    }

    /// The seat whose turn it is.
    #[inline]
    pub fn to_move(&self) -> usize {
        self.to_move.into()
    }

    /// The seat that moves `steps` turns after `seat`, for `steps` up to the number of players.
    #[inline]
    pub fn seat_after(&self, seat: usize, steps: usize) -> usize {
        let later = seat + steps;
        if later >= self.players() { later - self.players() } else { later }
    }

    /// The other seats, in the order in which they move after `seat`.
    #[inline]
    pub fn others(&self, seat: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        (1..self.players()).map(move |steps| self.seat_after(seat, steps))
    }

    /// A seat's card ids, oldest first.
    #[inline]
    pub fn hand(&self, seat: usize) -> &[CardId] {
        let hand = &self.hands[seat];
        &hand.ids[..usize::from(hand.len & 7)]
    }

    /// The identities that a card's clues allow, negative clues included. Nothing is counted.
    #[inline]
    pub fn possible(&self, id: CardId) -> CardSet {
        self.possible[usize::from(id & 63)]
    }

    /// Whether a clue has pointed at the card.
    #[inline]
    pub fn is_touched(&self, id: CardId) -> bool {
        self.touched >> id & 1 != 0
    }

    /// The cards of a seat's hand that a clue has pointed at.
    #[doc(hidden)]
    #[inline]
    pub fn touched(&self, seat: usize) -> SlotSet {
        let hand = self.hand(seat);
        SlotSet::matching(hand.len(), |index| self.is_touched(hand[index]))
    }

    /// The cards of a seat's hand whose clues allow them to be `card`.
    #[doc(hidden)]
    #[inline]
    pub fn may_be(&self, seat: usize, card: Card) -> SlotSet {
        let hand = self.hand(seat);
        SlotSet::matching(hand.len(), |index| self.possible(hand[index]).contains(card))
    }

    /// Each suit's top rank.
    #[inline]
    pub fn stacks(&self) -> &[u8] {
        &self.stacks[..self.variant().suits()]
    }

    /// The cards on the stacks.
    #[inline]
    pub fn stack_sum(&self) -> usize {
        self.stack_sum.into()
    }

    /// The stack sum, or 0 after a strike-out unless the rules keep the score.
    #[inline]
    pub fn score(&self) -> usize {
        if self.end == Some(End::Strikeout) && !self.rules.keep_score { 0 } else { self.stack_sum() }
    }

    /// The best stack sum that the discards still allow.
    #[doc(hidden)]
    #[inline]
    pub fn reachable_score(&self) -> usize {
        self.stack_sum() + self.useful().len()
    }

    /// Copies of `card` among the discards, misplays included.
    #[inline]
    pub fn discarded(&self, card: Card) -> u8 {
        self.variant().copies(card) - self.left(card) - u8::from(self.played.contains(card))
    }

    /// The discards, by suit and then rank.
    pub fn discards(&self) -> impl Iterator<Item = Card> + '_ {
        let copies = |card| std::iter::repeat_n(card, self.discarded(card).into());
        self.variant().cards().iter().flat_map(copies)
    }

    /// Copies of `card` in hands or in the deck.
    #[doc(hidden)]
    #[inline]
    pub fn left(&self, card: Card) -> u8 {
        self.left[card.index()]
    }

    /// [`Table::left`] by [`Card::index`].
    #[doc(hidden)]
    #[inline]
    pub fn all_left(&self) -> &[u8; 32] {
        &self.left
    }

    /// The identities on the stacks.
    #[doc(hidden)]
    #[inline]
    pub fn played(&self) -> CardSet {
        self.played
    }

    /// The next identity of each unfinished stack.
    #[inline]
    pub fn playable(&self) -> CardSet {
        self.playable
    }

    /// Identities on their stack, or above a rank whose copies are all discarded.
    #[inline]
    pub fn trash(&self) -> CardSet {
        self.trash
    }

    /// Identities that are not trash and have exactly one copy left.
    #[inline]
    pub fn critical(&self) -> CardSet {
        self.last_copy - self.trash
    }

    /// Identities that can still be played at some time.
    #[doc(hidden)]
    #[inline]
    pub fn useful(&self) -> CardSet {
        self.variant().cards() - self.trash - self.lost
    }

    /// The whole clue tokens that the team holds.
    #[inline]
    pub fn clue_tokens(&self) -> usize {
        self.clue_tokens.into()
    }

    /// Whether the team holds half a token besides, as it may in Clue Starved.
    #[inline]
    pub fn has_half_token(&self) -> bool {
        self.has_half_token
    }

    /// The tokens in halves, of which a clue costs two.
    #[inline]
    pub(crate) fn token_halves(&self) -> usize {
        2 * self.clue_tokens() + usize::from(self.has_half_token)
    }

    /// The halves that a discard or a finished stack returns.
    #[inline]
    pub(crate) fn halves_returned(&self) -> usize {
        2 - usize::from(self.clue_rule == ClueRule::Starved)
    }

    /// The tokens as people count them, such as 3.5.
    pub(crate) fn token_count(&self) -> f64 {
        self.token_halves() as f64 / 2.0
    }

    /// In Alternating Clues, the kind of the last clue, which the next must not have.
    #[doc(hidden)]
    #[inline]
    pub fn barred_kind(&self) -> Option<ClueType> {
        self.barred_kind
    }

    /// The clues that a token buys now for a hand of `cards`.
    #[doc(hidden)]
    #[inline]
    pub fn legal_clues(&self, cards: CardSet) -> ClueSet {
        self.variant().legal_clues(cards, self.rules.empty_clues).without(self.barred_kind)
    }

    /// Those of them that touch a card.
    #[doc(hidden)]
    #[inline]
    pub fn clues_touching(&self, cards: CardSet) -> ClueSet {
        self.variant().clues_touching(cards).without(self.barred_kind)
    }

    /// The misplays so far.
    #[inline]
    pub fn strikes(&self) -> usize {
        self.strikes.into()
    }

    /// The strikes that it would take to end the game.
    #[inline]
    pub fn lives_left(&self) -> usize {
        usize::from(self.rules.lives - self.strikes)
    }

    /// Whether the tokens allow a discard.
    #[inline]
    pub fn may_discard(&self) -> bool {
        self.clue_tokens < self.rules.max_clue_tokens || self.rules.discard_at_max
    }

    /// Cards that have left the deck; also the id of the next card.
    #[doc(hidden)]
    #[inline]
    pub fn drawn(&self) -> usize {
        self.drawn.into()
    }

    /// The cards in the deck.
    #[inline]
    pub fn deck_left(&self) -> usize {
        usize::from(self.deck_size - self.drawn)
    }

    /// Moves left in the final round, the coming one included; `None` before that round.
    #[inline]
    pub fn turns_left(&self) -> Option<usize> {
        self.turns_left.map(usize::from)
    }

    /// How the rules ended the game, if they have.
    #[doc(hidden)]
    #[inline]
    pub fn end(&self) -> Option<End> {
        self.end
    }

    /// Whether the game has ended.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.end.is_some()
    }

    #[inline]
    pub(super) fn draw(&mut self, seat: usize) -> CardId {
        let (hand, id) = (&mut self.hands[seat], self.drawn);
        debug_assert!(usize::from(hand.len) < MAX_HAND);
        hand.ids[usize::from(hand.len & 7)] = id;
        hand.len += 1;
        self.drawn += 1;
        id
    }

    #[inline]
    pub(super) fn take(&mut self, seat: usize, index: u8) {
        let hand = &mut self.hands[seat];
        let ids = u64::from_le_bytes(hand.ids);
        let older = (1 << (8 * index)) - 1;
        hand.ids = (ids & older | ids >> 8 & !older).to_le_bytes();
        hand.len -= 1;
    }

    #[inline]
    pub(super) fn stack(&mut self, card: Card) {
        let played = CardSet::of(card);
        self.stacks[card.suit()] += 1;
        self.stack_sum += 1;
        self.played |= played;
        self.trash |= played;
        self.playable -= played;
        if card.rank() < RANKS {
            self.playable |= CardSet(played.0 << 1);
        }
        self.left[card.index()] -= 1;
    }

    #[inline]
    pub(super) fn discard(&mut self, card: Card) {
        let gone = CardSet::of(card);
        self.left[card.index()] -= 1;
        match self.left(card) {
            1 => self.last_copy |= gone,
            0 if !self.played.contains(card) => {
                self.last_copy -= gone;
                self.lost |= gone;
                self.trash |= CardSet::of_suit(card.suit()) - CardSet((gone.0 << 1) - 1);
            }
            _ => {}
        }
    }

    #[inline]
    pub(super) fn mark_clue(&mut self, to: usize, clue: Clue, touched: SlotSet) {
        let fitting = self.variant().touched_by(clue);
        let hand = self.hands[to];
        for (index, &id) in hand.ids[..usize::from(hand.len & 7)].iter().enumerate() {
            let hit = touched.contains(index);
            self.possible[usize::from(id & 63)] &= fitting.or_complement(hit);
            self.touched |= u64::from(hit) << id;
        }
    }

    pub(super) fn set_clues(&mut self, id: CardId, possible: CardSet, touched: bool) {
        self.possible[usize::from(id)] = possible;
        self.touched |= u64::from(touched) << id;
    }

    #[inline]
    pub(super) fn spend_token(&mut self, clue: Clue) {
        self.clue_tokens -= 1;
        if self.clue_rule == ClueRule::Alternating {
            self.barred_kind = Some(clue.kind());
        }
    }

    #[inline]
    pub(super) fn regain_token(&mut self) {
        if self.clue_tokens < self.rules.max_clue_tokens {
            self.has_half_token ^= self.clue_rule == ClueRule::Starved;
            self.clue_tokens += u8::from(!self.has_half_token);
        }
    }

    #[inline]
    pub(super) fn update_end(&mut self) {
        if self.strikes >= self.rules.lives {
            self.end = Some(End::Strikeout);
        } else if self.playable.is_empty() {
            self.end = Some(End::Perfect);
        } else if self.turns_left == Some(0) {
            self.end = Some(End::FinalRound);
        }
    }
}
