//! Slow work, kept off the thread that draws.

use std::sync::mpsc::{self, Receiver};

/// A value that is being worked out on a thread of its own.
pub(crate) struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub(crate) fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(work()).ok());
        Self(receiver)
    }

    /// Gives the value once, when it is ready. Call this every frame.
    pub(crate) fn poll(&mut self) -> Option<T> {
        self.0.try_recv().ok()
    }
}
