//! The hands that a search would try, for a caller with a search of its own.

use arrayvec::ArrayVec;

use super::params::FIGURE_SCENARIOS;
use super::{Search, SearchBudget, in_use};
use crate::agent::{AgentError, AgentSpec, SeatReplay};
use crate::game::{Card, Game, MAX_HAND, SplitMix};

/// Draws `count` hands for the seat to move in an unfinished game, if the other seats play as `partner` does.
pub fn believed_hands(
    game: &Game,
    partner: &AgentSpec,
    count: usize,
    rng: &mut SplitMix,
) -> Result<Vec<ArrayVec<Card, MAX_HAND>>, AgentError> {
    partner.check_rules(game.rules())?;
    let seat = game.table().to_move();
    let (seen, mut policy, mut search) = (game.seen_by(Some(seat)), partner.policy()?, None);
    SeatReplay::of(&seen, seat).feed(&mut *policy);
    // A code that the whole table keeps is read only by a policy that keeps it too.
    if !in_use(&*policy).guide().fits_all_seats() {
        let reader = "epistemic:search=light".parse::<AgentSpec>()?.with_partner(partner.clone());
        (policy, search) = (reader.policy()?, Search::of(&reader)?);
        SeatReplay::of(&seen, seat).feed(&mut *policy);
    }
    let mut search = search.unwrap_or_else(|| Search::new(SearchBudget(0), Vec::new()));
    search.start(&seen.start().view(seat));
    seen.events().iter().for_each(|event| search.observe(event));

    let view = seen.state().view(seat);
    let rollouts = search.rollouts(search.scenarios(in_use(&*policy), &view, FIGURE_SCENARIOS, *rng), &view, rng);
    Ok((0..count).map(|_| rollouts.sample_hand(rng.below(FIGURE_SCENARIOS) as u64, rng)).collect())
}
