//! Which sound each row of the sequencer has: drums at the bottom, then chords, then notes that rise.

use crate::Scale;
use crate::command::MAX_SEQUENCER;

/// A MIDI note number: 69 is the A of 440 Hz.
pub type Pitch = u8;

/// How many octaves the notes climb before they start again in another timbre.
const OCTAVES: usize = 3;

/// What a row plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    /// These are the lowest rows.
    Drum(Drum),
    /// With its name. The first pitch is the bass.
    Chord(&'static str, [Pitch; 4]),
    /// One of the scale's.
    Note(Timbre, Pitch),
}

/// A piece of the drum kit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Drum {
    Kick,
    Snare,
    ClosedHat,
    OpenHat,
}

/// The instrument that plays a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Timbre {
    Pluck,
    Marimba,
    Bell,
    Flute,
}

struct MusicalKey {
    tonic: Pitch,
    /// Semitones above the tonic.
    steps: &'static [u8],
    /// Made only of the scale's notes, so that any rows go together. The first pitch is the bass.
    chords: [(&'static str, [Pitch; 4]); 4],
}

fn key(scale: Scale) -> MusicalKey {
    const A_MINOR: (&str, [Pitch; 4]) = ("Am", [45, 57, 60, 64]);
    const C_MAJOR: (&str, [Pitch; 4]) = ("C", [48, 55, 60, 64]);
    const D_MAJOR: (&str, [Pitch; 4]) = ("D", [50, 57, 62, 66]);
    const F_MAJOR: (&str, [Pitch; 4]) = ("F", [41, 57, 60, 65]);
    const G_MAJOR: (&str, [Pitch; 4]) = ("G", [43, 55, 59, 62]);
    const D_SUS2: (&str, [Pitch; 4]) = ("Dsus2", [50, 57, 62, 64]);
    const G_SUS4: (&str, [Pitch; 4]) = ("Gsus4", [43, 55, 60, 62]);
    let (tonic, steps, chords): (_, &[u8], _) = match scale {
        Scale::MajorPentatonic => (60, &[0, 2, 4, 7, 9], [C_MAJOR, A_MINOR, G_SUS4, D_SUS2]),
        Scale::Major => (60, &[0, 2, 4, 5, 7, 9, 11], [C_MAJOR, F_MAJOR, G_MAJOR, A_MINOR]),
        Scale::Minor => (57, &[0, 2, 3, 5, 7, 8, 10], [A_MINOR, F_MAJOR, G_MAJOR, C_MAJOR]),
        Scale::Dorian => (57, &[0, 2, 3, 5, 7, 9, 10], [A_MINOR, D_MAJOR, G_MAJOR, C_MAJOR]),
        Scale::Blues => (57, &[0, 3, 5, 6, 7, 10], [("Am7", [45, 55, 60, 64]), D_SUS2, G_SUS4, C_MAJOR]),
        Scale::MinorPentatonic | Scale::Unknown => {
            (57, &[0, 3, 5, 7, 10], [A_MINOR, C_MAJOR, D_SUS2, G_SUS4])
        }
    };
    MusicalKey { tonic, steps, chords }
}

/// Each row's voice, from the top.
pub fn voices(rows: u32, scale: Scale) -> Vec<Voice> {
    let rows = rows.min(MAX_SEQUENCER.1 as u32) as usize;
    let MusicalKey { tonic, steps, chords } = key(scale);
    let drums = [Drum::Kick, Drum::Snare, Drum::ClosedHat, Drum::OpenHat].map(Voice::Drum);
    let chords = chords.map(|(name, pitches)| Voice::Chord(name, pitches));
    let notes =
        [Timbre::Pluck, Timbre::Marimba, Timbre::Bell, Timbre::Flute].into_iter().flat_map(|timbre| {
            let pitches = (0..OCTAVES as u8)
                .flat_map(move |octave| steps.iter().map(move |step| tonic + 12 * octave + step));
            pitches.map(move |pitch| Voice::Note(timbre, pitch))
        });
    let rhythm = drums.into_iter().take(rows / 3).chain(chords.into_iter().take(rows / 5));
    let mut voices: Vec<Voice> = rhythm.chain(notes).take(rows).collect();
    voices.reverse();
    voices
}

/// A row's sound in a word or two, such as `Kick`, `Am` or `A4`.
pub fn row_name(row: u32, rows: u32, scale: Scale) -> String {
    const LETTERS: [&str; 12] = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"];
    match voices(rows, scale).get(row as usize) {
        None => String::new(),
        Some(Voice::Drum(Drum::Kick)) => "Kick".into(),
        Some(Voice::Drum(Drum::Snare)) => "Snare".into(),
        Some(Voice::Drum(Drum::ClosedHat)) => "Hat".into(),
        Some(Voice::Drum(Drum::OpenHat)) => "Open hat".into(),
        Some(Voice::Chord(name, _)) if name.len() == 1 => format!("{name} chord"),
        Some(Voice::Chord(name, _)) => (*name).into(),
        Some(Voice::Note(timbre, pitch)) => {
            let timbre = match timbre {
                Timbre::Pluck => "",
                Timbre::Marimba => " marimba",
                Timbre::Bell => " bell",
                Timbre::Flute => " flute",
            };
            format!("{}{}{timbre}", LETTERS[usize::from(pitch % 12)], pitch / 12 - 1)
        }
    }
}
