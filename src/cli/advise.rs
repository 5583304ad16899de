//! `hanabi advise`.

use std::{
    io::{self, Write},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{input::FileTurn, show};
use crate::{
    agent::{AgentSpec, DEFAULT_ADVISER},
    client::{Client, Patience},
    game::{Wording, find_seat, seat_name},
    runtime::advisor::{self, Situation, default_adviser},
    wire::{advice, pb},
};

#[derive(clap::Args)]
pub struct AdviseArgs {
    #[command(flatten)]
    moment: FileTurn,
    #[command(flatten)]
    adviser: Adviser,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Who advises, and where.
#[derive(clap::Args)]
pub struct Adviser {
    #[arg(long, value_parser = AgentSpec::parse_with_files, help = format!("The adviser, as NAME[:key=value]... [default: {DEFAULT_ADVISER}]"))]
    agent: Option<AgentSpec>,
    #[command(flatten)]
    partners: PartnerArgs,
    /// Varies the adviser's random choices
    #[arg(long, default_value = "", hide_default_value = true)]
    pub seed: String,
    /// Number slots as hanab.live does, from the newest card [default: slot 1 is the oldest]
    #[arg(long)]
    pub newest_first: bool,
    /// Ask this server, given as host:port or a URL
    #[arg(long, value_name = "ADDR")]
    pub server: Option<String>,
}

/// Who plays in which seat.
#[derive(clap::Args)]
pub struct PartnerArgs {
    /// Say which agent or profile plays a seat, as in b=piers or b=@mine.partner; repeat it for more seats
    #[arg(long = "partner", value_name = "SEAT=AGENT", value_parser = seated_agent)]
    partners: Vec<(String, AgentSpec)>,
}

fn seated_agent(text: &str) -> Result<(String, AgentSpec)> {
    let (seat, agent) = text.split_once('=').context("name the seat too, as in b=piers or b=@mine.partner")?;
    Ok((seat.to_owned(), AgentSpec::parse_with_files(agent)?))
}

impl PartnerArgs {
    fn by_seat(&self, names: &[String]) -> Result<Vec<Option<AgentSpec>>> {
        let mut seated = Vec::new();
        for (seat, agent) in &self.partners {
            let seat = find_seat(seat, names).context("--partner")?;
            seated.resize(seated.len().max(seat + 1), None);
            let earlier = seated[seat].replace(agent.clone());
            ensure!(earlier.is_none(), "--partner names seat {} twice; keep one", seat_name(seat));
        }
        Ok(seated)
    }

    pub fn tell(&self, agent: AgentSpec, situation: &Situation) -> Result<AgentSpec> {
        Ok(situation.tell(agent, self.by_seat(situation.names())?.into_iter().map(Ok))?)
    }
}

impl Adviser {
    pub fn agent(&self, situation: &Situation) -> Result<AgentSpec> {
        self.partners.tell(self.agent.clone().unwrap_or_else(default_adviser), situation)
    }

    /// The partners as a request lists them: by seat, and empty where none is named.
    pub fn partners(&self, names: &[String]) -> Result<Vec<String>> {
        Ok(self
            .partners
            .by_seat(names)?
            .iter()
            .map(|it| it.as_ref().map(AgentSpec::portable).unwrap_or_default())
            .collect())
    }

    /// The name for a request, where an empty one leaves the choice to the server.
    pub fn name(&self) -> String {
        self.agent.as_ref().map(AgentSpec::portable).unwrap_or_default()
    }

    /// Connects to a server, and sends it the profile that a request will name.
    pub async fn connect(&self, address: &str, situation: &Situation) -> Result<Client> {
        let agents = self.agent.iter().chain(self.partners.partners.iter().map(|(_, agent)| agent));
        // The server knows a profile only by its id, so its refusal would not name the file.
        agents.clone().try_for_each(|agent| agent.check_rules(situation.game().rules()))?;
        let client = Client::connect(address).await?;
        client.send_profiles(agents.filter_map(AgentSpec::profile_file)).await?;
        Ok(client)
    }

    /// A server's name for the adviser, with a profile's path in place of its id.
    pub fn as_given(&self, name: String) -> String {
        self.agent.as_ref().filter(|agent| agent.profile_file().is_some()).map_or(name, AgentSpec::to_string)
    }
}

pub fn file_situation(text: String, turn: Option<u32>) -> pb::Situation {
    let source = Some(pb::situation::Source::FileText(text));
    pb::Situation { source, turn: turn.unwrap_or_default(), ..Default::default() }
}

pub fn run(args: AdviseArgs) -> Result<()> {
    let (name, (record, text)) = (|| args.moment.file.name(), args.moment.file.read()?);
    let situation = args.moment.situation(&record)?;
    let wording = advisor::wording(&record.names, args.adviser.newest_first);
    let advice = match &args.adviser.server {
        None => {
            recommend(&situation, &args.adviser.agent(&situation)?, &args.adviser.seed, &wording).with_context(name)?
        }
        Some(address) => {
            let request = pb::RecommendRequest {
                situation: Some(file_situation(text, args.moment.turn(&record))),
                agent: args.adviser.name(),
                seed: args.adviser.seed.clone(),
                partners: args.adviser.partners(&record.names)?,
                newest_first: args.adviser.newest_first,
                ..Default::default()
            };
            super::block_on(async {
                let client = args.adviser.connect(address, &situation).await?;
                let recommend = || async { Ok(client.advisor().recommend(request.clone()).await?.into_inner()) };
                let advice = Patience::default().repeat(recommend).await.with_context(name)?;
                Ok(pb::RecommendResponse { agent: args.adviser.as_given(advice.agent), ..advice })
            })?
        }
    };

    let mut out = io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", to_json(&advice))?);
    }
    let seat = advice.seat() as usize;
    show::table(&mut out, situation.game(), &Wording::new(&record.names, wording.newest_first), Some(seat))?;
    writeln!(out, "\nAdvice from {} for {}, best first:", show::plain(&advice.agent), show::player(&wording, seat))?;
    Ok(show::advice(&mut out, &advice, usize::MAX, &wording)?)
}

/// The reply that a server would give.
pub fn recommend(
    situation: &Situation,
    agent: &AgentSpec,
    seed: &str,
    wording: &Wording,
) -> Result<pb::RecommendResponse> {
    let ranked = situation.recommend(agent, seed, &Arc::default())?;
    Ok(advice::recommendation(ranked, situation.game().table(), agent, wording))
}

pub fn reason_json(reason: &pb::Reason) -> Value {
    let formula = Some(&reason.formula).filter(|formula| !formula.is_empty());
    json!({ "kind": show::kind(reason), "text": reason.text, "formula": formula, "against": reason.against })
}

pub fn move_json(ranked: &pb::RankedMove) -> Value {
    let mut entry = json!({ "move": ranked.text, "action": ranked.hle_action, "value": ranked.value, "probability": ranked.probability });
    if ranked.expected_score.is_some() {
        entry["expected_score"] = ranked.expected_score.into();
        entry["std_error"] = ranked.std_error.into();
    }
    entry["reasons"] = ranked.reasons.iter().map(reason_json).collect();
    entry
}

pub fn card_json(card: &pb::CardOdds) -> Value {
    let identities =
        |all: &[pb::IdentityOdds]| Value::from_iter(all.iter().map(|odds| (odds.text.as_str(), odds.probability)));
    let believed = |odds: &pb::BelievedOdds| {
        json!({
            "playable": odds.playable,
            "trash": odds.trash,
            "critical": odds.critical,
            "identities": identities(&odds.identities),
        })
    };
    json!({
        "slot": card.slot,
        "playable": card.playable,
        "trash": card.trash,
        "critical": card.critical,
        "identities": identities(&card.identities),
        "believed": card.believed.as_ref().map(believed),
    })
}

pub fn partner_json(partner: &pb::PartnerReadings) -> Value {
    let reading =
        |it: &pb::PartnerReading| json!({ "model": it.model, "probability": it.probability, "text": it.text });
    json!({ "seat": partner.seat, "readings": Value::from_iter(partner.readings.iter().map(reading)) })
}

fn to_json(advice: &pb::RecommendResponse) -> Value {
    json!({
        "agent": advice.agent,
        "agent_version": advice.agent_version,
        "turn": advice.turn,
        "seat": advice.seat,
        "moves": Value::from_iter(advice.moves.iter().map(move_json)),
        "cards": Value::from_iter(advice.cards.iter().map(card_json)),
        "partners": Value::from_iter(advice.partners.iter().map(partner_json)),
        "prior": Some(&advice.prior).filter(|prior| !prior.is_empty()),
    })
}
