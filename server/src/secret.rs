//! Unguessable bytes: fresh from the operating system, or derived from others.

use ring::{hmac, rand};

/// Fresh random bytes.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    rand::SecureRandom::fill(&rand::SystemRandom::new(), &mut bytes)
        .expect("the operating system gives random bytes");
    bytes
}

/// Up to 32 bytes that follow from `key` and `purpose`, and reveal nothing about `key`.
pub fn derive<const N: usize>(key: &[u8], purpose: &[u8]) -> [u8; N] {
    const { assert!(N <= 32) };
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), purpose);
    std::array::from_fn(|index| tag.as_ref()[index])
}
