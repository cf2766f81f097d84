//! Signing in, on a sealed connection where the server asks for one.

use arcade_protocol::codec::{self, DecodeError};
use arcade_protocol::{
    Call, Challenge, ClientMessage, KeyExchange, KeyShare, Seal, Secret, ServerMessage,
};

use super::{Credentials, Purpose, Session};

pub(super) enum Sealing {
    Plain,
    Asked { exchange: KeyExchange, welcome: Challenge, dialled: String },
    Sealed(Seal),
}

impl Sealing {
    pub(super) fn wrap(&mut self, message: ClientMessage) -> ClientMessage {
        let Self::Sealed(seal) = self else { return message };
        ClientMessage::Sealed(seal.outgoing.encrypt(&codec::encode(&message)))
    }

    pub(super) fn open(&mut self, message: ServerMessage) -> Result<ServerMessage, DecodeError> {
        match (self, message) {
            (Self::Sealed(seal), ServerMessage::Sealed(bytes)) => {
                codec::decode_server(&seal.incoming.decrypt(&bytes)?)
            }
            (Self::Sealed(_), _) => Err(DecodeError::new("it is not sealed")),
            (_, message) => Ok(message),
        }
    }
}

impl Session {
    pub(super) fn begin_sign_in(&mut self, welcome: Challenge, dialled: String) {
        if !welcome.is_marked() || self.credentials.identity.is_none() {
            return self.sign_in(welcome, &dialled);
        }
        let exchange = KeyExchange::new(Secret::random());
        self.call(Call::Seal(exchange.share), Purpose::SignIn);
        self.sealing = Sealing::Asked { exchange, welcome, dialled };
    }

    pub(super) fn sign_in_sealed(&mut self, server: KeyShare) {
        if let Sealing::Asked { exchange, welcome, dialled } = &self.sealing {
            let (seal, dialled) = (exchange.finish_as_client(*welcome, server), dialled.clone());
            let challenge = seal.challenge;
            self.sealing = Sealing::Sealed(seal);
            self.sign_in(challenge, &dialled);
        }
    }

    fn sign_in(&mut self, challenge: Challenge, dialled: &str) {
        let Credentials { identity, nickname, bot } = self.credentials.clone();
        self.is_sign_in_stale = false;
        let proof = identity.map(|identity| identity.prove(&challenge, dialled));
        self.call(Call::SignIn { proof, nickname, bot }, Purpose::SignIn);
    }
}
