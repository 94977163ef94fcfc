//! The bytes of one generation's frame.

use lifeboard_tests::{Client, TestServer};

use crate::colours::{mixed_layers, place_layers};
use crate::engine::{advance, soup};
use crate::server::{assert_same, start_soup};

pub fn packed() {
    let server = TestServer::start(&[]);
    let (mut driver, mut packed) = (server.join(), server.join_at("/ws?encoding=packed"));
    start_soup(&mut driver, 1_024);
    let (mut grid, mut at) = (soup(1_024, "B3/S23"), 0);
    for generation in [10, 100, 1_000, 5_000] {
        let mut bytes = [0; 2];
        // Frames of single generations come first, as they would for anyone watching.
        for count in [generation - at - 3, 1, 1, 1] {
            let before = [driver.bytes_read, packed.bytes_read];
            driver.step(count);
            packed.until(|replica| replica.board().seq() == driver.seq());
            bytes = [driver.bytes_read - before[0], packed.bytes_read - before[1]];
        }
        advance(&mut grid, generation - std::mem::replace(&mut at, generation));
        [&driver, &packed].into_iter().for_each(|client| assert_same(client.replica.board(), &grid));
        println!(
            "generation {generation}: JSON {:.1} kB, packed {:.1} kB",
            bytes[0] as f64 / 1e3,
            bytes[1] as f64 / 1e3
        );
    }
}

/// Prints the mean and the largest frame of generations 10 to 110, which come one by one.
fn compare(what: &str, server: &TestServer, driver: &mut Client, query: &str) {
    driver.step(9);
    let mut clients = ["packed", "predicted"]
        .map(|encoding| (server.join_at(&format!("/ws?encoding={encoding}{query}")), Vec::new()));
    for _ in 0..100 {
        driver.step(1);
        for (client, sizes) in &mut clients {
            let before = client.bytes_read;
            client.until(|replica| replica.board().seq() == driver.seq());
            sizes.push(client.bytes_read - before);
        }
    }
    assert!(clients[0].0.cells() == clients[1].0.cells());
    let [packed, predicted] = clients.map(|(_, sizes)| {
        format!(
            "{} bytes, at most {}",
            sizes.iter().sum::<usize>() / sizes.len(),
            sizes.iter().max().unwrap()
        )
    });
    println!("{what}: predicted {predicted}; packed {packed}");
}

pub fn predicted() {
    for (what, side, has_owners, query) in [
        ("a whole 1024² soup", 1_024, false, ""),
        ("the same with eight owners, mixed", 1_024, true, "&owners=true"),
        ("a 1280x800 view of a 4096² soup", 4_096, false, "&view=1000,1000,1280,800"),
        ("a 640x400 view of the eight owners", 1_024, true, "&owners=true&view=200,200,640,400"),
    ] {
        let server = TestServer::start(&[]);
        let mut driver = server.join_at("/ws?encoding=packed&view=0,0,1,1");
        start_soup(&mut driver, side);
        if has_owners {
            place_layers(&server, &mixed_layers(&soup(side, "B3/S23").cells()));
        }
        compare(what, &server, &mut driver, query);
    }
}
