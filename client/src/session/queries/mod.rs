//! What a session asks again whenever the board or the view changes, and the latest answers.

mod annotations;
mod bounds;
mod envelope;
mod lanes;
mod poll;
mod subscriptions;
mod viewport;

pub(super) use annotations::AnnotationsQuery;
pub(crate) use bounds::BoundsUse;
pub(super) use bounds::{BoundsQuery, Moment};
pub(super) use envelope::EnvelopeQuery;
pub(super) use lanes::LanesQuery;
pub(super) use subscriptions::Subscriptions;
pub(super) use viewport::{OnScreen, PastBoard, Viewport};
