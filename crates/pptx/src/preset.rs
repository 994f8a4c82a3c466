//! The preset geometries that a new shape can have.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    Rectangle,
    RoundedRectangle,
    Ellipse,
    Triangle,
    Diamond,
    Hexagon,
    Star,
    Chevron,
    PentagonArrow,
    RightArrow,
    LeftArrow,
    UpArrow,
    DownArrow,
}

/// Each preset with the name that the model uses, and the name in the file.
const NAMES: [(Preset, &str, &str); 13] = [
    (Preset::Rectangle, "rectangle", "rect"),
    (Preset::RoundedRectangle, "rounded_rectangle", "roundRect"),
    (Preset::Ellipse, "ellipse", "ellipse"),
    (Preset::Triangle, "triangle", "triangle"),
    (Preset::Diamond, "diamond", "diamond"),
    (Preset::Hexagon, "hexagon", "hexagon"),
    (Preset::Star, "star", "star5"),
    (Preset::Chevron, "chevron", "chevron"),
    (Preset::PentagonArrow, "pentagon_arrow", "homePlate"),
    (Preset::RightArrow, "right_arrow", "rightArrow"),
    (Preset::LeftArrow, "left_arrow", "leftArrow"),
    (Preset::UpArrow, "up_arrow", "upArrow"),
    (Preset::DownArrow, "down_arrow", "downArrow"),
];

impl Preset {
    /// The names that the model uses.
    pub fn names() -> [&'static str; 13] {
        NAMES.map(|(_, name, _)| name)
    }

    /// Takes the name in the file too, since that is what the reading tools show.
    pub fn from_name(wanted: &str) -> Option<Self> {
        let named = NAMES.iter().find(|(_, name, _)| *name == wanted);
        named.map(|(preset, ..)| *preset).or_else(|| Self::from_xml(wanted))
    }

    pub fn from_xml(wanted: &str) -> Option<Self> {
        NAMES.iter().find(|(.., in_file)| *in_file == wanted).map(|(preset, ..)| *preset)
    }

    pub fn as_xml(self) -> &'static str {
        NAMES.iter().find(|(preset, ..)| *preset == self).map_or("rect", |(.., in_file)| in_file)
    }
}
