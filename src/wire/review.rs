//! Reviews as messages.

use super::{
    advice,
    encode::{self, Viewer},
    hindsight, pb,
};
use crate::{
    agent::{
        AgentSpec,
        review::{Judgement, Verdict, losses},
    },
    formats::{Record, hanab_live},
    request::{ErrorCode, Refusal, Result},
    runtime::advisor::Situation,
};

/// The judgement of the move of `turn`.
pub fn reviewed_move(
    judgement: Judgement,
    situation: &Situation,
    turn: usize,
    newest_first: bool,
) -> Result<pb::ReviewedMove> {
    let (game, wording) = (situation.game(), &situation.wording(newest_first));
    let Judgement { advice, played, known, verdict, cost, proof, note } = judgement;
    let before = game.at_turn(turn).map_err(Refusal::internal)?;
    let ranked = |place: usize| Some(advice::ranked_move(advice.moves[place].clone(), before.table(), wording));
    let verdict = match verdict {
        Verdict::Best => pb::MoveVerdict::Best,
        Verdict::Close => pb::MoveVerdict::Close,
        Verdict::Mistake => pb::MoveVerdict::Mistake,
        Verdict::Unmeasured => pb::MoveVerdict::Unmeasured,
    };
    Ok(pb::ReviewedMove {
        turn: turn as u32,
        seat: Some(advice.seat as u32),
        verdict: verdict.into(),
        played: ranked(played),
        best: ranked(0),
        place: played as u32 + 1,
        cost: cost.map(|cost| cost.points),
        cost_std_error: cost.map(|cost| cost.std_error),
        known: known.into_iter().map(|it| advice::reason(it, wording)).collect(),
        cards: advice::cards(&advice, before.table()),
        partners: advice::partners(&advice, wording),
        outcome: wording
            .say(&game.events()[turn - 1].phrase(game.rules().variant, |seat| before.table().hand(seat).len())),
        proof: proof.map(|it| advice::reason(it, wording)),
        note: note.map(|it| wording.say(&it)).unwrap_or_default(),
        bot_note: situation.note(turn).cloned().unwrap_or_default(),
    })
}

pub fn review(situation: &Situation, agent: &AgentSpec, moves: Vec<pb::ReviewedMove>) -> pb::ReviewResponse {
    let mut mistakes: Vec<_> = moves.iter().filter(|reviewed| reviewed.verdict() == pb::MoveVerdict::Mistake).collect();
    mistakes.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
    // The last move that is judged has seen most of each partner.
    let last_read =
        |seat| moves.iter().rev().flat_map(|reviewed| &reviewed.partners).find(|it| it.seat() == seat).cloned();
    let wording = situation.wording(false);
    let loss = |(turn, text)| pb::GameLoss { turn: turn as u32, text: wording.say(&text) };
    pb::ReviewResponse {
        losses: losses(situation.game()).into_iter().map(loss).collect(),
        partners: (0..situation.names().len() as u32).filter_map(last_read).collect(),
        costliest_turns: mistakes.iter().map(|reviewed| reviewed.turn).collect(),
        moves,
        agent: agent.to_string(),
        agent_version: agent.info().version,
        names: situation.names().to_vec(),
        result: encode::result(situation.game()),
        progress: hindsight::progress(situation.game()),
        winnability: hindsight::winnability(situation.game()).into(),
        tables: Vec::new(),
        has_whole_deck: situation.game().has_whole_deck(),
    }
}

pub fn file_game(Record { names, game, turn, trace }: Record) -> Result<pb::FileGame> {
    let mut file = hanab_live::write(&game, &names).map_err(ErrorCode::InvalidSituation.wrap())?;
    hanab_live::add_trace(&mut file, &game, &trace);
    Ok(pb::FileGame {
        file_text: file.to_string(),
        names,
        rules: Some((*game.rules()).into()),
        result: encode::result(&game),
        turn: turn.unwrap_or_default() as u32,
        refusal: None,
    })
}

/// The table before each move and after the last. A [`Situation`] holds no card that its caller may not see.
pub fn tables(situation: &Situation) -> Vec<pb::Observation> {
    let game = situation.game();
    let earlier = (1..=game.events().len()).filter_map(|turn| game.at_turn(turn).ok());
    let mut tables: Vec<_> = earlier.map(|before| Viewer::Above.observation(&before, true)).collect();
    tables.push(Viewer::Above.observation(game, false));
    tables
}
