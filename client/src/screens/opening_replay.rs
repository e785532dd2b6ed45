//! Waiting for a replay to arrive and to be verified.

use std::task::Poll;

use latehome_shared::replay::Replay;
use latehome_shared::replay::notes::NotesError;

use super::backdrop::backdrop;
use super::{ReplayScreen, flying};
use crate::app::{Context, Next, Screen};
use crate::platform::{ReplayRequest, Task};
use crate::ui::FormState;

pub(crate) struct OpeningReplay {
    awaited: Awaited,
    /// The file of bots' notes that came with the replay, if one did.
    notes: Option<Vec<u8>>,
    form: FormState,
}

enum Awaited {
    Arriving(ReplayRequest),
    Verifying(Task<Result<Replay, String>>),
}

impl OpeningReplay {
    pub(crate) fn requested(request: ReplayRequest) -> Self {
        Self { awaited: Awaited::Arriving(request), notes: None, form: FormState::default() }
    }

    pub(super) fn of(replay: Replay) -> Self {
        Self { awaited: verifying(replay), notes: None, form: FormState::default() }
    }

    /// Where to go, once that is known.
    fn poll(&mut self, cx: &mut Context) -> Result<Next, String> {
        match &mut self.awaited {
            Awaited::Arriving(request) => match request.poll() {
                Poll::Pending => {}
                Poll::Ready(Ok(Some((replay, notes)))) => {
                    (self.awaited, self.notes) = (verifying(replay), notes)
                }
                Poll::Ready(Ok(None)) => return Ok(Next::Back),
                Poll::Ready(Err(error)) => return Err(error.problem()),
            },
            Awaited::Verifying(task) => {
                if let Some(replay) = task.poll() {
                    let mut screen =
                        ReplayScreen::new(&replay?).map_err(|error| error.to_string())?;
                    match self.notes.take().map(|file| screen.add_notes(&file)) {
                        // Some sites answer every address with a page.
                        None | Some(Ok(()) | Err(NotesError::NotNotes)) => {}
                        Some(Err(why)) => {
                            cx.notify(format!("The file of bots' notes can't be shown: {why}"))
                        }
                    }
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
        self.poll(cx).unwrap_or_else(|why| {
            tracing::warn!("{why}");
            cx.notify(format!("That replay can't be played. {why}"));
            Next::Back
        })
    }
}
