//! Reading pasted pattern text for a client that knows only RLE, such as the browser page.

use axum::Json;
use axum::body::Body;
use lifeboard_engine::pattern::{self, Destination, Format, Pattern, PatternError};
use lifeboard_engine::{Cells, Rule};
use lifeboard_protocol::Refusal;
use lifeboard_protocol::http::ReadPattern;

use super::call::{Call, Refused, as_text, claim_when_free, in_background};
use crate::game::annotations_message;
use crate::game::import::fit::{check_states, other_rule_warning};
use crate::refuse::Refusable;
use crate::world::Writing;

const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_TILES: usize = 4_096;
const MAX_CELLS: u64 = 100_000;

pub(crate) async fn read(call: Call, body: Body) -> Result<Json<ReadPattern>, Refused> {
    let rule = match call.param::<String>("table")? {
        Some(id) => {
            Rule::in_use(&id).ok_or_else(|| refusal!(NotFound, "table: no loaded board has that table"))?
        }
        None => call.param("rule")?.unwrap_or(Rule::LIFE),
    };
    let is_judged = call.flag("placing")?;
    let body = call.read_body(body, MAX_TEXT_BYTES).await?;
    // That rules out gzip, which could unpack to far more.
    as_text(&body).map_err(|_| refusal!(BadPattern, "the pattern is not UTF-8 text"))?;
    let _turn = call.server.encoders.acquire().await;
    let claim = claim_when_free(
        &call.memory(),
        pattern::memory_to_read(&body, MAX_TILES) + MAX_TEXT_BYTES,
        call.server.timeout(),
    )
    .await?;
    Ok(Json(in_background(move || convert(&body, &rule, is_judged).inspect(|_| drop(claim))).await?))
}

/// With `is_judged`, it says what `place` would on a board with this rule.
fn convert(text: &[u8], rule: &Rule, is_judged: bool) -> Refusable<ReadPattern> {
    let mut pattern =
        pattern::read_for(text, &Destination { max_tiles: MAX_TILES, is_plane: false, rule: rule.clone() })
            .map_err(unreadable)?;
    if is_judged {
        check_states(&pattern.cells, rule)?;
        pattern.notices.extend(other_rule_warning(&pattern.rule, rule));
    }
    let (about, Pattern { cells, rule, name, mut notices, mut annotations, .. }) = (pattern.about(), pattern);
    if annotations.marks.population() > MAX_CELLS {
        annotations.marks = Cells::new();
        notices.push(format!("at most {MAX_CELLS} marked cells can be pasted, so the marks were dropped"));
    }
    let corner = cells.bounds().unwrap_or_default();
    let writing = Writing {
        annotations: annotations.translated(-corner.x, -corner.y).into(),
        about: about.into(),
        ..Writing::default()
    };
    if cells.population() > MAX_CELLS {
        return Err(refusal!(
            TooLarge,
            "the pattern has {} cells, and at most {MAX_CELLS} can be pasted",
            cells.population()
        ));
    }
    let shape = Pattern { omits_table: true, ..Pattern::new(cells, &rule) };
    let rle = pattern::write(&shape, Format::Rle, MAX_TEXT_BYTES).map_err(unreadable)?;
    let mut read = ReadPattern::new(rle, rule.to_string(), notices);
    read.name = name;
    read.annotations = (!writing.is_empty()).then(|| annotations_message(&writing));
    Ok(read)
}

fn unreadable(error: PatternError) -> Refusal {
    if error.is_too_large() { refusal!(TooLarge, "{error}") } else { refusal!(BadPattern, "{error}") }
}
