use std::time::Duration;

use hanabi_arena::{
    agent::{AgentSpec, catch_up},
    arena::tournament::{BotSource, Roster},
    client::Client,
    formats::hle,
    game::{Game, Rules, Seed, SplitMix, State, Variant},
    request::ServiceLimits,
    wire::pb::{self, env_service_client::EnvServiceClient},
};
use tonic::Status;

use crate::{
    hle::vector,
    support::{refusal, serve},
};

fn request(seats: &[&str], games: u32) -> pb::CreateEnvRequest {
    let seats = seats.iter().map(|&agent| pb::Player { agent: agent.into(), ..Default::default() }).collect();
    pb::CreateEnvRequest { seats, games, seed: "env".into(), ..Default::default() }
}

async fn create(client: &Client, request: pb::CreateEnvRequest) -> Result<pb::CreateEnvResponse, Status> {
    Ok(EnvServiceClient::new(client.channel()).create_env(request).await?.into_inner())
}

async fn step(client: &Client, env_id: &str, step: u64, actions: &[u8]) -> Result<pb::EnvBatch, Status> {
    let request = pb::StepRequest { env_id: env_id.into(), step, actions: actions.into(), ..Default::default() };
    Ok(EnvServiceClient::new(client.channel()).step(request).await?.into_inner().batch.unwrap())
}

/// One of an environment's games, played the plain way.
struct Model {
    seats: &'static [&'static str],
    deal: u64,
    game: Game,
}

impl Model {
    fn new(seats: &'static [&'static str], deal: u64) -> Model {
        let rules = Rules::new(Variant::Standard, seats.len() as u8);
        let game = Game::new(State::from_deal(&Seed::new("env").deal(rules, deal).unwrap()));
        let mut model = Model { seats, deal, game };
        model.let_partners_move();
        model
    }

    fn let_partners_move(&mut self) {
        while self.game.end().is_none() && !self.seats[self.game.table().to_move()].is_empty() {
            let (seat, deal) = (self.game.table().to_move(), Seed::new("env").deal(*self.game.rules(), self.deal));
            let mut agent = self.seats[seat].parse::<AgentSpec>().unwrap().build().unwrap();
            catch_up(agent.as_mut(), &self.game, seat, deal.unwrap().agent_seed(seat));
            self.game.apply(agent.act(&self.game.state().view(seat))).unwrap();
        }
    }

    fn rows(&self, all_seats: bool) -> Vec<u8> {
        let (players, mover) = (self.seats.len(), self.game.table().to_move());
        let order = (0..players).map(|steps| if all_seats { steps } else { (mover + steps) % players });
        let own = order.filter(|&seat| self.seats[seat].is_empty()).take(if all_seats { players } else { 1 });
        own.flat_map(|seat| vector(&self.game, seat)).collect()
    }
}

#[tokio::test]
async fn an_environment_plays_the_numbered_deals_and_its_rewards_add_up_to_the_scores() {
    const GAMES: usize = 5;
    let (client, _) = serve(ServiceLimits::default()).await;
    for (seats, all_seats) in [(&["", ""][..], false), (&["epistemic", ""], false), (&["", "random", ""], true)] {
        let env = create(&client, pb::CreateEnvRequest { all_seats, ..request(seats, GAMES as u32) }).await.unwrap();
        let mut models: Vec<_> = (0..GAMES as u64).map(|deal| Model::new(seats, deal)).collect();
        let (mut batch, mut random, mut returns) = (env.batch.unwrap(), SplitMix::new(3, 0), [0; GAMES]);
        let (mut finished, mut losses) = (0, 0);
        for _ in 0..60 {
            assert_eq!(batch.observations, Vec::from_iter(models.iter().flat_map(|model| model.rows(all_seats))));
            let mut actions = Vec::new();
            let masks = batch.legal_actions.chunks(batch.legal_actions.len() / GAMES);
            for ((model, masks), &seat) in models.iter_mut().zip(masks).zip(&batch.to_move) {
                let (rules, legal) = (*model.game.rules(), model.game.state().legal_moves());
                assert_eq!(masks.iter().map(|byte| byte.count_ones() as usize).sum::<usize>(), legal.len());
                let event = model.game.apply(legal[random.below(legal.len())]).unwrap();
                assert_eq!(event.seat, usize::from(seat));
                actions.push(hle::action_number(&rules, event.seat, event.action) as u8);
                model.let_partners_move();
            }
            batch = step(&client, &env.env_id, batch.next_step, &actions).await.unwrap();
            let (mut rows, mut scores, mut sums) = (Vec::new(), Vec::new(), Vec::new());
            for (index, model) in models.iter_mut().enumerate() {
                returns[index] += batch.rewards[index] as i8;
                losses += usize::from((batch.rewards[index] as i8) < 0);
                assert_eq!(returns[index] as usize, model.game.table().score());
                assert_eq!(batch.done[index] == 1, model.game.end().is_some());
                if model.game.end().is_some() {
                    rows.extend(model.rows(all_seats));
                    scores.push(std::mem::take(&mut returns[index]) as u8);
                    sums.push(model.game.table().stack_sum() as u8);
                    (*model, finished) = (Model::new(seats, model.deal + GAMES as u64), finished + 1);
                }
            }
            assert_eq!(
                (&batch.final_observations, &batch.final_scores, &batch.final_stack_sums),
                (&rows, &scores, &sums)
            );
        }
        assert!(finished > GAMES && losses > 0);
    }
}

