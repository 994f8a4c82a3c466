//! The part of the workbook's dump that has a sheet's tables, filter, rules, charts, pivot tables
//! and slicers.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::excel::Workbook;
use crate::excel::data::filters::Owner;
use crate::excel::data::slicers::Source;
use crate::excel::drawings::chart_xml;
use crate::excel::drawings::charts::Chart;
use crate::excel::grid::addresses::joined;
use crate::excel::grid::area::{Area, Axis};
use crate::excel::rules::conditional::LOOKS;
use crate::excel::rules::validation::message;

/// The same cells give the same addresses, however they were cut up.
fn ranges(areas: &[Area]) -> String {
    let cuts = Vec::from_iter(BTreeSet::from_iter(
        areas.iter().flat_map(|area| [area.top, area.bottom + 1]),
    ));
    let bands = cuts.windows(2).flat_map(|cut| {
        areas
            .iter()
            .filter(|area| area.rows().contains(&cut[0]))
            .map(|area| area.with_span(Axis::Rows, (cut[0], cut[1] - 1)))
    });
    Vec::from_iter(joined(bands.collect()).into_iter().map(Area::local_address)).join(",")
}

/// Objects come in the order of their first field, not in that of their making.
fn sorted(objects: impl IntoIterator<Item = Value>) -> Value {
    let mut objects = Vec::from_iter(objects);
    objects.sort_by_cached_key(Value::to_string);
    objects.into()
}

impl Workbook {
    fn dump_filter(&self, owner: Owner) -> Value {
        self.filter(owner)
            .map(|(_, area)| {
                json!({
                    "range": area.local_address(),
                    "criteria": self.all_criteria(owner),
                })
            })
            .into()
    }

    fn dump_chart(&mut self, chart: Chart) -> Value {
        let names = Vec::from_iter(
            (0..chart_xml::series(self.plot(chart)).len())
                .map(|index| self.series_name(chart, index)),
        );
        let title = self.chart_title(chart);
        let plot = self.plot(chart);
        let [left, top, width, height] = self.frame(chart);
        let series = chart_xml::series(plot).into_iter().zip(names).map(|(series, name)| {
            let [categories, values] =
                chart_xml::dimensions(plot).map(|child| chart_xml::reference(series, child));
            json!({"name": name, "categories": categories, "values": values})
        });
        let [category, value] = [false, true].map(|is_value| {
            chart_xml::title(&plot.list("plotArea")[chart_xml::axis(plot, is_value)?])
        });
        json!({
            "name": self.chart_name(chart),
            "type": chart_xml::kind(plot),
            "left": left,
            "top": top,
            "width": width,
            "height": height,
            "title": title,
            "categoryTitle": category,
            "valueTitle": value,
            "series": series.collect::<Value>(),
            "legend": plot.at("legend").map(|legend| chart_xml::LEGENDS.name(legend.val("legendPos"))),
        })
    }

    pub(crate) fn dump_objects(&mut self, sheet: usize, dump: &mut Value) {
        dump["filter"] = self.dump_filter(Owner { sheet, table: None });
        dump["tables"] =
            sorted(self.tables.iter().filter(|table| table.area.sheet == sheet).map(|table| {
                let is_banded = self.is_banded(table);
                json!({
                    "name": table.name,
                    "range": table.area.local_address(),
                    "columns": table.columns,
                    "showHeaders": table.has_header,
                    "showTotals": table.has_totals,
                    "showBandedRows": is_banded,
                    "style": self.table_style(table),
                    "filter": self.dump_filter(table.owner()),
                })
            }));
        dump["conditionalFormats"] = Value::from_iter(self.rules(sheet).iter().map(|rule| {
            json!({
                "range": ranges(&rule.areas),
                "type": rule.kind(),
                "stopIfTrue": rule.stops(),
                "formulas": rule.formulas(),
                "operator": (rule.kind() == "CellValue").then(|| rule.cell_value()["operator"].take()),
                "criteria": self.scale_criteria(rule),
                "barColor": self.bar_color(rule),
                "format": Value::from_iter(LOOKS.map(|path| (path, self.rule_look(rule, path)))),
            })
        }));
        dump["validations"] = sorted(self.validations(sheet).iter().map(|(areas, rule)| {
            json!({
                "range": ranges(areas),
                "rule": self.validation_rule(rule),
                "ignoreBlanks": rule.has("allowBlank"),
                "errorAlert": message(rule, true),
                "prompt": message(rule, false),
            })
        }));
        dump["charts"] = sorted(self.charts(sheet).into_iter().map(|chart| self.dump_chart(chart)));
        dump["pivotTables"] =
            sorted(self.pivots.iter().filter(|pivot| pivot.area.sheet == sheet).map(|pivot| {
                let data = pivot.data.iter().map(|datum| {
                    json!({
                        "name": datum.name,
                        "field": datum.field,
                        "summarizeBy": datum.function,
                        "numberFormat": datum.code,
                    })
                });
                let [rows, columns, filters] = &pivot.axes;
                json!({
                    "name": pivot.name,
                    "range": pivot.area.local_address(),
                    "source": pivot.source,
                    "rows": rows,
                    "columns": columns,
                    "filters": filters,
                    "data": data.collect::<Value>(),
                })
            }));
        let slicers =
            Vec::from_iter(self.live_slicers().filter(|slicer| slicer.sheet == sheet).cloned());
        dump["slicers"] = sorted(slicers.iter().map(|slicer| {
            let source = match slicer.source {
                Source::Table(id) => self.table(&id).ok().map(|table| table.name),
                Source::Pivot(id) => self.pivot(&id).ok().map(|pivot| pivot.name),
                Source::File => None,
            };
            let items = self.slicer_items(slicer).unwrap_or_default();
            let selected = Vec::from_iter(
                items.into_iter().filter_map(|(name, is_selected)| is_selected.then_some(name)),
            );
            let [left, top] = slicer.corner;
            json!({
                "name": slicer.name,
                "source": source,
                "field": slicer.field,
                "left": left,
                "top": top,
                "selected": selected,
            })
        }));
    }
}
