//! Life-like rules.

use std::fmt;
use std::str::FromStr;

/// Which neighbour counts give a birth, and which let a cell survive. It is spelt as in `B3/S23`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    birth: u16,
    survival: u16,
}

/// Why a text is not a supported rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    #[error("the rule {0:?} is not supported: it has B0, so empty space would come alive")]
    BirthFromNothing(String),
    #[error(
        "the rule {0:?} is not supported: a rule lists birth and survival counts from 0 to 8, as in B3/S23"
    )]
    Unsupported(String),
}

impl Rule {
    /// Conway's Game of Life.
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell is alive in the next generation.
    pub fn next(self, alive: bool, neighbours: u32) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        neighbours <= 8 && counts >> neighbours & 1 == 1
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let quoted = || text.chars().take(60).collect::<String>();
        let counts =
            |digits: &str| digits.chars().try_fold(0u16, |all, digit| Some(all | 1 << digit.to_digit(9)?));
        let rule = text
            .to_ascii_uppercase()
            .strip_prefix('B')
            .and_then(|rest| rest.split_once("/S"))
            .and_then(|(birth, survival)| Some(Self { birth: counts(birth)?, survival: counts(survival)? }))
            .ok_or_else(|| RuleError::Unsupported(quoted()))?;
        if rule.next(false, 0) { Err(RuleError::BirthFromNothing(quoted())) } else { Ok(rule) }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (prefix, alive) in [("B", false), ("/S", true)] {
            f.write_str(prefix)?;
            (0..=8).filter(|count| self.next(alive, *count)).try_for_each(|count| write!(f, "{count}"))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
