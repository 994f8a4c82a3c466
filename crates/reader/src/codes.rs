//! Telling codes from the dates and numbers that they look like: the sort code 20-11-45, the part
//! 10-12-14, the version 1.10. The whole column decides, with its name.

use std::collections::HashSet;

use deskhand_base::text::parse_value::{self, DateOrder, Parsed};

const CODE_NAMES: &str = "code id sku part article artikel serial model ref reference zip postcode \
                          plz isbn phone tel account version ver firmware wbs";
/// These are codes only where their values look like decimals.
const OUTLINE_NAMES: &str = "release build section clause chapter";
const NUMBER_WORDS: &str = "no nr num number nummer";
const DATE_NAMES: &str = "date dates day dob born birthday due since until from to start end on at \
                          datum tag fecha data jour";
const AMOUNT_NAMES: &str = "price amount cost total net gross sum fee rate balance pay tax vat \
                            value weight hours preis betrag prix montant";

/// What the name of a column says of its values.
pub struct Name {
    words: Vec<String>,
}

impl Name {
    pub fn new(header: &str) -> Self {
        let words = header.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        Self { words: words.map(str::to_lowercase).collect() }
    }

    /// The last word says what a column holds: a "Version date" is no version.
    fn ends_in(&self, names: &str) -> bool {
        self.words.last().is_some_and(|last| is_among(last, names))
    }

    fn has_any(&self, names: &str) -> bool {
        self.words.iter().any(|word| is_among(word, names))
    }

    pub fn is_of_codes(&self) -> bool {
        let is_compound = |last: &String| last.ends_with("code") || last.ends_with("nummer");
        self.ends_in(CODE_NAMES)
            || self.ends_in(NUMBER_WORDS)
            || self.words.last().is_some_and(is_compound)
    }

    fn is_of_dates(&self) -> bool {
        let is_compound = |word: &String| word.ends_with("date") || word.ends_with("datum");
        self.has_any(DATE_NAMES) || self.words.iter().any(is_compound)
    }
}

fn is_among(word: &str, names: &str) -> bool {
    names.split(' ').any(|name| name == word)
}

/// Whether values that read as dates or numbers are codes.
#[derive(Debug, PartialEq)]
pub enum Verdict<'a> {
    No,
    Yes,
    /// This value could be one, so the column stays text and a note says why.
    Perhaps(&'a str),
}

/// The separator and the groups of a text such as `20-11-45`.
fn three_groups(text: &str) -> Option<(char, [&str; 3])> {
    let separator = text.chars().find(|c| !c.is_ascii_digit())?;
    let mut groups = text.split(separator);
    let found = [groups.next()?, groups.next()?, groups.next()?];
    let is_digits = |group: &&str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    (groups.next().is_none() && found.iter().all(is_digits)).then_some((separator, found))
}

pub fn among_dates<'a>(name: &Name, texts: impl Iterator<Item = &'a str>) -> Verdict<'a> {
    let mut orders = HashSet::new();
    let mut doubtful = None;
    let mut has_only_padded_dots = true;
    let mut first_short = None;
    for (text, (separator, [first, second, last])) in
        texts.filter_map(|text| Some((text, three_groups(text)?)))
    {
        if name.is_of_codes() {
            return Verdict::Yes;
        }
        let year = [first, last].into_iter().find(|group| group.len() == 4);
        if let Some(year) = year {
            let is_usual = ("1600".."2200").contains(&year) || name.is_of_dates();
            doubtful = doubtful.or((!is_usual).then_some(text));
            continue;
        }
        first_short.get_or_insert(text);
        match parse_value::date(text, Some(DateOrder::Dmy)) {
            Parsed::Clear((_, order)) => orders.extend(order.map(|order| order == DateOrder::Dmy)),
            _ if name.is_of_dates() => {}
            _ => doubtful = doubtful.or(Some(text)),
        }
        let is_padded = [first, second, last].iter().all(|group| group.len() == 2);
        has_only_padded_dots &= separator == '/' || (separator == '.' && is_padded);
    }
    // A year of two digits needs slashes, a German spelling that shows its order, or a name.
    let has_slashes = first_short.is_some_and(|text| text.contains('/'));
    let is_plain_date =
        has_only_padded_dots && orders.len() < 2 && (has_slashes || orders.contains(&true));
    let short = first_short.filter(|_| !is_plain_date && !name.is_of_dates());
    doubtful.or(short).map_or(Verdict::No, Verdict::Perhaps)
}

pub fn among_numbers<'a>(name: &Name, texts: impl Iterator<Item = &'a str>) -> Verdict<'a> {
    let mut lengths = HashSet::new();
    let mut with_zero = None;
    let mut is_amount = name.has_any(AMOUNT_NAMES);
    for text in texts {
        let is_bare = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        is_amount |= !is_bare && parse_value::is_number(text);
        let has_two_groups = text.split_once(['.', ',']).is_some_and(|(first, second)| {
            [first, second].iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        });
        let is_dotted = is_bare && text.contains('.');
        if (is_dotted || has_two_groups) && (name.is_of_codes() || name.ends_in(OUTLINE_NAMES)) {
            return Verdict::Yes;
        }
        let Some((_, rest)) = text.split_once('.').filter(|_| is_bare) else { continue };
        if rest.contains('.') && !parse_value::is_number(text) {
            return Verdict::Perhaps(text);
        }
        // Three digits may as well be thousands.
        if rest.len() < 3 {
            lengths.insert(rest.len());
            with_zero = with_zero.or((rest.len() == 2 && rest.ends_with('0')).then_some(text));
        }
    }
    // Amounts all have as many decimals, or else none ends in a zero. So 1.10 after 1.9 is a version.
    with_zero.filter(|_| lengths.len() > 1 && !is_amount).map_or(Verdict::No, Verdict::Perhaps)
}
