//! Reading a client's hello, and deciding whether it may come in.

use arcade_protocol::{Greeting, Hello, VERSION, codec};
use arcade_rooms::Peer;
use serde::Deserialize;

use crate::engine::Engine;
use crate::web::{Cookie, FOREIGN};

/// Read first and alone, since a newer hello may hold values that this server does not know.
#[derive(Deserialize)]
struct Opening {
    protocol: u64,
    password: Option<String>,
}

fn read(text: Option<&str>) -> Result<(Hello, Option<String>), String> {
    let text = text.ok_or("The first message must be a hello in JSON text.")?;
    let malformed = |error: codec::DecodeError| format!("The hello is a {error}.");
    let Opening { protocol, password } = codec::decode_explained(text).map_err(malformed)?;
    match protocol {
        0 => Err("There is no protocol 0.".to_owned()),
        1 => Err(format!(
            "Your Arcade is too old for this server: it speaks protocol 1, and the server \
             {VERSION}. Update it, or open the server's address in a browser."
        )),
        version if version > VERSION.into() => Err(format!(
            "Your Arcade is newer than this server: it speaks protocol {version}, and the server \
             only {VERSION}. Ask the server's host to update it."
        )),
        _ => Ok((codec::decode_explained(text).map_err(malformed)?, password)),
    }
}

/// The hello in a client's first message, or else the answer that turns it away.
pub(super) fn admit(
    engine: &Engine,
    peer: Peer,
    cookie: Cookie,
    text: Option<&str>,
) -> Result<Hello, Greeting> {
    let refuse = |kind: &str, why: String| {
        engine.log.reject(peer, kind, &why);
        Greeting::Refused(why)
    };
    let (hello, password) = read(text).map_err(|why| refuse("unreadable", why))?;
    let ban = engine.access.blocklist().against_address(peer);
    ban.map_or(Ok(()), |why| Err(refuse("banned", why)))?;
    if cookie == Cookie::Valid {
        return Ok(hello);
    }
    match engine.access.check_password(peer, password.as_deref()) {
        Ok(()) => Ok(hello),
        Err(_) if cookie == Cookie::Foreign => Err(refuse("password", FOREIGN.into())),
        Err(error) => Err(Greeting::Locked(error.reason().into())),
    }
}
