//! What the server works out for a client that has no code of its own for it, such as the browser page.

use axum::Json;
use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use base64::prelude::{BASE64_STANDARD, Engine};
use lifeboard_protocol::Scale;
use lifeboard_protocol::command::MAX_SEQUENCER;
use lifeboard_protocol::music::{self, Sample};
use qrcode::{EcLevel, QrCode};
use serde_json::json;

use super::call::{Call, Reply, in_background};
use crate::game::import::source::library;

const MAX_SEARCH_BYTES: usize = 200;
const MAX_QR_BYTES: usize = 1 << 10;

pub(super) async fn search(call: Call) -> Reply {
    let typed: String = call.param("search")?.unwrap_or_default();
    if typed.len() > MAX_SEARCH_BYTES {
        return Err(refusal!(TooLarge, "search: give at most {MAX_SEARCH_BYTES} bytes").into());
    }
    Ok(Json(json!({ "patterns": library(&typed) })).into_response())
}

/// The text is the body, since a link may hold a token.
pub(super) async fn qr_code(call: Call, body: Body) -> Reply {
    let text = call.read_body(body, MAX_QR_BYTES).await?;
    let picture = in_background(move || {
        let code = QrCode::with_error_correction_level(&text, EcLevel::L)
            .map_err(|error| refusal!(Invalid, "{error}"))?;
        Ok(code.render().dark_color('1').light_color('0').build())
    });
    Ok(Json(json!({ "rows": Vec::from_iter(picture.await?.lines()) })).into_response())
}

pub(super) async fn sounds(call: Call) -> Reply {
    let scale = call.param("scale")?.unwrap_or(Scale::MinorPentatonic);
    let rows = call.param::<u32>("rows")?.filter(|rows| (1..=MAX_SEQUENCER.1).contains(&i64::from(*rows)));
    let rows = rows.ok_or_else(|| refusal!(Invalid, "rows: expected 1 to {}", MAX_SEQUENCER.1))?;
    let _turn = call.server.encoders.acquire().await;
    let kit = in_background(move || {
        let encode = |wave: &[f32]| {
            BASE64_STANDARD.encode(Vec::from_iter(
                wave.iter().flat_map(|level| ((level * 32_767.0) as i16).to_le_bytes()),
            ))
        };
        let describe = |(row, Sample { wave, bass, sends: [left, right, _] }): (u32, Sample)| {
            let pan = right.atan2(left) / std::f32::consts::FRAC_PI_4 - 1.0;
            json!({"name": music::row_name(row, rows, scale), "wave": encode(&wave), "bass": encode(&bass), "pan": pan})
        };
        let sounds = Vec::from_iter((0..).zip(music::kit(rows, scale)).map(describe));
        Ok(json!({"rate": music::RATE, "max_speed": music::MAX_SPEED, "rows": sounds}).to_string())
    });
    Ok(([(header::CONTENT_TYPE, "application/json")], call.download(kit.await?.into())?).into_response())
}
