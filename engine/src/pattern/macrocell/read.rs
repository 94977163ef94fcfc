use super::tree::{MAX_LEVEL, MAX_NODES, Tree};
use super::{LEAF, QUADRANTS};
use crate::pattern::metadata::{self, MAX_NUMBER, States, TOO_FAR};
use crate::pattern::runs::check_size;
use crate::pattern::text::{Line, Lines, excerpt, one_line};
use crate::pattern::{Pattern, PatternError};

pub(in crate::pattern) fn read(lines: Lines<'_>, max_tiles: usize) -> Result<Pattern, PatternError> {
    let mut pattern = Pattern { positioned: true, ..Pattern::default() };
    let mut states = States::Two;
    let mut tree = Tree::new();
    for line in lines {
        if tree.is_full() {
            return Err(PatternError::TooManyNodes { limit: MAX_NODES });
        }
        if let Some(rule) = metadata::rule_directive(line) {
            states = pattern.read_rule(rule, line)?;
        } else if let Some(generation) = line.directive("#G") {
            pattern.read_generation(generation);
        } else if let Some(name) = line.directive("#N") {
            pattern.name = one_line(name);
        } else if line.text.starts_with(['.', '*', '$']) {
            tree.add_square(LEAF, leaf(line)?);
        } else if !line.is_blank_or_comment() && line.after("[M2]").is_none() {
            add_node(&mut tree, line, states)?;
        }
    }
    if tree.has_loose_nodes() {
        pattern
            .notice("some nodes are no part of the last one, and were left out: the file may be cut short");
    }
    let Some([left, top, right, bottom]) = tree.edges() else { return Ok(pattern) };
    check_size((right - left) as u128, (bottom - top) as u128, tree.tile_count(), max_tiles)?;
    pattern.positioned = left.abs().max(top.abs()) < MAX_NUMBER.into();
    if !pattern.positioned {
        pattern.notice(TOO_FAR);
    }
    pattern.cells = tree.cells(if pattern.positioned { (0, 0) } else { (left & !63, top & !63) });
    // Golly's offset of one row can spread a node over two tiles.
    check_size((right - left) as u128, (bottom - top) as u128, pattern.cells.tile_count() as u64, max_tiles)?;
    Ok(pattern)
}

fn leaf(line: Line<'_>) -> Result<u64, PatternError> {
    let (mut x, mut y, mut bits) = (0, 0, 0);
    for c in line.text.chars() {
        match c {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x < 8 && y < 8 => (bits, x) = (bits | 1 << (y * 8 + x), x + 1),
            '*' => return Err(line.error("a macrocell leaf is larger than 8x8")),
            ' ' | '\t' => {}
            _ => return Err(line.error(format!("{c:?} cannot be part of a macrocell leaf"))),
        }
    }
    Ok(bits)
}

fn add_node(tree: &mut Tree, line: Line<'_>, states: States) -> Result<(), PatternError> {
    let numbers: Option<Vec<u64>> = line
        .text
        .split_ascii_whitespace()
        .take(6)
        .map(|word| metadata::integer(word)?.try_into().ok())
        .collect();
    let Some(&[level @ 1..=u64::MAX, nw, ne, sw, se]) = numbers.as_deref() else {
        let text = excerpt(line.text);
        return Err(line.error(format!("{text:?} is not a macrocell leaf, nor a node \"level nw ne sw se\"")));
    };
    let level =
        u8::try_from(level).ok().filter(|level| *level <= MAX_LEVEL).ok_or_else(|| line.too_large())?;
    let mut children = [0; 4];
    let mut bits = 0;
    for ((number, child), (x, y)) in [nw, ne, sw, se].into_iter().zip(&mut children).zip(QUADRANTS) {
        // Rules with more states are saved without leaves: their smallest nodes list four cells' states.
        let quarter = if level == 1 {
            let unknown = || line.error(format!("the rule has no state {number}"));
            u64::from(states.is_alive(number).ok_or_else(unknown)?)
        } else {
            let missing = || line.error(format!("node {number} is used before it is defined"));
            let found = tree.level_of(number).ok_or_else(missing)?;
            if number != 0 && found != level - 1 {
                return Err(
                    line.error(format!("node {number} has level {found}, but {} is needed", level - 1))
                );
            }
            *child = number as u32;
            tree.use_as_child(*child)
        };
        if level <= LEAF {
            bits |= quarter << ((y * 8 + x) << (level - 1));
        }
    }
    if level <= LEAF {
        tree.add_square(level, bits);
    } else {
        tree.add_branch(level, children);
    }
    Ok(())
}
