//! Adding, renaming, moving, hiding, copying and deleting worksheets.

use ironcalc::base::expressions::utils::quote_name;

use super::sheet::{Sheet, access_denied, already_exists, invalid_operation};
use crate::excel::Workbook;
use crate::excel::data::pivots::Pivot;
use crate::excel::file::element::{Element, MAIN};
use crate::excel::file::parts::Part;
use crate::excel::formula::calculation::Engine;
use crate::excel::formula::formulas::rewrite_tree;
use crate::excel::formula::names::Name;
use crate::excel::formula::syntax::{Kind, LOST, Token, rewrite, rewritten, same};
use crate::excel::grid::area::{Area, Place};
use crate::excel::rules::regions;
use crate::ooxml::is_xml_character;
use crate::protocol::{Error, Result};

/// In UTF-16 units.
const MAX_NAME_LENGTH: usize = 31;

#[derive(Clone, PartialEq)]
pub enum Tab {
    Sheet(usize),
    /// The `sheet` element of a chart sheet, which Office.js does not see.
    Other(Element),
}

impl Workbook {
    /// The worksheets, from left to right.
    pub(crate) fn order(&self) -> Vec<usize> {
        self.tabs
            .iter()
            .filter_map(|tab| if let Tab::Sheet(sheet) = tab { Some(*sheet) } else { None })
            .collect()
    }

    pub(crate) fn tab_of(&self, sheet: usize) -> usize {
        self.tabs.iter().position(|tab| *tab == Tab::Sheet(sheet)).unwrap_or_default()
    }

    pub(crate) fn sheet_named(&self, name: &str) -> Option<usize> {
        self.sheets.iter().position(|sheet| !sheet.deleted && same(&sheet.name, name))
    }

    pub(crate) fn live(&self, &sheet: &usize) -> Result<usize> {
        if self.sheets[sheet].deleted { Err(Error::not_found()) } else { Ok(sheet) }
    }

    pub(crate) fn activate(&mut self, sheet: usize) -> Result<()> {
        if !self.sheets[sheet].is_visible() {
            return Err(invalid_operation("A hidden sheet cannot be activated."));
        }
        self.active = sheet;
        Ok(())
    }

    pub(crate) fn is_structure_locked(&self) -> bool {
        self.part
            .tree
            .at("workbookProtection")
            .is_some_and(|protection| protection.has("lockStructure"))
    }

    fn check_structure(&self) -> Result<()> {
        if self.is_structure_locked() { Err(access_denied()) } else { Ok(()) }
    }

    fn is_taken(&self, name: &str) -> bool {
        let is_other = |tab: &Tab| match tab {
            Tab::Other(entry) => entry.get("name").is_some_and(|other| same(other, name)),
            _ => false,
        };
        self.sheet_named(name).is_some() || self.tabs.iter().any(is_other)
    }

    fn check_sheet_name(&self, name: &str) -> Result<()> {
        let is_valid = (1..=MAX_NAME_LENGTH).contains(&name.encode_utf16().count())
            && name
                .chars()
                .all(|character| is_xml_character(character) && !r"\/*?:[]".contains(character))
            && name.trim_matches('\'') == name
            && !name.eq_ignore_ascii_case("History");
        match (is_valid, self.is_taken(name)) {
            (false, _) => {
                Err(Error::invalid_argument(format!("A sheet cannot be called {name:?}.")))
            }
            (_, true) => Err(already_exists()),
            _ => Ok(()),
        }
    }

