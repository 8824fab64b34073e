//! Durable moves, each with a request id and an expected revision.

use anyhow::{Context, Result, ensure};
use nimatron_proto::v1::{self as pb, game_service_client::GameServiceClient};
use serde_json::json;
use tonic::transport::Channel;

use crate::{
    boardgame, empty, json,
    measure::{Caller, Measured, Server},
};

pub const IN_FLIGHT: usize = 256;
const START: i64 = 1_000_000;

pub struct Table {
    pub id: String,
    tokens: Vec<String>,
    moves: i64,
}

/// Creates games, or moves in those that it has created.
pub struct Player {
    channel: Channel,
    pub tables: Vec<Table>,
    creating: bool,
    as_json: bool,
    calls: usize,
}

impl Caller for Player {
    async fn call(&mut self) -> Result<()> {
        if self.creating {
            let request = pb::NewGameRequest { notation: format!("nim 3 5 {START}"), ..Default::default() };
            let created = GameServiceClient::new(&mut self.channel).new_game(request).await?.into_inner();
            self.tables.push(Table {
                id: created.game.context("no game")?.id,
                tokens: created.seat_tokens,
                moves: 0,
            });
            return Ok(());
        }
        // A prime stride visits every game, and seldom two that were created together.
        self.calls += 1;
        let index = self.calls * 1_000_003 % self.tables.len();
        let table = &mut self.tables[index];
        let (seat_token, revision) = (&table.tokens[table.moves as usize % 2], table.moves + 1);
        table.moves += 1;
        let request_id = format!("move {revision}");
        if self.as_json {
            let request = json!({
                "gameId": table.id, "seatToken": seat_token, "move": {"takes": [{"heap": 2, "count": 1}]},
                "expectedRevision": revision, "requestId": request_id,
            });
            let game = &json::call(&mut self.channel, "GameService/MakeMove", request).await?["game"];
            let revision = json::int64(&game["revision"]).context("no revision")?;
            let notation = game["notation"].as_str().context("no notation")?.into();
            return check(Some(pb::Game { revision, notation, ..Default::default() }), table.moves);
        }
        let take = pb::Take { heap: 2, count: 1, ..Default::default() };
        let request = pb::MakeMoveRequest {
            game_id: table.id.clone(),
            seat_token: seat_token.clone(),
            r#move: Some(pb::Move { takes: vec![take], ..Default::default() }),
            expected_revision: revision,
            request_id,
            ..Default::default()
        };
        let reply = GameServiceClient::new(&mut self.channel).make_move(request).await?;
        check(reply.into_inner().game, table.moves)
    }
}

pub fn check(game: Option<pb::Game>, moves: i64) -> Result<()> {
    let game = game.context("no game")?;
    ensure!(
        game.revision == moves + 1 && game.notation == format!("nim 3 5 {}", START - moves),
        "wrong: {game:?}"
    );
    Ok(())
}

/// `count` players, with `games` games each.
pub async fn players(server: &Server, count: usize, games: usize) -> Result<Vec<Player>> {
    let channels = server.channels(count).await?.zip(0..);
    let player =
        |(channel, calls)| Player { channel, tables: Vec::new(), creating: true, as_json: false, calls };
    let mut players = channels.map(player).collect();
    server.load(&mut players, games).await?;
    players.iter_mut().for_each(|player| player.creating = false);
    Ok(players)
}

pub async fn beside_empty_handler(database: &str) -> Result<()> {
    let (peer, mut knockers) = empty::start(IN_FLIGHT).await?;
    let (server, diskless) = (Server::nimatron(database)?, Server::nimatron("memory")?);
    let [mut empty, mut grpc, mut json, mut in_memory] = [(); 4].map(|()| Measured::default());
    for _ in 0..5 {
        empty.add(peer.load(&mut knockers, 200).await?);
        grpc.add(server.load(&mut players(&server, IN_FLIGHT, 4).await?, 100).await?);
        let mut by_json = players(&server, IN_FLIGHT, 4).await?;
        by_json.iter_mut().for_each(|player| player.as_json = true);
        json.add(server.load(&mut by_json, 100).await?);
        in_memory.add(diskless.load(&mut players(&diskless, IN_FLIGHT, 4).await?, 100).await?);
    }
    empty.print(&format!("Empty tonic handler, {IN_FLIGHT} in flight"));
    grpc.print("MakeMove on SQLite");
    grpc.print_cost_beside(&empty, "the empty handler");
    json.print("The same as JSON");
    json.print_cost_beside(&grpc, "gRPC");
    in_memory.print("MakeMove with --database memory");
    in_memory.print_cost_beside(&empty, "the empty handler");
    Ok(())
}

pub async fn beside_boardgame_io(database: &str) -> Result<()> {
    boardgame::install()?;
    let server = Server::nimatron(database)?;
    let (mut peer, mut moves) = (Measured::default(), Measured::default());
    for _ in 0..3 {
        peer.add(boardgame::play(IN_FLIGHT, 50)?);
        // As for the peer, each game has a connection of its own and speaks JSON.
        let mut players = players(&server, IN_FLIGHT, 1).await?;
        for (player, channel) in players.iter_mut().zip(server.connect(IN_FLIGHT).await?) {
            (player.channel, player.as_json) = (channel, true);
        }
        moves.add(server.load(&mut players, 50).await?);
    }
    moves.print(&format!("JSON moves on SQLite, {IN_FLIGHT} connections"));
    peer.print("boardgame.io, in memory");
    peer.print_cost_beside(&moves, "Nimatron");
    Ok(())
}

pub async fn late_beside_early(database: &str) -> Result<()> {
    let server = Server::nimatron(database)?;
    for in_flight in [1, 64] {
        let (mut early, mut late) = (Measured::default(), Measured::default());
        let mut veterans = players(&server, in_flight, 1).await?;
        server.load(&mut veterans, 5000).await?;
        // In turns, so that both meet the same database.
        for _ in 0..(400 / in_flight).max(40) {
            early.add(server.load(&mut players(&server, in_flight, 1).await?, 10).await?);
            late.add(server.load(&mut veterans, 10).await?);
        }
        early.print(&format!("Moves 1 to 10, {in_flight} in flight"));
        late.print(&format!("Moves from 5,001, {in_flight} in flight"));
        late.print_cost_beside(&early, "early moves");
    }
    Ok(())
}

pub async fn many_games_beside_few(database: &str, games: usize) -> Result<()> {
    let server = Server::nimatron(database)?;
    let mut few = server.load(&mut players(&server, 250, 4).await?, 200).await?;
    few.print("Moves in 1000 games, of 1000 stored");

    let mut everyone = players(&server, 250, games.div_ceil(250)).await?;
    let mut newest = server.load(&mut players(&server, 250, 4).await?, 200).await?;
    newest.print(&format!("Moves in 1000 games, of {games} stored"));
    newest.print_cost_beside(&few, "the small store");
    let mut scattered = server.load(&mut everyone, 200).await?;
    scattered.print(&format!("Moves scattered over {games} games"));
    scattered.print_cost_beside(&few, "the small store");
    Ok(())
}
