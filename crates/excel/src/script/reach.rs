//! The routes by which a script can write a formula that reaches outside. Whether a formula does is
//! decided as it is for every edit, in `model::formula` and `plan::implied_reaches`.

use deskhand_base::Result;
use deskhand_tools::script::Step;

use super::effect::{CellEffect, Effect, Extent, effect_of};
use super::targets::{Target, Targets};
use crate::model::a1::{Area, ROWS};
use crate::model::formula;
use crate::model::workbook::TableInfo;
use crate::plan::implied_reaches::{Copied, ReachingNames, reaching_cells, reaching_names};
use crate::read::{Book, SheetRange, try_join_all};

/// The formulas that Excel may make of a text that a script hands over in this step.
fn formulas<'a>(step: &Step, text: &'a str) -> Vec<&'a str> {
    let member = step.name.as_str();
    if is_dropdown(step) && !text.starts_with('=') {
        return formula::choices(text).collect();
    }
    // These take a formula with or without its sign.
    let takes_formula = matches!(member, "rule" | "criteria" | "setFormula")
        || member.ends_with("Rule")
        || (member.starts_with("formula") && !member.starts_with("formulas"))
        || (step.class == "NamedItemCollection" && step.value(1) == text);
    // After an apostrophe it is text, which becomes a formula when it is entered again.
    let entered = text.trim_start().trim_start_matches('\'');
    let is_formula = takes_formula || entered.trim_start().starts_with(['=', '+', '-', '@']);
    Vec::from_iter(is_formula.then_some(entered))
}

/// Whether a text of a step can reach outside by itself.
pub fn text_reaches_out(step: &Step, text: &str) -> bool {
    // Replacing can build a formula piece by piece, and functions have other names in the user's
    // language, so neither can be judged.
    let is_local = step.name.ends_with("Local") && !step.name.starts_with("numberFormat");
    step.name == "replaceAll"
        || formulas(step, text).iter().any(|text| is_local || formula::reaches_out(text))
}

fn is_dropdown(step: &Step) -> bool {
    step.class == "DataValidation" && !step.value(0)["list"].is_null()
}

/// Whether the write takes what it enters from cells, which must be read just before it.
pub fn copies_cells(step: &Step) -> bool {
    let source = &step.value(0)["list"]["source"];
    let offers_cells = source.is_object() || source.as_str().is_some_and(|it| it.starts_with('='));
    (is_dropdown(step) && offers_cells)
        || (step.class == "Worksheet" && step.name == "copy")
        || matches!(
            effect_of(step),
            Effect::Cells(CellEffect { extent: Extent::Copy | Extent::Fill, .. })
        )
}

/// What the workbook has that makes a harmless-looking write reach outside.
pub struct Hazards {
    names: ReachingNames,
    tables: Vec<ReachingTable>,
}

/// A table whose new rows would get a formula that reaches outside.
struct ReachingTable {
    sheet: String,
    /// The cells under it.
    under: Area,
    reaches: Vec<String>,
}

impl Hazards {
    pub async fn read(book: &Book) -> Result<Self> {
        let (local_names, infos) = futures::try_join!(book.local_names(), book.table_infos())?;
        let names = reaching_names(book, &local_names, &[])?;
        let of_table = async |info: TableInfo| {
            let last_row = info.body().row(info.body().last.row);
            let range = SheetRange { sheet: book.sheet_named(&info.sheet)?, area: last_row };
            let reaches = reaching_cells(Copied::Formulas(range), &names).await?;
            let Area { first, last } = last_row;
            let under = Area::new((last.row + 1).min(ROWS), first.column, ROWS, last.column);
            Ok(ReachingTable { sheet: info.sheet, under, reaches })
        };
        let mut tables = try_join_all(infos.into_iter().map(of_table)).await?;
        tables.retain(|table| !table.reaches.is_empty());
        Ok(Self { names, tables })
    }

