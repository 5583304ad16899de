//! A moment of a game as text.

use crate::game::{CardSet, Event, Game, Move, Outcome, State, Variant, View, seat_name};
use crate::knowledge::{Fact, known_masks};

/// What the text holds besides the table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    pub history: bool,
    pub legal_moves: bool,
    pub deductions: bool,
}

/// The last position of `game`, as `seat` sees it.
pub fn view_text(game: &Game, seat: usize, detail: Detail) -> String {
    let (view, variant) = (game.state().view(seat), game.rules().variant);
    let mut lines = vec![format!("You are {}.", seat_name(seat))];
    if detail.history && !game.events().is_empty() {
        lines.push("Moves so far:".to_owned());
        let numbered = (game.start().table().turn()..).zip(game.events());
        lines.extend(numbered.map(|(turn, event)| format!("{turn}. {}", move_text(event, variant))));
    }
    lines.push(board_text(&view.to_state()));
    if detail.deductions {
        lines.push(format!("Proved of your cards: {}.", deductions(&view)));
    }
    if detail.legal_moves && !view.legal_moves().is_empty() {
        let moves = Vec::from_iter(view.legal_moves().into_iter().map(|action| action.text(variant)));
        lines.push(format!("Legal moves: {}", moves.join(", ")));
    }
    lines.join("\n")
}

/// Shows the face of every held card that `state` has.
pub fn board_text(state: &State) -> String {
    let (table, rules) = (state.table(), state.table().rules());
    let variant = rules.variant;
    let whose = match table.is_over() {
        true => format!("The game is over, with a score of {}.", table.score()),
        // A position has no history, and so no turn's number.
        false if table.turn() == 1 && table.drawn() > rules.cards_dealt() => {
            format!("{} is to move.", seat_name(table.to_move()))
        }
        false => format!("Turn {}, {} to move.", table.turn(), seat_name(table.to_move())),
    };
    let barred = table.barred_kind().map(|kind| format!(" The last clue named a {kind}.")).unwrap_or_default();
    let ending = table.turns_left().map(|turns| format!(" Moves left in the game: {turns}.")).unwrap_or_default();
    let stacks = table.stacks().iter().enumerate().map(|(suit, top)| format!("{}{top}", variant.suit_letter(suit)));
    let discards = Vec::from_iter(table.discards().map(|card| variant.card_code(card)));
    let mut lines = vec![
        format!(
            "{whose} Clue tokens: {} of {}. Lives: {} of {}. Cards in the deck: {}.{barred}{ending}",
            table.token_count(),
            rules.max_clue_tokens,
            table.lives_left(),
            rules.lives,
            table.deck_left()
        ),
        format!("Stacks: {}", Vec::from_iter(stacks).join(" ")),
        format!("Discards: {}", if discards.is_empty() { "none".to_owned() } else { discards.join(" ") }),
    ];
    for seat in 0..table.players() {
        let cards = (1..).zip(table.hand(seat)).map(|(slot, &id)| {
            let face = state.card(id).map_or("??".to_owned(), |card| variant.card_code(card));
            let mark = if table.is_touched(id) { "*" } else { "" };
            format!("slot {slot} {face} [{}]{mark}", allowed_text(variant, table.possible(id)))
        });
        lines.push(format!("Hand of {}: {}", seat_name(seat), Vec::from_iter(cards).join(", ")));
    }
    lines.join("\n")
}

/// `any`, `RG 345`, or where the suits differ in their ranks, `RG 3 or P 12345`.
pub fn allowed_text(variant: Variant, cards: CardSet) -> String {
    if cards == variant.cards() {
        return "any".to_owned();
    } else if cards.is_empty() {
        return "nothing".to_owned();
    }
    let product = |cards: CardSet| {
        let suits = String::from_iter(cards.suits().map(|suit| variant.suit_letter(suit)));
        format!("{suits} {}", String::from_iter(cards.ranks().map(|rank| rank.to_string())))
    };
    Vec::from_iter(cards.products().map(product)).join(" or ")
}

/// `a: play 2 -> R1 is stacked`.
pub fn move_text(event: &Event, variant: Variant) -> String {
    let outcome = match event.outcome {
        Outcome::Played { card, .. } => format!("{} is stacked", variant.card_code(card)),
        Outcome::Misplayed { card, .. } => format!("{} fails, and a life is lost", variant.card_code(card)),
        Outcome::Discarded { card, .. } => variant.card_code(card),
        Outcome::Clued { touched, .. } => match Vec::from_iter(touched.iter().map(|it| (it + 1).to_string()))[..] {
            [] => "touches nothing".to_owned(),
            [ref only] => format!("touches slot {only}"),
            ref slots => format!("touches slots {}", slots.join(", ")),
        },
    };
    format!("{}: {} -> {outcome}", seat_name(event.seat), Move::text(event.action, variant))
}

fn deductions(view: &View) -> String {
    let facts = [
        (Fact::Playable, "playable"),
        (Fact::Trash, "trash"),
        (Fact::Unplayable, "not playable now"),
        (Fact::Critical, "critical"),
    ];
    let slots = known_masks(view).into_iter().zip(view.own_hand()).zip(1..).filter_map(|((exact, &id), slot)| {
        let holds = |fact: Fact| exact.is_subset(fact.cards(view));
        let is_news = |fact| holds(fact) && !(fact == Fact::Unplayable && holds(Fact::Trash));
        let mut claims = Vec::from_iter(facts.iter().filter(|it| is_news(it.0)).map(|it| it.1.to_owned()));
        match exact.single() {
            Some(card) => claims.insert(0, view.variant().card_code(card)),
            None if view.is_touched(id) && exact != view.possible(id) => {
                claims.insert(0, format!("[{}]", allowed_text(view.variant(), exact)));
            }
            None => {}
        }
        (!claims.is_empty()).then(|| format!("slot {slot} is {}", claims.join(" and ")))
    });
    Some(Vec::from_iter(slots).join("; ")).filter(|text| !text.is_empty()).unwrap_or_else(|| "nothing more".to_owned())
}
