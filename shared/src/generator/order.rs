//! Which set pieces a course has, and in what order.

use super::pieces::Piece::{self, Belt, Binary, Depot, Desert, Giant, Slalom, Sling};
use crate::random::Random;

/// The course takes from these two decks in turn: a chance to gain speed, and then something to
/// spend it on. Dealing from decks, rather than rolling dice, keeps courses varied and alike in pace.
const DECKS: [&[Piece]; 2] =
    [&[Sling, Sling, Sling, Giant], &[Binary, Depot, Slalom, Belt, Belt, Desert]];

/// Pieces whose spans fill most of `room`.
pub(super) fn choose_pieces(random: &mut Random, mut room: f64) -> Vec<Piece> {
    let mut order = Vec::new();
    let mut hands: [Vec<Piece>; 2] = [Vec::new(), Vec::new()];
    loop {
        let turn = order.len() % DECKS.len();
        let hand = &mut hands[turn];
        if hand.is_empty() {
            hand.extend(DECKS[turn]);
            random.shuffle(hand);
        }
        match hand.pop() {
            Some(piece) if piece.span() <= room => {
                room -= piece.span();
                order.push(piece);
            }
            _ => return order,
        }
    }
}
