//! Checks on captured samples. A click cannot be told from a square wave or a drum, so the tests
//! for clicks play sine waves through the same mixer.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, process, thread};

use super::library::Library;
use super::mixer::{Command, EFFECTS, Mixer};
use super::score::{Clip, Score};
use super::{Frame, RATE, Sound, Speaker, Tune, device, pitch};
use crate::cabinets::soundtracks;
use crate::ui::sounds::{COIN, MENU};

/// The sharpest corner allowed among sine waves. A cut in one of them is many times this.
const CLICK: f32 = 0.003;
const SINES: &str = "tempo 240\nbar 4\necho 1\n\
    voice a sine volume=.2 attack=0 release=0 sustain=1 gate=.97 echo=.3\n\
    voice b sine volume=.1 release=.2\n\
    part p C G\na C3:3 E3:1 | G3>D3:4\nb 1:4\nplay p";

fn clip(text: &str) -> Clip {
    Score::default().read("test", text).unwrap().tune()
}

fn mixer_of(text: &str) -> Mixer {
    let tunes =
        [MENU, tune("snake", "THEME"), tune("trek", "THEME")].map(|tune| (tune, clip(text))).into();
    let effects = sounds().into_iter().map(|sound| (sound, clip(text))).collect();
    Mixer::new(Library { tunes, effects })
}

fn library() -> Library {
    Library::load(&soundtracks()).unwrap()
}

fn sounds() -> Vec<Sound> {
    soundtracks().iter().flat_map(|soundtrack| soundtrack.sounds).copied().collect()
}

fn tune(game: &str, name: &str) -> Tune {
    let mut tunes = soundtracks().into_iter().flat_map(|soundtrack| soundtrack.tunes);
    *tunes.find(|tune| tune.name.ends_with(&format!("{game}::sounds::{name}"))).unwrap()
}

fn real_mixer() -> Mixer {
    Mixer::new(library())
}

fn play(mixer: &mut Mixer, commands: &[Command], seconds: f32) -> Vec<Frame> {
    commands.iter().for_each(|&command| mixer.apply(command));
    let mut frames = vec![[0.0; 2]; (seconds * RATE) as usize];
    mixer.render(&mut frames);
    frames
}

fn music(tune: Tune) -> Command {
    Command::Music(Some(tune))
}

fn volumes(volume: f32) -> Command {
    Command::Volumes { music: volume, effects: volume }
}

