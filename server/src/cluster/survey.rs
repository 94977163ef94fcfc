//! What the database says of all the servers and boards, at one time.

use std::collections::BTreeMap;
use std::time::Instant;

use lifeboard_protocol::event::Stepping;
use serde::{Deserialize, Serialize};
use tokio_postgres::Row;

use crate::store::StoreError;
use crate::store::postgres::Pool;

/// What a server tells the others with each heartbeat.
#[derive(Clone, Default)]
pub(super) struct Report {
    /// In sixteenths of a core.
    pub load: i32,
    /// Of the boards that it owns.
    pub boards: BTreeMap<i64, Attendance>,
}

/// What the list of boards shows and storage does not hold.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Attendance {
    pub players: u32,
    pub stepping: Option<Stepping>,
}

pub(super) struct SeenServer {
    pub address: String,
    /// `None` if it can take no board.
    pub weight: Option<i64>,
    pub boards: BTreeMap<i64, Attendance>,
}

pub(super) struct SeenBoard {
    pub name: String,
    /// The term of a server that is among those surveyed.
    pub owner: Option<i64>,
    pub commits: Commits,
    pub bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Commits {
    pub all: i64,
    pub of_roster: i64,
}

pub(super) struct Survey {
    /// It holds all that was committed by then.
    pub begun_at: Instant,
    /// By term.
    pub servers: BTreeMap<i64, SeenServer>,
    pub boards: BTreeMap<i64, SeenBoard>,
}

const END_TERMS: &str = "SELECT lifeboard.end_terms(NULL)";
const SERVERS: &str =
    "SELECT id, address, weight, report FROM lifeboard.servers LEFT JOIN lifeboard.loads USING (id)";
/// A deleted board's name has a dot in it.
const BOARDS: &str =
    "SELECT id, name, owner, commits, roster_commits, bytes FROM lifeboard.boards WHERE name NOT LIKE '%.%'";

impl Survey {
    pub(super) fn empty() -> Self {
        Self { begun_at: Instant::now(), servers: BTreeMap::new(), boards: BTreeMap::new() }
    }

    /// It first ends the terms that have run out, which frees their boards.
    pub(super) fn take(pool: &Pool) -> Result<Self, StoreError> {
        let mut survey = Self::empty();
        let (_, servers, boards) = pool.run(async |client| {
            let query = |statement| client.query_typed(statement, &[]);
            Ok(tokio::try_join!(biased; query(END_TERMS), query(SERVERS), query(BOARDS))?)
        })?;
        for row in servers {
            let boards = serde_json::from_str(row.try_get(3)?).unwrap_or_default();
            survey.servers.insert(
                row.try_get(0)?,
                SeenServer { address: row.try_get(1)?, weight: row.try_get(2)?, boards },
            );
        }
        for row in boards {
            survey.boards.insert(row.try_get(0)?, survey.board_in(&row)?);
        }
        Ok(survey)
    }

    fn board_in(&self, row: &Row) -> Result<SeenBoard, StoreError> {
        let owner = row.try_get::<_, Option<i64>>(2)?.filter(|term| self.servers.contains_key(term));
        Ok(SeenBoard {
            name: row.try_get(1)?,
            owner,
            commits: Commits { all: row.try_get(3)?, of_roster: row.try_get(4)? },
            bytes: row.try_get::<_, i64>(5)?.max(0) as u64,
        })
    }

    /// Whether a term that was in force at that time has ended since.
    pub(super) fn has_ended(&self, term: i64, known_at: Instant) -> bool {
        self.begun_at > known_at && !self.servers.contains_key(&term)
    }

    pub(super) fn attendance_of(&self, board: i64) -> Option<&Attendance> {
        self.servers.get(&self.boards.get(&board)?.owner?)?.boards.get(&board)
    }
}
