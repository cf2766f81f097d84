//! The picture in the window, through both presenters.

use std::process::Stdio;
use std::time::Duration;

use tempfile::{NamedTempFile, TempDir};

use crate::support::desktop::{Desktop, Window, eventually};

/// At a scale that is no whole number, a graphics card rounds colours and the picture's rim its own way.
const ROUNDING: Tolerance = Tolerance { color: 4, pixels: 2 * 900 };
const EXACT: Tolerance = Tolerance { color: 0, pixels: 0 };

#[derive(Clone, Copy)]
struct Tolerance {
    color: u8,
    pixels: usize,
}

struct Shown<'a> {
    window: Window<'a>,
    log: NamedTempFile,
    _folder: TempDir,
}

/// A window that shows a still screen.
fn settings_through<'a>(desktop: &'a Desktop, renderer: &str) -> Shown<'a> {
    let (folder, log) = (tempfile::tempdir().unwrap(), NamedTempFile::new().unwrap());
    let mut command = desktop.arcade(folder.path(), &["--log", "info"]);
    command.env("ARCADE_RENDERER", renderer).stderr(Stdio::from(log.reopen().unwrap()));
    let window = desktop.open(&mut command);
    window.keys(&["Up", "Up", "Return"]);
    window.title_with("settings");
    Shown { window, log, _folder: folder }
}

fn resized(window: &Window, size: [&str; 2]) -> Vec<u8> {
    window.tell("windowsize", &size);
    eventually(|| {
        let before = window.screenshot();
        std::thread::sleep(Duration::from_secs(2));
        if window.screenshot() == before { Ok(before) } else { Err("it never settles".into()) }
    })
}

#[track_caller]
fn comes_to_show(window: &Window, wanted: &[u8], tolerance: Tolerance) {
    eventually(|| {
        let shown = window.screenshot();
        let differs = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > tolerance.color;
        let differing = shown.iter().zip(wanted).filter(differs).count();
        let is_same = differing <= 3 * tolerance.pixels && shown.len() == wanted.len();
        if is_same { Ok(()) } else { Err(format!("{differing} colours differ")) }
    });
}

/// How many pixels of a screenshot are not black.
fn lit(screenshot: &[u8]) -> usize {
    screenshot.rchunks(3).filter(|pixel| pixel != &[0; 3]).count()
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd, netpbm and a Vulkan driver"]
fn both_presenters_fill_the_window_with_the_same_picture_through_a_storm_of_resizes() {
    let desktop = Desktop::start();
    // At an odd size `pixels` puts the picture up to a pixel further on.
    let sizes = [(["1270", "700"], ROUNDING), (["900", "750"], ROUNDING), (["1280", "720"], EXACT)];
    let mut pictures = Vec::new();
    for renderer in ["softbuffer", "pixels"] {
        let Shown { window, log, _folder } = settings_through(&desktop, renderer);
        for step in 0..300 {
            window.tell(
                "windowsize",
                &[&(1 + step * 37 % 1300).to_string(), &(1 + step * 2).to_string()],
            );
        }
        for (index, (size, tolerance)) in sizes.into_iter().enumerate() {
            pictures.push(resized(&window, size));
            comes_to_show(&window, &pictures[index], tolerance);
        }
        window.tell("windowunmap", &[]);
        window.tell("windowmap", &[]);
        comes_to_show(&window, &pictures[2], EXACT);

        assert!(lit(&pictures[0]) > 1240 * 700);
        // WHOLE-NUMBER SCALING.
        window.keys(&["Up", "Up", "Up", "Up", "Return"]);
        assert!((640 * 359..640 * 361).contains(&lit(&resized(&window, sizes[0].0))));
        window.close();
        let log = std::fs::read_to_string(log.path()).unwrap();
        let used = format!(": presenting through {renderer}");
        assert!(log.contains(&used) && !log.contains("failed"), "{log}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd, netpbm and a Vulkan driver"]
fn a_graphics_card_that_fails_gives_way_to_a_new_window() {
    let desktop = Desktop::start();
    let Shown { mut window, log, _folder } = settings_through(&desktop, "pixels");
    let picture = resized(&window, ["1280", "720"]);
    // No texture can be this wide.
    window.tell("windowsize", &["17000", "400"]);
    window.follow_replacement();
    window.title_with("settings");
    resized(&window, ["1280", "720"]);
    comes_to_show(&window, &picture, EXACT);
    assert!(std::fs::read_to_string(log.path()).unwrap().contains("presenting through softbuffer"));
}
