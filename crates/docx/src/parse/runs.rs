//! What a run's properties and its styles do to the way in which it reads.

use deskhand_base::text::emphasis::Effect;
use deskhand_ooxml::symbols::SymbolFont;
use deskhand_ooxml::{Element, Node};

use super::is_on;
use super::styles::StyleElements;
use crate::Attributes;

/// Text that is moved up or down by fewer half-points is only being lined up.
const MIN_SCRIPT_OFFSET: f64 = 5.0;

impl<'a> StyleElements<'a> {
    pub fn read_look(
        &self,
        properties: Option<Node<'a, 'a>>,
        paragraph_style: Option<&'a str>,
        attributes: &mut Attributes,
    ) {
        let of_run = self.run_properties(properties.and_then(|own| own.value_of("rStyle")));
        let mut layers = Vec::from_iter(properties.into_iter().chain(of_run));
        let run_layers = layers.len();
        layers.extend(self.run_properties(self.or_default_style(paragraph_style)));
        let find = |layers: &[Node<'a, 'a>], name| layers.iter().find_map(|own| own.child(name));
        let setting = |name| find(&layers, name);

        attributes.is_bold = find(&layers[..run_layers], "b").is_some_and(is_on);
        attributes.is_italic = find(&layers[..run_layers], "i").is_some_and(is_on);
        attributes.is_hidden = setting("vanish").is_some_and(is_on);
        attributes.is_struck = ["strike", "dstrike"].into_iter().filter_map(setting).any(is_on);
        let offset = setting("position").and_then(|position| position.number("val"));
        attributes.script = match (setting("vertAlign").and_then(|own| own.attr("val")), offset) {
            (Some("superscript"), _) => Some(Effect::Raised),
            (Some("subscript"), _) => Some(Effect::Lowered),
            (_, Some(MIN_SCRIPT_OFFSET..)) => Some(Effect::Raised),
            (_, Some(offset)) if offset <= -MIN_SCRIPT_OFFSET => Some(Effect::Lowered),
            _ => None,
        };
        let highlight = setting("highlight").and_then(|own| own.attr("val"));
        let shading = find(&layers[..run_layers], "shd").and_then(|own| own.attr("fill"));
        let is_visible = |color: &&str| {
            !["none", "white", "auto", "ffffff"].iter().any(|it| it.eq_ignore_ascii_case(color))
        };
        attributes.highlight =
            [highlight, shading].into_iter().flatten().find(is_visible).map(str::to_owned);
        let fonts = layers.iter().filter_map(|own| own.child("rFonts"));
        let font = fonts.filter_map(|own| own.attr("asciiTheme").or(own.attr("ascii"))).next();
        attributes.symbol_font = font.and_then(SymbolFont::named);
    }
}
