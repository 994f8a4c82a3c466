//! Saving. IronCalc's own writer drops tables, charts and pivots, so what changed is put into the
//! original package.

use std::collections::HashMap;

use anyhow::Result;
use ironcalc::base::types::ArrayKind;

use super::element::Element;
use super::parts::{Part, patch};
use crate::excel::Workbook;
use crate::excel::worksheets::tabs::Tab;

/// The children of `workbook`.
pub const ORDER: &str = "fileVersion fileSharing workbookPr AlternateContent revisionPtr \
                         workbookProtection bookViews sheets functionGroups externalReferences \
                         definedNames calcPr oleSize customWorkbookViews pivotCaches extLst";

/// What a cell's `cm="1"` points to, and what makes its array formula a spilling one.
const METADATA: &str = concat!(
    r#"<metadata xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><metadataTypes count="1">"#,
    r#"<metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" pasteAll="1" pasteValues="1" merge="1" "#,
    r#"splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1" coerce="1" cellMeta="1"/>"#,
    r#"</metadataTypes><futureMetadata name="XLDAPR" count="1"><bk><extLst>"#,
    r#"<ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}"><dynamicArrayProperties fDynamic="1" fCollapsed="0" "#,
    r#"xmlns="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray"/></ext></extLst></bk>"#,
    r#"</futureMetadata><cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>"#,
);

impl Workbook {
    pub(crate) fn patched_file(&mut self) -> Result<Vec<u8>> {
        self.calculate();
        self.store_pivots();
        let mut before = self.opened.part.clone();
        let mut now = self.part.clone();
        let mut texts = HashMap::new();
        before.links.extend(self.opened.sheets.iter().map(|(sheet, _)| sheet.part.clone()));
        for part in now.all_mut("styles") {
            part.tree = self.styles.tree.clone();
        }
        let is_rearranged = self.list_tabs(&mut now.tree);
        for sheet in self.order() {
            let mut part = self.sheet_part(sheet);
            // Two selected tabs would be edited as a group.
            let is_active = sheet == self.active;
            let view = part
                .tree
                .at_mut("sheetViews/sheetView")
                .filter(|view| is_rearranged && view.has("tabSelected"));
            if !is_active && let Some(view) = view {
                view.unset("tabSelected");
            }
            if self.has_changed(sheet, &part) {
                texts.insert(part.target.clone(), self.sheet_text(sheet, part.tree.clone()));
                if now.links.iter().all(|link| !link.is("sheetMetadata"))
                    && !self.arrays(sheet, ArrayKind::Dynamic).is_empty()
                {
                    let tree = Element::parse(METADATA)?;
                    let metadata = Part::new(
                        "sheetMetadata",
                        "xl/metadata.xml".into(),
                        "spreadsheetml.sheetMetadata",
                        tree,
                    );
                    now.links.push(Part { id: "rIdMetadata".into(), ..metadata });
                }
            }
            now.links.push(part);
        }
        // Excel rebuilds the chain, and takes one that lists a cell without a formula for
        // corruption.
        now.links.retain(|part| !part.is("calcChain") || texts.is_empty() && !is_rearranged);
        patch(&self.opened.file, &before, &now, texts)
    }

    /// Brings the workbook's lists of sheets and names up to date, and returns whether the first
    /// changed.
    fn list_tabs(&self, tree: &mut Element) -> bool {
        let entry = |tab: &Tab| match tab {
            Tab::Other(entry) => entry.clone(),
            Tab::Sheet(sheet) => {
                let sheet = &self.sheets[*sheet];
                let known = tree
                    .list("sheets")
                    .iter()
                    .find(|entry| entry.number("sheetId") == Some(sheet.id))
                    .cloned();
                let new =
                    || Element::new("sheet").with("sheetId", sheet.id).pointing_to(&sheet.part.id);
                let mut entry = known.unwrap_or_else(new).with("name", &sheet.name);
                if entry.get("state") != Some("visible") || !sheet.is_visible() {
                    entry.set_unless("state", &*sheet.state, "");
                }
                entry
            }
        };
        let entries = Vec::from_iter(self.tabs.iter().map(entry));
        let is_rearranged = entries != tree.list("sheets");
        if self.names != self.opened.names || self.tabs != self.opened.tabs {
            let names = Element::new("definedNames")
                .holding(self.names.iter().map(|name| name.write(&entries)));
            tree.put(names, ORDER);
            tree.children.retain(|child| !child.is("definedNames") || !child.children.is_empty());
        }
        if is_rearranged && let Some(view) = tree.at_mut("bookViews/workbookView") {
            view.set_unless("activeTab", self.tab_of(self.active), 0);
            view.unset("firstSheet");
        }
        tree.ensure("sheets", ORDER).children = entries;
        is_rearranged
    }
}
