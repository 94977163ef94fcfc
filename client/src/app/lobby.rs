//! A server's boards: listing, creating, forking and deleting them; and finding a server or a board to join.

use std::time::{Duration, Instant};

use lifeboard_protocol::ErrorCode;
use lifeboard_protocol::http::DeletedBoard;

use super::connector::Connector;
use super::jobs::Jobs;
use crate::action::{
    Action, Actions, Dialog, FormAction, JoinAction, LobbyAction, Offer, TabAction, ToastAction,
};
use crate::net::{Api, ApiError, BoardLink, Search};
use crate::redraw::Redraw;
use crate::session::Session;
use crate::state::{Listing, ListingError};
use crate::text::words;

const REFRESH_EVERY: Duration = Duration::from_secs(3);
const SEARCH_POLL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Lobby {
    pub(crate) listing: Listing,
    /// `None` while a listing is on its way.
    listed_at: Option<Instant>,
    search: Option<Search>,
}

impl Lobby {
    pub(super) fn perform(
        &mut self,
        action: LobbyAction,
        session: &Session,
        connector: &Connector,
        jobs: &mut Jobs,
        actions: &mut Actions,
    ) {
        match action {
            LobbyAction::List(address) => {
                match address.parse() {
                    Ok(link) => {
                        self.listing.keys = connector.keys_for_server(&link);
                        self.listing.server = Some(with_known_token(link, session, connector));
                        (self.listing.boards, self.listing.deleted) = Default::default();
                    }
                    Err(error) => {
                        self.listing.server = None;
                        self.listing.boards = Some(Err(ListingError::BadLink(error)));
                    }
                }
                self.ask_server(jobs);
            }
            LobbyAction::Listed(link, boards) => {
                if self.listing.server == Some(link) {
                    self.listing.is_for_guests = boards.as_ref().is_ok_and(|list| list.guest == Some(true));
                    self.listing.deleted =
                        boards.as_ref().ok().and_then(|list| list.deleted.clone()).unwrap_or_default();
                    self.listing.boards = Some(boards.map(|list| list.boards).map_err(ListingError::Api));
                    self.listing.edition += 1;
                    self.listed_at = Some(Instant::now());
                }
            }
            LobbyAction::Create(mut link, board) => {
                let admin_token = connector.admin_token_for(&link);
                let key = board.fork.as_ref().and_then(|_| session.state.my_key());
                jobs.attempt(move |actions| -> Result<(), ApiError> {
                    let created = Api::new(&link).with_key(key).create(&board)?;
                    link.token = Some(admin_token.unwrap_or(created.token));
                    actions.push(FormAction::CloseDialog);
                    // The player was asked before the board was made.
                    actions.push(Action::DespiteDrafts(Box::new(JoinAction::Link(link).into())));
                    Ok(())
                });
            }
            LobbyAction::FindNearby => match Search::start() {
                Ok(search) => self.search = Some(search),
                Err(error) => actions.problem(format!("The network cannot be searched: {error}")),
            },
            LobbyAction::JoinByCode(address, code) => {
                jobs.attempt(move |actions| -> Result<(), ListingError> {
                    let server = address.parse::<BoardLink>()?.without_token();
                    let target = Api::new(&server).look_up_code(code)?;
                    let mut link = server.with_board(&target.board)?;
                    link.token = Some(target.token);
                    actions.push(FormAction::CloseDialog);
                    actions.push(JoinAction::Link(link));
                    Ok(())
                });
            }
            LobbyAction::AskToDelete(link, title) => jobs.attempt(move |actions| -> Result<(), ApiError> {
                let fate = match Api::new(&link).health()?.deleted_days {
                    Some(days) => format!(
                        "For {} you can bring it back, in Boards and servers.",
                        words::count(days, "day")
                    ),
                    None => {
                        "This server keeps nothing, so its cells, history and records go for good.".into()
                    }
                };
                let (question, detail) =
                    (format!("Delete “{title}”?"), format!("Its players are disconnected. {fate}"));
                actions.push(Dialog::confirm(question, detail, "Delete", LobbyAction::Delete(link, title)));
                Ok(())
            }),
            LobbyAction::Delete(link, title) => {
                let key = connector.key_for(&link);
                jobs.attempt(move |actions| -> Result<(), ApiError> {
                    let api = Api::new(&link).with_key(key);
                    api.delete(false)?;
                    let kept = api.deleted_boards().unwrap_or_default();
                    let text = format!("“{title}” was deleted.");
                    actions.push(TabAction::Forget(link.clone()));
                    match kept.into_iter().find(|deleted| deleted.name == link.board) {
                        Some(deleted) => {
                            actions.push(ToastAction::Offer(text, Offer::Undelete(link.into(), deleted)))
                        }
                        None => actions.info(text),
                    }
                    Ok(())
                });
            }
            LobbyAction::Undelete(server, deleted) => {
                let Ok(link) = server.with_board(&deleted.name) else { return };
                let (key, link) = (connector.key_for(&link), connector.with_token(link));
                jobs.attempt(move |actions| undelete(link, key, &deleted, actions));
            }
        }
    }

