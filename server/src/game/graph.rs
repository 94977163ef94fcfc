//! The population over time, for the timeline.

use serde::{Deserialize, Serialize};

use super::track::Track;

const MAX_SAMPLES: usize = 6_000;

/// Thinning keeps neighbours at least this share of their age apart, which leaves under 5,000 at any age.
const SAMPLES_PER_AGE: u64 = 160;

/// `[seq, generation, population]`, ascending.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Graph(Vec<[u64; 3]>);

impl Graph {
    /// Notes the present moment.
    pub(super) fn sample(&mut self, track: &Track, population: u64) {
        let history = &track.history;
        if self.0.last().is_none_or(|[seq, ..]| *seq < history.seq) {
            self.0.push([history.seq, track.world.generation, population]);
        }
        if self.0.len() > MAX_SAMPLES {
            self.thin(history.oldest(), &history.spans());
        }
    }

    fn thin(&mut self, oldest: u64, spans: &[[u64; 2]]) {
        // A crash's jump in `seq` takes no time, so it must not make everything before it look old.
        let age =
            |seq: u64| spans.iter().map(|[first, last]| last.saturating_sub(seq.max(*first))).sum::<u64>();
        let mut next_wanted = oldest;
        self.0.retain(|[seq, ..]| {
            let wanted = *seq >= next_wanted;
            if wanted {
                next_wanted = seq + age(*seq) / SAMPLES_PER_AGE;
            }
            wanted
        });
        self.0.drain(..self.0.len().saturating_sub(MAX_SAMPLES * 5 / 6));
    }

    pub(super) fn since(&self, oldest: u64) -> Vec<[u64; 3]> {
        self.0[self.0.partition_point(|[seq, ..]| *seq < oldest)..].to_vec()
    }
}
