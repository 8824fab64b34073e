//! Durable moves beside each database on its own, with as many writes at once on both sides.

use std::{path::Path, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;

use crate::{
    measure::{Measured, Server},
    moves::{IN_FLIGHT, players},
};

/// PostgreSQL allows 100 connections by default.
const PGBENCH_CLIENTS: usize = 64;

pub async fn beside_bare_sqlite(database: &str, folder: &Path) -> Result<()> {
    let server = Server::nimatron(database)?;
    let mut connection = Connection::open(folder.join("bare.db"))?;
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (entry BLOB)",
    )?;
    for (at_once, commits) in [(1, 1000), (IN_FLIGHT, 100)] {
        let mut players = players(&server, at_once, 4).await?;
        let (mut bare, mut moves) = (Measured::default(), Measured::default());
        for _ in 0..5 {
            bare.add(insert(&mut connection, at_once, commits)?);
            moves.add(server.load(&mut players, commits).await?);
        }
        bare.print(&format!("Bare SQLite, {at_once} inserts a commit"));
        moves.print(&format!("MakeMove on SQLite, {at_once} in flight"));
        println!("  => {:.2}x the rate", moves.rate() / bare.rate());
    }
    Ok(())
}

fn insert(connection: &mut Connection, at_once: usize, commits: usize) -> Result<Measured> {
    let mut measured = Measured::default();
    for _ in 0..commits {
        let (started, transaction) = (Instant::now(), connection.transaction()?);
        for _ in 0..at_once {
            transaction.prepare_cached("INSERT INTO log VALUES (randomblob(100))")?.execute([])?;
        }
        transaction.commit()?;
        let elapsed = started.elapsed();
        measured.wall += elapsed;
        measured.latencies.extend(std::iter::repeat_n(elapsed, at_once));
    }
    Ok(measured)
}

pub async fn beside_pgbench(url: &str) -> Result<()> {
    let pgbench = |arguments: &str| {
        let output =
            Command::new("pgbench").args(arguments.split(' ')).arg(url).output().context("no pgbench")?;
        ensure!(output.status.success(), "pgbench failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    };
    pgbench("--initialize --quiet")?;
    let server = Server::nimatron(url)?;
    for (at_once, calls) in [(1, 3000), (PGBENCH_CLIENTS, 600)] {
        // Like a move, this transaction reads a row, updates one and inserts one.
        let report = pgbench(&format!(
            "--builtin=simple-update --protocol=prepared --client={at_once} --transactions={calls}"
        ))?;
        let tps = report.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next());
        let tps: f64 = tps.context("pgbench gave no rate")?.parse()?;
        println!("{:<44}{tps:>7.0}/s", format!("pgbench simple-update, {at_once} in flight"));

        let mut moves = server.load(&mut players(&server, at_once, 4).await?, calls).await?;
        moves.print(&format!("MakeMove on PostgreSQL, {at_once} in flight"));
        println!("  => {:.2}x the rate", moves.rate() / tps);
    }
    Ok(())
}
