use super::moves_left;
use super::params::{CROSS_PLAY, SELF_PLAY, SearchParams, WORK_OF_A_REPLAYED_MOVE};
use crate::agent::Policy;
use crate::agent::identities::PerIdentity;
use crate::agent::lineup::Policies;
use crate::game::{MAX_HAND, MAX_PLAYERS, Table};

/// A table that may be the real one.
pub struct Scenario {
    /// Each has followed the game so far.
    pub policies: Policies,
    /// For each own card and identity, how well it explains the partners' moves. With none, their policies are asked.
    pub hand_weights: Option<[PerIdentity; MAX_HAND]>,
    /// How often it is played, against the other scenarios' shares.
    pub share: usize,
    /// Whether nothing suggests that the partners play these policies, so that their moves are no evidence.
    pub is_guess: bool,
    /// The seats whose policies only resemble them, in how they read clues too.
    pub resembled: [bool; MAX_PLAYERS],
    /// Whether the searcher's policy has an [`outlook`](super::SearchGuide::outlook) to go by.
    pub can_judge: bool,
    /// `None` for the usual ones of self-play or of cross-play.
    pub params: Option<&'static SearchParams>,
}

impl Scenario {
    /// Every seat plays `policy`.
    pub fn self_play(policy: &(dyn Policy + 'static)) -> Scenario {
        Scenario {
            policies: Policies::Shared(dyn_clone::clone_box(policy)),
            hand_weights: None,
            share: 1,
            is_guess: false,
            resembled: Default::default(),
            can_judge: false,
            params: None,
        }
    }

    pub(super) fn params(&self) -> &'static SearchParams {
        self.params.unwrap_or(if matches!(self.policies, Policies::Shared(_)) { &SELF_PLAY } else { &CROSS_PLAY })
    }

    /// The moves after which a game is judged: whole rounds, so that the searcher is to move. `None` to play it out.
    pub(super) fn length(&self, table: &Table) -> Option<usize> {
        let length = self.params().moves_before_judging.next_multiple_of(table.players());
        (self.can_judge && moves_left(table) > 2 * length as u64).then_some(length)
    }

    /// Roughly the work of trying one move in one world.
    pub(super) fn cost(&self, table: &Table) -> u64 {
        // No policy answers a game's last move.
        if moves_left(table) == 1 {
            return 1;
        }
        self.work_of_a_move(table) * self.length(table).map_or(moves_left(table), |length| length as u64)
    }

    /// Each seat that has a policy of its own follows every move, a reader goes over every hand, and a policy
    /// that remembers hands is slow at any table.
    pub(super) fn work_of_a_move(&self, table: &Table) -> u64 {
        let is_one_for_all = matches!(self.policies, Policies::Shared(_)) && self.hand_weights.is_none();
        let seats = if is_one_for_all { 1 } else { table.players() as u64 };
        (self.params().work_of_a_move * seats.max(3) / 3).max(2 * WORK_OF_A_REPLAYED_MOVE * self.remembering(table))
    }

    /// The work of taking those seats through the game again, as each sampled hand needs.
    pub(super) fn setup(&self, table: &Table) -> u64 {
        WORK_OF_A_REPLAYED_MOVE * self.remembering(table) * (table.turn() as u64 - 1)
    }

    /// The partners whose memory depends on the searcher's hand.
    fn remembering(&self, table: &Table) -> u64 {
        let Policies::BySeat(all) = &self.policies else { return 0 };
        table.others(table.to_move()).filter(|&seat| all[seat].guide().remembers_hands()).count() as u64
    }
}
