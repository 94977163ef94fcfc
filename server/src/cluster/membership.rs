//! This server's place in the service.
//!
//! A term lasts for as long as the server renews it in the database and can use NATS. The leases of all its boards end
//! with it. The server's own clock ends it a little before the database's does, so two never act as one board's owner.
//! A term is one row, so a heartbeat costs the same for any number of boards.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use lifeboard_protocol::Refusal;
use parking_lot::Mutex;
use tokio::time::{sleep, timeout_at};
use tokio_postgres::types::Type;

use super::link::bus::Bus;
use super::link::packets::DIALECT;
use super::survey::{Report, Survey};
use super::vigil::{Peer, Vigil};
use crate::driver::Outage;
use crate::store::StoreError;
use crate::store::postgres::{Connection, Lease, Pool};

pub(super) const TERM_TIME: Duration = Duration::from_secs(3);
pub(super) const BEAT_INTERVAL: Duration = Duration::from_millis(500);
/// For two clocks that run at different rates.
const CLOCK_MARGIN: Duration = Duration::from_millis(100);
pub(super) const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// A server that had no memory for a board looks so heavy for so long: too briefly for its other boards to move.
const LOAD_OF_A_FULL_SERVER: i32 = 10_000;
const FULL_TIME: Duration = Duration::from_secs(5);

/// It also gives the other servers, and the start of this one's oldest commit that waits for a standby.
const RENEWAL: &str = "
    WITH others AS (SELECT id, address FROM lifeboard.servers WHERE id <> $1 AND expires > clock_timestamp())
    UPDATE lifeboard.servers SET expires = clock_timestamp() + make_interval(secs => $2), load = $3, report = $4
    WHERE id = $1 AND expires > clock_timestamp()
    RETURNING ARRAY(SELECT id FROM others ORDER BY id), ARRAY(SELECT address FROM others ORDER BY id), (
        SELECT min(query_start)::text FROM pg_stat_activity
        WHERE application_name = current_setting('application_name') AND wait_event = 'SyncRep'
    )";

/// A commit that waits for a standby outlives its connection, and keeps its locks.
const END_OWN_CONNECTIONS: &str = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = current_setting('application_name') AND pid <> pg_backend_pid()";
const OTHERS: &str = "SELECT address FROM lifeboard.servers WHERE expires > clock_timestamp()";

pub(super) struct Term {
    pub id: i64,
    until: Mutex<Instant>,
}

impl Term {
    /// Once false, it stays so.
    pub(super) fn holds(&self) -> bool {
        let until = self.until.lock();
        Instant::now() < *until
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum TermError {
    #[error("{0}")]
    Database(#[from] StoreError),
    #[error("this server's lease ran out before it could be renewed")]
    Lapsed,
    #[error("NATS carries no messages for this server")]
    Nats,
    #[error(
        "NATS carries no messages between this server and the others: see to the routes between its nodes"
    )]
    CutOff,
    #[error("PostgreSQL does not finish its commits, as when a standby in synchronous_standby_names is away")]
    Stuck,
    #[error("another Lifeboard server is using it; for several to share it, each needs --nats")]
    NotAlone,
    #[error("the servers that are using it are of a version that cannot work with this one; stop them first")]
    OtherVersion,
}

impl From<tokio_postgres::Error> for TermError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Database(error.into())
    }
}

/// Who has a board.
pub(super) enum Placement {
    Here(Arc<Term>, Arc<Lease>),
    There {
        term: i64,
        address: String,
    },
    /// Every server is stopping.
    Nowhere,
    Deleted,
}

pub(super) fn refusal_for(outage: Outage) -> Refusal {
    match outage {
        Outage::Database => refusal!(Storage, "the server cannot reach its database"),
        Outage::Nats => refusal!(Busy, "the server cannot reach the other servers"),
    }
}

/// The same JSON, for a database whose encoding may lack the letters of a player's name.
fn in_ascii(json: &str) -> String {
    let escape =
        |unit: u16| if unit < 0x80 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    json.encode_utf16().map(escape).collect()
}

pub(super) struct Membership {
    pub pool: Arc<Pool>,
    /// `None` on a server that runs alone.
    pub bus: Option<Arc<Bus>>,
    /// Names this process.
    pub address: String,
    pub report: Mutex<Report>,
    pub survey: Mutex<Arc<Survey>>,
    standing: Mutex<Result<Arc<Term>, Outage>>,
    is_leaving: AtomicBool,
    /// When it last had no memory to load a board.
    full_at: Mutex<Option<Instant>>,
}

