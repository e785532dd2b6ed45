//! Values to bytes and back: the only place that calls bincode.
//!
//! Left to itself bincode trusts a claimed length and ignores trailing bytes. Here a claim is held
//! to what the input could contain, and leftovers are refused. Numbers are checked by the types
//! that hold them.

use bincode::config::standard;
use bincode::de::read::{Reader, SliceReader};
use bincode::de::{Decoder, DecoderImpl};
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
    const KIB: usize = 1024;
    const MOST_MEMORY: usize = 256 * KIB * KIB;
    let memory = match bytes.len() / KIB {
        ..2 => 128 * KIB,
        2..256 => 8 * KIB * KIB,
        256.. if limits == ReadLimits::Lifted => MOST_MEMORY,
        256.. => 32 * KIB * KIB,
    };
    // bincode's limit on decoded memory is a constant, so a lower one is had by spending the difference.
    let config = standard().with_limit::<MOST_MEMORY>();
    let mut decoder = DecoderImpl::new(SliceReader::new(bytes), config, ());
    match decoder.claim_bytes_read(MOST_MEMORY - memory).and_then(|()| T::decode(&mut decoder)) {
        Ok(value) if decoder.reader().peek_read(1).is_none() => Ok(value),
        Ok(_) => Err(Malformed::Trailing),
        Err(DecodeError::UnexpectedEnd { .. }) => Err(Malformed::CutShort),
        Err(DecodeError::LimitExceeded) => Err(Malformed::Inflated),
        Err(DecodeError::UnexpectedVariant { .. }) => Err(Malformed::Unknown),
        Err(_) => Err(Malformed::Invalid),
    }
}

/// Decodes a part of a larger value without counting it towards the limit. The caller must keep the
/// part in no more memory than its bytes took.
pub(crate) fn decode_unmetered<T: Decode<()>>(
    decoder: &mut impl Decoder,
) -> Result<T, DecodeError> {
    bincode::decode_from_reader(decoder.reader(), standard())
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
    fn a_short_input_may_claim_less_memory_than_a_long_one() {
        let million = [&[252][..], &1_000_000u32.to_le_bytes()].concat();
        assert_eq!(decode::<Vec<u8>>(&million), Err(Malformed::Inflated));
        assert_eq!(decode::<Vec<u8>>(&[million, vec![0; 4096]].concat()), Err(Malformed::CutShort));
    }

    #[test]
    fn missing_and_stray_bytes_are_refused() {
        assert_eq!(decode::<Vec<u8>>(&[2, 7, 8]), Ok(vec![7, 8]));
        assert_eq!(decode::<Vec<u8>>(&[2, 7]), Err(Malformed::CutShort));
        assert_eq!(decode::<Vec<u8>>(&[2, 7, 8, 9]), Err(Malformed::Trailing));
    }
}
