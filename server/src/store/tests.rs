use super::folder::Folder;
use super::interface::Store;
use crate::format::{Batch, FORMAT, StoredRows, Table};

fn contents(rows: &StoredRows) -> Vec<(Table, u64, &[u8])> {
    Table::ALL
        .into_iter()
        .flat_map(|table| rows.of(table).map(move |(id, body)| (table, id, &body[..])))
        .collect()
}

/// What any store must do.
fn holds_what_batches_come_to(store: &dyn Store) {
    let mut rng = lifeboard_engine::Rng::new(1);
    let mut expected = StoredRows::new(FORMAT);
    store.create("garden", &Batch::default()).unwrap();
    let mut board = store.open("garden").unwrap();
    for round in 0..30 {
        let mut batch = Batch::default();
        for _ in 0..4 {
            let (table, id, mut change) = (Table::ALL[rng.below(2) as usize], rng.below(6), Batch::default());
            match [0, 9, 1 << 20, (1 << 20) + 1, 5 << 19].get(rng.below(7) as usize) {
                Some(length) => change.put(table, id, vec![round; *length].into()),
                None => change.delete_all(table, id..=id + rng.below(3)),
            }
            expected.apply(&change);
            batch.merge(change);
        }
        board.write(&batch).unwrap();
        let found = store.open("garden").unwrap().read(&Table::ALL).unwrap();
        assert!(found.format == FORMAT && contents(&found) == contents(&expected), "round {round}");
    }
    drop(board);
    assert!(
        store.board_names().unwrap() == ["garden"] && store.bytes_of("garden") >= expected.bytes() as u64
    );
    store.rename("garden", "garden.1").unwrap();
    assert!(store.board_names().unwrap() == ["garden.1"]);
    assert!(contents(&store.open("garden.1").unwrap().read(&Table::ALL).unwrap()) == contents(&expected));
    store.delete("garden.1").unwrap();
    assert!(store.board_names().unwrap().is_empty() && store.bytes_of("garden") == 0);
}

#[test]
fn a_folder_holds_what_batches_come_to() {
    let folder = tempfile::tempdir().unwrap();
    holds_what_batches_come_to(&Folder::lock(folder.path()).unwrap());
}

#[cfg(feature = "cluster")]
#[test]
#[ignore = "needs PostgreSQL: TEST_DATABASE is the URL of an empty database"]
fn postgres_holds_what_batches_come_to() {
    use super::postgres::{Connector, Pool, Postgres, migrate};

    let (runtime, url) = (tokio::runtime::Runtime::new().unwrap(), std::env::var("TEST_DATABASE").unwrap());
    let pool = Pool::new(Connector::new(&url, "lifeboard tests").unwrap(), runtime.handle().clone());
    pool.run(migrate).unwrap();
    holds_what_batches_come_to(&Postgres::new(pool.into()));
}
