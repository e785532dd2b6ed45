//! Reading SVG files.

use std::time::Duration;

use latehome::platform::native::reloader::Reloader;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{Course, MapUse};
use latehome_shared::random::Random;
use latehome_shared::vector::vec2;
use latehome_tests::process::{Ended, eventually};
use latehome_tests::workshop::{drawn, svg};

use crate::scratch::{Scratch, kept};

const MAP: &str = "format = 1\nname = 'M'\nstart.position = [-50, 0]\nearth = { position = [900, 0], radius = 99 }\n[[terrain]]\nsvg = 'art\\d.svg'\n";

fn area(course: &Course) -> f64 {
    let corners = course.map().terrain[0].triangles.iter().map(|triangle| triangle.corners());
    corners.map(|[a, b, c]| (b - a).cross(c - a).abs() / 2.0).sum()
}

fn case(name: &str) -> String {
    std::fs::read_to_string(kept(&format!("tests/fixtures/drawings/{name}.svg"))).unwrap()
}

/// What `map` says of a map that has `drawing` and starts at (50, 50), and the course if it is one.
fn printed(drawing: &str) -> (Ended, Option<Course>) {
    let scratch = scratch("");
    scratch.write("map.toml", MAP.replace("[-50, 0]", "[50, 50]"));
    scratch.write("art/d.svg", drawing);
    let course =
        latehome_formats::map::load(&scratch.path("map.toml"), MapUse::Flying, ReadLimits::Usual);
    (scratch.run("map --map map.toml"), course.ok())
}

/// A page with a square of 10,000 px² on it, and `more`.
fn square_and(more: &str) -> String {
    case("page-background").replace("</svg>", &format!("{more}</svg>"))
}

