//! Limits the share of long lines. rustfmt cannot, as it breaks neither strings nor comments.

use std::cmp::Reverse;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::{bindings, project, shell};

const MAX_COLUMNS: usize = 100;
const MAX_LONG_LINES_PER_THOUSAND: f64 = 15.0;

struct FileCount {
    path: PathBuf,
    long_lines: usize,
}

pub fn check() -> Result<()> {
    let mut lines = 0;
    let mut files = Vec::new();
    for path in project::rust_files()? {
        let text = fs::read_to_string(project::root().join(&path))?;
        if !text.starts_with(bindings::HEADER) {
            lines += text.lines().count();
            let long_lines = text.lines().filter(|line| line.chars().count() > MAX_COLUMNS).count();
            files.push(FileCount { path, long_lines });
        }
    }
    let long_lines: usize = files.iter().map(|file| file.long_lines).sum();
    let per_thousand = 1000.0 * long_lines as f64 / lines as f64;
    let finding = format!(
        "{per_thousand:.1} in 1,000 hand-written lines of Rust pass {MAX_COLUMNS} columns \
         ({long_lines} of {lines})"
    );

    files.sort_by_key(|file| Reverse(file.long_lines));
    let worst: Vec<String> = files
        .iter()
        .take(10)
        .map(|file| format!("{:>5} {}", file.long_lines, file.path.display()))
        .collect();
    ensure!(
        per_thousand <= MAX_LONG_LINES_PER_THOUSAND,
        "{finding}, and the limit is {MAX_LONG_LINES_PER_THOUSAND}. These files have most:\n{}",
        worst.join("\n")
    );
    shell::announce(&finding);
    Ok(())
}
