//! Who may enter the ladder, and when. An entry is a tournament of its entrant's.

use std::sync::Arc;

use super::{EarlierRun, Instruction, NewTournament, Tournament, create::check_agents, find};
use crate::{
    arena::tournament::{
        BotSource, Entrant, Ladder, LadderEntry, LadderSettings, Roster, Submission, check_name,
        report::TournamentState,
    },
    game::{Rules, Variant},
    request::{ErrorCode, Refusal, Result},
    runtime::{Caller, Runtime},
    store::{SavedTournament, Store},
    text::excerpt,
};

pub struct NewEntry {
    pub name: String,
    pub bot: Entrant,
    pub is_final: bool,
    /// What becomes of the name's unfinished entry.
    pub earlier: EarlierRun,
    /// Where the caller starts the bot's command, if it does.
    pub commands_folder: Option<String>,
}

pub async fn stored_ladder(store: &Store) -> Result<Ladder> {
    let message = "there is no ladder yet; start one with `hanabi ladder add` or `hanabi ladder open`";
    store.ladder().await?.ok_or_else(|| Refusal::new(ErrorCode::LadderNotFound, message))
}

fn closed(message: impl std::fmt::Display) -> Refusal {
    Refusal::new(ErrorCode::LadderClosed, message)
}

impl Runtime {
    fn is_organiser(&self, caller: &Caller) -> bool {
        self.keys.as_ref().is_none_or(|keys| keys.is_organiser(&caller.name))
    }

    fn check_organiser(&self, caller: &Caller, deed: &str) -> Result<()> {
        let refusal = || Refusal::new(ErrorCode::NotOwner, format!("only an organiser's key may {deed}"));
        self.is_organiser(caller).then_some(()).ok_or_else(refusal)
    }

    /// Starts the ladder, or changes the settings that leave its scores comparable.
    pub async fn open_ladder(&self, caller: &Caller, new: Ladder) -> Result<()> {
        self.check_organiser(caller, "open the ladder")?;
        let _creating = self.tournaments.creating.lock().await;
        if let Some(old) = self.store.ladder().await?.filter(|old| old.entries.iter().any(LadderEntry::counts)) {
            if old.final_round.is_some() {
                return Err(closed("the ladder is closed for good; use another database for a new one"));
            }
            if (Roster { name: old.roster.name.clone(), ..new.roster.clone() }) != old.roster {
                let message = "the ladder has entries, so only its title and its submissions may change; \
                               give the same deals, clock and rules, or use another database";
                return Err(Refusal::new(ErrorCode::InvalidRequest, message));
            }
        }
        Ok(self.store.set_ladder(&new).await?)
    }

    /// Takes no more versions, and draws the final's deals. Closing it again changes nothing.
    pub async fn close_ladder(&self, caller: &Caller, deals: Option<u32>) -> Result<()> {
        self.check_organiser(caller, "close the ladder")?;
        let _creating = self.tournaments.creating.lock().await;
        let mut ladder = stored_ladder(&self.store).await?;
        if let Some(drawn) = &ladder.final_round {
            let refusal = || closed(format!("the ladder is closed already, with a final of {} deals", drawn.deals));
            return deals.is_none_or(|deals| deals == drawn.deals).then_some(()).ok_or_else(refusal);
        }
        ladder.final_round = Some(ladder.draw_final(deals).map_err(ErrorCode::InvalidRequest.wrap())?);
        Ok(self.store.set_ladder(&ladder).await?)
    }

    /// Takes the name's newest entry off the ladder. Its tournament is stopped, and kept.
    pub async fn remove_ladder_entry(self: &Arc<Self>, caller: &Caller, name: &str) -> Result<()> {
        self.check_organiser(caller, "remove an entry")?;
        let _creating = self.tournaments.creating.lock().await;
        let ladder = stored_ladder(&self.store).await?;
        let missing =
            || Refusal::new(ErrorCode::TournamentNotFound, format!("the ladder has no entry {}", excerpt(name)));
        let entry = ladder.entries_of(name).pop().ok_or_else(missing)?;
        self.give_up(entry).await?;
        Ok(self.store.take_off_ladder(find(&self.store, &entry.tournament_id).await?.record.key).await?)
    }

