//! Who is calling, and what their token lets them do.

use std::{borrow::Cow, net::SocketAddr};

use sha2::{Digest, Sha256};

use crate::request::{ErrorCode, Refusal, Result};
use crate::store::{GameRecord, Hash};

/// The identity behind a call. Games and request ids belong to the caller that made them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caller {
    /// Empty for everyone on a server that does not tell callers apart.
    pub name: String,
    /// Has no key, on a server that wants one, and so may do only what a game's token allows.
    pub stranger: bool,
    /// The other end of its connection.
    pub peer: Option<SocketAddr>,
}

impl Caller {
    /// Among whom the threads and the waiting room are shared: keys, and else connections.
    pub fn sharer(&self) -> Cow<'_, str> {
        self.peer.filter(|_| self.name.is_empty()).map_or(Cow::from(&self.name), |peer| peer.to_string().into())
    }

    pub fn check_key(&self) -> Result<()> {
        if self.stranger { Err(Refusal::key_required()) } else { Ok(()) }
    }

    /// Refuses all but the `owner` of a `thing`. Even a finished one may share its cards with one in play.
    pub fn check_owns(&self, thing: &str, owner: &str) -> Result<()> {
        self.check_key()?;
        if self.name != owner {
            return Err(Refusal::new(ErrorCode::NotOwner, format!("this {thing} belongs to another key")));
        }
        Ok(())
    }
}

/// What a token makes its bearer in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Spectator,
    Seat(usize),
    Host,
}

impl Role {
    pub fn of(record: &GameRecord, caller: &Caller, token: &str) -> Result<Self> {
        if token.is_empty() {
            return caller.check_owns("game", &record.owner).map(|()| Self::Spectator);
        }
        // Comparing hashes, not tokens, so the time taken says nothing of use.
        let hash = hash_token(token);
        if hash == record.host_hash {
            return Ok(Self::Host);
        }
        let seat = record.seats.iter().position(|seat| seat.token_hash == Some(hash));
        seat.map(Self::Seat).ok_or_else(|| Refusal::new(ErrorCode::WrongToken, "the token is not one of this game's"))
    }

    pub fn seat(self) -> Option<usize> {
        match self {
            Self::Seat(seat) => Some(seat),
            Self::Spectator | Self::Host => None,
        }
    }

    /// The refusal of a call for which this role is not enough.
    pub fn lacks(self, needed: &str) -> Refusal {
        let reason = match self {
            Self::Spectator => ErrorCode::TokenRequired,
            Self::Seat(_) | Self::Host => ErrorCode::WrongToken,
        };
        Refusal::new(reason, format!("this call needs {needed} in `token`"))
    }
}

/// SHA-256 of `parts`, each with its length, so that no two lists share an encoding.
pub fn digest(parts: &[&[u8]]) -> Hash {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().into()
}

pub fn hash_token(token: &str) -> Hash {
    digest(&[b"token", token.as_bytes()])
}

pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(Refusal::internal)?;
    Ok(bytes)
}

/// Derives a game's tokens from a stored salt and a secret that is not stored: the request id, if
/// there is one. A repeated request thus gets its tokens again, which neither the database nor
/// the request id gives alone.
pub struct TokenMaker<'a> {
    pub salt: &'a Hash,
    pub secret: &'a [u8],
}

impl TokenMaker<'_> {
    pub fn host(&self) -> String {
        self.token(b"host")
    }

    pub fn seat(&self, seat: usize) -> String {
        self.token(&[seat as u8])
    }

    fn token(&self, role: &[u8]) -> String {
        hex::encode(&digest(&[b"mint", self.salt, self.secret, role])[..16])
    }
}
