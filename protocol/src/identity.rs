//! A player's key pair, and the proof with which it signs in.

use std::fmt;

use data_encoding::HEXLOWER_PERMISSIVE;
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::{Challenge, Nickname, Secret};

const KEY_FILE_LABEL: &str = "arcade-key-1";

/// A player's private key.
#[derive(Clone)]
pub struct Identity(SigningKey);

/// A player's public key, by which a server knows them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlayerKey(pub [u8; 32]);

/// A signature of one challenge and of the name that was dialled, so a server learns nothing
/// that it could use elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// Who signed.
    pub key: PlayerKey,
    /// The `host:port` that the client connected to.
    pub dialled: String,
    /// The two halves of an Ed25519 signature.
    pub signature: [[u8; 32]; 2],
}

impl Identity {
    /// The key pair that `secret` determines.
    pub fn new(secret: Secret) -> Self {
        Self(SigningKey::from_bytes(&secret.0))
    }

    /// Reads what [`Self::to_file`] wrote, however it was copied since.
    pub fn from_file(text: &str) -> Result<Self, String> {
        let digits = text.trim_start_matches('\u{feff}').trim().strip_prefix(KEY_FILE_LABEL);
        let bytes = digits.and_then(|it| HEXLOWER_PERMISSIVE.decode(it.trim().as_bytes()).ok());
        let key = bytes.and_then(|bytes| Some(Self::new(Secret(bytes.try_into().ok()?))));
        key.ok_or(format!("it is not \"{KEY_FILE_LABEL}\" followed by 64 hexadecimal digits"))
    }

    /// The private key as one line of text.
    pub fn to_file(&self) -> String {
        format!("{KEY_FILE_LABEL} {}\n", HEXLOWER_PERMISSIVE.encode(self.0.as_bytes()))
    }

    /// The key pair of this player's bot with this `name`. It tells nothing of the player's own.
    pub fn of_bot(&self, name: &Nickname) -> Self {
        let key = blake3::derive_key("Arcade bot key 1", self.0.as_bytes());
        Self::new(Secret(blake3::keyed_hash(&key, name.as_str().to_lowercase().as_bytes()).into()))
    }

    /// The public key.
    pub fn key(&self) -> PlayerKey {
        PlayerKey(self.0.verifying_key().to_bytes())
    }

    /// Answers the challenge of the server that was reached as `dialled`.
    pub fn prove(&self, challenge: &Challenge, dialled: &str) -> Proof {
        let signature = self.0.sign(&signed_text(challenge, dialled));
        let signature = [*signature.r_bytes(), *signature.s_bytes()];
        Proof { key: self.key(), dialled: dialled.to_owned(), signature }
    }
}

impl PlayerKey {
    /// What an operator knows it by.
    pub fn fingerprint(&self) -> String {
        HEXLOWER_PERMISSIVE.encode(&blake3::hash(&self.0).as_bytes()[..6])
    }
}

impl Proof {
    /// Whether the key's owner signed this challenge and this name.
    pub fn answers(&self, challenge: &Challenge) -> bool {
        let signature = Signature::from_components(self.signature[0], self.signature[1]);
        VerifyingKey::from_bytes(&self.key.0).is_ok_and(|key| {
            key.verify_strict(&signed_text(challenge, &self.dialled), &signature).is_ok()
        })
    }
}

fn signed_text(challenge: &Challenge, dialled: &str) -> Vec<u8> {
    [b"arcade sign-in 1\n", challenge.0.as_slice(), dialled.as_bytes()].concat()
}

impl fmt::Debug for PlayerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PlayerKey(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_holds_for_one_challenge_and_one_name() {
        let proof = Identity::new(Secret([1; 32])).prove(&Challenge([2; 32]), "a:1");
        assert!(proof.answers(&Challenge([2; 32])));
        assert!(!proof.answers(&Challenge([3; 32])));
        assert!(!Proof { dialled: "b:1".into(), ..proof }.answers(&Challenge([2; 32])));
    }

    #[test]
    fn a_key_file_survives_a_trip_through_an_editor() {
        let identity = Identity::new(Secret([0xAB; 32]));
        assert_eq!(identity.to_file(), format!("arcade-key-1 {}\n", "ab".repeat(32)));
        let edited = format!("\u{feff}arcade-key-1 {} \r\n", "AB".repeat(32));
        assert_eq!(Identity::from_file(&edited).unwrap().key(), identity.key());
        assert!(Identity::from_file("arcade-key-1 abab").is_err());
    }
}
