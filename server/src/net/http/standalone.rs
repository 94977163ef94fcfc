//! A pattern as one HTML file that plays it with no server, made of the same scripts as a board's page.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::page::text_of;

/// Each comes after those that it imports. They share one scope, so no two may use a name at their top level.
const MODULES: [&str; 12] = [
    "ui/page.js",
    "view/area.js",
    "view/colours.js",
    "view/camera.js",
    "view/redraw.js",
    "net/tile.js",
    "net/physics.js",
    "view/painter.js",
    "tools/rle.js",
    "tools/stroke.js",
    "tools/pointers.js",
    "standalone/player.js",
];
const PATTERN: &str = "{{pattern}}";

/// A page at a `file:` address cannot import, so the modules become one.
static TEMPLATE: LazyLock<String> = LazyLock::new(|| {
    let modules = MODULES.map(text_of).concat();
    let lines = modules.lines().filter(|line| !line.starts_with("import "));
    let script = Vec::from_iter(lines.map(|line| line.strip_prefix("export ").unwrap_or(line))).join("\n");
    let style = ["common.css", "standalone/player.css"].map(text_of).concat();
    let [script_hash, style_hash] =
        [&script, &style].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    let policy =
        format!("default-src 'none'; script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'");
    let page = text_of("standalone/player.html");
    page.replace("{{policy}}", &policy).replace("{{style}}", &style).replace("{{script}}", &script)
});

/// With no `<` in it, the JSON cannot end its element, whatever a label says.
pub(super) fn page(json: &[u8]) -> String {
    TEMPLATE.replacen(PATTERN, &String::from_utf8_lossy(json).replace('<', "\\u003c"), 1)
}
