//! Plays one clip: starts each note on its frame and sums the notes that sound.

use super::Frame;
use super::score::Clip;
use super::voice::Voice;

/// More notes than any score sounds at once, so that playing does not allocate.
const VOICES: usize = 32;

pub(super) struct Player {
    position: usize,
    next_note: usize,
    voices: Vec<Voice>,
}

impl Player {
    pub(super) fn new() -> Self {
        Self { position: 0, next_note: 0, voices: Vec::with_capacity(VOICES) }
    }

    pub(super) fn reset(&mut self) {
        (self.position, self.next_note) = (0, 0);
        self.voices.clear();
    }

    /// Goes round at the end of the clip. Its last notes ring on into the start.
    pub(super) fn repeat(&mut self, clip: &Clip) {
        if self.position >= clip.length {
            (self.position, self.next_note) = (0, 0);
        }
    }

    pub(super) fn started(&self) -> bool {
        self.position > 0
    }

    pub(super) fn finished(&self, clip: &Clip) -> bool {
        self.position >= clip.length && self.voices.is_empty()
    }

    /// The next frame, and how much of it goes to the echo.
    pub(super) fn frame(&mut self, clip: &Clip) -> (Frame, f32) {
        while let Some(note) = clip.notes.get(self.next_note)
            && note.start <= self.position
        {
            self.voices.push(Voice::new(note));
            self.next_note += 1;
        }
        self.position += 1;
        let (mut sum, mut send) = ([0.0; 2], 0.0);
        self.voices.retain_mut(|voice| {
            let [left, right] = voice.frame();
            sum = [sum[0] + left, sum[1] + right];
            send += (left + right) / 2.0 * voice.instrument.echo;
            !voice.finished()
        });
        (sum, send)
    }
}
