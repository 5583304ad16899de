//! Games and advice in the terminal. Colour only repeats what a letter says.

use std::io::{self, Write};

use console::{Alignment, Style, pad_str, style};

use crate::{
    formats::position::card_text,
    game::{Card, CardId, Game, HeldCard, Table, Variant, Wording, parse_seat, seat_name},
    text::percent,
    wire::pb,
};

/// Room for a card such as `R1=RYGB:1234!` and a gap.
const CARD_WIDTH: usize = 14;
const LABEL_WIDTH: usize = 15;
/// The likeliest identities shown for a card.
const SHOWN_IDENTITIES: usize = 5;
/// The likeliest readings shown for a partner.
const SHOWN_READINGS: usize = 3;

/// Users' text without the characters that would steer a terminal.
pub fn plain(text: &str) -> String {
    crate::text::visible(text).chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

fn painted(variant: Variant, suit: usize, text: impl ToString) -> String {
    let bold = Style::new().bold();
    let paint = match variant.suit_name(suit).rsplit('-').next().unwrap_or_default() {
        "red" => bold.red(),
        "yellow" => bold.yellow(),
        "green" => bold.green(),
        "blue" => bold.blue().bright(),
        "purple" => bold.magenta(),
        "teal" => bold.cyan(),
        "black" => bold.reverse(),
        "rainbow" => bold.color256(208),
        "pink" => bold.color256(218),
        "brown" => bold.color256(130),
        _ => bold,
    };
    paint.apply_to(text.to_string()).to_string()
}

fn face(variant: Variant, card: Card) -> String {
    painted(variant, card.suit(), variant.card_code(card))
}

/// A held card as position files write it, with what its clues leave open.
fn held(table: &Table, id: CardId, card: Option<Card>) -> String {
    let variant = table.variant();
    card_text(HeldCard::new(table, id, card), variant, &|suit, text| painted(variant, suit, text))
}

/// Which card slot 1 is.
pub fn first_slot(wording: &Wording) -> &'static str {
    if wording.newest_first { "newest" } else { "oldest" }
}

/// A hand's items, given oldest first, in the order of their slots.
fn in_order<T>(items: impl DoubleEndedIterator<Item = T>, wording: &Wording) -> Vec<T> {
    if wording.newest_first { items.rev().collect() } else { items.collect() }
}

/// A name, or `seat b` for want of one.
pub fn player(wording: &Wording, seat: usize) -> String {
    let name = plain(&wording.name(seat));
    if name == seat_name(seat).to_string() { format!("seat {name}") } else { name }
}

/// A move's text, with the name of a clue's receiver.
pub fn move_name(ranked: &pb::RankedMove, wording: &Wording) -> String {
    let clue = ranked.text.strip_prefix("clue ").and_then(|rest| rest.split_once(' '));
    let named = clue.and_then(|(seat, value)| Some(format!("clue {} {value}", wording.name(parse_seat(seat).ok()?))));
    plain(named.as_ref().unwrap_or(&ranked.text))
}

/// The table, with the faces of `seat`'s cards left out.
pub fn table(out: &mut impl Write, game: &Game, wording: &Wording, seat: Option<usize>) -> io::Result<()> {
    let (table, rules) = (game.table(), game.rules());
    let variant = rules.variant;
    let deck = match table.turns_left() {
        Some(turns) => format!("moves left {turns}"),
        None => format!("deck {}", table.deck_left()),
    };
    let (turn, tokens, strikes) =
        (style(format!("Turn {}", table.turn())).bold(), table.token_count(), table.strikes());
    let barred = table.barred_kind().map(|kind| format!("   last clue {kind}")).unwrap_or_default();
    writeln!(
        out,
        "{turn}   clue tokens {tokens}/{}   strikes {strikes}/{}   {deck}{barred}",
        rules.max_clue_tokens, rules.lives
    )?;
    let stack = |(suit, rank)| painted(variant, suit, format!("{}{rank}", variant.suit_letter(suit)));
    writeln!(out, "Stacks    {}", table.stacks().iter().enumerate().map(stack).collect::<Vec<_>>().join(" "))?;
    let discards: Vec<_> = table.discards().map(|card| face(variant, card)).collect();
    writeln!(out, "Discards  {}", if discards.is_empty() { "none".to_owned() } else { discards.join(" ") })?;

    let mut row = |label: String, cells: Vec<String>| {
        let cells: Vec<_> = cells.iter().map(|cell| pad_str(cell, CARD_WIDTH - 1, Alignment::Left, None)).collect();
        writeln!(out, "{} {}", pad_str(&label, LABEL_WIDTH, Alignment::Left, Some("…")), cells.join(" ").trim_end())
    };
    let heading = |slot| {
        style(if slot == 1 { format!("1 ({})", first_slot(wording)) } else { format!("{slot}") }).dim().to_string()
    };
    row(style(format!("{:>LABEL_WIDTH$}", "slot")).dim().to_string(), (1..=rules.hand_size).map(heading).collect())?;
    for holder in 0..table.players() {
        let marker = if game.end().is_none() && holder == table.to_move() { '>' } else { ' ' };
        let letter = seat_name(holder).to_string();
        let card = |&id| held(table, id, game.state().card(id).filter(|_| seat != Some(holder)));
        let name = Some(wording.name(holder)).filter(|name| *name != letter).unwrap_or_default();
        let name = plain(name.trim_end_matches(&format!(" ({letter})")));
        row(format!("{marker} {letter} {name}"), in_order(table.hand(holder).iter().map(card), wording))?;
    }
    Ok(())
}

