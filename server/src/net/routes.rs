//! The HTTP routes.

use std::sync::Arc;

use axum::body::Body;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use bytes::Bytes;
use lifeboard_engine::pattern::{self, Format};
use lifeboard_protocol::http::{BoardList, Health, NewBoard};
use lifeboard_protocol::policy::Announcement;
use lifeboard_protocol::{Event, Id, Refusal, Request, Role};
use serde_json::json;

use super::extract::{Call, Refused, in_background};
use super::state::ServerState;
use super::{guard, metrics, socket};
use crate::game::looks::Export;
use crate::game::patterns::{Placement, library};
use crate::game::{Answer, Attachment};
use crate::refuse::Refusable;
use crate::room::Task;
use crate::web;

const MAX_SETTINGS_BYTES: usize = 64 << 10;

type Reply = Result<Response, Refused>;

pub(crate) fn router(server: Arc<ServerState>) -> Router {
    Router::new()
        .route("/", get(async || web::lobby()))
        .route("/ws", get(socket::upgrade))
        .route("/healthz", get(health))
        .route("/metrics", get(show_metrics))
        .route("/schema.json", get(async || Json(lifeboard_protocol::schema())))
        .route("/patterns", get(async || Json(json!({ "patterns": library() }))))
        .route("/boards", get(list))
        .route("/boards/{name}", get(describe).put(create).delete(delete))
        .route("/boards/{name}/ws", get(socket::upgrade))
        .route("/boards/{name}/command", post(command))
        .route("/boards/{name}/pattern", get(export).post(upload).put(upload))
        .route("/boards/{name}/image.png", get(image))
        .merge(web::assets())
        .fallback(async |uri: Uri| Refused(refusal!(NotFound, "there is no route {}", uri.path())))
        .method_not_allowed_fallback(async |method: Method| {
            (StatusCode::METHOD_NOT_ALLOWED, Json(refusal!(Invalid, "this route does not take {method}")))
        })
        .layer(middleware::from_fn_with_state(Arc::clone(&server), guard::check))
        .with_state(server)
}

async fn health(call: Call) -> Response {
    let failing = call
        .server
        .boards
        .visible_to(&call.caller, &[])
        .iter()
        .any(|(board, _)| board.listing().stats.is_storage_failing());
    let (code, status) =
        if failing { (StatusCode::SERVICE_UNAVAILABLE, "storage_failing") } else { (StatusCode::OK, "ok") };
    (code, Json(Health::new("lifeboard".into(), env!("CARGO_PKG_VERSION").into(), status.into())))
        .into_response()
}

async fn show_metrics(call: Call) -> Response {
    let boards: Vec<_> =
        call.server.boards.visible_to(&call.caller, &[]).into_iter().map(|(board, _)| board).collect();
    (
        [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")],
        metrics::page(&boards, call.caller.is_admin.then_some(&*call.server.memory)),
    )
        .into_response()
}

async fn list(call: Call) -> Reply {
    let thumbnails = call.flag("thumbnails")?;
    let boards = call
        .server
        .boards
        .visible_to(&call.caller, &call.keys()?)
        .into_iter()
        .map(|(board, role)| board.listing().info(&call.caller, role, thumbnails));
    Ok(Json(BoardList::new(boards.collect())).into_response())
}

/// The page is the same for every name, so it gives no private board away.
async fn describe(call: Call, headers: HeaderMap) -> Reply {
    if headers
        .get(header::ACCEPT)
        .and_then(|accept| accept.to_str().ok())
        .is_some_and(|accept| accept.contains("text/html"))
    {
        return Ok(web::board());
    }
    let Attachment::Info(info) = call.ask(&call.board()?, Task::Describe).await?.attachment else {
        return Err(no_answer());
    };
    Ok(Json(info).into_response())
}

fn no_answer() -> Refused {
    Refused(refusal!(Busy, "the board gave no answer"))
}

fn as_text(body: &[u8]) -> Refusable<&str> {
    std::str::from_utf8(body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body))
        .map_err(|_| refusal!(BadJson, "the body is not UTF-8"))
}

