//! Checking what a command says before any of it is applied.

use lifeboard_engine::{Cells, Rect, Rule, Space, Suffix, Topology};
use lifeboard_protocol::command::{Configure, MAX_SEQUENCER, MAX_TITLE_CHARS};
use lifeboard_protocol::convert::{EdgeSettings, area_of, parse_rule, rect_of};
use lifeboard_protocol::{Area, MAX_INTEGER, MAX_PLANE_COORDINATE, MAX_VIEW_SIDE, Refusal, Settings};

use crate::access::check_text;
use crate::format::Physics;
use crate::refuse::Refusable;

/// The `count` of a `step` or a `step_back`.
pub(crate) fn count(count: Option<u64>) -> Refusable<u64> {
    let count = count.unwrap_or(1);
    if (1..=MAX_INTEGER).contains(&count) {
        Ok(count)
    } else {
        Err(refusal!(Invalid, "count: expected an integer from 1 to 2^53 - 1"))
    }
}

pub(super) fn share(field: &str, value: f64) -> Refusable<f64> {
    if (0.0..=1.0).contains(&value) {
        Ok(value)
    } else {
        Err(refusal!(Invalid, "{field}: expected a number from 0 to 1, not {value}"))
    }
}

pub(super) fn seed(seed: u64) -> Refusable<u64> {
    if seed <= MAX_INTEGER {
        Ok(seed)
    } else {
        Err(refusal!(Invalid, "seed: expected an integer below 2^53"))
    }
}

pub(super) fn title(text: &str) -> Refusable<Option<String>> {
    check_text("title", text, MAX_TITLE_CHARS)
}

pub(super) fn coordinate(field: &str, value: i64) -> Refusable<i64> {
    if value.unsigned_abs() <= MAX_INTEGER {
        Ok(value)
    } else {
        Err(refusal!(Invalid, "{field}: expected an integer below 2^53 in size"))
    }
}

pub(super) fn rect(area: Area) -> Refusable<Rect> {
    for (field, value) in [("x", area.x), ("y", area.y), ("w", area.w), ("h", area.h)] {
        coordinate(field, value)?;
    }
    if area.w < 1 || area.h < 1 {
        return Err(refusal!(Invalid, "a rectangle's w and h must be at least 1, not {}x{}", area.w, area.h));
    }
    Ok(rect_of(area))
}

/// A rectangle that is small enough to be sent cell by cell.
pub(crate) fn view_rect(area: Area) -> Refusable<Rect> {
    if area.w.max(area.h) > MAX_VIEW_SIDE {
        return Err(refusal!(
            TooLarge,
            "a view is at most {MAX_VIEW_SIDE}x{MAX_VIEW_SIDE}, not {}x{}",
            area.w,
            area.h
        ));
    }
    rect(area)
}

pub(super) fn outside(x: i64, y: i64, space: Space) -> Refusal {
    if space.is_endless() && space.locate(x, y).is_some() || space.is_plane() {
        return refusal!(OutOfBounds, "cell ({x}, {y}) is too far: coordinates go up to 2^50 in size");
    }
    let (width, height) = (space.width(), space.height());
    match space.topology().is_endless() {
        [true, _] => refusal!(OutOfBounds, "cell ({x}, {y}) is outside the board, which is {height} high"),
        [_, true] => refusal!(OutOfBounds, "cell ({x}, {y}) is outside the board, which is {width} wide"),
        _ if space.topology().has_seams() => refusal!(
            OutOfBounds,
            "the area at ({x}, {y}) is outside the {width}x{height} board, and an area does not cross its edges"
        ),
        _ => refusal!(OutOfBounds, "cell ({x}, {y}) is outside the {width}x{height} board"),
    }
}

/// The parts of the board that a rectangle covers: up to four where it wraps, or what a wall leaves of it.
pub(crate) fn parts(area: Area, space: Space) -> Refusable<Vec<Rect>> {
    let parts: Vec<Rect> = space.parts_of(rect(area)?).collect();
    if parts.is_empty() { Err(outside(area.x, area.y, space)) } else { Ok(parts) }
}

