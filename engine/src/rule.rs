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

    /// The best-known Life-like rules, as name and spelling.
    pub const WELL_KNOWN: &[(&str, &str)] = &[
        ("Life", "B3/S23"),
        ("HighLife", "B36/S23"),
        ("Day & Night", "B3678/S34678"),
        ("Seeds", "B2/S"),
        ("Maze", "B3/S12345"),
        ("Mazectric", "B3/S1234"),
        ("Life without Death", "B3/S012345678"),
        ("2x2", "B36/S125"),
        ("34 Life", "B34/S34"),
        ("Amoeba", "B357/S1358"),
        ("Anneal", "B4678/S35678"),
        ("Assimilation", "B345/S4567"),
        ("Coagulations", "B378/S235678"),
        ("Coral", "B3/S45678"),
        ("Diamoeba", "B35678/S5678"),
        ("DotLife", "B3/S023"),
        ("DryLife", "B37/S23"),
        ("Gnarl", "B1/S1"),
        ("Live Free or Die", "B2/S0"),
        ("Long Life", "B345/S5"),
        ("Morley", "B368/S245"),
        ("Pedestrian Life", "B38/S23"),
        ("Replicator", "B1357/S1357"),
        ("Serviettes", "B234/S"),
        ("Stains", "B3678/S235678"),
        ("Walled Cities", "B45678/S2345"),
    ];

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

    /// Reads `B3/S23`, `b3s23`, `S23/B3`, `23/3` (survival first) and the like, or a well-known name.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        let quoted = || text.trim().chars().take(60).collect::<String>();
        let rule = from_counts(text)
            .or_else(|| from_counts(spelling_of_name(text)?))
            .ok_or_else(|| RuleError::Unsupported(quoted()))?;
        if rule.next(false, 0) { Err(RuleError::BirthFromNothing(quoted())) } else { Ok(rule) }
    }
}

fn from_counts(text: &str) -> Option<Rule> {
    let text = text.split_whitespace().collect::<String>().to_ascii_uppercase();
    // A Generations rule with two states is Life-like, but `23/2` has no third part.
    let text = match text.rsplit_once('/') {
        Some((rule, "2" | "C2" | "G2")) if rule.contains('/') => rule,
        _ => &text,
    };
    let (first, second) = text.split_once(['/', '\\', '_', ',']).or_else(|| {
        let second_letter = text.rfind(['B', 'S']).filter(|_| text.starts_with(['B', 'S']))?;
        let (first, second) = text.split_at(second_letter);
        Some((first.strip_suffix('-').unwrap_or(first), second))
    })?;
    let birth_first = first.starts_with('B') || second.starts_with('S');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let counts = |list: &str, letter: char| {
        let mut digits = list.strip_prefix(letter).unwrap_or(list).chars();
        digits.try_fold(0u16, |all, digit| Some(all | 1 << digit.to_digit(9)?))
    };
    Some(Rule { birth: counts(birth, 'B')?, survival: counts(survival, 'S')? })
}

fn spelling_of_name(name: &str) -> Option<&'static str> {
    const OTHER_NAMES: &[(&str, &str)] = &[
        ("Conway", "B3/S23"),
        ("Conway's Life", "B3/S23"),
        ("Game of Life", "B3/S23"),
        ("Conway's Game of Life", "B3/S23"),
        ("DayNight", "B3678/S34678"),
        ("3-4 Life", "B34/S34"),
        ("Move", "B368/S245"),
    ];
    let wanted = name_key(name);
    let mut names = Rule::WELL_KNOWN.iter().chain(OTHER_NAMES);
    names.find(|(name, _)| name_key(name) == wanted).map(|(_, spelling)| *spelling)
}

/// A name without its case, spaces and punctuation.
pub(crate) fn name_key(name: &str) -> String {
    name.replace('&', "and").chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(text: &str) -> String {
        text.parse::<Rule>().map_or_else(|error| error.to_string(), |rule| rule.to_string())
    }

    #[test]
    fn every_usual_spelling_is_read() {
        let spellings = "B36/S23|b36/s23|b36s23|S23/B36|s23b36|23/36|B63/S32| B36 / S23 |B36_S23|B36-S23|B36,S23|\
                         B36/23|23/B36|S23/36|36/S23|23/36/2|B36/S23/C2|HighLife|high life";
        for text in spellings.split('|') {
            assert_eq!(spelt(text), "B36/S23", "{text}");
        }
        for text in ["B2/S", "b2s", "/2", "B2", "S/B2", "seeds"] {
            assert_eq!(spelt(text), "B2/S", "{text}");
        }
        assert_eq!(spelt("23/2"), "B2/S23");
        assert_eq!(spelt("Conway’s Life"), "B3/S23");
        assert_eq!(spelt("DayAndNight"), "B3678/S34678");
    }

    #[test]
    fn other_rules_are_refused_by_name() {
        let rules = "|23|WireWorld|B3/S239|B2/S34H|B2/S013V|345/2/4|B2-a/S12|B3/B3|S2/S3|B3/S2-3|W110|B3/S23:T9,9|\
                     R5,C0,M1,S34..58,B34..45,NM|B0/S8|8/0";
        for text in rules.split('|') {
            assert!(spelt(text).starts_with(&format!("the rule {text:?} is not supported")), "{text}");
        }
    }

    #[test]
    fn well_known_rules_are_listed_as_they_are_reported() {
        for (name, spelling) in Rule::WELL_KNOWN {
            assert_eq!(spelt(name), *spelling);
        }
    }
}
