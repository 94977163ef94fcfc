//! Selections, stamps and the clipboard.

use std::sync::{Arc, Mutex, PoisonError};

use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Cells, Rect, Rule, Shape};
use lifeboard_protocol::Command;
use lifeboard_protocol::command::{Configure, Fill};

use super::files::MAX_TILES;
use super::{App, Consent, Dialog};
use crate::convert::{rule_of, to_area};
use crate::store::{OwnStamp, Stamps};
use crate::tools::{Sketch, Stamp, Turn};
use crate::words;

/// It stays open because, on X11, copied text lasts only as long as its owner does.
#[derive(Clone, Default)]
pub(super) struct Clipboard(Arc<Mutex<Option<arboard::Clipboard>>>);

impl Clipboard {
    fn with<T>(
        &self,
        job: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>,
    ) -> Result<T, String> {
        if cfg!(test) {
            return Err("Unit tests leave the real clipboard alone.".into());
        }
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let result =
            slot.take().map_or_else(arboard::Clipboard::new, Ok).and_then(|open| job(slot.insert(open)));
        result.map_err(|error| match error {
            arboard::Error::ContentNotAvailable => "There is no text on the clipboard.".into(),
            other => format!("The clipboard cannot be used: {other}"),
        })
    }
}

fn to_rle(cells: &Cells, rule: Rule, max_bytes: usize) -> Result<String, String> {
    pattern::write(&Pattern::new(cells.normalized(), rule), Format::Rle, max_bytes)
        .map_err(|error| error.to_string())
}

impl App {
    pub(crate) fn copy_text(&mut self, text: String, done: &'static str) {
        let clipboard = self.clipboard.clone();
        self.attempt(move || clipboard.with(|it| it.set_text(text)), move |app, ()| app.toasts.info(done));
    }

    /// Calls `then` with the selected cells: at once if they are at hand, else once they have been fetched.
    fn with_selection(&mut self, then: impl FnOnce(&mut Self, Rect, Cells) + Send + 'static) {
        let Some(area) = self.tools.selection else { return };
        if let Some(cells) = self.session.known_cells(area) {
            return then(self, area, cells);
        }
        let (source, link) = (self.source(), self.session.link.clone());
        self.attempt(
            move || source.cells(Some(area)),
            move |app, cells| {
                if app.session.link == link {
                    then(app, area, cells);
                }
            },
        );
    }

    pub(super) fn copy_selection(&mut self, cuts: bool) {
        self.with_selection(move |app, area, cells| {
            if cells.is_empty() {
                return app.toasts.info("There are no live cells in the selection.");
            }
            let (clipboard, rule) = (app.clipboard.clone(), rule_of(app.session.shown_settings()));
            let copied = format!("Copied {} as RLE.", words::count(cells.population(), "cell"));
            let copy = move || {
                to_rle(&cells, rule, pattern::MAX_BYTES).and_then(|rle| clipboard.with(|it| it.set_text(rle)))
            };
            // Nothing is removed until it is safely on the clipboard.
            app.attempt(copy, move |app, ()| match cuts {
                true => app.session.send(Command::Fill(Fill::new(to_area(area), 0.0))),
                false => app.toasts.info(copied),
            });
        });
    }

    pub(super) fn fill_selection(&mut self, density: f64) {
        if let Some(area) = self.tools.selection {
            self.session.send(Command::Fill(Fill::new(to_area(area), density)));
        }
    }

    pub(super) fn paste(&mut self) {
        let clipboard = self.clipboard.clone();
        let read = move || {
            let text = clipboard.with(|it| it.get_text())?;
            pattern::read(text.as_bytes(), MAX_TILES)
                .map_err(|error| format!("That cannot be pasted: {error}"))
        };
        self.attempt(read, |app, pattern| {
            pattern.notices.iter().for_each(|notice| app.toasts.warning(notice));
            app.pick_up(pattern.name.as_deref().unwrap_or("Pasted pattern"), &pattern.cells, pattern.rule);
        });
    }

    /// Puts a pattern in the player's hand.
    pub(crate) fn pick_up(&mut self, name: &str, cells: &Cells, rule: Rule) {
        let Some(stamp) = Stamp::new(name, cells) else {
            return self.toasts.info("That pattern has no live cells.");
        };
        let board_rule = rule_of(&self.session.settings);
        if rule != board_rule {
            self.toasts
                .warning(format!("This pattern was made for {rule}, and the board runs {board_rule}."));
        }
        self.session.travel(None);
        (self.tools.stamp, self.tools.selection) = (Some(stamp), None);
        self.check_stamp_fits();
    }

