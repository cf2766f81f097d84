//! Steps that bystanders and flooders both take.

use anyhow::{Result, bail};
use arcade_games::{Input, Key, SeatId, Setup, snake};
use arcade_protocol::{
    Call, ClientMessage, Command, Entry, Inputs, Request, Response, RoomCode, RoomState, SaveId,
    ServerMessage, Tick, TimedInput,
};

use crate::client::{Client, unnumbered};

pub(crate) fn snake(mode: snake::Mode) -> Setup {
    Setup::Snake(snake::Setup::standard(mode))
}

pub(crate) fn keys(epoch: u8, through: u32, press: Option<(u32, SeatId, Key)>) -> ClientMessage {
    let timed = |(tick, seat, key)| TimedInput { tick: Tick(tick), input: Input::press(seat, key) };
    let events = press.into_iter().map(timed).collect();
    ClientMessage::Inputs(Inputs { epoch, through: Tick(through), events })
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
            ServerMessage::Refused(why)
            | ServerMessage::Reply { response: Response::Refused(why), .. } => bail!(why),
            other => match pick(other) {
                Some(picked) => return Ok(picked),
                None => continue,
            },
        }
    }
}

/// Makes a call, and waits for the reply that `pick` takes.
pub(crate) async fn call<T>(
    client: &mut Client,
    call: Call,
    mut pick: impl FnMut(Response) -> Option<T>,
) -> Result<T> {
    ask(client, unnumbered(call), |message| match message {
        ServerMessage::Reply { response, .. } => pick(response),
        _ => None,
    })
    .await
}

pub(crate) async fn enter(client: &mut Client, entry: Entry) -> Result<(RoomCode, RoomState)> {
    call(client, Call::Enter(entry), |response| match response {
        Response::Entered(entered) => Some((entered.code, entered.state)),
        _ => None,
    })
    .await
}

pub(crate) async fn save(client: &mut Client) -> Result<()> {
    let is_saved = |response| (response == Response::Saved).then_some(());
    call(client, Call::Command(Command::Save), is_saved).await
}

pub(crate) async fn newest_save(client: &mut Client) -> Result<SaveId> {
    call(client, Call::Request(Request::Shelf), |response| match response {
        Response::Shelf(shelf) => Some(shelf.saves.first()?.id),
        _ => None,
    })
    .await
}
