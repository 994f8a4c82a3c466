//! Defined names.

use ironcalc::base::expressions::utils::quote_name;

use super::syntax::{Kind, rewrite, rewritten, same};
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::grid::area::{Area, Place};
use crate::excel::worksheets::sheet::{already_exists, pattern};
use crate::protocol::{Error, Result};

pub const PRINT_AREA: &str = "Print_Area";
pub const PRINT_TITLES: &str = "Print_Titles";
pub const FILTER_RANGE: &str = "_FilterDatabase";
/// What the file puts before the names that Excel gives a meaning.
const BUILT_IN: &str = "_xlnm.";

#[derive(Clone, Default, PartialEq)]
pub struct Name {
    pub name: String,
    /// The `sheetId` of its sheet, unless it is the workbook's.
    pub scope: Option<u32>,
    /// Without its `=`.
    pub formula: String,
    /// Its `definedName`, for the other attributes.
    pub element: Element,
}

impl Name {
    /// `tabs` are the `sheet` elements.
    pub fn read(element: &Element, tabs: &[Element]) -> Self {
        let name = element.get("name").unwrap_or_default();
        Self {
            name: name.strip_prefix(BUILT_IN).unwrap_or(name).to_owned(),
            scope: element
                .number::<usize>("localSheetId")
                .and_then(|tab| tabs.get(tab)?.number("sheetId")),
            formula: element.text.clone(),
            element: element.clone(),
        }
    }

    pub fn write(&self, tabs: &[Element]) -> Element {
        let mut element = self.element.clone().saying(&self.formula);
        let tab =
            self.scope.and_then(|id| tabs.iter().position(|tab| tab.number("sheetId") == Some(id)));
        if let Some(tab) = tab {
            element.set("localSheetId", tab);
        }
        element
    }
}

/// For tables too. A name must not look like a cell's address, in either style.
pub fn check_name(name: &str) -> Result<()> {
    let is_valid = pattern(r"^[\p{L}_\\][\p{L}\p{N}_.\\?]*$").is_match(name)
        && name.chars().count() <= 255
        && Area::parse(0, name).is_none()
        && !pattern("(?i)^(R[0-9]*|C[0-9]*|R[0-9]*C[0-9]*|true|false)$").is_match(name);
    if is_valid {
        Ok(())
    } else {
        Err(Error::invalid_argument(format!("{name:?} cannot be a name.")))
    }
}

impl Workbook {
    pub(crate) fn name_index(&self, scope: Option<u32>, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other.scope == scope && same(&other.name, name))
    }

    /// A sheet's own name hides the workbook's.
    pub(crate) fn name_seen_from(&self, sheet: usize, name: &str) -> Option<&Name> {
        Some(
            &self.names[self
                .name_index(Some(self.sheets[sheet].id), name)
                .or_else(|| self.name_index(None, name))?],
        )
    }

    /// Whether IronCalc understands it: it is one range, or a function.
    pub(crate) fn is_plain(&self, name: &Name) -> bool {
        let mut is_range = false;
        rewrite(&name.formula, &mut |token| {
            is_range |= matches!(token.kind, Kind::Reference(_))
                && token.prefix.len() + token.text.len() == name.formula.len();
            None
        });
        is_range || name.formula.trim_start_matches("_xlfn.").starts_with("LAMBDA(")
    }

    /// What does not start with `=` is text, and a reference without a sheet is to the active one.
    pub(crate) fn definition(&mut self, scope: Option<u32>, formula: &str) -> Result<String> {
        let Some(formula) = formula.strip_prefix('=') else {
            return Ok(format!("\"{}\"", formula.replace('"', "\"\"")));
        };
        let sheet =
            self.sheets.iter().position(|sheet| Some(sheet.id) == scope).unwrap_or(self.active);
        let own = quote_name(&self.sheets[sheet].name);
        let qualified = rewritten(formula, &mut |token| {
            if matches!(token.kind, Kind::Reference(_)) && token.prefix.is_empty() {
                Some(format!("{own}!{}", token.text))
            } else {
                None
            }
        });
        // A name may be a list of ranges, which IronCalc only parses as arguments.
        let checked =
            self.checked_formula(Place { sheet, row: 1, column: 1 }, &format!("N({qualified})"))?;
        Some(checked[2..checked.len() - 1].to_owned())
            .filter(|text| !text.is_empty())
            .ok_or_else(|| Error::invalid_argument("The formula is empty."))
    }

    /// Returns the new name's index.
    pub(crate) fn add_name(
        &mut self,
        scope: Option<u32>,
        name: &str,
        formula: String,
    ) -> Result<usize> {
        check_name(name)?;
        if self.name_index(scope, name).is_some() || self.table_named(name).is_some() {
            return Err(already_exists());
        }
        let prefix =
            if [PRINT_AREA, PRINT_TITLES, FILTER_RANGE].contains(&name) { BUILT_IN } else { "" };
        let element = Element::new("definedName").with("name", format!("{prefix}{name}"));
        self.names.push(Name { name: name.into(), scope, formula, element });
        self.unlink();
        Ok(self.names.len() - 1)
    }

    /// The areas that one of a sheet's own names stands for.
    pub(crate) fn named_areas(&self, sheet: usize, name: &str) -> Vec<Area> {
        let index = self.name_index(Some(self.sheets[sheet].id), name);
        index
            .and_then(|index| self.resolve_all(sheet, &self.names[index].formula).ok())
            .unwrap_or_default()
    }

    pub(crate) fn set_named_areas(
        &mut self,
        sheet: usize,
        name: &str,
        areas: &[Area],
    ) -> Result<()> {
        let scope = Some(self.sheets[sheet].id);
        self.names.retain(|other| other.scope != scope || other.name != name);
        self.add_name(
            scope,
            name,
            Vec::from_iter(areas.iter().map(|area| self.absolute(*area))).join(","),
        )
        .map(drop)
    }
}
