//! The session, the three hosts and the workbench in one native program, so that tools can be
//! tested without a browser. It is never shipped.
//!
//! It takes the workbench's options, serves the workbench as usual, and prints its address. After
//! that it plays the pane: each line of JSON on its input is a [`protocol::Command`], which
//! `tests/support/desks/headless.js` sends.

mod desk;
mod hosts;
mod http;
mod pane;
mod ports;
mod protocol;
mod transport;
mod view;

use std::process::exit;
use std::rc::Rc;
use std::{panic, thread};

use anyhow::Result;
use clap::Parser;
use tokio::sync::mpsc;
use tokio::task::{LocalSet, spawn_local};
use workbench::command::Options;

use self::desk::{Desk, Document};
use self::protocol::Request;

fn main() -> Result<()> {
    let options = Options::parse();
    let document = Document {
        file_name: options.file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        profile: options.profile,
    };
    exit_when_the_pane_panics();
    thread::spawn(move || {
        if let Err(error) = workbench::command::run(options) {
            eprintln!("workbench: {error:#}");
        }
        exit(1);
    });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    LocalSet::new().block_on(&runtime, serve(Rc::new(Desk::new(document))))
}

/// A panic kills the real pane, whereas tokio would end only the task that it happened in.
fn exit_when_the_pane_panics() {
    let report = panic::take_hook();
    let pane_thread = thread::current().id();
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        if thread::current().id() == pane_thread {
            exit(101);
        }
    }));
}

/// Answers commands until the input ends. They run side by side, as one may wait for another.
async fn serve(desk: Rc<Desk>) -> Result<()> {
    let (sender, mut lines) = mpsc::unbounded_channel();
    thread::spawn(move || {
        for line in std::io::stdin().lines().map_while(Result::ok) {
            _ = sender.send(line);
        }
    });
    while let Some(line) = lines.recv().await {
        let Request { id, command } = serde_json::from_value(line.parse()?)?;
        let desk = desk.clone();
        spawn_local(async move { protocol::reply(id, desk.run(command).await) });
    }
    Ok(())
}
