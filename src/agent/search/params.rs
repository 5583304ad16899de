//! How the search spends its budget, and what it expects of a move before any game is played.

/// The draws from the odds over models that one decision plays out.
pub const SCENARIOS: usize = 12;
/// The draws behind the figures of advice, which must not swing with the seed.
pub const FIGURE_SCENARIOS: usize = 48;
/// The step from one world's draw to the next. It shares no factor with either number of draws.
pub const STRIDE: u64 = 29;
/// A standard error that is small enough for the advised move's score.
pub const FIGURE_ERROR: f64 = 0.2;
/// The budgets that one piece of advice spends on its choice, the other moves and the advised move's score.
/// The last gets what the others leave, or else half a budget.
pub const ADVICE_BUDGETS: u64 = 4;
/// The fewest worlds in which advice tries a move that is not in the running. If that costs too much, the worst are not tried.
pub const FEWEST_SURVEYED: u64 = 2;
/// Such a move is expected to lose so many points for a life, for a last copy, and if the policy rules it out.
pub const PRICE_OF_A_LIFE: f64 = 1.5;
pub const PRICE_OF_A_LAST_COPY: f64 = 1.5;
pub const PRICE_IF_RULED_OUT: f64 = 0.5;
/// With fewer cards in the deck, those prices fall in step.
pub const FULL_PRICE_DECK: usize = 10;
/// What each of those points adds to the spread of a [`GainPrior`].
pub const SPREAD_PER_HARM: f64 = 0.3;
/// The budgets that a comparison of two moves spends, and the fewest worlds that it tries.
pub const COMPARISON_BUDGETS: u64 = 3;
pub const FEWEST_COMPARED: u64 = 8;
/// To see what goes wrong after a mistake, so many worlds are followed for at least so many moves.
pub const FOLLOWED_WORLDS: u64 = 50;
pub const FOLLOWED_MOVES: usize = 8;
/// What it counts for in the budget to take one partner's policy through one past move.
pub const WORK_OF_A_REPLAYED_MOVE: u64 = 5;
/// On the last life, the hands that are drawn to find the odds of a misplay.
pub const HANDS_FOR_FATAL_ODDS: u64 = 2000;
/// Roughly the share of the missing points that a team on its last life goes on to make.
pub const TO_BE_PLAYED: f64 = 0.6;
/// What each point that is at stake on the last life adds to the spread of a [`GainPrior`].
pub const SPREAD_PER_STAKE: f64 = 0.5;
/// The share of that stake which a safer move is expected to save. It may only put the gamble off.
pub const SAVED_STAKE: f64 = 0.5;

pub struct SearchParams {
    /// With this few cards in the deck, every allowed move is tried, in every world if the budget reaches.
    pub ending_deck: usize,
    /// With this few, decisions gain most from search, and get `late_share` of the budget in place of `early_share`.
    pub late_deck: usize,
    /// What one decision may spend, in budgets. Both exceed 1, since most decisions spend nothing or stop early.
    pub early_share: f64,
    pub late_share: f64,
    /// What the advised move's score may spend, until its standard error is [`FIGURE_ERROR`].
    pub figure_share: u64,
    /// Before the ending, so many moves are tried.
    pub most_candidates: usize,
    /// Before the ending, a move whose score falls short of the best by this much is not tried.
    pub close_gap: f64,
    /// The same for a clue that may mislead a partner who only resembles its model.
    pub risky_gap: f64,
    /// The points that a move must be expected to gain to replace the policy's.
    pub least_gain: f64,
    /// From these odds on, and with a life to spare, a play is the move to beat, even if the policy would wait.
    pub odds_to_play: Option<f32>,
    pub prior: GainPrior,
    /// What a simulated move counts for in the budget with up to three seats, so that a budget takes about as long at any table.
    pub work_of_a_move: u64,
    /// Judging a game after so many moves is cheaper than playing it out, and far less noisy.
    pub moves_before_judging: usize,
    /// The partners' latest moves that weigh a sampled hand.
    pub moves_as_evidence: usize,
    /// How likely a partner is to leave its policy's move, as one that searches too sometimes does.
    pub stray_chance: f64,
    /// A hand that fits them is slow to find, so before the ending each is played with so many decks.
    pub decks_a_hand: u64,
    /// Hands that show how likely a partner's move can be at best.
    pub pilot_hands: u64,
    /// Hands tried for one sample before the best of them has to do.
    pub most_hands: usize,
    /// Draws that take one card twice before a hand is filled in any way that fits.
    pub most_clashes: usize,
    /// Fewer sampled worlds than this seldom tell two close moves apart, so the search does not start.
    pub fewest_worlds: u64,
    /// Bounds the memory of one decision.
    pub most_worlds: u64,
    /// Worlds between two chances to drop a move: first few, so that bad moves cost little, then many, for the threads.
    pub first_batch: u64,
    pub largest_batch: u64,
}

