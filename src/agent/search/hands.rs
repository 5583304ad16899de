//! The hands that a search would try, for a caller with a search of its own.

use arrayvec::ArrayVec;

use super::params::FIGURE_SCENARIOS;
use super::{Search, SearchBudget, Worlds, in_use};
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
    let own = partner.policy()?;
    let (mut policy, search) = if partner.info().name == "hat" {
        (own, None)
    } else {
        let reader = "epistemic:search=light".parse::<AgentSpec>()?.with_partner(partner.clone());
        (reader.policy()?, Search::of(&reader)?)
    };
    let mut search = search.unwrap_or_else(|| Search::new(SearchBudget(0), Vec::new()));
    let seat = game.table().to_move();
    let seen = game.seen_by(Some(seat));
    SeatReplay::of(&seen, seat).feed(&mut *policy);
    search.start(&seen.start().view(seat));
    seen.events().iter().for_each(|event| search.observe(event));

    let view = seen.state().view(seat);
    let is_told = |seat: usize| search.told.get(seat).is_some_and(Option::is_some);
    let scenarios = search.scenarios(in_use(&*policy), &view, FIGURE_SCENARIOS, *rng);
    let draws =
        Vec::from_iter(scenarios.iter().enumerate().flat_map(|(index, it)| std::iter::repeat_n(index, it.share)));
    let worlds =
        Vec::from_iter(scenarios.into_iter().map(|it| Worlds::new(it, &is_told, &view, &search.history, *rng)));
    Ok((0..count).map(|_| worlds[draws[rng.below(draws.len())]].sample_hand(rng, &mut 0)).collect())
}
