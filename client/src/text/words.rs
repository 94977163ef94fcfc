//! How numbers and the protocol's names read to a player.

use lifeboard_engine::{NamedRule, Rule};
use lifeboard_protocol::building::{Identity, ObjectKind};
use lifeboard_protocol::command::MAX_NAME_CHARS;
use lifeboard_protocol::convert::{Unsupported, editing_space};
use lifeboard_protocol::event::{Ended, Outcome, Stepping};
use lifeboard_protocol::{Edges, MAX_INTEGER, OnEnd, Preset, Role, Settings, Speed};

#[derive(Debug, thiserror::Error)]
#[error("a name has 1 to {MAX_NAME_CHARS} characters")]
pub(crate) struct BadPlayerName;

pub(crate) fn player_name(text: &str) -> Result<String, BadPlayerName> {
    let name = text.trim();
    if (1..=MAX_NAME_CHARS).contains(&name.chars().count()) { Ok(name.into()) } else { Err(BadPlayerName) }
}

/// `1234567` as `1,234,567`.
pub(crate) fn number(value: impl Into<u128>) -> String {
    let digits = value.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// As [`number`] below ten million, and then in three figures: `1.50×10¹⁵`.
pub(crate) fn short_number(value: impl Into<u128>) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let value = value.into();
    if value < 10_000_000 {
        return number(value);
    }
    let text = format!("{value:.2e}");
    let (figures, exponent) = text.split_once('e').unwrap_or_default();
    let raised = exponent.chars().filter_map(|digit| Some(RAISED[digit.to_digit(10)? as usize]));
    format!("{figures}×10{}", String::from_iter(raised))
}

/// `1 cell`, `2 cells`.
pub(crate) fn count(value: impl Into<u128>, noun: &str) -> String {
    let value = value.into();
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// `Ada`, `Ada and Bo`, `Ada, Bo, Cy and 27 more`.
pub(crate) fn list(mut items: impl ExactSizeIterator<Item = String>) -> String {
    let mut named: Vec<String> = items.by_ref().take(3).collect();
    let last =
        if items.len() > 0 { format!("{} more", items.len()) } else { named.pop().unwrap_or_default() };
    if named.is_empty() { last } else { format!("{} and {last}", named.join(", ")) }
}

pub(crate) fn duration(seconds: u64) -> String {
    let unit =
        [(86_400, "day"), (3600, "hour"), (60, "minute")].into_iter().find(|(length, _)| seconds >= *length);
    unit.map_or("under a minute".into(), |(length, name)| count((seconds + length / 2) / length, name))
}

/// What the player may now do.
pub(crate) fn new_role(role: Role) -> &'static str {
    match role {
        Role::Host => "You are a host now.",
        Role::Editor => "You are an editor now: you can draw, and run the board.",
        Role::Painter => "You are a painter now: you can draw.",
        Role::Viewer | Role::Unknown => "You are a viewer now: you can watch, and chat.",
    }
}

/// Whether a count has stopped at the largest number that a message holds, and so is not the true one.
fn has_stopped(value: u128) -> bool {
    value == MAX_INTEGER.into()
}

/// A number of cells, in full.
pub(crate) fn population(value: impl Into<u128>) -> String {
    let value = value.into();
    if has_stopped(value) { short_population(value) } else { number(value) }
}

pub(crate) fn short_population(value: impl Into<u128>) -> String {
    let value = value.into();
    if has_stopped(value) { "over 9×10¹⁵".into() } else { short_number(value) }
}

/// `1 cell`, `1.50×10¹⁵ cells`.
pub(crate) fn short_cell_count(value: impl Into<u128>) -> String {
    let value = value.into();
    format!("{} cell{}", short_population(value), if value == 1 { "" } else { "s" })
}

/// `256×256`, `plane`, or a tube's `68-high`.
pub(crate) fn board_size(settings: &Settings) -> String {
    match editing_space(settings).topology().is_endless() {
        [true, true] => "plane".into(),
        [true, false] => format!("{}-high", settings.height),
        [false, true] => format!("{}-wide", settings.width),
        [false, false] => format!("{}×{}", settings.width, settings.height),
    }
}

