//! The memory that open watches take.

use anyhow::{Context, Result};
use nimatron_proto::v1::{self as pb, game_service_client::GameServiceClient};

use crate::{
    measure::Server,
    moves::{check, players},
};

const WATCHES: usize = 10_000;

pub async fn memory(database: &str) -> Result<()> {
    for connections in [100, WATCHES] {
        let server = Server::nimatron(database)?;
        let mut players = players(&server, 100, WATCHES / 100).await?;
        let channels = server
            .connect(connections)
            .await
            .context("raise the limit on open files with `ulimit -n 20000`")?;
        let mut streams = Vec::new();
        for (table, channel) in players.iter().flat_map(|player| &player.tables).zip(channels.iter().cycle())
        {
            let request = pb::WatchGameRequest { game_id: table.id.clone(), ..Default::default() };
            let mut stream = GameServiceClient::new(channel.clone()).watch_game(request).await?.into_inner();
            check(stream.message().await?.context("no snapshot")?.game, 0)?;
            streams.push(stream);
        }
        // One move in every game shows that every watch is alive.
        server.load(&mut players, WATCHES / 100).await?;
        for stream in &mut streams {
            check(stream.message().await?.context("no move")?.game, 1)?;
        }
        println!(
            "{WATCHES} watches on {connections} connections: the server peaked at {:.0} MB",
            server.peak_megabytes()?
        );
    }
    Ok(())
}
