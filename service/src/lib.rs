//! The `nimatron-server` program: a gRPC backend for Nim and every impartial game.
//!
//! This crate has no stable Rust interface. To call a server, use `nimatron-proto`; to embed the
//! games, use `nimatron`.
//!
//! A call goes one way: `gate` admits it in any protocol, `rpc` and `convert` make typed values of it, `games` or
//! `workers` put them to the engine, `store` makes any change durable, and `rpc` replies.

mod config;
// `convert` and `error` are public for fuzzers.
#[doc(hidden)]
pub mod convert;
mod deadline;
#[doc(hidden)]
pub mod error;
mod games;
mod gate;
mod health;
mod metrics;
mod page;
mod policy;
mod rpc;
mod secret;
mod serve;
mod store;
mod workers;

use std::{io, process::ExitCode, time::Duration};

use clap::Parser;
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

#[doc(hidden)]
pub use crate::serve::without_listening;
use crate::{
    config::{Command, Config, LogFormat},
    secret::ApiKey,
};

/// Runs the program with the process's arguments.
#[doc(hidden)]
pub fn main() -> ExitCode {
    match run(Config::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(config: Config) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = match &config.command {
        Some(Command::NewKey { name }) => {
            let (key, entry) = ApiKey::generate(name);
            println!("Key, for the client:   {key}\nEntry, for --api-keys: {entry}");
            Ok(())
        }
        Some(Command::Health) => {
            runtime.block_on(health::probe(config.metrics_listen.unwrap_or(config.listen)))
        }
        None => {
            start_logging(&config);
            runtime.block_on(serve::serve(config))
        }
    };
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome
}

fn start_logging(config: &Config) {
    // A full disk must not turn a log line into a panic.
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    let lines = match config.log_format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    // Only this crate's lines: the libraries' traces would show headers, and with them keys.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), config.log_level);
    tracing_subscriber::registry().with(lines).with(ours).init();
}
