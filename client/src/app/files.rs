//! Opening and saving files, each in a job.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use lifeboard_engine::Rect;
use lifeboard_engine::picture::Style;

use super::board::shown_source;
use super::jobs::Jobs;
use crate::action::{Action, Actions, BoardAction, Dialog, FileAction, FormAction};
use crate::api::ApiError;
use crate::convert::exact_population;
use crate::files::{
    Export, ExportProgress, ExportTask, PatternFile, ReadError, Room, choose_to_open, choose_to_save,
    typed_path,
};
use crate::redraw::Redraw;
use crate::session::{BoundsUse, Session};
use crate::view::Palette;
use crate::words;

/// What the player sees, and so what a file is made from or put into.
pub(super) struct Shown<'a> {
    pub(super) session: &'a Session,
    pub(super) selection: Option<Rect>,
    pub(super) palette: &'a Palette,
}

pub(super) struct Files {
    /// The one on the command line, until there is a board to open it on.
    first_to_open: Option<PatternFile>,
    /// It lives for as long as the export's job does.
    export: Weak<ExportProgress>,
    export_replaces: bool,
}

impl Files {
    pub(super) fn new(first_to_open: Option<PatternFile>) -> Self {
        Self { first_to_open, export: Weak::new(), export_replaces: false }
    }

    pub(super) fn exported_share(&self) -> Option<f32> {
        Some(self.export.upgrade()?.share_done())
    }

    pub(super) fn export_replaces(&self) -> bool {
        self.export_replaces
    }

    pub(super) fn open_first(&mut self, actions: &mut Actions) {
        if let Some(file) = self.first_to_open.take() {
            actions.push(FileAction::Load { file, grow: false });
        }
    }

    /// Call in each frame, to look whether the export dialog names a file that exists.
    pub(super) fn follow(&mut self, dialog: Option<&Dialog>, redraw: &Redraw) {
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
                actions.push(FileAction::Load { file: PatternFile::read(&typed_path(&path))?, grow: false });
                Ok(())
            }),
            FileAction::Drop(path) if shown.session.state().roster.company().is_some() => {
                actions.push(Dialog::Open { path })
            }
            FileAction::Drop(path) => actions.push(FileAction::Open(path)),
            FileAction::PickUp(path) => jobs.attempt(move |actions| -> Result<(), ReadError> {
                let file = PatternFile::read(&typed_path(&path))?;
                actions.pick_up(file.pattern()?, file.name());
                Ok(())
            }),
            FileAction::Load { file, grow } => load(file, grow, shown.session, jobs),
            FileAction::ChooseToOpen => choose(jobs, choose_to_open),
            FileAction::ChooseToSave(suggestion) => choose(jobs, move || {
                choose_to_save(&typed_path(&suggestion).file_name().unwrap_or_default().to_string_lossy())
            }),
            FileAction::OfferExport(kind) => {
                let export = Export::new(kind, &shown.session.link().board, shown.selection.is_some());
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
        let progress = Arc::new(ExportProgress::new(export.generations));
        self.export = Arc::downgrade(&progress);
        let mut style = Style::default();
        (style.live, style.dead) = (shown.palette.live, shown.palette.dead);
        let task = ExportTask {
            source: shown_source(shown.session),
            area: shown.selection.filter(|_| export.only_selection),
            heard: shown.session.state().heard.iter().cloned().collect(),
            export,
            style,
            progress,
        };
        jobs.spawn(|actions| match task.run() {
            Ok(Some(file)) => actions.info(format!("Saved {}", file.display())),
            Ok(None) => actions.info("The export was cancelled."),
            Err(error) => actions.problem(format!("Nothing was saved: {error}")),
        });
    }
}

fn load(file: PatternFile, grow: bool, session: &Session, jobs: &mut Jobs) {
    let (link, key) = (session.link().clone(), session.state().my_key());
    jobs.spawn(move |actions| match file.load(&link, key, Room { is_unbounded: true, may_grow: grow }) {
        Ok(ack) => {
            let population =
                ack.pattern.map(|it| exact_population(it.population, it.population_text.as_deref()));
            let cells = words::count(population.unwrap_or(0), "cell");
            actions.info(format!("Opened {}: {cells}.", file.name()));
            for warning in ack.warnings.into_iter().flatten() {
                actions.warning(warning);
            }
            actions.push(Action::IfOnBoard(link, Box::new(BoardAction::Measure(BoundsUse::Fit).into())));
        }
        Err(ApiError::Refused(refusal)) if !grow && refusal.needs.is_some() => {
            let detail = format!("{}.", words::capitalised(refusal));
            let enlarge = FileAction::Load { file, grow: true };
            actions.push(Dialog::confirm("Enlarge the board?", detail, "Enlarge and open", enlarge));
        }
        Err(error) => actions.problem(format!("Cannot open {}: {error}", file.name())),
    });
}

/// Shows the system's file chooser.
fn choose(jobs: &mut Jobs, show: impl FnOnce() -> Option<PathBuf> + Send + 'static) {
    jobs.spawn(|actions| {
        let choice = show();
        actions.push(FormAction::ChosePath(choice.map(|path| path.to_string_lossy().into())));
    });
}
