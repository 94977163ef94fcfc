//! Properties of history.

use lifeboard_engine::{Rect, Rng};
use lifeboard_protocol::{ErrorCode, PlayerId};
use proptest::prelude::{ProptestConfig, proptest};
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::played::{Played, any_edit, state_of, stroke};
use crate::game::saving::Thoroughness;

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_past_moment_replays_to_the_board_that_was_then(seed: u64) {
        let (mut played, mut rng) = (Played::new(), Rng::new(seed));
        let mut shown = vec![(0, played.state())];
        for _ in 0..120 {
            let (moment, player) = (shown[rng.below(shown.len() as u64) as usize].0, 1 + rng.below(3) as PlayerId);
            match rng.below(30) {
                0 | 1 => {
                    let before = (played.state(), played.game.ending().cloned());
                    played.restart(rng.below(2) * 1_000);
                    assert!((played.state(), played.game.ending().cloned()) == before);
                }
                2 => {
                    played.checkpoint();
                    played.save(1_000, if rng.chance(0.5) { Thoroughness::Checkpoint } else { Thoroughness::Changes });
                }
                3 => drop(played.send(9, &json!({"type": "revert", "player": player, "since": moment})).unwrap()),
                4 => drop(played.send(player, &json!({"type": "step_back", "count": 3}))),
                5 => drop(played.send(player, &json!({"type": "reset"})).unwrap()),
                6..=17 => played.step(),
                _ => drop(played.send(player, &any_edit(&mut rng, moment))),
            }
            shown.push((played.game.seq(), played.state()));
        }
        played.restart(1_000);
        for (seq, state) in shown {
            assert!(played.state_at(seq).unwrap() == state, "moment {seq}");
        }
    }

    #[test]
    fn a_revert_equals_a_run_in_which_the_player_never_acted(seed: u64) {
        let (mut real, mut clean, mut rng) = (Played::new(), Played::new(), Rng::new(seed));
        // The same moment's `seq` in the real run and in the clean one.
        let mut moments = vec![(0, 0)];
        let mut since = 0;
        for turn in 0..90 {
            if turn == 20 {
                since = real.game.seq();
            }
            let (moment, player) = (moments[rng.below(moments.len() as u64) as usize], 1 + rng.below(4) as PlayerId);
            if rng.chance(0.4) {
                real.step();
                clean.step();
            } else {
                let (edit, twin) = (any_edit(&mut rng.clone(), moment.0), any_edit(&mut rng, moment.1));
                let is_vandalism = player >= 3 && turn >= 20;
                // A setting would stay, and a setting that is already so is no edit to undo: neither has a twin.
                let has_no_twin = edit["type"] == "configure" && (player >= 3 || turn >= 20 && edit.get("sparks").or(edit.get("colours")).is_none());
                if !has_no_twin {
                    let seq = real.game.seq();
                    drop(real.send(player, &edit));
                    if !is_vandalism && real.game.seq() > seq {
                        drop(clean.send(player, &twin));
                    }
                }
            }
            moments.push((real.game.seq(), clean.game.seq()));
            if turn == 50 {
                real.restart(1_000);
            }
        }
        let (vandalised_seq, vandalised) = (real.game.seq(), real.state());
        for vandal in [3, 4] {
            real.send(9, &json!({"type": "revert", "player": vandal, "since": since})).unwrap();
        }
        assert!(real.state() == clean.state());
        assert!(real.state_at(vandalised_seq).unwrap() == vandalised);
    }

    #[test]
    fn undo_takes_back_a_players_own_cells_and_leaves_the_others_alone(seed: u64, running: bool) {
        let (mut played, mut rng) = (Played::new(), Rng::new(seed));
        let (mut undoable, mut cells_changed) = ([0; 4], 0);
        for _ in 0..80 {
            let (player, seq) = (1 + rng.below(3) as PlayerId, played.game.seq());
            if running && rng.chance(0.3) {
                played.step();
            } else if rng.chance(0.6) {
                let resize = json!({"type": "configure", "width": 55 + rng.below(30)});
                let edit = if rng.chance(0.1) { resize } else { stroke(&mut rng) };
                played.send(player, &edit).unwrap();
                undoable[player as usize] += played.game.seq() - seq;
            } else if undoable[player as usize] == 0 {
                assert_eq!(played.send(player, &json!({"type": "undo"})).unwrap_err().code, ErrorCode::NotFound);
            } else {
                undoable[player as usize] -= 1;
                let (_, _, before, _) = played.state();
                played.send(player, &json!({"type": "undo"})).unwrap();
                let (_, _, after, _) = played.state();
                assert!(before.iter().all(|(cell, owner)| *owner == player || after.get(cell) == Some(owner)));
                cells_changed += before.len().abs_diff(after.len());
            }
        }
        assert!(cells_changed > 0);
    }

    #[test]
    fn replaying_an_areas_light_cone_gives_what_replaying_the_whole_board_does(seed: u64, wraps: bool) {
        let mut rng = Rng::new(seed);
        let mut played = Played::with(json!({"width": 650, "height": 590, "edges": if wraps { "wrap" } else { "wall" }}), 1 << 30);
        played.send(1, &json!({"type": "randomize", "density": 0.3})).unwrap();
        // All of it happens round the corner, where the edges matter.
        let near = |rng: &mut Rng| rng.below(130) as i64 - 65;
        let area = |rng: &mut Rng| Rect::new(near(rng), near(rng), 66 + rng.below(40) as i64, 66 + rng.below(40) as i64);
        for _ in 0..25 {
            let (Rect { x, y, w, h }, moment) = (area(&mut rng), rng.below(played.game.seq() + 1));
            let place = json!({"x": x, "y": y, "w": w, "h": h});
            let edit = match rng.below(16) {
                0 => json!({"type": "configure", "width": 600 + rng.below(99), "edges": (["wall", "wrap"][rng.below(2) as usize])}),
                1 => json!({"type": "configure", "rule": (["B3/S23", "B2/S"][rng.below(2) as usize])}),
                2 => json!({"type": "configure", "sparks": if rng.chance(0.3) { 1 } else { 0 }}),
                3 => json!({"type": "rewind", "seq": moment}),
                4 => json!({"type": "restore", "seq": moment, "area": place}),
                5 => json!({"type": "undo"}),
                6 => json!({"type": "fill", "area": {"x": 0, "y": 0, "w": 150, "h": 150}, "density": 0.3, "seed": moment}),
                7 | 8 => json!({"type": "fill", "area": place, "density": 0.4}),
                9 => stroke(&mut rng),
                10 => json!({"type": "place", "pattern": "x = 1, y = 1, rule = LifeHistory\nC!", "x": 5, "y": moment}),
                11 => {
                    played.checkpoint();
                    continue;
                }
                _ => {
                    played.advance(1 + rng.below(9));
                    continue;
                }
            };
            drop(played.send(1 + rng.below(2) as PlayerId, &edit));
        }
        let (route, now) = (played.game.history().route(played.game.seq()).unwrap(), played.game.world());
        let parts: Vec<Rect> = now.life.space().parts_of(area(&mut rng)).collect();
        let partial = route.replay_within(Some(parts.clone()), &played.job()).unwrap().world;
        assert!((partial.physics(), partial.generation, &partial.writing) == (now.physics(), now.generation, &now.writing));
        for part in parts {
            assert!(partial.life.layers_in(part).iter().filter(|(_, cells)| !cells.is_empty()).eq(now.life.layers_in(part).iter().filter(|(_, cells)| !cells.is_empty())));
        }
        assert!(state_of(&route.replay(&played.job()).unwrap().world) == played.state());
    }

    #[test]
    fn undo_and_redo_are_exact_on_a_paused_board(seed: u64) {
        let (mut played, mut rng) = (Played::new(), Rng::new(seed));
        played.send(2, &json!({"type": "randomize"})).unwrap();
        played.send(2, &stroke(&mut rng)).unwrap();
        played.step();
        let mut states = vec![played.state()];
        while states.len() < 25 {
            let (edit, seq) = (any_edit(&mut rng, 2), played.game.seq());
            let is_undoable = edit["type"] != "undo" && edit["type"] != "redo" && edit.get("sparks").or(edit.get("colours")).is_none();
            if is_undoable && played.send(1, &edit).is_ok() && played.game.seq() > seq {
                states.push(played.state());
            }
        }
        played.restart(0);
        for state in states.iter().rev().skip(1) {
            let undone = played.send(1, &json!({"type": "undo"})).unwrap().undone.unwrap();
            assert!(played.state() == *state && undone.restored == undone.total && undone.rewind_to.is_none());
        }
        assert!(played.send(1, &json!({"type": "undo"})).is_err());
        for state in &states[1..] {
            played.send(1, &json!({"type": "redo"})).unwrap();
            assert!(played.state() == *state);
        }
    }
}

