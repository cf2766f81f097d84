//! Notes and chords by name, as MIDI key numbers.

const OCTAVE: i32 = 12;
const A4: i32 = 69;
const A4_HZ: f32 = 440.0;

pub(super) fn hertz(key: i32) -> f32 {
    A4_HZ * ((key - A4) as f32 / OCTAVE as f32).exp2()
}

/// Reads a note such as `C4`, `F#5` or `Bb2`.
pub(super) fn key(name: &str) -> Option<i32> {
    let (class, octave) = split_class(name)?;
    Some(class + OCTAVE * (i32::from(octave.parse::<u8>().ok()?) + 1))
}

/// Splits off a leading letter and accidental, as semitones above C.
fn split_class(name: &str) -> Option<(i32, &str)> {
    let (letter, rest) = name.split_at_checked(1)?;
    let class = "C.D.EF.G.A.B".find(letter).filter(|_| letter != ".")? as i32;
    Some(match rest.split_at_checked(1) {
        Some(("#", rest)) => (class + 1, rest),
        Some(("b", rest)) => (class - 1, rest),
        _ => (class, rest),
    })
}

#[derive(Clone, Copy)]
pub(super) struct Chord {
    root: i32,
    /// Semitones from the root to the third, fifth and seventh. A triad's seventh is its octave.
    tones: [i32; 3],
}

impl Chord {
    /// Reads a chord such as `F`, `Bbmaj7` or `F#m`.
    pub(super) fn named(name: &str) -> Option<Self> {
        let (root, quality) = split_class(name)?;
        let tones = match quality {
            "" => [4, 7, 12],
            "m" => [3, 7, 12],
            "7" => [4, 7, 10],
            "m7" => [3, 7, 10],
            "maj7" => [4, 7, 11],
            "m6" => [3, 7, 9],
            "sus" => [5, 7, 12],
            "dim" => [3, 6, 9],
            _ => return None,
        };
        Some(Self { root, tones })
    }

    /// The key of a degree of the chord, with its root in the octave from `base` up.
    pub(super) fn degree(self, degree: &str, base: i32) -> Option<i32> {
        let [third, fifth, seventh] = self.tones;
        let interval = match degree {
            "1" => 0,
            "3" => third,
            "5" => fifth,
            "7" => seventh,
            "8" => OCTAVE,
            "10" => OCTAVE + third,
            "12" => OCTAVE + fifth,
            _ => return None,
        };
        Some(base + (self.root - base).rem_euclid(OCTAVE) + interval)
    }
}
