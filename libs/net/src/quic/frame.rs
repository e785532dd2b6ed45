//! Messages on a stream: each is a little-endian `u32` length, and then that many bytes.

use bytes::Bytes;
use quinn::{RecvStream, SendStream, WriteError};

/// Why no message came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameError {
    /// The stream or its connection ended.
    Ended,
    /// The next message claims to be over the limit.
    TooLarge,
}

/// Reads one message of at most `limit` bytes. Dropping the future loses the stream's place.
pub async fn read(stream: &mut RecvStream, limit: usize) -> Result<Vec<u8>, FrameError> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).await.map_err(|_| FrameError::Ended)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > limit {
        return Err(FrameError::TooLarge);
    }
    let mut message = vec![0; length];
    stream.read_exact(&mut message).await.map_err(|_| FrameError::Ended)?;
    Ok(message)
}

/// Writes one message, without copying it.
pub async fn write(stream: &mut SendStream, message: Bytes) -> Result<(), WriteError> {
    let length = Bytes::copy_from_slice(&(message.len() as u32).to_le_bytes());
    stream.write_all_chunks(&mut [length, message]).await
}
