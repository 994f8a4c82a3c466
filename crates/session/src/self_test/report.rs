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
    /// A probe that ran has none.
    pub fn verdict(&self) -> Option<&'static str> {
        match self {
            Self::Passed => Some("passed"),
            Self::Failed(_) => Some("failed"),
            Self::Skipped(_) => Some("skipped"),
            Self::Observed { .. } => None,
        }
    }

    /// Each on one line, with nothing in it that cannot be seen.
    pub fn details(&self) -> Vec<String> {
        let lines = match self {
            Self::Passed => Vec::new(),
            Self::Failed(why) | Self::Skipped(why) => vec![why.clone()],
            Self::Observed { observed, assumed, by_hand } => {
                let by_hand = by_hand.map(|step| format!("By hand: {step}"));
                [format!("Observed: {observed}"), format!("Assumed: {assumed}")]
                    .into_iter()
                    .chain(by_hand)
                    .collect()
            }
        };
        let visible =
            |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
        lines.iter().map(|line| line.chars().map(visible).collect()).collect()
    }
}

impl Report {
    pub fn tally(&self) -> String {
        let count = |verdict| {
            self.cases.iter().filter(|row| row.finding.verdict() == Some(verdict)).count()
        };
        format!(
            "{} passed, {} failed, {} skipped.",
            count("passed"),
            count("failed"),
            count("skipped")
        )
    }

    /// `address` is the document's, which is kept out even if an error should name it.
    pub fn text(&self, address: &str) -> String {
        let mut text = format!("{}\n\n{} {}\n", self.about.join("\n"), self.tally(), self.ending);
        for (title, rows) in [("Cases", &self.cases), ("Probes", &self.probes)] {
            text += &format!("\n{title}\n");
            for Row { name, finding } in rows {
                text += &format!(
                    "- {name}{}\n",
                    finding.verdict().map(|it| format!(": {it}")).unwrap_or_default()
                );
                text.extend(finding.details().iter().map(|line| format!("  {line}\n")));
            }
        }
        let name = address
            .rsplit(['/', '\\'])
            .next()
            .filter(|name| name.contains('.'))
            .unwrap_or_default();
        [address, name]
            .iter()
            .filter(|it| !it.is_empty())
            .fold(text, |text, it| text.replace(it, "(this file)"))
    }
}

/// Cuts a message off after Office's error code, as Office's own words can name a file or a person.
pub(super) fn without_office_words(message: &str) -> String {
    let is_end = |c: char| !c.is_alphanumeric() && c != ' ';
    let code = ["Office reported ", "The script failed. "]
        .iter()
        .find_map(|lead| Some(message.find(lead)? + lead.len()));
    match code.and_then(|start| Some(start + message[start..].find(is_end)?)) {
        Some(end) => format!("{}.", &message[..end]),
        None => message.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_code_of_an_error_is_kept() {
        for (message, kept) in [
            (
                r"Office reported AccessDenied: Ann has C:\a.docx open. Nothing was written.",
                "Office reported AccessDenied.",
            ),
            ("Edit 2: Office reported Timeout.", "Edit 2: Office reported Timeout."),
            (
                "The script failed. AccessDenied: Ann has it open",
                "The script failed. AccessDenied.",
            ),
            ("There is no slide “2”: the deck has 1.", "There is no slide “2”: the deck has 1."),
        ] {
            assert_eq!(without_office_words(message), kept);
        }
    }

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
            "Deskhand\n\n1 passed, 1 failed, 0 skipped. Done.\n\nCases\n- One: passed\n- Two: failed\n  (this file) or (this file)\n\n\
             Probes\n- Three\n  Observed: a\\u{c}\\n\n  Assumed: b\n  By hand: Look.\n"
        );
    }
}