#[test]
fn a_replay_does_only_the_work_that_bears_on_what_is_wanted() {
    let mut played = Played::with(json!({"width": 2_048, "height": 2_048}), 1 << 30);
    let replay = |played: &Played, area: Option<Rect>| {
        let route = played.game.history().route(played.game.seq()).unwrap();
        route.replay_within(area.map(|area| vec![area]), &played.job()).unwrap()
    };
    for refill in [
        json!({"type": "randomize", "density": 0.3}),
        json!({"type": "fill", "area": {"x": 9, "y": 9, "w": 2_048, "h": 2_048}, "density": 0.3}),
        json!({"type": "fill", "area": {"x": 0, "y": 0, "w": 2_048, "h": 512}, "density": 0.3}),
    ] {
        played.send(1, &json!({"type": "clear"})).unwrap();
        played.send(1, &refill).unwrap();
        let once = replay(&played, None).work;
        for _ in 0..10 {
            played.send(1, &refill).unwrap();
        }
        assert!(replay(&played, None).work <= once, "{refill}");
    }
    played.send(1, &json!({"type": "randomize", "density": 0.3})).unwrap();
    played.advance(40);
    let (whole, corner) = (replay(&played, None), replay(&played, Some(Rect::new(0, 0, 8, 8))));
    assert!(corner.world.life.work() < whole.world.life.work() / 50);
    assert!(corner.claim.bytes() < whole.claim.bytes() / 50);
}
