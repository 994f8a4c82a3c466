//! `install` and `uninstall`, as plans. A plan is data, so that any system's can be checked on any
//! other.

mod mac;
mod plan;
mod platform;
mod system;
mod windows;

use anyhow::{Result, ensure};

pub use self::plan::{Plan, Step};
pub use self::platform::{Desktop, Platform};
pub use self::system::{Line, Probe, System, ThisComputer};
use crate::bundle::check_office_js;
use crate::folder::{self, Access, DataFolder};
use crate::identity::Identity;
use crate::manifest::{self, Address};
use crate::options::Options;
use crate::{presence, server};

/// Plans an installation. The system's prompt comes first, so that declining it leaves a working
/// installation as it was. The old certificate is removed last.
pub fn install(
    platform: &Platform,
    folder: &DataFolder,
    options: &Options,
    program: Vec<u8>,
) -> Result<Plan> {
    ensure!(options.port != 0, "Office needs a port that stays the same, so it cannot be 0");
    if let Some(office_js) = &options.office_js {
        check_office_js(office_js)?;
    }
    let identity = match Identity::load(folder) {
        Ok(Some(identity)) if identity.warning().is_none() => identity,
        _ => Identity::generate()?,
    };
    let address = Address::local(options.port);
    let thumbprint = identity.thumbprint()?;
    let manifest = manifest::render(&address, options.is_plain);
    let files = [
        Step::Write(folder.identity(), serde_json::to_vec(&identity)?, Access::Private),
        Step::text(folder.certificate(), &identity.certificate),
        Step::text(folder.options(), &serde_json::to_string_pretty(options)?),
        Step::text(folder.manifest(), &manifest),
    ];
    let Some(desktop) = platform.desktop() else {
        return Ok(Plan {
            command: "install",
            steps: files.into(),
            closing: manual_instructions(folder),
        });
    };
    if !presence::is_serving(folder, options.port) {
        server::listen(options.port)?;
    }

    let copy = trusted_copy(folder, &thumbprint);
    let mut steps = vec![Step::text(copy.clone(), &identity.certificate)];
    steps.push(Step::Unless(desktop.is_trusted(&copy, &thumbprint), desktop.trust(&copy)));
    steps.push(Step::Stop(folder.clone()));
    steps.extend(files);
    // The server runs from a copy, so that the original can be moved, deleted or upgraded
    // meanwhile.
    steps.push(Step::Write(desktop.program(folder), desktop.background(program)?, Access::Program));
    steps.extend(desktop.register(folder, &manifest));
    steps.extend(desktop.start(folder)?);
    steps.push(Step::Await(folder.clone(), options.port));
    steps.extend(distrust(desktop, folder, Some(&thumbprint))?);
    let closing = format!(
        "Deskhand is served at {address}. Restart Word, Excel or PowerPoint. {}",
        desktop.where_to_look()
    );
    Ok(Plan { command: "install", steps, closing })
}

/// Only files of ours are removed: the data folder may be one that the user keeps other things in.
pub fn uninstall(platform: &Platform, folder: &DataFolder) -> Result<Plan> {
    let mut steps = vec![Step::Stop(folder.clone())];
    if let Some(desktop) = platform.desktop() {
        steps.extend(desktop.unregister());
        steps.push(Step::Remove(desktop.program(folder)));
    }
    // The key goes before the prompt, so that a certificate that stays trusted is of no use to
    // anyone.
    steps.extend(
        [folder.identity(), folder.certificate(), folder.options(), folder.manifest()]
            .map(Step::Remove),
    );
    if let Some(desktop) = platform.desktop() {
        steps.extend(distrust(desktop, folder, None)?);
    }
    steps.extend(
        [folder.trusted(), folder.running(), folder.path().to_owned()].map(Step::RemoveIfEmpty),
    );
    let closing = "Deskhand is uninstalled. Saved keys and chats are in the browser storage of \
                   Office, and stay there.";
    Ok(Plan { command: "uninstall", steps, closing: closing.to_owned() })
}

pub fn trusted_copy(folder: &DataFolder, thumbprint: &str) -> std::path::PathBuf {
    folder.trusted().join(format!("{thumbprint}.crt"))
}

fn distrust(desktop: &dyn Desktop, folder: &DataFolder, except: Option<&str>) -> Result<Vec<Step>> {
    let is_thumbprint =
        |name: &str| name.len() == 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let names = folder::stems(&folder.trusted(), ".crt")?;
    let old = names.iter().filter(|name| is_thumbprint(name) && Some(name.as_str()) != except);
    Ok(old
        .flat_map(|old| [desktop.distrust(old), Step::Remove(trusted_copy(folder, old))])
        .collect())
}

fn manual_instructions(folder: &DataFolder) -> String {
    format!(
        "This system has no desktop Office. `install` makes the certificate and the manifest and \
         remembers the options, but it cannot trust the certificate, register the add-in or start \
         at login. For Office on the web:\n1. Trust {} in your browser.\n2. Run `deskhand serve`, \
         or restart it if it is running.\n3. In a document, choose Home, Add-ins, More Settings, \
         Upload My Add-in, and pick {}.",
        folder.certificate().display(),
        folder.manifest().display()
    )
}
