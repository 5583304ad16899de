use hanabi_arena::formats::{self, hle};
use hanabi_arena::game::{CardSet, Clue, Game, IllegalMove, Move, Position, Rules, SplitMix, Variant};
use hanabi_arena::knowledge::{Fact, known};
use hanabi_arena::language::allowed_text;

use crate::drawn::any_variant;
use crate::support::{evaluate, evaluation, position};

fn variant(text: &str) -> Variant {
    text.parse().unwrap_or_else(|cause| panic!("{text}: {cause}"))
}

fn touches(variant: Variant) -> String {
    let clue = |clue: Clue| format!("{}: {}", clue.text(variant), allowed_text(variant, variant.touched_by(clue)));
    Vec::from_iter(variant.clues().map(clue)).join("; ")
}

#[test]
fn every_listed_variant_is_found_by_its_id_its_name_and_its_number() {
    let all = Vec::from_iter(Variant::all());
    assert_eq!(all.iter().filter(|listed| listed.1.is_some()).count(), 2025);
    for (listed, number) in all {
        let site_name = listed.site_name().map(|name| format!(" {} ", name.to_uppercase()));
        for text in [Some(listed.id().to_owned()), site_name, number.map(|it| it.to_string())].into_iter().flatten() {
            assert_eq!(variant(&text), listed, "{text}");
        }
        assert!((0..listed.suits()).all(|suit| listed.parse_suit(&listed.suit_letter(suit).to_string()) == Ok(suit)));
        assert!((0..listed.suits()).all(|suit| listed.parse_suit(listed.suit_name(suit)) == Ok(suit)));
    }
    assert_eq!([variant("Six Suits"), variant("16")], [Variant::SixSuits, Variant::Rainbow5]);
    assert_eq!(variant("Dual-Colour and Rainbow 6").id(), "dual-color-and-rainbow-6");
}

#[test]
fn each_kind_of_suit_and_twist_touches_what_it_should() {
    for (name, expected) in [
        ("Pink & Brown (3 Suits)", "pink: I 12345; brown: N 12345; 1: R 1 or I 12345"),
        ("Null (3 Suits)", "red: R 12345; blue: B 12345; 1: RB 1;"),
        ("Omni (3 Suits)", "blue: BO 12345; 1: RB 1 or O 12345"),
        ("Prism (3 Suits)", "red: R 12345 or I 135; blue: B 12345 or I 24; 1: RBI 1"),
        ("Dual-Color (3 Suits)", "red: TV 12345; yellow: TJ 12345; blue: VJ 12345"),
        ("Ambiguous (4 Suits)", "red: TM 12345; blue: BN 12345; 1:"),
        ("Pink-Ones & Brown (3 Suits)", "brown: N 12345; 2: RB 12;"),
        ("White-Fives & Rainbow (3 Suits)", "red: R 1234 or M 12345;"),
        ("Deceptive-Ones (3 Suits)", "2: R 12 or GB 2; 3: RB 3 or G 13"),
        ("Odds and Evens (3 Suits)", "1: RGB 135; 2: RGB 24"),
        ("Funnels (3 Suits)", "3: RGB 123;"),
        ("Synesthesia (3 Suits)", "blue: RG 3 or B 12345"),
        ("Color Blind (3 Suits)", "blue: nothing; 1: RGB 1"),
    ] {
        assert!(touches(variant(name)).contains(expected), "{name}: {}", touches(variant(name)));
    }
    let sizes = ["Critical Fours (5 Suits)", "Scarce Ones (6 Suits)", "Black & Gray (6 Suits)"];
    assert_eq!(sizes.map(|name| variant(name).deck().len()), [45, 54, 50]);
}

