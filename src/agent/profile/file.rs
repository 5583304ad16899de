//! A profile as a file. Users keep these, so a change to the format, or to a network's features, needs a new version.
//!
//! After the magic and the version come four parts, each after its length: [`About`] as JSON, and the weights files of the
//! reader, the imitation and the response. A hash of all that ends it. Numbers take eight bytes, low byte first.

use xxhash_rust::const_xxh3::xxh3_64;

use super::{About, Profile, TableKind, features};
use crate::agent::conventions::learnt;
use crate::agent::scoring::{FeatureLayout, read_weights, write_weights};
use crate::text::printable;

const MAGIC: &[u8; 8] = b"HANABIP\n";
const VERSION: u64 = 1;
const LAYOUTS: [FeatureLayout; 3] = [learnt::LAYOUT, features::LAYOUT, features::LAYOUT];

/// Why a profile is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProfileError {
    #[error("it is not a partner's profile; make one with `hanabi learn`")]
    NoProfile,
    #[error("it is a profile of format {0}, and this release reads format {VERSION}; upgrade hanabi")]
    OtherVersion(u64),
    #[error("the profile is damaged, or was cut short; copy it again as a binary file, or learn it again")]
    Damaged,
    #[error("the profile is for {learnt}, but this game is for {given}; learn one under these rules")]
    OtherRules { learnt: TableKind, given: TableKind },
}

impl Profile {
    pub fn bytes(&self) -> Vec<u8> {
        let about = serde_json::to_vec(&self.about).expect("it holds only texts and numbers");
        let networks = self.weights.iter().zip(LAYOUTS).map(|(rows, layout)| write_weights(rows, layout));
        let mut bytes = [*MAGIC, VERSION.to_le_bytes()].concat();
        for part in [about].into_iter().chain(networks) {
            bytes.extend((part.len() as u64).to_le_bytes().into_iter().chain(part));
        }
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub fn read(bytes: &[u8]) -> Result<Profile, ProfileError> {
        if !bytes.starts_with(&MAGIC[..MAGIC.len() - 1]) {
            return Err(ProfileError::NoProfile);
        }
        let (hashed, hash) = bytes.split_last_chunk().ok_or(ProfileError::Damaged)?;
        let mut rest = hashed.strip_prefix(MAGIC).ok_or(ProfileError::Damaged)?;
        let version = number(&mut rest).filter(|_| xxh3_64(hashed) == u64::from_le_bytes(*hash));
        match version.ok_or(ProfileError::Damaged)? {
            VERSION => parts(rest).ok_or(ProfileError::Damaged),
            other => Err(ProfileError::OtherVersion(other)),
        }
    }
}

fn number(rest: &mut &[u8]) -> Option<u64> {
    Some(u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?))
}

fn parts(mut rest: &[u8]) -> Option<Profile> {
    let mut part = || number(&mut rest).and_then(|length| rest.split_off(..usize::try_from(length).ok()?));
    let mut about: About = serde_json::from_slice(part()?).ok()?;
    for text in about.findings.iter_mut().map(|it| &mut it.text).chain([&mut about.partner]) {
        *text = printable(text);
    }
    let [reader, imitation, response] = LAYOUTS.map(|layout| read_weights(part()?, layout).ok());
    Some(Profile::new(about, [reader?, imitation?, response?]))
}
