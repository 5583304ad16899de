use hanabi_arena::{
    formats,
    game::{Clue, End, Game, Move, SplitMix, Variant},
};
use serde_json::{Value, json};

use crate::support::{json_lines, played_by, run, to_text};

const DIGITS: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A game as the site shares it, with targets that count from digit `first_target`.
pub fn link(game: &Game, first_target: usize, seed: &str) -> String {
    let digit = |value: usize| char::from(DIGITS[value]);
    let deck: String = game.deck().iter().map(|card| digit(card.unwrap().index())).collect();
    let pair = |event: &hanabi_arena::game::Event| {
        let (code, target) = match event.action {
            Move::Clue { to, clue: Clue::Colour(colour) } => (4 * (colour + 1) + 2, to),
            Move::Clue { to, clue: Clue::Rank(rank) } => (4 * (rank + 1) + 3, to),
            action => (matches!(action, Move::Discard(_)).into(), event.revealed().unwrap().0),
        };
        [digit(code.into()), digit(usize::from(target) + first_target)]
    };
    let text =
        format!("{}15{deck},03{},0", game.table().players(), String::from_iter(game.events().iter().flat_map(pair)));
    let lines: Vec<_> = text.as_bytes().chunks(20).map(String::from_utf8_lossy).collect();
    format!("https://hanab.live/shared-replay-json/{}{seed}", lines.join("-"))
}

#[test]
fn share_links_of_every_age_give_their_game() {
    for players in 2..=6 {
        let game = played_by("epistemic", players, 0);
        for link in [link(&game, 0, ""), link(&game, 0, ",p2v0s1"), link(&game, 1, ","), link(&game, 1, ",a-seed")] {
            let bare = link.rsplit('/').next().unwrap().to_owned();
            let shortcut = format!("[InternetShortcut]\nURL={link}\n");
            for text in [format!(" <{link}#12>\n"), link.replace('-', "-\n"), link.replace(',', "%2C"), bare, shortcut]
            {
                let read = formats::read(&text).expect(&text).game;
                assert_eq!((read.deck(), read.events()), (game.deck(), game.events()));
            }
        }
    }
}

#[test]
fn a_link_is_decoded_digit_by_digit() {
    // Black (5 Suits): a clues 1s to b, b plays card 5, and the game is terminated.
    let game = formats::read("215abcdefghiju,04ncag3b,21,").unwrap().game;
    assert_eq!(game.rules().variant, Variant::Black5);
    assert_eq!(game.deck()[10].map(|card| Variant::Black5.card_code(card)).unwrap(), "K1");
    let moves: Vec<_> = game.events().iter().map(|event| event.text(Variant::Black5)).collect();
    assert_eq!(moves[1..], ["b plays the yellow 1"]);
    assert_eq!(game.end(), Some(End::Terminated));
}

