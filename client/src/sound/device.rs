//! The sound thread: finds a device quietly, and runs it only while there is something to hear.

use std::error::Error;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use maudio::device::{Device, DeviceOps};

use super::library::{Library, Soundtrack};
use super::mixer::{Command, Mixer};

/// The device stops after this much silence. Starting it again delays a sound a little.
const LINGER: Duration = Duration::from_secs(3);
/// A started device that takes no samples for this long is lost.
const STALL: Duration = Duration::from_secs(3);
/// The pause before each attempt to open a lost device again.
const RETRY: Duration = Duration::from_secs(2);
const PERIOD_MS: u32 = 15;

/// Serves commands until the speaker is dropped. Returns at once if there is no device.
pub(super) fn run(soundtracks: &[Soundtrack], inbox: &Receiver<Command>) {
    let mixer = match Library::load(soundtracks) {
        Ok(library) => Arc::new(Mutex::new(Mixer::new(library))),
        Err(error) => return tracing::error!(%error, "no sound"),
    };
    let Some((backend, mut device)) =
        backends().into_iter().find_map(|backend| Some((backend, open(backend, &mixer)?)))
    else {
        return tracing::debug!("no sound: there is no device");
    };
    while let Err(error) = serve(&mut device, &mixer, inbox) {
        tracing::debug!(%error, "the sound device is lost");
        // Closing it can wait for ever on a dead server.
        let _ = thread::Builder::new().spawn(move || drop(device));
        // The card was unplugged or the server stopped, and either may come back.
        device = loop {
            thread::sleep(RETRY);
            if catch_up(&mixer, inbox).is_break() {
                return;
            }
            if backends().contains(&backend)
                && let Some(device) = open(backend, &mixer)
            {
                break device;
            }
        };
    }
}

/// Fails if the device is lost.
fn serve(
    device: &mut Device<f32>,
    mixer: &Mutex<Mixer>,
    inbox: &Receiver<Command>,
) -> Result<(), Box<dyn Error>> {
    if catch_up(mixer, inbox).is_break() {
        return Ok(());
    }
    let pulled = device.get_callback_notifier();
    let (mut last_sound, mut last_pull) = (Instant::now(), Instant::now());
    loop {
        // A device whose server has died still says that it is started.
        if pulled.take_delta() > 0 || !device.is_started() {
            last_pull = Instant::now();
        } else if last_pull.elapsed() >= STALL {
            return Err("it takes no more samples".into());
        }
        let idle = lock(mixer).idle();
        if !idle {
            last_sound = Instant::now();
            if !device.is_started() {
                device.device_start()?;
            }
        } else if device.is_started() && last_sound.elapsed() >= LINGER {
            device.device_stop()?;
        }
        let timeout = if idle && !device.is_started() { Duration::MAX } else { LINGER };
        match inbox.recv_timeout(timeout) {
            Ok(command) => lock(mixer).apply(command),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

/// Applies what was sent while there was no device. Breaks if the speaker has been dropped.
fn catch_up(mixer: &Mutex<Mixer>, inbox: &Receiver<Command>) -> ControlFlow<()> {
    loop {
        match inbox.try_recv() {
            // A sound effect that is this late would no longer match the picture.
            Ok(Command::Effect(_)) => {}
            Ok(command) => lock(mixer).apply(command),
            Err(TryRecvError::Empty) => return ControlFlow::Continue(()),
            Err(TryRecvError::Disconnected) => return ControlFlow::Break(()),
        }
    }
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open(backend: Backend, mixer: &Arc<Mutex<Mixer>>) -> Option<Device<f32>> {
    let mixer = Arc::clone(mixer);
    DeviceBuilder::playback()
        .f32()
        .backends(&[backend])
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .period_size_millis(PERIOD_MS)
        .with_callback(move |_, samples| lock(&mixer).render(samples.as_chunks_mut().0))
        .inspect_err(|error| tracing::debug!(?backend, %error, "a sound device did not open"))
        .ok()
}

/// Linux's sound libraries complain on stderr when they find nothing, so they are loaded only
/// when there is something for them to find.
fn backends() -> Vec<Backend> {
    if !cfg!(target_os = "linux") {
        return vec![Backend::Wasapi, Backend::CoreAudio, Backend::Sndio, Backend::Oss];
    }
    let runtime = env::var_os("XDG_RUNTIME_DIR");
    let server = env::var_os("PULSE_SERVER").is_some()
        || runtime.is_some_and(|folder| Path::new(&folder).join("pulse/native").exists())
        || Path::new("/run/pulse/native").exists();
    let card = env::var_os("ALSA_CONFIG_PATH").is_some() || has_card(Path::new("/dev/snd"));
    let found = [server.then_some(Backend::PulseAudio), card.then_some(Backend::Alsa)];
    found.into_iter().flatten().collect()
}

/// Whether `folder` holds a playback device, such as `pcmC0D0p`, on a card that we may open.
pub(super) fn has_card(folder: &Path) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name();
        let card = name
            .to_str()
            .and_then(|name| Some(name.strip_prefix("pcm")?.strip_suffix('p')?.split_once('D')?.0));
        // Opening the playback device itself would block while another program has it.
        card.is_some_and(|card| fs::File::open(folder.join(format!("control{card}"))).is_ok())
    })
}