impl Membership {
    pub(super) fn new(pool: Arc<Pool>, bus: Option<Arc<Bus>>, address: String) -> Self {
        let (survey, standing) = (Mutex::new(Arc::new(Survey::empty())), Mutex::new(Err(Outage::Database)));
        Self {
            pool,
            bus,
            address,
            report: Mutex::default(),
            survey,
            standing,
            is_leaving: false.into(),
            full_at: Mutex::default(),
        }
    }

    pub(super) fn term(&self) -> Result<Arc<Term>, Outage> {
        self.standing
            .lock()
            .clone()
            .and_then(|term| if term.holds() { Ok(term) } else { Err(Outage::Database) })
    }

    fn check_bus(&self) -> Result<(), TermError> {
        if self.bus.as_deref().is_none_or(Bus::is_working) { Ok(()) } else { Err(TermError::Nats) }
    }

    /// A server that was cut off stays out until it hears all who have remained.
    async fn check_hears_all(&self, connection: &Connection) -> Result<(), TermError> {
        for row in connection.query_typed(OTHERS, &[]).await? {
            if self.heard_at(row.try_get(0)?).is_none_or(|time| time.elapsed() > TERM_TIME) {
                return Err(TermError::CutOff);
            }
        }
        Ok(())
    }

    fn heard_at(&self, address: &str) -> Option<Instant> {
        self.bus.as_ref()?.heard_at(address)
    }

    /// Gives up any earlier term first, so that others can take its boards even if no new one begins.
    pub(super) async fn begin_term(&self, was_cut_off: bool) -> Result<(Connection, Arc<Term>), TermError> {
        let connection = self.pool.connector.connect().await?;
        let (begun_at, address) = (Instant::now(), (&self.address as _, Type::TEXT));
        let mut has_answered = false;
        let begin = async {
            connection.batch_execute(END_OWN_CONNECTIONS).await?;
            has_answered = true;
            connection.query_typed("SELECT lifeboard.end_terms($1)", std::slice::from_ref(&address)).await?;
            self.check_bus()?;
            if was_cut_off {
                self.check_hears_all(&connection).await?;
            }
            let dialect = self.bus.as_ref().map(|_| DIALECT);
            let values = [address, (&dialect, Type::INT4), (&TERM_TIME.as_secs_f64(), Type::FLOAT8)];
            let row =
                connection.query_typed_one("SELECT * FROM lifeboard.begin_term($1, $2, $3)", &values).await?;
            // A renewal that a crash loses ends the term anyway, with its connection. So none need wait for the disk.
            connection.batch_execute("SET synchronous_commit = off").await?;
            match (row.try_get(0)?, row.try_get(1)?) {
                (Some(id), _) => Ok(id),
                (None, Some(1..)) if dialect.is_some() => Err(TermError::OtherVersion),
                (None, _) => Err(TermError::NotAlone),
            }
        };
        let until = begun_at + TERM_TIME - CLOCK_MARGIN;
        let begun = timeout_at(until.into(), begin).await;
        let id = begun.map_err(|_| if has_answered { TermError::Stuck } else { TermError::Lapsed })??;
        let term = Arc::new(Term { id, until: until.into() });
        self.pool.mend();
        *self.standing.lock() = Ok(Arc::clone(&term));
        Ok((connection, term))
    }

