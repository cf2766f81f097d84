//! Arcade's authoritative server.
