//! Lines going in, and text of bounded length coming out.

use std::fmt::{self, Write};

use super::PatternError;

/// A text's lines with their numbers, less Markdown's code fences.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: std::str::Lines<'a>,
    taken: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    /// Without the spaces around it.
    pub text: &'a str,
    pub indentation: &'a str,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.lines(), taken: 0 }
    }

    /// How many lines come before these.
    pub fn skipped(&self) -> usize {
        self.taken
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        loop {
            let whole = self.rest.next()?.trim_ascii_end();
            self.taken += 1;
            let (indentation, text) = whole.split_at(whole.len() - whole.trim_ascii_start().len());
            if !text.starts_with("```") || text[3..].contains('`') {
                return Some(Line { number: self.taken, text: text.trim_matches('`'), indentation });
            }
        }
    }
}

impl<'a> Line<'a> {
    pub fn is_blank_or_comment(self) -> bool {
        self.text.is_empty() || self.text.starts_with(['#', '!'])
    }

    /// What follows `prefix`, in any letter case.
    pub fn after(self, prefix: &str) -> Option<&'a str> {
        let (start, rest) = self.text.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some(rest)
    }

    /// The argument of a line such as `#P 1 2`. A comment such as `#Pretty` has none.
    pub fn directive(self, name: &str) -> Option<&'a str> {
        self.after(name).filter(|rest| !rest.starts_with(char::is_alphabetic)).map(str::trim)
    }

    pub fn error(self, cause: impl Into<String>) -> PatternError {
        PatternError::at(self.number, cause)
    }

    pub fn too_large(self) -> PatternError {
        PatternError::NumberTooLarge { line: self.number }
    }
}

/// The start of a text, for a message.
pub(super) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A name that fits on one comment line, and cannot leave it.
pub(super) fn one_line(name: &str) -> Option<String> {
    let plain =
        name.trim().chars().take(60).map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c });
    Some(plain.collect::<String>().trim().to_owned()).filter(|name| !name.is_empty())
}

/// A file being written.
pub(super) struct Output {
    text: String,
    limit: usize,
}

impl Output {
    pub fn new(limit: usize) -> Self {
        Self { text: String::new(), limit }
    }

    /// Lets `write!` and `writeln!` be used, failing once the limit is passed.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Result<(), PatternError> {
        match self.text.write_fmt(text) {
            Ok(()) if self.text.len() <= self.limit => Ok(()),
            _ => Err(PatternError::OutputTooLarge { limit: self.limit }),
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}
