//! The HTTP routes.

use std::sync::Arc;
use std::time::Instant;

use axum::body::Body;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use bytes::Bytes;
use lifeboard_engine::pattern::{self, Format};
use lifeboard_protocol::command::{Invite, Place};
use lifeboard_protocol::http::{
    ARCHIVE_EXTENSION, ARCHIVE_MAGIC, CODE_DIGITS, CodeTarget, Health, JoinByCode, NewCode, OpenAddress,
    PublicAddress, ShortCode,
};
use lifeboard_protocol::policy::Announcement;
use lifeboard_protocol::{Arrival, Command, Event, Id, Refusal, Request, Role};

use super::call::{Call, Refused, Reply, as_text, in_background, no_answer};
use super::{aids, boards, guard, metrics, page, pasted, proxy, standalone};
use crate::driver::{DELETED_DAYS, Outage};
use crate::game::import::source::Placement;
use crate::game::query::export::{Export, PatternFile};
use crate::game::{Answer, Attachment, LoadOptions, PlaceOptions};
use crate::net::limits::codes::{self, Miss};
use crate::net::socket::upgrade;
use crate::net::state::ServerState;
use crate::room::{Action, Manner, Task};

pub(crate) fn router(server: Arc<ServerState>) -> Router {
    Router::new()
        .route("/", get(async |headers: HeaderMap| page::lobby(&headers)))
        .route("/ws", get(upgrade::upgrade))
        .route("/healthz", get(health))
        .route("/metrics", get(show_metrics))
        .route("/schema.json", get(async || Json(lifeboard_protocol::schema())))
        .route("/patterns", get(aids::search).post(pasted::read))
        .route("/qr", post(aids::qr_code))
        .route("/sounds", get(aids::sounds))
        .route("/boards", get(boards::list))
        .route("/boards/{name}", get(describe).put(boards::create).delete(boards::delete))
        .route("/boards/{name}/undelete", post(boards::undelete))
        .route("/boards/{name}/archive", get(archive).put(boards::create_from_archive))
        .route("/boards/{name}/page.html", get(standalone_page))
        .route("/boards/{name}/", get(without_last_slash))
        .route("/boards/{name}/code", post(make_code))
        .route("/join", post(join_by_code))
        .route("/boards/{name}/ws", get(upgrade::upgrade))
        .route("/boards/{name}/command", post(command))
        .route("/boards/{name}/pattern", get(export).post(upload).put(upload))
        .route("/boards/{name}/image.png", get(image))
        .route("/boards/{name}/owners", get(owners))
        .route("/boards/{name}/rule", get(rule_file))
        .route("/boards/{name}/plots.zip", get(plots))
        .merge(page::assets())
        .fallback(async |uri: Uri| Refused(refusal!(NotFound, "there is no route {}", uri.path())))
        .method_not_allowed_fallback(async |method: Method| {
            (StatusCode::METHOD_NOT_ALLOWED, Json(refusal!(Invalid, "this route does not take {method}")))
        })
        .layer(guard::cors(Arc::clone(&server)))
        .layer(middleware::from_fn_with_state(Arc::clone(&server), guard::check))
        .layer(middleware::from_fn_with_state(Arc::clone(&server), proxy::seat_client))
        .with_state(server)
}