#[tokio::test]
async fn a_step_is_safe_to_repeat_and_a_refused_one_changes_nothing() {
    let (client, _) = serve(ServiceLimits::default()).await;
    let (env, untouched) = (create(&client, request(&["", ""], 2)).await, create(&client, request(&["", ""], 2)).await);
    let (id, untouched) = (env.unwrap().env_id, untouched.unwrap());
    for (number, actions, cause) in [
        (1, &[5, 0][..], "ILLEGAL_MOVE: game 1: action 0 (a: discard 1)"),
        (1, &[5, 20], "no action 20"),
        (1, &[5], "1 actions for 2 games"),
        (0, &[5, 5], "WRONG_TURN"),
        (2, &[5, 5], "WRONG_TURN"),
    ] {
        let message = refusal(step(&client, &id, number, actions).await);
        assert!(message.contains(cause), "{message}");
    }
    let first = step(&client, &id, 1, &[5, 6]).await.unwrap();
    assert_eq!(first, step(&client, &untouched.env_id, 1, &[5, 6]).await.unwrap());
    assert_eq!(first, step(&client, &id, 1, &[5, 6]).await.unwrap());
    assert!(refusal(step(&client, &id, 1, &[5, 7]).await).starts_with("TURN_ALREADY_PLAYED"));

    let mut envs = EnvServiceClient::new(client.channel());
    let reset = envs
        .reset(pb::ResetRequest { env_id: id.clone(), seed: "env".into(), ..Default::default() })
        .await
        .unwrap()
        .into_inner();
    assert_eq!(reset.batch.unwrap().observations, untouched.batch.unwrap().observations);
    assert!(refusal(step(&client, &id, first.next_step, &[5, 6]).await).starts_with("WRONG_TURN"));
    for _ in 0..2 {
        envs.close_env(pb::CloseEnvRequest { env_id: id.clone() }).await.unwrap();
    }
    assert!(refusal(step(&client, &id, 3, &[5, 6]).await).starts_with("ENV_NOT_FOUND"));
}

#[tokio::test]
async fn creating_is_safe_to_repeat_and_bounded() {
    let (client, _) = serve(ServiceLimits { env_games: 10, ..ServiceLimits::default() }).await;
    let named =
        |games| pb::CreateEnvRequest { request_id: "once".into(), seed: "".into(), ..request(&["", ""], games) };
    assert_eq!(create(&client, named(6)).await.unwrap(), create(&client, named(6)).await.unwrap());
    for (bad, cause) in [
        (named(2), "REQUEST_ID_REUSED"),
        (request(&["", ""], 5), "would hold 11, and the limit env_games is 10"),
        (request(&["", ""], u32::MAX), "a step holds"),
        (request(&["modal", "modal"], 1), "leave at least one empty"),
        (request(&["", "cheat"], 1), "INVALID_AGENT"),
        (request(&["", "hat:search=4000000000"], 1), "LIMIT_EXCEEDED"),
    ] {
        let message = refusal(create(&client, bad).await);
        assert!(message.contains(cause), "{message}");
    }

    let (client, _) =
        serve(ServiceLimits { env_games: 10, env_idle: Duration::from_millis(300), ..ServiceLimits::default() }).await;
    let idle = create(&client, request(&["", ""], 10)).await.unwrap();
    tokio::time::sleep(Duration::from_millis(350)).await;
    create(&client, request(&["", ""], 10)).await.unwrap();
    assert!(refusal(step(&client, &idle.env_id, 1, &[5; 10]).await).starts_with("ENV_NOT_FOUND"));
}

#[tokio::test]
async fn games_that_partners_end_before_the_first_turn_are_counted() {
    let (client, _) = serve(ServiceLimits::default()).await;
    let rules = Some(pb::Rules { variant: "small".into(), ..Default::default() });
    let env = create(&client, pb::CreateEnvRequest { rules, ..request(&["random", ""], 100) }).await.unwrap();
    let batch = env.batch.unwrap();
    assert!(batch.skipped_games() > 10 && batch.to_move == [1; 100]);
}

#[tokio::test]
async fn the_standard_pools_name_stands_for_its_partners() {
    let (client, _) = serve(ServiceLimits::default()).await;
    let first_batch = async |pool: Vec<&str>| {
        let pool = pool.into_iter().map(str::to_owned).collect();
        create(&client, pb::CreateEnvRequest { pool, ..request(&[], 200) }).await.unwrap().batch.unwrap()
    };
    let assessment = Roster::assessment("any", BotSource::Remote).unwrap();
    let agents = Vec::from_iter(assessment.bots[1..13].iter().map(|bot| bot.agent().unwrap().to_string()));
    let named = first_batch(vec!["standard-1"]).await;
    assert_eq!(named.partners.iter().max(), Some(&11));
    assert_eq!(named, first_batch(agents.iter().map(String::as_str).collect()).await);
}
