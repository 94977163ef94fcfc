//! The Prometheus page.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, MetricEncoder, NoLabelSet, text};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

use crate::budget::Budget;
use crate::driver::RoomHandle;

pub(super) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Under each name and meaning, the value for each board, or one for the whole server.
#[derive(Debug, Default)]
struct Figures(BTreeMap<(&'static str, &'static str), Vec<Sample>>);

type Sample = (Option<String>, f64);

/// Each figure is per board, so that leaving a private board out leaves no trace of it. The memory budget is shared by
/// all, so it is given only for the admin.
pub(crate) fn page(boards: &[Arc<RoomHandle>], memory: Option<&Budget>) -> String {
    let mut figures = Figures::default();
    let mut add = |name, help, board: Option<&String>, value| {
        figures.0.entry((name, help)).or_default().push((board.cloned(), value));
    };
    add("boards", "Boards.", None, boards.len() as f64);
    if let Some(memory) = memory {
        add("memory_bytes", "Memory claimed from the budget.", None, memory.used() as f64);
        add("memory_limit_bytes", "The memory budget.", None, memory.limit() as f64);
    }
    for board in boards {
        let listing = board.listing();
        let (label, is_damaged) = (Some(&listing.name), listing.check_not_damaged().is_err());
        add("loaded", "1 while the board is in memory.", label, board.is_loaded().into());
        add("damaged", "1 if the board's file is damaged.", label, is_damaged.into());
        for (name, help, value) in listing.stats.figures() {
            add(name, help, label, value);
        }
    }
    let mut registry = Registry::with_prefix("lifeboard");
    registry.register_collector(Box::new(figures));
    let mut page = String::new();
    // Writing to a string cannot fail.
    let _ = text::encode(&mut page, &registry);
    page
}

impl Collector for Figures {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        for ((name, help), samples) in &self.0 {
            let (name, kind) = name
                .strip_suffix("_total")
                .map_or((*name, MetricType::Gauge), |name| (name, MetricType::Counter));
            let mut metric = encoder.encode_descriptor(name, help, None, kind)?;
            for (board, value) in samples {
                match board {
                    Some(board) => {
                        encode_value(&mut metric.encode_family(&[("board", board)])?, kind, *value)?
                    }
                    None => encode_value(&mut metric, kind, *value)?,
                }
            }
        }
        Ok(())
    }
}

/// A count is written with no `.0`, for the scripts that read it. Every gauge is one.
fn encode_value(metric: &mut MetricEncoder, kind: MetricType, value: f64) -> fmt::Result {
    match kind {
        MetricType::Gauge => metric.encode_gauge(&(value as u64)),
        _ if value.fract() == 0.0 => metric.encode_counter::<NoLabelSet, _, u64>(&(value as u64), None),
        _ => metric.encode_counter::<NoLabelSet, _, u64>(&value, None),
    }
}
