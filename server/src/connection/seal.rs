//! Sealing a connection, so that a sign-in holds for that connection alone, under any address.

use arcade_protocol::codec::{self, DecodeError};
use arcade_protocol::{
    CallId, Challenge, Cipher, ClientMessage, KeyExchange, KeyShare, Refusal, Response, Seal,
    Secret, ServerAddress,
};

use super::Connection;
use crate::{Config, lock};

/// The connection's part of a seal. The engine has the cipher for what the server says.
pub(super) struct Sealed {
    pub(super) challenge: Challenge,
    incoming: Cipher,
}

/// The challenge asks for a seal, unless the server has a public name that sign-ins can be tied to.
pub(crate) fn new_challenge(config: &Config) -> Challenge {
    let challenge = Challenge(Secret::random().0);
    let needs_seal = config.public_url.as_ref().is_none_or(ServerAddress::is_private);
    if needs_seal { challenge.marked() } else { challenge }
}

impl Connection {
    /// Plain messages may have crossed the server's share, so they pass until the first sealed one.
    pub(crate) fn decode(&self, payload: &[u8]) -> Result<ClientMessage, DecodeError> {
        let encoding = self.encoding;
        match (codec::decode_client_in(encoding, payload)?, &mut lock(&self.state).sealed) {
            (ClientMessage::Sealed(bytes), Some(sealed)) => {
                codec::decode_client_in(encoding, &sealed.incoming.decrypt(&bytes)?)
            }
            (ClientMessage::Sealed(_), None) => {
                Err(DecodeError::new("it is sealed, and the connection is not"))
            }
            (_, Some(sealed)) if sealed.incoming.is_used() => {
                Err(DecodeError::new("it is not sealed, and the connection is"))
            }
            (message, _) => Ok(message),
        }
    }

    pub(super) async fn seal(&self, call: CallId, client: KeyShare) -> Result<(), Refusal> {
        if lock(&self.state).sealed.is_some() {
            return Err(Refusal::Invalid("The connection is sealed already.".into()));
        }
        let welcome = self.handshake.challenge;
        let agree = move || {
            let exchange = KeyExchange::new(Secret::random());
            (exchange.share, exchange.finish_as_server(welcome, client))
        };
        let agreed = self.engine.workers.signatures.run_blocking(self.peer(), agree).await;
        let (share, Seal { challenge, outgoing, incoming }) =
            agreed.map_err(|_| Refusal::ShuttingDown)?;
        lock(&self.state).sealed = Some(Box::new(Sealed { challenge, incoming }));
        self.engine.runtime.seal(self.handshake.id, call, Response::Seal(share), outgoing);
        Ok(())
    }
}
