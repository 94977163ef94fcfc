//! Apgcodes, such as `xq4_153`: a prefix for the kind of object, then its columns in strips five cells high.
//!
//! With more than two states there is a layer of columns for each binary digit of the states, lowest first, with `_`
//! between.

use std::collections::BTreeMap;

use super::runs::Sink;
use super::text::{Line, Lines, excerpt};
use super::{Pattern, PatternError, metadata};
use crate::Rect;
use crate::geometry::set_bits;
use crate::states::MAX_DIGITS;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP: i64 = 5;

/// The most blank columns that one `y` stands for.
const LONGEST_GAP: i64 = 39;
/// Layers must be held to be put together, so there is a limit.
const MAX_LAYERED_BYTES: usize = 1_024;

/// A code's kind, its number and its columns.
fn parts(text: &str) -> Option<(&str, i64, &str)> {
    let (prefix, columns) = text.split_once('_')?;
    let (kind, number) = prefix.split_at_checked(2)?;
    let kind = ["xs", "xp", "xq"].into_iter().find(|known| known.eq_ignore_ascii_case(kind))?;
    Some((kind, metadata::integer(number)?, columns))
}

pub(super) fn is_code(text: &str) -> bool {
    parts(text).is_some()
}

pub(super) fn scan(lines: Lines<'_>, sink: &mut dyn Sink) -> Result<Pattern, PatternError> {
    let mut lines = lines.filter(|line| !line.is_blank_or_comment());
    let line = lines.next().ok_or(PatternError::Empty)?;
    let (kind, number, columns) = parts(line.text).ok_or(PatternError::Empty)?;
    if let Some(extra) = lines.next() {
        return Err(
            extra.error(format!("{:?} follows the apgcode, which must stand alone", excerpt(extra.text)))
        );
    }
    let mut population = 0;
    let mut add = |x, y, state| {
        sink.run(x, y, 1, state);
        population += 1;
    };
    if columns.contains('_') {
        if columns.len() > MAX_LAYERED_BYTES || columns.split('_').count() > MAX_DIGITS {
            return Err(line.error(format!(
                "an apgcode has at most {MAX_DIGITS} layers, in {MAX_LAYERED_BYTES} characters"
            )));
        }
        let mut states = BTreeMap::<(i64, i64), u8>::new();
        for (digit, layer) in columns.split('_').enumerate() {
            scan_layer(layer, line, |x, y| *states.entry((y, x)).or_default() |= 1 << digit)?;
        }
        for ((y, x), state) in states {
            add(x, y, state);
        }
    } else {
        scan_layer(columns, line, |x, y| add(x, y, 1))?;
    }
    if kind == "xs" && population != number {
        Err(line.error(format!("the apgcode promises {number} cells but has {population}")))
    } else if population == 0 {
        Err(PatternError::Empty)
    } else {
        Ok(Pattern::default())
    }
}

fn scan_layer(columns: &str, line: Line<'_>, mut visit: impl FnMut(i64, i64)) -> Result<(), PatternError> {
    let mut digits = columns.chars().map(|c| {
        c.to_digit(36).map(i64::from).ok_or_else(|| line.error(format!("{c:?} cannot be part of an apgcode")))
    });
    let (mut x, mut y) = (0, 0);
    while let Some(digit) = digits.next().transpose()? {
        match DIGITS[digit as usize] {
            b'w' => x += 2,
            b'x' => x += 3,
            b'y' => {
                x += 4 + digits.next().ok_or_else(|| line.error("the apgcode is cut short after a y"))??
            }
            b'z' => (x, y) = (0, y + STRIP),
            _ => {
                for row in set_bits(digit as u64) {
                    visit(x, y + row as i64);
                }
                x += 1;
            }
        }
    }
    Ok(())
}

/// The part of a code after its prefix, for some cells and their states.
pub(crate) fn layers(cells: &[((i64, i64), u8)]) -> String {
    let bounds =
        cells.iter().map(|((x, y), _)| Rect::new(*x, *y, 1, 1)).reduce(Rect::union).unwrap_or_default();
    let layer = |digit: u32| {
        let cells = cells.iter().filter(|(_, state)| state >> digit & 1 == 1);
        let code = columns(cells.map(|((x, y), _)| (x - bounds.x, y - bounds.y)), bounds.w, bounds.h);
        if code.bytes().all(|byte| byte == b'z') { "0".into() } else { code.trim_end_matches('z').to_owned() }
    };
    let highest = cells.iter().map(|(_, state)| *state).max().unwrap_or(1);
    Vec::from_iter((0..=highest.max(1).ilog2()).map(layer)).join("_")
}

/// For cells inside a rectangle of this size at (0,0).
fn columns(cells: impl Iterator<Item = (i64, i64)>, width: i64, height: i64) -> String {
    let mut strips = vec![0u8; (width * ((height + STRIP - 1) / STRIP)) as usize];
    cells.for_each(|(x, y)| strips[(y / STRIP * width + x) as usize] |= 1 << (y % STRIP));
    let digit = |value: i64| char::from(DIGITS[value as usize]);
    let mut code = String::new();
    for (index, strip) in strips.chunks(width.max(1) as usize).enumerate() {
        code.extend((index > 0).then_some('z'));
        let mut next = 0;
        for (x, column) in (0..).zip(strip).filter(|(_, column)| **column != 0) {
            while next < x {
                let gap = (x - next).min(LONGEST_GAP);
                match gap {
                    1 => code.push('0'),
                    2 => code.push('w'),
                    3 => code.push('x'),
                    _ => code.extend(['y', digit(gap - 4)]),
                }
                next += gap;
            }
            code.push(digit(i64::from(*column)));
            next += 1;
        }
    }
    code
}
