//! Steps that bystanders and flooders both take.

use anyhow::{Result, bail};
use arcade_games::{Key, KeyEvent, Seat, Setup, snake};
use arcade_protocol::{
    ClientMessage, Command, Entry, Keys, Request, RoomCode, SaveId, ServerMessage, Stamped, Status,
    Tick,
};

use crate::client::Client;

pub(crate) fn snake(mode: snake::Mode) -> Setup {
    Setup::Snake(snake::Setup::standard(mode))
}

pub(crate) fn keys(epoch: u8, through: u32, press: Option<(u32, Seat, Key)>) -> ClientMessage {
    let stamp = |(tick, seat, key)| Stamped { tick: Tick(tick), event: KeyEvent::press(seat, key) };
    let events = press.into_iter().map(stamp).collect();
    ClientMessage::Keys(Keys { epoch, through: Tick(through), events })
}

/// Sends `message`, and waits for what `pick` takes. A refusal is an error.
pub(crate) async fn ask<T>(
    client: &mut Client,
    message: ClientMessage,
    mut pick: impl FnMut(ServerMessage) -> Option<T>,
) -> Result<T> {
    client.send(&message).await?;
    loop {
        match client.next().await?.0 {
            ServerMessage::Refused(why) => bail!(why),
            other => match pick(other) {
                Some(picked) => return Ok(picked),
                None => continue,
            },
        }
    }
}

pub(crate) async fn enter(client: &mut Client, entry: Entry) -> Result<(RoomCode, Status)> {
    let mut room = None;
    ask(client, ClientMessage::Enter(entry), |message| {
        match message {
            ServerMessage::Seated { code, .. } => room = Some(code),
            ServerMessage::Status(status) => return room.zip(Some(*status)),
            _ => {}
        }
        None
    })
    .await
}

pub(crate) async fn save(client: &mut Client) -> Result<()> {
    let is_saved = |message| (message == ServerMessage::Saved).then_some(());
    ask(client, ClientMessage::Command(Command::Save), is_saved).await
}

pub(crate) async fn newest_save(client: &mut Client) -> Result<SaveId> {
    ask(client, ClientMessage::Request(Request::Shelf), |message| match message {
        ServerMessage::Shelf(shelf) => Some(shelf.saves.first()?.id),
        _ => None,
    })
    .await
}
