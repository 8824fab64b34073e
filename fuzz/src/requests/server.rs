//! The real gate and handlers with small limits, and a client of theirs for each encoding.

use std::{cell::RefCell, convert::Infallible, fmt, time::Duration};

use http::{Response, Version, header};
use http_body_util::{BodyExt, Full};
use prost::bytes::Bytes;
use prost_reflect::DynamicMessage;
use tokio::{runtime::Runtime, time::timeout};
use tonic::{Code, Status, body::Body};
use tonic_types::StatusExt;
use tower::{ServiceExt, util::BoxCloneService};

use super::script::{Encoding, Manner, Request};
use crate::promises::{CELLS, MEMORY, WORK};

const KEY: &str = "Bearer fuzz";
const KEY_ENTRY: &str = "fuzz:e2b25f4bf805f2bc0e930a332bff6f5e6ecab63b6f320c90ea2d7cc28a6a4e60";
/// A new server takes as long as some tens of calls, and an old one has long lists.
const INPUTS_FOR_EACH_SERVER: u32 = 40;
/// How long a stream has for its first message.
const PATIENCE: Duration = Duration::from_millis(3);
/// What gRPC clients take by default.
const MOST_REPLY_BYTES: usize = 4 << 20;
/// A byte of flags and four of length go before each message of gRPC, and of a Connect stream.
const HEADING_BYTES: usize = 5;
const END_OF_STREAM: u8 = 2;

#[derive(PartialEq)]
pub enum Answer {
    /// The reply or a stream's first message, without the server's time.
    Reply(DynamicMessage),
    Refusal {
        code: Code,
        reason: String,
        message: String,
    },
    /// A stream that has nothing to say yet.
    Silence,
}

pub struct Server {
    gate: BoxCloneService<http::Request<Body>, Response<Body>, Infallible>,
    runtime: Runtime,
    inputs: u32,
}

/// Lends the server for one input.
pub fn with<T>(input: impl FnOnce(&Server) -> T) -> T {
    thread_local!(static SERVER: RefCell<Option<Server>> = const { RefCell::new(None) });
    let mut server =
        SERVER.take().filter(|old| old.inputs < INPUTS_FOR_EACH_SERVER).unwrap_or_else(Server::new);
    server.inputs += 1;
    let result = input(&server);
    SERVER.set(Some(server));
    result
}

impl Server {
    fn new() -> Self {
        let command_line = format!(
            "nimatron-server --database memory --api-keys {KEY_ENTRY} --max-work {WORK} --max-memory {MEMORY} \
             --max-heaps {CELLS} --max-game-length 40 --max-batch-size 4 --max-message-bytes 20000"
        );
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let gate = nimatron_server::without_listening(&command_line.split(' ').collect::<Vec<_>>(), &runtime);
        Self { gate: gate.unwrap(), runtime, inputs: 0 }
    }

    pub fn send(&self, request: &Request, encoding: Encoding) -> Answer {
        let Request { call, manner, body } = request;
        let is_stream = call.is_server_streaming();
        let (content_type, compression) = match (encoding, is_stream) {
            (Encoding::Protobuf, _) => ("application/grpc", "grpc-encoding"),
            (Encoding::Json, true) => ("application/connect+json", "connect-content-encoding"),
            (Encoding::Json, false) => ("application/json", "content-encoding"),
        };
        let head = http::Request::post(format!("/{}/{}", call.parent_service().full_name(), call.name()))
            .version(Version::HTTP_2)
            .header(header::CONTENT_TYPE, content_type);
        let head = match manner {
            Manner::WithKey => head.header(header::AUTHORIZATION, KEY),
            Manner::WithoutKey => head,
            Manner::Unframed => head.header(header::AUTHORIZATION, KEY).header(compression, "gzip"),
        };
        let is_framed = is_stream || encoding == Encoding::Protobuf;
        let body = match is_framed && *manner != Manner::Unframed {
            true => [&[0], &(body.len() as u32).to_be_bytes()[..], body].concat(),
            false => body.clone(),
        };
        let sent = head.body(Body::new(Full::new(Bytes::from(body)))).unwrap();
        self.runtime.block_on(async {
            let Ok(response) = self.gate.clone().oneshot(sent).await;
            match (is_framed, is_stream) {
                (false, _) => whole_json(request, response).await,
                (true, false) => first_message(request, encoding, response).await,
                (true, true) => timeout(PATIENCE, first_message(request, encoding, response))
                    .await
                    .unwrap_or(Answer::Silence),
            }
        })
    }
}