    /// If the stamp does not fit, offers to enlarge the board.
    fn check_stamp_fits(&mut self) -> bool {
        let (shape, board) = (self.shape(), self.shape().rect());
        let Some(stamp) = self.tools.stamp.as_ref().filter(|stamp| !stamp.fits(shape)) else { return true };
        let sizes = format!(
            "The pattern is {}×{}, and the board is {}×{}.",
            stamp.width, stamp.height, board.w, board.h
        );
        let limit = i64::from(Shape::MAX_SIDE);
        if stamp.width.max(stamp.height) > limit {
            self.toasts.problem(format!("{sizes} No board is larger than {limit}×{limit}."));
            self.tools.stamp = None;
        } else {
            let roomy = |needed: i64, side: i64| {
                if needed > side { (needed + needed / 4 + 32).min(limit) } else { side }
            };
            let (width, height) = (roomy(stamp.width, board.w) as u32, roomy(stamp.height, board.h) as u32);
            self.dialog = Some(Dialog::Confirm {
                title: format!("Enlarge the board to {width}×{height}?"),
                detail: sizes,
                verb: "Enlarge",
                consent: Consent::Send(Command::Configure(Configure::new().width(width).height(height))),
            });
        }
        false
    }

    pub(super) fn put_stamp_down(&mut self, keeps_it: bool) {
        if let (true, Some(sketch)) = (self.check_stamp_fits(), self.tools.sketch(self.shape())) {
            self.land(sketch);
            self.tools.stamp.take_if(|_| !keeps_it);
        }
    }

    /// Makes a sketch one edit. One that is too large for a message goes over HTTP.
    pub(super) fn land(&mut self, sketch: Sketch) {
        let Err(sketch) = self.session.land(sketch) else { return };
        let Some(bounds) = sketch.bounds().filter(|_| !sketch.erases && sketch.vacates.is_none()) else {
            return self
                .toasts
                .problem("That is too much to change in one go. Select it, then cut or delete it.");
        };
        let (source, rule) = (self.source(), rule_of(&self.session.settings));
        let place = move || source.place(&to_rle(&sketch.cells, rule, pattern::MAX_BYTES)?, bounds);
        self.attempt(place, |_, ()| {});
    }

    /// Turns the stamp in hand, or else the selection about its middle.
    pub(super) fn turn(&mut self, turn: Turn) {
        if let Some(stamp) = &mut self.tools.stamp {
            return stamp.turn(turn);
        }
        self.with_selection(move |app, area, cells| {
            let (mut lifted, shape) = (Stamp::framed(&cells, area), app.shape());
            lifted.turn(turn);
            if !lifted.fits(shape) {
                return app.toasts.problem("Turned, the selection would not fit on the board.");
            }
            let frame = lifted.frame_around((area.x + area.w / 2, area.y + area.h / 2), shape);
            app.tools.selection = Some(frame.intersection(shape.rect()));
            app.land(Sketch::stamp(&lifted, frame, Some(area)));
        });
    }

    pub(super) fn offer_to_keep_stamp(&mut self) {
        if let Some(stamp) = self.tools.stamp.clone() {
            return self.dialog = Some(Dialog::KeepStamp { name: stamp.name.clone(), stamp });
        }
        self.with_selection(|app, _, cells| match Stamp::new("", &cells) {
            Some(stamp) => app.dialog = Some(Dialog::KeepStamp { name: String::new(), stamp }),
            None => app.toasts.info("There are no live cells in the selection."),
        });
    }

    pub(crate) fn keep_stamp(&mut self, name: String, stamp: &Stamp) {
        match to_rle(&stamp.cells, rule_of(&self.session.settings), Stamps::MAX_RLE_BYTES) {
            Ok(_) if self.stamps.value.stamps.len() >= Stamps::MAX_COUNT => {
                self.toasts
                    .problem(format!("You have {} stamps already. Delete one first.", Stamps::MAX_COUNT));
            }
            Ok(rle) => {
                self.change_stamps(|stamps| stamps.insert(0, OwnStamp { name, rle }));
                self.panel = Some(super::Panel::Patterns);
            }
            Err(cause) => {
                self.toasts.problem(format!("That is too large for a stamp ({cause}). Save it as a file."))
            }
        }
    }

    /// Reads the stamps again first, since another window may have changed them.
    pub(crate) fn change_stamps(&mut self, change: impl FnOnce(&mut Vec<OwnStamp>)) {
        let mut problems = Vec::new();
        self.stamps.refresh(&mut problems);
        change(&mut self.stamps.value.stamps);
        problems.extend(self.stamps.save().err());
        problems.into_iter().for_each(|problem| self.toasts.problem(problem));
    }
}
