//! The gRPC health service, and the `health` command that asks it.

use std::{
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use nimatron_proto::v1::{analysis_service_server, game_service_server};
use tonic::transport::Endpoint;
use tonic_health::{
    ServingStatus,
    pb::{HealthCheckRequest, health_check_response, health_client::HealthClient},
    server::HealthReporter,
};

use crate::{metrics::Metrics, store::Store};

/// These follow the database.
const NEED_DATABASE: [&str; 2] = ["", game_service_server::SERVICE_NAME];
/// These are served for as long as the process runs.
const ALWAYS: [&str; 2] = ["liveness", analysis_service_server::SERVICE_NAME];

pub async fn start(reporter: &HealthReporter, metrics: &Metrics) {
    for name in NEED_DATABASE.into_iter().chain(ALWAYS) {
        reporter.set_service_status(name, ServingStatus::Serving).await;
    }
    metrics.ready.set(1);
}

pub async fn follow_database(reporter: &HealthReporter, store: &Store, metrics: &Metrics) {
    let ready = store.is_ready().await;
    if metrics.ready.set(ready.into()) == i64::from(ready) {
        return;
    }
    tracing::warn!(ready, "readiness changed");
    let status = if ready { ServingStatus::Serving } else { ServingStatus::NotServing };
    for name in NEED_DATABASE {
        reporter.set_service_status(name, status).await;
    }
}

/// Tells those who watch the health that the server is leaving, and ends their streams.
pub async fn stop(mut reporter: HealthReporter) {
    for name in NEED_DATABASE.into_iter().chain(ALWAYS) {
        reporter.set_service_status(name, ServingStatus::NotServing).await;
        reporter.clear_service_status(name).await;
    }
}

/// The address at which this machine reaches a listener.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    address
}

/// Succeeds if the server that listens at `address` is ready.
pub async fn probe(address: SocketAddr) -> Result<()> {
    let address = reachable(address);
    let ask = async {
        let channel = Endpoint::from_shared(format!("http://{address}"))?.connect().await?;
        anyhow::Ok(HealthClient::new(channel).check(HealthCheckRequest::default()).await?.into_inner())
    };
    let answer = tokio::time::timeout(Duration::from_secs(3), ask).await.context("timed out").flatten();
    let answer = answer.with_context(|| format!("no server answers at {address}"))?;
    ensure!(
        answer.status() == health_check_response::ServingStatus::Serving,
        "the server at {address} is not ready"
    );
    Ok(())
}