    /// What a write reaches through a defined name, or by making a table longer.
    pub fn of_write(&self, step: &Step, targets: &Targets) -> Vec<String> {
        let texts = step.texts().into_iter().flat_map(|text| formulas(step, text));
        let implied = texts.filter(|it| self.names.are_used_by(it) && !formula::reaches_out(it));
        let mut found = Vec::from_iter(implied.map(|text| {
            format!("{}: {text}, which uses a name that reaches outside", step.member())
        }));
        let enters = matches!(effect_of(step), Effect::Cells(effect) if effect.has_contents);
        let resizes = step.class == "TableRowCollection" || step.name == "resize";
        for ReachingTable { sheet, under, reaches } in &self.tables {
            let is_under = |target: &Target| target.sheet == *sheet && target.area.overlaps(*under);
            let may_be_under = targets.own(step).is_none_or(|own| own.iter().any(is_under));
            if resizes || (enters && may_be_under) {
                found.extend(reaches.iter().cloned());
            }
        }
        found
    }

    /// What reaches outside in the cells that a write [copies](copies_cells).
    pub async fn of_copy(
        &self,
        step: &Step,
        targets: &Targets,
        book: &Book,
    ) -> Result<Vec<String>> {
        let Some(sources) = targets.source(step, book).await else {
            let named = step.texts().join(" ");
            return Ok(vec![format!("{}: cells that cannot be inspected {named}", step.member())]);
        };
        let mut found = Vec::new();
        for Target { sheet, area } in sources {
            let range = SheetRange { sheet: book.sheet_named(&sheet)?, area };
            // A copy of a value can be a text that passes for a formula.
            found.extend(reaching_cells(Copied::Choices(range), &self.names).await?);
            if !is_dropdown(step) && step.value(1) != "Values" && step.value(1) != "Formats" {
                found.extend(reaching_cells(Copied::Formulas(range), &self.names).await?);
            }
        }
        Ok(found)
    }
}

#[test]
fn every_text_that_excel_may_take_for_a_formula_is_judged() {
    use deskhand_tools::script::Access;
    use serde_json::json;
    let reaches = |member, values| {
        let step = Step::example(Access::Set, member, values);
        step.texts().iter().any(|text| text_reaches_out(&step, text))
    };
    for (member, values) in [
        ("Range.values", json!([[["+IMAGE(A1)"]]])),
        ("Range.values", json!([[["'=WEBSERVICE(A1)"]]])),
        ("Range.formulasR1C1", json!([[["=WEBSERVICE(RC[1])"]]])),
        ("Range.formulasLocal", json!([[["=WEBDIENST(A1)"]]])),
        ("Range.replaceAll", json!(["X", "WEB"])),
        ("NamedItemCollection.add", json!(["nx", "EVALUATE(A1)"])),
        ("NamedItemCollection.addFormulaLocal", json!(["nx", "AUSWERTEN(A1)"])),
        ("NamedItem.formula", json!(["=EVALUATE(A1)"])),
        ("ConditionalFormatRule.formula", json!(["IMAGE(A1)"])),
        ("ColorScaleConditionalFormat.criteria", json!([{"minimum": {"formula": "RTD(A1)"}}])),
        ("DataValidation.rule", json!([{"custom": {"formula": "WEBSERVICE(A1)"}}])),
        ("DataValidation.rule", json!([{"list": {"source": "5\" disk,=WEBSERVICE(A1)"}}])),
    ] {
        assert!(reaches(member, values), "{member}");
    }
    for (member, values) in [
        ("Range.values", json!([[["An image | a|b"]]])),
        ("Range.formulas", json!([[["=SUM(A:A)"]]])),
        ("Range.numberFormatLocal", json!([[["@"]]])),
        ("NamedItemCollection.add", json!(["Image", "=Data!A1"])),
        ("DataValidation.rule", json!([{"list": {"source": "Text,Image,Call"}}])),
    ] {
        assert!(!reaches(member, values), "{member}");
    }
}
