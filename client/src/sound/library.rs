//! Tunes and sound effects by name, and the clips that their scores make.

use super::score::{Clip, Score};

/// A piece of music that loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tune {
    pub(crate) name: &'static str,
    pub(crate) score: &'static str,
}

/// A sound effect: one part of a soundtrack's `effects.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sound {
    pub(crate) part: &'static str,
    /// The module that declares it.
    pub(crate) owner: &'static str,
}

/// The tunes and sounds of one game, or of the menus.
#[derive(Clone, Copy)]
pub(crate) struct Soundtrack {
    pub(crate) tunes: &'static [Tune],
    pub(crate) sounds: &'static [Sound],
    /// The score that holds the sounds.
    pub(crate) effects: &'static str,
}

/// Declares a constant for each tune and sound whose scores lie beside the calling file, and
/// `SOUNDTRACK`, which lists them.
macro_rules! soundtrack {
    (tunes: [$($tune:ident = $file:literal),*], effects: [$($sound:ident),* $(,)?],) => {
        use $crate::sound::{Sound, Soundtrack, Tune};

        $(pub(crate) const $tune: Tune = Tune {
            name: concat!(module_path!(), "::", stringify!($tune)),
            score: include_str!($file),
        };)*
        $(pub(crate) const $sound: Sound =
            Sound { part: stringify!($sound), owner: module_path!() };)*
        pub(crate) const SOUNDTRACK: Soundtrack = Soundtrack {
            tunes: &[$($tune),*],
            sounds: &[$($sound),*],
            effects: include_str!("effects.txt"),
        };
    };
}
pub(crate) use soundtrack;

#[derive(Default)]
pub(crate) struct Library {
    pub(super) tunes: Vec<(Tune, Clip)>,
    pub(super) effects: Vec<(Sound, Clip)>,
}

impl Library {
    pub(crate) fn load(soundtracks: &[Soundtrack]) -> Result<Self, String> {
        let drums = Score::default().read("drums", include_str!("data/drums.txt"))?;
        let voices = Score::default().read("voices", include_str!("data/voices.txt"))?;
        let mut library = Self::default();
        for soundtrack in soundtracks {
            for &tune in soundtrack.tunes {
                library.tunes.push((tune, drums.clone().read(tune.name, tune.score)?.tune()));
            }
            let effects = voices.clone().read("effects", soundtrack.effects)?;
            for &sound in soundtrack.sounds {
                library.effects.push((sound, effects.effect(sound.part)?));
            }
        }
        Ok(library)
    }
}

/// Where `name` is among `clips`.
pub(super) fn position<T: PartialEq>(clips: &[(T, Clip)], name: T) -> Option<usize> {
    clips.iter().position(|(other, _)| *other == name)
}
