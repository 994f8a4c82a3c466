//! The conditional formats that overlap an area. Their ids shift as others come and go, so each is known by what it says.

use deskhand_base::Result;
use deskhand_base::text::list;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Kind, Site, Thing, tidy};
use crate::a1::Area;
use crate::bindings::{
    CellValueConditionalFormat, ColorScaleConditionalFormat, ConditionalDataBarPositiveFormat,
    ConditionalFormat, ConditionalFormatRule, ConditionalFormatType as Type, ConditionalRangeFill,
    ConditionalRangeFont, ConditionalRangeFormat, RangeAreas,
};
use crate::edit::spell;
use crate::sheet::Sheet;
use deskhand_office::{Class, Collection, Loads};

#[derive(Clone, Serialize, Deserialize)]
pub struct Conditional {
    pub area: Area,
    /// The one that wins comes first.
    pub rules: Vec<Rule>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub areas: Vec<Area>,
    pub kind: Type,
    /// A formula, a comparison, a scale's criteria or a bar's colour. Null for the kinds that are only listed.
    pub condition: Value,
    pub font_color: Option<String>,
    pub fill: Option<String>,
    pub is_bold: Option<bool>,
    pub is_italic: Option<bool>,
    pub stops: bool,
}

impl Conditional {
    /// What undo can promise of rules that it has to make again.
    pub const LOSS: &str = "only conditional formats by formula, value, colour scale or data bar would come back, on top of the others and with just their colours, bold and italics";

    pub fn within(area: Area) -> Self {
        Self { area, rules: Vec::new() }
    }
}

impl Rule {
    pub fn new(areas: Vec<Area>, kind: Type, condition: Value) -> Self {
        Self {
            areas,
            kind,
            condition,
            font_color: None,
            fill: None,
            is_bold: None,
            is_italic: None,
            stops: false,
        }
    }

    pub fn can_be_rebuilt(&self) -> bool {
        !self.condition.is_null()
    }

    fn look(kind: Type, own: &ConditionalFormat) -> Option<ConditionalRangeFormat> {
        match kind {
            Type::Custom => Some(own.custom().format()),
            Type::CellValue => Some(own.cell_value().format()),
            _ => None,
        }
    }

    async fn read(
        sheet: &Sheet,
        own: ConditionalFormat,
        kind: Type,
        stops: Option<bool>,
    ) -> Result<Self> {
        let loads = || {
            let condition = match kind {
                Type::Custom => {
                    Some(own.custom().rule().load(ConditionalFormatRule::FORMULA).then(Value::from))
                }
                Type::CellValue => Some(own.cell_value().load(CellValueConditionalFormat::RULE)),
                Type::ColorScale => {
                    Some(own.color_scale().load(ColorScaleConditionalFormat::CRITERIA))
                }
                Type::DataBar => Some(
                    own.data_bar()
                        .positive_format()
                        .load(ConditionalDataBarPositiveFormat::FILL_COLOR)
                        .then(Value::from),
                ),
                _ => None,
            };
            let look = Self::look(kind, &own).map(|look| {
                let font = look.font().load((
                    ConditionalRangeFont::COLOR,
                    ConditionalRangeFont::BOLD,
                    ConditionalRangeFont::ITALIC,
                ));
                (font, look.fill().load(ConditionalRangeFill::COLOR))
            });
            (own.get_ranges().load(RangeAreas::ADDRESS), condition, look)
        };
        let (address, condition, look) = sheet.ask(loads).await?;
        let ((font_color, is_bold, is_italic), fill) = look.unwrap_or_default();
        let [font_color, fill] = [font_color, fill].map(|color| color.filter(|it| !it.is_empty()));
        let plain = Self::new(Area::all_in(&address), kind, tidy(condition.unwrap_or_default()));
        Ok(Self { font_color, fill, is_bold, is_italic, stops: stops == Some(true), ..plain })
    }

    fn add(&self, sheet: &Sheet) {
        let own =
            sheet.handle.get_ranges(Some(&self.address())).conditional_formats().add(self.kind);
        let text = self.condition.as_str().unwrap_or_default();
        match self.kind {
            Type::Custom => own.custom().rule().set_formula(text),
            Type::CellValue => own.cell_value().set_rule(self.condition.clone()),
            Type::ColorScale => own.color_scale().set_criteria(self.condition.clone()),
            _ => own.data_bar().positive_format().set_fill_color(text),
        }
        if let Some(look) = Self::look(self.kind, &own) {
            self.font_color.as_ref().inspect(|color| look.font().set_color(color));
            self.is_bold.inspect(|&is| look.font().set_bold(is));
            self.is_italic.inspect(|&is| look.font().set_italic(is));
            self.fill.as_ref().inspect(|color| look.fill().set_color(color));
            Some(self.stops).filter(|stops| *stops).inspect(|_| own.set_stop_if_true(true));
        }
    }

    fn address(&self) -> String {
        Vec::from_iter(self.areas.iter().map(Area::to_string)).join(",")
    }

    pub fn told(&self) -> String {
        let look = [
            self.font_color.as_ref().map(|color| format!("font {color}")),
            self.fill.as_ref().map(|color| format!("fill {color}")),
            self.is_bold.filter(|is| *is).map(|_| "bold".to_owned()),
            self.is_italic.filter(|is| *is).map(|_| "italic".to_owned()),
        ];
        match (self.kind, list(look.into_iter().flatten(), 4)) {
            (Type::Custom | Type::CellValue, look) => {
                format!("{} where {}: {look}", self.address(), spell(&self.condition))
            }
            (kind, _) if self.can_be_rebuilt() => {
                format!("{} {kind:?} {}", self.address(), spell(&self.condition))
            }
            (kind, _) => format!("{} {kind:?}", self.address()),
        }
    }
}

impl Thing for Conditional {
    const KIND: Kind = Kind::Conditional;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        let (sheet, area) = (site.sheet(), known[0].area);
        let all = sheet
            .ask(|| {
                sheet
                    .range(area)
                    .conditional_formats()
                    .items((ConditionalFormat::TYPE, ConditionalFormat::STOP_IF_TRUE))
            })
            .await?;
        let rules = try_join_all(
            all.into_iter().map(|(own, (kind, stops))| Rule::read(&sheet, own, kind, stops)),
        )
        .await?;
        Ok(Some(Self { area, rules }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let (Some(from), Some(to), sheet) = (from, to, site.sheet()) else { return };
        let mut wanted: Vec<&Rule> = to.rules.iter().collect();
        for (index, rule) in from.rules.iter().enumerate().rev() {
            match wanted.iter().rposition(|it| *it == rule) {
                Some(kept) => drop(wanted.remove(kept)),
                None => {
                    sheet.range(from.area).conditional_formats().get_item_at(index as f64).delete()
                }
            }
        }
        // Each new one goes to the top.
        wanted
            .into_iter()
            .rev()
            .filter(|rule| rule.can_be_rebuilt())
            .for_each(|rule| rule.add(&sheet));
    }

    fn title(&self) -> String {
        "Conditional formats".to_owned()
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let rules =
            self.rules.iter().zip(1..).map(|(rule, number)| format!("{number}. {}", rule.told()));
        vec![("Rules", Vec::from_iter(rules).join("\n"))]
    }
}
