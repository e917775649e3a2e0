//! Whole batches through other crates. Columns are rows of fixed width.

use aws_lc_rs::signature::{self as aws, UnparsedPublicKey, VerificationAlgorithm};
use std::slice::{from_raw_parts, from_raw_parts_mut};

struct Columns {
    keys: *const u8,
    messages: *const u8,
    signatures: *const u8,
    count: usize,
    verdicts: *mut bool,
}

type Item<'a, const K: usize, const M: usize, const S: usize> =
    (&'a [u8; K], &'a [u8; M], &'a [u8; S]);

impl Columns {
    /// For keys of K bytes, messages of M and signatures of S.
    unsafe fn open<'a, const K: usize, const M: usize, const S: usize>(
        &self,
    ) -> (Vec<Item<'a, K, M, S>>, &'a mut [bool]) {
        unsafe {
            let keys = from_raw_parts(self.keys.cast(), self.count);
            let messages = from_raw_parts(self.messages.cast(), self.count);
            let signatures = from_raw_parts(self.signatures.cast(), self.count);
            let items = (0..self.count).map(|i| (&keys[i], &messages[i], &signatures[i]));
            (
                items.collect(),
                from_raw_parts_mut(self.verdicts, self.count),
            )
        }
    }
}

/// Exports a function of `Columns`, with those as its five arguments.
macro_rules! export {
    ($name:ident, $work:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            keys: *const u8,
            messages: *const u8,
            signatures: *const u8,
            count: usize,
            verdicts: *mut bool,
        ) {
            $work(&Columns {
                keys,
                messages,
                signatures,
                count,
                verdicts,
            })
        }
    };
}

export!(
    aws_p256,
    by_aws::<65, 64, 64>(&aws::ECDSA_P256_SHA256_FIXED)
);
export!(
    aws_p384,
    by_aws::<97, 64, 96>(&aws::ECDSA_P384_SHA384_FIXED)
);
export!(
    aws_p521,
    by_aws::<133, 64, 132>(&aws::ECDSA_P521_SHA512_FIXED)
);
export!(
    aws_secp256k1,
    by_aws::<65, 32, 64>(&aws::ECDSA_P256K1_SHA256_FIXED)
);
export!(aws_ed25519, by_aws::<32, 64, 64>(&aws::ED25519));
export!(dalek, one_by_one(by_dalek));
export!(libsecp256k1, one_by_one(by_libsecp256k1));
export!(zebra, by_zebra);
#[cfg(feature = "ed25519-simd")]
export!(simd, by_simd);

fn one_by_one<const K: usize, const M: usize, const S: usize>(
    verify: impl Fn(Item<K, M, S>) -> Option<()>,
) -> impl Fn(&Columns) {
    move |columns| {
        let (items, verdicts) = unsafe { columns.open() };
        for (item, verdict) in items.into_iter().zip(verdicts) {
            *verdict = verify(item).is_some();
        }
    }
}

fn by_aws<const K: usize, const M: usize, const S: usize>(
    algorithm: &'static dyn VerificationAlgorithm,
) -> impl Fn(&Columns) {
    one_by_one::<K, M, S>(move |(key, message, signature)| {
        UnparsedPublicKey::new(algorithm, key)
            .verify(message, signature)
            .ok()
    })
}

fn by_dalek((key, message, signature): Item<32, 64, 64>) -> Option<()> {
    use ed25519_dalek::{Signature, Verifier, VerifyingKey};
    let key = VerifyingKey::from_bytes(key).ok()?;
    key.verify(message, &Signature::from_bytes(signature)).ok()
}

fn by_libsecp256k1((key, message, signature): Item<65, 32, 64>) -> Option<()> {
    use secp256k1::{Message, PublicKey, SECP256K1, ecdsa::Signature};
    let digest = aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, message);
    let digest = Message::from_digest(digest.as_ref().try_into().ok()?);
    let signature = Signature::from_compact(signature).ok()?;
    SECP256K1
        .verify_ecdsa(digest, &signature, &PublicKey::from_slice(key).ok()?)
        .ok()
}

#[cfg(feature = "ed25519-simd")]
fn by_simd(columns: &Columns) {
    use ed25519_simd::{HotKeyCache, VerifyInput, Zip215Verifier};
    let (items, verdicts) = unsafe { columns.open::<32, 64, 64>() };
    let inputs: Vec<_> = items
        .into_iter()
        .map(|(&public_key, message, &signature)| VerifyInput {
            public_key,
            signature,
            message,
        })
        .collect();
    if inputs[0].public_key == inputs[1].public_key {
        Zip215Verifier::with_cache(HotKeyCache::with_capacity(256)).verify_batch(&inputs, verdicts);
    } else {
        Zip215Verifier::new().verify_batch(&inputs, verdicts);
    }
}

/// Gives one verdict for the whole batch.
fn by_zebra(columns: &Columns) {
    use ed25519_zebra::{Signature, VerificationKeyBytes, batch};
    let (items, verdicts) = unsafe { columns.open::<32, 64, 64>() };
    let mut verifier = batch::Verifier::new();
    for (&key, message, signature) in items {
        verifier.queue((
            VerificationKeyBytes::from(key),
            Signature::from_bytes(signature),
            message,
        ));
    }
    verdicts.fill(verifier.verify(rand::rng()).is_ok());
}
