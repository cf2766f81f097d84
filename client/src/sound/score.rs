//! Reads the text of a score, as `docs/contributors/sound.md` describes it, into timed notes.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::RATE;
use super::pitch::{self, Chord};
use super::voice::{Instrument, Note};

const STEPS_PER_BEAT: f32 = 4.0;

/// A tune or an effect, ready to play. Times are in frames.
#[derive(Clone)]
pub(super) struct Clip {
    /// In order of their start.
    pub(super) notes: Vec<Note>,
    pub(super) length: usize,
    pub(super) echo_delay: usize,
}

/// A note as it is written. Times are in steps from the start of its part.
#[derive(Clone)]
struct Written {
    instrument: Instrument,
    step: usize,
    steps: usize,
    from: i32,
    to: i32,
}

#[derive(Clone, Default)]
struct Part {
    name: String,
    /// One for each bar. An effect has none.
    chords: Vec<Chord>,
    notes: Vec<Written>,
    steps: usize,
}

#[derive(Clone, Default)]
pub(super) struct Score {
    tempo: f32,
    bar: usize,
    swing: f32,
    echo: usize,
    voices: BTreeMap<String, Instrument>,
    parts: Vec<Part>,
    order: Vec<usize>,
}

impl Score {
    /// Adds `text` to the score. `name` is for errors.
    pub(super) fn read(mut self, name: &str, text: &str) -> Result<Self, String> {
        let mut lines = text.lines().zip(1..).peekable();
        while let Some((text, line)) = lines.next() {
            let mut words: Vec<_> = words_of(text).collect();
            while let Some((more, _)) = lines.next_if(|(text, _)| text.starts_with(' ')) {
                words.extend(words_of(more));
            }
            self.statement(&words).map_err(|why| format!("score {name}, line {line}: {why}"))?;
        }
        Ok(self)
    }

    /// The parts in the order of the `play` line.
    pub(super) fn tune(&self) -> Clip {
        self.clip(&self.order)
    }

    /// One part alone.
    pub(super) fn effect(&self, name: &str) -> Result<Clip, String> {
        let part =
            self.part(name).ok_or_else(|| format!("the effects have no part named {name}"))?;
        Ok(self.clip(&[part]))
    }

    fn part(&self, name: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.name == name)
    }

    fn statement(&mut self, words: &[&str]) -> Result<(), String> {
        match *words {
            [] => {}
            ["tempo", value] => self.tempo = number(value)?,
            ["bar", value] => self.bar = number(value)?,
            ["swing", value] => self.swing = number(value)?,
            ["echo", value] => self.echo = number(value)?,
            ["voice", name, ref settings @ ..] => {
                let voice = self.voices.entry(name.into()).or_default();
                settings.iter().try_for_each(|setting| voice.set(setting))?;
            }
            ["part", ..] if self.tempo <= 0.0 => return Err("a tempo must come first".into()),
            ["part", name, ref chords @ ..] => {
                let chords: Vec<_> = chords
                    .iter()
                    .map(|name| Chord::named(name).ok_or(format!("`{name}` is not a chord")))
                    .collect::<Result<_, _>>()?;
                let steps = chords.len() * self.bar;
                self.parts.push(Part { name: name.into(), chords, notes: Vec::new(), steps });
            }
            ["play", ref names @ ..] => {
                self.order = names
                    .iter()
                    .map(|name| self.part(name).ok_or(format!("there is no part `{name}`")))
                    .collect::<Result<_, _>>()?;
            }
            [voices, ref notes @ ..] => {
                voices.split('+').try_for_each(|voice| self.line(voice, notes))?;
            }
        }
        Ok(())
    }

    /// Writes one voice's line into the latest part, repeating it until the part is full.
    fn line(&mut self, voice: &str, words: &[&str]) -> Result<(), String> {
        let instrument = *self.voices.get(voice).ok_or(format!("there is no voice `{voice}`"))?;
        let part = self.parts.last_mut().ok_or("notes must follow a `part` line")?;
        if part.chords.is_empty() {
            part.steps = part.steps.max(part.write(instrument, words, 0, None)?);
            return Ok(());
        }
        let bars: Vec<_> = words.split(|word| *word == "|").collect();
        let (written, wanted) = (bars.len(), part.chords.len());
        if !wanted.is_multiple_of(written) {
            return Err(format!("{written} bars do not fill a part of {wanted}"));
        }
        for index in 0..wanted {
            let chord = Some(part.chords[index]);
            let steps = part.write(instrument, bars[index % written], index * self.bar, chord)?;
            if steps != self.bar {
                return Err(format!("bar {} has {steps} steps, not {}", index + 1, self.bar));
            }
        }
        Ok(())
    }

    fn clip(&self, order: &[usize]) -> Clip {
        let (mut notes, mut offset) = (Vec::new(), 0);
        for part in order.iter().map(|&index| &self.parts[index]) {
            notes.extend(part.notes.iter().map(|note| {
                let start = self.frame(offset + note.step);
                Note {
                    instrument: note.instrument,
                    start,
                    length: self.frame(offset + note.step + note.steps) - start,
                    from_hz: pitch::hertz(note.from),
                    to_hz: pitch::hertz(note.to),
                }
            }));
            offset += part.steps;
        }
        notes.sort_by_key(|note| note.start);
        Clip { notes, length: self.frame(offset), echo_delay: self.frame(self.echo) }
    }

    fn frame(&self, step: usize) -> usize {
        let step_frames = RATE * 60.0 / (self.tempo * STEPS_PER_BEAT);
        let late = if step.is_multiple_of(2) { 0.0 } else { self.swing * step_frames };
        step * step_frames as usize + late as usize
    }
}

impl Part {
    /// Adds notes from step `start` on, and returns how many steps they take.
    fn write(
        &mut self,
        instrument: Instrument,
        words: &[&str],
        start: usize,
        chord: Option<Chord>,
    ) -> Result<usize, String> {
        let key = |name: &str| {
            let base = instrument.base;
            let key = if name == "x" { Some(base) } else { pitch::key(name) };
            key.or_else(|| chord?.degree(name, base)).ok_or(format!("`{name}` is not a note"))
        };
        let (mut step, mut steps) = (start, 1);
        for mut word in words.iter().copied() {
            if let Some((names, length)) = word.split_once(':') {
                (word, steps) = (names, number(length)?);
            }
            for name in word.split('+').filter(|name| *name != ".") {
                let (from, to) = name.split_once('>').unwrap_or((name, name));
                let (from, to) = (key(from)?, key(to)?);
                self.notes.push(Written { instrument, step, steps, from, to });
            }
            step += steps;
        }
        Ok(step - start)
    }
}

/// The words before any comment. A `#` inside a word is a sharp.
fn words_of(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#'))
}

pub(super) fn number<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| format!("`{word}` is not a number"))
}
