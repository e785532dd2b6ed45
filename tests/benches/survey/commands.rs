//! The commands that need no tournament, a video's frames, the analysis, and joining.

use std::fs;

use latehome::scene::analysis::Analysis;
use latehome_shared::replay::Replay;
use latehome_tests::http;
use latehome_tests::maps::dash;
use latehome_tests::process::Process;
use latehome_tests::workshop::gorge;

use crate::scratch::Scratch;
use crate::screen::Screen;
use crate::timings::Timings;
use crate::timings::Wait::{Any, Brief, Unnoticed};

pub(crate) fn run(timings: &mut Timings) {
    let (scratch, scale) = (Scratch::with_map(&dash(9000.0)), timings.scale);
    let length = 9000.0 * scale as f64;
    scratch.write("gorge.svg", gorge(length, 2500 * scale));
    let earth = format!("earth = {{ position = [{length:.1}, 0.0], radius = 100.0 }}");
    let gorge = "format = 1\nname = 'Gorge'\nstart.position = [-200.0, 0.0]";
    scratch.write("gorge.toml", format!("{gorge}\n{earth}\n[[terrain]]\nsvg = 'gorge.svg'"));
    let roster =
        String::from_iter((0..100 * scale).map(|it| format!("Pilot {it},{it}@example.com\n")));
    scratch.write("people.csv", format!("name,email\n{roster}"));
    scratch.write(
        "cup.toml",
        "format = 1\nname = 'Cup'\nroster = 'people.csv'\n[[stage]]\nkind = 'heats'",
    );
    let pilots = |kind: &str, count| format!("--pilot {kind} ").repeat(count * scale);
    let seeds = format!("--seeds 5000..{}", 5000 + 4 * scale);
    let starter = crate::scratch::kept("examples/starter-c");
    for (what, wait, arguments) in [
        ("--help", Brief, "--help".to_owned()),
        (
            "map --svg, of a long voyage",
            Brief,
            "map --seed 5001 --preset voyage --length long --svg".to_owned(),
        ),
        ("map, of 9,000 px of terrain", Any, "map --map gorge.toml".to_owned()),
        ("map --svg, of the same", Any, "map --map gorge.toml --svg".to_owned()),
        (
            "trace, of 3,000 ticks",
            Brief,
            format!("trace map.toml --ticks {} --every 1 --thrust -1,0", 3000 * scale),
        ),
        ("ship", Brief, "ship whale".to_owned()),
        (
            "simulate, 12 rookies",
            Any,
            format!("simulate --seed 5002 {} --record race", pilots("rookie", 12)),
        ),
        ("simulate, the ace on 4 seeds", Any, format!("simulate {seeds} --pilot ace")),
        (
            "simulate, the starter in C on 4 seeds",
            Any,
            format!("simulate {seeds} --bot {}", starter.display()),
        ),
        (
            "simulate, 12 rookies with steering help",
            Any,
            format!("simulate --seed 5002 --assist {}", pilots("rookie", 12)),
        ),
        (
            "simulate, a deathmatch of 4",
            Any,
            format!(
                "simulate --seed 5003 --mode deathmatch --minutes 1 {} --record match",
                pilots("rookie", 4)
            ),
        ),
        (
            "simulate, a minute's time attack of 4",
            Any,
            format!("simulate --seed 5004 --mode time-attack --minutes 1 {}", pilots("rookie", 4)),
        ),
        ("verify, the race", Brief, "verify race/0001.lhr".to_owned()),
        ("verify, the match", Brief, "verify match/0001.lhr".to_owned()),
        ("export, the race", Any, "export race/0001.lhr".to_owned()),
        ("map --replay --svg, the race", Brief, "map --replay race/0001.lhr --svg".to_owned()),
        ("tournament check, 100 people", Brief, "tournament check cup.toml".to_owned()),
    ] {
        let mut command = scratch.server(&arguments);
        let ended = timings.time(what, wait, || command.output().unwrap());
        assert!(ended.status.success(), "{what}: {}", String::from_utf8_lossy(&ended.stderr));
    }

    let replay = Replay::from_bytes(&fs::read(scratch.path("race/0001.lhr")).unwrap()).unwrap();
    timings.time("the analysis of the race", Any, || Analysis::of(&replay).unwrap());
    film(timings);
    join(timings, &scratch);
}

fn film(timings: &mut Timings) {
    let (scratch, screen) = (Scratch::with_map(&dash(250.0)), Screen::new());
    scratch.run("simulate --map map.toml --pilot forward --record .").assert(0, &[]);
    let mut film =
        scratch.game(&format!("replay 0001.lhr --frames film --fps {}", 5 * timings.scale));
    film.env("DISPLAY", &screen.display);
    timings.time("replay --frames, 11 of them", Any, || {
        Process::start(&mut film).finish().assert(0, &[])
    });
}

fn join(timings: &mut Timings, scratch: &Scratch) {
    let crowd = 32 * timings.scale;
    let (server, address) = timings.time("serve --data, until it listens", Brief, || {
        scratch.serve("--data club --players 1000 --max-players 1000")
    });
    let _crowd = timings.time("bot --count 32, until all are in", Any, || {
        let bots = scratch.bot(&address, &format!("--pilot forward --count {crowd}"));
        (0..crowd).for_each(|_| drop(server.event("joined")));
        bots
    });
    let _late = timings.time("bot, joining them", Brief, || {
        let bot = scratch.bot(&address, "--pilot forward --name Late");
        bot.log("Joined");
        bot
    });
    for path in ["/", "/play", "/health"] {
        timings
            .time(&format!("a club's {path}"), Unnoticed, || http::request("GET", &address, path));
    }
    timings.time("a club's admin status", Brief, || {
        scratch.run("admin --data club status").assert(0, &[])
    });
}
