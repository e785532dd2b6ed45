//! Building a course's terrain, which is slow, before the session needs it.

use std::sync::Arc;

use latehome_formats::map::Check;
use latehome_net::wire::{Occasion, ToClient};
use latehome_shared::codec;
use latehome_shared::map::{Course, Map, MapError};

use super::Ending;

/// A course that a message calls for. A shell that has threads builds it on one, and gives it to
/// [`super::Session::handle_course`] before the message. Otherwise the session builds it.
pub struct SlowCourse {
    map: Map,
    check: Check,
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
        is_slow.then(|| Self { map, check: check_for(occasion) })
    }

    /// The course, or the end of the session if the map is refused.
    pub fn build(self) -> Result<Arc<Course>, Ending> {
        (self.check)(self.map).map(Arc::new).map_err(|error| refusal_of(&error))
    }
}

/// How a session ends when the server's map has `error`.
pub(super) fn refusal_of(error: &MapError) -> Ending {
    if error.is_over_a_limit() { Ending::CourseTooLarge } else { Ending::Nonsense }
}

/// The warm-up has no Earth, and anything else must have one or be an arena.
pub(super) fn check_for(occasion: Occasion) -> Check {
    if occasion == Occasion::WarmUp { Course::new } else { Course::for_racing }
}

#[cfg(test)]
mod tests {
    use latehome_formats::map::BuiltIn;

    use latehome_shared::race::Mode;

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
        let built = SlowCourse::in_message(&message(&canyon), Some(&moon)).unwrap().build();
        assert!(built == Ok(canyon.clone()));
        assert!(SlowCourse::in_message(&message(&canyon), Some(&canyon)).is_none());
        assert!(SlowCourse::in_message(&message(&moon), None).is_none());
    }
}