    /// For an address that names no board, where `main` is not shared: joins the one board that is, or else opens the
    /// lobby, which lists them and takes a code.
    pub(super) fn find_shared_board(link: BoardLink, connector: &Connector, jobs: &mut Jobs) {
        let keys = connector.keys_for_server(&link);
        jobs.spawn(move |actions| {
            let Ok(list) = Api::new(&link).boards(false, &keys) else { return };
            let next: Vec<Action> = match list.boards.as_slice() {
                [only] => Vec::from_iter(link.with_board(&only.name).map(|it| JoinAction::Link(it).into())),
                _ => vec![Dialog::Lobby.into(), LobbyAction::List(link.server()).into()],
            };
            next.into_iter().for_each(|action| actions.push(Action::IfOnBoard(link.clone(), action.into())));
        });
    }

    /// Call in each frame that shows the lobby.
    pub(super) fn keep_current(&mut self, jobs: &mut Jobs, redraw: &Redraw) {
        if let Some(search) = &mut self.search {
            search.receive();
            self.listing.nearby = Some(search.found.clone());
            redraw.after(SEARCH_POLL);
        }
        let Some(listed_at) = self.listed_at else { return };
        match REFRESH_EVERY.checked_sub(listed_at.elapsed()) {
            Some(wait) => redraw.after(wait),
            None => self.ask_server(jobs),
        }
    }

    pub(super) fn stop_searching(&mut self) {
        self.search = None;
        self.listing.nearby = None;
    }

    fn ask_server(&mut self, jobs: &mut Jobs) {
        self.listed_at = None;
        let Some(link) = self.listing.server.clone() else { return };
        let keys = self.listing.keys.clone();
        jobs.spawn(move |actions| {
            let boards = Api::new(&link).boards(true, &keys);
            actions.push(LobbyAction::Listed(link, boards));
        });
    }
}

/// A link with no token of its own gets the admin token, or else the one that this server has let the player in with.
fn with_known_token(link: BoardLink, session: &Session, connector: &Connector) -> BoardLink {
    let mut link = connector.own_link(link);
    if link.token.is_none() && session.state.is_online() && link.server() == session.link.server() {
        link.token.clone_from(&session.link.token);
    }
    link
}

/// Another board may have taken its name meanwhile, as a new `main` does at each start.
fn undelete(
    link: BoardLink,
    key: Option<String>,
    deleted: &DeletedBoard,
    actions: &mut Actions,
) -> Result<(), ApiError> {
    let (api, at) = (Api::new(&link).with_key(key.clone()), Some(deleted.deleted_at));
    let mut back = link.clone();
    if let Err(error) = api.undelete(at, &link.board) {
        back = Some(link.for_new_board(&link.board))
            .filter(|_| error.code() == Some(ErrorCode::Exists))
            .ok_or(error)?;
        api.undelete(at, &back.board)?;
    }
    // It may have been shared on another day, and with another network.
    Api::new(&back).with_key(key).set_shared(false)?;
    actions.push(FormAction::CloseDialog);
    actions.push(JoinAction::Link(back));
    Ok(())
}
