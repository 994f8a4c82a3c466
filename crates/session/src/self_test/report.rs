//! What a check found, and its text for a bug report.

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Passed,
    Failed(String),
    Skipped(String),
    Observed { observed: String, assumed: &'static str, by_hand: Option<&'static str> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: &'static str,
    pub finding: Finding,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Lines on Deskhand, Office and the web view.
    pub about: Vec<String>,
    pub cases: Vec<Row>,
    pub probes: Vec<Row>,
    /// How the run ended, and whether the document is blank. Empty until then.
    pub ending: String,
}

impl Finding {
    /// "passed", "failed" or "skipped". A probe that ran has none.
    pub fn verdict(&self) -> Option<&'static str> {
        match self {
            Self::Passed => Some("passed"),
            Self::Failed(_) => Some("failed"),
            Self::Skipped(_) => Some("skipped"),
            Self::Observed { .. } => None,
        }
    }

    /// The lines under its name, with control characters spelt out.
    pub fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        match self {
            Self::Passed => {}
            Self::Failed(why) | Self::Skipped(why) => lines.push(why.clone()),
            Self::Observed { observed, assumed, by_hand } => {
                lines.push(format!("Observed: {observed}"));
                lines.push(format!("Assumed: {assumed}"));
                if let Some(step) = by_hand {
                    lines.push(format!("By hand: {step}"));
                }
            }
        }
        lines.iter().map(|line| line.chars().map(visible).collect()).collect()
    }
}

fn visible(character: char) -> String {
    if character.is_control() {
        character.escape_default().to_string()
    } else {
        character.to_string()
    }
}

impl Report {
    pub fn tally(&self) -> String {
        let count =
            |is: fn(&Finding) -> bool| self.cases.iter().filter(|row| is(&row.finding)).count();
        let passed = count(|finding| matches!(finding, Finding::Passed));
        let failed = count(|finding| matches!(finding, Finding::Failed(_)));
        let skipped = count(|finding| matches!(finding, Finding::Skipped(_)));
        format!("{passed} passed, {failed} failed, {skipped} skipped.")
    }

    /// `address` is the document's, which is kept out even if an error should name it.
    pub fn text(&self, address: &str) -> String {
        let mut text = format!("{}\n\n{} {}\n", self.about.join("\n"), self.tally(), self.ending);
        for (title, rows) in [("Cases", &self.cases), ("Probes", &self.probes)] {
            text += &format!("\n{title}\n");
            for Row { name, finding } in rows {
                text += &match finding.verdict() {
                    Some(verdict) => format!("- {name}: {verdict}\n"),
                    None => format!("- {name}\n"),
                };
                text.extend(finding.details().iter().map(|line| format!("  {line}\n")));
            }
        }
        if !address.is_empty() {
            text = text.replace(address, "(this file)");
        }
        match address.rsplit(['/', '\\']).next() {
            Some(name) if name.contains('.') => text.replace(name, "(this file)"),
            _ => text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_shows_control_characters_and_no_file_name() {
        let observed =
            Finding::Observed { observed: "a\u{c}\n".into(), assumed: "b", by_hand: Some("Look.") };
        let report = Report {
            about: vec!["Deskhand".into()],
            cases: vec![
                Row { name: "One", finding: Finding::Passed },
                Row {
                    name: "Two",
                    finding: Finding::Failed(r"C:\Ann\Pay.docx or Pay.docx".into()),
                },
            ],
            probes: vec![Row { name: "Three", finding: observed }],
            ending: "Done.".into(),
        };
        assert_eq!(
            report.text(r"C:\Ann\Pay.docx"),
            "Deskhand\n\n1 passed, 1 failed, 0 skipped. Done.\n\n\
             Cases\n- One: passed\n- Two: failed\n  (this file) or (this file)\n\n\
             Probes\n- Three\n  Observed: a\\u{c}\\n\n  Assumed: b\n  By hand: Look.\n"
        );
    }
}
