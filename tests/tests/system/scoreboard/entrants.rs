//! An entrant, with a slip and a phone.

use latehome_tests::browser::{Browser, Device};
use latehome_tests::process::Process;

use super::{borrowed, crowd, expect, find, press, search};
use crate::event::{Event, export, planned};
use crate::machine::Machine;

#[test]
fn one_of_sixty_finds_their_name_and_sees_their_check_in_their_heat_and_their_wait() {
    let names = crowd(60, &["Zoë", "Émile"]);
    let stage = "[[stage]]\nkind = 'heats'\nsize = 6\nmap = 'map.toml'";
    let scratch = planned(&borrowed(&names), &format!("seed = 2\n{stage}"));
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    let heats = export(&scratch, "data")["stages"][0]["heats"].take();
    let ahead =
        heats.as_array().unwrap().iter().position(|heat| heat.to_string().contains("Émile"));
    let ahead = ahead.filter(|&ahead| ahead > 0).expect("this seed doesn't put them first");
    // A course of the usual length takes a minute and a half.
    let (heat, minutes) = (format!("Heat {}", ahead + 1), (ahead * 90).div_ceil(60));

    let mut phone = chromium.tab(Device::PHONE);
    phone.visit(event.text("scoreboard"));
    expect(&mut phone, "#now", "0 of 60 checked in");
    let listed = "[...document.querySelectorAll('main .entrant')].map(row => row.dataset.name)";
    let listed = phone.evaluate(listed);
    let [first, tenth, last] = [0, 10, 59].map(|row| listed[row].as_str().unwrap());
    assert_eq!([first, tenth, last], ["Émile", "Pilot 10", "Zoë"]);
    search(&mut phone, "EMI", &format!("Émile not checked in {heat} · in about {minutes} min"));
    press(&phone, "#matches button:not([hidden])");
    expect(&mut phone, "#own", "Not checked in");
    expect(&mut phone, "#own", &format!("{heat}: about {minutes} min after racing starts"));

    let _emile = event.check_in("Émile", "forward");
    expect(&mut phone, "#own", "Checked in");
    expect(&mut phone, "#now", "1 of 60 checked in");
    phone.wait_for("document.querySelectorAll('main .entrant .tick.here').length === 1");
    event.admin("start");
    phone.visit(&format!("{}bracket", event.text("scoreboard")));
    expect(&mut phone, "#own", &format!("{heat}: in about {minutes} min, after {ahead} race"));
    expect(&mut phone, "tr.own", "Émile");
    let in_view = format!("{}.getBoundingClientRect().bottom < innerHeight / 2", find("#own"));
    assert_eq!(phone.evaluate(&in_view), true);

    press(&phone, "#forget");
    search(&mut phone, "zoe", "Zoë");
}

#[test]
fn slips_are_in_dictionary_order_and_leave_out_those_who_have_left() {
    let scratch =
        planned(&["Zoë", "Émile", "Łukasz", "ann", "Bo", "Cy"], "[[stage]]\nkind = 'final'");
    let event = Event::open(&scratch);
    let names = || {
        let slips = std::fs::read_to_string(scratch.path("data/slips.html")).unwrap();
        let names = slips.split("<bdi>").skip(1).map(|rest| rest.split_once('<').unwrap().0);
        Vec::from_iter(names).join(" ")
    };
    assert_eq!(names(), "ann Bo Cy Émile Łukasz Zoë");
    event.admin("withdraw Bo");
    event.admin("disqualify Cy --reason cheating");
    assert_eq!(names(), "ann Émile Łukasz Zoë");
    event.admin("undo 1 --reason back");
    assert_eq!(names(), "ann Bo Émile Łukasz Zoë");
}

#[test]
fn a_name_that_is_listed_twice_is_a_fault_that_says_how_to_go_on() {
    let scratch = planned(&["Ann", "Bo", "ann"], "[[stage]]\nkind = 'final'");
    let advice = ["If one person signed up twice, delete one", "If they are two people, add"];
    scratch.run("tournament check cup.toml").assert(2, &advice);
}

#[test]
fn a_slip_from_a_server_on_every_interface_takes_a_phone_on_its_network_to_it() {
    let host = Machine::first();
    let guest = host.neighbour(1);
    host.scratch.write("people.csv", "name\nAnn");
    let file = "format = 1\nname = 'Cup'\nroster = 'people.csv'\n[[stage]]\nkind = 'final'";
    host.scratch.write("cup.toml", file);
    let run = "tournament run cup.toml --data data --no-discovery --json";
    let server = Process::start(&mut host.command(env!("CARGO_BIN_EXE_server"), run));
    server.event("listening");

    let chromium = Browser::chromium_in(guest.command("sh", ""));
    let mut tab = chromium.tab(Device::desktop(800, 400));
    tab.visit(&format!("file://{}", host.scratch.path("data/slips.html").display()));
    expect(&mut tab, "article", "type 10.1.0.1:27412");
    expect(&mut tab, "article", "Scoreboard: http://10.1.0.1:27412/");
    tab.photograph(&guest.scratch.path("slip.png"));
    let mut scan = guest.scratch.command("zbarimg", "--quiet --raw --nodbus slip.png");
    let scanned = Process::start(&mut scan).line();
    assert!(scanned.starts_with("http://10.1.0.1:27412/"), "{scanned}");

    tab.resize(Device::PHONE);
    tab.visit("http://10.1.0.1:27412/");
    expect(&mut tab, "main .entrant", "Ann not checked in");
}