    /// Returns the index of the new sheet, which is the last.
    pub(crate) fn add_sheet(&mut self, name: Option<String>) -> Result<usize> {
        self.check_structure()?;
        let unused =
            || (1..).map(|number| format!("Sheet{number}")).find(|name| !self.is_taken(name));
        let name = name.or_else(unused).unwrap_or_default();
        self.check_sheet_name(&name)?;
        let ids = self.part.tree.list("sheets").iter().filter_map(|entry| entry.number("sheetId"));
        let id = ids.chain(self.sheets.iter().map(|sheet| sheet.id)).max().unwrap_or(0) + 1;
        let serial = self.next_serial();
        let sheet = self.sheets.len();
        let tree =
            Element::new("worksheet").with("xmlns", MAIN).holding([Element::new("sheetData")]);
        let part = Part::new(
            "worksheet",
            format!("xl/worksheets/sheet{serial}.xml"),
            "spreadsheetml.worksheet",
            tree,
        );
        let selection = vec![Place { sheet, row: 1, column: 1 }.area()];
        self.sheets.push(Sheet {
            name,
            id,
            part: Part { id: format!("rId{serial}"), ..part },
            selection,
            ..Sheet::default()
        });
        self.engine.model.workbook.worksheets.push(Engine::blank_sheet());
        self.tabs.push(Tab::Sheet(sheet));
        self.unlink();
        Ok(sheet)
    }

    pub(crate) fn rename_sheet(&mut self, sheet: usize, name: String) -> Result<()> {
        self.check_structure()?;
        if self.sheet_named(&name) != Some(sheet) {
            self.check_sheet_name(&name)?;
        }
        let new = quote_name(&name);
        let old = std::mem::replace(&mut self.sheets[sheet].name, name.clone());
        for cache in self
            .part
            .all_mut("pivotCacheDefinition")
            .filter_map(|part| part.tree.at_mut("cacheSource/worksheetSource"))
        {
            if cache.get("sheet").is_some_and(|name| same(name, &old)) {
                cache.set("sheet", &name);
            }
        }
        self.rewrite_everywhere(&mut |_, token| {
            if token.names_sheet(&old) { Some(format!("{new}!{}", token.text)) } else { None }
        });
        Ok(())
    }

    /// `position` counts worksheets only, from 0.
    pub(crate) fn move_sheet(&mut self, sheet: usize, position: usize) -> Result<()> {
        self.check_structure()?;
        let there = *self
            .order()
            .get(position)
            .ok_or_else(|| Error::invalid_argument("There is no such position."))?;
        let from = self.tab_of(sheet);
        let to = self.tab_of(there);
        let tab = self.tabs.remove(from);
        self.tabs.insert(to, tab);
        Ok(())
    }

    /// Call before a sheet is hidden or deleted. If it is the active one, a neighbour takes over.
    fn leave(&mut self, sheet: usize) -> Result<()> {
        let others = Vec::from_iter(
            self.order()
                .into_iter()
                .filter(|other| *other != sheet && self.sheets[*other].is_visible()),
        );
        let next =
            others.iter().find(|other| self.tab_of(**other) > self.tab_of(sheet)).or(others.last());
        let next = *next.ok_or_else(|| {
            invalid_operation("A workbook must contain at least one visible worksheet.")
        })?;
        self.active = if self.active == sheet { next } else { self.active };
        Ok(())
    }

    pub(crate) fn set_visibility(&mut self, sheet: usize, visibility: &str) -> Result<()> {
        self.check_structure()?;
        let state = match visibility {
            "Visible" => "",
            "Hidden" => self.leave(sheet).map(|()| "hidden")?,
            _ => self.leave(sheet).map(|()| "veryHidden")?,
        };
        self.sheets[sheet].state = state.into();
        Ok(())
    }

    pub(crate) fn delete_sheet(&mut self, sheet: usize) -> Result<()> {
        self.check_structure()?;
        if self.sheets[sheet].state == "veryHidden" {
            return Err(invalid_operation("A very hidden sheet cannot be deleted."));
        }
        self.leave(sheet)?;
        self.drop_tables_within(Area::whole(sheet));
        let id = self.sheets[sheet].id;
        // No formula can name a sheet that is called this.
        let gone = Sheet { name: format!("[{id}]"), id, deleted: true, ..Sheet::default() };
        let name = std::mem::replace(&mut self.sheets[sheet], gone).name;
        self.engine.model.workbook.worksheets[sheet] = Engine::blank_sheet();
        self.tabs.retain(|tab| *tab != Tab::Sheet(sheet));
        self.names.retain(|name| name.scope != Some(id));
        self.pivots.retain(|pivot| pivot.area.sheet != sheet);
        self.rewrite_everywhere(&mut |_, token| {
            let rest = if matches!(token.kind, Kind::Lost) { "" } else { token.text };
            if token.names_sheet(&name) { Some(format!("{LOST}{rest}")) } else { None }
        });
        Ok(())
    }

