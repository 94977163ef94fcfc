//! What subcommands print.

use lifeboard_protocol::convert::Unsupported;
use lifeboard_protocol::http::{BoardInfo, BoardList};
use lifeboard_protocol::{Ack, Area, Edges};
use serde_json::{Value, json};

use crate::convert::exact_population;
use crate::text::words;

pub(super) enum Report {
    Result {
        text: String,
        json: Value,
    },
    /// The same with and without `--json`.
    File(Vec<u8>),
}

impl Report {
    pub(super) fn new(text: String, json: Value) -> Self {
        Self::Result { text, json }
    }

    pub(super) fn into_bytes(self, as_json: bool) -> Vec<u8> {
        match self {
            Self::Result { json, .. } if as_json => format!("{json}\n").into(),
            Self::Result { text, .. } => format!("{}\n", printable(&text)).into(),
            Self::File(bytes) => bytes,
        }
    }
}

/// Keeps a server's or a file's text from steering the terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = rows.into_iter().collect();
    // One very long apgcode should not push every other row apart.
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(48);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells: Vec<String> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn titled<const N: usize>(titles: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    table(std::iter::once(titles.map(String::from)).chain(rows))
}

fn state(board: &BoardInfo) -> String {
    let state = if board.damaged.is_some() {
        "damaged"
    } else if board.stepping.is_some() {
        "stepping"
    } else if board.settings.running {
        "running"
    } else {
        "paused"
    };
    state.into()
}

fn population(board: &BoardInfo) -> String {
    exact_population(board.population, board.population_text.as_deref()).to_string()
}

fn shape(board: &BoardInfo) -> String {
    if board.settings.is_plane() {
        return "plane".into();
    }
    format!("{}x{} {}", board.settings.width, board.settings.height, board.settings.edges)
}

pub(super) fn boards(boards: Vec<BoardInfo>) -> Report {
    let rows = boards.iter().map(|board| {
        [
            board.name.clone(),
            shape(board),
            board.settings.rule.clone(),
            state(board),
            board.generation.to_string(),
            population(board),
            board.players.to_string(),
            board.settings.title_or("").into(),
        ]
    });
    let title = if boards.iter().any(|board| board.settings.title.is_some()) { "TITLE" } else { "" };
    let text = titled(["NAME", "SIZE", "RULE", "STATE", "GENERATION", "POPULATION", "PLAYERS", title], rows);
    Report::new(text, json!(BoardList::new(boards)))
}

pub(super) fn status(board: &BoardInfo) -> Report {
    let mut facts = vec![
        ("board", board.name.clone()),
        ("state", state(board)),
        ("generation", board.generation.to_string()),
        ("population", population(board)),
        ("players", board.players.to_string()),
        ("size", shape(board)),
        ("rule", board.settings.rule.clone()),
        ("speed", board.settings.speed.to_string()),
        ("sparks", board.settings.sparks.to_string()),
        ("access", board.settings.access.to_string()),
        ("your role", board.role.to_string()),
    ];
    facts.extend(board.settings.title.clone().map(|title| ("title", title)));
    facts.extend(board.settings.shared.then(|| ("shared", "with guests".into())));
    facts.extend(board.settings.edge_pair.map(|pair| ("edge pair", pair.to_string())));
    facts.extend(board.settings.edge_shift.map(|shift| ("edge shift", shift.to_string())));
    if board.settings.is_endless() {
        facts.push(("home area", format!("{}x{}", board.settings.width, board.settings.height)));
    }
    if let Some(stepping) = &board.stepping {
        facts.push(("step", words::stepping(stepping)));
    }
    // A rule is shown as it was sent, but the name of unknown edges is lost.
    if board.settings.edges == Edges::Unknown {
        facts.push(("note", Unsupported::Edges.to_string()));
    }
    if let Some(cause) = &board.damaged {
        facts.push(("damage", cause.clone()));
    }
    Report::new(table(facts.into_iter().map(|(name, value)| [name.into(), value])), json!(board))
}

pub(super) fn link(link: String, mut reply: Value) -> Report {
    reply["link"] = link.as_str().into();
    Report::new(link, reply)
}

pub(super) fn done(what: &str, ack: Ack) -> Report {
    let warnings: String =
        ack.warnings.iter().flatten().map(|warning| format!("\nWarning: {warning}")).collect();
    let ending =
        ack.ended.as_ref().map(|ended| format!("\nEnded ({}): {}", ended.outcome, words::ending(ended)));
    let text = format!("{what} at generation {}{}{warnings}", ack.generation, ending.unwrap_or_default());
    Report::new(text, json!(ack))
}

/// As `--area` takes it.
pub(super) fn bounds(ack: Ack) -> Report {
    let text = ack.bounds.flatten().map_or("none".into(), |Area { x, y, w, h }| format!("{x},{y},{w},{h}"));
    Report::new(text, json!(ack))
}

pub(super) fn pattern(verb: &str, ack: Ack) -> Report {
    let what = ack.pattern.as_ref().map_or(verb.into(), |pattern| {
        format!(
            "{verb} {} cells ({}x{}, {})",
            exact_population(pattern.population, pattern.population_text.as_deref()),
            pattern.width,
            pattern.height,
            pattern.rule
        )
    });
    done(&what, ack)
}

pub(super) fn census(ack: Ack) -> Report {
    let rows = ack.objects.iter().flatten().map(|object| {
        let [name, speed] = [&object.name, &object.speed].map(|text| text.clone().unwrap_or("-".into()));
        [
            object.count.to_string(),
            name,
            object.period.unwrap_or(1).to_string(),
            speed,
            object.apgcode.clone(),
        ]
    });
    let mut text = titled(["COUNT", "NAME", "PERIOD", "SPEED", "APGCODE"], rows);
    text.extend(
        ack.unsettled.filter(|cells| *cells > 0).map(|cells| format!("\n{cells} cells have not settled")),
    );
    Report::new(text, json!(ack))
}

pub(super) fn identity(ack: Ack) -> Report {
    let mut text = ack.identity.as_ref().map(words::identity).unwrap_or_default();
    for object in ack.identity.iter().flat_map(|identity| identity.output.iter().flatten()) {
        text += &format!(
            "\nIn each period: {} {}",
            object.count,
            object.name.as_ref().unwrap_or(&object.apgcode)
        );
    }
    Report::new(text, json!(ack))
}

pub(super) fn library() -> Report {
    let entries = lifeboard_engine::library::all();
    let rows =
        entries.iter().map(|entry| [entry.name.into(), entry.kind.to_string(), entry.description.into()]);
    let patterns = entries.iter().map(|entry| {
        let lifeboard_engine::library::Entry { name, kind, discoverer, description, rle, .. } = entry;
        json!({"name": name, "kind": kind.to_string(), "discoverer": discoverer, "description": description, "pattern": rle})
    });
    Report::new(titled(["NAME", "KIND", "DESCRIPTION"], rows), json!({"patterns": Vec::from_iter(patterns)}))
}
