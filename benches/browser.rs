//! The browser client in Chromium: what a visit transfers, how soon it shows, and how long the
//! busiest scenes take with the CPU slowed four times. The last line of output is JSON.

#![allow(clippy::unwrap_used)]

// The tests use more of it.
#[allow(dead_code, unused_imports)]
#[path = "../tests/it/support/mod.rs"]
mod support;

use std::time::Duration;

use arcade_games::{Agent, Game, SeatId, Setup, trek};
use arcade_protocol::{Recording, Secret};
use serde_json::{Map, Value, json};

use self::support::chromium::{Chromium, SITE};
use self::support::visitor::ON_ITS_SIDE;
use self::support::{Served, database};

const LONGEST_WAIT: Duration = Duration::from_secs(600);
const VISITS: usize = 5;
const SCENE_TIME: Duration = Duration::from_secs(10);
/// Notes when each frame that paints has ended, and how long its script took.
const STOPWATCH: &str = "window.frames_ = [];
    const [request, put] = [requestAnimationFrame, CanvasRenderingContext2D.prototype.putImageData];
    let hasPainted;
    CanvasRenderingContext2D.prototype.putImageData = function (...image) {
        hasPainted = true;
        put.apply(this, image);
    };
    window.requestAnimationFrame = draw => request(() => {
        const began = performance.now();
        hasPainted = false;
        draw();
        if (hasPainted) frames_.push([performance.now(), performance.now() - began]);
    })";

struct Scene {
    name: &'static str,
    /// The rows that lead to it from the first screen, and the keys that follow those.
    rows: &'static [&'static str],
    keys: &'static [&'static str],
    /// What its title then matches.
    title: &'static str,
}

const SCENES: [Scene; 7] = [
    Scene { name: "menu", rows: &[], keys: &[], title: "menu" },
    Scene {
        name: "snake_full",
        rows: &["PLAY ALONE", "SNAKE", "AUTO PLAY"],
        keys: &[],
        title: r"score [6-9]\d\d",
    },
    Scene {
        name: "party",
        rows: &["PLAY TOGETHER", "PUBLIC PARTY"],
        keys: &[],
        title: "round 1, alive [1-7]",
    },
    Scene {
        name: "trek",
        rows: &["PLAY ALONE", "STAR TREK", "PLAY"],
        keys: &["Escape"],
        title: "enemies [3-9]",
    },
    Scene {
        name: "nightmare",
        rows: &["PLAY ALONE", "NIGHTMARE"],
        keys: &["ArrowDown", "ArrowLeft", "ArrowUp", "Enter", "Escape"],
        title: "NIGHTMARE - playing",
    },
    Scene { name: "fleet", rows: &team("CO-OP STAR TREK"), keys: &[], title: "wave 10" },
    Scene { name: "company", rows: &team("CO-OP NIGHTMARE"), keys: &[], title: "floor 5" },
];

/// The rows that start a co-op game with seven computer players.
const fn team(game: &'static str) -> [&'static str; 10] {
    let mut rows = ["ADD COMPUTER"; 10];
    (rows[0], rows[1], rows[9]) = ("PLAY TOGETHER", game, "START");
    rows
}

async fn phone(server: &Served) -> Chromium {
    let mut phone = Chromium::with_site(&server.host).await;
    phone.be_phone(ON_ITS_SIDE).await;
    phone.prepare(STOPWATCH).await;
    phone
}

/// The bytes of a whole visit, and the milliseconds until its first frame.
async fn visit(phone: &mut Chromium) -> (f64, f64) {
    let before = phone.transferred();
    phone.open(&format!("{SITE}/K7M3X")).await;
    let shown = phone.until("frames_[0]?.[0]").await.as_f64().unwrap();
    // The nickname's page of the font comes after the first frame.
    phone.evaluate("new Promise(done => setTimeout(done, 2000))").await;
    (phone.transferred() - before, shown.round())
}

async fn loading(server: &Served) -> Value {
    let mut visits = Vec::new();
    for _ in 0..VISITS {
        let mut phone = phone(server).await;
        let rate = 10_000_000 / 8;
        let line = json!({"offline": false, "latency": 50, "downloadThroughput": rate, "uploadThroughput": rate});
        phone.call("Network.emulateNetworkConditions", line).await;
        visits.push([visit(&mut phone).await, visit(&mut phone).await]);
    }
    visits.sort_by(|a, b| a[0].1.total_cmp(&b[0].1));
    let [first, second] = visits[VISITS / 2].map(|(bytes, ms)| json!({"bytes": bytes, "ms": ms}));
    json!({"first": first, "second": second, "slowest_first_ms": visits[VISITS - 1][0].1})
}

