//! The pages that are made from nothing: an empty slide, and a slide's notes, which only a person
//! can make.

use anyhow::{Context, Result};

use super::Deck;
use super::shapes::{family, placeholder, shapes_of_page};
use super::slides::Page;
use super::text::Holder;
use crate::ooxml::{DECLARATION, escape};

const CONTENT_TYPE: &str = "application/vnd.openxmlformats-officedocument.presentationml";
const NOTES_PLACEHOLDER: &str = r#"type="body" idx="1""#;
const COLOR_MAP: &str = r#"<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1"
    accent2="accent2" accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6"
    hlink="hlink" folHlink="folHlink"/>"#;

/// The content of a page that has an empty placeholder for each list of attributes.
fn content(placeholders: &[String]) -> String {
    let shape = |(attributes, id): (&String, u32)| {
        format!(
            "<p:sp><p:nvSpPr><p:cNvPr id=\"{id}\" name=\"Placeholder {}\"/><p:cNvSpPr>\
             <a:spLocks noGrp=\"1\"/></p:cNvSpPr><p:nvPr><p:ph {attributes}/></p:nvPr></p:nvSpPr>\
             <p:spPr/><p:txBody><a:bodyPr/><a:lstStyle/><a:p/></p:txBody></p:sp>",
            id - 1
        )
    };
    let shapes: String = placeholders.iter().zip(2..).map(shape).collect();
    format!(
        "<p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id=\"1\" name=\"\"/><p:cNvGrpSpPr/><p:nvPr/>\
         </p:nvGrpSpPr><p:grpSpPr><a:xfrm/></p:grpSpPr>{shapes}</p:spTree></p:cSld>"
    )
}

impl Deck {
    /// Adds a part named like `like`, which nothing points to yet, and returns its name.
    fn add_page(&mut self, like: &str, kind: &str, text: &str) -> Result<String> {
        let root = self.package.xml.fragment(text)?;
        let text = format!("{DECLARATION}{}", self.xml().serialize(root)?);
        let part = self.package.free_name(like);
        self.package.put(&part, &format!("{CONTENT_TYPE}.{kind}+xml"), text.into_bytes())?;
        Ok(part)
    }

    /// Adds a slide at `place`, with this layout. Without a placeholder for a title, the title goes
    /// in a text box.
    pub(super) fn add_slide(&mut self, layout: &Page, place: usize, title: &str) -> Result<()> {
        let xml = self.xml();
        let wanted = shapes_of_page(xml, layout.root)
            .into_iter()
            .filter_map(|shape| placeholder(xml, shape))
            .filter(|node| matches!(family(xml, *node), "title" | "body"));
        let wanted = Vec::from_iter(wanted);
        let title_index = wanted.iter().position(|node| family(xml, *node) == "title");
        let attributes = |node| {
            let written =
                |name| Some(format!(r#"{name}="{}" "#, escape(xml.attribute(node, name)?)));
            ["type", "idx"].into_iter().filter_map(written).collect()
        };
        let content = content(&Vec::from_iter(wanted.into_iter().map(attributes)));
        let part =
            self.add_page("ppt/slides/slide1.xml", "slide", &format!("<p:sld>{content}</p:sld>"))?;
        self.package.link(&part, "slideLayout", &layout.part)?;
        self.list_slide(&part, place)?;

        let slide = self.order[place];
        match title_index {
            _ if title.is_empty() => {}
            Some(index) => {
                self.replace_text(self.text_holder(self.shapes(slide)[index])?, None, title)?;
            }
            None => {
                self.add_text_box(slide, title, &Default::default())?;
            }
        }
        Ok(())
    }

    /// The placeholder that holds a slide's notes, if it has a page of them.
    pub(super) fn notes(&mut self, slide: usize) -> Result<Option<Holder>> {
        let part = &self.slides[slide].page.part;
        let Some(root) = self.package.related_tree(part, "notesSlide")? else { return Ok(None) };
        let xml = self.xml();
        let body = shapes_of_page(xml, root).into_iter().find(|shape| {
            placeholder(xml, *shape).is_some_and(|node| xml.attribute(node, "type") == Some("body"))
        });
        Ok(Some(Holder { slide, node: body.context("the page of notes has no place for text")? }))
    }

    pub(super) fn add_notes(&mut self, slide: usize) -> Result<Holder> {
        let master = match self.package.related(&self.part, "notesMaster")? {
            Some(master) => master,
            None => self.add_notes_master(slide)?,
        };
        let text = format!("<p:notes>{}</p:notes>", content(&[NOTES_PLACEHOLDER.into()]));
        let notes = self.add_page("ppt/notesSlides/notesSlide1.xml", "notesSlide", &text)?;
        let part = self.slides[slide].page.part.clone();
        self.package.link(&notes, "notesMaster", &master)?;
        self.package.link(&notes, "slide", &part)?;
        self.package.link(&part, "notesSlide", &notes)?;
        self.notes(slide)?.context("the new notes are missing")
    }

    /// It gets a copy of the theme of `slide`.
    fn add_notes_master(&mut self, slide: usize) -> Result<String> {
        let theme = self.package.related(&self.slides[slide].master.part, "theme")?;
        let theme = theme.context("the slide's master has no theme")?;
        let copy = self.package.free_name(&theme);
        let content_type = self.package.content_type(&theme)?;
        self.package.put(&copy, &content_type, self.package.bytes(&theme)?)?;
        let pictures = self.package.relationships(&theme)?;
        self.package.put_relationships(&copy, &pictures);

        let content = content(&[NOTES_PLACEHOLDER.into()]);
        let text = format!("<p:notesMaster>{content}{COLOR_MAP}</p:notesMaster>");
        let master = self.add_page("ppt/notesMasters/notesMaster1.xml", "notesMaster", &text)?;
        self.package.link(&master, "theme", &copy)?;
        self.list_notes_master(&master)?;
        Ok(master)
    }
}