#[test]
fn what_cannot_be_seen_is_not_rock_and_needs_no_warning() {
    let clear = r#"<linearGradient id="g"><stop stop-opacity="0"/><stop offset="1" stop-opacity="0"/></linearGradient>"#;
    for drawing in [
        case("page-background"),
        case("illustrator-entities"),
        case("light-dark"),
        square_and(r#"<rect width="9" height="9" style="fill: light-dark(transparent, #123)"/>"#),
        square_and(&format!(r#"{clear}<rect width="9" height="9" fill="url(#g)"/>"#)),
        square_and(r#"<rect x="400" y="200" width="100" height="100" stroke="red"/>"#),
    ] {
        let (ended, course) = printed(&drawing);
        assert_eq!((area(&course.unwrap()), ended.stderr.as_str()), (10_000.0, ""), "{drawing}");
    }
    assert_eq!(printed(&case("light-dark")).1.unwrap().map().terrain[0].colour, [255, 128, 0]);
}

#[test]
fn where_the_rock_differs_from_the_drawing_there_is_a_warning() {
    let picture = r##"<pattern id="p" width="1" height="1"><use href="#i"/></pattern>
        <defs><image id="i" href="a.png" width="9" height="9"/></defs><rect width="9" height="9" fill="url(#p)"/>"##;
    let masked = r#"<mask id="m"><rect width="20" height="10" fill="white"/><rect width="5" height="10"/></mask>
        <rect width="30" height="30" mask="url(#m)"/>"#;
    for (drawing, expected, words) in [
        (case("css-clip"), 10_000.0, "a clip given as a CSS shape is ignored"),
        (case("off-page"), 20_000.0, "beyond the edge of its page"),
        (square_and(picture), 10_000.0, "pictures are left out"),
        (square_and(masked), 10_150.0, "masks either hide or show"),
        (square_and(r#"<path d="M0 0H9" stroke="red"/>"#), 10_000.0, "lines and thick borders"),
        (square_and("<foreignObject/>"), 10_000.0, "text is left out"),
    ] {
        let (ended, course) = printed(&drawing);
        ended.assert(0, &["warning: art/d.svg: ", words]);
        assert_eq!(area(&course.unwrap()), expected, "{words}");
    }
}

#[test]
fn a_backdrop_is_blamed_for_a_start_inside_it() {
    printed(&case("white-backdrop")).0.assert(2, &["art/d.svg: a backdrop covers its whole page"]);
}

fn scratch(shapes: &str) -> Scratch {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("art")).unwrap();
    scratch.write("map.toml", MAP);
    scratch.write("art/d.svg", svg(shapes));
    scratch
}

/// Inkscape 1.2 saved it, in millimetres. It has a hidden layer, a turned slab and its clone, a ring, a
/// clipped square with another shape on top, and a stroke with a marker.
#[test]
fn a_drawing_reads_as_inkscape_shows_it() {
    let course =
        drawn(&std::fs::read(kept("tests/fixtures/workshop/inkscape.svg")).unwrap()).unwrap();
    let expected = 3.0 * 96.0 * 48.0 + std::f64::consts::PI * (96.0 * 96.0 - 48.0 * 48.0);
    assert!((area(&course) / expected - 1.0).abs() < 0.003, "{}", area(&course));
    let terrain = &course.map().terrain[0];
    let is_filled = |(x, y)| terrain.triangles.iter().any(|triangle| triangle.contains(vec2(x, y)));
    assert_eq!(
        [(144.0, 185.0), (456.0, 240.0), (720.0, 384.0), (615.0, 144.0)].map(is_filled),
        [true; 4]
    );
    assert_eq!(
        [(185.0, 144.0), (384.0, 240.0), (900.0, 20.0), (640.0, 144.0)].map(is_filled),
        [false; 4]
    );
    assert_eq!(terrain.colour, [0xc8, 0x71, 0x37]);
}

#[test]
fn a_path_that_crosses_itself_is_filled_by_its_own_rule() {
    let two_laps = "M0 0H30V30H0z M10 10H20V20H10z";
    for (path, rule, expected) in [
        ("M0 0L20 20V0L0 20z", "nonzero", 200.0),
        (two_laps, "nonzero", 900.0),
        (two_laps, "evenodd", 800.0),
    ] {
        assert_eq!(
            area(
                &drawn(svg(&format!(r#"<path d="{path}" fill-rule="{rule}"/>"#)).as_bytes())
                    .unwrap()
            ),
            expected
        );
    }
}

#[test]
fn a_drawing_that_is_empty_huge_tangled_or_deep_is_refused_with_the_cause() {
    let (square, mut random) = (r#"<rect id="c0" width="9" height="9"/>"#, Random::new(1));
    let nested = |depth| svg(&format!("{}{square}{}", "<g>".repeat(depth), "</g>".repeat(depth)));
    let clones =
        String::from_iter((1..30).map(|n| {
            format!(r##"<g id="c{n}"><use href="#c{0}"/><use href="#c{0}"/></g>"##, n - 1)
        }));
    let scribble = String::from_iter(
        (0..20_000).map(|_| format!("{} {} ", random.below(900), random.below(900))),
    );
    for (drawing, words) in [
        (String::new(), "d.svg: it is empty"),
        ("<svg".to_owned(), "not an SVG file"),
        ("<html/>".to_owned(), "not an SVG drawing"),
        (
            svg(
                r#"<path d="M0 0L9 9" stroke="red" fill="none"/><rect width="9" height="9" opacity="0"/>"#,
            ),
            "no filled shape",
        ),
        (svg(r#"<rect width="1e30" height="9"/>"#), "over a million px"),
        (svg(&r#"<circle r="900000"/>"#.repeat(99)), "over 200000 points"),
        (svg(&format!(r#"<path d="M{scribble}"/>"#)), "too tangled"),
        (nested(40_000), "nested over 200 deep"),
        (nested(60_000), "over 100000 tags"),
        (svg(&format!("{square}{clones}")), "clones, come to over 16 MiB"),
        (svg(r##"<g id="a"><use href="#a"/></g>"##), "inside itself"),
        (svg(r##"<use xlink:href="other.svg#rock"/>"##), "line 1 clones a shape from another file"),
        (format!("<!DOCTYPE svg [<!ENTITY e SYSTEM 'other.svg'>]>{}", svg("&e;")), "XML entities"),
        (
            format!("<!DOCTYPE svg [<!ENTITY a 'x'><!ENTITY e '&a;&a;'>]>{}", svg("&e;")),
            "XML entities",
        ),
        (
            format!(
                "<!DOCTYPE svg [<!ENTITY e '{}'>]>{}",
                "x".repeat(9000),
                svg(&"&e;".repeat(9000))
            ),
            "entities may come to over 16 MiB",
        ),
        (svg(r#"<path d="M0 0A1e70 1e70 0 1 1 9 9"/>"#), "come to over 16 MiB"),
        (case("nested-clips"), "with their clips"),
        (case("slow-selector"), "style sheets would take too long"),
    ] {
        let error = drawn(drawing.as_bytes()).map(drop).unwrap_err().to_string();
        assert!(error.contains(words), "{words}: {error}");
    }
    assert_eq!(area(&drawn(nested(150).as_bytes()).unwrap()), 81.0);
}

#[test]
fn a_picture_to_trace_over_is_never_opened_and_a_printed_map_needs_no_drawing() {
    let scratch =
        scratch(r#"<image href="other.svg" width="99" height="99"/><rect width="9" height="9"/>"#);
    ["other.svg", "art/other.svg"]
        .into_iter()
        .for_each(|name| scratch.write(name, svg(r#"<rect width="99" height="99"/>"#)));
    let printed = scratch.run("map --map map.toml").stdout;
    scratch.write("printed.toml", &printed);
    let [original, copy] = ["map.toml", "printed.toml"].map(|name| {
        latehome_formats::map::load(&scratch.path(name), MapUse::Flying, ReadLimits::Usual).unwrap()
    });
    assert!(area(&original) == 81.0 && original == copy && !printed.contains(".svg"));
}

#[test]
fn faults_in_terrain_name_their_file_and_line() {
    let scratch = scratch(r#"<rect x="-99" y="-99" width="99" height="999"/>"#);
    let refuses = |map: String, words| {
        scratch.write("map.toml", map);
        scratch.run("trace map.toml --ticks 1").assert(2, &[words]);
    };
    refuses(MAP.to_owned(), "line 3: `start.position` is inside terrain");
    refuses(format!("{MAP}density = -1"), "line 7: `terrain.density` can't be negative");
    refuses(format!("{MAP}softning = 1"), "line 7: `terrain.softning`: unknown key");
    refuses(MAP.replace("d.svg", "none.svg"), "art/none.svg: there is no such file");
    refuses(MAP.replace("\\d.svg", ""), "art: it is not an ordinary file");
}

#[test]
fn a_course_is_read_again_when_its_drawing_changes_and_a_fault_is_told() {
    let scratch = scratch(r#"<rect width="9" height="9"/>"#);
    let reloader = Reloader::watching(&scratch.path("map.toml"), ReadLimits::Usual);
    std::thread::sleep(Duration::from_millis(500));
    assert!(reloader.poll().is_none());
    scratch.write("art/d.svg", svg(""));
    assert!(eventually(|| reloader.poll()).is_err());
    scratch.write("art/d.svg", svg(r#"<rect width="10" height="20"/>"#));
    assert_eq!(area(&eventually(|| reloader.poll()?.ok())), 200.0);
}
