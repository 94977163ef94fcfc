//! The routes that list, make and delete boards.

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use lifeboard_protocol::http::{BoardInfo, BoardList, Fork, NewBoard};
use lifeboard_protocol::{Access, Role};

use super::call::{Call, Reply, as_text, in_background, no_answer};
use crate::access::new_secret;
use crate::driver::{Deletion, Founder};
use crate::format::archive;
use crate::game::Attachment;
use crate::game::archive::Changes;
use crate::game::query::fork::ForkedMoment;
use crate::refuse::Refusable;
use crate::room::{Action, Task};

const MAX_SETTINGS_BYTES: usize = 64 << 10;

pub(super) async fn list(call: Call) -> Reply {
    let (thumbnails, keys) = (call.flag("thumbnails")?, call.keys()?);
    // In an outage, the list is as it was last known.
    drop(call.refresh().await);
    let boards = call.server.boards.visible_to(&call.caller, &keys).into_iter();
    let mut list = BoardList::new(
        boards.map(|(board, role)| board.listing().info(&call.caller, role, thumbnails)).collect(),
    );
    list.guest = call.caller.arrival.is_guest().then_some(true);
    if call.flag("deleted")? {
        list.deleted =
            Some(in_background(move || Ok(call.server.boards.trash.list(&call.caller, &keys))).await?);
    }
    Ok(Json(list).into_response())
}

fn check_may_create(call: &Call) -> Refusable<()> {
    if call.caller.arrival.is_guest() {
        Err(refusal!(Forbidden, "this address is for guests, so no board can be made through it"))
    } else if call.server.config.admin_creates && !call.caller.is_admin {
        Err(refusal!(Forbidden, "on this server only the admin token may create boards"))
    } else {
        Ok(())
    }
}

/// One who brings their own is the board's host even if the reply is lost.
fn founder(call: &Call) -> Refusable<Founder> {
    let token = call.secret("host_token")?.unwrap_or_else(new_secret);
    Ok(Founder { maker: call.maker(), token })
}

fn moment_of(fork: &Fork) -> Refusable<ForkedMoment> {
    match (fork.seq, fork.before_guests == Some(true)) {
        (None, false) => Ok(ForkedMoment::Present),
        (Some(seq), false) => Ok(ForkedMoment::At(seq)),
        (None, true) => Ok(ForkedMoment::BeforeGuests),
        (Some(_), true) => Err(refusal!(Invalid, "fork: give `seq` or `before_guests`, not both")),
    }
}

pub(super) async fn create(call: Call, body: Body) -> Reply {
    check_may_create(&call)?;
    let founder = founder(&call)?;
    let wanted = NewBoard::from_json(as_text(&call.read_body(body, MAX_SETTINGS_BYTES).await?)?)?;
    let mut fork = None;
    if let Some(source) = &wanted.fork {
        let answer = call.ask(&call.find(&source.board).await?, Task::Fork(moment_of(source)?)).await?;
        let Attachment::Fork(source) = answer.attachment else { return Err(no_answer()) };
        fork = Some(*source);
    }
    let created = in_background(move || {
        call.server.change_boards(|boards| boards.create(&call.board_name, &wanted, fork, Some(founder)))
    });
    Ok((StatusCode::CREATED, Json(created.await?)).into_response())
}

pub(super) async fn create_from_archive(call: Call, body: Body) -> Reply {
    check_may_create(&call)?;
    let founder = founder(&call)?;
    let changes = Changes { title: call.param("title")?, access: call.param::<Access>("access")? };
    let file = call.read_body(body, archive::MAX_BYTES).await?;
    let created = in_background(move || {
        call.server
            .change_boards(|boards| boards.create_from_archive(&call.board_name, &file, changes, founder))
    });
    Ok((StatusCode::CREATED, Json(created.await?)).into_response())
}

pub(super) async fn delete(call: Call) -> Reply {
    let (board, unchanged_since) = (call.board().await?, call.param("unchanged_since")?);
    let deletion = if call.flag("for_good")? { Deletion::ForGood } else { Deletion::ToTrash };
    if let Some(since) = unchanged_since {
        call.ask(&board, Task::HoldForDeletion(since)).await?;
    } else if !call.caller.is_admin {
        // The admin can delete even a board that is too damaged to load.
        call.ask(&board, Task::CheckRole(Action::Delete, Role::Host)).await?;
    }
    in_background(move || call.server.change_boards(|boards| boards.delete(&board, deletion))).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

pub(super) async fn undelete(call: Call) -> Reply {
    let (deleted_at, new_name) = (call.param("deleted_at")?, call.param::<String>("as")?);
    let keys = call.keys()?;
    let info = in_background(move || {
        let deleted = call.server.boards.trash.find(&call.board_name, deleted_at, &call.caller, &keys)?;
        let name = new_name.unwrap_or_else(|| deleted.name.clone());
        let name = call.server.change_boards(|boards| boards.undelete(&deleted, &name))?;
        Ok(BoardInfo { name, ..deleted.listing.info(&call.caller, Role::Host, false) })
    });
    Ok(Json(info.await?).into_response())
}
