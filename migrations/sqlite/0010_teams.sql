-- A ranked run of a team is never pruned, so its seats go on naming the team in its tables.
ALTER TABLE matches ADD COLUMN is_kept INTEGER NOT NULL DEFAULT FALSE;
CREATE INDEX matches_to_prune ON matches (id) WHERE NOT is_kept;

-- The people who have had a ranked run together.
CREATE TABLE teams (
    id      INTEGER PRIMARY KEY,
    members BLOB UNIQUE -- a hash of who they are, or NULL once one of them is erased
) STRICT;

-- The result of each match of a co-op game.
CREATE TABLE team_runs (
    match_id   INTEGER PRIMARY KEY REFERENCES matches,
    board      TEXT, -- these two are NULL unless it is ranked
    team_id    INTEGER REFERENCES teams,
    is_removed INTEGER NOT NULL DEFAULT FALSE, -- by the operator
    merit      INTEGER NOT NULL,
    score      INTEGER NOT NULL,
    time_ms    INTEGER NOT NULL,
    extras     TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_team ON team_runs (team_id);

-- As `bests`, with a row for each team that has no banned member.
CREATE TABLE team_bests (
    board     TEXT NOT NULL,
    days      INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    team_id   INTEGER NOT NULL REFERENCES teams,
    demerit   INTEGER NOT NULL,
    match_id  INTEGER NOT NULL REFERENCES team_runs,
    PRIMARY KEY (team_id, board, days, first_day)
) STRICT, WITHOUT ROWID;
CREATE INDEX team_bests_in_order ON team_bests (board, days, first_day, demerit, match_id);
CREATE INDEX team_bests_by_match ON team_bests (match_id, board, days, first_day, demerit);
