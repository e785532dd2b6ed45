//! A screen that nobody scrolls.

use latehome_tests::chromium::{Chromium, Device};

use super::{PROJECTOR, borrowed, crowd, expect};
use crate::event::{Event, bots, planned};

/// Turns every page of every list, and gives the rows that were never wholly in view.
const NEVER_SEEN: &str = "(() => {
    const unseen = new Set(document.querySelectorAll('main [data-name], main th, main a.row'));
    for (const pane of document.querySelectorAll('.pane')) {
        const list = pane.querySelector('.pages');
        do {
            const frame = list.getBoundingClientRect();
            for (const row of pane.querySelectorAll('*')) {
                const isWhole = ({ left, right, top, bottom }) => left >= frame.left - 1 && right <= frame.right + 1
                    && top >= frame.top - 1 && bottom <= Math.min(frame.bottom + 1, innerHeight);
                if ([...row.getClientRects()].some(isWhole)) unseen.delete(row);
            }
            pane.querySelector('[data-turn=\"1\"]').click();
        } while (list.scrollLeft > 0);
    }
    return [...unseen].map(row => row.innerText).join();
})()";

#[test]
fn nothing_is_cut_off_with_sixty_four_names_and_ten_races_and_long_lists_turn_their_own_pages() {
    let entrants = bots("forward", &borrowed(&crowd(64, &[&"W".repeat(64)])));
    let stages = [
        "kind = 'qualifying'\nraces = 10\nadvance = 32",
        "kind = 'heats'\nraces = 2\nadvance = 2",
        "kind = 'final'",
    ];
    let stages = stages.map(|keys| format!("[[stage]]\nmap = 'map.toml'\n{keys}\n")).concat();
    let scratch = planned(&[], &(entrants + &stages));
    let (event, chromium) = (Event::open(&scratch), Chromium::launch());
    event.server.event("finished");
    let (url, mut tab) = (event.text("scoreboard"), chromium.tab(PROJECTOR));
    for screen in [Device::desktop(1280, 720), PROJECTOR] {
        tab.resize(screen);
        for page in ["", "entrants", "standings", "races", "race/1", "bracket"] {
            tab.visit(&format!("{url}{page}"));
            let rows = tab.evaluate("document.querySelectorAll('main [data-name]').length");
            assert!(rows.as_u64().unwrap() >= 64 || page == "races", "{page} has {rows}");
            assert_eq!(tab.evaluate(NEVER_SEEN), "", "{page} at {screen:?}");
        }
    }
    let qualifying = "document.querySelector('[data-key=Qualifying]')";
    let shape = format!(
        "['table', 'tbody tr', 'th a[href]'].map(each => {qualifying}.querySelectorAll(each).length).join()"
    );
    assert_eq!(tab.evaluate(&shape), "1,64,10");
    tab.reload();
    expect(&mut tab, ".pager", "2 of");

    tab.resize(Device::PHONE);
    tab.wait_for("document.documentElement.scrollWidth <= 390");
}
