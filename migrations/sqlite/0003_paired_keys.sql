-- A key that was paired with a player signs in as that player, and owns nothing itself. The player
-- that it names is never paired in turn.
ALTER TABLE players ADD COLUMN paired_with INTEGER REFERENCES players;
CREATE INDEX players_by_pairing ON players (paired_with) WHERE paired_with IS NOT NULL;
CREATE INDEX nicknames_by_player ON nicknames (player_id);

-- Each player's last one-time code for pairing.
CREATE TABLE pairing_codes (
    player_id INTEGER PRIMARY KEY REFERENCES players,
    code      TEXT NOT NULL UNIQUE,
    expires   INTEGER NOT NULL,
    used      INTEGER NOT NULL
) STRICT;
