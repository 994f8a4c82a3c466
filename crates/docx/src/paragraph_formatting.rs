//! How a paragraph and its text are formatted, as data that can be compared and changed.

use std::ops::Range;

use deskhand_base::text::{Lean, Rewrite, is_mark};

use super::{Format, Paragraph, Property, overlap};

/// How many levels a list has.
pub const LIST_LEVELS: usize = 9;

/// A paragraph's place in a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ListItem {
    /// The list's id in the XML. An id that no paragraph has stands for a new list.
    pub list: String,
    /// The level, from 0.
    pub level: u8,
    pub is_bullet: bool,
}

impl ListItem {
    /// Its kind and level, such as "bullet, level 2".
    pub fn summary(&self) -> String {
        let kind = if self.is_bullet { "bullet" } else { "numbered" };
        format!("{kind}, level {}", self.level + 1)
    }
}

/// A stretch of text with its direct formatting.
#[derive(Clone, Debug, PartialEq)]
pub struct FormatRun {
    pub range: Range<usize>,
    pub format: Format,
}

/// A stretch of text with its direct formatting in two states of a paragraph.
pub struct RunPair<'a> {
    pub range: Range<usize>,
    pub from: &'a Format,
    pub to: &'a Format,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParagraphFormatting {
    pub text: String,
    /// The style as the file names it. Built-in styles are in English in every language of Word.
    pub style: String,
    pub list_item: Option<ListItem>,
    /// The direct paragraph formatting.
    pub direct: Format,
    /// The direct formatting of all of `text`. Neighbours differ, and none is empty.
    pub runs: Vec<FormatRun>,
}

impl ParagraphFormatting {
    pub fn of(paragraph: &Paragraph) -> Self {
        let mut formatting = Self {
            text: paragraph.text.clone(),
            style: paragraph.style.clone(),
            list_item: paragraph.list_item.clone(),
            direct: paragraph.direct.clone(),
            runs: Vec::new(),
        };
        for (range, piece) in paragraph.placed_pieces() {
            formatting.push_run(range.len(), &piece.attributes.direct);
        }
        formatting
    }

    /// Gives the next `length` bytes of the text a format.
    fn push_run(&mut self, length: usize, format: &Format) {
        if length == 0 {
            return;
        }
        let start = self.runs.last().map_or(0, |last| last.range.end);
        match self.runs.last_mut() {
            Some(last) if last.format == *format => last.range.end += length,
            _ => self.runs.push(FormatRun { range: start..start + length, format: format.clone() }),
        }
    }

    /// The texts and runs of several paragraphs, one after the other.
    pub fn joined(paragraphs: &[Self]) -> Self {
        let mut joined = Self::default();
        for paragraph in paragraphs {
            joined.text += &paragraph.text;
            for run in &paragraph.runs {
                joined.push_run(run.range.len(), &run.format);
            }
        }
        joined
    }

    /// A part of the text with its runs.
    pub fn part(&self, range: Range<usize>) -> Self {
        let text = self.text.get(range.clone()).unwrap_or_default().to_owned();
        let mut part = Self { text, ..Self::default() };
        for run in &self.runs {
            part.push_run(overlap(&run.range, &range).len(), &run.format);
        }
        part
    }

    pub fn format_at(&self, offset: usize) -> Option<&Format> {
        let run = self.runs.get(self.runs.partition_point(|run| run.range.end <= offset))?;
        Some(&run.format)
    }

    /// Changes the formatting of a part of the text.
    pub fn format_range(&mut self, part: Range<usize>, change: &dyn Fn(&mut Format)) {
        if part.is_empty() {
            return;
        }
        for FormatRun { range, format } in std::mem::take(&mut self.runs) {
            let start = part.start.clamp(range.start, range.end);
            let end = part.end.clamp(range.start, range.end);
            let mut changed = format.clone();
            change(&mut changed);
            self.push_run(start - range.start, &format);
            self.push_run(end.saturating_sub(start), &changed);
            self.push_run(range.end - end, &format);
        }
    }

    /// The runs that hold more than spaces and marks.
    pub fn runs_with_words(&self) -> impl Iterator<Item = &FormatRun> {
        let is_of_word = |character: char| !is_mark(character) && character != ' ';
        self.runs.iter().filter(move |run| self.text[run.range.clone()].contains(is_of_word))
    }

    /// The direct formatting that all the words have in common.
    pub fn common_format(&self) -> Format {
        let mut runs = self.runs_with_words();
        let mut common = runs.next().map(|first| first.format.clone()).unwrap_or_default();
        for run in runs {
            common.intersect(&run.format);
        }
        common
    }

