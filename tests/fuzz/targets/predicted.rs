//! Stepped frames: first honest ones between any two tiles, which must pass their checksums, and then any at all.
//!
//! Random bytes seldom get past a header, so this builds the headers.
#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use lifeboard_engine::{Space, Topology};
use lifeboard_protocol::packed::Header;
use lifeboard_protocol::predicted::{Predictor, TileCells, checksum};
use lifeboard_protocol::{Area, Event, Replica};

const RULES: [&str; 7] = ["B3/S23", "B2/S", "B2-a/S12", "B01/S2", "B2/S34H", "345/2/4", "WireWorld"];
const MAX_FRAMES: usize = 8;

fn stepped(steps: u64, area: Area, generation: u64) -> Header {
    let mut header = Header::default();
    (header.stepped, header.generation) = (Some((steps, area)), generation);
    header
}

fn message(header: Header, tiles: &[u8]) -> Vec<u8> {
    let mut message = Vec::new();
    header.write(&mut message);
    [&message, tiles].concat()
}

/// Any cells, with up to four owners, and states below `states`.
fn tile(input: &mut Unstructured<'_>, states: u16, area: Area) -> Result<TileCells<'static>> {
    let mut tile = TileCells::blank(0, 0);
    for _ in 0..input.int_in_range(0..=8)? {
        tile.rows.to_mut()[input.int_in_range(0..=63)?] = input.arbitrary()?;
    }
    tile = tile.cut_to(area);
    for _ in 0..lifeboard_engine::count_cells(&tile.rows) {
        match (&mut tile.owners.to_mut()[..], input.int_in_range(0..=3)?) {
            ([.., count, last], owner) if *last == owner => *count += 1,
            (_, owner) => tile.owners.to_mut().extend([1, owner]),
        }
        tile.states.to_mut().push(input.int_in_range(1..=states - 1)? as u8);
    }
    if matches!(tile.owners[..], [_, 0]) {
        tile.owners.to_mut().clear();
    }
    if tile.states.iter().all(|state| *state == 1) {
        tile.states.to_mut().clear();
    }
    Ok(tile)
}

fn play(input: &mut Unstructured<'_>) -> Result<()> {
    let (width, height) = (input.int_in_range(1..=130)?, input.int_in_range(1..=130)?);
    let space = Space::new(width, height, *input.choose(&[Topology::Wrap, Topology::Wall])?).unwrap();
    let predictor = Predictor::new(input.choose(&RULES)?.parse().unwrap(), space);
    let physics = predictor.physics();
    let mut replica = Replica::new();
    let settings = format!(
        r#"{{"type":"settings","settings":{{"width":{width},"height":{height},"edges":"wrap","rule":"B3/S23","speed":10,"running":true}}}}"#
    );
    replica.receive_text(&settings).unwrap();
    replica.apply(&Event::Physics(physics.clone())).unwrap();

    // An honest server's frames, for a view of the first tile.
    let view = Area::new(0, 0, width.min(64).into(), height.min(64).into());
    let (mut shown, mut generation) = (TileCells::blank(0, 0), 0);
    for _ in 0..input.int_in_range(0..=MAX_FRAMES)? {
        let (steps, actual) = (input.int_in_range(0..=5)?, tile(input, physics.states, view)?);
        let guess = predictor.predict([shown], (generation, steps), view, u64::MAX).unwrap().pop();
        let mut tiles = Vec::new();
        guess.unwrap_or(TileCells::blank(0, 0)).write_correction(&actual, false, &mut tiles);
        generation += steps;
        let mut header = stepped(steps, view, generation);
        header.checksum = Some(checksum([actual.clone()]));
        replica.receive_packed(&message(header, &tiles)).unwrap();
        shown = actual;
    }

    // A faulty one's, which may be refused but must not panic.
    for _ in 0..MAX_FRAMES {
        let area = Area::new(0, 0, input.int_in_range(0..=131)?, input.int_in_range(0..=131)?);
        let header = stepped(input.int_in_range(0..=40)?, area, input.arbitrary::<u32>()?.into());
        let _ = replica.receive_packed(&message(header, input.arbitrary()?));
    }
    let _ = replica.receive_packed(input.bytes(input.len())?);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = play(&mut Unstructured::new(bytes));
});
