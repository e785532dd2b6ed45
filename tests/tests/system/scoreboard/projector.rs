//! A screen that nobody scrolls.

use latehome_tests::browser::{Browser, Device};
use serde_json::json;

use super::{PROJECTOR, borrowed, crowd, expect};
use crate::event::{Event, bots, export, planned};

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
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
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

/// For each pilot in the spotlight, the heading that is nearest above them in their own column.
const HEADINGS_ABOVE: &str = "[...document.querySelectorAll('.spotlight [data-name]')].map(row => {
    const { left, top } = row.getBoundingClientRect();
    const above = [...document.querySelectorAll('.spotlight h2')].filter(heading => {
        const box = heading.getBoundingClientRect();
        return box.left <= left + 1 && left < box.right && box.top < top;
    });
    return [row.dataset.name, above.at(-1)?.firstChild.textContent];
})";

#[test]
fn heats_side_by_side_and_a_match_of_eight_fit_one_page_with_each_pilot_under_their_own_heat() {
    let chromium = Browser::chromium();
    let mut tab = chromium.tab(PROJECTOR);
    let (race, flag) = ("length = 'short'", "length = 'short'\nmode = 'flag'\nminutes = 0.02");
    for (heats, size, course) in [(4, 8, race), (4, 11, race), (2, 8, race), (1, 8, flag)] {
        let entrants = bots("forward", &borrowed(&crowd(heats * size, &[])));
        let stage = format!("[[stage]]\nkind = 'heats'\nsize = {size}\nside_by_side = {heats}");
        let scratch = planned(&[], &format!("seed = 1\n{entrants}[course]\n{course}\n{stage}"));
        let event = Event::open(&scratch);
        event.server.event("finished");
        tab.visit(event.text("scoreboard"));
        tab.wait_for("document.querySelector('.strip') !== null");
        expect(&mut tab, ".spotlight", "Heat 1");
        let pages = tab.evaluate("document.querySelector('.spotlight .pager span').textContent");
        assert_eq!(pages, "1 of 1", "{heats} heats of {size}");

        let (listed, drawn) = (tab.evaluate(HEADINGS_ABOVE), export(&scratch, "data"));
        assert_eq!(listed.as_array().unwrap().len(), heats * size);
        for heat in drawn["stages"][0]["heats"].as_array().unwrap() {
            for pilot in heat["entrants"].as_array().unwrap() {
                let row = json!([pilot["name"], heat["name"]]);
                assert!(listed.as_array().unwrap().contains(&row), "{row} isn't in {listed}");
            }
        }
    }
}