async fn create(call: Call, body: Body) -> Reply {
    if call.server.config.admin_creates && !call.caller.is_admin {
        return Err(refusal!(Forbidden, "on this server only the admin token may create boards").into());
    }
    let wanted = NewBoard::from_json(as_text(&call.read_body(body, MAX_SETTINGS_BYTES).await?)?)?;
    let mut fork = None;
    if let Some(source) = &wanted.fork {
        let answer =
            call.ask(&call.server.boards.find(&source.board, &call.caller)?, Task::Fork(source.seq)).await?;
        let Attachment::Fork(source) = answer.attachment else { return Err(no_answer()) };
        fork = Some(*source);
    }
    let created =
        in_background(move || call.server.boards.create(&call.board_name, &wanted, fork, true)).await?;
    Ok((StatusCode::CREATED, Json(created)).into_response())
}

async fn delete(call: Call) -> Reply {
    let board = call.board()?;
    // The admin can delete even a board that is too damaged to load.
    if !call.caller.is_admin {
        call.ask(&board, Task::CheckRole("delete", Role::Host)).await?;
    }
    in_background(move || call.server.boards.delete(&board)).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

fn acknowledge(id: Option<Id>, Answer { mut ack, .. }: Answer) -> Response {
    ack.id = id.unwrap_or(ack.id);
    Json(Event::Ack(Box::new(ack))).into_response()
}

async fn command(call: Call, body: Body) -> Reply {
    let board = call.board()?;
    call.ask(&board, Task::CheckRole("command", Role::Viewer)).await?;
    let body = call.read_body(body, call.server.max_message_bytes()).await?;
    let Request { id, command, careful, .. } =
        in_background(move || Request::from_json(as_text(&body)?)).await?;
    let with_id = |mut refusal: Refusal| {
        refusal.id.clone_from(&id);
        refusal
    };
    if command.policy().announcement == Announcement::Remark {
        call.server.http_remarks.spend(call.seat.address, &board.listing().name).await;
    }
    let answer = call.ask_with_care(&board, Task::Command(command), careful).await.map_err(with_id)?;
    Ok(acknowledge(id, answer))
}

async fn upload(call: Call, method: Method, body: Body) -> Reply {
    let board = call.board()?;
    let placement = match method {
        Method::PUT => Placement::Replace { grow: call.flag("grow")?, unbounded: call.flag("unbounded")? },
        _ => Placement::Add { x: call.param("x")?, y: call.param("y")?, erase: None },
    };
    // Asking first spares the server a stranger's 256 MiB.
    let role = Task::Upload(Bytes::new(), placement).policy().role;
    call.ask(&board, Task::CheckRole("upload", role)).await?;
    let file = call.read_body(body, pattern::MAX_BYTES).await?;
    Ok(acknowledge(None, call.ask(&board, Task::Upload(file, placement)).await?))
}

async fn export(call: Call) -> Reply {
    let format = call.param("format")?.unwrap_or(Format::Rle);
    send_file(&call, Export::Pattern(format), "text/plain; charset=utf-8", format.extension()).await
}

async fn image(call: Call) -> Reply {
    send_file(&call, Export::Png(call.param("cell")?), "image/png", "png").await
}

async fn send_file(call: &Call, export: Export, content_type: &str, extension: &str) -> Reply {
    let (task, board) = (Task::Export { export, seq: call.param("seq")?, area: call.area()? }, call.board()?);
    let Attachment::File(file) = call.ask(&board, task).await?.attachment else { return Err(no_answer()) };
    let disposition = format!("inline; filename=\"{}.{extension}\"", board.listing().name);
    Ok((
        [(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)],
        call.download(file)?,
    )
        .into_response())
}
