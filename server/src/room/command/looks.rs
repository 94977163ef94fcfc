//! The looks that are at work, and those that wait for a thread.

use std::sync::Arc;
use std::time::Instant;

use super::jobs::{order, priority_of};
use super::line::{Line, Payer};
use crate::budget::Job;
use crate::game::Answer;
use crate::refuse::Refusable;
use crate::room::input::{Input, Response, SessionId, Wants};
use crate::room::output::Output;
use crate::wire::EncodedAnswer;

struct Waiting {
    session: SessionId,
    payer: Payer,
    job: Arc<Job>,
    order: Output,
}

#[derive(Default)]
pub(crate) struct Looks {
    waiting: Vec<Waiting>,
    /// Each with when it started.
    at_work: Vec<(SessionId, Payer, Instant)>,
}

impl Looks {
    /// For a socket, which has `wants`, the answer is encoded by the job too. Follow with [`Self::start`].
    pub(crate) fn add(
        &mut self,
        (session, payer): (SessionId, Payer),
        job: Arc<Job>,
        wants: Option<Wants>,
        look: impl FnOnce(&Job) -> Refusable<Answer> + Send + 'static,
    ) {
        let respond = move |job: &Job| match (look(job)?, wants) {
            (answer, Some(wants)) => {
                EncodedAnswer::of(answer, (wants.owners, wants.states), job).map(Response::Encoded)
            }
            (answer, None) => Ok(Response::Plain(Box::new(answer))),
        };
        let report = move |response| Input::LookDone(session, Box::new(response));
        let order = order(Arc::clone(&job), priority_of(payer), respond, report);
        self.waiting.push(Waiting { session, payer, job, order });
    }

    /// Starts all that have a place, the least in debt first. One that was stopped needs none: it ends at once.
    pub(crate) fn start(&mut self, now: Instant, line: &Line, outputs: &mut Vec<Output>) {
        self.waiting.sort_by_key(|look| line.debt_of(look.payer));
        for look in std::mem::take(&mut self.waiting) {
            let at_work = self.at_work.iter().map(|(_, payer, _)| *payer);
            if look.job.is_cancelled() || line.has_place(look.payer, at_work) {
                self.at_work.push((look.session, look.payer, now));
                outputs.push(look.order);
            } else {
                self.waiting.push(look);
            }
        }
    }

    /// Returns whom to charge, and since when. Follow with [`Self::start`].
    pub(crate) fn end(&mut self, id: SessionId) -> Option<(Payer, Instant)> {
        let index = self.at_work.iter().position(|(session, ..)| *session == id)?;
        let (_, payer, since) = self.at_work.swap_remove(index);
        Some((payer, since))
    }
}
