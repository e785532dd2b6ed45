//! The answers to the latest orders, so that an order that is sent again is answered and not obeyed again.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use axum::http::StatusCode;
use parking_lot::Mutex;

use super::caller::{Caller, Refusal};
use crate::access_key::KeyHash;
use crate::answer::Answer;

/// How many orders are remembered. A resend comes within moments, long before so many others have.
const KEPT: usize = 256;

#[derive(Default)]
pub(super) struct Receipts(Mutex<VecDeque<Arc<Receipt>>>);

struct Receipt {
    sender: KeyHash,
    /// The request's `Idempotency-Key`.
    id: String,
    words: Vec<String>,
    /// A copy of the request that comes while the first is being carried out waits here.
    reply: OnceLock<Result<Answer, Refusal>>,
}

impl Receipts {
    /// Gives `caller`'s order, unless they have sent it before under this `id`.
    pub(super) fn give_once(
        &self,
        caller: &Caller<'_>,
        id: String,
        words: &[String],
    ) -> Result<Answer, Refusal> {
        let receipt = self.find_or_add(&caller.holder.key_hash, id, words);
        if receipt.words != words {
            let why = "that Idempotency-Key was sent before, with another order";
            return Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, why));
        }
        receipt.reply.get_or_init(|| caller.give(words)).clone()
    }

    fn find_or_add(&self, sender: &KeyHash, id: String, words: &[String]) -> Arc<Receipt> {
        let mut receipts = self.0.lock();
        if let Some(known) = receipts.iter().find(|it| it.id == id && it.sender == *sender) {
            return known.clone();
        }
        if receipts.len() == KEPT {
            receipts.pop_front();
        }
        let (sender, words) = (sender.clone(), words.to_vec());
        let receipt = Arc::new(Receipt { sender, id, words, reply: OnceLock::new() });
        receipts.push_back(receipt.clone());
        receipt
    }
}
