//! The Nimatron gRPC protocol, generated from the `.proto` files in this crate.
//!
//! ```no_run
//! use nimatron_proto::v1::{AnalyseRequest, analysis_service_client::AnalysisServiceClient};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let mut client = AnalysisServiceClient::connect("http://127.0.0.1:50051").await?;
//! let request = AnalyseRequest { notation: "nim 3 5 7".into(), ..Default::default() };
//! println!("{:?}", client.analyse(request).await?.into_inner().analysis);
//! # Ok(())
//! # }
//! ```
//!
//! Messages gain fields as the protocol grows, so build them with `..Default::default()`.

mod codec;

/// The package `nimatron.v1`.
#[allow(missing_docs, clippy::large_enum_variant)]
pub mod v1 {
    tonic::include_proto!("nimatron.v1");
}

/// The encoded `FileDescriptorSet` of the protocol and its imports, for server reflection.
pub const FILE_DESCRIPTOR_SET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.binpb"));
