//! Talking to running bots: questions, answers, and retiring those that fail.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_shared::flight::{Input, ShipId};
use latehome_shared::names;
use latehome_shared::replay::notes::BotNotes;
use latehome_shared::time::Tick;
use tracing::info;

use crate::fault::{Cause, Retired};
use crate::meter::Meter;
use crate::notebook::Notebook;
use crate::pipes::{Heard, LONGEST_LINE, Pipes};
use crate::process::Process;
use crate::{BotCommand, Shortage, StartError, are_stopped, post_mortem, protocol, sandbox};

/// How long a bot may keep a race waiting for an answer, unless someone says otherwise.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// How long a bot has to exit by itself after the race, before it is killed.
const GRACE: Duration = Duration::from_millis(500);
/// How many more lines are read from a bot after a wrong one, in case that began a crash report.
const REPORT_LINES: usize = 10;
/// How long a sandbox may take to set up.
const SANDBOX_PATIENCE: Duration = Duration::from_secs(60);
/// The longest single wait, after which limits and [`are_stopped`] are looked at again.
pub(crate) const POLL: Duration = Duration::from_millis(20);

/// Where the standard error of `ship`'s program is kept, beside its race's `replay`.
pub fn log_beside(replay: &Path, ship: ShipId) -> PathBuf {
    let race = replay.file_stem().unwrap_or_default().display();
    replay.with_file_name(format!("{race}-{}.log", ship.0))
}

/// The first answer gets three times as long, for the bot to start up in.
pub(crate) fn allowing_for_start_up(patience: Duration, is_first: bool) -> Duration {
    patience * if is_first { 3 } else { 1 }
}

/// A running bot. Dropping it kills it.
pub(crate) struct Program<P> {
    command: BotCommand,
    process: Process,
    pipes: P,
    meter: Meter,
    lines_read: u64,
    /// What it has said, drawn and logged, unless its standard error is passed on.
    notebook: Option<Notebook>,
}

impl<P: Pipes> Program<P> {
    /// Starts a bot. With `keep_log`, its notes are kept for [`Program::finish`]. Otherwise its standard error
    /// is passed on.
    pub(crate) fn start(command: &BotCommand, keep_log: bool) -> Result<Self, StartError> {
        let (process, streams) = Process::start(command, keep_log)?;
        let pipes = P::open(streams).map_err(|error| StartError::of(command, &error))?;
        let meter = Meter::new(command.limits, process.id());
        let notebook = keep_log.then(Notebook::default);
        let mut program =
            Self { command: command.clone(), process, pipes, meter, lines_read: 0, notebook };
        // A sandbox writes a line of its own before it starts the bot, so the bot can't be to blame.
        if command.limits.sandbox
            && !matches!(program.hear_by(Instant::now() + SANDBOX_PATIENCE), Heard::Line(_))
        {
            let cause = sandbox::explain_failure(&program.last_words());
            return Err(Shortage::new(command, cause).into());
        }
        Ok(program)
    }

    /// Sends one of the protocol's lines, unless the bot is far behind with its reading.
    pub(crate) fn tell(&mut self, line: Arc<str>) {
        self.pipes.send(line);
    }

    /// Sends the `question` about `tick`, with how much thinking the bot has left.
    pub(crate) fn ask(&mut self, tick: Tick, question: Arc<str>) {
        self.turn_to(tick);
        match self.meter.left(tick) {
            Some(left) => self.tell(protocol::with_seconds_left(&question, left)),
            None => self.tell(question),
        }
    }

    /// Notes what the bot has logged so far. What it logs from now on is about `tick`.
    pub(crate) fn turn_to(&mut self, tick: Tick) {
        if let Some(notebook) = &mut self.notebook {
            notebook.log(&self.pipes.take_log());
            notebook.turn_to(tick);
        }
    }

    /// How long the bot has thought for, as its limits count that.
    pub(crate) fn thinking(&mut self) -> Duration {
        self.meter.total()
    }

