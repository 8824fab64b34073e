//! Loads the real server on loopback, checks every reply, and prints each figure beside its peer.
//!
//! ```sh
//! cargo run --release -p nimatron-load
//! cargo run --release -p nimatron-load -- postgres --postgres postgres://…/scratch
//! ```
//!
//! It reads CPU time and memory from `/proc`, so it runs on Linux. Databases go in the current
//! folder, whose disk is the one measured.

mod analyse;
mod boardgame;
mod databases;
mod empty;
mod json;
mod measure;
mod moves;
mod watches;

use std::{env, process::ExitCode};

use clap::{Parser, ValueEnum};

/// As in the server's own `main`. The empty handler has it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Options {
    /// What to measure. By default, everything.
    parts: Vec<Part>,
    /// A scratch PostgreSQL database, to measure moves on beside pgbench.
    #[arg(long, value_name = "URL")]
    postgres: Option<String>,
    /// How many games the large store holds.
    #[arg(long, default_value_t = 1_000_000)]
    games: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Analyse,
    Moves,
    Boardgame,
    Sqlite,
    Postgres,
    Length,
    Watches,
    Scale,
}

fn main() -> anyhow::Result<ExitCode> {
    // The benchmark starts itself again as each server, so that neither can be a stale build.
    match env::var(measure::ROLE).as_deref() {
        Ok("nimatron") => return Ok(nimatron_server::main()),
        Ok("empty") => empty::serve()?,
        _ => run(Options::parse())?,
    }
    Ok(ExitCode::SUCCESS)
}

/// One thread makes the load, which leaves the other cores to the server.
#[tokio::main(flavor = "current_thread")]
async fn run(options: Options) -> anyhow::Result<()> {
    let parts = if options.parts.is_empty() { Part::value_variants() } else { &options.parts };
    for part in parts {
        let folder = tempfile::Builder::new().prefix("nimatron-load-").tempdir_in(".")?;
        let database = format!("sqlite:{}", folder.path().join("games.db").display());
        match part {
            Part::Analyse => analyse::beside_empty_handler().await?,
            Part::Moves => moves::beside_empty_handler(&database).await?,
            Part::Boardgame => moves::beside_boardgame_io(&database).await?,
            Part::Sqlite => databases::beside_bare_sqlite(&database, folder.path()).await?,
            Part::Postgres => match &options.postgres {
                Some(url) => databases::beside_pgbench(url).await?,
                None => println!("PostgreSQL is not measured: give --postgres"),
            },
            Part::Length => moves::late_beside_early(&database).await?,
            Part::Watches => watches::memory(&database).await?,
            Part::Scale => moves::many_games_beside_few(&database, options.games).await?,
        }
        println!();
    }
    Ok(())
}
