//! How much this server has to do, and which board it should pass to one that has less.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// A load of one is this share of a core. Every board also weighs one.
const LOADS_PER_CORE: f64 = 16.0;
const MEASURING_TIME: Duration = Duration::from_secs(2);
/// How long an imbalance must last before a board moves for it.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Balance {
    measured_at: Instant,
    /// For each board that this server owns: the time that its generations had taken by then, and their load.
    boards: BTreeMap<i64, (Duration, i64)>,
    uneven_since: Option<Instant>,
}

impl Balance {
    pub(super) fn new(now: Instant) -> Self {
        Self { measured_at: now, boards: BTreeMap::new(), uneven_since: None }
    }

    /// Takes each board's time spent on generations so far. Returns the load of all.
    pub(super) fn measure(&mut self, now: Instant, tick_times: impl Iterator<Item = (i64, Duration)>) -> i64 {
        let passed = now - self.measured_at;
        if passed >= MEASURING_TIME {
            let load = |id: i64, time: Duration| {
                let earlier = self.boards.get(&id).map_or(time, |(earlier, _)| *earlier);
                (time.saturating_sub(earlier).div_duration_f64(passed) * LOADS_PER_CORE).round() as i64
            };
            self.boards = tick_times.map(|(id, time)| (id, (time, load(id, time)))).collect();
            self.measured_at = now;
        }
        self.boards.values().map(|(_, load)| load).sum()
    }

    /// Takes how much more this server weighs than the lightest. The board that it names leaves this one no lighter
    /// than that, so it does not come back.
    pub(super) fn board_to_move(&mut self, now: Instant, excess: i64) -> Option<i64> {
        let fitting = self.boards.iter().filter(|(_, (_, load))| 2 * (1 + load) <= excess);
        let Some((id, _)) = fitting.max_by_key(|(_, (_, load))| *load) else {
            self.uneven_since = None;
            return None;
        };
        self.uneven_since.get_or_insert(now);
        self.uneven_since.take_if(|since| now - *since >= PATIENCE).map(|_| *id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heaviest_board_that_evens_things_out_moves_once_the_imbalance_has_lasted() {
        let start = Instant::now();
        let (mut balance, at) = (Balance::new(start), |seconds| start + Duration::from_secs(seconds));
        let busy_for = |millis: [u64; 3]| (1..).zip(millis.map(Duration::from_millis));
        assert_eq!(balance.measure(at(2), busy_for([500, 500, 500])), 0);
        assert_eq!(balance.measure(at(4), busy_for([500, 1_000, 2_500])), 4 + 16);

        assert_eq!(
            [4, 13, 14, 15].map(|time| balance.board_to_move(at(time), 23)),
            [None, None, Some(2), None]
        );
        assert_eq!(balance.board_to_move(at(30), 1), None);
        assert_eq!([31, 40, 41].map(|time| balance.board_to_move(at(time), 2)), [None, None, Some(1)]);
    }
}
