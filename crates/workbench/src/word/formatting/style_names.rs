//! What Word calls a style in its user's language. Files have the English names of built-in styles
//! in every language.

use super::styles::{Styles, is_custom, stored_name};
use crate::ooxml::{Node, Xml};
use crate::profile::Locale;

/// A name may go on with a number, as in `Heading 1`.
const DUTCH: &str = "Normal=Standaard,Heading=Kop,Title=Titel,Subtitle=Ondertitel,Quote=Citaat,Intense \
                     Quote=Duidelijk citaat,Caption=Bijschrift,No Spacing=Geen afstand,List \
                     Paragraph=Lijstalinea,Header=Koptekst,Footer=Voettekst,Footnote \
                     Text=Voetnoottekst,Footnote Reference=Voetnootmarkering,Endnote \
                     Text=Eindnoottekst,Endnote Reference=Eindnootmarkering,TOC=Inhopg,TOC \
                     Heading=Kop van inhoudsopgave,Body Text=Plattetekst,List=Lijst,List \
                     Bullet=Lijstopsomteken,List \
                     Number=Lijstnummering,Strong=Zwaar,Emphasis=Nadruk,Default Paragraph \
                     Font=Standaardalinea-lettertype,Table Normal=Standaardtabel,Table \
                     Grid=Tabelraster,Grid Table=Rastertabel,List Table=Lijsttabel,Plain \
                     Table=Onopgemaakte tabel";

fn dutch() -> impl Iterator<Item = (&'static str, &'static str)> {
    DUTCH.split(',').filter_map(|pair| pair.split_once('='))
}

fn translated<'a>(name: &str, mut pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let (stem, number) = name
        .split_at(name.find(|character: char| character.is_ascii_digit()).unwrap_or(name.len()));
    let found = pairs.find(|(from, _)| from.eq_ignore_ascii_case(stem.trim_end()));
    found.map_or_else(|| name.to_owned(), |(_, to)| format!("{to} {number}").trim_end().to_owned())
}

/// Files spell some built-in names otherwise than Word shows them.
pub fn english_name(xml: &Xml, style: Node) -> String {
    let capitalised = |word: &str| match word {
        "toc" | "toa" => word.to_uppercase(),
        "of" => word.to_owned(),
        "annotation" => "Comment".to_owned(),
        "Accent" => "- Accent".to_owned(),
        _ => {
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
        }
    };
    match stored_name(xml, style) {
        name if is_custom(xml, style) => name.to_owned(),
        "Normal Table" => "Table Normal".to_owned(),
        name => name.split(' ').map(capitalised).collect::<Vec<_>>().join(" "),
    }
}

impl Styles {
    /// The user's name for the built-in style with this English one.
    pub fn localised(&self, english: &str) -> String {
        if self.locale == Locale::Dutch { translated(english, dutch()) } else { english.to_owned() }
    }

    pub fn shown_name(&self, xml: &Xml, style: Node) -> String {
        let name = english_name(xml, style);
        if is_custom(xml, style) { name } else { self.localised(&name) }
    }

    /// The style that an add-in means by a name. Only an English Word knows the English ones.
    pub fn shown_as(&self, xml: &Xml, name: &str) -> Option<Node> {
        if self.locale == Locale::American {
            return self.named(name);
        }
        let english = translated(name, dutch().map(|(english, dutch)| (dutch, english)));
        let mut found = [name, &english].into_iter().filter_map(|name| self.named(name));
        found.find(|style| self.shown_name(xml, *style).eq_ignore_ascii_case(name))
    }
}
