//! Which of the H-Group's levels a table plays: as it is told, or as its moves show.

use crate::agent::{AgentSpec, OptionInfo, Takes};
use crate::game::MAX_PLAYERS;

pub const LEVEL: OptionInfo = OptionInfo {
    key: "level",
    values: &["auto", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"],
    takes: Takes::Word,
    summary: "The last level of the conventions in use. By default it is inferred from the table's moves.",
};

/// What each level adds. Its number is the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chapter {
    /// Reverse, self and double finesses, and the 5 stall.
    Finesses = 2,
    /// The order of 1s, the stop clue and the sarcastic discard.
    Repairs,
    ChopMoves,
    Layers,
    TempoClues,
    EmergencyDiscards,
    EndGame,
    Stalls,
    SpecialDiscards,
    Bluffs,
}

const TOP: usize = Chapter::Bluffs as usize;
/// One ignored convention may be a slip, or a misreading by these notes. So the top level starts this far ahead.
const LEAD_OF_TOP: i8 = 1;
/// One chop move is honoured at every discard, and must not outweigh all else.
const MOST_EVIDENCE: i8 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub number: u8,
    pub is_given: bool,
    /// By chapter, how much more often its conventions were honoured than ignored.
    evidence: [i8; TOP + 1],
}

impl Default for Level {
    fn default() -> Level {
        Level { number: TOP as u8, is_given: false, evidence: [0; TOP + 1] }
    }
}

impl Level {
    /// The lowest that an agent is given, or is told of its partners. With none, it is inferred.
    pub fn of(spec: &AgentSpec) -> Level {
        let specs = (0..MAX_PLAYERS).filter_map(|seat| spec.partner_in(seat)).chain([spec]);
        let given = specs.filter_map(|spec| spec.option(LEVEL.key).parse().ok()).min();
        given.map_or_else(Level::default, |number| Level { number, is_given: true, ..Level::default() })
    }

    #[inline]
    pub fn has(&self, chapter: Chapter) -> bool {
        self.number >= chapter as u8
    }

    /// Whether the table has agreed on a chapter, or shown it. A move that could well be an ordinary one needs that.
    #[inline]
    pub fn is_sure_of(&self, chapter: Chapter) -> bool {
        self.has(chapter) && (self.is_given || self.evidence[chapter as usize] > 0)
    }

    /// The agent that plays it.
    pub fn agent(&self) -> String {
        if self.is_given { format!("h-group:level={}", self.number) } else { "h-group".to_owned() }
    }

    /// The number, unless it is only the presumed one.
    pub fn found(&self) -> Option<u8> {
        (self.is_given || !self.has(Chapter::Bluffs)).then_some(self.number)
    }

    /// Takes in that a seat has honoured a convention, or with a negative weight that it has ignored one.
    pub(super) fn weigh(&mut self, chapter: Chapter, weight: i8) {
        if self.is_given {
            return;
        }
        let evidence = &mut self.evidence[chapter as usize];
        *evidence = (*evidence + weight).clamp(-MOST_EVIDENCE, MOST_EVIDENCE);
        let fit = |&number: &usize| self.evidence[..=number].iter().sum::<i8>() + LEAD_OF_TOP * i8::from(number == TOP);
        self.number = (1..=TOP).max_by_key(fit).unwrap_or(TOP) as u8;
    }
}