    /// The bot's answer for `tick`, or `None` if there is none by `deadline`.
    pub(crate) fn answer(
        &mut self,
        tick: Tick,
        deadline: Instant,
    ) -> Result<Option<Input>, Retired> {
        loop {
            let (answer, now) = (self.answer_so_far(tick)?, Instant::now());
            if answer.is_some() || now >= deadline {
                return Ok(answer);
            }
            Self::wait_for([&mut *self], deadline - now);
        }
    }

    /// Puts its question about `tick` to each of `all` at once, and gives their answers in the same
    /// order. A bot with no question coasts. Each may keep the race waiting for `patience`, as its
    /// [`Meter`] counts that, and all are kept to their limits until the last has answered.
    pub(crate) fn ask_all(
        all: Vec<(&mut Self, Option<Arc<str>>)>,
        tick: Tick,
        patience: Duration,
    ) -> Vec<Result<Input, Retired>> {
        let mut all = Vec::from_iter(all.into_iter().map(|(program, question)| {
            let answer = question.is_none().then_some(Ok(Input::COAST));
            if let Some(question) = question {
                program.ask(tick, question);
            }
            (program.meter.waited() + patience, program, answer)
        }));
        loop {
            for (most_waited, program, answer) in &mut all {
                let latest = match *answer {
                    None => match program.answer_so_far(tick).transpose() {
                        Some(answer) => answer,
                        None if program.meter.has_waited_over(*most_waited) => {
                            Err(Retired::hung(tick, patience))
                        }
                        None => continue,
                    },
                    Some(Ok(input)) => program.check_limits(tick).map(|()| input),
                    Some(Err(_)) => continue,
                };
                *answer = Some(latest.inspect_err(|_| program.process.kill()));
            }
            if let Some(answers) = all.iter().map(|(.., answer)| answer.clone()).collect() {
                return answers;
            }
            let thinking = all.iter_mut().filter(|(.., answer)| answer.is_none());
            Self::wait_for(thinking.map(|(_, program, _)| &mut **program), POLL);
        }
    }

    /// Retires the bot at `tick` if it has broken a limit.
    pub(crate) fn check_limits(&mut self, tick: Tick) -> Result<(), Retired> {
        self.meter.check(tick).map_err(|why| Retired::new(tick, why))
    }

