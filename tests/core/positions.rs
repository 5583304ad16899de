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
fn every_usual_encoding_gives_the_same_text() {
    let windows = CLEAN.replace('\n', "\r\n");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for text in [windows.clone(), format!("\u{feff}{windows}")] {
        for bytes in [text.clone().into_bytes(), utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes)] {
            assert_eq!(decode(&bytes).unwrap(), CLEAN);
        }
    }
    assert!(decode(b"PK\x03\x04\0\0").unwrap_err().to_string().contains("not text"));
}

#[test]
fn one_colour_or_rank_counts_as_touched_unless_marked() {
    let game = position("hands = ['R1=R:* R2=RB:12 R3=*:3~ R4', 'B1']");
    let touched: Vec<bool> = game.table().hand(0).iter().map(|&id| game.table().is_touched(id)).collect();
    assert_eq!(touched, [true, false, false, false]);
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