#[test]
fn a_link_stands_in_for_a_file_and_a_bad_one_is_refused_by_cause() {
    let game = played_by("epistemic", 2, 0);
    let whole = link(&game, 0, "");
    assert_eq!(json_lines(&run(&["replay", "--json", &whole], ""))[0]["turns"], game.events().len());
    for (text, cause) in [
        (whole[..whole.len() - 9].to_owned(), "cut short"),
        (format!("{whole}24"), "`Up or Down (5 Suits)` is not supported"),
        (format!("{whole}\n{whole}"), "holds 2 games"),
        ("https://hanab.live/replay/2906".to_owned(), "/export/"),
        ("215,00,0,p2v0s1".to_owned(), "no deck"),
    ] {
        let message = formats::read(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let mut random = SplitMix::new(5, 0);
    let refused = (0..3000).filter(|_| {
        let mut chars: Vec<char> = whole.chars().collect();
        let place = random.below(chars.len());
        chars[place] = ['0', '9', 'Z', 'a', ',', '-', 'é', '\n'][random.below(8)];
        formats::read(&String::from_iter(chars)).is_err()
    });
    assert!(refused.count() > 2000);
}

#[test]
fn a_file_may_hold_many_games_where_a_command_takes_many() {
    let games = [0, 1].map(|deal| to_text(&played_by("modal", 2, deal)));
    for text in [games.join("\n"), format!("[\n{},\n]", games.join(","))] {
        let lines = json_lines(&run(&["replay", "-", "--json"], &text));
        assert_eq!(Vec::from_iter(lines.iter().map(|line| line["game"].as_u64().unwrap())), [0, 1]);
        assert_eq!(json_lines(&run(&["encode", "-"], &text)).last().unwrap()["game"], 1);
        assert!(formats::read(&text).unwrap_err().to_string().contains("holds 2 games"));
    }
    let spoilt = format!("{}\n{{}}\n{}", games[0], games[1]);
    let [Ok(_), Err(refusal), Ok(_)] = &Vec::from_iter(formats::read_all(&spoilt).unwrap())[..] else { panic!() };
    assert!(refusal.to_string().starts_with("game 1: "));
}

#[test]
fn slips_in_a_typed_game_are_forgiven_or_pointed_out() {
    let typed = r#"{"players": ["a,]", "b\",}",], "deck": [{"rank": 1},], "actions": [], "options": {},}"#;
    let record = formats::read(typed).unwrap();
    assert_eq!(record.names, ["a,]", "b\",}"]);
    assert_eq!(record.game.deck()[0], Variant::NoVariant.card(0, 1));
    let message = formats::read(&typed.replace("options", "optoins")).unwrap_err().to_string();
    assert!(message.contains("did you mean `options`?"), "{message}");
}

#[test]
fn our_own_rules_are_laid_over_the_sites_options_and_an_unknown_one_is_refused() {
    let read = |rules: &str| {
        let rest = r#""players": ["a", "b"], "deck": [], "actions": [], "options": {"emptyClues": true}"#;
        formats::read(&format!(r#"{{{rest}, "hanabiArena": {{"rules": {{{rules}}}}}}}"#))
    };
    let rules = *read(r#""Discard_At_Max": true"#).unwrap().game.rules();
    assert!(rules.discard_at_max && rules.empty_clues && rules.variant == Variant::NoVariant);
    assert_eq!(read(r#""variant": "small""#).unwrap().game.rules().lives, 1);
    assert!(read(r#""keep_scor": true"#).unwrap_err().to_string().contains("did you mean `keep_score`?"));
}

#[test]
fn text_copied_from_a_chat_or_a_page_reads_like_a_clean_file() {
    let position = "stacks = \"R4\"\nhands = ['? ?', 'R1 R2']";
    for clean in [position, &to_text(&played_by("modal", 2, 0))] {
        assert_eq!(formats::read(&format!("```text\r\n{clean}\r\n```\r\n")), Ok(formats::read(clean).unwrap()));
    }
    let pasted = position.replace("= \"R4\"", "=\u{a0}“R4”");
    assert_eq!(formats::read(&pasted), Ok(formats::read(position).unwrap()));
}

#[test]
fn each_link_of_a_file_is_a_game_and_one_may_be_chosen() {
    let games = [0, 1].map(|deal| played_by("piers", 2, deal));
    let text = format!("{}\nhttps://hanab.live/replay/1\r\n\n{}", link(&games[0], 0, ""), link(&games[1], 0, ""));
    let [Ok(_), Err(refusal), Ok(last)] = &Vec::from_iter(formats::read_all(&text).unwrap())[..] else { panic!() };
    assert!(refusal.to_string().starts_with("game 1: ") && last.game.events() == games[1].events());
    let advise = |game: &[&str]| run(&[&["advise", "-", "--turn=3", "--agent=piers", "--json"], game].concat(), &text);
    assert_eq!(json_lines(&advise(&["--game=2"]))[0]["turn"], 3);
    assert!(String::from_utf8_lossy(&advise(&[]).stderr).contains("games 0 to 2; choose one with --game"));
}

#[test]
fn the_tensors_of_the_coordination_challenge_are_games() {
    use safetensors::{Dtype, tensor::TensorView};
    let (games, turns) = ([0, 1].map(|deal| played_by("piers", 3, deal)), 90);
    let decks = games.iter().flat_map(Game::deck).flatten().flat_map(|card| [card.suit() as u8, card.rank() as u8 - 1]);
    let (decks, mut actions) = (Vec::from_iter(decks), vec![30; 2 * turns * 3]);
    for (number, game) in games.iter().enumerate() {
        for (turn, event) in game.events().iter().enumerate() {
            let action = formats::hle::action_number(game.rules(), event.seat, event.action);
            actions[(number * turns + turn) * 3 + event.seat] = action as u8;
        }
    }
    let lengths = Vec::from_iter(games.iter().flat_map(|game| (game.events().len() as i32).to_le_bytes()));
    let read = |actions: &[u8], name: &str| {
        let tensors = [
            (name, TensorView::new(Dtype::I8, vec![2, 50, 2], &decks).unwrap()),
            ("actions", TensorView::new(Dtype::U8, vec![2, turns, 3], actions).unwrap()),
            ("num_actions", TensorView::new(Dtype::I32, vec![2], &lengths).unwrap()),
        ];
        formats::read_bytes(&safetensors::serialize(tensors, None).unwrap()).map(Vec::from_iter)
    };
    assert!(read(&actions, "decks").unwrap().into_iter().map(|record| record.unwrap().game).eq(games));
    assert!(read(&actions, "weights").unwrap_err().to_string().contains("no tensor `decks`"));
    actions[0] = 30;
    let [Err(refusal), Ok(_)] = &read(&actions, "decks").unwrap()[..] else { panic!() };
    assert_eq!(refusal.to_string(), "game 0: move 1 is 30, which is no action");
}

#[test]
fn a_safetensors_header_that_lies_is_refused_by_cause() {
    let tensor =
        |shape: &[u64], start: u64, end: u64| json!({"dtype": "U8", "shape": shape, "data_offsets": [start, end]});
    let refusal = |header: Value| {
        let header = header.to_string();
        let bytes = [&(header.len() as u64).to_le_bytes(), header.as_bytes()].concat();
        formats::read_bytes(&bytes).err().unwrap().to_string()
    };
    for (actions, cause) in [
        (tensor(&[0, 1 << 63, 2], 0, 0), "up to 1000 turns"),
        (tensor(&[0, 1 << 62, 4], 0, 0), "up to 1000 turns"),
        (tensor(&[0; 5000], 0, 0), "up to 1000 turns"),
        (tensor(&[0, 90, 2], 0, 0), "holds no game"),
        (tensor(&[2, 1 << 63, 2], 0, 0), "damaged"),
        (tensor(&[1, 90, 2], 0, 180), "promises 180 bytes of data, but it has 0"),
        (tensor(&[0; 50_000], 0, 0), "the limit is 65536"),
    ] {
        let message =
            refusal(json!({"decks": tensor(&[0, 50, 2], 0, 0), "num_actions": tensor(&[0], 0, 0), "actions": actions}));
        assert!(message.contains(cause) && message.len() < 300, "{message}");
    }
    let size = u64::MAX / 8;
    let overflowing = (0..8).map(|index| (index.to_string(), tensor(&[size], index * size, (index + 1) * size)));
    assert!(refusal(overflowing.collect()).contains("but it has 0"));
    assert!(formats::read_bytes(b"\x40\0\0\0\0\0\0\0{}").err().unwrap().to_string().contains("ends within its header"));
}

#[test]
fn input_past_what_any_game_needs_is_refused_before_it_is_read() {
    let game = |rest: &str| format!(r#"{{"deck": [], "actions": [], {rest}}}"#);
    let notes = |notes: &str| game(&format!(r#""players": ["a", "b"], "notes": [{notes}]"#));
    for (text, cause) in [
        (format!("215{},00,0", "a".repeat(1000)), "over 1000 digits"),
        (format!("215abcde,03{},0,seed", "aa".repeat(500)), "over 1000 digits"),
        (notes(&"0,".repeat(20_000)), "over 20000 JSON values"),
        (game(&format!(r#""players": ["a", "{}"]"#, "b".repeat(257))), "`players[1]`: the name has 257 characters"),
        (game(&format!(r#""players": ["a", "b"], "variant": "custom:red{}""#, ";".repeat(8192))), "over 8192 bytes"),
        (format!("hands = ['{}', 'R1']", "? ".repeat(40_000)), "over 65536 bytes"),
        (format!("hands = [{}]", "{},".repeat(20_000)), "20000 lists and tables"),
        ("{}".repeat(50_000), "holds 50000 games"),
        ("111,\n".repeat(50_000), "holds 50000 games"),
    ] {
        let message = formats::read(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(formats::read(&notes(&format!("\"{}\"", "r1,".repeat(30_000)))), Ok(formats::read(&notes("")).unwrap()));
    let long_list = format!("decks = [{}]", "1,".repeat(250_000));
    assert!(formats::toml_file::parse(&long_list).unwrap_err().to_string().contains("over 500000 words"));
}
