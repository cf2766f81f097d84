//! Sealing a connection: its two ends agree on keys, and encrypt all that follows.
//!
//! The player then signs a challenge that comes from those keys. A host in the middle either has
//! keys of its own, and gets a proof that is good nowhere else, or has none, and can only carry bytes.

use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{ChaCha20Poly1305, Nonce};
use serde::{Deserialize, Serialize};
use x25519_dalek::StaticSecret;

use crate::codec::DecodeError;
use crate::{Challenge, Secret};

/// Starts a challenge that must not be signed as it is. A proof covers it, so a host that passes
/// the challenge on cannot take it off, and pose as a server that knows no seal.
const MARK: &[u8; 8] = b"seal me!";

impl Challenge {
    /// This challenge, marked as one of a server that wants a seal before a sign-in.
    pub fn marked(mut self) -> Self {
        self.0[..MARK.len()].copy_from_slice(MARK);
        self
    }

    /// See [`Self::marked`].
    pub fn is_marked(&self) -> bool {
        self.0.starts_with(MARK)
    }
}

/// One end's X25519 public key, for one connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyShare(pub [u8; 32]);

/// One end's half of the agreement.
pub struct KeyExchange {
    secret: StaticSecret,
    /// What is sent to the other end.
    pub share: KeyShare,
}

/// What one end has once they have agreed.
pub struct Seal {
    /// What the player signs, in place of the welcome's.
    pub challenge: Challenge,
    /// Encrypts what this end sends.
    pub outgoing: Cipher,
    /// Decrypts what the other end sends.
    pub incoming: Cipher,
}

/// One direction of a sealed connection. Its messages open only in their order, and only once.
pub struct Cipher {
    key: ChaCha20Poly1305,
    count: u64,
}

impl KeyExchange {
    /// A key pair from `secret`, which must be used for one connection only.
    pub fn new(secret: Secret) -> Self {
        let secret = StaticSecret::from(secret.0);
        Self { share: KeyShare(x25519_dalek::PublicKey::from(&secret).to_bytes()), secret }
    }

    /// The client's seal, given the welcome's challenge and the server's answer.
    pub fn finish_as_client(&self, welcome: Challenge, server: KeyShare) -> Seal {
        let (challenge, outgoing, incoming) = self.agree(welcome, server, [self.share, server]);
        Seal { challenge, outgoing, incoming }
    }

    /// The server's seal, given the welcome's challenge and the client's call.
    pub fn finish_as_server(&self, welcome: Challenge, client: KeyShare) -> Seal {
        let (challenge, incoming, outgoing) = self.agree(welcome, client, [client, self.share]);
        Seal { challenge, outgoing, incoming }
    }

    /// The challenge, the client's cipher and the server's.
    fn agree(
        &self,
        welcome: Challenge,
        other: KeyShare,
        [client, server]: [KeyShare; 2],
    ) -> (Challenge, Cipher, Cipher) {
        let shared = self.secret.diffie_hellman(&other.0.into()).to_bytes();
        let material = [shared, welcome.0, client.0, server.0];
        let derive = |context| blake3::derive_key(context, material.as_flattened());
        let cipher =
            |context| Cipher { key: ChaCha20Poly1305::new(&derive(context).into()), count: 0 };
        // Marked too, or a host could seal a connection of its own, and hand this on as a plain challenge.
        let challenge = Challenge(derive("Arcade seal 1 challenge")).marked();
        (challenge, cipher("Arcade seal 1 client"), cipher("Arcade seal 1 server"))
    }
}

impl Cipher {
    /// Seals the next message.
    pub fn encrypt(&mut self, message: &[u8]) -> Vec<u8> {
        let nonce = self.next_nonce();
        self.key.encrypt(&nonce, message).expect("no message is near 256 GiB")
    }

    /// Opens the next message, unless it was altered or is out of order.
    pub fn decrypt(&mut self, sealed: &[u8]) -> Result<Vec<u8>, DecodeError> {
        let nonce = self.next_nonce();
        self.key.decrypt(&nonce, sealed).map_err(|_| DecodeError::new("its seal is broken"))
    }

    /// Whether a message has gone through it.
    pub fn is_used(&self) -> bool {
        self.count > 0
    }

    fn next_nonce(&mut self) -> Nonce {
        let mut nonce = Nonce::default();
        nonce[..8].copy_from_slice(&self.count.to_le_bytes());
        self.count += 1;
        nonce
    }
}
