//! A stretch of music as a WAV or MIDI file.

use std::collections::BTreeSet;
use std::io::{self, Cursor};

use lifeboard_protocol::Scale;
use lifeboard_protocol::music::{self, Drum, MAX_SPEED, RATE, Timbre, Voice};
use midly::{Format, Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};

use super::mixer::Mixer;

/// Ten minutes make a WAV file of 115 MB.
const MAX_WAV_SECONDS: f64 = 600.0;

/// Time for the last beat to ring out.
const TAIL_SECONDS: f64 = 1.5;

const TICKS_PER_QUARTER: u32 = 96;
const CHORD_CHANNEL: u8 = 4;
const DRUM_CHANNEL: u8 = 9;

/// General MIDI's harp, marimba, celesta, flute and electric piano, for the timbres and then the chords.
const PROGRAMS: [u8; 5] = [46, 12, 8, 73, 4];

#[derive(Debug, thiserror::Error)]
pub(crate) enum TuneError {
    #[error("the tune lasts {0:.0} seconds, and the limit for a WAV file is {MAX_WAV_SECONDS}")]
    TooLong(f64),
    #[error("the WAV file could not be made: {0}")]
    Wav(#[from] hound::Error),
    #[error("the MIDI file could not be made: {0}")]
    Midi(#[from] io::Error),
}

pub(crate) struct Tune {
    columns: Vec<Vec<u32>>,
    rows: u32,
    scale: Scale,
    beats_per_second: f64,
}

impl Tune {
    /// `columns` holds each beat's sounding rows. A speed too fast to play is slowed to the fastest that is not.
    pub(crate) fn new(columns: Vec<Vec<u32>>, rows: u32, scale: Scale, beats_per_second: f64) -> Self {
        Self { columns, rows, scale, beats_per_second: beats_per_second.clamp(0.1, MAX_SPEED) }
    }

    /// 16-bit stereo, sounding as it does live.
    pub(crate) fn wav(&self) -> Result<Vec<u8>, TuneError> {
        let seconds = self.columns.len() as f64 / self.beats_per_second;
        if seconds > MAX_WAV_SECONDS {
            return Err(TuneError::TooLong(seconds));
        }
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut file = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, spec)?;
        let mut mixer = Mixer::new(music::kit(self.rows, self.scale).into(), 1.0);
        let times = (0u32..).map(|beat| f64::from(beat) / self.beats_per_second);
        let mut beats = self.columns.iter().zip(times).peekable();
        let mut samples = [0.0; 1024];
        while mixer.now() < seconds + TAIL_SECONDS {
            while let Some((rows, time)) = beats.next_if(|(_, time)| *time < mixer.now() + 0.1) {
                mixer.strike(rows, time);
            }
            mixer.fill(&mut samples);
            for sample in samples {
                writer.write_sample((sample * 32_767.0).round() as i16)?;
            }
        }
        writer.finalize()?;
        Ok(file.into_inner())
    }

    /// One track of General MIDI. A beat is a sixteenth note, or a quarter at under two beats a second.
    pub(crate) fn midi(&self) -> Result<Vec<u8>, TuneError> {
        let beats_per_quarter = if self.beats_per_second < 2.0 { 1 } else { 4 };
        let microseconds = (f64::from(beats_per_quarter) * 1e6 / self.beats_per_second).round() as u32;
        let midi = |channel: u8, message| TrackEventKind::Midi { channel: channel.into(), message };

        let mut events = vec![(0, TrackEventKind::Meta(MetaMessage::Tempo(microseconds.into())))];
        for (channel, program) in (0..).zip(PROGRAMS) {
            events.push((0, midi(channel, MidiMessage::ProgramChange { program: program.into() })));
        }
        let voices = music::voices(self.rows, self.scale);
        let mut tick = 0;
        for rows in &self.columns {
            let sounding = rows.iter().filter_map(|row| voices.get(*row as usize));
            let keys: BTreeSet<(u8, u8)> = sounding.flat_map(|voice| midi_keys(*voice)).collect();
            events.extend(keys.iter().map(|(channel, key)| {
                (tick, midi(*channel, MidiMessage::NoteOn { key: (*key).into(), vel: 90.into() }))
            }));
            tick += TICKS_PER_QUARTER / beats_per_quarter;
            events.extend(keys.iter().map(|(channel, key)| {
                (tick, midi(*channel, MidiMessage::NoteOff { key: (*key).into(), vel: 0.into() }))
            }));
        }
        events.push((tick, TrackEventKind::Meta(MetaMessage::EndOfTrack)));

        let mut last = 0;
        let track = events.into_iter().map(|(tick, kind)| TrackEvent {
            delta: (tick - std::mem::replace(&mut last, tick)).into(),
            kind,
        });
        let header = Header::new(Format::SingleTrack, Timing::Metrical((TICKS_PER_QUARTER as u16).into()));
        let mut file = Vec::new();
        Smf { header, tracks: vec![track.collect()] }.write_std(&mut file)?;
        Ok(file)
    }
}

/// A voice's channels and keys.
fn midi_keys(voice: Voice) -> Vec<(u8, u8)> {
    match voice {
        Voice::Drum(Drum::Kick) => vec![(DRUM_CHANNEL, 36)],
        Voice::Drum(Drum::Snare) => vec![(DRUM_CHANNEL, 38)],
        Voice::Drum(Drum::ClosedHat) => vec![(DRUM_CHANNEL, 42)],
        Voice::Drum(Drum::OpenHat) => vec![(DRUM_CHANNEL, 46)],
        Voice::Chord(_, pitches) => pitches.map(|pitch| (CHORD_CHANNEL, pitch)).into(),
        Voice::Note(Timbre::Pluck, pitch) => vec![(0, pitch)],
        Voice::Note(Timbre::Marimba, pitch) => vec![(1, pitch)],
        Voice::Note(Timbre::Bell, pitch) => vec![(2, pitch)],
        Voice::Note(Timbre::Flute, pitch) => vec![(3, pitch)],
    }
}