/// A wire name or an error's text, as the start of a sentence.
pub(crate) fn capitalised(text: impl ToString) -> String {
    let text = text.to_string();
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

pub(crate) fn speed(speed: Speed) -> String {
    match speed {
        Speed::PerSecond(rate) if rate >= 1000.0 => format!("{} gen/s", number(rate as u64)),
        Speed::PerSecond(rate) => format!("{} gen/s", (rate * 100.0).round() / 100.0),
        Speed::Max => "max speed".into(),
    }
}

pub(crate) fn rule_name(rule: &str) -> Option<&'static str> {
    NamedRule::all().find(|named| named.spelling == rule).map(|named| named.name)
}

/// By its name, if it is well known.
pub(crate) fn rule(rule: &str) -> String {
    rule_name(rule).map_or_else(|| shortened(rule, 24), Into::into)
}

/// What a state above 0 is, under a rule with more than two.
pub(crate) fn state_name(rule: &Rule, state: u8) -> &str {
    if let Some(table) = rule.table() {
        return table.state_name(state).unwrap_or("unnamed");
    }
    match (rule.is_wireworld(), state) {
        (true, 1) => "electron head",
        (true, 2) => "electron tail",
        (true, _) => "wire",
        (false, 1) => "alive",
        (false, _) => "dying",
    }
}

/// `3, wire`.
pub(crate) fn state(rule: &Rule, state: u8) -> String {
    format!("{state}, {}", state_name(rule, state))
}

pub(crate) fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        text.into()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}

pub(crate) fn edges(edges: Edges) -> &'static str {
    match edges {
        Edges::Wall => "walled",
        Edges::Wrap => "torus",
        Edges::Unbounded => "plane",
        Edges::Tube => "tube",
        Edges::Strip => "strip",
        Edges::Shifted => "shifted torus",
        Edges::Klein => "Klein bottle",
        Edges::CrossSurface => "cross-surface",
        Edges::Sphere => "sphere",
        Edges::Unknown => "unknown edges",
    }
}

pub(crate) fn how_edges_join(edges: Edges) -> &'static str {
    match edges {
        Edges::Wrap => "The dashed edges wrap: what leaves one side comes in on the other.",
        Edges::Wall => "Nothing lives beyond the wall.",
        Edges::Unbounded => "This board has no edges: patterns can grow and travel for ever.",
        Edges::Tube => "The two dashed edges wrap, and the other way there is no end.",
        Edges::Strip => "Nothing lives beyond the two walls, and the other way there is no end.",
        Edges::Shifted => {
            "The edges wrap, one pair with a shift. What leaves at an arrow comes in at the one with the same label."
        }
        Edges::Klein => {
            "The edges wrap, one pair mirrored. What leaves at an arrow comes in at the one with the same label."
        }
        Edges::CrossSurface => {
            "The edges wrap, all mirrored. What leaves at an arrow comes in at the one with the same label."
        }
        Edges::Sphere => {
            "The top joins the left, and the right the bottom. What leaves at an arrow comes in at the one with the same label."
        }
        Edges::Unknown => "There may be more of the board beyond what is shown.",
    }
}

/// The challenge is the game that stops at its ending. Only there do endings have names of their own.
fn is_challenge(settings: &Settings) -> bool {
    settings.on_end == OnEnd::Pause
}

/// An ending, as a heading.
pub(crate) fn outcome(outcome: Outcome, period: u64, settings: &Settings) -> String {
    match (outcome, is_challenge(settings)) {
        (Outcome::Extinct, true) => "Entropy".into(),
        (Outcome::Still, true) => "No moving cells".into(),
        (Outcome::Oscillating, true) => "Frozen evolution".into(),
        _ => plain_outcome(outcome, period),
    }
}

fn plain_outcome(outcome: Outcome, period: u64) -> String {
    match outcome {
        Outcome::Extinct => "Every cell died".into(),
        Outcome::Still => "Settled into still lifes".into(),
        Outcome::Oscillating => format!("Repeats every {}", count(period, "generation")),
        Outcome::Moving => "Only spaceships are left".into(),
        Outcome::Unknown => "The run has ended".into(),
    }
}

