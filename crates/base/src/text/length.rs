//! Keeping text within a limit.

/// A length or an offset as Office and JavaScript count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Utf16(pub usize);

impl Utf16 {
    pub fn len(text: &str) -> Self {
        Self(text.chars().map(char::len_utf16).sum())
    }
}

impl From<Utf16> for f64 {
    fn from(units: Utf16) -> f64 {
        units.0 as f64
    }
}

/// At most `limit` UTF-16 units of `text`, ending in an ellipsis where it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    let mut units = 0;
    let mut kept = 0;
    for (offset, c) in text.char_indices() {
        units += c.len_utf16();
        if units > limit {
            return format!("{}…", &text[..kept]);
        }
        if units < limit {
            kept = offset + c.len_utf8();
        }
    }
    text.to_owned()
}

/// A number with its noun, such as "1 cell" or "2 cells".
pub fn count(number: usize, noun: &str) -> String {
    let plural = if noun.ends_with("ch") || noun.ends_with('x') { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { plural })
}

/// A list that names at most `limit` items, such as "a, b and 7 more".
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, limit: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> =
        items.by_ref().take(limit).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// The indexes of as many of `lines` as fit into `room`, evenly spread and starting with the first.
pub fn sample<T: AsRef<str>>(lines: &[T], room: usize) -> Vec<usize> {
    let lengths: Vec<usize> = lines.iter().map(|line| Page::cost(line.as_ref())).collect();
    let mut wanted = lines.len();
    while wanted > 0 {
        // The product is computed in 64 bits, because it outgrows a WebAssembly `usize`.
        let spread =
            (0..wanted as u64).map(|nth| (nth * lines.len() as u64 / wanted as u64) as usize);
        let length: usize = spread.clone().map(|index| lengths[index]).sum();
        if length <= room {
            return spread.collect();
        }
        wanted = (wanted as u64 * room as u64 / length as u64) as usize;
    }
    Vec::new()
}

/// Collects whole lines up to a limit, keeping room for a last one that says what was left out.
pub struct Page {
    text: String,
    room: usize,
}

impl Page {
    const MAX_LAST_LINE_LENGTH: usize = 300;

    pub fn new(limit: usize) -> Self {
        Self { text: String::new(), room: limit.saturating_sub(Self::MAX_LAST_LINE_LENGTH) }
    }

    /// The room that a line takes, with its line break.
    pub fn cost(line: &str) -> usize {
        Utf16::len(line).0 + 1
    }

    pub fn room(&self) -> usize {
        self.room
    }

    /// Adds the line if it fits, and says whether it did.
    pub fn push(&mut self, line: &str) -> bool {
        let Some(room) = self.room.checked_sub(Self::cost(line)) else { return false };
        self.room = room;
        self.text.push_str(line);
        self.text.push('\n');
        true
    }

    /// Adds lines until one does not fit, and says how many did.
    pub fn fill<T: AsRef<str>>(&mut self, lines: impl IntoIterator<Item = T>) -> usize {
        lines.into_iter().take_while(|line| self.push(line.as_ref())).count()
    }

    /// Adds the lines after the first `skip`. If some did not fit, says how many to skip next time.
    pub fn fill_from<T: AsRef<str>>(
        &mut self,
        skip: usize,
        lines: impl ExactSizeIterator<Item = T>,
    ) -> Option<usize> {
        let total = lines.len();
        let next = skip.saturating_add(self.fill(lines.skip(skip)));
        if next < total { Some(next) } else { None }
    }

    pub fn finish(self, left_out: Option<String>) -> String {
        match left_out {
            Some(line) => self.text + &clip(&line, Self::MAX_LAST_LINE_LENGTH),
            None => self.text.trim_end_matches('\n').to_owned(),
        }
    }
}

/// The number of words. Chinese and Japanese have no spaces, so each of their characters counts as
/// a word, as it does in Word.
pub fn words(text: &str) -> usize {
    let is_cjk = |c: char| {
        matches!(c, '\u{3001}'..='\u{9FFF}' | '\u{FF01}'..='\u{FF9F}')
            || matches!(c, '\u{20000}'..='\u{3FFFF}')
    };
    text.matches(is_cjk).count() + text.split(is_cjk).flat_map(str::split_whitespace).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_counted_in_any_script() {
        assert_eq!(
            ["", " a well-known\u{A0}fee ", "合同 of 条款A。", "계약 조건"].map(words),
            [0, 3, 7, 2]
        );
    }

    #[test]
    fn a_sample_spreads_over_all_lines() {
        assert_eq!(sample(&["abc"; 10], 20), [0, 2, 4, 6, 8]);
        assert_eq!(sample(&["abc"; 3], 20), [0, 1, 2]);
        assert!(sample(&["abc"; 3], 3).is_empty());
    }

    #[test]
    fn clipping_counts_as_office_does_and_keeps_characters_whole() {
        assert_eq!(clip("abc", 3), "abc");
        assert_eq!(clip("abcd", 3), "ab…");
        assert_eq!(clip("😀😀", 4), "😀😀");
        assert_eq!(clip("😀😀😀", 4), "😀…");
    }

    #[test]
    fn a_page_never_passes_its_limit() {
        let mut page = Page::new(310);
        assert_eq!(page.fill(["four", "four", "x"]), 2);
        let text = page.finish(Some("more ".repeat(100)));
        assert!(text.starts_with("four\nfour\nmore"));
        assert_eq!(Utf16::len(&text), Utf16(310));
    }

    #[test]
    fn a_page_says_where_to_read_on() {
        let next = |skip| Page::new(310).fill_from(skip, ["four"; 5].into_iter());
        assert_eq!([0, 2, 3, usize::MAX].map(next), [Some(2), Some(4), None, None]);
    }

    #[test]
    fn a_list_counts_what_it_leaves_out() {
        assert_eq!(list(["a", "b", "c"], 3), "a, b, c");
        assert_eq!(list(["a", "b", "c"], 1), "a and 2 more");
    }
}
