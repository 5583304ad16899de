use hanabi_arena::formats::decode;

use crate::support::{position, refusal};

const CLEAN: &str = "stacks = \"R4 G2\"\ndiscards = \"R1 B3\"\nclue_tokens = 3\nto_move = \"b\"\nhands = [\"?=RB:5 ?=R:* ?\", \"B1 Y1=*:1 Y4\"]\n";

#[test]
fn a_typed_position_reads_like_a_clean_one() {
    let typed = "Stacks = ' red 4,green2, w0 '\nDISCARDS = ['r1', 'Blue 3']\nclue-tokens = '3'\nTo_Move = ' B'\n\
                 hands = ['? = red,blue : 5, ?=red:*, ?', ['b1', 'yellow 1=*:1', 'y4']]";
    assert_eq!(position(typed), position(CLEAN));
}

#[test]
fn text_is_utf8_unless_a_bom_names_another_encoding() {
    let windows = CLEAN.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let saved = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into_bytes()];
    for bytes in saved.iter().map(Vec::as_slice).chain([windows.as_bytes()]) {
        assert_eq!(decode(bytes).unwrap(), CLEAN);
    }
    for bytes in [&b"PK\x03\x04\0\0"[..], &utf16(CLEAN, u16::to_le_bytes)] {
        assert!(decode(bytes).unwrap_err().to_string().contains("not text, or is UTF-16 with no BOM"));
    }
}

#[test]
fn a_letter_that_is_not_utf8_is_replaced_and_is_named_where_it_matters() {
    let commented = decode(&[b"# Zo\xeb's turn\n", CLEAN.as_bytes()].concat()).unwrap();
    assert!(commented.starts_with("# Zo\u{fffd}'s turn\n"));
    assert_eq!(position(&commented), position(CLEAN));
    for bytes in [&b"hands = [\x93R1\x94, 'B1']"[..], b"hands = ['R1\xa0R2', 'B1']"] {
        assert!(refusal(&decode(bytes).unwrap()).contains("save its file as UTF-8"));
    }
}

#[test]
fn one_colour_or_rank_counts_as_touched_unless_marked() {
    let game = position("hands = ['R1=R:* R2=RB:12 R3=*:3~ R4', 'B1']");
    let touched: Vec<bool> = game.table().hand(0).iter().map(|&id| game.table().is_touched(id)).collect();
    assert_eq!(touched, [true, false, false, false]);
}

#[test]
fn an_error_quotes_the_files_own_text() {
    for (hand, quoted) in [
        ("B1 Y1=1 Y4 G1 G4", "slot 2: `Y1=1`"),
        ("?=R ? ?", "slot 1: `?=R`"),
        ("B1 Y1=Y: Y4", "slot 2: `Y1=Y:`"),
        ("B1 Y1 = red, blue G4", "slot 2: `Y1 = red, blue`"),
        ("dark  pink 5", "`dark  pink`"),
        ("B1 red 7", "slot 2: `red 7`"),
        ("Y1 = red, bleu : 1", "`bleu`"),
        ("Y1 = Y : 17", "`17`"),
    ] {
        let message = refusal(&format!("hands = ['? ?', '{hand}']"));
        assert!(message.contains(quoted), "{message}");
    }
    assert_eq!(position("hands = ['red, 5 G1 = * : 1 ~', 'B1']"), position("hands = ['R5 G1=*:1~', 'B1']"));
}

#[test]
fn a_bad_position_gets_a_message_that_names_the_place() {
    for (text, named) in [
        ("stacks = 'R5'\nhands = ['R5', 'B1']", "2 copies of the red 5"),
        ("hands = ['B1', 'B2 G5=RB:5']", "slot 2 of seat b is the green 5"),
        ("hands = ['?=RB:5 ?=RB:5', 'B5']", "no card is left for slot 2 of seat a"),
        ("hands = ['B1', 'X1']", "seat b, slot 1: `X` is no suit"),
        ("stakcs = 'R1'\nhands = ['B1', 'B2']", "did you mean `stacks`?"),
        ("clue_tokens = 9\nhands = ['B1', 'B2']", "clue_tokens is 9"),
        ("to_move = 'c'\nhands = ['B1', 'B2']", "the seat to move"),
        ("stacks = 'R1'\nhands = ['B1', 'B2", "line 2"),
        ("hands = ['B1']", "2 to 6 hands"),
        (" ", "empty"),
    ] {
        assert!(refusal(text).contains(named), "{}", refusal(text));
    }
}
