//! Adding a pattern to a board.

use lifeboard_engine::circuit::{Part, Traffic};
use lifeboard_engine::pattern::{About, Pattern};
use lifeboard_engine::{Annotations, Cells, Rect, Rule, Space};
use lifeboard_protocol::command::Place;
use lifeboard_protocol::convert::area_of;
use serde::{Deserialize, Serialize};

use super::advance::advanced;
use super::fit::{bounds_of, check_fits, check_states, moved, natural_corner, wrapping_warning};
use super::paste_mode::{PasteOptions, Pasted};
use super::turning::Turning;
use crate::budget::{Job, Purpose};
use crate::format::{Edit, Rewriting};
use crate::game::check;
use crate::game::game::{Author, Game};
use crate::game::query::lanes;
use crate::game::work::{Answer, Hold, Work};
use crate::game::writing::{WholeEdit, credit};
use crate::history::Past;
use crate::refuse::Refusable;

/// A part is tried so many times, if edits keep changing the cells around it meanwhile.
const MAX_SNAP_TRIALS: usize = 8;

/// The fields of a `place` besides its pattern.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct PlaceOptions {
    pub x: Option<i64>,
    pub y: Option<i64>,
    pub paste: PasteOptions,
    pub advance: u64,
    pub erases_annotations: bool,
    pub snaps: bool,
    pub turning: Turning,
}

impl From<&Place> for PlaceOptions {
    fn from(place: &Place) -> Self {
        Self {
            x: place.x,
            y: place.y,
            paste: PasteOptions { erase: place.erase, mode: place.mode, frame: place.frame },
            advance: place.advance.unwrap_or(0),
            erases_annotations: place.erase_annotations == Some(true),
            snaps: place.snap == Some(true),
            turning: Turning { flips: place.flip == Some(true), rotations: place.rotate.unwrap_or(0) },
        }
    }
}

/// A pattern in its place, before it meets the cells that are there.
pub(super) struct Addition {
    options: PlaceOptions,
    cells: Cells,
    /// Before they were carried across any edge.
    bounds: Option<Rect>,
    annotations: Annotations,
    about: About,
    snapping: Option<Box<Snapping>>,
}

/// A part that is to snap, as its pattern has it.
struct Snapping {
    part: &'static Part,
    cells: Cells,
    annotations: Annotations,
    trials: usize,
}

fn on_board(annotations: &Annotations, space: Space) -> Annotations {
    annotations.fitted(space).cropped(check::drawable(space))
}

impl Addition {
    /// Only one with a job can be advanced.
    pub(crate) fn new(
        mut pattern: Pattern,
        options: PlaceOptions,
        (space, rule): (Space, Rule),
        job: Option<&Job>,
        warnings: &mut Vec<String>,
    ) -> Refusable<Self> {
        options.turning.apply(&mut pattern, &rule)?;
        let first = bounds_of(&pattern);
        check_states(&pattern.cells, &rule)?;
        check_fits(first, space)?;
        let natural = natural_corner(first, pattern.positioned, space);
        let dx = check::coordinate("x", options.x.unwrap_or(natural.0))? - first.x;
        let dy = check::coordinate("y", options.y.unwrap_or(natural.1))? - first.y;
        if let Some(job) = job.filter(|_| options.advance > 0) {
            pattern.cells = advanced(
                &pattern.cells,
                &pattern.annotations.walls(),
                &rule.at(pattern.generation.unwrap_or(0)),
                options.advance,
                job,
            )?;
        }
        let bounds = pattern.cells.bounds();
        let placed = bounds.unwrap_or(first).moved(dx, dy);
        check_fits(placed, space)?;
        if space.is_endless() {
            check::cell(placed.x, placed.y, space)?;
            check::cell(placed.x + (placed.w - 1).max(0), placed.y + (placed.h - 1).max(0), space)?;
        }
        if options.x.is_none() && options.y.is_none() {
            warnings.extend(wrapping_warning(first.moved(dx, dy), space));
        }
        let part = options.snaps.then(|| Part::recognise(&pattern.cells, &rule)).flatten();
        Ok(Self {
            options,
            cells: moved(&pattern, bounds.unwrap_or(first), (placed.x, placed.y), space)?,
            bounds: bounds.map(|_| placed),
            annotations: on_board(&pattern.annotations.translated(dx, dy), space),
            about: pattern.about(),
            snapping: part.map(|part| {
                Box::new(Snapping { part, cells: pattern.cells, annotations: pattern.annotations, trials: 0 })
            }),
        })
    }

