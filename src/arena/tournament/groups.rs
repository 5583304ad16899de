//! Figures for groups of bots, such as the training seeds of one method.

use serde::Serialize;

use super::Schedule;
use super::results::{Cell, Standing};
use crate::stats::{Estimate, jackknife};

/// As in the protocol, which describes each field.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GroupStanding {
    pub group: String,
    pub bots: Vec<String>,
    pub mean: Option<Estimate>,
    pub self_play: Option<Estimate>,
    pub cross_play: Option<Estimate>,
    pub gap: Option<Estimate>,
}

/// A mean score, and the two members that made it. They may be the same.
type Score = ([usize; 2], f64);

/// In the order of the groups' first bots.
pub(super) fn standings(schedule: &Schedule, standings: &[Standing], cells: &[Cell]) -> Vec<GroupStanding> {
    let (bots, mut groups) = (&schedule.roster.bots, Vec::<(&String, Vec<usize>)>::new());
    for (bot, group) in schedule.ranked_bots().into_iter().filter_map(|bot| Some((bot, bots[bot].group.as_ref()?))) {
        match groups.iter_mut().find(|(name, _)| name.to_lowercase() == group.to_lowercase()) {
            Some((_, members)) => members.push(bot),
            None => groups.push((group, vec![bot])),
        }
    }
    let most = schedule.roster.rules.variant.max_score() as f64;
    let standing = |(group, members): (&String, Vec<usize>)| {
        let member = |bot| members.iter().position(|&it| it == bot);
        let ranked = members.iter().enumerate().filter_map(|(member, &bot)| {
            Some(([member; 2], standings.iter().find(|it| it.bot == bots[bot].name)?.figures.mean?.value))
        });
        let within = schedule.lineups.iter().zip(cells).filter_map(|(lineup, cell)| {
            Some(([member(lineup.bot())?, member(lineup.only_partner()?)?], cell.figures.mean?.value))
        });
        let (ranked, (alone, paired)): (Vec<Score>, (Vec<Score>, Vec<Score>)) =
            (ranked.collect(), within.partition(|([bot, partner], _)| bot == partner));
        // Pairs share their bots, so they are not independent. Leaving out a bot at a time allows for that.
        let estimate = |scores| Some(jackknife(members.len(), |left_out| mean(scores, left_out))?.within(0.0, most));
        let gap = jackknife(members.len(), |left_out| Some(mean(&alone, left_out)? - mean(&paired, left_out)?));
        GroupStanding {
            group: group.clone(),
            bots: members.iter().map(|&bot| bots[bot].name.clone()).collect(),
            mean: estimate(&ranked),
            self_play: estimate(&alone),
            cross_play: estimate(&paired),
            gap: gap.map(|gap| gap.within(-most, most)),
        }
    };
    groups.into_iter().map(standing).collect()
}

fn mean(scores: &[Score], left_out: Option<usize>) -> Option<f64> {
    let kept = scores.iter().filter(|(members, _)| left_out.is_none_or(|member| !members.contains(&member)));
    let (sum, count) = kept.fold((0.0, 0.0), |(sum, count), (_, score)| (sum + score, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
