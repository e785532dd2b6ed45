//! The threads that do a server's slow work, so that the one that ticks never waits.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use tokio::sync::mpsc::UnboundedSender;

use super::tick_loop::LoopInput;
use super::{BotRunner, Club, Notice, archive};
use crate::hosting::{BotGroup, BotOrder, BotReport, BotTask, Change, CourseOrder};

pub(super) struct Workers {
    answers: UnboundedSender<LoopInput>,
    pub(super) archive: Sender<Vec<Change>>,
    pub(super) courses: Sender<CourseOrder>,
    /// Each group of bots has a thread to itself.
    bots: BTreeMap<BotGroup, Sender<BotOrder>>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub(super) fn start(
        mut club: Option<Club>,
        answers: UnboundedSender<LoopInput>,
        operator: Sender<Notice>,
    ) -> io::Result<Self> {
        let store = move |changes| {
            Some(LoopInput::Stored(archive::store(club.as_mut(), changes, &operator)))
        };
        let (archive, storing) = worker("archive", answers.clone(), store)?;
        let build = |order: CourseOrder| Some(LoopInput::Course(order.build()));
        let (courses, building) = worker("courses", answers.clone(), build)?;
        let threads = vec![storing, building];
        Ok(Self { answers, archive, courses, bots: BTreeMap::new(), threads })
    }

    pub(super) fn fly_bots(&mut self, order: BotOrder) {
        let (group, is_last) = (order.group, matches!(order.task, BotTask::Finish(_)));
        if let (Entry::Vacant(entry), BotTask::Start { .. }) = (self.bots.entry(group), &order.task)
        {
            let mut runner = BotRunner::default();
            let fly = move |order| runner.handle(order).map(LoopInput::Bots);
            match worker("bots", self.answers.clone(), fly) {
                Ok((orders, thread)) => {
                    entry.insert(orders);
                    self.threads.retain(|thread| !thread.is_finished());
                    self.threads.push(thread);
                }
                Err(error) => {
                    let outcome = Err(format!("no thread could be started for them: {error}"));
                    self.answers.send(LoopInput::Bots(BotReport { group, outcome })).ok();
                }
            }
        }
        if let Some(orders) = self.bots.get(&group) {
            orders.send(order).ok();
        }
        if is_last {
            self.bots.remove(&group);
        }
    }

    /// Waits for what has been ordered. A group's thread kills its programs as it ends.
    pub(super) fn finish(self) {
        drop((self.archive, self.courses, self.bots));
        for thread in self.threads {
            thread.join().ok();
        }
    }
}

/// A thread that does `work` on each job in turn, until the sender is dropped.
fn worker<Job: Send + 'static>(
    name: &str,
    answers: UnboundedSender<LoopInput>,
    work: impl FnMut(Job) -> Option<LoopInput> + Send + 'static,
) -> io::Result<(Sender<Job>, JoinHandle<()>)> {
    let (sender, jobs) = mpsc::channel();
    let thread = thread::Builder::new().name(name.into()).spawn(move || {
        for answer in jobs.into_iter().filter_map(work) {
            answers.send(answer).ok();
        }
    })?;
    Ok((sender, thread))
}
