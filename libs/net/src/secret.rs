//! Unguessable bytes: fresh from the operating system, or derived from others.

use hmac::{Hmac, Mac};
use sha2::Sha256;

/// Fresh random bytes.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::getrandom(&mut bytes).expect("the operating system gives random bytes");
    bytes
}

/// Up to 32 bytes that follow from `key` and `purpose`, and reveal nothing about `key`.
pub fn derive<const N: usize>(key: &[u8], purpose: &[u8]) -> [u8; N] {
    const { assert!(N <= 32) };
    let tag = mac(key, purpose).finalize().into_bytes();
    std::array::from_fn(|index| tag[index])
}

/// Whether `bytes` are what [`derive`] gives. It takes the same time wherever they differ.
pub(crate) fn is_derived(bytes: &[u8; 32], key: &[u8], purpose: &[u8]) -> bool {
    mac(key, purpose).verify_slice(bytes).is_ok()
}

fn mac(key: &[u8], purpose: &[u8]) -> Hmac<Sha256> {
    Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes any key").chain_update(purpose)
}