    /// The copy goes before the tab `at`, and becomes the active sheet. Its tables get new names.
    pub(crate) fn copy_sheet(&mut self, source: usize, at: usize) -> Result<usize> {
        let mut copy = self.sheets[source].clone();
        let numbered = |number| {
            let suffix = format!(" ({number})");
            let stem = super::sheet::pattern(r" \([0-9]+\)$").replace(&copy.name, "").into_owned();
            stem.chars().take(MAX_NAME_LENGTH - suffix.len()).collect::<String>() + &suffix
        };
        let sheet = self.add_sheet((2..).map(numbered).find(|name| !self.is_taken(name)))?;
        let Sheet { name, id, part: Part { id: relationship, .. }, .. } =
            self.sheets[sheet].clone();
        let old_name = std::mem::replace(&mut copy.name, name);
        let old_id = std::mem::replace(&mut copy.id, id);
        for area in copy.merges.iter_mut().chain(&mut copy.selection) {
            area.sheet = sheet;
        }
        copy.part.id = relationship;
        for pivot in
            Vec::from_iter(self.pivots.iter().filter(|pivot| pivot.area.sheet == source).cloned())
        {
            let id = self.next_serial();
            let pivot = self.loaded(&pivot).unwrap_or(pivot);
            self.pivots.push(Pivot {
                id,
                area: Area { sheet, ..pivot.area },
                parts: None,
                ..pivot
            });
        }
        copy.part.links.retain(|part| !part.is("pivotTable"));
        if copy.part.all("slicer").next().is_some() {
            self.unsaved.insert("the slicers of a copied sheet");
            copy.part.links.retain(|part| !part.is("slicer"));
            copy.part.tree.visit(&mut |element| element.remove("slicerList"));
            regions::prune(&mut copy.part.tree);
        }
        let mut tables = Vec::new();
        copy.part.visit(&mut |part| {
            let serial = self.next_serial();
            let (stem, extension) = part.target.rsplit_once('.').unwrap_or_default();
            part.target = format!(
                "{}{serial}.{extension}",
                stem.trim_end_matches(|character: char| character.is_ascii_digit())
            );
            if part.is("table")
                && let Some(old) = part.tree.get("displayName").map(str::to_owned)
            {
                let new = self.unused_table_name(&format!("{old}_"), 2);
                part.tree = std::mem::take(&mut part.tree)
                    .with("id", serial)
                    .with("name", &new)
                    .with("displayName", &new);
                tables.push((old, new));
            }
        });

        let prefix = quote_name(&copy.name);
        let mut retarget = |token: &Token| match token.kind {
            Kind::Structured(table, inside) => tables
                .iter()
                .find(|(old, _)| same(old, table))
                .map(|(_, new)| format!("{new}[{inside}]")),
            _ => {
                if token.names_sheet(&old_name) {
                    Some(format!("{prefix}!{}", token.text))
                } else {
                    None
                }
            }
        };
        for formula in copy.formulas.values_mut() {
            formula.text = rewritten(&formula.text, &mut retarget);
        }
        copy.part.visit(&mut |part| {
            rewrite_tree(&mut part.tree, &mut |text| rewrite(text, &mut retarget))
        });
        // The copy gets a name of its own for each of the sheet's, and for each of the workbook's
        // that refers to it.
        for name in self.names.clone() {
            let formula = rewritten(&name.formula, &mut retarget);
            let is_shared = name.scope.is_none()
                && formula != name.formula
                && self.name_index(Some(old_id), &name.name).is_none();
            if name.scope == Some(old_id) || is_shared {
                self.names.push(Name { scope: Some(id), formula, ..name });
            }
        }
        self.active = if copy.is_visible() { sheet } else { self.active };
        self.sheets[sheet] = copy;
        self.engine.model.workbook.worksheets[sheet].sheet_data = self.data(source).clone();
        self.tabs[at..].rotate_right(1);
        self.unlink();
        Ok(sheet)
    }
}
