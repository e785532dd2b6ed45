//! The scoreboard as a static site, behind a web server that knows nothing of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use latehome_tests::browser::{Browser, Device, Tab};
use serde_json::Value;

use super::{HOSTILE, PROJECTOR, assert_fits, expect, find, press, search};
use crate::event::{Event, bots, planned};
use crate::page::file_server;
use crate::scratch::Scratch;

/// A script that follows every link from the page, and gives what each address answered with.
const CRAWL: &str = "(async () => {
    const answers = new Map([[location.href, 0]]);
    for (const [url] of answers) {
      const answer = await fetch(url, { redirect: 'error' });
      answers.set(url, answer.status);
      const page = new DOMParser().parseFromString(url.includes('.html') ? await answer.text() : '', 'text/html');
      const base = new URL(page.querySelector('base')?.getAttribute('href') ?? '', url);
      for (const key of ['href', 'src', 'data-course', 'data-paths', 'data-path']) {
        for (const element of page.querySelectorAll(`[${key}]:not(base)`)) {
          const link = new URL(element.getAttribute(key), base);
          const replay = link.searchParams.get('replay');
          link.search = '';
          for (const { href } of [link, new URL(replay ?? '', link)]) answers.has(href) || answers.set(href, 0);
        }
      }
    }
    return Object.fromEntries(answers);
  })()";

/// Each file under `folder`, with what is in it.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => [(path, bytes)].into(),
        Err(_) => files(&path),
    };
    paths.flat_map(within).collect()
}

fn rehearsed(stages: &str) -> Scratch {
    let scratch = planned(&[], &(bots("forward", &["Ann", "Bo", "Émile", HOSTILE]) + stages));
    scratch.run("tournament run cup.toml --data data --rehearse").assert(0, &[]);
    scratch
}