async fn scene(server: &Served, Scene { rows, keys, title, .. }: &Scene) -> Value {
    let mut phone = phone(server).await;
    phone.arrive(&format!("{SITE}/play")).await;
    phone.choose(rows).await;
    phone.keys(keys).await;
    // These speed auto play up, and call up Star Trek's enemies.
    let has_begun = format!("/{title}/.test(document.title)");
    let wait = async {
        while phone.evaluate(&has_begun).await == false {
            phone.keys(&["KeyF", "KeyR"]).await;
        }
    };
    tokio::time::timeout(LONGEST_WAIT, wait).await.expect("the scene should come");
    // NIGHTMARE waits for a first step.
    phone.key("keyDown", "ArrowUp").await;
    time_frames(phone).await
}

/// The last ten seconds of a replay of Star Trek, with over 60 enemies all through them.
async fn battle() -> Value {
    let mut recording = Recording::start(Setup::Trek(trek::Setup {}), Secret([1; 32])).unwrap();
    let mut pilot = trek::Autopilot::new(trek::Style::Best);
    let mut crowded_ticks = 0;
    while crowded_ticks < 10 * u32::from(trek::TICKS_PER_SECOND) {
        recording.advance(&pilot.inputs(recording.game(), SeatId::FIRST));
        let Game::Trek(game) = recording.game() else { unreachable!() };
        assert!(game.score >= 0, "the ship was lost before the battle");
        crowded_ticks = if game.enemies.len() > 60 { crowded_ticks + 1 } else { 0 };
    }
    let folder = tempfile::tempdir().unwrap();
    let server = Served::in_folder(folder.path(), "");
    let mut player = server.wire(1).await;
    let run = player.finish_run().await;
    player.name(run, "Pilot").await.unwrap();
    let swap = sqlx::query("UPDATE replays SET file = ?").bind(recording.replay().to_bytes());
    swap.execute(&mut database(folder.path()).await).await.unwrap();

    let mut phone = phone(&server).await;
    phone.open(&format!("{SITE}/play?replay=1")).await;
    phone.title_with("replay - playing").await;
    phone.tap_picture(639.0, 340.0).await;
    phone.title_with("replay - game over").await;
    phone.keys(&["ArrowLeft", "ArrowLeft"]).await;
    phone.title_with("replay - playing").await;
    time_frames(phone).await
}

/// Ends early if the game does.
async fn time_frames(mut phone: Chromium) -> Value {
    phone.call("Emulation.setCPUThrottlingRate", json!({"rate": 4})).await;
    let state = "document.title.split(' - ')[2]";
    let script = format!(
        "new Promise(done => {{
            const [state, end] = [{state}, performance.now() + {}];
            frames_ = [];
            setInterval(() => ({state} !== state || performance.now() > end) && done(frames_), 100);
        }}).then(frames => frames.map(frame => frame[1]).sort((a, b) => a - b))",
        SCENE_TIME.as_millis()
    );
    let times: Vec<f64> = serde_json::from_value(phone.evaluate(&script).await).unwrap();
    let ms = |percent: usize| (times[times.len() * percent / 100] * 10.0).round() / 10.0;
    json!({"frames": times.len(), "median_ms": ms(50), "p99_ms": ms(99)})
}

#[tokio::main]
async fn main() {
    let (server, mut report) = (Served::with(""), Map::new());
    // Names on the command line choose among the parts.
    let names: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let is_chosen = |name: &str| names.is_empty() || names.iter().any(|it| it == name);
    if is_chosen("loading") {
        report.insert("loading".into(), loading(&server).await);
    }
    for it in SCENES.iter().filter(|it| is_chosen(it.name)) {
        eprintln!("{}…", it.name);
        report.insert(it.name.into(), scene(&server, it).await);
    }
    if is_chosen("trek_battle") {
        report.insert("trek_battle".into(), battle().await);
    }
    println!("{}", Value::Object(report));
}
