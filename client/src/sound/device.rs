//! The sound thread: finds a device quietly, and runs it only while there is something to hear.

use std::error::Error;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs};

use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use maudio::device::{Device, DeviceOps};

use super::library::Library;
use super::mixer::{Command, Mixer};

/// The device stops after this much silence. Starting it again delays a sound a little.
const LINGER: Duration = Duration::from_secs(3);
const PERIOD_MS: u32 = 15;

/// Serves commands until the speaker is dropped, or there is no device to be had.
pub(super) fn run(inbox: &Receiver<Command>) {
    if let Err(error) = serve(inbox) {
        tracing::debug!(%error, "no sound");
    }
}

fn serve(inbox: &Receiver<Command>) -> Result<(), Box<dyn Error>> {
    let mixer = Arc::new(Mutex::new(Mixer::new(Library::load()?)));
    let mut device = open(&mixer)?;
    // Effects that were asked for while the device opened would come too late.
    for command in inbox.try_iter().filter(|command| !matches!(command, Command::Effect(_))) {
        lock(&mixer).apply(command);
    }
    let mut last_sound = Instant::now();
    loop {
        let idle = lock(&mixer).idle();
        if !idle {
            last_sound = Instant::now();
            if !device.is_started() && device.device_start().is_err() {
                // It was unplugged, and another may have taken its place.
                device = open(&mixer)?;
                device.device_start()?;
            }
        } else if device.is_started() && last_sound.elapsed() >= LINGER {
            device.device_stop()?;
        }
        let patience = if device.is_started() { LINGER } else { Duration::MAX };
        match inbox.recv_timeout(patience) {
            Ok(command) => lock(&mixer).apply(command),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open(mixer: &Arc<Mutex<Mixer>>) -> Result<Device<f32>, Box<dyn Error>> {
    let mut failure = "there is no sound server and no sound card".into();
    for backend in backends() {
        match open_with(backend, Arc::clone(mixer)) {
            Ok(device) => return Ok(device),
            Err(error) => failure = error.into(),
        }
    }
    Err(failure)
}

fn open_with(backend: Backend, mixer: Arc<Mutex<Mixer>>) -> MaResult<Device<f32>> {
    let context = ContextBuilder::new().preferred_backends([backend]).build()?;
    DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .period_size_millis(PERIOD_MS)
        .with_callback(move |_, samples| lock(&mixer).render(samples.as_chunks_mut().0))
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
