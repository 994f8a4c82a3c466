//! How other runs of the program find a server and stop it, in the same way on every system.
//!
//! A server holds a lock on `running/PORT.lock`, which the system releases however the server ends.
//! It describes itself in `running/PORT.json`, and stops when that is removed. So nothing is ever
//! killed by name, and no request can stop it.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::folder::{self, Access, DataFolder};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const MAX_POLLS: usize = 300;

#[derive(Serialize, Deserialize)]
pub struct Serving {
    pub version: String,
    pub thumbprint: String,
}

pub struct Presence {
    description: PathBuf,
    _lock: File,
}

fn lock_path(folder: &DataFolder, port: u16) -> PathBuf {
    folder.running().join(format!("{port}.lock"))
}

fn description_path(folder: &DataFolder, port: u16) -> PathBuf {
    folder.running().join(format!("{port}.json"))
}

impl Presence {
    pub fn announce(folder: &DataFolder, port: u16, serving: &Serving) -> Result<Self> {
        let lock = lock_path(folder, port);
        let description = description_path(folder, port);
        folder::write(&description, &serde_json::to_vec(serving)?, Access::Public)?;
        let lock =
            File::create(&lock).with_context(|| format!("cannot write {}", lock.display()))?;
        lock.lock()?;
        Ok(Self { description, _lock: lock })
    }

    pub fn is_dismissed(&self) -> bool {
        self.description.try_exists().is_ok_and(|exists| !exists)
    }
}

pub fn is_serving(folder: &DataFolder, port: u16) -> bool {
    File::open(lock_path(folder, port))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub fn find(folder: &DataFolder, port: u16) -> Result<Option<Serving>> {
    let description = description_path(folder, port);
    if is_serving(folder, port) { folder::read_json(&description) } else { Ok(None) }
}

pub fn await_start(folder: &DataFolder, port: u16) -> Result<()> {
    ensure!(
        eventually(|| is_serving(folder, port)),
        "it did not start. Run `deskhand serve` to see why"
    );
    Ok(())
}

pub fn stop_all(folder: &DataFolder) -> Result<()> {
    for port in
        folder::stems(&folder.running(), ".lock")?.iter().filter_map(|port| port.parse().ok())
    {
        let lock = lock_path(folder, port);
        let description = description_path(folder, port);
        folder::remove(&description)?;
        ensure!(
            eventually(|| !is_serving(folder, port)),
            "the deskhand on port {port} does not stop. End it by hand"
        );
        // Windows keeps a program's file locked until its process is quite gone.
        sleep(3 * POLL_INTERVAL);
        folder::remove(&lock)?;
    }
    Ok(())
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    for _ in 0..MAX_POLLS {
        if holds() {
            return true;
        }
        sleep(POLL_INTERVAL);
    }
    holds()
}
