//! Opening and saving files, each in a job.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use lifeboard_engine::{Rect, Rule, pattern};
use lifeboard_protocol::convert::rule_of;

use super::board::shown_source;
use super::jobs::Jobs;
use super::tables::Tables;
use crate::action::{
    Action, Actions, BoardAction, Dialog, DocumentAction, FileAction, FormAction, TabAction,
};
use crate::files::{
    Browser, Export, ExportProgress, ExportTask, Folder, LastSeen, PatternFile, PatternSource, Preview,
    ReadError, choose_to_open, choose_to_save, typed_path, usual_folder,
};
use crate::redraw::Redraw;
use crate::session::{BoardState, Session};
use crate::store::{Preference, Preferences, Tab};
use crate::view::Palette;

/// What the player sees, and so what a file is made from or put into.
pub(super) struct Shown<'a> {
    pub(super) session: &'a Session,
    pub(super) tab: Option<&'a Tab>,
    pub(super) selection: Option<Rect>,
    pub(super) palette: &'a Palette,
    pub(super) preferences: &'a Preferences,
}

#[derive(Default)]
pub(super) struct Files {
    /// It lives for as long as the export's job does.
    export: Weak<ExportProgress>,
    pub(crate) export_replaces: bool,
    pub(crate) browser: Browser,
    pub(super) tables: Tables,
    /// A pattern whose table was missing.
    awaiting_table: Option<Arc<PatternFile>>,
}

impl Files {
    pub(super) fn exported_share(&self) -> Option<f32> {
        Some(self.export.upgrade()?.share_done())
    }

    /// Call in each frame, to list the Open dialog's folder, and look whether the export dialog names a file that exists.
    pub(super) fn follow(&mut self, dialog: Option<&Dialog>, jobs: &mut Jobs, redraw: &Redraw) {
        if let Some(folder) = self.browser.show(if let Some(Dialog::Open { folder, .. }) = dialog {
            Some(folder)
        } else {
            None
        }) {
            jobs.spawn(|actions| actions.push(FileAction::Listed(Folder::read(folder))));
        }
        let replaces = matches!(dialog, Some(Dialog::Export(export)) if export.file().exists());
        if replaces != self.export_replaces {
            self.export_replaces = replaces;
            redraw.now();
        }
    }

    pub(super) fn perform(
        &mut self,
        action: FileAction,
        shown: Shown<'_>,
        jobs: &mut Jobs,
        actions: &mut Actions,
    ) {
        match action {
            FileAction::Open(path) => jobs.attempt(move |actions| -> Result<(), ReadError> {
                let file = read(&typed_path(&path), actions)?;
                open(file, actions)
            }),
            FileAction::PickUp(path) => {
                let rule = rule_of(&shown.session.state.settings).unwrap_or_default();
                jobs.attempt(move |actions| -> Result<(), ReadError> {
                    let file = read(&typed_path(&path), actions)?;
                    actions.pick_up(file.pattern(&rule)?, file);
                    Ok(())
                })
            }
            FileAction::AwaitTable(file) => self.awaiting_table = Some(file),
            FileAction::UseTable(rule) => {
                let waiting = self.awaiting_table.take();
                jobs.spawn(move |actions| actions.push(use_table(&rule, waiting)))
            }
            FileAction::HoldTable(rule) => self.tables.hold(rule),
            FileAction::OfferOpen => {
                let last = shown.preferences.folder.clone().filter(|folder| folder.is_dir());
                actions.push(Dialog::Open { folder: last.unwrap_or_else(usual_folder), path: String::new() });
            }
            FileAction::Listed(folder) => self.browser.accept_folder(folder),
            FileAction::WantPreviews(paths) => {
                self.browser.is_previewing = true;
                let with_preview = |path: PathBuf| {
                    let preview = Preview::read(&path);
                    (path, preview)
                };
                jobs.spawn(move |actions| {
                    actions.push(FileAction::Previewed(paths.into_iter().map(with_preview).collect()))
                });
            }
            FileAction::Previewed(previews) => self.browser.accept_previews(previews),
            FileAction::ChooseToOpen => choose(jobs, choose_to_open),
            FileAction::ChooseToSave(suggestion) => choose(jobs, move || {
                choose_to_save(&typed_path(&suggestion).file_name().unwrap_or_default().to_string_lossy())
            }),
            FileAction::OfferExport(kind) => {
                let (board, tab) = (&shown.session.state, shown.tab);
                // The past is not what its file is for.
                let own_file = tab.and_then(|tab| tab.file.as_deref()).filter(|_| !board.is_in_past());
                let title = board.settings.title_or(&shown.session.link.board);
                let mut export = Export::new(kind, title, own_file, shown.selection.is_some());
                export.own_file.take_if(|_| tab.is_some_and(|tab| tab.has_file_changed()));
                export.has_marks = !board.shown_writing().annotations.is_empty();
                export.gif.has_labels = !board.shown_writing().annotations.labels.is_empty();
                export.gif.frames_per_second = board.settings.speed.per_second().clamp(2.0, 25.0) as u32;
                actions.push(Dialog::Export(export));
            }
            FileAction::Export(_) if self.export.strong_count() > 0 => {
                actions.warning("One export is under way already.")
            }
            FileAction::Export(export) => self.start_export(export, shown, jobs),
            FileAction::CancelExport => {
                if let Some(progress) = self.export.upgrade() {
                    progress.cancel();
                }
            }
        }
    }

