use hanabi_arena::{
    game::{Rules, Seed, SplitMix},
    wire::pb,
};
use tonic::Code;

use crate::harness::*;

/// All that `token` can get from the server at this moment, apart from the game's id and age.
async fn received(table: &Table, token: &str) -> String {
    let seen = table.try_observe(token, false).await.unwrap();
    let mut all = format!("{seen:?}");
    let mut stream = table.watch(token, 0).await;
    for _ in &seen.events {
        let mut reply = stream.message().await.unwrap().unwrap();
        if let Some(game) = &mut reply.game {
            game.create_time = None;
        }
        all += &format!("{reply:?}");
    }
    let brief = |status: tonic::Status| (status.code(), status.message().to_owned());
    for turn in [0, 1, 2] {
        let situation = pb::Situation { turn, ..table.situation(token) };
        all += &format!("{:?}", recommend(&table.client, situation).await.map_err(brief));
    }
    for formula in ["playable(a,1)", "K[b] rank(b,1,1)", "P[a] critical(a,2)", "P[b] playable(b,2)"] {
        all += &format!("{:?}", ask(&table.client, table.situation(token), formula, None).await.map_err(brief));
    }
    all += &format!("{:?}", table.replay(token).await.map_err(brief));
    all.replace(&table.id, "")
}

#[tokio::test]
async fn nothing_that_a_seat_receives_depends_on_what_it_cannot_see() {
    let server = Server::start().await;
    for case in 0..16 {
        let mut random = SplitMix::new(1, case);
        let mut variants = std::iter::repeat_with(|| crate::drawn::any_variant(&mut random));
        let variant = variants.find(|variant| variant.deck().len() >= 40).unwrap();
        let mut rules = Rules::new(variant, 2 + random.below(5) as u8);
        rules.lives = 30;
        let create = |deck: Vec<pb::Identity>| {
            let cards = Some(pb::create_game_request::Cards::Deck(pb::Deck { cards: deck, ..Default::default() }));
            server.create(pb::CreateGameRequest { rules: Some(rules.into()), cards, ..game(&[], "agents") })
        };
        let deal = Seed::new("secrecy").deal(rules, case).unwrap();
        let mut deck: Vec<pb::Identity> = deal.deck().iter().map(|&card| card.into()).collect();
        let (real, players) = (create(deck.clone()).await, usize::from(rules.players));
        let mut moves = Vec::new();
        for turn in 0..random.below(20) {
            let legal = real.observe(turn % players).await.legal_moves;
            moves.push(legal[random.below(legal.len())]);
            real.act(turn % players, turn as u32 + 1, moves[turn], false).await.unwrap();
        }

        // Another world: the seat's cards change as far as their clues allow, and so does the deck.
        let seat = (moves.len() + case as usize % 2) % players;
        let seen = real.observe(seat).await;
        let drawn = deck.len() - seen.deck_size() as usize;
        let original = deck.clone();
        random.shuffle(&mut deck[drawn..]);
        for card in &seen.hands[seat].cards {
            let fits = |&id: &usize| {
                deck[id] != deck[card.id() as usize]
                    && card.possible_identities >> (5 * deck[id].suit() + deck[id].rank - 1) & 1 != 0
            };
            if let Some(other) = (drawn..deck.len()).find(fits) {
                deck.swap(card.id() as usize, other);
            }
        }
        assert_ne!(deck[..drawn], original[..drawn], "case {case}: {:?}", seen.hands[seat]);
        let other = create(deck).await;
        for (turn, &action) in moves.iter().enumerate() {
            other.act(turn % players, turn as u32 + 1, action, false).await.unwrap();
        }
        assert_eq!(received(&real, &real.tokens[seat]).await, received(&other, &other.tokens[seat]).await);
        assert_eq!(received(&real, "").await, received(&other, "").await);
        let partner = (seat + 1) % players;
        assert_ne!(real.observe(partner).await.hands, other.observe(partner).await.hands);
    }
}

#[tokio::test]
async fn a_secret_deck_and_seed_are_revealed_only_at_the_end() {
    let server = Server::start().await;
    let table = server.create(game(&["", ""], "")).await;
    for token in ["", &table.tokens[0], &table.host] {
        assert_refused(table.replay(token).await, Code::PermissionDenied, "CARDS_HIDDEN");
        assert_refused(server.try_create(fork(&table, token, 1)).await, Code::PermissionDenied, "CARDS_HIDDEN");
    }
    table.abandon(&table.host).await.unwrap();
    let replay = table.replay("").await.unwrap();
    assert_eq!(replay.seed.len(), 64);
    let again = server.create(game(&["", ""], &replay.seed)).await;
    assert_eq!(again.replay(&again.host).await.unwrap().deck, replay.deck);

    again.abandon(&again.host).await.unwrap();
    assert_eq!(again.replay(&again.tokens[0]).await.unwrap().seed, "", "a supplied seed may fix other games");
}