    /// Waits briefly for any of `all` to say something, and charges each of them for the wait.
    fn wait_for<'a>(all: impl IntoIterator<Item = &'a mut Self>, longest: Duration)
    where
        P: 'a,
    {
        let (mut pipes, meters): (Vec<_>, Vec<_>) =
            all.into_iter().map(|program| (&mut program.pipes, &mut program.meter)).unzip();
        let began = Instant::now();
        P::wait(&mut pipes, longest.min(POLL));
        // If the wait overran by much, this process was held up, and no bot is to blame.
        let span = began.elapsed().min(2 * POLL);
        for meter in meters {
            meter.add_wait(span, pipes.len());
        }
    }

    fn answer_so_far(&mut self, tick: Tick) -> Result<Option<Input>, Retired> {
        if are_stopped() {
            return Err(Retired::new(tick, "the race was interrupted"));
        }
        self.check_limits(tick)?;
        let line = match self.pipes.receive() {
            Heard::Nothing => return Ok(None),
            Heard::Line(line) => line,
            Heard::End => return Err(Retired { tick, cause: self.cause_of_exit() }),
        };
        self.lines_read += 1;
        let answer = match line.len() {
            LONGEST_LINE => Err(format!("it is over {} KiB long", LONGEST_LINE >> 10)),
            _ => protocol::answer(&line, tick),
        };
        let (input, remarks) =
            answer.map_err(|why| Retired { tick, cause: self.reject(line, &why, tick) })?;
        if let Some(notebook) = &mut self.notebook {
            notebook.log(&self.pipes.take_log());
            notebook.remark(remarks);
        }
        Ok(Some(input))
    }

    /// Kills a bot whose output has ended, and says why it ended as far as that can be told.
    fn cause_of_exit(&mut self) -> Cause {
        let script = || post_mortem::broken_script(&self.command).map(str::to_owned);
        let found = (self.lines_read == 0).then(script).flatten();
        let found = found.or_else(|| self.limit_reached(Vec::new()));
        found.map_or(Cause::Exited { lines: self.lines_read }, Cause::DiedOf)
    }

    /// Kills the bot for a `line` that isn't its answer for `tick`. Only its author is shown the line.
    fn reject(&mut self, mut line: Vec<u8>, why: &str, tick: Tick) -> Cause {
        let (number, quoted) = (self.lines_read, excerpt(&String::from_utf8_lossy(&line), 80));
        let in_full =
            format!("line {number} of its output is `{quoted}`, and {}", excerpt(why, 200));
        // Java writes its crash reports to standard output.
        if self.command.limits.need_linux() {
            self.pipes.close_input();
            let deadline = Instant::now() + GRACE;
            for _ in 0..REPORT_LINES {
                let Heard::Line(next) = self.hear_by(deadline) else { break };
                line.extend(next);
            }
        }
        if let Some(limit) = self.limit_reached(line) {
            return Cause::DiedOf(limit);
        }
        let note = format!("Retired at tick {tick}: {in_full}");
        match &mut self.notebook {
            Some(notebook) => notebook.tell_author(&note),
            None => info!("{note}"),
        }
        Cause::WrongLine { number, in_full }
    }

    /// Kills the bot, and names any limit that its standard error or its last `output` tells of.
    fn limit_reached(&mut self, mut output: Vec<u8>) -> Option<String> {
        self.process.kill();
        if let Some(notebook) = &mut self.notebook {
            notebook.log(&self.pipes.take_last_of_log());
            output.extend(notebook.log_so_far());
        }
        post_mortem::limit_reached(self.command.limits, &output)
    }

    /// The next thing from the bot's output. The bot isn't charged for the wait.
    fn hear_by(&mut self, deadline: Instant) -> Heard {
        while Instant::now() < deadline {
            match self.pipes.receive() {
                Heard::Nothing => P::wait(&mut [&mut self.pipes], POLL),
                heard => return heard,
            }
        }
        Heard::Nothing
    }

    /// Sends the bot its last line, and closes its input.
    pub(crate) fn tell_last(&mut self, line: Arc<str>) {
        self.tell(line);
        self.pipes.close_input();
    }

    /// Kills the bot, after a moment to exit by itself if `patiently`, and gives its notes.
    pub(crate) fn finish(mut self, patiently: bool) -> BotNotes {
        let deadline = Instant::now() + if patiently { GRACE } else { Duration::ZERO };
        while let Heard::Line(_) = self.hear_by(deadline) {}
        drop(self.process);
        let Some(mut notebook) = self.notebook else { return BotNotes::default() };
        notebook.log(&self.pipes.take_last_of_log());
        notebook.close()
    }

    /// Kills the bot, and gives the last line of its standard error, which may be empty.
    pub(crate) fn last_words(self) -> String {
        let log = self.finish(false).log;
        excerpt(String::from_utf8_lossy(&log).trim_end().lines().last().unwrap_or(""), 200)
    }
}

/// The first `length` characters of something that a bot wrote, made safe to print.
pub(crate) fn excerpt(text: &str, length: usize) -> String {
    names::printable(text).chars().take(length).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::pipes::{Lockstep, Threaded};

    /// The first bot can't answer until the second has had its question.
    fn ask_two<P: Pipes>() {
        let folder = tempfile::tempdir().unwrap();
        let answer = r#"echo "{\"tick\":0,\"thrust\":[1,0]}""#;
        let mut programs =
            ["until [ -e asked ]; do sleep 0.01; done", "read line; : >asked"].map(|first| {
                let command: BotCommand = format!("sh -c '{first}; {answer}'").parse().unwrap();
                Program::<P>::start(&command.within(folder.path()), true).unwrap()
            });
        let all = programs.iter_mut().map(|program| (program, Some("question\n".into())));
        let answers = Program::ask_all(all.collect(), Tick(0), PATIENCE);
        assert_eq!(answers, vec![Ok(Input::thrusting(latehome_shared::vector::vec2(1.0, 0.0))); 2]);
    }

    #[test]
    fn bots_think_at_once_with_the_pipes_of_unix_and_with_those_of_windows() {
        ask_two::<Lockstep>();
        ask_two::<Threaded>();
    }
}
