//! How numbers and the protocol's names read to a player.

use lifeboard_engine::Rule;
use lifeboard_protocol::command::MAX_NAME_CHARS;
use lifeboard_protocol::event::{Ended, Outcome, Stepping};
use lifeboard_protocol::{Preset, Speed};

use crate::convert::Unsupported;

#[derive(Debug, thiserror::Error)]
#[error("a name has 1 to {MAX_NAME_CHARS} characters")]
pub(crate) struct BadPlayerName;

pub(crate) fn player_name(text: &str) -> Result<String, BadPlayerName> {
    let name = text.trim();
    if (1..=MAX_NAME_CHARS).contains(&name.chars().count()) { Ok(name.into()) } else { Err(BadPlayerName) }
}

/// `1234567` as `1,234,567`.
pub(crate) fn number(value: u64) -> String {
    let digits = value.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 cell`, `2 cells`.
pub(crate) fn count(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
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
        _ => "max speed".into(),
    }
}

pub(crate) fn rule_name(rule: &str) -> Option<&'static str> {
    Rule::WELL_KNOWN.iter().find(|(_, spelling)| *spelling == rule).map(|(name, _)| *name)
}

pub(crate) fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Extinct => "Entropy",
        Outcome::Still => "No moving cells",
        Outcome::Oscillating => "Frozen evolution",
        _ => "The end",
    }
}

pub(crate) fn ending(ended: &Ended) -> String {
    let lifespan = count(ended.lifespan, "generation");
    match ended.outcome {
        Outcome::Extinct if ended.lifespan == 0 => {
            "The board is empty. Draw something, then start it.".into()
        }
        Outcome::Extinct => format!("Every cell died, after {lifespan}."),
        Outcome::Still => format!("Only still lifes are left, after {lifespan}."),
        _ => format!("It repeats with period {}, after {lifespan}.", number(ended.period)),
    }
}

/// `Ada is stepping: 1,200 of 5,000 generations`.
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
        Preset::Challenge => "Draw something, start it, and see how long it lasts.",
        _ => "An empty 256×256 board whose edges wrap. Build anything.",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_nouns_agree() {
        assert_eq!([0, 999, 1000, 1_234_567].map(number), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([1, 2480].map(|value| count(value, "cell")), ["1 cell", "2,480 cells"]);
    }
}
