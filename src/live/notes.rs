//! One seat's notes on the cards. The site keeps them, so they outlast a restart.

use std::collections::HashMap;

use super::{
    chat,
    messages::{TEXT_BYTES, cut},
};
use crate::game::CardId;

const SEPARATOR: &str = " | ";
/// The note on card 0 starts with this and the level, if the players have set one.
const LEVEL_MARK: &str = "H-Group level ";

pub struct SiteNotes {
    pub by_card: Vec<String>,
    /// What each card was last taken for.
    beliefs: HashMap<CardId, String>,
}

impl SiteNotes {
    pub fn new(cards: usize) -> SiteNotes {
        SiteNotes { by_card: vec![String::new(); cards], beliefs: HashMap::new() }
    }

    /// Takes the site's copy of each note that is missing here.
    pub fn restore(&mut self, stored: &[String]) {
        let missing = self.by_card.iter_mut().zip(stored).filter(|(own, _)| own.is_empty());
        missing.for_each(|(own, stored)| *own = cut(stored));
    }

    pub fn level(&self) -> Option<&'static str> {
        chat::level(self.by_card[0].strip_prefix(LEVEL_MARK)?.split(SEPARATOR).next()?)
    }

    pub fn set_level(&mut self, level: &str) {
        let rest = if self.by_card[0].is_empty() { "" } else { SEPARATOR };
        self.by_card[0] = cut(&format!("{LEVEL_MARK}{level}{rest}{}", self.by_card[0]));
    }

    /// Says whether that is news.
    pub fn believe(&mut self, card: CardId, turn: usize, belief: String) -> bool {
        let is_news = self.beliefs.get(&card) != Some(&belief);
        if is_news {
            self.add(card, turn, &belief);
            self.beliefs.insert(card, belief);
        }
        is_news
    }

    /// A note that grows too long loses its oldest parts.
    pub fn add(&mut self, card: CardId, turn: usize, text: &str) {
        let (note, new) = (&mut self.by_card[usize::from(card)], format!("#{turn}: {text}"));
        let mut parts = Vec::from_iter(note.split(SEPARATOR).filter(|part| !part.is_empty()).chain([&*new]));
        let oldest = usize::from(note.starts_with(LEVEL_MARK));
        while parts.len() > oldest + 1 && parts.join(SEPARATOR).len() > TEXT_BYTES {
            parts.remove(oldest);
        }
        *note = cut(&parts.join(SEPARATOR));
    }
}