    pub(crate) fn commit(mut self, game: &mut Game, author: Author, answer: Answer) -> Refusable<Work> {
        match self.snapping.take().zip(self.bounds) {
            Some((snapping, bounds)) => {
                self.snap(game, author, answer, snapping, (bounds.x + bounds.w / 2, bounds.y + bounds.h / 2))
            }
            None => self.land(game, author, answer, &Cells::new()),
        }
    }

    /// Generations wait for the proof, since it holds only for this one.
    fn snap(
        mut self,
        game: &Game,
        author: Author,
        mut answer: Answer,
        mut snapping: Box<Snapping>,
        middle: (i64, i64),
    ) -> Refusable<Work> {
        snapping.trials += 1;
        if snapping.trials > MAX_SNAP_TRIALS {
            return Err(refusal!(Busy, "snap: the cells around it keep being edited; try again"));
        }
        let (space, part, paste) = (game.life().space(), snapping.part, self.options.paste);
        let middle = space.locate(middle.0, middle.1).unwrap_or(middle);
        let (nearby, claim) = lanes::surroundings(game, middle, paste, Purpose::Editing)?;
        let assumed = (space, nearby.rule().clone(), nearby.cells());
        let prove = move |_: &Job| Ok((Traffic::around(nearby, middle).snap(part), claim));
        Ok(Work::edit(Hold::Generations, prove, move |game, (snap, claim)| {
            drop(claim);
            let (now, _claim) = lanes::surroundings(game, middle, paste, Purpose::Editing)?;
            if (now.space(), now.rule().clone(), now.cells()) != assumed {
                return self.snap(game, author, answer, snapping, middle);
            }
            let told = lanes::snap_message(part, &snap);
            answer.warn(told.problem.as_ref().map(|problem| format!("It did not snap: {problem}.")));
            answer.ack.snap = Some(told);
            let Ok(snap) = snap else { return self.land(game, author, answer, &Cells::new()) };
            self.annotations =
                on_board(&Part::carry(&snapping.annotations, &snapping.cells, &snap.cells), space);
            (self.cells, self.options.paste.mode) = (snap.cells, None);
            self.land(game, author, answer, &snap.cleared)
        }))
    }

    fn land(self, game: &mut Game, author: Author, mut answer: Answer, cleared: &Cells) -> Refusable<Work> {
        let (PlaceOptions { paste, erases_annotations, .. }, life, writing) =
            (self.options, game.life(), &game.world().writing);
        let Pasted { wipe, mut erase, paint } = paste.onto(life, self.cells, self.bounds.map(area_of))?;
        erase.add(cleared);
        let erased = if erases_annotations { paste.erased_areas(life)? } else { Vec::new() };
        let is_blank =
            writing.is_empty() && life.known_population().unwrap_or(life.tile_count() as u128) == 0;
        let mut change = Rewriting { wipe: erased, add: self.annotations, ..Rewriting::default() };
        credit(&mut change, &writing.about, is_blank, self.about);
        // Marks that are only moved must not be lost, so then too many are a refusal.
        if !erases_annotations && !change.add.is_empty() {
            answer.warn(game.writing_size().trim_to_fit(&mut change, &game.world().writing));
        }
        game.commit(
            author,
            WholeEdit::rewriting(Edit::Draw { wipe, fill: None, erase, paint }, change),
            Past::Nothing,
            |_| {},
        )?;
        Ok(Work::done(answer))
    }
}
