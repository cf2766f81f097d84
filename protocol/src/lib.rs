//! Arcade's messages, their encodings and the replay file.
