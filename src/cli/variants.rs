//! `hanabi variants`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::{
    game::{CardSet, RANKS, Variant},
    language::allowed_text,
};

#[derive(clap::Args)]
pub struct VariantsArgs {
    /// Show this one's suits, and what each clue touches
    variant: Option<Variant>,
    /// Print a line of JSON for each
    #[arg(long)]
    json: bool,
}

pub fn run(args: VariantsArgs) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let listed = match args.variant {
        Some(wanted) => vec![Variant::all().find(|it| it.0 == wanted).unwrap_or((wanted, None))],
        None => Variant::all().collect(),
    };
    for (variant, number) in listed {
        if args.json {
            writeln!(out, "{}", to_json(variant, number))?;
            continue;
        }
        let on_site = variant.site_name().zip(number).map(|(name, number)| format!("{number:>4}  {name}"));
        writeln!(out, "{}", format!("{:<48}{}", variant.id(), on_site.unwrap_or_default()).trim_end())?;
        args.variant.map_or(Ok(()), |variant| write_table(&mut out, variant))?;
    }
    Ok(out.flush()?)
}

fn copies(variant: Variant, suit: usize) -> Vec<u8> {
    (1..=RANKS).filter_map(|rank| variant.card(suit, rank)).map(|card| variant.copies(card)).collect()
}

pub fn write_table(out: &mut impl Write, variant: Variant) -> io::Result<()> {
    writeln!(out, "\nSuit                Copies of ranks 1 to 5")?;
    for suit in 0..variant.suits() {
        let copies = Vec::from_iter(copies(variant, suit).iter().map(u8::to_string)).join(" ");
        writeln!(out, "{} {:<18}{copies}", variant.suit_letter(suit), variant.suit_name(suit))?;
    }
    writeln!(out, "\nClue                Touches")?;
    for clue in variant.clues() {
        writeln!(out, "{:<20}{}", clue.text(variant), allowed_text(variant, variant.touched_by(clue)))?;
    }
    variant.clue_rule().text().map_or(Ok(()), |rule| writeln!(out, "\n{rule}"))
}

fn to_json(variant: Variant, number: Option<u32>) -> Value {
    let codes = |cards: CardSet| cards.iter().map(|card| variant.card_code(card)).collect();
    let suit = |suit| json!({ "name": variant.suit_name(suit), "letter": variant.suit_letter(suit), "copies": copies(variant, suit) });
    json!({
        "id": variant.id(),
        "site_name": variant.site_name(),
        "site_number": number,
        "clue_rule": <&str>::from(variant.clue_rule()),
        "suits": Vec::from_iter((0..variant.suits()).map(suit)),
        "clues": Map::from_iter(variant.clues().map(|clue| (clue.text(variant), codes(variant.touched_by(clue))))),
    })
}
