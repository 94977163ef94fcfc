//! The distinct shapes met so far, and what each does when left alone.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bitmap::{Bitmap, Live, Point};
use super::{MAX_PERIOD, Object, naming, separate};
use crate::rule::Symmetry;
use crate::{Rect, Rule};

/// A shape that grows by more than this, in cells, is taken not to be coming back.
const MAX_GROWTH: i64 = 48;

/// Every shape may run this long, which is enough for all but the rarest of natural objects.
const FREE_GENERATIONS: u64 = 4;

/// The effort that one census may spend on longer runs, in words stepped: about a second.
const BUDGET: u64 = 30_000_000;

/// The number of a shape in a [`Catalogue`].
pub(super) type Form = u32;

/// How a shape repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cycle {
    pub period: u64,
    pub shift: Point,
    /// What all of its phases cover, from the first one's corner.
    pub envelope: Rect,
}

impl Cycle {
    pub fn moves(self) -> bool {
        self.shift != (0, 0)
    }
}

pub(super) struct Catalogue<'a> {
    pub rule: Rule,
    symmetries: Vec<Symmetry>,
    cancelled: &'a dyn Fn() -> bool,
    spent: u64,
    numbers: FxHashMap<Rc<Bitmap>, Form>,
    forms: Vec<(Rc<Bitmap>, Option<Cycle>)>,
}

impl<'a> Catalogue<'a> {
    pub fn new(rule: Rule, cancelled: &'a dyn Fn() -> bool) -> Self {
        Self {
            rule,
            symmetries: rule.symmetries(),
            cancelled,
            spent: 0,
            numbers: FxHashMap::default(),
            forms: Vec::new(),
        }
    }

    pub fn check_cancelled(&self) -> Option<()> {
        (!(self.cancelled)()).then_some(())
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent > BUDGET
    }

    pub fn spend(&mut self, effort: u64) {
        self.spent += effort;
    }

    pub fn bitmap(&self, form: Form) -> &Bitmap {
        &self.forms[form as usize].0
    }

    pub fn cycle(&self, form: Form) -> Option<Cycle> {
        self.forms[form as usize].1
    }

    /// The shape of these cells, and its corner.
    pub fn enter(&mut self, cells: &[Live]) -> Option<(Form, Point)> {
        self.check_cancelled()?;
        let (bitmap, corner) = Bitmap::of(cells);
        if let Some(form) = self.numbers.get(&bitmap) {
            return Some((*form, corner));
        }
        let longest = if self.is_exhausted() { FREE_GENERATIONS } else { MAX_PERIOD };
        let cycle = find_cycle(&bitmap, self.rule, longest, &mut self.spent);
        let (bitmap, form) = (Rc::new(bitmap), self.forms.len() as Form);
        self.numbers.insert(bitmap.clone(), form);
        self.forms.push((bitmap, cycle));
        Some((form, corner))
    }

    /// The objects that a periodic shape is made of, each with a count of 0 and its present population.
    pub fn objects_in(&self, form: Form) -> Option<Vec<(Object, u64)>> {
        let Some(whole) = self.cycle(form) else { return Some(Vec::new()) };
        let mut objects = Vec::new();
        for part in separate::parts(self.bitmap(form), whole, self.rule, self.cancelled)? {
            self.check_cancelled()?;
            let (bitmap, _) = Bitmap::of(&part);
            if let Some(cycle) = find_cycle(&bitmap, self.rule, whole.period, &mut 0) {
                objects
                    .push((naming::object(&bitmap, cycle, self.rule, &self.symmetries), bitmap.population()));
            }
        }
        Some(objects)
    }
}

pub(super) fn find_cycle(start: &Bitmap, rule: Rule, longest: u64, spent: &mut u64) -> Option<Cycle> {
    let first = start.rect_at((0, 0));
    let (mut now, mut corner, mut envelope) = (start.clone(), (0, 0), first);
    // Brent's method: a shape that repeats a later state has settled into something else.
    let (mut landmark, mut landmark_age) = (Bitmap::default(), 0);
    for period in 1..=longest {
        *spent += now.cost(rule);
        (now, corner) = now.next(corner, rule.after(period - 1));
        if now == *start && rule.repeats_after(period) {
            return Some(Cycle { period, shift: corner, envelope });
        }
        let bounds = now.rect_at(corner);
        let has_settled = now == landmark && rule.repeats_after(period - landmark_age);
        if now.is_empty() || has_settled || (bounds.w - first.w).max(bounds.h - first.h) > MAX_GROWTH {
            break;
        }
        envelope = envelope.union(bounds);
        if period.is_power_of_two() {
            landmark.clone_from(&now);
            landmark_age = period;
        }
    }
    None
}
