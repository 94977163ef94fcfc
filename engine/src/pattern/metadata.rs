//! The values that several formats spell alike: rules with their bounds, generations and positions.

use std::num::IntErrorKind;

use super::text::{Line, excerpt};
use super::{Bounds, Pattern, PatternError};
use crate::{Edges, RuleError};

/// Coordinates and generations stay below this, so that sums of them are exact even in JavaScript.
pub(super) const MAX_NUMBER: i64 = 1 << 51;

/// From the least coordinate to the greatest.
pub(super) const MAX_SPAN: i64 = 2 * MAX_NUMBER;

/// Parsing a rule copies it, so one as long as the file is refused first.
const MAX_RULE_BYTES: usize = 256;

pub(super) const TOO_FAR: &str = "the file's position is too far from the centre, and was ignored";

/// What a file's cell states mean.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum States {
    #[default]
    Two,
    /// LifeHistory's seven, of which the odd ones live.
    History,
}

impl States {
    pub fn is_alive(self, state: u64) -> Option<bool> {
        (state < if self == Self::History { 7 } else { 2 }).then_some(state % 2 == 1)
    }
}

impl Pattern {
    /// Takes a rule such as `B3/S23`, `LifeHistory` or `23/3:T40,30`.
    pub(super) fn read_rule(&mut self, text: &str, line: Line<'_>) -> Result<States, PatternError> {
        let text = text.trim_matches([' ', '\t', '"', '\'', ',', ';']);
        let (name, topology) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim();
        if name.len() > MAX_RULE_BYTES {
            return Err(PatternError::Rule {
                line: line.number,
                source: RuleError::Unsupported(excerpt(name)),
            });
        }
        let base = name.len().checked_sub("History".len()).and_then(|end| name.split_at_checked(end));
        let base = base.filter(|(_, end)| end.eq_ignore_ascii_case("History")).map(|(base, _)| base);
        if !name.is_empty() {
            self.rule = base.unwrap_or(name).parse().map_err(|source| PatternError::Rule {
                line: line.number,
                source: if base.is_some() { RuleError::Unsupported(excerpt(name)) } else { source },
            })?;
        }
        self.bounds = bounds(topology.trim(), line)?;
        if base.is_none() {
            return Ok(States::Two);
        }
        self.notice("LifeHistory was flattened to two states: its trails, marks and boundaries were dropped");
        Ok(States::History)
    }

    pub(super) fn read_generation(&mut self, text: &str) {
        let count = excerpt(text.trim()).replace(',', "").parse().ok();
        self.generation = count.filter(|count| *count < MAX_NUMBER as u64);
        if self.generation.is_none() {
            self.notice("the file's generation is not a count that a board can have, and was ignored");
        }
    }

    pub(super) fn notice(&mut self, text: &str) {
        if !self.notices.iter().any(|notice| notice == text) {
            self.notices.push(text.to_owned());
        }
    }

    /// The rule with its bounds, as Golly spells them.
    pub(super) fn bounded_rule(&self) -> String {
        match self.bounds {
            Some(Bounds { width, height, edges: Edges::Wrap }) => format!("{}:T{width},{height}", self.rule),
            Some(Bounds { width, height, edges: Edges::Wall }) => format!("{}:P{width},{height}", self.rule),
            None => self.rule.to_string(),
        }
    }
}

/// The rule on a `#R` line, with or without a space, or on a `#Rule` line.
pub(super) fn rule_directive(line: Line<'_>) -> Option<&str> {
    let is_rule = |text: &&str| Pattern::default().read_rule(text, line).is_ok();
    let spelt_out = || line.after("#Rule").map(|rest| rest.trim_start_matches([' ', '\t', ':', '=']));
    line.directive("#R")
        .or_else(|| spelt_out().or(line.after("#R")).filter(|text| !text.is_empty()).filter(is_rule))
}

fn bounds(topology: &str, line: Line<'_>) -> Result<Option<Bounds>, PatternError> {
    let unsupported =
        |kind| PatternError::Topology { line: line.number, text: format!(":{}", excerpt(topology)), kind };
    let edges = match topology.chars().next().map(|letter| letter.to_ascii_uppercase()) {
        None => return Ok(None),
        Some('T') if topology.contains(['+', '-']) => return Err(unsupported("a shifted torus")),
        Some('T') => Edges::Wrap,
        Some('P') => Edges::Wall,
        Some('K') => return Err(unsupported("a Klein bottle")),
        Some('C') => return Err(unsupported("a cross-surface")),
        Some('S') => return Err(unsupported("a sphere")),
        Some(_) => return Err(unsupported("unknown")),
    };
    let sides = &topology[1..];
    let (width, height) = sides.split_once([',', 'x', 'X']).unwrap_or((sides, sides));
    let side = |text: &str| {
        text.trim().parse::<u32>().map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow => line.too_large(),
            _ => unsupported("its size is unclear"),
        })
    };
    let (width, height) = (side(width)?, side(height)?);
    Ok((width > 0 || height > 0).then_some(Bounds { width, height, edges }))
}

/// A whole number, which saturates rather than overflows.
pub(super) fn integer(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| text.parse().unwrap_or(i64::MAX))
}

/// Exactly two whole numbers.
pub(super) fn pair(text: &str) -> Option<(i64, i64)> {
    let mut numbers = text.split([' ', '\t', ',', ';']).filter(|part| !part.is_empty()).map(integer);
    let pair = (numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(pair)
}

pub(super) fn is_in_reach((x, y): (i64, i64)) -> bool {
    [x, y].iter().all(|coordinate| (-MAX_NUMBER..MAX_NUMBER).contains(coordinate))
}