    /// Refuses what would let an entrant choose among its games, or see a deal twice. `None` is deletion.
    pub(super) async fn guard_ladder(&self, caller: &Caller, key: i64, instruction: Option<Instruction>) -> Result<()> {
        match instruction {
            Some(Instruction::Resume) => Ok(()),
            _ if !self.store.is_on_ladder(key).await? => Ok(()),
            Some(Instruction::ReplayForfeits) => {
                let message = "a ladder's entry keeps its forfeits; enter a new version";
                Err(Refusal::new(ErrorCode::InvalidRequest, message))
            }
            Some(Instruction::Pause) => self.check_organiser(caller, "pause a ladder's entry"),
            None => self.check_organiser(caller, "delete a ladder's entry"),
        }
    }

    /// Gives the entry's tournament, and whether it was there already.
    pub async fn enter_ladder(self: &Arc<Self>, caller: &Caller, new: NewEntry) -> Result<(Tournament, bool)> {
        let (runtime, caller) = (self.clone(), caller.clone());
        // In a task of its own, so that a cancelled call cannot leave a stored tournament unattended.
        let entering = async move {
            let last_deleted = runtime.tournaments.creating.lock().await;
            let (saved, found) = runtime.find_or_enter(&caller, new, *last_deleted).await?;
            let tournament = runtime.take_up(&saved.record.id).await?;
            drop(last_deleted);
            if found {
                tournament.tell(Instruction::Resume).await?;
            }
            Ok((tournament, found))
        };
        tokio::spawn(entering).await?
    }

    async fn find_or_enter(
        self: &Arc<Self>,
        caller: &Caller,
        new: NewEntry,
        last_deleted: i64,
    ) -> Result<(SavedTournament, bool)> {
        let stored = self.store.ladder().await?;
        let is_first = stored.is_none();
        let usual = || Ladder::new(LadderSettings::default(), Rules::new(Variant::default(), 2));
        let mut ladder = stored.map_or_else(usual, Ok).map_err(Refusal::internal)?;
        self.check_entrant(caller, &ladder, &new.name)?;
        let roster = ladder.roster_for(new.bot.clone()).map_err(ErrorCode::InvalidAgent.wrap())?;

        let unfinished = ladder.entries_of(&new.name).pop().filter(|it| it.state == TournamentState::Running).cloned();
        if let Some(entry) = &unfinished {
            let saved = find(&self.store, &entry.tournament_id).await?;
            if goes_on(caller, entry, &saved, &new)? {
                return Ok((saved, true));
            }
        } else if new.earlier == EarlierRun::Resume {
            let message = format!("{} has no unfinished entry to resume", excerpt(&new.name));
            return Err(Refusal::new(ErrorCode::TournamentNotFound, message));
        }

        roster.check_new().map_err(ErrorCode::InvalidRoster.wrap())?;
        let mut tournament =
            NewTournament { commands_folder: new.commands_folder.clone(), ..NewTournament::of(roster) };
        self.check_roster(caller, &tournament).await?;
        if let Some(entry) = unfinished {
            // Nothing is given up for an entry that is refused.
            ladder
                .entries
                .retain(|it| it.tournament_id != entry.tournament_id || it.games > 0 || it.submission.is_final);
            submission(&ladder, &new, self.limits.ladder_entries)?;
            self.give_up(&entry).await?;
            ladder = stored_ladder(&self.store).await?;
        }
        let submission = submission(&ladder, &new, self.limits.ladder_entries)?;
        let title = format!(
            "{}, {} {}",
            new.name,
            if new.is_final { "final of version" } else { "version" },
            submission.version
        );
        tournament.roster.name = check_name(&title).unwrap_or_else(|_| new.name.clone());
        tournament.submission = Some(submission);
        if let Some(keys) = self.keys.as_ref().filter(|_| !self.is_organiser(caller)) {
            keys.claim_bot_name(&self.store, &caller.name, &new.name).await?;
        }
        if is_first {
            self.store.set_ladder(&ladder).await?;
        }
        // Or they would pile up past the limit, and could never be pruned.
        for void in ladder.entries.iter().filter(|it| !it.counts()) {
            self.store.take_off_ladder(find(&self.store, &void.tournament_id).await?.record.key).await?;
        }
        self.find_or_store(caller, tournament, last_deleted).await
    }

