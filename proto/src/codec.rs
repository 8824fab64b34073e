//! tonic's protobuf codec, with smaller buffers.

use std::marker::PhantomData;

use prost::Message;
use tonic::codec::{BufferSettings, Codec};
use tonic_prost::{ProstDecoder, ProstEncoder};

/// tonic starts every call with two 8 KB buffers, and a watch would hold one for as long as it is
/// open. Most messages here are a few hundred bytes, and the buffers grow for those that are not.
pub struct SmallCodec<Sent, Received>(PhantomData<(Sent, Received)>);

fn settings() -> BufferSettings {
    BufferSettings::new(512, 32 << 10)
}

impl<Sent, Received> Default for SmallCodec<Sent, Received> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Sent: Message + 'static, Received: Message + Default + 'static> Codec for SmallCodec<Sent, Received> {
    type Encode = Sent;
    type Decode = Received;
    type Encoder = ProstEncoder<Sent>;
    type Decoder = ProstDecoder<Received>;

    fn encoder(&mut self) -> Self::Encoder {
        ProstEncoder::new(settings())
    }

    fn decoder(&mut self) -> Self::Decoder {
        ProstDecoder::new(settings())
    }
}