    async fn renew(&self, connection: &Connection, term: &Term, vigil: &mut Vigil) -> Result<(), TermError> {
        if !term.holds() {
            return Err(TermError::Lapsed);
        }
        self.check_bus()?;
        let (Report { load, boards }, seconds) = (self.report.lock().clone(), TERM_TIME.as_secs_f64());
        let is_full = self.full_at.lock().is_some_and(|time| time.elapsed() < FULL_TIME);
        let load = if is_full { load + LOAD_OF_A_FULL_SERVER } else { load };
        let report = in_ascii(&serde_json::to_string(&boards).unwrap_or_default());
        let values = [
            (&term.id as _, Type::INT8),
            (&seconds as _, Type::FLOAT8),
            (&load as _, Type::INT4),
            (&report as _, Type::TEXT),
        ];
        let (sent_at, until) = (Instant::now(), *term.until.lock());
        let renewed = timeout_at(until.into(), connection.query_typed(RENEWAL, &values)).await;
        let row = renewed.map_err(|_| TermError::Lapsed)??.pop().ok_or(TermError::Lapsed)?;
        let (now, terms, addresses): (_, Vec<i64>, Vec<&str>) =
            (Instant::now(), row.try_get(0)?, row.try_get(1)?);
        let peers = terms
            .into_iter()
            .zip(addresses)
            .map(|(term, address)| Peer { term, heard_at: self.heard_at(address) });
        if vigil.is_stuck(now, row.try_get(2)?) {
            return Err(TermError::Stuck);
        } else if vigil.is_cut_off(now, term.id, &Vec::from_iter(peers)) {
            return Err(TermError::CutOff);
        }
        let mut until = term.until.lock();
        if Instant::now() >= *until {
            return Err(TermError::Lapsed);
        }
        *until = sent_at + TERM_TIME - CLOCK_MARGIN;
        Ok(())
    }

    /// Renews the term, and when one ends begins the next, until the server leaves.
    pub(super) async fn keep_up(self: Arc<Self>, (mut connection, mut term): (Connection, Arc<Term>)) {
        let mut vigil = Vigil::default();
        loop {
            sleep(BEAT_INTERVAL).await;
            let Err(mut error) = self.renew(&connection, &term, &mut vigil).await else { continue };
            *term.until.lock() = Instant::now();
            vigil = Vigil::default();
            let (mut logged, was_cut_off) = (String::new(), matches!(error, TermError::CutOff));
            (connection, term) = loop {
                let outage = if matches!(error, TermError::Nats | TermError::CutOff) {
                    Outage::Nats
                } else {
                    Outage::Database
                };
                *self.standing.lock() = Err(outage);
                self.pool.cut(refusal_for(outage).message);
                if self.is_leaving.load(SeqCst) {
                    return;
                }
                if !logged.is_empty() {
                    sleep(BEAT_INTERVAL).await;
                }
                if std::mem::replace(&mut logged, error.to_string()) != logged {
                    tracing::error!("boards are held, and edits refused, until this is put right: {error}");
                }
                match self.begin_term(was_cut_off).await {
                    Ok(next) => break next,
                    Err(next) => error = next,
                }
            };
            tracing::info!("the server can take edits again");
        }
    }

    /// Sends the next boards elsewhere.
    pub(super) fn note_no_room(&self) {
        *self.full_at.lock() = Some(Instant::now());
    }

    /// Blocks. A board with no owner is given one.
    pub(super) fn place(&self, board: i64, term: Arc<Term>) -> Result<Placement, StoreError> {
        let rows = self.pool.query(
            "SELECT * FROM lifeboard.place($1, $2)",
            &[(&board, Type::INT8), (&term.id, Type::INT8)],
        )?;
        let Some(row) = rows.first() else { return Ok(Placement::Deleted) };
        Ok(match row.try_get(0)? {
            None => Placement::Nowhere,
            Some(owner) if owner == term.id => {
                Placement::Here(term, Lease::new(board, Some(owner), row.try_get(2)?))
            }
            Some(owner) => Placement::There { term: owner, address: row.try_get(1)? },
        })
    }

    /// Blocks. If it fails, the board stays this server's, and is loaded again or freed with the term.
    pub(super) fn release(&self, board: i64, term: &Term) {
        let release = "UPDATE lifeboard.boards SET owner = NULL WHERE id = $1 AND owner = $2";
        drop(self.pool.query(release, &[(&board, Type::INT8), (&term.id, Type::INT8)]));
    }

    /// Blocks.
    pub(super) fn begin_leaving(&self) {
        self.is_leaving.store(true, SeqCst);
        let update = "UPDATE lifeboard.servers SET is_leaving = true WHERE address = $1";
        drop(self.pool.query(update, &[(&self.address, Type::TEXT)]));
    }

    /// Blocks. If it fails, the term runs out by itself.
    pub(super) fn resign(&self) {
        drop(
            self.pool
                .query("DELETE FROM lifeboard.servers WHERE address = $1", &[(&self.address, Type::TEXT)]),
        );
        self.pool.cut("the server is stopping".into());
    }
}
