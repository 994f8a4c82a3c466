//! Reading the conditional formats that overlap an area.

use deskhand_base::Result;
use deskhand_office::{Class, Collection, Load, Loads};
use serde_json::Value;

use super::{ObjectLocation, ReadObject};
use crate::bindings::{
    CellValueConditionalFormat, ColorScaleConditionalFormat, ConditionalDataBarPositiveFormat,
    ConditionalFormat, ConditionalFormatRule, ConditionalFormatType, ConditionalRangeFill,
    ConditionalRangeFont, ConditionalRangeFormat, RangeAreas,
};
use crate::edit::objects::{ConditionalFormats, ConditionalRule};
use crate::edit::office_record::settable;
use crate::model::a1::Area;
use crate::read::{Sheet, try_join_all};

impl ReadObject for ConditionalFormats {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let &[Self { area, .. }, ..] = known else { return Ok(None) };
        let sheet = location.sheet();
        let load = || {
            let properties = (ConditionalFormat::TYPE, ConditionalFormat::STOP_IF_TRUE);
            sheet.range(area).conditional_formats().items(properties)
        };
        let rules = sheet.ask(load).await?.into_iter().map(|(handle, (kind, stops_if_true))| {
            read_rule(&sheet, handle, kind, stops_if_true == Some(true))
        });
        Ok(Some(Self { area, rules: try_join_all(rules).await? }))
    }
}

/// The font and the fill that a rule applies. Scales and bars have none.
pub fn rule_format(
    handle: &ConditionalFormat,
    kind: ConditionalFormatType,
) -> Option<ConditionalRangeFormat> {
    match kind {
        ConditionalFormatType::Custom => Some(handle.custom().format()),
        ConditionalFormatType::CellValue => Some(handle.cell_value().format()),
        _ => None,
    }
}

async fn read_rule(
    sheet: &Sheet,
    handle: ConditionalFormat,
    kind: ConditionalFormatType,
    stops_if_true: bool,
) -> Result<ConditionalRule> {
    let loads = || {
        let condition = load_condition(&handle, kind);
        let format = rule_format(&handle, kind).map(|format| {
            let font = format.font().load((
                ConditionalRangeFont::COLOR,
                ConditionalRangeFont::BOLD,
                ConditionalRangeFont::ITALIC,
            ));
            (font, format.fill().load(ConditionalRangeFill::COLOR))
        });
        (handle.get_ranges().load(RangeAreas::ADDRESS), condition, format)
    };
    let (address, condition, format) = sheet.ask(loads).await?;
    let ((font_color, is_bold, is_italic), fill_color) = format.unwrap_or_default();
    Ok(ConditionalRule {
        areas: Area::all_in(&address),
        kind,
        condition: settable(condition.unwrap_or_default()),
        font_color: font_color.filter(|color| !color.is_empty()),
        fill_color: fill_color.filter(|color| !color.is_empty()),
        is_bold,
        is_italic,
        stops_if_true,
    })
}

fn load_condition(handle: &ConditionalFormat, kind: ConditionalFormatType) -> Option<Load<Value>> {
    Some(match kind {
        ConditionalFormatType::Custom => {
            handle.custom().rule().load(ConditionalFormatRule::FORMULA).then(Value::from)
        }
        ConditionalFormatType::CellValue => {
            handle.cell_value().load(CellValueConditionalFormat::RULE)
        }
        ConditionalFormatType::ColorScale => {
            handle.color_scale().load(ColorScaleConditionalFormat::CRITERIA)
        }
        ConditionalFormatType::DataBar => {
            let format = handle.data_bar().positive_format();
            format.load(ConditionalDataBarPositiveFormat::FILL_COLOR).then(Value::from)
        }
        _ => return None,
    })
}
