//! A pattern that was saved as a web page, with its server gone.

use lifeboard_tests::TestServer;
use serde_json::json;

use crate::{Browser, DEAD};

#[test]
#[ignore = "needs a browser"]
fn an_exported_page_plays_steps_and_zooms_from_a_file() {
    let mut server = TestServer::start(&["--edges", "none"]);
    let mut ada = server.join();
    let text = "#N Gun </script><b>\n#O Bill Gosper\nx = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
                2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
    ada.ok(json!({"type": "load", "pattern": text}));
    ada.ok(json!({"type": "label", "x": 120, "y": 120, "text": "<!-- {{pattern}} </script>"}));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("gun.html");
    std::fs::write(&file, server.get("/boards/main/page.html").body).unwrap();
    let populations = Vec::from_iter((0..5).map(|_| {
        ada.step(1);
        ada.replica.board().population()
    }));
    server.kill();

    let mut browser = Browser::phone(&format!("file://{}", file.display()));
    browser.wait_for("#counts", "Generation 0 · 36 cells");
    assert_eq!(browser.text("#title"), "Gun </script><b>");
    assert!(browser.text("#credit").contains("Bill Gosper"));
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    for (index, population) in populations.into_iter().enumerate() {
        browser.click("#step");
        browser.wait_for("#counts", &format!("Generation {} · {population} cells", index + 1));
    }

    let lit = format!(
        "board.getContext('2d').getImageData(0, 0, board.width, board.height).data.filter((value, at) => at % 4 === 2 && value > {} + 128).length",
        DEAD[2]
    );
    let before = browser.evaluate(&lit).as_u64().unwrap();
    assert!(before > 0);
    (0..2).for_each(|_| browser.click("#zoom-out"));
    browser.wait_until(&format!("{lit} < {before} * 0.7"));
    browser.click("#run");
    browser.wait_until("parseInt(counts.innerText.split(' ')[1]) > 12");
    browser.click("#restart");
    browser.wait_for("#counts", "Generation 0 · 36 cells");
}

#[test]
fn a_rule_that_the_page_cannot_run_is_declined() {
    let server = TestServer::start(&[]);
    for (name, settings, cause) in [
        ("table", json!({"rule": "Langtons-Loops"}), "the rule Langtons-Loops"),
        ("larger", json!({"rule": "R5,C0,M1,S34..58,B34..45,NM"}), "the rule R5"),
        ("klein", json!({"edges": "klein"}), "edges"),
    ] {
        server.create(name, settings);
        let reply = server.get(&format!("/boards/{name}/page.html"));
        assert!(reply.status == 400 && reply.text().contains(cause), "{name}: {}", reply.text());
    }
}