/// What a move is expected to gain over the policy's choice before any game is played, as a normal distribution.
pub struct GainPrior {
    /// The points that it loses, and how many more for each unit by which its score falls short.
    pub loss: f64,
    pub loss_per_gap: f64,
    /// The standard deviation, likewise.
    pub spread: f64,
    pub spread_per_gap: f64,
    /// The standard deviation in the ending, where the policy's scores are no guide.
    pub ending_spread: f64,
}

/// Beside its own kind a policy was trained, so its choice is seldom far wrong.
pub const SELF_PLAY: SearchParams = SearchParams {
    ending_deck: 3,
    late_deck: 10,
    early_share: 1.9,
    late_share: 4.5,
    figure_share: 2,
    most_candidates: 4,
    close_gap: 6.0,
    risky_gap: 1.0,
    least_gain: 0.005,
    odds_to_play: None,
    prior: GainPrior { loss: 0.005, loss_per_gap: 0.015, spread: 0.04, spread_per_gap: 0.015, ending_spread: 0.15 },
    work_of_a_move: 1,
    moves_before_judging: 6,
    moves_as_evidence: 4,
    stray_chance: 0.03,
    decks_a_hand: 4,
    pilot_hands: 0,
    most_hands: 40,
    most_clashes: 2000,
    fewest_worlds: 100,
    most_worlds: 200_000,
    first_batch: 12,
    largest_batch: 4096,
};

/// Beside other policies, moves differ by more and a few worlds already tell.
pub const CROSS_PLAY: SearchParams = SearchParams {
    early_share: 1.5,
    late_share: 3.0,
    most_candidates: 8,
    close_gap: 12.0,
    prior: GainPrior { loss: 0.05, loss_per_gap: 0.04, spread: 0.35, spread_per_gap: 0.02, ending_spread: 0.35 },
    work_of_a_move: 3,
    decks_a_hand: 1,
    pilot_hands: 24,
    fewest_worlds: 8,
    ..SELF_PLAY
};

/// The moves of `h-group` are slow to simulate, so its games are judged after one round.
pub const H_GROUP: SearchParams = SearchParams {
    early_share: 1.0,
    late_share: 2.0,
    figure_share: 4,
    most_candidates: 4,
    close_gap: 3.0,
    least_gain: 0.02,
    prior: GainPrior { loss: 0.02, loss_per_gap: 0.04, spread: 0.1, spread_per_gap: 0.03, ending_spread: 0.3 },
    work_of_a_move: 30,
    moves_before_judging: 3,
    pilot_hands: 0,
    ..CROSS_PLAY
};

/// People only resemble `h-group`, so a small gain beside it says nothing of them. They also count on a card
/// being played once it has been called for, and take a wait to mean something.
pub const PEOPLE: SearchParams = SearchParams { least_gain: 0.3, odds_to_play: Some(0.8), ..H_GROUP };

/// A profile's notes already weigh the own hand, and its imitation only resembles the partner. Its response was
/// trained on far more games than a search plays, so only the last draws are searched.
pub const PROFILE: SearchParams = SearchParams {
    early_share: 0.0,
    late_deck: 5,
    moves_as_evidence: 0,
    pilot_hands: 0,
    figure_share: 4,
    work_of_a_move: 32,
    most_candidates: 4,
    close_gap: 5.0,
    least_gain: 0.05,
    prior: GainPrior { loss: 0.05, loss_per_gap: 0.05, spread: 0.15, spread_per_gap: 0.02, ending_spread: 0.35 },
    ..CROSS_PLAY
};
