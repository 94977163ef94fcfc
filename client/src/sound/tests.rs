use std::collections::BTreeSet;
use std::f32::consts::TAU;

use lifeboard_engine::Rng;
use lifeboard_protocol::Scale;
use lifeboard_protocol::music::{self, RATE, Voice, row_name, voices};
use midly::{MetaMessage, MidiMessage, Smf, TrackEventKind};

use super::metronome::{Cue, Metronome};
use super::mixer::{CEILING, Mixer};
use super::*;

const SCALE: Scale = Scale::MinorPentatonic;

/// The left channel of a tune's WAV file.
fn heard(columns: Vec<Vec<u32>>, rows: u32, speed: f64) -> Vec<f32> {
    let file = Tune::new(columns, rows, SCALE, speed).wav().unwrap();
    let samples = hound::WavReader::new(&file[..]).unwrap().into_samples::<i16>().step_by(2);
    samples.map(|sample| f32::from(sample.unwrap()) / 32_768.0).collect()
}

fn strength(samples: &[f32], hertz: f32) -> f32 {
    let angles = (0u16..).map(|index| TAU * hertz * f32::from(index) / RATE as f32);
    let (x, y) =
        samples.iter().zip(angles).fold((0.0, 0.0), |(x, y), (s, a)| (x + s * a.cos(), y + s * a.sin()));
    f32::hypot(x, y)
}

