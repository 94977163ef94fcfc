//! An edit's work follows the edit, and not what the board has been through.

use std::sync::Arc;

use serde_json::json;

use super::played::{HOST, Played};

#[test]
fn a_mark_among_many_looks_at_few_and_copies_none() {
    let mut played = Played::with(json!({"width": 1_024, "height": 1_024}), 1 << 30);
    let dots = Vec::from_iter((0..14_000).map(|n| [n % 500 * 2, n / 500 * 30]));
    played.send(HOST, &json!({"type": "mark", "cells": dots})).unwrap();
    for x in 0..500 {
        played.send(HOST, &json!({"type": "label", "x": x, "y": 5, "text": "here"})).unwrap();
    }
    let (before, place) =
        (played.state().3.annotations.marks.clone(), Arc::as_ptr(&played.game.world().writing.annotations));
    played.send(1, &json!({"type": "mark", "cells": [[100, 1]]})).unwrap();
    let (writing, history) = (&played.game.world().writing, played.game.history());
    let near = writing.around(history.entry(history.seq()).unwrap().writing.as_ref().unwrap()).annotations;
    assert_eq!(
        (Arc::as_ptr(&writing.annotations), near.marks.tile_count(), near.labels.len()),
        (place, 3, 0)
    );
    played.send(1, &json!({"type": "undo"})).unwrap();
    assert!(played.state().3.annotations.marks == before);
}

#[test]
fn an_undo_replays_few_edits_however_many_there_have_been() {
    let mut played = Played::new();
    for n in 0..2_000 {
        played.send(1, &json!({"type": "paint", "cells": [[n % 100, n / 100]]})).unwrap();
    }
    for left in (0..2_000).rev() {
        assert!(played.game.history().route(left).unwrap().edits().count() < 256);
        played.send(1, &json!({"type": "undo"})).unwrap();
        assert_eq!(played.game.life().population(), left.into());
    }
}

#[test]
fn stepping_back_again_and_again_replays_few_generations_and_is_exact() {
    let mut played =
        Played::with(json!({"width": 60, "height": 60, "rule": "B34/S34", "sparks": 0.1}), 1 << 30);
    played.send(1, &json!({"type": "randomize", "density": 0.4})).unwrap();
    played.send(2, &json!({"type": "place", "name": "acorn"})).unwrap();
    played.advance(2_000);
    let (last, whole) = (played.game.seq(), played.game.life().work());
    let mut replayed = 0;
    for back in 1..=200 {
        played.send(1, &json!({"type": "step_back"})).unwrap();
        replayed += played.game.life().work();
        assert!(back % 20 > 0 || played.state() == played.state_at(last - back).unwrap(), "{back}");
    }
    assert!(replayed < 4 * whole, "{replayed} against {whole} for one replay");
}
