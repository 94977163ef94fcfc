//! The schema's version, and the way from each to the next.

use tokio_postgres::Client;
use tokio_postgres::types::Type;

use crate::store::error::StoreError;

/// Add to the end, and never change one that was released.
const MIGRATIONS: [&str; 2] = [include_str!("schema-1.sql"), include_str!("schema-2.sql")];

/// Servers that start together take turns. The lock's number is "Life".
const BEGIN: &str = "
    BEGIN;
    SET LOCAL idle_in_transaction_session_timeout = '10s';
    SELECT pg_advisory_xact_lock(1281975909);
    DO $$ BEGIN
        IF to_regnamespace('lifeboard') IS NULL THEN
            CREATE SCHEMA lifeboard;
        END IF;
        IF to_regclass('lifeboard.version') IS NULL THEN
            CREATE TABLE lifeboard.version AS SELECT 0 AS number;
        END IF;
    END $$";

/// It fails if the schema is newer than this program.
pub(crate) async fn needed_migrations(client: &Client) -> Result<&'static [&'static str], StoreError> {
    let found: i32 = client.query_one("SELECT number FROM lifeboard.version", &[]).await?.try_get(0)?;
    MIGRATIONS.get(found.max(0) as usize..).ok_or_else(|| {
        StoreError::Unavailable(format!(
            "it was set up by a newer Lifeboard (schema {found}; this one knows up to {}), so it was left alone",
            MIGRATIONS.len()
        ))
    })
}

/// Makes or upgrades the schema, all at once or not at all. After an error, close the connection.
pub(crate) async fn migrate(client: &Client) -> Result<(), StoreError> {
    client.batch_execute(BEGIN).await?;
    let needed = needed_migrations(client).await?;
    for migration in needed {
        client.batch_execute(migration).await?;
        client.batch_execute("UPDATE lifeboard.version SET number = number + 1").await?;
    }
    Ok(client.batch_execute("COMMIT").await?)
}

/// The stored admin token. If there is none, it becomes `new`.
pub(crate) async fn admin_token(client: &Client, new: Option<&str>) -> Result<Option<String>, StoreError> {
    let update = "UPDATE lifeboard.service SET admin_token = coalesce(admin_token, $1) RETURNING admin_token";
    Ok(client.query_typed_one(update, &[(&new, Type::TEXT)]).await?.try_get(0)?)
}
