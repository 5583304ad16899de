use hanabi_arena::{
    arena::tournament::{BotCommand, BotSource, Roster},
    formats::decode,
};

const CLEAN: &str = "format = \"cross-play\"\nmove_seconds = 2\n[[bot]]\nagent = \"modal\"\n[[bot]]\nname = \"x\"\ncommand = \"a 'b c'\"\n";

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let clean = Roster::parse(CLEAN).unwrap();
    let typed = "FORMAT = ' Cross Play '\r\nMove-Seconds = '2'\r\n[[Bots]]\r\nAgent = 'MODAL'\r\n[[Bots]]\r\nName = 'x '\r\nCommand = ['a', 'b c']";
    let utf16: Vec<u8> = format!("\u{feff}{typed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Roster::parse(&decode(&utf16).unwrap()).unwrap(), clean);
    assert_eq!(Roster::parse(&format!("\u{feff}{typed}")).unwrap(), clean);
    assert_eq!(Roster::parse(&clean.to_toml()).unwrap(), clean);
}

#[test]
fn a_bad_roster_is_told_the_place_and_the_cause() {
    let cases = [
        ("playrs = 3", "there is no key `playrs`; did you mean `players`?"),
        ("players = 7", "`players` is wrong: `7` is not a whole number from 2 to 6"),
        ("move_seconds = nan", "`move_seconds` is wrong"),
        ("format = 'crosplay'", "did you mean `cross-play`?"),
        ("format = 'versus'", "needs exactly two bots"),
        ("format = 'pool'", "needs a bot with `partner = true`"),
        ("pool = 'standard-2'", "there is no pool `standard-2`; there is standard-1"),
        ("pool = 'standard-1'\nformat = 'self-play'", "`pool` gives partners"),
        ("scores_to_beat = [1, 2]", "`scores_to_beat` has 2 scores"),
        ("margin = 1", "`margin` is for the sequential test"),
        ("mode = 'untrusted'\nseed = 1", "`seed` is short enough"),
        ("deals = 1\nDeals = 2", "`deals` is given twice"),
        ("first_deal = 4294967295", "`deals` leads to game"),
        ("[[bot]]\nname = 'A'", "bot 2: an earlier bot is called `a`"),
        ("[[bot]]\nname = \"\\u001b[2J\"", "bot 1: `name` is wrong: it holds a control character"),
        ("[[bot]]\nagent = 'cheat'", "sees its own hand"),
        ("[[bot]]\ncommand = 'x'", "bot 1: `name` is missing"),
        ("[[bot]]\nname = 'b'\ndeals = 5", "move it above the first [[bot]]"),
        ("deals = ", "line 1 is not valid TOML"),
    ];
    for (line, expected) in cases {
        let message = Roster::parse(&format!("{line}\n[[bot]]\nname = 'a'")).unwrap_err().to_string();
        assert!(message.contains(expected), "{line}: {message}");
    }
    assert!(Roster::parse("").unwrap_err().to_string().contains("[[bot]]"));
}

#[test]
fn a_command_keeps_the_backslashes_of_windows_paths() {
    for (line, words) in [
        (r"C:\bots\mine.exe --net ..\nets\_a.bin", &[r"C:\bots\mine.exe", "--net", r"..\nets\_a.bin"][..]),
        (r#""C:\Program Files\py.exe" \\share\bot.py"#, &[r"C:\Program Files\py.exe", r"\\share\bot.py"]),
        (r#"my\ bot \"a\" b\\c"#, &["my bot", "\"a\"", r"b\c"]),
    ] {
        let roster = Roster::parse(&format!("[[bot]]\nname = 'a'\ncommand = '{line}'")).unwrap();
        let command = BotCommand { words: words.iter().map(|&word| word.into()).collect(), ..Default::default() };
        assert_eq!(roster.bots[0].source, BotSource::Command(command));
        assert_eq!(Roster::parse(&roster.to_toml()).unwrap(), roster);
    }
}

#[test]
fn a_letter_lost_to_windows_1252_is_refused_only_where_it_matters() {
    let check = |text: &str| {
        let bytes = Vec::from_iter(text.chars().map(|letter| letter as u8));
        Roster::parse(&decode(&bytes).unwrap()).unwrap().check_new().map_err(|cause| cause.to_string())
    };
    assert_eq!(check("# \u{e9}\nname = '\u{e9}'\nbot = [{name = 'Zo\u{eb}', command = 'x'}]"), Ok(()));
    for (text, key) in [
        ("seed = '\u{e9}'\nbot = [{name = 'x'}]", "`seed`"),
        ("bot = [{name = 'Zo\u{eb}'}]", "`name`"),
        ("bot = [{name = 'x', command = 'sh \u{e9}.sh'}]", "`command`"),
    ] {
        let message = check(text).unwrap_err();
        assert!(message.contains(key) && message.contains("UTF-8"), "{message}");
    }
}

#[test]
fn the_pools_name_stands_for_the_partners_of_an_assessment() {
    let roster = Roster::parse("pool = 'Standard-1'\nbot = [{agent = 'piers'}]").unwrap();
    let assessment = Roster::assessment("any", BotSource::Remote).unwrap();
    assert!(roster.bots[1..].iter().map(|bot| &bot.source).eq(assessment.bots[1..13].iter().map(|bot| &bot.source)));
    assert_eq!((roster.lineups().len(), &*roster.bots[0].name, &*roster.bots[4].name), (12, "piers", "piers (pool)"));
    assert_eq!(Roster::parse(&roster.to_toml()).unwrap(), roster);
}