/// Checks that each link of the site at `url` leads to a file in `folder`, and that each of its pages,
/// charts and replays is linked to.
fn assert_whole(tab: &mut Tab<'_>, url: &str, folder: &Path) {
    tab.visit(&format!("{url}index.html"));
    let answers: BTreeMap<String, u16> = serde_json::from_value(tab.evaluate(CRAWL)).unwrap();
    let linked = BTreeSet::from_iter(answers.iter().map(|(link, status)| {
        assert_eq!(*status, 200, "{link}");
        folder.join(link.strip_prefix(url).expect(link))
    }));
    for part in ["race", "charts", "replays"] {
        let unlinked = files(&folder.join(part)).into_keys().find(|file| !linked.contains(file));
        assert_eq!(unlinked, None);
    }
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn an_exported_site_works_under_any_path_and_as_files_but_for_the_player() {
    let stage = |keys| format!("[[stage]]\nmap = 'map.toml'\n{keys}\n");
    let cup = rehearsed(&(stage("kind = 'qualifying'\nadvance = 3") + &stage("kind = 'final'")));
    let league = rehearsed(&stage("kind = 'ladder'\nraces = 2"));
    let ((_server, host), chromium) = (file_server(&cup), Browser::chromium());
    let mut tab = chromium.tab(Device::IPHONE);
    for (event, name) in [(&league, "league"), (&cup, "cup")] {
        let (folder, url) = (cup.path(&format!("2027/{name}")), format!("{host}2027/{name}/"));
        let export = format!("tournament export --data data --html {}", folder.display());
        event.run(&export).assert(0, &[]);
        assert_whole(&mut tab, &url, &folder);
    }

    let (served, as_files) =
        (format!("{host}2027/cup/"), format!("file://{}/", cup.path("2027/cup").display()));
    for url in [&served, &as_files] {
        tab.visit(&format!("{url}index.html"));
        expect(&mut tab, "#now", "wins");
        search(&mut tab, "emi", "Émile");
        press(&tab, "#matches button:not([hidden])");
        expect(&mut tab, "#own", "of 4 overall");
        press(&tab, "#own a");
        tab.wait_for("location.pathname.includes('/race/')");
        tab.wait_for(&format!("{}?.naturalWidth > 0", find(".chart .paths")));
        press(&tab, ".result:not(.own)");
        tab.wait_for(&format!("{}?.naturalWidth > 0", find(".chart .path")));
        assert_fits(&mut tab, url, Device::IPHONE, "a race");
    }
    press(&tab, "a[href*='?replay=']");
    expect(&mut tab, "#unserved:not([hidden])", "only from a web server");

    tab.visit(&format!("{served}race/2.html"));
    press(&tab, "a[href*='?replay=']");
    tab.find("Next ship");
    tab.resize(PROJECTOR);
    for page in [format!("{served}index.html"), format!("{host}2027/league/bot/4.html")] {
        tab.visit(&page);
        assert_fits(&mut tab, &host, PROJECTOR, &page);
    }
}

#[test]
fn an_exported_site_holds_no_code_key_note_announcement_or_word_of_a_bots() {
    let chatty = "[[bot]]\nname = 'Chatty'\ncommand = 'sh chatty.sh'\n";
    let stage = |kind| format!("[[stage]]\nkind = '{kind}'\nmap = 'map.toml'");
    let cup = planned(&["Ann", "Bo"], &format!("wait = 0\n{chatty}{}", stage("final")));
    let league = planned(&[], &format!("{chatty}{}{}", bots("forward", &["Ann"]), stage("ladder")));
    for (scratch, has_people) in [(cup, true), (league, false)] {
        scratch.write("chatty.sh", "echo my-own-thoughts >&2; echo my-own-thoughts; cat");
        let event = Event::open(&scratch);
        let _ann = has_people.then(|| (event.check_in("Ann", "forward"), event.admin("start")));
        event.server.event("finished");
        event.admin("announce wifi-password");
        let entrants = event.admin("entrants")["entrants"].take();
        let own = entrants.as_array().unwrap().iter().flat_map(|it| [&it["code"], &it["logs"]]);
        let own = own.filter_map(Value::as_str).filter_map(|it| it.rsplit('/').next());
        let mut secrets = Vec::from_iter(own);
        let links = (!has_people).then(|| event.admin("invite Di")).into_iter();
        let links = Vec::from_iter(links.chain([event.admin("link Pat")]));
        secrets.extend(links.iter().filter_map(|link| link["url"].as_str()?.rsplit('=').next()));
        assert!(secrets.len() >= 3, "{entrants}");
        secrets.extend(["private@example.com", "my-own-thoughts", "wifi-password"]);

        scratch.run("tournament export --data data --html site").assert(0, &[]);
        let mut site = files(&scratch.path("site"));
        site.retain(|path, _| !path.ends_with("latehome.wasm"));
        assert!(
            String::from_utf8_lossy(&site[&scratch.path("site/race/1.html")]).contains("Chatty")
        );
        for (path, bytes) in site {
            let text = String::from_utf8_lossy(&bytes);
            assert_eq!(secrets.iter().find(|it| text.contains(**it)), None, "in {path:?}");
        }
    }
}

#[test]
fn an_export_spares_what_it_did_not_write_and_goes_on_without_a_damaged_replay() {
    let scratch = rehearsed("[[stage]]\nkind = 'final'\nraces = 2\nmap = 'map.toml'");
    let export = |to: &str| scratch.run(&format!("tournament export --data data --html {to}"));
    export(".").assert(2, &["mustn't be published"]);
    export("cup.toml").assert(2, &["it is a file"]);
    fs::create_dir(scratch.path("site")).unwrap();
    scratch.write("site/index.html", "my own page");
    let before = files(&scratch.path("site"));
    export("site").assert(2, &["index.html: no export wrote this"]);
    assert_eq!(files(&scratch.path("site")), before);

    fs::rename(scratch.path("site/index.html"), scratch.path("site/about.html")).unwrap();
    export("site").assert(0, &[]);
    let whole = files(&scratch.path("site"));
    assert_eq!(whole[&scratch.path("site/about.html")], b"my own page");
    let (replay, copy) = ("data/replays/0002.lhr", scratch.path("site/replays/race-2.lhr"));
    assert_eq!(whole[&copy], fs::read(scratch.path(replay)).unwrap());

    scratch.write(replay, "damaged");
    export("site").assert(1, &["0002.lhr", "no replay or chart for 1 of them"]);
    let page = |race| fs::read_to_string(scratch.path(&format!("site/race/{race}.html"))).unwrap();
    assert!(page(1).contains("race-1.lhr") && !page(2).contains("race-2.lhr"));
    assert_eq!(fs::read(&copy).unwrap(), whole[&copy], "the last good copy is kept");
}
