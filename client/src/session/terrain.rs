//! Building a course's terrain, which is slow, before the session needs it.

use std::sync::Arc;

use latehome_net::wire::{Occasion, ToClient};
use latehome_shared::codec;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{Course, Map, MapError, MapUse};

use super::Ending;

/// A course that a message calls for. A shell that has threads builds it on one, and gives it to
/// [`super::Session::handle_course`] before the message. Otherwise the session builds it.
pub struct SlowCourse {
    map: Map,
    purpose: MapUse,
}

impl SlowCourse {
    /// The course in `message`, if it has terrain and is not the one that was built `last`.
    pub fn in_message(message: &[u8], last: Option<&Course>) -> Option<Self> {
        let (map, occasion) = match codec::decode(message).ok()? {
            ToClient::NextCourse(map, _) => (*map, Occasion::Race),
            ToClient::Race(briefing) => (briefing.map, briefing.occasion),
            _ => return None,
        };
        let is_slow = !map.terrain.is_empty() && last.is_none_or(|last| *last.map() != map);
        is_slow.then(|| Self { map, purpose: purpose_of(occasion) })
    }

    /// The course, or the end of the session if the map is refused.
    pub fn build(self, limits: ReadLimits) -> Result<Arc<Course>, Ending> {
        Course::checked(self.map, self.purpose, limits)
            .map(Arc::new)
            .map_err(|error| refusal_of(&error))
    }
}

/// How a session ends when the server's map has `error`.
pub(super) fn refusal_of(error: &MapError) -> Ending {
    if error.is_over_a_limit() { Ending::CourseTooLarge } else { Ending::Nonsense }
}

/// The warm-up has no Earth, and anything else must have one or be an arena.
pub(super) fn purpose_of(occasion: Occasion) -> MapUse {
    if occasion == Occasion::WarmUp { MapUse::Flying } else { MapUse::Racing }
}

#[cfg(test)]
mod tests {
    use latehome_formats::map::BuiltIn;

    use latehome_shared::mode::Mode;

    use super::*;

    #[test]
    fn only_a_new_map_with_terrain_is_built_ahead() {
        let message = |course: &Course| {
            codec::encode(&ToClient::NextCourse(Box::new(course.map().clone()), Mode::Race))
        };
        let (canyon, moon) = (
            BuiltIn::called("canyon").unwrap().course(),
            BuiltIn::called("moon").unwrap().course(),
        );
        let built = SlowCourse::in_message(&message(&canyon), Some(&moon))
            .unwrap()
            .build(ReadLimits::Usual);
        assert!(built == Ok(canyon.clone()));
        assert!(SlowCourse::in_message(&message(&canyon), Some(&canyon)).is_none());
        assert!(SlowCourse::in_message(&message(&moon), None).is_none());
    }
}
