//! Working out why a bot died, where its own last words would mislead its author.
//!
//! Every cause given here is in this program's words and none of the bot's, so it may be published.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::{BotCommand, Limits, files, sandbox};

/// What C, C++, Go, Java, JavaScript, Python and Rust say when they are refused memory, in lower case.
const NO_MEMORY: [&str; 10] = [
    "memoryerror",
    "out of memory",
    "insufficient memory",
    "not enough space",
    "cannot allocate",
    "bad_alloc",
    "memory allocation of",
    "failed to reserve",
    "could not reserve",
    "failed to map segment",
];
/// What they say when they are refused a process or a thread.
const NO_PROCESS: [&str; 6] = [
    "resource temporarily unavailable",
    "can't start new thread",
    "unable to create native thread",
    "pthread_create failed",
    "failed to create new os thread",
    "cannot fork",
];
const SHELLS: [&str; 4] = ["sh", "bash", "dash", "zsh"];
/// The most bytes of a `#!` line that Linux reads.
const LONGEST_FIRST_LINE: u64 = 256;

/// The one of its `limits` that a bot ran into, if its `last_words` tell of one. The kernel only refuses
/// what is over a limit, so nothing but the bot knows that it asked.
pub(crate) fn limit_reached(limits: Limits, last_words: &[u8]) -> Option<String> {
    let words = String::from_utf8_lossy(last_words).to_lowercase();
    let tell_of = |signs: &[&str]| signs.iter().any(|sign| words.contains(sign));
    let memory = limits.memory_mib.map(|mib| format!("`memory_mib` is {mib}"));
    if tell_of(&NO_PROCESS) {
        let processes = limits.kernel_processes().map(|most| format!("`processes` is {most}"));
        let stacks = memory.map(|memory| format!("{memory}, which includes each thread's stack"));
        let caps = processes.into_iter().chain(stacks).reduce(|a, b| format!("{a}, and {b}"));
        return caps.map(|caps| format!("it was refused a process or a thread: {caps}"));
    }
    memory.filter(|_| tell_of(&NO_MEMORY)).map(|memory| format!("it ran out of memory: {memory}"))
}

/// What is wrong with the script that `bot` runs, if that is the kind of thing that a shell reports
/// only as "not found".
pub(crate) fn broken_script(bot: &BotCommand) -> Option<&'static str> {
    let is_shell = SHELLS.iter().any(|shell| Path::new(&bot.program).ends_with(shell));
    let script = match is_shell {
        true => bot.folder.join(bot.arguments.iter().find(|word| files::is_inside(word))?),
        false => bot.locate().ok()?,
    };
    let line = first_line(&script)?;
    let interpreter = line.strip_prefix("#!").and_then(|rest| rest.split_whitespace().next());
    if line.ends_with("\r\n") && (is_shell || interpreter.is_some()) {
        return Some("its script has Windows line endings (CRLF): save it with Unix ones (LF)");
    }
    let interpreter = Path::new(interpreter.filter(|_| !is_shell)?);
    if !bot.folder.join(interpreter).exists() {
        return Some("the interpreter that its `#!` line names is missing");
    }
    (bot.limits.sandbox && interpreter.is_absolute() && !sandbox::is_shown(interpreter))
        .then_some("the interpreter that its `#!` line names isn't in the sandbox")
}

fn first_line(path: &Path) -> Option<String> {
    // Opening a pipe would wait for a writer.
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut line = Vec::new();
    BufReader::new(file.take(LONGEST_FIRST_LINE)).read_until(b'\n', &mut line).ok()?;
    Some(String::from_utf8_lossy(&line).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_blamed_only_if_it_is_set_and_the_bot_says_that_it_was_refused() {
        let cause = |limits, words: &str| limit_reached(limits, words.as_bytes());
        for words in [
            "# There is insufficient memory for the Java Runtime Environment to continue.",
            "fatal error: runtime: out of memory\n\nruntime stack:\nruntime.throw(...)",
            "Traceback (most recent call last):\nMemoryError",
            "terminate called after throwing an instance of 'std::bad_alloc'",
            "memory allocation of 2000000000 bytes failed",
        ] {
            let blamed = cause(Limits::CONTAINED, words);
            assert_eq!(blamed.unwrap(), "it ran out of memory: `memory_mib` is 1024");
            assert_eq!(cause(Limits::default(), words), None);
        }
        let no_thread = "java.lang.OutOfMemoryError: unable to create native thread";
        assert!(cause(Limits::CONTAINED, no_thread).unwrap().contains("`processes` is 256"));
        assert_eq!(cause(Limits::CONTAINED, "NameError: name 'memory' is not defined"), None);
    }
}