/// An ending, in whole sentences.
pub(crate) fn ending(ended: &Ended) -> String {
    let what = plain_outcome(ended.outcome, ended.period);
    let sentence = match (ended.outcome, ended.lifespan) {
        (Outcome::Extinct, 0) => "The board is empty. Draw something, then start it.".into(),
        (_, 0) => format!("{what}."),
        (Outcome::Oscillating, lifespan) => {
            format!("{what}, after a run of {}.", count(lifespan, "generation"))
        }
        (_, lifespan) => format!("{what}, after {}.", count(lifespan, "generation")),
    };
    match ended.ships.unwrap_or(0) {
        0 => sentence,
        1 => format!("{sentence} 1 spaceship is leaving."),
        ships => format!("{sentence} {} spaceships are leaving.", number(ships)),
    }
}

/// `Ada is stepping: 1,200 of 5,000 generations`.
/// As in "Gun, period 30".
pub(crate) fn identity(Identity { kind, period, speed, .. }: &Identity) -> String {
    let name = capitalised(kind.name().replace('_', " "));
    match (kind, period) {
        (ObjectKind::StillLife, _) | (_, None) => name,
        (_, Some(period)) => format!(
            "{name}, period {period}{}",
            speed.as_ref().map(|speed| format!(", {speed}")).unwrap_or_default()
        ),
    }
}

pub(crate) fn stepping(stepping: &Stepping) -> String {
    let name = if stepping.name.is_empty() { "A script" } else { &stepping.name };
    format!("{name} is stepping: {} of {}", number(stepping.done), count(stepping.total, "generation"))
}

/// What a player can and cannot do on a board from a later version.
pub(crate) fn unsupported(unsupported: &Unsupported) -> String {
    match unsupported {
        Unsupported::Rule(rule) => format!(
            "This version does not know the rule {rule}. You can watch and draw. Update the app for forecasts, \
             copying, pictures and tunes."
        ),
        Unsupported::Table(rule) => {
            format!("The table of the rule {rule} is on its way. Copying and pictures wait for it.")
        }
        Unsupported::Edges => {
            "This version does not know this board's edges. You can watch and draw inside the \
                               outline. Update the app for the rest, and for forecasts, pictures and tunes."
                .into()
        }
    }
}

pub(crate) fn preset(preset: Preset) -> &'static str {
    match preset {
        Preset::Classic => "A random 100×100 field inside a wall, at 2 generations a second.",
        Preset::Jam => "A small wrapping board that plays music. Sparks keep it alive.",
        Preset::Challenge => "Draw a few cells that keep changing for as long as they can.",
        Preset::Plane => "An empty board with no edges, where patterns can grow for ever.",
        Preset::Sandbox | Preset::Unknown => "An empty 256×256 board whose edges wrap. Build anything.",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_nouns_agree() {
        assert_eq!([0_u64, 999, 1000, 1_234_567].map(number), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([1_u64, 2480].map(|value| count(value, "cell")), ["1 cell", "2,480 cells"]);
    }

    #[test]
    fn huge_numbers_are_short() {
        assert_eq!(
            [9_999_999, 999_999_999, 1_501_200_785_119_337, u128::MAX].map(short_number),
            ["9,999,999", "1.00×10⁹", "1.50×10¹⁵", "3.40×10³⁸"]
        );
        assert_eq!([MAX_INTEGER, 1 << 53].map(population), ["over 9×10¹⁵", "9,007,199,254,740,992"]);
    }

    #[test]
    fn endings_are_plain_outside_the_challenge() {
        let mut settings = Settings::default();
        assert_eq!(outcome(Outcome::Oscillating, 30, &settings), "Repeats every 30 generations");
        assert_eq!(outcome(Outcome::Extinct, 1, &settings), "Every cell died");
        settings.on_end = OnEnd::Pause;
        assert_eq!(outcome(Outcome::Oscillating, 30, &settings), "Frozen evolution");

        assert_eq!(
            ending(&Ended::new(0, Outcome::Oscillating, 1103, 2).ships(6)),
            "Repeats every 2 generations, after a run of 1,103 generations. 6 spaceships are leaving."
        );
        assert_eq!(
            ending(&Ended::new(0, Outcome::Moving, 0, 1).ships(1)),
            "Only spaceships are left. 1 spaceship is leaving."
        );
    }
}