    /// A key has one name, or it could take the best of many. An organiser may enter any.
    fn check_entrant(&self, caller: &Caller, ladder: &Ladder, name: &str) -> Result<()> {
        let refusal = |message: String| Err(Refusal::new(ErrorCode::NotOwner, message));
        let mut entries = ladder.entries.iter().filter(|it| it.counts() && !self.is_organiser(caller));
        if ladder.entries_of(name).first().is_some_and(|it| it.owner != caller.name) && !self.is_organiser(caller) {
            refusal(format!("the name {} is another key's on this ladder; choose another", excerpt(name)))
        } else if let Some(own) = entries.find(|it| it.owner == caller.name && !it.is_of(name)) {
            refusal(format!("a key has one name on a ladder, and yours is {}", excerpt(&own.submission.name)))
        } else {
            Ok(())
        }
    }

    /// The caller holds `creating`.
    async fn give_up(self: &Arc<Self>, entry: &LadderEntry) -> Result<()> {
        if entry.state == TournamentState::Running {
            self.take_up(&entry.tournament_id).await?.stop().await?;
        }
        Ok(())
    }
}

/// Whether `new` goes on with the name's unfinished `entry`, or else takes its place.
fn goes_on(caller: &Caller, entry: &LadderEntry, saved: &SavedTournament, new: &NewEntry) -> Result<bool> {
    let (bot, name) = (&saved.record.schedule.roster.bots[0], excerpt(&new.name));
    let is_same = (&entry.owner, entry.submission.is_final, &bot.name) == (&caller.name, new.is_final, &new.bot.name)
        && match (bot.agent(), new.bot.agent()) {
            (Some(then), Some(now)) => then.portable() == now.portable(),
            _ => bot.source == new.bot.source,
        };
    let is_built_in = matches!(bot.source, BotSource::Agent(_));
    let with_fix = |cause: Refusal| Refusal::new(cause.reason, format!("{cause}; add --fresh to enter a new version"));
    let unless_changed = || check_agents(saved).map(|()| true).map_err(with_fix);
    match new.earlier {
        EarlierRun::Ignore => Ok(false),
        EarlierRun::Resume if is_same => unless_changed(),
        EarlierRun::Resume => {
            let message = format!("the unfinished entry of {name} was made with another bot or key; give those again");
            Err(Refusal::new(ErrorCode::InvalidRequest, message))
        }
        _ if is_same && (is_built_in || entry.games == 0) => unless_changed(),
        _ if entry.games == 0 => Ok(false),
        _ => {
            let (games, planned) = (entry.games, saved.record.schedule.games().len());
            let message = format!("{name} has an unfinished entry, with {games} of {planned} games");
            Err(Refusal::new(ErrorCode::TournamentUnfinished, message))
        }
    }
}

/// The name's next version or its place in the final, if it may have that.
fn submission(ladder: &Ladder, new: &NewEntry, most_entries: usize) -> Result<Submission> {
    let (earlier, name, most) = (ladder.entries_of(&new.name), excerpt(&new.name), ladder.submissions);
    let last = earlier.last().map(|it| &it.submission);
    let version = match (ladder.final_round.is_some(), new.is_final, last) {
        (false, true, _) => {
            Err(Refusal::new(ErrorCode::InvalidRequest, "there is no final until the ladder is closed"))
        }
        (false, false, _) if earlier.len() >= most as usize => {
            let message = format!("{name} has used all {most} of its submissions; an organiser may allow more");
            Err(Refusal::new(ErrorCode::LimitExceeded, message))
        }
        (false, false, _) if ladder.entries.iter().filter(|it| it.counts()).count() >= most_entries => {
            let message =
                format!("the ladder is full: the limit ladder_entries is {most_entries}; raise it, or remove some");
            Err(Refusal::new(ErrorCode::LimitExceeded, message))
        }
        (false, false, _) => Ok(last.map_or(0, |it| it.version) + 1),
        (true, false, _) => {
            Err(closed("the ladder is closed; each of its names may play the final once, with --final"))
        }
        (true, true, None) => Err(closed(format!("{name} was not on the ladder when it closed"))),
        (true, true, Some(last)) if last.is_final => {
            Err(closed(format!("{name} has had its one entry in the final; only the organiser can `ladder remove` it")))
        }
        (true, true, Some(last)) => Ok(last.version),
    }?;
    let agent = new.bot.agent().map(|agent| agent.portable());
    Ok(Submission { name: new.name.clone(), version, is_final: new.is_final, agent })
}
