//! A gardener: whenever the board's run ends, it plants an acorn in the middle.
//!
//! `cargo run -p lifeboard-protocol --example bot -- ws://127.0.0.1:7878/ws`

use std::error::Error;

use lifeboard_protocol::command::Place;
use lifeboard_protocol::{Command, Event, Replica, Request};
use tungstenite::Message;

fn main() -> Result<(), Box<dyn Error>> {
    tend(&std::env::args().nth(1).unwrap_or("ws://127.0.0.1:7878/ws?name=Gardener".into()))
}

/// Runs until the server closes the connection.
pub fn tend(address: &str) -> Result<(), Box<dyn Error>> {
    let (mut socket, _) = tungstenite::connect(address)?;
    let mut replica = Replica::new();
    loop {
        let Message::Text(text) = socket.read()? else { continue };
        match replica.receive_text(&text)? {
            Event::Ended(ended) => {
                let left = replica.board().population();
                println!("{} after {} generations, with {left} cells", ended.outcome, ended.lifespan);
                let acorn = Command::Place(Place::new().name("acorn".into()));
                socket.send(Request::new(acorn).to_json().into())?;
            }
            Event::Error(refusal) => return Err(refusal.into()),
            Event::Closing(_) => return Ok(()),
            _ => {}
        }
    }
}
