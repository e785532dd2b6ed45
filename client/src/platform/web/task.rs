//! Slow work, on a page that has no threads.

/// Work that is done in its second poll, so that a frame can first say what the wait is for.
pub(crate) struct Task<T> {
    work: Option<Box<dyn FnOnce() -> T>>,
    was_polled: bool,
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self { work: Some(Box::new(work)), was_polled: false }
    }

    pub(crate) fn poll(&mut self) -> Option<T> {
        let was_polled = std::mem::replace(&mut self.was_polled, true);
        self.work.take_if(|_| was_polled).map(|work| work())
    }
}