    fn start_export(&mut self, export: Export, shown: Shown<'_>, jobs: &mut Jobs) {
        let progress = Arc::new(ExportProgress::default());
        self.export = Arc::downgrade(&progress);
        let (link, is_the_board) =
            (shown.session.link.clone(), export.is_whole_board() && !shown.session.state.is_in_past());
        let task = ExportTask {
            source: PatternSource {
                last_seen: last_seen(&shown.session.state),
                ..shown_source(shown.session)
            },
            area: shown.selection.filter(|_| export.only_selection),
            heard: shown.session.state.heard.iter().cloned().collect(),
            export,
            palette: shown.palette.clone(),
            progress,
        };
        jobs.spawn(move |actions| match task.run() {
            Ok(Some(file)) => {
                actions.info(format!("Saved {}", file.display()));
                if let Some(file) = std::path::absolute(file).ok().filter(|_| is_the_board) {
                    actions.push(Action::IfOnBoard(link, Box::new(TabAction::SavedAs(file).into())));
                }
            }
            Ok(None) => actions.info("The export was cancelled."),
            Err(error) => actions.problem(format!("Nothing was saved: {error}")),
        });
    }
}

fn last_seen(board: &BoardState) -> Option<LastSeen> {
    board.is_cut_off().then(|| LastSeen {
        board: board.shown_cells().clone(),
        area: board.viewport.known_area(),
        annotations: board.shown_writing().annotations.clone(),
        about: (*board.shown_writing().about).clone(),
    })
}

/// Its folder is where Open starts next time.
fn read(path: &Path, actions: &mut Actions) -> Result<PatternFile, ReadError> {
    let file = PatternFile::read(path)?;
    if let Some(folder) = file.folder() {
        actions.push(Preference::Folder(folder.into()));
    }
    Ok(file)
}

/// A rule's file is for the board on screen. Any other is a board of its own.
pub(super) fn open(file: PatternFile, actions: &mut Actions) -> Result<(), ReadError> {
    match file.as_rule().transpose()? {
        Some(rule) => actions.push(FileAction::UseTable(rule)),
        None => actions.push(DocumentAction::Open(file.into())),
    }
    Ok(())
}

/// A pattern that was waiting for the table is opened with it. Otherwise the table becomes the board's rule.
fn use_table(rule: &Rule, waiting: Option<Arc<PatternFile>>) -> Action {
    let waiting = waiting.filter(|file| pattern::missing_table(&file.bytes) == Some(rule.to_string()));
    match waiting.and_then(|file| file.with_table(rule)) {
        Some(file) => DocumentAction::Open(file.into()).into(),
        None => BoardAction::switch_rule(rule).into(),
    }
}

/// Shows the system's file chooser.
fn choose(jobs: &mut Jobs, show: impl FnOnce() -> Option<PathBuf> + Send + 'static) {
    jobs.spawn(|actions| {
        let choice = show();
        actions.push(FormAction::ChosePath(choice.map(|path| path.to_string_lossy().into())));
    });
}
