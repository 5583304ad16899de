//! Protobuf for tonic, decoded from a plain slice.
//!
//! tonic's own codec reads through its buffer type, which costs more for each field, and starts each call with
//! buffers far larger than most of our messages.

use std::marker::PhantomData;

use prost::{Message, bytes::Buf};
use tonic::{
    Status,
    codec::{BufferSettings, Codec, DecodeBuf, Decoder},
};
use tonic_prost::ProstEncoder;

/// The size at which a buffer starts, and by which it grows.
const BUFFER_BYTES: usize = 512;
/// A stream's messages are sent once they add up to this, even if more are ready.
const YIELD_BYTES: usize = 32 << 10;

pub struct SliceCodec<Sent, Received>(PhantomData<(Sent, Received)>);

impl<Sent, Received> Default for SliceCodec<Sent, Received> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Sent: Message + 'static, Received: Message + Default + 'static> Codec for SliceCodec<Sent, Received> {
    type Encode = Sent;
    type Decode = Received;
    type Encoder = ProstEncoder<Sent>;
    type Decoder = Self;

    fn encoder(&mut self) -> Self::Encoder {
        ProstEncoder::new(BufferSettings::new(BUFFER_BYTES, YIELD_BYTES))
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<Sent, Received: Message + Default> Decoder for SliceCodec<Sent, Received> {
    type Item = Received;
    type Error = Status;

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(BUFFER_BYTES, YIELD_BYTES)
    }

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Received>, Status> {
        let bytes = buffer.copy_to_bytes(buffer.remaining());
        // gRPC's status for a message that cannot be parsed.
        Received::decode(&bytes[..]).map(Some).map_err(|error| Status::internal(error.to_string()))
    }
}