fn peak(frames: &[Frame]) -> f32 {
    assert!(frames.as_flattened().iter().all(|sample| sample.is_finite()));
    frames.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn mean(frames: &[Frame], of: fn(f64) -> f64) -> f64 {
    let samples = frames.as_flattened();
    samples.iter().map(|&sample| of(sample.into())).sum::<f64>() / samples.len() as f64
}

/// Root mean square, in decibels from full scale.
fn loudness(frames: &[Frame]) -> f64 {
    10.0 * mean(frames, |sample| sample * sample).log10()
}

/// The largest second difference.
fn corner(frames: &[Frame]) -> f32 {
    frames.windows(3).map(|w| (w[0][0] - 2.0 * w[1][0] + w[2][0]).abs()).fold(0.0, f32::max)
}

#[test]
fn notes_and_chords_have_their_pitches() {
    assert_eq!(pitch::key("A3").map(pitch::hertz), Some(220.0));
    let score = "tempo 60\nbar 4\nvoice v base=C3\npart p Bbm7\nv 1 3 7 F#4\nplay p";
    let heard: Vec<_> = clip(score).notes.iter().map(|note| note.from_hz.round()).collect();
    assert_eq!(heard, [233.0, 277.0, 415.0, 370.0]);
}

#[test]
fn a_mistake_in_a_score_is_named_with_its_line() {
    for (line, cause) in [
        ("v C4:4 | C4:3 | C4:4", "bar 2 has 3 steps, not 4"),
        ("v C4:4 | C4:4", "2 bars do not fill a part of 3"),
        ("v H4:4", "`H4` is not a note"),
        ("v C4:long", "`long` is not a number"),
        ("w C4:4", "there is no voice `w`"),
        ("voice v loud=1", "`loud` is not a setting"),
        ("part q Cwhat", "`Cwhat` is not a chord"),
        ("play q", "there is no part `q`"),
    ] {
        let text = format!("tempo 60\nbar 4\nvoice v\npart p C F G\n{line}");
        let error = Score::default().read("test", &text).err().unwrap();
        assert_eq!(error.to_string(), format!("score test, line 5: {cause}"));
    }
}

#[test]
fn every_tune_is_of_a_good_length_and_starts_at_once() {
    for (tune, clip) in library().tunes {
        let name = tune.name.replace("::", "-");
        assert!((40.0..90.0).contains(&(clip.length as f32 / RATE)), "{name}");
        let opening = play(&mut real_mixer(), &[music(tune)], 0.5);
        assert!((-30.0..-14.0).contains(&loudness(&opening)), "{name}");
    }
}

#[test]
fn every_effect_is_heard_and_starts_and_ends_softly() {
    let mut mixer = real_mixer();
    for effect in sounds() {
        let frames = play(&mut mixer, &[Command::Effect(effect)], 2.0);
        assert!(mixer.idle(), "{effect:?} goes on");
        assert!((0.03..0.85).contains(&peak(&frames)), "{effect:?}: {}", peak(&frames));
        assert!(mean(&frames, |sample| sample).abs() < 1e-4, "{effect:?} has an offset");
        let heard = |frame: &Frame| frame[0].abs() > 1e-3;
        let first = frames.iter().position(heard).unwrap();
        let last = frames.iter().rposition(heard).unwrap();
        assert!(peak(&[frames[first], frames[last]]) < 0.01, "{effect:?} has an edge");
        if matches!(effect.part, "STEP" | "LASER" | "MENU_MOVE" | "TYPE") {
            assert!(last as f32 / RATE < 0.15 && peak(&frames) < 0.2, "{effect:?} would tire");
        }
    }
}

#[test]
fn every_effect_at_once_over_music_does_not_clip() {
    let mut mixer = real_mixer();
    let mut frames = play(&mut mixer, &[music(tune("trek", "BATTLE"))], 0.0);
    let all: Vec<_> = sounds().into_iter().map(Command::Effect).collect();
    for burst in all.windows(EFFECTS).chain([&all[..]]) {
        frames.extend(play(&mut mixer, burst, 0.05));
    }
    assert!((0.85..0.95).contains(&peak(&frames)), "{}", peak(&frames));
}

#[test]
fn a_loop_sounds_like_the_tune_written_out_again() {
    let looped = play(&mut mixer_of(SINES), &[music(MENU)], 1.4);
    let written = play(&mut mixer_of(&format!("{SINES} p p")), &[music(MENU)], 1.4);
    assert!(looped == written);
    assert!(peak(&looped) > 0.2 && corner(&looped) < CLICK, "{}", corner(&looped));
    let cut = [&looped[..1000], &looped[1100..2000]].concat();
    assert!(corner(&cut) > CLICK, "the measure must notice a real click");
}

#[test]
fn changes_of_tune_and_volume_do_not_click() {
    let mut mixer = mixer_of(SINES);
    let mut frames = Vec::new();
    for (command, seconds) in [
        (music(MENU), 0.11),
        (music(tune("snake", "THEME")), 0.13),
        (music(MENU), 0.07),
        (music(tune("trek", "THEME")), 0.61),
        (volumes(0.0), 0.43),
        (volumes(1.0), 0.13),
        (volumes(f32::NAN), 0.03),
        (volumes(7.0), 0.11),
        (Command::Music(None), 0.8),
    ] {
        frames.extend(play(&mut mixer, &[command], seconds));
    }
    assert!((0.2..0.5).contains(&peak(&frames)) && corner(&frames) < CLICK, "{}", corner(&frames));
    assert!(mixer.idle());
}

#[test]
fn effects_give_way_and_are_limited_without_clicks() {
    let mut mixer = mixer_of("tempo 60\nvoice a sine volume=.3 sustain=1\npart p\na A2:4\nplay p");
    let mut frames = Vec::new();
    for effect in sounds().into_iter().chain([COIN; 4]) {
        frames.extend(play(&mut mixer, &[Command::Effect(effect)], 0.019));
    }
    assert!((0.85..0.95).contains(&peak(&frames)), "{}", peak(&frames));
    assert!(corner(&frames) < CLICK, "{}", corner(&frames));
}

#[test]
fn the_same_tune_again_changes_nothing_and_another_takes_over() {
    let after = |commands: &[Command]| {
        let mut mixer = real_mixer();
        play(&mut mixer, &[music(MENU)], 0.1);
        play(&mut mixer, commands, 1.0)
    };
    assert!(after(&[music(MENU)]) == after(&[]));
    let alone = play(&mut real_mixer(), &[music(tune("snake", "THEME"))], 0.5);
    let changed = after(&[music(tune("snake", "THEME"))]);
    assert!((loudness(&changed[alone.len()..]) - loudness(&alone)).abs() < 0.2);
}

#[test]
fn the_volumes_are_separate_and_a_muted_mixer_is_idle() {
    let level = |sound, music, effects| {
        peak(&play(&mut mixer_of(SINES), &[Command::Volumes { music, effects }, sound], 0.1))
    };
    let (tune, coin) = (music(MENU), Command::Effect(COIN));
    assert!((level(tune, 0.5, 0.0) / level(tune, 1.0, 1.0) - 0.25).abs() < 1e-3);
    assert!((level(coin, 0.0, 0.5) / level(coin, 1.0, 1.0) - 0.25).abs() < 1e-3);
    let mut mixer = mixer_of(SINES);
    assert_eq!(peak(&play(&mut mixer, &[volumes(0.0), tune, coin], 0.1)), 0.0);
    assert!(mixer.idle());
}

#[test]
fn a_card_counts_only_if_it_can_play_and_be_opened() {
    let found = |names: &[&str]| {
        let folder = tempfile::tempdir().unwrap();
        names.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
        device::has_card(folder.path())
    };
    assert!(found(&["controlC1", "pcmC1D3p"]));
    assert!(!found(&["timer", "controlC0", "pcmC0D0c", "pcmC1D0p"]));
}

#[test]
#[ignore = "needs time: renders every tune in full"]
fn whole_tunes_are_clean_and_equally_loud() {
    let folder = env::var_os("ARCADE_WAV_DIR").map(PathBuf::from);
    for (tune, clip) in library().tunes {
        let name = tune.name.replace("::", "-");
        // One second more takes in the loop point.
        let frames = play(&mut real_mixer(), &[music(tune)], clip.length as f32 / RATE + 1.0);
        if let Some(folder) = &folder {
            write_wav(&folder.join(format!("{name}.wav")), &frames);
        }
        assert!((-22.0..-19.0).contains(&loudness(&frames)), "{name}: {}", loudness(&frames));
        assert!(peak(&frames) < 0.85, "{name} needs the limiter");
        assert!(mean(&frames, |sample| sample).abs() < 1e-4, "{name} has an offset");
        let mut seconds = frames.chunks_exact(RATE as usize);
        assert!(seconds.all(|second| loudness(second) > -35.0), "{name} has a gap");
    }
}

fn write_wav(path: &Path, frames: &[Frame]) {
    let (rate, bytes) = (RATE as u32, 4 * frames.len() as u32);
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
    // PCM in two channels; four bytes a frame and sixteen bits a sample.
    let format = [16, 1 | (2 << 16), rate, 4 * rate, 4 | (16 << 16)];
    let samples = frames.as_flattened().iter().map(|sample| (sample * 32767.0) as i16);
    let chunks: [Vec<u8>; 7] = [
        b"RIFF".into(),
        words(&[36 + bytes]),
        b"WAVEfmt ".into(),
        words(&format),
        b"data".into(),
        words(&[bytes]),
        samples.flat_map(i16::to_le_bytes).collect(),
    ];
    fs::write(path, chunks.concat()).unwrap();
}

/// The test runs itself again as a child, which has its own environment and stderr.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs libasound, and no sound card or server"]
fn alsa_receives_the_mixers_samples_and_no_device_means_no_noise() {
    const CHILD: &str = "ARCADE_SOUND_CHILD";
    if env::var_os(CHILD).is_some() {
        let speaker = Speaker::open(soundtracks());
        speaker.send(Command::Music(Some(MENU)));
        return thread::sleep(Duration::from_secs(2));
    }
    let folder = tempfile::tempdir().unwrap();
    let (config, capture) = (folder.path().join("alsa.conf"), folder.path().join("capture"));
    let plugin = format!("pcm.default {{ type file file {capture:?} slave.pcm {{ type null }} }}");
    fs::write(&config, plugin).unwrap();
    for config in [None, Some(("ALSA_CONFIG_PATH", &config))] {
        let output = process::Command::new(env::current_exe().unwrap())
            .args(["--ignored", "--exact", thread::current().name().unwrap()])
            .env_clear()
            .env(CHILD, "1")
            .envs(config)
            .output()
            .unwrap();
        assert!(output.status.success());
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    }
    let bytes = fs::read(capture).unwrap();
    let heard = bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample));
    let mixed = play(&mut real_mixer(), &[music(MENU)], 0.5).into_flattened();
    let mixed: Vec<_> = mixed.into_iter().skip_while(|sample| *sample == 0.0).collect();
    assert!(heard.skip_while(|sample| *sample == 0.0).take(mixed.len()).eq(mixed));
}
