//! Each agent's moves are pinned to its version.

use hanabi_arena::agent::AGENTS;
use hanabi_arena::game::{Rules, Variant};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::support::{evaluation, standard};

/// A line for each line-up: the version of its first agent, its fingerprint, the deals, and the agents.
/// `DEALS@VARIANT` plays only that variant.
const PINNED: &str = include_str!("fingerprints.txt");

struct Pin {
    version: u32,
    fingerprint: &'static str,
    deals: &'static str,
    agents: Vec<&'static str>,
}

impl Pin {
    fn name(&self) -> &str {
        self.agents[0].split(':').next().unwrap()
    }
}

fn pins() -> Vec<Pin> {
    let pin = |line: &'static str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        Pin { version: words[0].parse().unwrap(), fingerprint: words[1], deals: words[2], agents: words[3..].to_vec() }
    };
    PINNED.lines().filter(|line| !line.starts_with('#')).map(pin).collect()
}

/// `deals` standard games at each table size, and a twentieth as many in each named variant and with all options.
fn tables(deals: &str) -> Vec<(Rules, u64)> {
    if let Some((deals, variant)) = deals.split_once('@') {
        let table = |players| (Rules::new(variant.parse().unwrap(), players), deals.parse().unwrap());
        return (2..=5).map(table).collect();
    }
    let (mut tables, deals) = (Vec::new(), deals.parse().unwrap());
    for players in 2..=6 {
        let mut options = standard(players);
        [options.empty_clues, options.discard_at_max, options.keep_score, options.deck_plays] = [true; 4];
        let variants = Variant::NAMED[1..].iter().map(|&variant| Rules::new(variant, players));
        tables.push((standard(players), deals));
        tables.extend(
            variants.chain([options]).filter(|rules| rules.validate().is_ok()).map(|rules| (rules, deals / 20)),
        );
    }
    tables
}

fn fingerprint(agents: &[&str], deals: &str) -> String {
    let mut hash = Sha256::new();
    for (rules, deals) in tables(deals) {
        for deal in 0..deals {
            let game = evaluation(rules, agents).record(deal).unwrap();
            game.events().iter().for_each(|event| hash.update(event.action.text(rules.variant)));
        }
    }
    hex::encode(&hash.finalize()[..8])
}

#[test]
fn no_agent_changes_its_moves_without_a_new_version() {
    let check = |pin: &Pin| {
        let version = AGENTS.iter().find(|info| info.name == pin.name()).unwrap().version;
        let found = fingerprint(&pin.agents, pin.deals);
        let line = format!("{version} {found} {} {}", pin.deals, pin.agents.join(" "));
        match (version == pin.version, found == pin.fingerprint) {
            (true, true) => None,
            (true, false) => Some(format!("the moves changed, so raise the agent's version: {line}")),
            (false, _) => Some(format!("pin the new version in fingerprints.txt: {line}")),
        }
    };
    let faults: Vec<String> = pins().par_iter().filter_map(check).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_agent_is_pinned_and_baselines_stay_at_their_first_version() {
    for info in AGENTS {
        assert!(pins().iter().any(|pin| pin.name() == info.name), "{} has no fingerprint", info.name);
        assert!(info.version == 1 || ["epistemic", "h-group", "hat", "cheat"].contains(&info.name), "{}", info.name);
    }
}