pub(super) fn areas_on_board(area: Area, space: Space) -> Refusable<Vec<Area>> {
    Ok(parts(area, space)?.into_iter().map(area_of).collect())
}

/// As [`parts`], for a rectangle that is about to get cells. With no end nothing clips it, so it has a limit.
pub(super) fn parts_to_fill(area: Area, space: Space, max_side: i64) -> Refusable<Vec<Rect>> {
    let (parts, wanted) = (parts(area, space)?, rect_of(area));
    if space.is_endless() {
        for part in &parts {
            cell(part.x, part.y, space)?;
            cell(part.right() - 1, part.bottom() - 1, space)?;
        }

        if parts.iter().map(|part| part.tile_count()).fold(0, usize::saturating_add)
            > Rect::new(1, 1, max_side, max_side).tile_count()
        {
            let (w, h) = (wanted.w, wanted.h);
            return Err(refusal!(
                TooLarge,
                "on a board with no end this takes an area of up to {max_side}x{max_side}, not {w}x{h}"
            ));
        }
    }
    Ok(parts)
}

/// Where cells may be drawn.
pub(super) fn drawable(space: Space) -> Rect {
    Rect::new(0, 0, 1, 1).grown(MAX_PLANE_COORDINATE).intersection(space.rect())
}

/// The cell of the board that these coordinates mean.
pub(crate) fn cell(x: i64, y: i64, space: Space) -> Refusable<(i64, i64)> {
    let cell = space.locate(coordinate("x", x)?, coordinate("y", y)?);
    cell.filter(|(x, y)| drawable(space).contains(*x, *y)).ok_or_else(|| outside(x, y, space))
}

pub(super) fn state(state: u8, rule: &Rule) -> Refusable<u8> {
    if state <= rule.last_state() {
        Ok(state)
    } else {
        Err(refusal!(
            Invalid,
            "state: the rule {rule} has the states 0 to {}, not {state}",
            rule.last_state()
        ))
    }
}

/// The rule that a `configure` asks for, and the size and edges that follow its colon.
fn rule(wanted: &Configure, offered: &Rule) -> Refusable<Option<(Rule, Option<Suffix>)>> {
    let Some(text) = &wanted.rule else {
        return Ok(wanted.rule_file.as_ref().map(|_| (offered.clone(), None)));
    };
    match parse_rule(text, offered) {
        Ok((rule, suffix)) if wanted.rule_file.is_none() || rule == *offered => Ok(Some((rule, suffix))),
        Err(error) if wanted.rule_file.is_none() || error.table_name().is_none() => {
            Err(refusal!(Invalid, "rule: {error}"))
        }
        _ => Err(refusal!(Invalid, "rule: beside `rule_file` it can only be that file's rule, {offered}")),
    }
}

/// The edges after a `configure`, if it says anything of them. New edges do not take over the old ones' shift.
fn topology(wanted: &Configure, now: Topology) -> Refusable<Option<Topology>> {
    let now = EdgeSettings::from(now);
    let edges = wanted.edges.unwrap_or(now.edges);
    let (pair, shift) =
        (wanted.edge_pair.or(now.pair), wanted.edge_shift.or(now.shift.filter(|_| edges == now.edges)));
    let topology =
        EdgeSettings { edges, pair, shift }.topology().map_err(|error| refusal!(Invalid, "{error}"))?;
    let used = EdgeSettings::from(topology);
    if wanted.edge_pair.is_some() && used.pair.is_none() {
        return Err(refusal!(
            Invalid,
            "edge_pair: only tube, strip, shifted and klein edges have one, not {edges}"
        ));
    } else if wanted.edge_shift.is_some() && used.shift.is_none() {
        return Err(refusal!(Invalid, "edge_shift: only shifted and klein edges have one, not {edges}"));
    }
    Ok((wanted.edges.is_some() || wanted.edge_pair.is_some() || wanted.edge_shift.is_some())
        .then_some(topology))
}

