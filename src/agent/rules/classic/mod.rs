//! The agents of Walton-Rivers, Williams, Bartle, Perez-Liebana and Lucas, "Evaluating and Modelling Hanabi-Playing
//! Agents", 2017. Their moves never change.

mod rules;
mod slots;

use rules::*;
use slots::SlotOrder;

use super::{Rule, RuleBot};
use crate::agent::{AgentSpec, Policy};

macro_rules! rules {
    ($($name:ident = $apply:ident, $text:literal;)*) => {
        $(const $name: Rule<SlotOrder> = Rule { text: $text, apply: $apply };)*
    };
}

rules! {
    PLAY_KNOWN = play_known, "play a card that is fully known to be playable";
    PLAY_SAFE = play_safe, "play a card that is surely playable";
    PLAY_LIKELY = play_likely_with_a_life_to_spare, "play at odds of 0.6 or better, with a life to spare";
    PLAY_RECKLESS = play_recklessly, "play at odds of 0.25 or better, on any life";
    DISCARD_TRASH = discard_trash, "discard a card whose clues show it to be trash";
    DISCARD_USELESS = discard_surely_useless, "discard a card that counting shows to be trash";
    DISCARD_LIKELIEST = discard_likeliest_useless, "discard the card that is likeliest to be trash";
    DISCARD_OLDEST = discard_oldest, "discard the oldest card";
    DISCARD_RANDOM = discard_random, "discard at random";
    TELL_PLAYABLE = tell_playable, "tell the next seat either half of a playable card";
    TELL_PLAYABLE_NEWS = tell_playable_news, "tell the next seat what it does not know of a playable card";
    TELL_ANYONE_USEFUL = tell_anyone_useful, "tell a seat what it does not know of a playable card";
    TELL_UNKNOWN = tell_unknown, "tell the next seat what it does not know of a card";
    TELL_RANDOM = tell_random, "tell the next seat about a random card";
    TELL_DISPENSABLE = tell_dispensable, "point out trash when fewer than four tokens are left";
    TELL_MOST_NEW = tell_most_new, "give the clue that is news about most cards";
}

fn bot(rules: &'static [Rule<SlotOrder>]) -> Box<dyn Policy> {
    Box::new(RuleBot { rules, memory: SlotOrder::default() })
}

pub fn internal(_: &AgentSpec) -> Box<dyn Policy> {
    bot(&[PLAY_SAFE, DISCARD_TRASH, TELL_PLAYABLE, TELL_RANDOM, DISCARD_RANDOM])
}

pub fn outer(_: &AgentSpec) -> Box<dyn Policy> {
    bot(&[PLAY_SAFE, DISCARD_TRASH, TELL_PLAYABLE_NEWS, TELL_UNKNOWN, DISCARD_RANDOM])
}

pub fn iggi(_: &AgentSpec) -> Box<dyn Policy> {
    bot(&[PLAY_KNOWN, PLAY_SAFE, TELL_ANYONE_USEFUL, DISCARD_TRASH, DISCARD_OLDEST, TELL_RANDOM])
}

pub fn piers(_: &AgentSpec) -> Box<dyn Policy> {
    bot(&[
        PLAY_SAFE,
        PLAY_LIKELY,
        TELL_ANYONE_USEFUL,
        TELL_DISPENSABLE,
        DISCARD_TRASH,
        DISCARD_OLDEST,
        TELL_RANDOM,
        DISCARD_RANDOM,
    ])
}

pub fn van_den_bergh(_: &AgentSpec) -> Box<dyn Policy> {
    bot(&[PLAY_LIKELY, PLAY_SAFE, DISCARD_USELESS, TELL_ANYONE_USEFUL, TELL_MOST_NEW, DISCARD_LIKELIEST])
}

pub fn flawed(_: &AgentSpec) -> Box<dyn Policy> {
    bot(&[PLAY_SAFE, PLAY_RECKLESS, TELL_RANDOM, DISCARD_TRASH, DISCARD_OLDEST, DISCARD_RANDOM])
}
