//! Whole batches through two Ed25519 crates. Columns are rows of fixed width.

use ed25519_simd::{HotKeyCache, VerifyInput, Zip215Verifier};
use ed25519_zebra::{Signature, VerificationKeyBytes, batch};
use std::slice::{from_raw_parts, from_raw_parts_mut};

type Keys = *const [u8; 32];
type Rows = *const [u8; 64];

unsafe fn inputs<'a>(keys: Keys, messages: Rows, signatures: Rows, count: usize) -> Vec<VerifyInput<'a>> {
    let (keys, messages, signatures) = unsafe {
        (from_raw_parts(keys, count), from_raw_parts(messages, count), from_raw_parts(signatures, count))
    };
    (0..count)
        .map(|i| VerifyInput { public_key: keys[i], signature: signatures[i], message: &messages[i] })
        .collect()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn simd(keys: Keys, messages: Rows, signatures: Rows, count: usize, out: *mut bool) {
    let (items, out) = unsafe { (inputs(keys, messages, signatures, count), from_raw_parts_mut(out, count)) };
    if items[0].public_key == items[1].public_key {
        Zip215Verifier::with_cache(HotKeyCache::with_capacity(256)).verify_batch(&items, out);
    } else {
        Zip215Verifier::new().verify_batch(&items, out);
    }
}

/// Gives one verdict for the whole batch.
#[unsafe(no_mangle)]
unsafe extern "C" fn zebra(keys: Keys, messages: Rows, signatures: Rows, count: usize, out: *mut bool) {
    let (items, out) = unsafe { (inputs(keys, messages, signatures, count), from_raw_parts_mut(out, count)) };
    let mut verifier = batch::Verifier::new();
    for item in items {
        let key = VerificationKeyBytes::from(item.public_key);
        verifier.queue((key, Signature::from_bytes(&item.signature), item.message));
    }
    out.fill(verifier.verify(rand::rng()).is_ok());
}
