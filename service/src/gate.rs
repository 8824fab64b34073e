//! What every call of the protocol passes on its way in and out: origin, key and rate, then
//! metrics and the log. Health and reflection go around it.

use std::{
    convert::Infallible,
    net::IpAddr,
    num::NonZeroU32,
    sync::Arc,
    task::{Context, Poll},
    time::{Duration, Instant},
};

use futures_util::future::BoxFuture;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use http::{HeaderName, HeaderValue, Method as HttpMethod, Request, Response, header};
use tonic::{
    Code, Status,
    body::Body,
    service::Routes,
    transport::server::{TcpConnectInfo, TlsConnectInfo},
};
use tonic_types::StatusExt;
use tower::Service;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use crate::{
    config::Config,
    error::{Error, Reason, Result},
    metrics::{Method, Metrics, code_name},
    secret::{ApiKey, Caller},
};

/// Who may call, and how often.
pub struct Policy {
    keys: Vec<ApiKey>,
    anonymous: Caller,
    origins: Vec<HeaderValue>,
    rate: Option<(NonZeroU32, DefaultKeyedRateLimiter<Payer>)>,
    max_message_bytes: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Payer {
    Key(Arc<str>),
    Address(Option<IpAddr>),
}

impl Policy {
    pub fn new(config: &Config) -> anyhow::Result<Self> {
        let rate = config.limits.max_requests_per_second.and_then(NonZeroU32::new);
        Ok(Self {
            keys: config.keys()?,
            anonymous: Caller::default(),
            origins: config.access.cors_origins.clone(),
            rate: rate.map(|rate| (rate, RateLimiter::keyed(Quota::per_second(rate)))),
            max_message_bytes: config.limits.max_message_bytes,
        })
    }

    pub fn needs_key(&self) -> bool {
        !self.keys.is_empty()
    }

    /// Answers browsers' preflights, and lets pages read the status of a failed call.
    pub fn cors(self: &Arc<Self>) -> Option<CorsLayer> {
        let policy = self.clone();
        let status = ["grpc-status", "grpc-message", "grpc-status-details-bin"];
        let layer = CorsLayer::new()
            .allow_origin(AllowOrigin::predicate(move |origin, _| policy.allows(origin)))
            .allow_methods([HttpMethod::POST])
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers(status.map(HeaderName::from_static))
            .max_age(Duration::from_secs(7200));
        (!self.origins.is_empty()).then_some(layer)
    }

    /// Drops the rate counters of callers who have gone quiet.
    pub fn forget_quiet_callers(&self) {
        if let Some((_, limiter)) = &self.rate {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }

    fn allows(&self, origin: &HeaderValue) -> bool {
        self.origins.iter().any(|allowed| allowed == "*" || allowed == origin)
    }

    fn admit(&self, request: &Request<Body>) -> Result<Caller> {
        // CORS alone would let in a page that has pointed its own name at this address.
        if request.headers().get(header::ORIGIN).is_some_and(|origin| !self.allows(origin)) {
            return Err(
                Reason::OriginNotAllowed.because("this page's origin is not in the server's --cors-origins")
            );
        }
        let caller = if self.needs_key() {
            bearer(request).and_then(|key| Caller::with_key(key.as_bytes(), &self.keys)).ok_or_else(|| {
                Reason::WrongApiKey
                    .because("send a key that this server knows, as `authorization: Bearer KEY`")
            })?
        } else {
            self.anonymous.clone()
        };
        if let Some((rate, limiter)) = &self.rate {
            let payer = if self.needs_key() {
                Payer::Key(caller.name.clone())
            } else {
                Payer::Address(peer(request))
            };
            limiter.check_key(&payer).map_err(|_| {
                Reason::RateLimited.because(format!(
                    "slow down: this server allows {rate} calls a second, which --max-requests-per-second raises"
                ))
            })?;
        }
        Ok(caller)
    }

    /// Words a failure that tonic made before any handler ran like every other.
    fn reword(&self, status: &Status) -> Option<Error> {
        match status.code() {
            _ if !status.details().is_empty() => None,
            Code::OutOfRange | Code::ResourceExhausted => Some(Reason::LimitExceeded.because(format!(
                "the request is over this server's limit of {} bytes, which --max-message-bytes raises",
                self.max_message_bytes
            ))),
            Code::Internal => Some(
                Reason::InvalidArgument.because(format!("the request is malformed: {}", status.message())),
            ),
            _ => None,
        }
    }
}

fn bearer(request: &Request<Body>) -> Option<&str> {
    let (scheme, key) = request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(key.trim())
}

fn peer(request: &Request<Body>) -> Option<IpAddr> {
    let extensions = request.extensions();
    let secure = || extensions.get::<TlsConnectInfo<TcpConnectInfo>>().map(TlsConnectInfo::get_ref);
    Some(extensions.get::<TcpConnectInfo>().or_else(secure)?.remote_addr()?.ip())
}

#[derive(Clone)]
pub struct Gate {
    pub routes: Routes,
    pub policy: Arc<Policy>,
    pub metrics: Arc<Metrics>,
}

impl Service<Request<Body>> for Gate {
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response<Body>, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        Box::pin(self.clone().pass(request))
    }
}

impl Gate {
    async fn pass(mut self, mut request: Request<Body>) -> Result<Response<Body>, Infallible> {
        let Some(method) = self.metrics.method(request.uri().path()) else {
            return self.routes.call(request).await;
        };
        let mut call =
            Call { method, started: Instant::now(), caller: None, code: Code::Cancelled, failure: None };
        let mut response = match self.policy.admit(&request) {
            Ok(caller) => {
                call.caller = Some(caller.name.clone());
                request.extensions_mut().insert(caller);
                self.routes.call(request).await?
            }
            Err(error) => Status::from(error).into_http(),
        };
        // Only a failure has its status in the headers.
        call.failure = Status::from_header_map(response.headers());
        if let Some(error) = call.failure.as_ref().and_then(|status| self.policy.reword(status)) {
            let status = Status::from(error);
            response = status.clone().into_http();
            call.failure = Some(status);
        }
        call.code = call.failure.as_ref().map_or(Code::Ok, Status::code);
        Ok(response)
    }
}

/// Reports a call when dropped, so that one whose caller left is counted too.
struct Call<'a> {
    method: &'a Method,
    started: Instant,
    caller: Option<Arc<str>>,
    code: Code,
    failure: Option<Status>,
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        let elapsed = self.started.elapsed();
        self.method.record(self.code, elapsed);
        // Messages stay out of the log: they echo input, where a secret may have been pasted.
        let (method, code) = (self.method.name.as_str(), code_name(self.code));
        let (caller, micros) =
            (self.caller.as_deref().filter(|name| !name.is_empty()), elapsed.as_micros() as u64);
        match &self.failure {
            None => tracing::debug!(method, code, caller, micros, "call"),
            Some(status) => {
                let reason = status.get_details_error_info().map(|info| info.reason);
                tracing::info!(method, code, reason, caller, micros, "call");
            }
        }
    }
}
