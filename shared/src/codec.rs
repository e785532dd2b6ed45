//! Values to bytes and back: the only place that calls bincode.
//!
//! Left to itself bincode trusts a claimed length and ignores trailing bytes. Here a claim is held
//! to what the input could contain, and leftovers are refused. Numbers are checked by the types
//! that hold them.

use bincode::config::standard;
use bincode::de::Decoder;
use bincode::enc::EncoderImpl;
use bincode::enc::write::SizeWriter;
use bincode::error::DecodeError;
use bincode::{Decode, Encode};

use crate::limits::ReadLimits;

/// Why some bytes are not a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    /// The bytes stop part-way through.
    #[error("it ends too soon")]
    CutShort,
    /// There are bytes after the value.
    #[error("it has stray bytes at its end")]
    Trailing,
    /// A length is far beyond the bytes present.
    #[error("it claims to hold more than it does")]
    Inflated,
    /// A field holds something that it can't.
    #[error("it holds an impossible value")]
    Invalid,
    /// It holds a kind of thing that this version doesn't have.
    #[error("it holds something that this version doesn't know")]
    Unknown,
}

/// The bytes of `value`.
pub fn encode(value: &impl Encode) -> Vec<u8> {
    bincode::encode_to_vec(value, standard()).expect("plain data always fits in a Vec")
}

/// The length of [`encode`]'s result, without making it.
pub fn encoded_len(value: &impl Encode) -> usize {
    let mut encoder = EncoderImpl::new(SizeWriter::default(), standard());
    value.encode(&mut encoder).expect("counting bytes can't fail");
    encoder.into_writer().bytes_written
}

/// The value that `bytes` encode, with none left over.
pub fn decode<T: Decode<()>>(bytes: &[u8]) -> Result<T, Malformed> {
    decode_under(bytes, ReadLimits::Usual)
}

/// As [`decode`], under `limits`.
pub(crate) fn decode_under<T: Decode<()>>(
    bytes: &[u8],
    limits: ReadLimits,
) -> Result<T, Malformed> {
    // bincode's limit is a constant that counts decoded memory, so it comes in steps here.
    const KIB: usize = 1024;
    match bytes.len() / KIB {
        ..2 => decode_within::<T, { 128 * KIB }>(bytes),
        2..256 => decode_within::<T, { 8 * KIB * KIB }>(bytes),
        256.. if limits == ReadLimits::Lifted => decode_within::<T, { 256 * KIB * KIB }>(bytes),
        256.. => decode_within::<T, { 32 * KIB * KIB }>(bytes),
    }
}

/// Decodes a part of a larger value without counting it towards the limit. The caller must keep the
/// part in no more memory than its bytes took.
pub(crate) fn decode_unmetered<T: Decode<()>>(
    decoder: &mut impl Decoder,
) -> Result<T, DecodeError> {
    bincode::decode_from_reader(decoder.reader(), standard())
}

fn decode_within<T: Decode<()>, const LIMIT: usize>(bytes: &[u8]) -> Result<T, Malformed> {
    match bincode::decode_from_slice(bytes, standard().with_limit::<LIMIT>()) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok(_) => Err(Malformed::Trailing),
        Err(DecodeError::UnexpectedEnd { .. }) => Err(Malformed::CutShort),
        Err(DecodeError::LimitExceeded) => Err(Malformed::Inflated),
        Err(DecodeError::UnexpectedVariant { .. }) => Err(Malformed::Unknown),
        Err(_) => Err(Malformed::Invalid),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nine_bytes_that_claim_a_trillion_items_are_refused() {
        let claim = [&[253][..], &(1u64 << 40).to_le_bytes()].concat();
        assert_eq!(decode::<Vec<u32>>(&claim), Err(Malformed::Inflated));
    }

    #[test]
    fn missing_and_stray_bytes_are_refused() {
        assert_eq!(decode::<Vec<u8>>(&[2, 7, 8]), Ok(vec![7, 8]));
        assert_eq!(decode::<Vec<u8>>(&[2, 7]), Err(Malformed::CutShort));
        assert_eq!(decode::<Vec<u8>>(&[2, 7, 8, 9]), Err(Malformed::Trailing));
    }
}
