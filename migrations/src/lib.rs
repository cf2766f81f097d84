//! Arcade's database migrations.
