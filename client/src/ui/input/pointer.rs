//! Fingers and the mouse's left button, which are followed alike from press to release.

use std::time::Duration;

use latehome_net::Timestamp;
use macroquad::prelude::Vec2;

/// A press that strays further than this is a drag, and no longer a click.
const SLOP: f32 = 10.0;
/// A drag at least this long, let go within this time, is a swipe.
const SWIPE_LENGTH: f32 = 40.0;
const SWIPE_TIME: Duration = Duration::from_millis(300);

/// What is pressing on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointer {
    Mouse,
    Finger(u64),
}

/// One press, as it stands in one frame. It is listed from the frame in which it began to the one in
/// which it ended, which may be the same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Press {
    pub(crate) pointer: Pointer,
    /// Where the press came down, and where it is now.
    pub(crate) from: Vec2,
    pub(crate) at: Vec2,
    /// How far it has gone in this frame.
    pub(crate) moved: Vec2,
    /// Whether the press has ever strayed from where it came down.
    pub(crate) dragged: bool,
    pub(crate) began: bool,
    pub(crate) ended: bool,
    pub(crate) since: Timestamp,
}

impl Press {
    /// Which way it went, if it has just ended as a swipe.
    pub(crate) fn swipe(&self, now: Timestamp) -> Option<Vec2> {
        let way = self.at - self.from;
        (self.ended && way.length() > SWIPE_LENGTH && now < self.since + SWIPE_TIME).then_some(way)
    }
}

/// Every press that is under way.
#[derive(Debug, Default)]
pub(super) struct Presses(Vec<Press>);

impl Presses {
    pub(super) fn press(&mut self, pointer: Pointer, at: Vec2, now: Timestamp) {
        // A release outside the window may never have been reported.
        self.cancel(pointer);
        self.0.push(Press {
            pointer,
            from: at,
            at,
            moved: Vec2::ZERO,
            dragged: false,
            began: true,
            ended: false,
            since: now,
        });
    }

    pub(super) fn drag(&mut self, pointer: Pointer, to: Vec2) -> Option<&mut Press> {
        let contact = self.0.iter_mut().find(|each| each.pointer == pointer && !each.ended)?;
        contact.moved += to - std::mem::replace(&mut contact.at, to);
        contact.dragged |= to.distance(contact.from) > SLOP;
        Some(contact)
    }

    /// Gives the place that was clicked, unless the press had become a drag.
    pub(super) fn release(&mut self, pointer: Pointer, at: Vec2) -> Option<Vec2> {
        let contact = self.drag(pointer, at)?;
        contact.ended = true;
        (!contact.dragged).then_some(contact.from)
    }

    /// Forgets a press, with no click or swipe.
    pub(super) fn cancel(&mut self, pointer: Pointer) {
        self.0.retain(|each| each.pointer != pointer || each.ended);
    }

    /// The presses of the frame that is beginning, oldest first.
    pub(super) fn next_frame(&mut self) -> Vec<Press> {
        let frame = self.0.clone();
        self.0.retain_mut(|contact| {
            (contact.began, contact.moved) = (false, Vec2::ZERO);
            !contact.ended
        });
        frame
    }
}

#[cfg(test)]
mod tests {
    use macroquad::prelude::vec2;

    use super::*;

    #[test]
    fn a_finger_that_scrolls_away_and_comes_back_has_not_tapped() {
        let (mut contacts, finger, start) =
            (Presses::default(), Pointer::Finger(7), vec2(50.0, 50.0));
        contacts.press(finger, start, Timestamp::START);
        assert_eq!(contacts.release(finger, start + 3.0), Some(start));
        contacts.press(finger, start, Timestamp::START);
        contacts.drag(finger, start + 30.0);
        assert_eq!(contacts.release(finger, start), None);
        assert_eq!([contacts.next_frame().len(), contacts.next_frame().len()], [2, 0]);
    }
}