/// The cells of the board that these mean. `check_tiles` is asked whenever they reach one tile more.
pub(super) fn cells(
    points: &[[i64; 2]],
    space: Space,
    check_tiles: impl Fn(usize) -> Refusable<()>,
) -> Refusable<Cells> {
    let mut cells = Cells::new();
    for [x, y] in points {
        let (x, y) = cell(*x, *y, space)?;
        let tiles_before = cells.tile_count();
        cells.insert(x, y);
        if cells.tile_count() > tiles_before {
            check_tiles(cells.tile_count())?;
        }
    }
    Ok(cells)
}

/// The part of a `configure` that is about the world, for a board of this shape.
pub(super) fn physics(wanted: &Configure, space: Space) -> Refusable<Physics> {
    physics_with(wanted, space, &Rule::LIFE)
}

/// Likewise. `offered` is what its `rule_file` came to, or a table that its `rule` may name.
pub(super) fn physics_with(wanted: &Configure, space: Space, offered: &Rule) -> Refusable<Physics> {
    wanted.title.as_deref().map(title).transpose()?;
    let (rule, suffix) = rule(wanted, offered)?.unzip();
    let (mut new_width, mut new_height, mut topology) =
        (wanted.width, wanted.height, topology(wanted, space.topology())?);
    if let Some(suffix) = suffix.flatten() {
        if new_width.or(new_height).is_some() || topology.is_some() {
            return Err(refusal!(
                Invalid,
                "give the size and the edges after the rule or beside it, not both"
            ));
        }
        [new_width, new_height] = [suffix.width, suffix.height].map(|side| (side > 0).then_some(side));
        topology = Some(suffix.topology);
    }
    let (width, height) = (new_width.unwrap_or(space.width()), new_height.unwrap_or(space.height()));
    let space = Space::new(width, height, topology.unwrap_or(space.topology())).map_err(|error| {
        if width.min(height) > 0 && width.max(height) > Space::MAX_SIDE {
            refusal!(TooLarge, "{error}")
        } else {
            refusal!(Invalid, "{error}")
        }
    })?;
    if let Some(Some(area)) = wanted.sequencer {
        let (area, (columns, rows)) = (rect(area)?, MAX_SEQUENCER);
        if !space.home().covers(area) {
            return Err(refusal!(OutOfBounds, "the sequencer must lie inside the {width}x{height} board"));
        }
        if area.w > columns || area.h > rows {
            return Err(refusal!(
                TooLarge,
                "the sequencer is at most {columns}x{rows}, not {}x{}",
                area.w,
                area.h
            ));
        }
    }
    Ok(Physics {
        width: new_width,
        height: new_height,
        topology: topology.map(|_| space.topology()),
        rule,
        sparks: wanted.sparks.map(|sparks| share("sparks", sparks)).transpose()?,
        seed: wanted.seed.map(seed).transpose()?,
        colours: wanted.colours,
    })
}

/// Applies the rest of a `configure` that [`physics`] has passed.
pub(super) fn apply_other_settings(wanted: &Configure, settings: &mut Settings) {
    settings.speed = wanted.speed.unwrap_or(settings.speed);
    settings.on_end = wanted.on_end.unwrap_or(settings.on_end);
    settings.sequencer = wanted.sequencer.unwrap_or(settings.sequencer);
    settings.scale = wanted.scale.unwrap_or(settings.scale);
    settings.access = wanted.access.unwrap_or(settings.access);
    settings.shared = wanted.shared.unwrap_or(settings.shared);
    settings.theme = wanted.theme.unwrap_or(settings.theme);
    settings.guests_watch = wanted.guests_watch.unwrap_or(settings.guests_watch);
    if let Some(text) = &wanted.title {
        settings.title = title(text).unwrap_or_default();
    }
}
