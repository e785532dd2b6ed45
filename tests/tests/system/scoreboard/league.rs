//! A league's pages.

use latehome_tests::browser::{Browser, Device};

use super::{HOSTILE, PROJECTOR, assert_fits, borrowed, crowd, expect, find, press, search};
use crate::event::{Event, bots, planned};

#[test]
fn a_leagues_pages_plot_the_ratings_and_lead_from_a_name_to_its_races() {
    let entrants = bots("forward", &borrowed(&crowd(60, &[HOSTILE])));
    let broken = "[[bot]]\nname = 'Mute'\ncommand = 'true'\n";
    let ladder = "[[stage]]\nkind = 'ladder'\nraces = 3\nmap = 'map.toml'";
    let scratch = planned(&[], &format!("{entrants}{broken}{ladder}"));
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    let standings = event.server.event("finished")["standings"].take();
    let (url, mut tab) = (event.text("scoreboard"), chromium.tab(Device::PHONE));
    tab.visit(url);
    let best = format!("{:.1}", standings[0]["rating"].as_f64().unwrap());
    expect(&mut tab, ".legend a", &best);
    expect(&mut tab, ".standings .row", &best);
    let points = tab.evaluate(&format!("{}.points.length", find(".axes polyline:last-child")));
    assert_eq!(points, 4);

    search(&mut tab, "mut", "Mute");
    press(&tab, "#matches button:not([hidden])");
    expect(&mut tab, "#own", "of 61, rated");
    press(&tab, "#own a");
    expect(&mut tab, ".outings", "Faults in 3 of 3 races");
    let replay = tab.evaluate(&format!("{}.pathname", find(".outings a[href$=replay]:last-child")));
    assert_eq!(event.get(replay.as_str().unwrap()).0, 200);

    for screen in [Device::desktop(320, 640), PROJECTOR] {
        tab.resize(screen);
        for page in ["", "standings", "races", "race/1", "bot/1", "bot/61"] {
            tab.visit(&format!("{url}{page}"));
            expect(&mut tab, "#own", "Mute");
            assert_fits(&mut tab, url, screen, page);
        }
    }
}