    /// The formatting that Word leaves when it writes `rewrite`. New words take that of the words
    /// that they replace, or of the neighbour that they lean on.
    pub fn rewritten(&self, rewrite: &Rewrite) -> Self {
        let mut result = Self { text: rewrite.after(), ..self.without_text() };
        let keep = |result: &mut Self, kept: Range<usize>| {
            for run in &self.runs {
                result.push_run(overlap(&run.range, &kept).len(), &run.format);
            }
        };
        let mut offset = 0;
        for splice in rewrite.splices() {
            keep(&mut result, offset..splice.range.start);
            let leans_left = splice.range.is_empty()
                && !matches!(splice.anchor(&self.text), Some((_, Lean::Right)));
            let source = splice.range.start.saturating_sub(usize::from(leans_left));
            result.push_run(splice.text.len(), self.format_at(source).unwrap_or(Format::EMPTY));
            offset = splice.range.end;
        }
        keep(&mut result, offset..self.text.len());
        result
    }

    /// The same style, list and paragraph formatting, with the text and the runs of `other`.
    pub fn with_text_of(&self, other: &Self) -> Self {
        Self {
            text: other.text.clone(),
            style: self.style.clone(),
            list_item: self.list_item.clone(),
            direct: self.direct.clone(),
            runs: other.runs.clone(),
        }
    }

    pub fn without_text(&self) -> Self {
        self.with_text_of(&Self::default())
    }

    pub fn list_id(&self) -> Option<&str> {
        self.list_item.as_ref().map(|item| item.list.as_str())
    }

    /// Whether the paragraph itself says which list it is in, and not its style.
    pub fn has_own_list(&self) -> bool {
        self.direct.has(Property::NUMBERING)
    }

    /// This formatting as the goal for a paragraph that is `current`. Runs count only if the text
    /// is the same. Where neither has a list of its own, the style decides on the list.
    pub fn as_goal_for(&self, current: &Self) -> Self {
        let mut goal =
            if self.text == current.text { self.clone() } else { self.with_text_of(current) };
        let has_same_style = self.style.eq_ignore_ascii_case(&current.style);
        if has_same_style && !self.has_own_list() && !current.has_own_list() {
            goal.list_item.clone_from(&current.list_item);
        }
        goal
    }

    /// The stretches over which neither this formatting nor `to` changes. The two have one text.
    pub fn run_pairs<'a>(&'a self, to: &'a Self) -> Vec<RunPair<'a>> {
        let mut ends: Vec<usize> =
            self.runs.iter().chain(&to.runs).map(|run| run.range.end).collect();
        ends.sort_unstable();
        ends.dedup();
        let mut pairs = Vec::new();
        let mut start = 0;
        for end in ends {
            if let (Some(from), Some(to)) = (self.format_at(start), to.format_at(start)) {
                pairs.push(RunPair { range: start..end, from, to });
            }
            start = end;
        }
        pairs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Setting;
    use crate::samples::paragraph;

    fn shown(formatting: &ParagraphFormatting) -> Vec<String> {
        let show = |run: &FormatRun| {
            format!("{}:{}", &formatting.text[run.range.clone()], run.format.summary())
        };
        formatting.runs.iter().map(show).collect()
    }

    #[test]
    fn what_the_api_cannot_set_is_kept_apart() {
        let formatting = ParagraphFormatting::of(&paragraph(
            r#"<pPr><keepNext/><ind hanging="360"/><jc val="both"/></pPr>
            <r><rPr><b val="0"/><color val="ff0000" themeColor="accent1"/><sz val="21"/></rPr>
            <t>a</t></r>"#,
        ));
        assert_eq!(
            formatting.direct.summary(),
            "alignment justify, first line indent -18, page break settings"
        );
        assert_eq!(
            shown(&formatting),
            ["a:no bold, color #FF0000, size 10.5, a theme or automatic color"]
        );
    }

    #[test]
    fn formatting_follows_its_words() {
        let paragraph = paragraph("<r><t>pay </t></r><r><rPr><b/></rPr><t>now</t></r>");
        let rewrite = Rewrite::between("pay now", "please pay today");
        let mut formatting = ParagraphFormatting::of(&paragraph).rewritten(&rewrite);
        formatting.format_range(0..6, &|format| format.set(Setting::Italic(true)));
        assert_eq!(shown(&formatting), ["please:italic", " pay :", "today:bold"]);
    }
}