async fn whole_json(request: &Request, response: Response<Body>) -> Answer {
    let succeeded = response.status().is_success();
    let body = response.into_body().collect().await.unwrap().to_bytes();
    match succeeded {
        true => reply(request, Encoding::Json, &body),
        false => connect_refusal(&serde_json::from_slice(&body).unwrap()),
    }
}

async fn first_message(request: &Request, encoding: Encoding, response: Response<Body>) -> Answer {
    if let Some(status) = Status::from_header_map(response.headers()) {
        return grpc_refusal(&status);
    }
    let (mut body, mut read) = (response.into_body(), Vec::new());
    loop {
        if let Some(([flags, length @ ..], rest)) = read.split_first_chunk::<HEADING_BYTES>()
            && let Some(message) = rest.get(..u32::from_be_bytes(*length) as usize)
        {
            if *flags != END_OF_STREAM {
                return reply(request, encoding, message);
            }
            let end: serde_json::Value = serde_json::from_slice(message).unwrap();
            return end.get("error").map_or(Answer::Silence, connect_refusal);
        }
        match body.frame().await.expect("a call ends with its status").unwrap().into_data() {
            Ok(data) => read.extend(data),
            Err(last) => {
                let status = last.trailers_ref().and_then(Status::from_header_map).unwrap();
                let is_empty_stream = status.code() == Code::Ok && request.call.is_server_streaming();
                return if is_empty_stream { Answer::Silence } else { grpc_refusal(&status) };
            }
        }
    }
}

fn reply(request: &Request, encoding: Encoding, bytes: &[u8]) -> Answer {
    let kind = request.call.output();
    let mut reply = match encoding {
        Encoding::Protobuf => {
            assert!(bytes.len() <= MOST_REPLY_BYTES, "a reply has {} bytes", bytes.len());
            DynamicMessage::decode(kind, bytes).unwrap()
        }
        // JSON spells out the fields that protobuf leaves out, so it is compared after the same journey.
        Encoding::Json => {
            let read =
                DynamicMessage::deserialize(kind.clone(), &mut serde_json::Deserializer::from_slice(bytes));
            DynamicMessage::decode(kind, &Encoding::Protobuf.encode(&read.unwrap()).unwrap()[..]).unwrap()
        }
    };
    reply.clear_field_by_name("server_time");
    Answer::Reply(reply)
}

fn grpc_refusal(status: &Status) -> Answer {
    let reason = status.get_details_error_info().map(|info| info.reason).unwrap_or_default();
    Answer::Refusal { code: status.code(), reason, message: status.message().into() }
}

fn connect_refusal(error: &serde_json::Value) -> Answer {
    let text = |path| error.pointer(path).and_then(|text| text.as_str()).unwrap_or_default().to_owned();
    let name = text("/code").replace('_', "");
    let code = (1..=16).map(Code::from).find(|code| format!("{code:?}").eq_ignore_ascii_case(&name));
    let code = code.unwrap_or(Code::Unknown);
    Answer::Refusal { code, reason: text("/details/0/debug/reason"), message: text("/message") }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reply(reply) => write!(f, "{reply}"),
            Self::Refusal { code, reason, message } => write!(f, "{code:?} {reason}: {message}"),
            Self::Silence => write!(f, "nothing"),
        }
    }
}
