//! The command line.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use deskhand_launcher::bundle::Bundle;
use deskhand_launcher::folder::DataFolder;
use deskhand_launcher::options::{Changes, Options};
use deskhand_launcher::server::Server;
use deskhand_launcher::setup::{self, Platform, ThisComputer};
use deskhand_launcher::{doctor, manifest, site};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

/// Serves Deskhand's pane on this computer, and installs it into Word, Excel and PowerPoint.
#[derive(Parser)]
#[command(name = "deskhand", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Where the certificate, the manifest and the remembered options are kept
    #[arg(long, value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Trust a certificate, register the add-in, and serve it now and at login. Options are
    /// remembered
    Install {
        #[command(flatten)]
        changes: Changes,
        /// Print the steps, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Reverse all that `install` did
    Uninstall {
        /// Print the steps, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Serve the pane over HTTPS, to this computer only. Options default to those that `install`
    /// remembered
    Serve(Changes),
    /// Check the port, the certificate, the registration and the version
    Doctor,
    /// Write the static files and a manifest, for any HTTPS host
    Site {
        /// Where the files will be served, such as https://tools.example.com/deskhand/
        #[arg(long, value_parser = manifest::Address::parse)]
        url: manifest::Address,
        /// A folder that is new, empty or holds an earlier site
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Include your own copy of office.js, to be loaded in place of Microsoft's hosted one
        #[arg(long, value_name = "DIR")]
        office_js: Option<PathBuf>,
    },
}

fn run(Arguments { command, data_dir }: Arguments) -> Result<()> {
    let folder = || DataFolder::new(data_dir.as_deref());
    let bundle = || Bundle::new(FILES);
    match command {
        Command::Install { changes, dry_run } => {
            // A build without a pane must not be installed.
            bundle()?;
            let folder = folder()?;
            let program = std::env::current_exe()
                .and_then(std::fs::read)
                .context("cannot read this program's file")?;
            let options = Options::load(&folder)?.with(changes)?;
            setup::install(&Platform::current()?, &folder, &options, program)?.present(dry_run)
        }
        Command::Uninstall { dry_run } => {
            setup::uninstall(&Platform::current()?, &folder()?)?.present(dry_run)
        }
        Command::Serve(changes) => {
            let bundle = bundle()?;
            let folder = folder()?;
            let server = Server::open(bundle, &folder, Options::load(&folder)?.with(changes)?)?;
            println!("{}", server.address());
            server.run()?;
            eprintln!("Stopped by `deskhand install` or `deskhand uninstall`.");
            Ok(())
        }
        Command::Doctor => {
            let version = bundle().map(|bundle| bundle.version());
            let findings =
                doctor::examine(&Platform::current()?, &folder()?, version, &mut ThisComputer)?;
            for finding in &findings {
                println!("{finding}");
            }
            ensure!(
                findings.iter().all(|finding| finding.outcome.is_ok()),
                "not everything is in order"
            );
            Ok(())
        }
        Command::Site { url, out, office_js } => {
            site::write(bundle()?, &url, &out, office_js.as_deref())?;
            println!("Serve {} at {url}, and give Office its manifest.xml.", out.display());
            Ok(())
        }
    }
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
