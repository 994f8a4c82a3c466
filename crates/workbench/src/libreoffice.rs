//! Renders documents with LibreOffice. Each run has a profile of its own, so it never joins one
//! that is open.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};
use serde_json::json;

const PATIENCE: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(50);

pub fn program() -> OsString {
    std::env::var_os("SOFFICE")
        .filter(|program| !program.is_empty())
        .unwrap_or_else(|| "soffice".into())
}

/// `extension` is that of `file`.
pub fn pdf(file: &[u8], extension: &str) -> Result<Vec<u8>> {
    convert(file, extension, "pdf", "pdf")
}

/// The first slide of a presentation.
pub fn slide_png(presentation: &[u8], width: u32, height: u32) -> Result<Vec<u8>> {
    let pixels = |count: u32| json!({"type": "long", "value": count.to_string()});
    let options = json!({"PixelWidth": pixels(width), "PixelHeight": pixels(height)});
    convert(presentation, "pptx", "png", &format!("png:impress_png_Export:{options}"))
}

fn convert(file: &[u8], from: &str, to: &str, filter: &str) -> Result<Vec<u8>> {
    let folder = Scratch::create().context("cannot make a folder for LibreOffice")?;
    let input = folder.path.join(format!("document.{from}"));
    let log = folder.path.join("log");
    std::fs::write(&input, file)?;
    let mut command = Command::new(program());
    command.arg(format!("-env:UserInstallation={}", file_url(&folder.path.join("profile"))));
    command
        .args(["--headless", "--norestore", "--convert-to", filter, "--outdir"])
        .arg(&folder.path)
        .arg(&input);
    let started =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?).spawn();
    finish(started.with_context(|| {
        format!(
            "cannot run LibreOffice as {:?}; install it, or name its program in SOFFICE",
            program()
        )
    })?)?;
    // LibreOffice exits with success even when it could not convert.
    std::fs::read(input.with_extension(to)).with_context(|| {
        format!(
            "LibreOffice made no {to} file ({})",
            std::fs::read_to_string(log).unwrap_or_default().trim()
        )
    })
}

fn finish(mut child: Child) -> Result<()> {
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > PATIENCE {
            child.kill().and_then(|()| child.wait())?;
            bail!("LibreOffice took more than {} seconds", PATIENCE.as_secs());
        }
        std::thread::sleep(POLL);
    }
    Ok(())
}

fn file_url(path: &Path) -> String {
    let path = path.to_string_lossy().replace('\\', "/");
    let spell = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/:.-_".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    format!("file:///{}", path.trim_start_matches('/').bytes().map(spell).collect::<String>())
}

/// A new temporary folder, which is removed with its contents.
struct Scratch {
    path: PathBuf,
}

impl Scratch {
    fn create() -> Result<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let now = SystemTime::now().duration_since(UNIX_EPOCH)?;
        let name = format!("workbench-{}-{count}-{}", std::process::id(), now.subsec_nanos());
        let path = std::path::absolute(std::env::temp_dir().join(name))?;
        std::fs::create_dir(&path)?;
        Ok(Self { path })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        std::fs::remove_dir_all(&self.path).ok();
    }
}
