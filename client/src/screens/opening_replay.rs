//! Waiting for a replay to arrive and to be verified.

use std::task::Poll;

use latehome_shared::replay::Replay;

use super::backdrop::backdrop;
use super::{ReplayScreen, flying};
use crate::app::{Context, Next, Screen};
use crate::platform::{ReplayRequest, Task};
use crate::ui::FormState;

pub(crate) struct OpeningReplay {
    awaited: Awaited,
    form: FormState,
}

enum Awaited {
    Arriving(ReplayRequest),
    Verifying(Task<Result<Replay, String>>),
}

impl OpeningReplay {
    pub(crate) fn requested(request: ReplayRequest) -> Self {
        Self { awaited: Awaited::Arriving(request), form: FormState::default() }
    }

    pub(super) fn of(replay: Replay) -> Self {
        Self { awaited: verifying(replay), form: FormState::default() }
    }

    /// Where to go, once that is known.
    fn poll(&mut self) -> Result<Next, String> {
        match &mut self.awaited {
            Awaited::Arriving(request) => match request.poll() {
                Poll::Pending => {}
                Poll::Ready(Ok(Some(replay))) => self.awaited = verifying(replay),
                Poll::Ready(Ok(None)) => return Ok(Next::Back),
                Poll::Ready(Err(error)) => return Err(error.problem()),
            },
            Awaited::Verifying(task) => {
                if let Some(replay) = task.poll() {
                    let screen = ReplayScreen::new(&replay?).map_err(|error| error.to_string())?;
                    return Ok(Next::Replace(Box::new(screen)));
                }
            }
        }
        Ok(Next::Stay)
    }
}

fn verifying(replay: Replay) -> Awaited {
    Awaited::Verifying(Task::spawn(|| {
        replay.verify().map_err(|error| error.to_string())?;
        Ok(replay)
    }))
}

impl Screen for OpeningReplay {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if flying::short_menu(cx, &mut self.form, "Opening the replay…", &[("Cancel", ())])
            .is_some()
        {
            return Next::Back;
        }
        self.poll().unwrap_or_else(|why| {
            tracing::warn!("{why}");
            cx.notify(format!("That replay can't be played. {why}"));
            Next::Back
        })
    }
}
