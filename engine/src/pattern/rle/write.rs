use crate::pattern::runs::each_run;
use crate::pattern::text::{Output, one_line};
use crate::pattern::{Pattern, PatternError};

const MAX_LINE: usize = 70;

pub(in crate::pattern) fn write(pattern: &Pattern, out: &mut Output) -> Result<(), PatternError> {
    let area = pattern.cells.bounds().unwrap_or_default();
    // Golly looks for this on the first line only.
    match (pattern.positioned, pattern.generation.filter(|generation| *generation > 0)) {
        (true, Some(generation)) => writeln!(out, "#CXRLE Pos={},{} Gen={generation}", area.x, area.y)?,
        (true, None) => writeln!(out, "#CXRLE Pos={},{}", area.x, area.y)?,
        (false, Some(generation)) => writeln!(out, "#CXRLE Gen={generation}")?,
        (false, None) => {}
    }
    if let Some(name) = pattern.name.as_deref().and_then(one_line) {
        writeln!(out, "#N {name}")?;
    }
    writeln!(out, "x = {}, y = {}, rule = {}", area.w, area.h, pattern.bounded_rule())?;

    let mut column = 0;
    let mut token = |count: i64, tag: char| {
        let length = if count > 1 { count.ilog10() as usize + 2 } else { count as usize };
        column += length;
        if column > MAX_LINE {
            column = length;
            writeln!(out)?;
        }
        match count {
            0 => Ok(()),
            1 => out.push(tag),
            2..=9 => {
                out.push(char::from(b'0' + count as u8))?;
                out.push(tag)
            }
            _ => write!(out, "{count}{tag}"),
        }
    };
    let mut at = (area.x, area.y);
    each_run(&pattern.cells, |x, y, length| {
        token(y - at.1, '$')?;
        token(x - if y > at.1 { area.x } else { at.0 }, 'b')?;
        at = (x + length, y);
        token(length, 'o')
    })?;
    token(1, '!')?;
    writeln!(out)
}
