//! The scoreboard's files that never change: its icon, its style sheets and its scripts.

use crate::web::document::SVG;

pub(super) struct Asset {
    pub(super) name: &'static str,
    pub(super) media_type: &'static str,
    pub(super) text: &'static str,
}

const ICON: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="#2f7fe0"/></svg>"##;

/// What gives the pages their looks.
pub(super) const LOOKS: &[Asset] = &[
    Asset { name: "icon.svg", media_type: SVG, text: ICON },
    sheet("style.css", include_str!("style.css")),
    sheet("board.css", include_str!("board.css")),
    sheet("stages.css", include_str!("stages.css")),
    sheet("league.css", include_str!("league.css")),
];

/// The modules that the pages run. Each comes after those that it imports.
pub(super) const SCRIPTS: &[Asset] = &[
    script("exported.js", include_str!("scripts/exported.js")),
    script("morph.js", include_str!("scripts/morph.js")),
    script("parts.js", include_str!("scripts/parts.js")),
    script("finder.js", include_str!("scripts/finder.js")),
    script("paging.js", include_str!("scripts/paging.js")),
    script("chart.js", include_str!("scripts/chart.js")),
    script("times.js", include_str!("scripts/times.js")),
    script("live.js", include_str!("scripts/live.js")),
];

/// What an exported site calls its one script.
pub(super) const JOINED_SCRIPT: &str = "board.js";

const fn sheet(name: &'static str, text: &'static str) -> Asset {
    Asset { name, media_type: "text/css", text }
}

const fn script(name: &'static str, text: &'static str) -> Asset {
    Asset { name, media_type: "text/javascript", text }
}

/// The modules as one plain script, since a browser refuses modules to a page that was opened as a file.
/// So an import must fit on a line, and no two modules may declare the same name.
pub(super) fn joined_script() -> String {
    let lines = SCRIPTS.iter().flat_map(|module| module.text.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    let body = Vec::from_iter(lines.map(|line| line.strip_prefix("export ").unwrap_or(line)));
    format!("(() => {{\n\"use strict\";\n{}\n}})();\n", body.join("\n"))
}
