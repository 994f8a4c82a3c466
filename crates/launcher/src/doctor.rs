//! `deskhand doctor`: what is in order, and how to mend what is not. It changes nothing.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use crate::bundle::check_office_js;
use crate::folder::DataFolder;
use crate::identity::Identity;
use crate::manifest::{self, Address};
use crate::options::Options;
use crate::presence::{self, Serving};
use crate::server;
use crate::setup::{self, Desktop, Platform, Probe, System};

pub struct Finding {
    pub subject: &'static str,
    pub outcome: Result<String>,
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.outcome {
            Ok(state) => write!(formatter, "ok       {}: {state}", self.subject),
            Err(problem) => write!(formatter, "PROBLEM  {}: {problem:#}", self.subject),
        }
    }
}

struct Doctor<'a> {
    desktop: Option<&'a dyn Desktop>,
    folder: &'a DataFolder,
    options: Options,
    serving: Option<Serving>,
}

/// Checks the installation. `version` is this program's own.
pub fn examine(
    platform: &Platform,
    folder: &DataFolder,
    version: Result<String>,
    system: &mut dyn System,
) -> Result<Vec<Finding>> {
    let options = Options::load(folder)?;
    let doctor = Doctor {
        desktop: platform.desktop(),
        folder,
        serving: presence::find(folder, options.port)?,
        options,
    };
    let mut findings = vec![
        ("Port", doctor.port()),
        ("Certificate", doctor.certificate(system)),
        ("Registration", doctor.registration(system)),
        ("Version", version.and_then(|version| doctor.version(version))),
    ];
    if let Some(copy) = &doctor.options.office_js {
        findings.push((
            "office.js",
            check_office_js(copy).map(|()| format!("served from {}.", copy.display())),
        ));
    }
    Ok(findings.into_iter().map(|(subject, outcome)| Finding { subject, outcome }).collect())
}

impl Doctor<'_> {
    fn restart_advice(&self) -> &'static str {
        if self.desktop.is_some() {
            "Run `deskhand install`."
        } else {
            "Start `deskhand serve` afresh."
        }
    }

    fn port(&self) -> Result<String> {
        let Options { port, forwards, .. } = &self.options;
        if self.serving.is_none() {
            server::listen(*port)?;
            bail!("nothing is serving on port {port}. {}", self.restart_advice());
        }
        let forwards: String =
            forwards.iter().map(|address| format!(" Installed to forward {address}")).collect();
        Ok(format!("Deskhand is serving at {}.{forwards}", Address::local(*port)))
    }

    fn certificate(&self, system: &mut dyn System) -> Result<String> {
        let identity =
            Identity::load(self.folder)?.context("there is none. Run `deskhand install`.")?;
        if let Some(warning) = identity.warning() {
            bail!("it {warning}. Run `deskhand install` to renew it.");
        }
        let thumbprint = identity.thumbprint()?;
        let last_day = identity.last_day()?;
        let is_served =
            self.serving.as_ref().is_none_or(|serving| serving.thumbprint == thumbprint);
        ensure!(is_served, "the server still has an earlier one. {}", self.restart_advice());
        let Some(desktop) = self.desktop else {
            return Ok(format!(
                "valid until {last_day}. Whether your browser trusts it cannot be checked."
            ));
        };
        let is_trusted = desktop
            .is_trusted(&setup::trusted_copy(self.folder, &thumbprint), &thumbprint)
            .ask(system)?;
        ensure!(is_trusted, "it is not trusted. Run `deskhand install`, and accept the prompt.");
        Ok(format!("trusted, and valid until {last_day}."))
    }

    fn registration(&self, system: &mut dyn System) -> Result<String> {
        let manifest = manifest::render(&Address::local(self.options.port), self.options.is_plain);
        let Some(desktop) = self.desktop else {
            let path = self.folder.manifest();
            let is_current = Probe::Holds(path.clone(), manifest).ask(system)?;
            ensure!(
                is_current,
                "the manifest is missing or out of date. Run `deskhand install`, and upload it \
                 again."
            );
            return Ok(format!(
                "this system has no desktop Office. Upload {} in Office on the web.",
                path.display()
            ));
        };
        for probe in desktop.is_registered(self.folder, &manifest) {
            ensure!(
                probe.ask(system)?,
                "Office lacks the current manifest. Run `deskhand install`, and restart Office."
            );
        }
        let starts = desktop.starts_at_login(self.folder).ask(system)?
            && desktop.program(self.folder).is_file();
        ensure!(starts, "Deskhand does not start at login. Run `deskhand install`.");
        Ok("Office has the manifest, and Deskhand starts at login.".to_owned())
    }

    fn version(&self, own: String) -> Result<String> {
        match self.serving.as_ref().filter(|serving| serving.version != own) {
            Some(other) => {
                bail!(
                    "this program is {own}, but {} is serving. {}",
                    other.version,
                    self.restart_advice()
                )
            }
            None => Ok(own),
        }
    }
}