#[test]
fn a_variant_that_cannot_be_played_is_refused_with_the_cause() {
    for (text, cause) in [
        ("Up or Down & Rainbow (6 Suits)", "either direction"),
        ("white reversed 6", "`White Reversed (6 Suits)` is not supported, since this engine lacks a stack"),
        ("2345", "playing and discarding are swapped"),
        ("Duck (5 Suits)", "hide their colour"),
        ("pnk-5", "did you mean `pink-5`?"),
        ("Rainbw (6 Suits)", "did you mean `rainbow-6`?"),
        ("9999", "there is no variant `9999`"),
        ("-3", "there is no variant"),
        ("custom:", "is no name"),
        ("custom:red,red", "listed twice"),
        ("custom:red/4222", "1 to 3 copies"),
        ("custom:aa,bb,cc,dd,ee,ff,gg", "7 suits"),
        ("custom:aa,bb,cc,dd,ee,ff;gg=1", "7 colours"),
        ("custom:red;1=blue", "`blue` is none of its suits"),
        ("custom:red;6=red", "there is no rank 6"),
        ("custom:none,red", "takes a clue away"),
        ("custom:red,blue;warm=red;warm=blue", "`warm` is described twice"),
        ("Rainbow and Black (6 Suits)", "did you mean `black-and-rainbow-6`?"),
        ("Pink & Rainbow (6 Suits)", "did you mean `rainbow-and-pink-6`?"),
        ("pink", "did you mean `pink-5`?"),
        ("custom:red,<b>", "is no name"),
    ] {
        let message = text.parse::<Variant>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn a_described_variant_has_one_id_which_reads_back() {
    let own = variant("Custom: Red, Blue, Pink/11111; 1 = 1 + pink; 5 = none; pink = none; warm = R + I3");
    assert_eq!(own.id(), "custom:red,blue,pink/11111;pink=none;warm=red+pink3;1=pink+1;5=none");
    assert!(touches(own).ends_with("warm: R 12345 or I 3; 1: RB 1 or I 12345; 2: RBI 2; 3: RBI 3; 4: RBI 4"));
    for case in 0..500 {
        let drawn = any_variant(&mut SplitMix::new(1, case));
        assert_eq!(variant(drawn.id()), drawn);
    }
    let moved = variant("custom:red,blue;red=none;red=1");
    assert_eq!((variant(moved.id()), moved.colour_name(0)), (moved, "blue"));
}

#[test]
fn only_a_variants_own_clues_are_legal_and_a_blank_one_needs_no_touch() {
    let check = |name: &str, clue| {
        let game = position(&format!("variant = '{name}'\nhands = ['? ?', 'R1 B2']"));
        game.state().check(Move::Clue { to: 1, clue })
    };
    let pink_ones = variant("pink-ones-3");
    assert_eq!(check("pink-ones-3", Clue::Rank(1)), Err(IllegalMove::RankWithoutClue { variant: pink_ones }));
    assert_eq!(check("pink-ones-3", Clue::Rank(4)), Ok(()));
    assert_eq!(check("color-blind-3", Clue::Colour(1)), Ok(()));
    assert_eq!(check("color-blind-3", Clue::Rank(4)), Err(IllegalMove::EmptyClue));
    assert_eq!(Move::parse("clue b y", variant("dual-color-3")), Ok(Move::Clue { to: 1, clue: Clue::Colour(1) }));
}

fn make(game: &mut Game, action: &str) {
    game.apply(Move::parse(action, game.rules().variant).unwrap()).unwrap();
}

fn reread(game: &Game) -> Position {
    Position::of(position(&formats::position::write(&Position::of(game.state()))).state())
}

/// The end of the mover's HLE vector.
fn last_bits(game: &Game, count: usize) -> Vec<bool> {
    let (bits, mut row) = (hle::observation_bits(game.rules()), Vec::new());
    hle::Encoder::new(game.table()).push(&game.state().view(game.table().to_move()), &mut row);
    hle::unpack(&row, bits).skip(bits - count).collect()
}

#[test]
fn alternating_clues_bar_the_kind_of_the_teams_last_clue() {
    let mut game = position("variant = 'Alternating Clues (3 Suits)'\nhands = ['R1 G2', 'R1 B2']");
    let clues = |game: &Game| {
        let (view, variant) = (game.state().view(game.table().to_move()), game.rules().variant);
        assert_eq!(hle::legal_actions(&view).count(), view.legal_moves().len());
        Vec::from_iter(view.legal_moves().iter().map(|it| it.text(variant)).filter(|it| it.starts_with("clue")))
    };
    assert_eq!((clues(&game).len(), last_bits(&game, 2)), (4, vec![false, false]));
    make(&mut game, "clue b red");
    assert_eq!(game.state().check(Move::Clue { to: 0, clue: Clue::Colour(0) }), Err(IllegalMove::RepeatedClueKind));
    make(&mut game, "play 1");
    assert_eq!((clues(&game), last_bits(&game, 2)), (vec!["clue b 2".to_owned()], vec![true, false]));
    assert_eq!(reread(&game), Position::of(game.state()));
}

#[test]
fn clue_starved_returns_halves_and_a_clue_needs_two() {
    let start = |tokens| {
        position(&format!("variant = '52'\nclue_tokens = {tokens}\nstacks = 'R4'\nhands = ['G1 G2', 'R5 B2']"))
    };
    let tokens = |game: &Game| (game.table().clue_tokens(), game.table().has_half_token(), last_bits(game, 1)[0]);
    let mut game = start("0");
    make(&mut game, "discard 1");
    assert_eq!((tokens(&game), reread(&game)), ((0, true, true), Position::of(game.state())));
    assert_eq!(game.state().check(Move::Clue { to: 0, clue: Clue::Rank(2) }), Err(IllegalMove::HalfAToken));
    make(&mut game, "play 1");
    assert_eq!(tokens(&game), (1, false, false));
    let mut game = start("7.5");
    make(&mut game, "discard 1");
    assert!(!game.table().may_discard());
    make(&mut game, "play 1");
    assert_eq!(tokens(&game), (8, false, false));
}

#[test]
fn a_position_has_half_tokens_and_a_last_clue_only_where_its_variant_does() {
    for (lines, cause) in [
        ("clue_tokens = 3.5", "standard has no half tokens"),
        ("variant = '52'\nclue_tokens = 8.5", "from 0 to 8"),
        ("variant = '52'\nclue_tokens = 3.25", "`3.25` is not a small whole number"),
        ("last_clue = 'rank'", "clues do not alternate in standard"),
        ("variant = '284'\nlast_clue = 'red'", "`red` is no kind of clue"),
    ] {
        let message = formats::read(&format!("{lines}\nhands = ['?', 'R1']")).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn after_a_pink_clue_knowledge_is_no_product_of_suits_and_ranks() {
    let game = position("variant = 'pink-3'\nstacks = 'R1 B1 I5'\nhands = ['?=RB:1=I:*! ?', 'R2 B2']");
    let (view, pink) = (game.state().view(0), variant("pink-3"));
    assert_eq!(view.possible(view.own_hand()[0]), pink.touched_by(Clue::Rank(1)));
    assert_ne!(pink.touched_by(Clue::Rank(1)), CardSet::of_rank(1) & pink.cards());
    let reason = known(&view, 0, Fact::Trash).unwrap().text.to_string();
    assert_eq!(reason, "Clues show that slot 1 is a red or blue 1, or pink, so it is trash.");
}

#[test]
fn every_agent_finishes_a_game_in_any_variant() {
    let agents =
        "epistemic h-group hat rules generated piers iggi outer internal van-den-bergh flawed modal random cheat";
    let awkward = [
        "totally-blind-3",
        "null-ones-and-null-3",
        "custom:red,blue;red=none;blue=none;1=none;2=none;3=none",
        "alternating-clues-and-null-3",
        "alternating-clues-3",
        "clue-starved-5",
    ];
    let drawn = (0..60).map(|case| any_variant(&mut SplitMix::new(2, case)));
    for (case, variant) in awkward.map(variant).into_iter().chain(drawn).enumerate() {
        let rules = Rules::new(variant, 2 + case as u8 % 4);
        for agent in agents.split(' ').filter(|_| rules.validate().is_ok()) {
            assert_eq!(evaluate(rules, &[agent], 3).games, 3, "{agent} in {variant}");
        }
    }
}

#[test]
fn an_agent_goes_by_what_a_variant_is_and_not_by_its_name() {
    let rainbow =
        "custom:red,yellow,green,blue,rainbow;rainbow=none;red=red+m;yellow=yellow+m;green=green+m;blue=blue+m";
    for (named, described) in [("standard", "custom:red,yellow,green,white,blue"), ("rainbow-5", rainbow)] {
        for (agent, players) in [("epistemic", 2), ("epistemic:partner=epistemic", 3), ("h-group", 3), ("outer", 2)] {
            let moves = |name, deal| {
                let game = evaluation(Rules::new(variant(name), players), &[agent]).record(deal).unwrap();
                Vec::from_iter(game.events().iter().map(|event| event.action))
            };
            (0..3).for_each(|deal| assert_eq!(moves(named, deal), moves(described, deal), "{agent} in {named}"));
        }
    }
}

#[test]
fn hat_keeps_its_code_only_where_each_class_of_clue_exists() {
    let is_epistemic = |name| {
        let results = |agent| evaluation(Rules::new(variant(name), 4), &[agent]).results(0..4, &|_| {}).unwrap();
        results("hat") == results("epistemic")
    };
    assert_eq!(["black-and-rainbow-6", "4-suits", "brown-5", "white-6"].map(is_epistemic), [false, false, true, true]);
    assert_eq!(["clue-starved-5", "alternating-clues-3"].map(is_epistemic), [false, true]);
}

#[test]
fn a_card_in_a_position_counts_as_touched_if_one_clue_touches_all_that_it_may_be() {
    for (name, card, is_touched) in [
        ("pink-5", "?=RYGB:2=I:*", true),
        ("ambiguous-6", "?=TM:*", true),
        ("odds-and-evens-5", "?=*:24", true),
        ("odds-and-evens-5", "?=*:24~", false),
        ("null-5", "?=U:*", false),
        ("rainbow-5", "?=RM:*", true),
        ("rainbow-5", "?=RM:*~", false),
        ("rainbow-5", "?=RY:*", false),
        ("standard", "?=RY:*", false),
        ("very-small", "?=R:12", false),
    ] {
        let game = position(&format!("variant = '{name}'\nhands = ['{card}', '?']"));
        assert_eq!(game.table().is_touched(game.table().hand(0)[0]), is_touched, "{name} {card}");
    }
}

#[test]
fn a_suit_of_two_words_can_be_named_in_positions_and_formulas() {
    let game = position("variant = 'dark-pink-6'\nhands = ['? ?', 'dark pink 5, dark-pink3']");
    let formula = "is(b,1,dark-pink5) & colour(b,2,Dark-Pink)->!is(b,2,I3)";
    let holds = |text| hanabi_arena::agent::ask(&game, Some(0), text, &Default::default()).unwrap().value.to_string();
    assert_eq!([holds("is(b,1,dark-pink5)"), holds(formula)].map(|it| it.starts_with("true")), [true, false]);
}
