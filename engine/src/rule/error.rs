/// Of a rule table's name.
pub(super) const MAX_NAME_BYTES: usize = 128;

/// Such a name cannot be mistaken for anything else in a pattern's header.
pub(super) fn is_table_name(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || "-_+.()".contains(c))
}

/// Why a text is not a supported rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error(
        "the rule {0:?} is not supported: with B0 empty space would come alive, which works only with two states"
    )]
    BirthFromNothing(String),
    #[error("the rule {0:?} is not supported: a rule lists birth and survival counts, as in B3/S23")]
    Unsupported(String),
    /// `position` counts the characters before the first wrong one.
    #[error("the rule {text:?} is not supported: at character {}, {cause}", position + 1)]
    Misspelt { text: String, position: usize, cause: String },
    /// It may be a slip, or the name of a rule table.
    #[error("{}", unknown_name(name, *nearest))]
    UnknownName { name: String, nearest: Option<&'static str> },
}

fn unknown_name(name: &str, nearest: Option<&str>) -> String {
    let mut text = format!("the rule {name:?} is not built in");
    if is_table_name(name) {
        text += &format!(
            ". If it is a rule table, it needs the file {name}.rule: put that beside the pattern, open it first, or \
             put it in a folder that is given with --rules"
        );
    }
    text + &nearest.map(|nearest| format!(". Did you mean {nearest}?")).unwrap_or_default()
}

/// Why a `.rule` file cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("it is not a rule file: those start with a line such as `@RULE Langtons-Loops`")]
    NotARuleFile,
    #[error("the rule file has neither a @TABLE nor a @TREE")]
    NoDefinition,
    #[error("line {line}: {cause}")]
    Mistake { line: usize, cause: String },
    #[error("the rule file is too large: the limit is {} MiB, not counting its icons", limit >> 20)]
    TooLong { limit: usize },
    #[error(
        "{}the table is too large once its variables and symmetries are spelt out",
        line.map(|line| format!("line {line}: ")).unwrap_or_default()
    )]
    TooLarge { line: Option<usize> },
    #[error("under this table empty space would come alive: a 0 among 0s must stay 0")]
    FillsEmptySpace,
}

impl TableError {
    pub(super) fn at(line: usize, cause: impl Into<String>) -> Self {
        Self::Mistake { line, cause: cause.into() }
    }

    /// Whether the only trouble is a limit on size.
    pub fn is_too_large(&self) -> bool {
        matches!(self, Self::TooLong { .. } | Self::TooLarge { .. })
    }
}

impl RuleError {
    /// The name of the rule table that the text may have meant.
    pub fn table_name(&self) -> Option<&str> {
        match self {
            Self::UnknownName { name, .. } | Self::Misspelt { text: name, .. } if is_table_name(name) => {
                Some(name)
            }
            _ => None,
        }
    }

    /// How many characters of the text come before the first wrong one, if one is to blame.
    pub fn position(&self) -> Option<usize> {
        match self {
            Self::Misspelt { position, .. } => Some(*position),
            _ => None,
        }
    }
}

/// A wrong character, before it is put into a [`RuleError`].
pub(super) struct Typo {
    pub position: usize,
    pub cause: String,
}

impl Typo {
    pub(super) fn at(position: usize, cause: impl Into<String>) -> Self {
        Self { position, cause: cause.into() }
    }
}
