//! Sections, and the setup of their pages.

use super::{HeaderFooter, NamedValue, Points};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    Portrait,
    Landscape,
}

impl Orientation {
    /// Its name in the file, which is also what people call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portrait => "portrait",
            Self::Landscape => "landscape",
        }
    }
}

/// A value is `None` where the file does not give it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PageSetup {
    pub orientation: Option<Orientation>,
    pub width: Option<Points>,
    pub height: Option<Points>,
    pub top_margin: Option<Points>,
    pub bottom_margin: Option<Points>,
    pub left_margin: Option<Points>,
    pub right_margin: Option<Points>,
    /// Whether the first page has a header and a footer of its own.
    pub different_first_page: Option<bool>,
}

impl PageSetup {
    /// The values that are known, in the alphabetical order of their names.
    pub fn named_values(&self) -> Vec<NamedValue> {
        let length = |name, points: Option<Points>| Some(NamedValue::text(name, &points?));
        let values = [
            length("bottom margin", self.bottom_margin),
            self.different_first_page
                .map(|is_on| NamedValue::switch("different first page", is_on)),
            length("left margin", self.left_margin),
            self.orientation.map(|turn| NamedValue::text("orientation", &turn.name())),
            length("page height", self.height),
            length("page width", self.width),
            length("right margin", self.right_margin),
            length("top margin", self.top_margin),
        ];
        values.into_iter().flatten().collect()
    }
}

#[derive(Debug, Default)]
pub struct Section {
    pub page: PageSetup,
    /// The headers and footers of its own. For the rest it shows those of the section before it.
    pub headers_footers: Vec<HeaderFooter>,
    /// The author of the tracked change of its setup.
    pub reformatted_by: Option<String>,
}

impl Section {
    pub fn has_different_first_page(&self) -> bool {
        self.page.different_first_page == Some(true)
    }
}
