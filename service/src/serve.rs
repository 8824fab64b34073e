//! Puts the server together, runs it, and drains it.

use std::{
    convert::Infallible,
    fs,
    io::{self, Write},
    net::SocketAddr,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use clap::Parser;
use futures_util::{StreamExt, future::join_all, stream::BoxStream};
use http::{Request, Response};
use nimatron_proto::v1::{
    analysis_service_server::AnalysisServiceServer, game_service_server::GameServiceServer,
};
use tokio::{
    net::{TcpListener, TcpStream},
    runtime::Runtime,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use tonic::{
    body::Body,
    codec::CompressionEncoding,
    service::Routes,
    transport::{Identity, Server, ServerTlsConfig, server::TcpIncoming},
};
use tonic_health::{
    pb::health_server::{Health, HealthServer},
    server::{HealthReporter, health_reporter},
};
use tower::util::BoxCloneService;

use crate::{
    config::{Access, Config},
    games::Games,
    gate::{Gate, Handlers, SizeLimit},
    health,
    metrics::Metrics,
    page::Page,
    policy::Policy,
    rpc::{AnalysisRpc, GameRpc},
    store::{Store, now},
    workers::Workers,
};

/// Lets a service take compressed requests of up to `$bytes`. tonic's servers share no trait for this.
macro_rules! decoding {
    ($service:expr, $bytes:expr) => {
        $service
            .accept_compressed(CompressionEncoding::Gzip)
            .accept_compressed(CompressionEncoding::Deflate)
            .max_decoding_message_size($bytes)
    };
}

/// The largest request that needs no key: for health, for reflection, or with a token.
const MAX_OPEN_REQUEST_BYTES: usize = 64 << 10;

pub async fn serve(config: Config) -> Result<()> {
    let policy = Arc::new(Policy::new(&config)?);
    let server = transport(&config)?;
    if config.access.tls_cert.is_none() && !config.listen.ip().is_loopback() {
        tracing::warn!("keys and tokens are not encrypted: give --tls-cert, unless a proxy in front has TLS");
    }
    // The usual soft limit of 1,024 files is far too few for watchers, and any limit will serve.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let (incoming, address) = bind(config.listen, "--listen").await?;
    let side = match config.metrics_listen {
        Some(address) => Some(bind(address, "--metrics-listen").await?),
        None => None,
    };
    let store = Arc::new(Store::open(&config.database).await?);

    let limits = config.limits;
    let stopping = CancellationToken::new();
    let metrics = Arc::new(Metrics::new());
    let games = Arc::new(Games::new(store.clone(), Workers::new(&limits, &metrics), limits));
    let (reporter, health_service) = health_reporter();
    let health_service = decoding!(health_service, MAX_OPEN_REQUEST_BYTES);
    health::start(&reporter, &store, &metrics).await;

    let service = gate(&config, &policy, &games, &metrics, health_service.clone(), &stopping)?.into_service();

    let signal = stop_signal()?;
    let side_address = side.as_ref().map(|(_, address)| *address);
    if let Some((incoming, _)) = side {
        let routes = health::side_routes(health_service, metrics.clone());
        tokio::spawn(Server::builder().accept_http1(true).serve_with_incoming(routes, incoming));
    }
    // A closed standard output is no reason to stop serving.
    let _ = greet(&config, &policy, &store, address, side_address);
    tracing::info!(%address, database = store.description, version = env!("CARGO_PKG_VERSION"), "serving");

    let mut serving = tokio::spawn(server.serve_with_incoming_shutdown(
        service,
        incoming,
        stopping.clone().cancelled_owned(),
    ));
    tokio::select! {
        ended = &mut serving => return Ok(ended??),
        () = chores(&config, &policy, &games, &store, &reporter, &metrics) => {}
        () = signal => {}
    }

    tracing::info!("draining");
    health::stop(reporter, &metrics).await;
    stopping.cancel();
    if timeout(Duration::from_secs(config.drain_seconds.into()), serving).await.is_err() {
        tracing::warn!("calls were still open when --drain-seconds ran out");
    }
    let _ = timeout(Duration::from_secs(3), store.close()).await;
    tracing::info!("stopped");
    Ok(())
}

/// The handlers of every call, behind their gate.
fn gate(
    config: &Config,
    policy: &Arc<Policy>,
    games: &Arc<Games>,
    metrics: &Arc<Metrics>,
    health_service: HealthServer<impl Health>,
    stopping: &CancellationToken,
) -> Result<Gate> {
    let limits = config.limits;
    let game_rpc = Arc::new(GameRpc::new(games.clone(), &config.access, metrics, stopping.clone()));
    let analysis_rpc = Arc::new(AnalysisRpc::new(games.clone(), &config.access));
    let others = Routes::new(health_service)
        .add_service(decoding!(reflection().build_v1()?, MAX_OPEN_REQUEST_BYTES))
        .add_service(decoding!(reflection().build_v1alpha()?, MAX_OPEN_REQUEST_BYTES))
        .prepare();
    let handlers = |bytes, note| Handlers {
        games: decoding!(GameServiceServer::from_arc(game_rpc.clone()), bytes),
        analysis: decoding!(AnalysisServiceServer::from_arc(analysis_rpc.clone()), bytes),
        others: others.clone(),
        limit: SizeLimit { bytes, note },
    };
    let for_keys = handlers(limits.max_message_bytes, ", which --max-message-bytes raises");
    let for_visitors =
        handlers(limits.max_message_bytes.min(MAX_OPEN_REQUEST_BYTES), " for a call with no key");
    let page = (!config.access.no_page).then(Page::default);
    Gate::new(for_keys, for_visitors, page, policy.clone(), metrics.clone())
}

/// A server with this command line that listens nowhere and does no chores, for fuzzers to call.
pub fn without_listening(
    command_line: &[&str],
    runtime: &Runtime,
) -> Result<BoxCloneService<Request<Body>, Response<Body>, Infallible>> {
    let config = Config::try_parse_from(command_line)?;
    let (policy, metrics) = (Arc::new(Policy::new(&config)?), Arc::new(Metrics::new()));
    let store = Arc::new(runtime.block_on(Store::open(&config.database))?);
    let games = Arc::new(Games::new(store, Workers::new(&config.limits, &metrics), config.limits));
    let gate = gate(&config, &policy, &games, &metrics, health_reporter().1, &CancellationToken::new())?;
    Ok(BoxCloneService::new(gate.into_service()))
}

/// The work that no call asks for. The store logs its failures, and the next round tries again.
async fn chores(
    config: &Config,
    policy: &Policy,
    games: &Games,
    store: &Store,
    reporter: &HealthReporter,
    metrics: &Metrics,
) {
    async fn every<F: Future>(period: Duration, chore: impl Fn() -> F) {
        loop {
            sleep(period).await;
            chore().await;
        }
    }
    let second = Duration::from_secs(1);
    let sweep_period = |lifetime: Duration| (lifetime / 10).min(60 * second);
    let expire = config
        .lifetimes
        .of_games()
        .map(|(statuses, idle)| every(sweep_period(idle), move || games.expire_idle(statuses, idle)));
    let events_kept = second * config.lifetimes.keep_events_seconds;
    tokio::join!(
        every(second, || health::follow_database(reporter, store, metrics)),
        every(2 * second, || store.poll_watched()),
        every(second / 2, || games.settle_due()),
        every(10 * second, || async { policy.forget_quiet_callers() }),
        join_all(expire),
        every(sweep_period(events_kept), || store.forget_events(now() - events_kept.as_millis() as i64)),
    );
}

fn transport(config: &Config) -> Result<Server> {
    let server = Server::builder()
        .accept_http1(true)
        // Room for every watcher and plenty of calls, since an app's backend may use one connection.
        .max_concurrent_streams(config.limits.max_watchers as u32 + 1024)
        // The default of 20 would hang up on an honest client that cancels a burst of calls.
        .http2_max_pending_accept_reset_streams(Some(1024))
        .http2_keepalive_interval(Some(Duration::from_secs(30)))
        .http2_keepalive_timeout(Some(Duration::from_secs(20)));
    let Access { tls_cert: Some(certificate), tls_key: Some(key), .. } = &config.access else {
        return Ok(server);
    };
    let read =
        |path: &std::path::Path| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    let tls = ServerTlsConfig::new()
        .identity(Identity::from_pem(read(certificate)?, read(key)?))
        .timeout(Duration::from_secs(10));
    server
        .tls_config(tls)
        .context("--tls-cert and --tls-key must be a PEM certificate chain and its private key")
}

async fn bind(
    address: SocketAddr,
    flag: &str,
) -> Result<(BoxStream<'static, io::Result<TcpStream>>, SocketAddr)> {
    let listener = TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address} (choose another address with {flag})"))?;
    let address = listener.local_addr()?;
    let incoming =
        TcpIncoming::from(listener).with_nodelay(Some(true)).with_keepalive(Some(Duration::from_secs(60)));
    // Out of open files, tonic would try again at once, silently and for ever.
    let patient = incoming.then(async |accepted| {
        if let Err(error) = &accepted {
            tracing::warn!(%error, "cannot accept a connection");
            sleep(Duration::from_millis(100)).await;
        }
        accepted
    });
    Ok((patient.boxed(), address))
}

fn reflection() -> tonic_reflection::server::Builder<'static> {
    tonic_reflection::server::Builder::configure()
        .register_encoded_file_descriptor_set(nimatron_proto::FILE_DESCRIPTOR_SET)
        .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        // So that tools such as grpcurl can print an error's details.
        .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
}

fn greet(
    config: &Config,
    policy: &Policy,
    store: &Store,
    address: SocketAddr,
    side: Option<SocketAddr>,
) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "Nimatron {} is listening on {address}", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "Games:   {}", store.description)?;
    if let Some(side) = side {
        writeln!(out, "Metrics: http://{side}/metrics")?;
    }
    let transport = if config.access.tls_cert.is_some() { "" } else { " -plaintext" };
    let key = if policy.needs_key() { r#" -H "authorization: Bearer $KEY""# } else { "" };
    let call = if config.access.no_analysis { "GameService/NewGame" } else { "AnalysisService/Analyse" };
    let address = health::reachable(address);
    if !config.access.no_page {
        let scheme = if config.access.tls_cert.is_some() { "https" } else { "http" };
        let note = if policy.needs_key() { " (by invitation only, as the server has keys)" } else { "" };
        writeln!(out, "Play:    {scheme}://{address}/{note}")?;
    }
    writeln!(
        out,
        r#"Try:     grpcurl{transport}{key} -d '{{"notation": "nim 3 5 7"}}' {address} nimatron.v1.{call}"#
    )
}

/// Starts catching SIGTERM and Ctrl-C at once, and resolves at the first of them.
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
