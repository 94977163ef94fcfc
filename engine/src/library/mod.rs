//! Classic patterns of Conway's Life.
//!
//! Each kind has a file of RLE patterns, one after another. The tests run every pattern and check the period,
//! speed or lifespan that its description states.

mod samples;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::LazyLock;

use crate::pattern::{self, Pattern};
use crate::rule::name_key;
use crate::{Cells, Rule};

/// What a pattern does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Puffer,
    Methuselah,
    Eater,
    Reflector,
}

impl Kind {
    /// Those that move come first.
    pub const ALL: &[Self] = &[
        Self::Spaceship,
        Self::Gun,
        Self::Oscillator,
        Self::Puffer,
        Self::Methuselah,
        Self::StillLife,
        Self::Eater,
        Self::Reflector,
    ];

    fn name_and_file(self) -> (&'static str, &'static str) {
        match self {
            Self::StillLife => ("still life", include_str!("still-lifes.rle")),
            Self::Oscillator => ("oscillator", include_str!("oscillators.rle")),
            Self::Spaceship => ("spaceship", include_str!("spaceships.rle")),
            Self::Gun => ("gun", include_str!("guns.rle")),
            Self::Puffer => ("puffer", include_str!("puffers.rle")),
            Self::Methuselah => ("methuselah", include_str!("methuselahs.rle")),
            Self::Eater => ("eater", include_str!("eaters.rle")),
            Self::Reflector => ("reflector", include_str!("reflectors.rle")),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name_and_file().0)
    }
}

/// One pattern of the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    pub discoverer: Option<&'static str>,
    pub description: &'static str,
    /// Its header and runs, without comments.
    pub rle: &'static str,
    comments: &'static str,
}

impl Entry {
    /// With the corner of their bounding box at (0,0).
    pub fn cells(&self) -> Cells {
        pattern::read(self.rle.as_bytes(), usize::MAX).map(|pattern| pattern.cells).unwrap_or_default()
    }

    /// With its name, discoverer and description.
    pub fn pattern(&self) -> Pattern {
        let mut pattern = Pattern::new(self.cells(), &Rule::LIFE);
        pattern.name = Some(self.name.into());
        pattern.author = self.discoverer.map(Into::into);
        pattern.comments = vec![self.description.into()];
        pattern
    }

    /// The `#I` lines: the ships that an eater or a reflector takes.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &'static str> {
        self.comments.lines().filter_map(|line| line.strip_prefix("#I "))
    }

    fn parse(kind: Kind, text: &'static str) -> Option<Self> {
        let (comments, rle) = text.split_at(text.find("x = ")?);
        let field = |tag| comments.lines().find_map(|line| line.strip_prefix(tag));
        Some(Self {
            name: field("#N ")?,
            kind,
            discoverer: field("#O "),
            description: field("#C ")?,
            rle,
            comments,
        })
    }
}

/// Every pattern, kind by kind.
pub fn all() -> &'static [Entry] {
    static ALL: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let entries = |kind: &Kind| {
            let (kind, (_, file)) = (*kind, kind.name_and_file());
            file.split_inclusive('!').filter_map(move |text| Entry::parse(kind, text))
        };
        Kind::ALL.iter().flat_map(entries).collect()
    });
    &ALL
}

/// Finds a pattern by its name or a usual short name, whatever the case, spaces and punctuation.
pub fn find(name: &str) -> Option<&'static Entry> {
    let key = name_key(name);
    let key = match key.as_str() {
        "lwss" => "lightweightspaceship",
        "mwss" => "middleweightspaceship",
        "hwss" => "heavyweightspaceship",
        "gospergun" | "glidergun" => "gosperglidergun",
        "simkingun" => "simkinglidergun",
        "eater" | "fishhook" => "eater1",
        "figure8" => "figureeight",
        "octagon2" => "octagonii",
        key => key,
    };
    all().iter().find(|entry| name_key(entry.name) == key)
}

/// Whether a text has each of the typed words somewhere, in any case.
pub fn has_words(text: &str, typed: &str) -> bool {
    let text = text.to_lowercase();
    typed.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// The patterns whose name, kind, discoverer or description has the typed words. The closest names come first.
pub fn search(typed: &str) -> Vec<&'static Entry> {
    let (named, start) = (find(typed).map(|entry| entry.name), typed.trim().to_lowercase());
    let is_match = |Entry { name, kind, discoverer, description, .. }: &&Entry| {
        named == Some(name)
            || has_words(&format!("{name} {kind} {} {description}", discoverer.unwrap_or_default()), typed)
    };
    let mut found = Vec::from_iter(all().iter().filter(is_match));
    found.sort_by_cached_key(|Entry { name, .. }| {
        (named != Some(name), !name.to_lowercase().starts_with(&start), !has_words(name, typed))
    });
    found
}