async fn health(call: Call) -> Response {
    let failing = call
        .server
        .boards
        .visible_to(&call.caller, &[])
        .iter()
        .any(|(board, _)| board.listing().stats.storage_failing.get() != 0);
    let status = match call.server.service.as_ref().and_then(|service| service.outage()) {
        Some(Outage::Database) => "database_down",
        Some(Outage::Nats) => "nats_down",
        None if failing => "storage_failing",
        None => "ok",
    };
    let code = if status == "ok" { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    let mut health = Health::new("lifeboard".into(), env!("CARGO_PKG_VERSION").into(), status.into());
    health.guest = call.caller.arrival.is_guest().then_some(true);
    health.open_at = call.caller.is_admin.then(|| {
        let all = call.server.open_at.lock();
        let open = all.iter().filter(|(address, _)| !address.ip().is_loopback());
        open.map(|(address, guest)| OpenAddress::new(address.to_string(), *guest)).collect()
    });
    health.public = call.server.public_address().map(|(url, arrival)| {
        let mut public = PublicAddress::new(url.to_string(), arrival.is_guest());
        public.tunnel = (arrival == Arrival::Tunnel).then_some(true);
        public
    });
    health.deleted_days = (!call.server.config.memory).then_some(DELETED_DAYS);
    (code, Json(health)).into_response()
}

async fn show_metrics(call: Call) -> Response {
    drop(call.refresh().await);
    let boards: Vec<_> =
        call.server.boards.visible_to(&call.caller, &[]).into_iter().map(|(board, _)| board).collect();
    (
        [(header::CONTENT_TYPE, metrics::CONTENT_TYPE)],
        metrics::page(&boards, call.caller.is_admin.then_some(&*call.server.memory)),
    )
        .into_response()
}

/// The page is the same for every name, so it gives no private board away.
async fn describe(call: Call, headers: HeaderMap) -> Reply {
    if page::is_wanted(&headers) {
        return Ok(page::board(&headers));
    }
    let Attachment::Info(info) = call.ask(&call.board().await?, Task::Describe).await?.attachment else {
        return Err(no_answer());
    };
    Ok(Json(info).into_response())
}

/// The page's addresses are relative, so it cannot be served from here. This one is relative too, for a proxy's sake.
async fn without_last_slash(uri: Uri) -> Redirect {
    let name = uri.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::permanent(&format!("../{name}{query}"))
}

async fn make_code(call: Call, body: Body) -> Reply {
    let board = call.board().await?;
    let NewCode { role, .. } = call.read_json(body).await?;
    if !matches!(role, Role::Viewer | Role::Painter | Role::Editor) {
        let why = "role: expected viewer, painter or editor. A code is too easily overheard to make a host";
        return Err(refusal!(Invalid, "{why}").into());
    }
    let expires_in = codes::LIFETIME.as_secs();
    let invite = Invite::new(role).label("Short code".into()).expires_in(expires_in as f64);
    let ack = call.ask(&board, Task::Command(Command::Invite(invite))).await?.ack;
    let (token, invite) = ack.token.zip(ack.invite).ok_or_else(no_answer)?;
    let target = CodeTarget::new(board.listing().name.clone(), token);
    let code = in_background(move || call.server.codes.add(target, Instant::now())).await?;
    Ok(Json(ShortCode::new(code, expires_in, invite)).into_response())
}

async fn join_by_code(call: Call, body: Body) -> Reply {
    let JoinByCode { code, .. } = call.read_json(body).await?;
    let found =
        in_background(move || Ok(call.server.codes.look_up(&code, call.seat.address, Instant::now())))
            .await?;
    match found {
        Ok(target) => Ok(Json(target).into_response()),
        Err(Miss::Malformed) => Err(refusal!(Invalid, "a code is {CODE_DIGITS} digits").into()),
        Err(Miss::Outage(refusal)) => Err(refusal.into()),
        Err(Miss::Unknown) => Err(refusal!(NotFound, "that code is wrong, or has expired").into()),
        Err(Miss::TooManyGuesses(wait)) => {
            let seconds = wait.as_secs() + 1;
            let refusal = refusal!(Busy, "too many wrong codes were tried: wait {seconds} s");
            let retry = [(header::RETRY_AFTER, seconds.to_string())];
            Ok((StatusCode::TOO_MANY_REQUESTS, retry, Json(refusal)).into_response())
        }
    }
}

fn acknowledge(id: Option<Id>, Answer { mut ack, .. }: Answer) -> Response {
    ack.id = id.unwrap_or(ack.id);
    Json(Event::Ack(Box::new(ack))).into_response()
}

async fn command(call: Call, body: Body) -> Reply {
    let board = call.board().await?;
    call.ask(&board, Task::CheckRole(Action::Command, Role::Viewer)).await?;
    let body = call.read_body(body, call.server.max_message_bytes()).await?;
    let Request { id, command, careful, once, .. } =
        in_background(move || Request::from_json(as_text(&body)?)).await?;
    let with_id = |mut refusal: Refusal| {
        refusal.id.clone_from(&id);
        refusal
    };
    if command.policy().announcement == Announcement::Remark {
        call.server.http_remarks.spend(call.seat.address, &board.listing().name).await;
    }
    let manner = Manner { is_careful: careful, once };
    let answer = call.ask_in_manner(&board, Task::Command(command), manner).await.map_err(with_id)?;
    Ok(acknowledge(id, answer))
}

async fn upload(call: Call, method: Method, body: Body) -> Reply {
    let board = call.board().await?;
    let placement = match method {
        Method::PUT => {
            Placement::Replace(LoadOptions { grow: call.param("grow")?, unbounded: call.param("unbounded")? })
        }
        _ => {
            let mut place = Place::new();
            (place.x, place.y, place.mode, place.advance) =
                (call.param("x")?, call.param("y")?, call.param("mode")?, call.param("advance")?);
            Placement::Add(PlaceOptions::from(&place))
        }
    };
    // Asking first spares the server a stranger's 256 MiB.
    let role = Task::Upload(Bytes::new(), placement).policy().role;
    call.ask(&board, Task::CheckRole(Action::Upload, role)).await?;
    let file = call.read_body(body, pattern::MAX_BYTES).await?;
    if file.starts_with(ARCHIVE_MAGIC) {
        let way =
            "open it in the app, or use `lifeboard create NAME --from FILE` or PUT /boards/NAME/archive";
        return Err(refusal!(
            BadPattern,
            "this file is a whole board with its history, and no pattern: {way}"
        )
        .into());
    }
    Ok(acknowledge(None, call.ask(&board, Task::Upload(file, placement)).await?))
}

async fn export(call: Call) -> Reply {
    let format = call.param("format")?.unwrap_or(Format::Rle);
    let file = PatternFile {
        format,
        has_marks: call.flag("marks")?,
        has_bounds: call.param("bounds")?.unwrap_or(true),
    };
    send_file(&call, Export::Pattern(file), "text/plain; charset=utf-8", format.extension()).await
}

async fn owners(call: Call) -> Reply {
    send_file(&call, Export::Owners, "application/json", "json").await
}

async fn rule_file(call: Call) -> Reply {
    send_file(&call, Export::RuleFile, "text/plain; charset=utf-8", "rule").await
}

async fn image(call: Call) -> Reply {
    send_file(&call, Export::Png(call.param("cell")?), "image/png", "png").await
}

async fn plots(call: Call) -> Reply {
    send(&call, Task::PlotFiles, "application/zip", "zip").await
}

async fn archive(call: Call) -> Reply {
    send(&call, Task::Archive, "application/octet-stream", ARCHIVE_EXTENSION).await
}

async fn standalone_page(call: Call) -> Reply {
    let task = Task::Export { export: Export::Standalone, seq: call.param("seq")?, area: call.area()? };
    let (pattern, name) = fetch(&call, task).await?;
    let page = in_background(move || Ok(standalone::page(&pattern))).await?;
    let disposition = format!("attachment; filename=\"{name}.html\"");
    let headers =
        [(header::CONTENT_TYPE, "text/html; charset=utf-8"), (header::CONTENT_DISPOSITION, &disposition)];
    Ok((headers, call.download(page.into())?).into_response())
}

async fn send_file(call: &Call, export: Export, content_type: &str, extension: &str) -> Reply {
    send(call, Task::Export { export, seq: call.param("seq")?, area: call.area()? }, content_type, extension)
        .await
}

/// The file that a task makes, and its board's name.
async fn fetch(call: &Call, task: Task) -> Result<(Bytes, String), Refused> {
    let board = call.board().await?;
    let Attachment::File(file) = call.ask(&board, task).await?.attachment else { return Err(no_answer()) };
    Ok((file, board.listing().name.clone()))
}

async fn send(call: &Call, task: Task, content_type: &str, extension: &str) -> Reply {
    let (file, name) = fetch(call, task).await?;
    let disposition = format!("inline; filename=\"{name}.{extension}\"");
    Ok((
        [(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)],
        call.download(file)?,
    )
        .into_response())
}
