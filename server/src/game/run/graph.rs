//! The population over time, for the timeline.

use lifeboard_protocol::MAX_INTEGER;

use crate::history::History;

pub(in crate::game) const MAX_SAMPLES: usize = 6_000;

/// Thinning keeps neighbours at least this share of their age apart, which leaves under 5,000 at any age.
const SAMPLES_PER_AGE: u64 = 160;

/// `[seq, generation, population]`, ascending.
#[derive(Default)]
pub(crate) struct Graph(pub Vec<[u64; 3]>);

impl Graph {
    /// Notes the present moment.
    pub(crate) fn sample(&mut self, history: &History, generation: u64, population: u128) {
        if self.0.last().is_none_or(|[seq, ..]| *seq < history.seq()) {
            self.0.push([history.seq(), generation, population.min(MAX_INTEGER.into()) as u64]);
        }
        if self.0.len() > MAX_SAMPLES {
            self.thin(&history.spans());
        }
    }

    /// Age is counted in moments that are kept: a crash's jump in `seq` must not make all before it look old.
    fn thin(&mut self, spans: &[[u64; 2]]) {
        let mut moments_left: u64 = spans.iter().map(|[first, last]| last - first).sum();
        let (mut spans, mut next_wanted) = (spans.iter().peekable(), 0);
        self.0.retain(|[seq, ..]| {
            while let Some([first, last]) = spans.next_if(|[_, last]| last < seq) {
                moments_left -= last - first;
            }
            let Some([first, _]) = spans.peek().filter(|[first, _]| *seq >= next_wanted.max(*first)) else {
                return false;
            };
            next_wanted = seq + (moments_left - (seq - first)) / SAMPLES_PER_AGE;
            true
        });
        self.0.drain(..self.0.len().saturating_sub(MAX_SAMPLES * 5 / 6));
    }

    pub(crate) fn population_at(&self, seq: u64) -> Option<u128> {
        let population = self.0[self.0.binary_search_by_key(&seq, |[seq, ..]| *seq).ok()?][2];
        (population < MAX_INTEGER).then_some(population.into())
    }

    pub(crate) fn since(&self, oldest: u64) -> Vec<[u64; 3]> {
        self.0[self.0.partition_point(|[seq, ..]| *seq < oldest)..].to_vec()
    }
}
