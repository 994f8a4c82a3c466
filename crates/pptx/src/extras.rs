//! The words that a slide has outside its own text: comments, SmartArt, and those of its layout.

use deskhand_ooxml::{Element, Xml};

use crate::{Part, SlideXml, Target, shapes_of, shown};

pub struct Comment {
    pub author: String,
    pub text: String,
    pub is_reply: bool,
    pub is_resolved: bool,
}

/// The XML of a part that is held as bytes.
fn opened(part: &Part) -> Option<Xml> {
    Xml::parse(String::from_utf8_lossy(&part.bytes).trim_start_matches('\u{FEFF}')).ok()
}

/// The paragraphs that have text in every text body under `root`, such as the data of SmartArt.
pub fn all_paragraphs(root: &Xml) -> Vec<String> {
    let bodies = root.subtree().filter(|body| body.child("p").is_some());
    let holders = bodies.map(|body| Xml::default().with_child(body.renamed("txBody")));
    let lines = holders.flat_map(|holder| shown::flat_lines(&holder));
    lines.filter(|line| !line.trim().is_empty()).collect()
}

impl SlideXml {
    /// Its comments of both generations, each followed by its replies.
    pub fn comments(&self) -> Vec<Comment> {
        let lists = self.part.links_of_kind("comments").filter_map(|link| match &link.target {
            Target::Owned(part) => opened(part),
            _ => None,
        });
        let authors = &self.layout.master.comment_authors;
        let comment = |entry: &Xml| Comment {
            author: entry
                .attr("authorId")
                .and_then(|id| authors.get(id))
                .cloned()
                .unwrap_or_default(),
            text: match entry.child("text") {
                Some(text) => text.text.clone(),
                None => shown::flat_lines(entry).join("\n"),
            },
            is_reply: entry.is("reply") || entry.find("parentCm").is_some(),
            is_resolved: entry.attr("status").is_some_and(|status| status != "active"),
        };
        let of_list = |list: Xml| {
            let entries = list.subtree().filter(|entry| matches!(entry.name(), "cm" | "reply"));
            Vec::from_iter(entries.map(comment))
        };
        lists.flat_map(of_list).collect()
    }

    /// The paragraphs of a shape that is SmartArt.
    pub fn smart_art(&self, shape: &Xml) -> Option<Vec<String>> {
        let data = self.part.owned(shape.attr_at("graphic/graphicData/relIds", "r:dm")?)?;
        Some(all_paragraphs(&opened(data)?))
    }

    /// The fixed words that its layout and its master show on it.
    pub fn inherited_words(&self) -> Vec<String> {
        let pages = [&self.part.xml, &self.layout.xml, &self.layout.master.xml];
        let shown = pages.windows(2).take_while(|pair| pair[0].flag("showMasterSp") != Some(false));
        let mut words = Vec::new();
        for shape in shown.flat_map(|pair| shapes_of(pair[1], &[])) {
            if !shape.is_placeholder() && !shape.is_hidden {
                words.extend(shape.holders().iter().flat_map(|own| shown::flat_lines(own.xml)));
            }
        }
        words.retain(|line| line.contains(char::is_alphanumeric) && line.trim() != "‹#›");
        words
    }
}

impl Comment {
    /// For example "Reply by Ada".
    pub fn heading(&self) -> String {
        let noun = if self.is_reply { "Reply" } else { "Comment" };
        let by = if self.author.is_empty() { "" } else { " by " };
        let state = if self.is_resolved { ", resolved" } else { "" };
        format!("{noun}{by}{}{state}", self.author)
    }
}
