//! What `arcade admin` shows of a running server. Names come last, so that the columns line up.

use arcade_protocol::Player;
use arcade_rooms::{Hub, RoomSummary};

use crate::engine::Engine;

fn clock(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

pub(super) fn status(engine: &Engine) -> String {
    let (config, address) = (&engine.config, engine.cluster.address());
    let counts =
        |hub: &mut Hub| [hub.client_count(), hub.player_count(), hub.room_count(), hub.unstored()];
    let [clients, players, rooms, unstored] =
        engine.with_hub(counts).map(|count| count.to_string());
    let lines = [
        ("name", config.name.clone().unwrap_or("none".into())),
        ("address", address.map_or("none".into(), |address| address.site_url())),
        ("private", if config.password.is_some() { "yes" } else { "no" }.into()),
        ("version", env!("CARGO_PKG_VERSION").into()),
        ("uptime", clock(engine.clock.now().as_secs())),
        ("clients", clients),
        ("players", players),
        ("rooms", rooms),
        ("unstored results", unstored),
    ];
    let region = config.region.clone().map(|region| ("region", region));
    let lines = lines.into_iter().chain(region).map(|(name, value)| format!("{name}: {value}"));
    lines.collect::<Vec<_>>().join("\n")
}

pub(super) fn who(hub: &Hub) -> String {
    let mut visitors: Vec<_> = hub.visitors().collect();
    visitors.sort_by_key(|(client, _)| client.id);
    let width = visitors.iter().map(|(client, _)| client.peer.to_string().len()).max();
    let Some(width) = width else { return "nobody is connected".into() };
    let row = |address: &str, key: &str, place: &str, name: &str| {
        format!("{address:width$}  {key:12}  {place:14}  {name}")
    };
    let rows = visitors.iter().map(|(client, room)| {
        let account = &client.account;
        let place = room.map_or("-".into(), |(code, plays)| {
            format!("{} {code}", if plays { "playing" } else { "watching" })
        });
        let player = Player { name: account.name.clone(), bot: account.bot, ..Player::default() };
        let key = account.key().map_or("-".into(), |key| key.fingerprint());
        row(&client.peer.to_string(), &key, &place, &player.label())
    });
    let heading = row("ADDRESS", "KEY", "ROOM", "NICKNAME");
    [heading].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

pub(super) fn rooms(mut rooms: Vec<RoomSummary>) -> String {
    if rooms.is_empty() {
        return "no room is open".into();
    }
    rooms.sort_by_key(|room| room.live.code);
    let row = |[code, game, kind, stage, time, watching, players]: [&str; 7]| {
        format!("{code:5}  {game:9}  {kind:10}  {stage:7}  {time:7}  {watching:>8}  {players}")
    };
    let rows = rooms.iter().map(|RoomSummary { live, kind, stage }| {
        let label =
            |player: &Player| player.label() + if player.connected { "" } else { " (away)" };
        let players = live.players.iter().map(label).collect::<Vec<_>>().join(", ");
        let (time, watching) = (clock(live.seconds.into()), live.spectators.to_string());
        row([&live.code.to_string(), &live.game, kind, stage, &time, &watching, &players])
    });
    let heading = row(["CODE", "GAME", "KIND", "STAGE", "TIME", "WATCHING", "PLAYERS"]);
    [heading].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}