pub fn kind(reason: &pb::Reason) -> &'static str {
    match reason.kind() {
        pb::ReasonKind::Known => "known",
        pb::ReasonKind::Probable => "probable",
        pb::ReasonKind::Believed | pb::ReasonKind::Unspecified => "believed",
    }
}

pub fn reasons(out: &mut impl Write, indent: usize, reasons: &[pb::Reason]) -> io::Result<()> {
    reasons.iter().try_for_each(|reason| {
        let (kind, against) =
            (style(format!("{:<8}", kind(reason))).dim(), if reason.against { "Against: " } else { "" });
        writeln!(out, "{:indent$}{kind} {against}{}", "", plain(&reason.text))
    })
}

/// The best `count` moves with their reasons, how the partners are read, and the own cards' odds.
pub fn advice(out: &mut impl Write, advice: &pb::RecommendResponse, count: usize, wording: &Wording) -> io::Result<()> {
    for (place, ranked) in (1..).zip(&advice.moves).take(count) {
        let figure = match ranked.expected_score {
            Some(score) => format!("expected score {score:.2} ± {:.2}", ranked.std_error()),
            None => format!("{:>8.3}", ranked.value()),
        };
        let name = style(format!("{:<18}", move_name(ranked, wording))).bold();
        writeln!(out, "{place:>3}. {name} {figure}   policy {}", percent(ranked.probability()))?;
        reasons(out, 7, &ranked.reasons)?;
    }
    for partner in &advice.partners {
        writeln!(out, "\nHow {} is read", player(wording, partner.seat() as usize))?;
        partner.readings.iter().take(SHOWN_READINGS).try_for_each(|it| reading(out, it))?;
    }
    let counted = advice.cards.iter().map(|it| ([it.playable(), it.trash(), it.critical()], &it.identities[..]));
    odds_table(out, "By counting", in_order(counted, wording))?;
    if advice.partners.is_empty() {
        return Ok(());
    }
    let believed = advice.cards.iter().filter_map(|card| card.believed.as_ref());
    let believed = believed.map(|it| ([it.playable(), it.trash(), it.critical()], &it.identities[..]));
    odds_table(out, "Believed, over all readings of the partners", in_order(believed, wording))
}

fn reading(out: &mut impl Write, reading: &pb::PartnerReading) -> io::Result<()> {
    let (odds, model) = (percent(reading.probability), style(format!("({})", plain(&reading.model))).dim());
    writeln!(out, "{odds:>6}  {} {model}", plain(&reading.text))
}

pub fn likeliest_reading(out: &mut impl Write, partner: &pb::PartnerReadings) -> io::Result<()> {
    partner.readings.first().map_or(Ok(()), |first| reading(out, first))
}

/// For each own card, the odds that it is playable, trash and critical, and its identities.
fn odds_table(out: &mut impl Write, title: &str, cards: Vec<([f64; 3], &[pb::IdentityOdds])>) -> io::Result<()> {
    writeln!(out, "\n{title}\nslot  playable  trash  critical  likeliest")?;
    for (slot, (chances, identities)) in (1..).zip(cards) {
        let odds = |odds: &pb::IdentityOdds| format!("{} {}", plain(&odds.text), percent(odds.probability));
        let likeliest = identities.iter().take(SHOWN_IDENTITIES).map(odds).collect::<Vec<_>>().join(", ");
        let more = if identities.len() > SHOWN_IDENTITIES { ", …" } else { "" };
        let [playable, trash, critical] = chances.map(percent);
        writeln!(out, "{slot:>4}  {playable:>8}  {trash:>5}  {critical:>8}  {likeliest}{more}")?;
    }
    Ok(())
}

/// How a game stands, in a phrase. A score of 0 is shown beside the stacks that it hides.
pub fn outcome(game: &Game) -> String {
    let table = game.table();
    let figures =
        format!("stack sum {}, strikes {}, turns {}", table.stack_sum(), table.strikes(), game.events().len());
    match game.end().zip(game.score()) {
        Some((end, score)) => format!("score {score} ({}), {figures}", end.name().replace('_', " ")),
        None => format!("unfinished, {figures}"),
    }
}
