//! Where each kept moment lies along the timeline.

/// How wide a short span is made, as a share of all the kept moments.
const SHORT_SPAN_SHARE: f64 = 0.02;
/// The most that widening adds in all, however many spans there are.
const MAX_ADDED_SHARE: f64 = 0.5;

struct Span {
    first: u64,
    last: u64,
    start: f64,
    width: f64,
}

impl Span {
    fn moments(&self) -> f64 {
        (self.last - self.first) as f64 + 1.0
    }
}

/// The kept moments laid end to end, so that gaps take no room.
///
/// Thinned history is single moments beside a span of millions, so short spans are widened until they can be hit.
pub(super) struct Axis {
    spans: Vec<Span>,
    width: f64,
}

impl Axis {
    /// Over the latest `limit` moments at most. `kept` is ascending.
    pub(super) fn new(kept: &[[u64; 2]], limit: u64) -> Self {
        let mut spans = Vec::new();
        let mut left = limit;
        for &[first, last] in kept.iter().rev() {
            let taken = last.saturating_sub(first).saturating_add(1).min(left);
            if taken > 0 {
                spans.push(Span { first: last - (taken - 1), last, start: 0.0, width: 0.0 });
                left -= taken;
            }
        }
        spans.reverse();
        let floor = (limit - left) as f64 * SHORT_SPAN_SHARE.min(MAX_ADDED_SHARE / spans.len() as f64);
        let mut width = 0.0;
        for span in &mut spans {
            span.start = width;
            span.width = span.moments().max(floor);
            width += span.width;
        }
        Self { spans, width }
    }

    /// From 0 to 1, or `None` for a moment that is not on the axis.
    pub(super) fn share_of(&self, seq: u64) -> Option<f64> {
        let span = self.span_from(seq).filter(|span| span.first <= seq)?;
        Some(self.share_at(span.start + ((seq - span.first) as f64 + 0.5) * span.width / span.moments()))
    }

    /// As [`Axis::share_of`], but a moment in a gap lies where the gap is.
    pub(super) fn share_near(&self, seq: u64) -> Option<f64> {
        let gap =
            || self.span_from(seq).filter(|span| span.start > 0.0).map(|span| self.share_at(span.start));
        self.share_of(seq).or_else(gap)
    }

    /// Always a kept moment, if there is one.
    pub(super) fn seq_at(&self, share: f64) -> Option<u64> {
        let along = share.clamp(0.0, 1.0) * (self.width - 1.0) + 0.5;
        let span = self.spans[..self.spans.partition_point(|span| span.start <= along)].last()?;
        let offset = ((along - span.start) * span.moments() / span.width) as u64;
        Some(span.first.saturating_add(offset).min(span.last))
    }

    /// The span that holds `seq`, or else the next.
    fn span_from(&self, seq: u64) -> Option<&Span> {
        self.spans.get(self.spans.partition_point(|span| span.last < seq))
    }

    /// The first and the last moment lie at the very ends.
    fn share_at(&self, along: f64) -> f64 {
        (along - 0.5) / (self.width - 1.0).max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_axis_skips_what_is_not_kept() {
        let kept = [[10, 14], [900_000_000, 900_000_005]];
        let all = Axis::new(&kept, u64::MAX);
        assert_eq!(
            [0.0, 0.4, 0.5, 1.0].map(|share| all.seq_at(share).unwrap()),
            [10, 14, 900_000_000, 900_000_005]
        );
        assert_eq!([14, 15, 900_000_000].map(|seq| all.share_of(seq)), [Some(0.4), None, Some(0.5)]);
        assert_eq!([9, 15].map(|seq| all.share_near(seq)), [None, Some(0.45)]);
        assert_eq!(Axis::new(&kept, 8).seq_at(0.0), Some(13));
        assert_eq!(Axis::new(&[], 8).seq_at(0.5), None);
    }

    #[test]
    fn thinned_moments_can_be_reached_beside_a_billion_others() {
        for thinned in [3, 2000] {
            let mut kept: Vec<_> = (0..thinned).map(|index| [index * 1000; 2]).collect();
            kept.push([5_000_000, 1_005_000_000]);
            let axis = Axis::new(&kept, u64::MAX);
            let reached: BTreeSet<_> =
                (0..=1000).map(|pixel| axis.seq_at(f64::from(pixel) / 1000.0).unwrap()).collect();
            assert!(reached.iter().all(|seq| kept.iter().any(|[first, last]| (first..=last).contains(&seq))));
            assert!(reached.range(..5_000_000).count() as u64 >= thinned.min(300));
            assert!(reached.range(5_000_000..).count() >= 600);
            for [seq, _] in kept {
                assert_eq!(axis.seq_at(axis.share_of(seq).unwrap()), Some(seq));
            }
        }
    }

    #[test]
    fn spans_that_make_no_sense_give_no_panic() {
        let axis = Axis::new(&[[9, 3], [0, u64::MAX], [u64::MAX, u64::MAX], [5, 5]], u64::MAX);
        assert!(axis.seq_at(f64::NAN).is_none() && axis.seq_at(2.0).is_some());
    }
}
