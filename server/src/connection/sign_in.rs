//! Signing in, and telling a proof that was made for this server from one that was passed on.
//!
//! A proof signs the name that its player dialled. A dishonest host can hand this server's
//! challenge to its own guest, and present the answer here: that proof bears the host's name.
//! On a [sealed](super::seal) connection no proof can be passed on, so any name will do.

use std::net::SocketAddr;

use arcade_protocol::{Proof, Refusal, Response, ServerAddress, printable};
use arcade_rooms::{Account, Owner};

use super::Connection;
use crate::lock;
use crate::store::{KeyRecord, Reader};

/// A host name of 253 bytes, a colon and a port.
const DIALLED_BYTES: usize = 259;

pub(super) fn no_key() -> Refusal {
    Refusal::Invalid("Sign in with a key first.".into())
}

impl Connection {
    pub(super) async fn sign_in(
        &self,
        proof: Option<Proof>,
        nickname: Option<String>,
        bot: bool,
    ) -> Result<Response, Refusal> {
        let proven = match proof {
            Some(proof) => Some(self.verify(proof).await?),
            None => None,
        };
        let device = proven.as_ref().map(|owner| owner.key);
        let reader = self.reader().await;
        let (owner, is_new, warning) = match proven {
            Some(owner) => match self.look_up(&reader, &owner).await {
                Ok(record) => {
                    let key = record.as_ref().and_then(|it| it.paired_with).unwrap_or(owner.key);
                    (Some(Owner { key, ..owner }), record.is_none(), None)
                }
                Err(why) => (None, false, Some(why)),
            },
            None => (None, false, None),
        };
        let key = owner.as_ref().map(|owner| owner.key);
        let name = match nickname {
            Some(typed) => self.check_name(&reader, key, &typed).await,
            None => None,
        };
        // Held until the hub knows the account, so that a new ban finds it in one place or the other.
        let blocklist = self.engine.access.blocklist();
        if let Some(why) = device.and_then(|key| blocklist.against_key(key)) {
            return Err(Refusal::SignIn(why));
        }
        self.engine.log.sign_in(self.peer(), device, name.as_deref(), bot);
        lock(&self.state).owner =
            owner.clone().ok_or_else(|| warning.clone().map_or_else(no_key, Refusal::SignIn));
        warning.into_iter().for_each(|why| self.warn(why));
        let account = Account { owner, name, bot, is_new, ..Account::default() };
        self.engine.with_hub(|hub| hub.sign_in(self.handshake.id, account));
        Ok(Response::SignedIn)
    }

    async fn verify(&self, proof: Proof) -> Result<Owner, Refusal> {
        let sealed = lock(&self.state).sealed.as_ref().map(|sealed| sealed.challenge);
        let challenge = sealed.unwrap_or(self.handshake.challenge);
        let last_erasure = self.engine.access.blocklist().erasures.last();
        let verify = move || {
            // PostgreSQL would refuse a NUL, and with it everybody else's results in that batch.
            let is_name = proof.dialled.len() <= DIALLED_BYTES && !proof.dialled.contains('\0');
            let is_valid = is_name && proof.answers(&challenge);
            is_valid.then_some(Owner { key: proof.key, dialled: proof.dialled, last_erasure })
        };
        let verified = self.engine.workers.signatures.run_blocking(self.peer(), verify).await;
        let Ok(Some(owner)) = verified else {
            return Err(Refusal::SignIn("The signature does not answer the challenge.".into()));
        };
        match &self.engine.config.public_url {
            Some(url) if !is_name_of(url, &owner.dialled) => Err(Refusal::SignIn(format!(
                "This server takes sign-ins under its public address only. Connect to {url}."
            ))),
            _ => Ok(owner),
        }
    }

    /// Tells what the store has about the key, or why it does not count under this name.
    ///
    /// With no public URL the server knows only its own socket's address, and clients also come by
    /// host names and through routers. So with no seal, a key is held to the first name that it used.
    async fn look_up(&self, reader: &Reader, owner: &Owner) -> Result<Option<KeyRecord>, String> {
        let is_own_name = self.engine.config.public_url.is_some()
            || lock(&self.state).sealed.is_some()
            || is_address_of(self.handshake.local, &owner.dialled);
        let record = (reader.key_record(owner.key).await)
            .map_err(|error| format!("You are a guest for now. {}", Refusal::from(error)))?;
        match record.as_ref().and_then(|record| record.first_dialled.as_ref()) {
            _ if record.as_ref().is_some_and(|record| record.is_dropped) => {
                Err("You are a guest here: the server's operator has dropped this device's key."
                    .into())
            }
            Some(first) if !is_own_name && *first != owner.dialled => Err(format!(
                "You are a guest here: this server knows your key under another address than {}. \
                 Use that one or a newer program, or ask the server's host to set --public-url.",
                printable(&owner.dialled)
            )),
            _ => Ok(record),
        }
    }
}

/// Whether a client that dialled `dialled` meant the server at `url`. A loopback name is safe too:
/// no other host can make a client dial it.
fn is_name_of(url: &ServerAddress, dialled: &str) -> bool {
    url.ports().into_iter().any(|port| url.authority(port) == dialled)
        || ServerAddress::parse_whole(dialled).is_ok_and(|address| address.is_loopback())
}

/// Whether `dialled` is the socket `local` itself, or its port on the client's own computer.
fn is_address_of(local: SocketAddr, dialled: &str) -> bool {
    let local = SocketAddr::new(local.ip().to_canonical(), local.port());
    dialled == ServerAddress::from(local).authority(local.port())
        || ServerAddress::parse_whole(dialled)
            .is_ok_and(|address| address.is_loopback() && address.ports() == [local.port()])
}