fn peak(samples: impl IntoIterator<Item = f32>) -> f32 {
    samples.into_iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// A click is a kink in the wave.
fn sharpest_kink(samples: &[f32]) -> f32 {
    peak(samples.windows(3).map(|s| s[0] - 2.0 * s[1] + s[2]))
}

#[test]
fn sixteen_rows_are_notes_over_chords_over_drums() {
    let names: Vec<String> = (0..16).map(|row| row_name(row, 16, SCALE)).collect();
    assert_eq!(names.join(","), "E5,D5,C5,A4,G4,E4,D4,C4,A3,Dsus2,C chord,Am,Open hat,Hat,Snare,Kick");
}

#[test]
fn every_row_has_its_own_sound_and_chords_keep_to_the_scale() {
    for scale in Scale::ALL {
        for rows in [1, 2, 5, 16, 64] {
            let names: BTreeSet<String> = (0..rows).map(|row| row_name(row, rows, *scale)).collect();
            assert!(names.len() == rows as usize && !names.contains(""), "{names:?}");
        }
        let all = voices(64, *scale);
        let in_scale = |pitch: &u8| {
            all.iter().any(|voice| matches!(voice, Voice::Note(_, note) if note % 12 == pitch % 12))
        };
        assert!(
            all.iter()
                .all(|voice| !matches!(voice, Voice::Chord(_, pitches) if !pitches.iter().all(in_scale)))
        );
    }
}

#[test]
fn every_sound_starts_and_ends_at_silence() {
    for sample in music::kit(64, SCALE) {
        assert!(peak(sample.wave.iter().copied()) > 0.05);
        assert!(peak([sample.wave[0], sample.wave[1], sample.wave[sample.wave.len() - 1]]) < 0.002);
    }
}

#[test]
fn a_wav_has_each_pitch_on_its_beat() {
    let pitches = [(8, 220.0), (3, 440.0), (0, 659.26), (4, 392.0)];
    let samples = heard(pitches.iter().map(|(row, _)| vec![*row]).collect(), 16, 4.0);
    for (beat, (_, hertz)) in samples.chunks(RATE as usize / 4).zip(pitches) {
        let semitones =
            (-24i8..=24).map(|step| (step, strength(&beat[..4800], hertz * (f32::from(step) / 12.0).exp2())));
        assert_eq!(semitones.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0, 0, "{hertz} Hz");
    }
}

#[test]
fn of_two_chords_at_once_only_the_lower_row_has_its_bass() {
    let (a2, c3) = (110.0, 130.81);
    let [alone, both] = [vec![10], vec![10, 11]].map(|rows| heard(vec![rows], 16, 1.0)[..24_000].to_vec());
    assert!(strength(&alone, c3) > 10.0 * strength(&alone, a2));
    assert!(strength(&both, a2) > 10.0 * strength(&both, c3));
}

#[test]
fn every_row_at_once_does_not_clip() {
    for (rows, speed) in [(16, 8.0), (64, MAX_SPEED)] {
        let samples = heard(vec![(0..rows).collect(); 16], rows, speed);
        assert!((0.3..=CEILING).contains(&peak(samples.iter().copied())));
        assert!(!samples.windows(4).any(|flat| flat.iter().all(|sample| sample.abs() > CEILING - 0.0001)));
        assert!(peak(samples[samples.len() - 100..].iter().copied()) < 0.001);
    }
}

#[test]
fn striking_again_limiting_and_muting_make_no_click() {
    let loud = music::kit(16, SCALE).into_iter().map(|sample| music::Sample { sends: [9.0; 3], ..sample });
    let mut mixer = Mixer::new(loud.collect(), 1.0);
    (0..20).for_each(|beat| mixer.strike(&[8, 11, 15], f64::from(beat) * 0.0437));
    let mut samples = vec![0.0; 96_000];
    mixer.fill(&mut samples[..60_000]);
    mixer.volume = 0.0;
    mixer.fill(&mut samples[60_000..]);
    let left: Vec<f32> = samples.into_iter().step_by(2).collect();
    assert!((0.85..=CEILING + 1e-6).contains(&peak(left.iter().copied())));
    assert!(sharpest_kink(&left) < 0.02, "{}", sharpest_kink(&left));
    assert_eq!(peak(left[33_000..].iter().copied()), 0.0);
}

#[test]
fn a_midi_file_has_the_tempo_notes_and_drums() {
    let file = Tune::new(vec![vec![3, 15], vec![], vec![11, 99]], 16, SCALE, 8.0).midi().unwrap();
    let (mut tick, mut struck, mut released) = (0, Vec::new(), 0);
    for event in &Smf::parse(&file).unwrap().tracks[0] {
        tick += event.delta.as_int();
        match event.kind {
            TrackEventKind::Meta(MetaMessage::Tempo(microseconds)) => assert_eq!(microseconds, 500_000),
            TrackEventKind::Midi { channel, message: MidiMessage::NoteOn { key, .. } } => {
                struck.push((tick, channel.as_int(), key.as_int()));
            }
            TrackEventKind::Midi { message: MidiMessage::NoteOff { .. }, .. } => released += 1,
            _ => {}
        }
    }
    assert_eq!(struck, [(0, 0, 69), (0, 9, 36), (48, 4, 45), (48, 4, 57), (48, 4, 60), (48, 4, 64)]);
    assert_eq!((released, tick), (6, 72));
}

#[test]
fn a_wav_that_would_be_too_long_is_refused() {
    let error = Tune::new(vec![vec![]; 61], 16, SCALE, 0.1).wav().unwrap_err();
    assert_eq!(error.to_string(), "the tune lasts 610 seconds, and the limit for a WAV file is 600");
}

fn running_at(speed: f64) -> Metronome {
    let mut metronome = Metronome::default();
    metronome.set_speed(Some(speed));
    metronome
}

#[test]
fn the_beat_stays_even_through_jitter_drift_and_lost_notes() {
    for drift in [0.999, 1.0, 1.001] {
        let (mut metronome, mut rng) = (running_at(8.0), Rng::new(1));
        let mut last = None;
        for generation in (0..5000).filter(|generation| generation % 97 != 96) {
            let arrived = generation as f64 / 8.0 * drift + rng.below(60) as f64 / 1000.0;
            let (Cue::At(time) | Cue::Restart(time)) = metronome.cue(generation, arrived, arrived) else {
                panic!()
            };
            assert!((arrived..arrived + 0.15).contains(&time));
            if let Some((before, then)) = last.replace((generation, time)) {
                assert!(((time - then) / (generation - before) as f64 - 0.125).abs() < 0.001, "{generation}");
            }
        }
    }
}

#[test]
fn a_backlog_is_skipped_and_steps_by_hand_sound_at_once() {
    let mut metronome = running_at(8.0);
    assert_eq!(metronome.cue(0, 0.0, 0.0), Cue::Restart(0.08));
    let backlog: Vec<Cue> = (1..40).map(|generation| metronome.cue(generation, 5.0, 5.0)).collect();
    assert!(backlog.iter().all(|cue| matches!(cue, Cue::At(5.0..5.5) | Cue::Restart(5.0..5.5))));
    assert_eq!(metronome.cue(40, 5.0, 6.0), Cue::Skip);

    metronome.set_speed(None);
    assert_eq!([metronome.cue(41, 7.0, 7.0), metronome.cue(42, 7.0, 7.0)], [Cue::At(7.0), Cue::Skip]);
}
