//! A formula's text, which Office.js, the file and IronCalc each spell in their own way.

use std::collections::HashMap;
use std::sync::LazyLock;

use ironcalc::base::expressions::lexer::util::{MarkedToken, get_tokens};
use ironcalc::base::expressions::parser::Node as Syntax;
use ironcalc::base::expressions::parser::stringify::{to_excel_array_formula_string, to_excel_string};
use ironcalc::base::expressions::token::TokenType;
use ironcalc::base::expressions::types::CellReferenceRC;
use ironcalc::base::types::Cell;
use regex::{Captures, Regex};

use super::Workbook;
use super::area::{Area, Place};
use super::sheet::Sheet;
use crate::ooxml::Package;
use crate::protocol::{Error, Result};

const LONGEST_FORMULA: usize = 8192;
/// A table's column in its brackets, where an apostrophe escapes the next character.
const COLUMN: &str = r"\[(?:'.|[^\]'])*\]";

/// A pattern that first passes over string literals, so that nothing in one is taken for syntax.
fn outside_strings(pattern: &str) -> Regex {
    Regex::new(&format!(r#""[^"]*"|({pattern})"#)).expect("the pattern is valid")
}

fn rewrite(formula: &str, pattern: &Regex, replace: impl Fn(&Captures) -> String) -> String {
    let replace = |found: &Captures| if found.get(1).is_some() { replace(found) } else { found[0].to_owned() };
    pattern.replace_all(formula, replace).into_owned()
}

/// Drops the marks that the file puts before newer functions and their parameters.
pub fn without_prefixes(formula: &str) -> String {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| outside_strings(r"_xl(?:fn|ws|pm)\."));
    rewrite(formula, &PREFIX, |_| String::new())
}

/// Excel puts functions and addresses in capitals.
fn capitalised(formula: &str) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        outside_strings(r"'[^']*'|\[[^\]]*\]|[\w.]+[!\[]|(\b[a-zA-Z][\w.]*\(|\b[a-zA-Z]{1,3}\$?[0-9]+\b)")
    });
    rewrite(formula, &WORD, |found| if found.get(2).is_some() { found[0].to_uppercase() } else { found[0].to_owned() })
}

/// IronCalc's parser stops without complaint at the first token that cannot continue the formula.
fn has_leftovers(formula: &str) -> bool {
    use TokenType::*;
    let (mut depth, mut after_operand) = (0, false);
    let tokens = get_tokens(formula);
    let is_cut_short = tokens.last().is_some_and(|last| (last.end as usize) < formula.trim_end().chars().count());
    is_cut_short
        || tokens.into_iter().any(|MarkedToken { token, .. }| {
            let is_operand = matches!(token, Ident(_) | String(_) | Number(_) | Boolean(_) | Error(_))
                || matches!(token, Reference { .. } | Range { .. } | StructuredReference { .. });
            depth += i32::from(matches!(token, LeftParenthesis | LeftBrace));
            depth -= i32::from(matches!(token, RightParenthesis | RightBrace));
            let is_stray = matches!(token, Illegal(_) | Bang) || (depth == 0 && matches!(token, Comma | Semicolon));
            let is_wrong = is_stray || depth < 0 || (is_operand && after_operand);
            after_operand = is_operand || matches!(token, RightParenthesis | RightBrace | Percent);
            is_wrong
        })
}

fn refers_to_table(formula: &str) -> bool {
    formula.split('"').step_by(2).any(|outside| outside.contains('['))
}

pub fn read_table_formulas(package: &mut Package, sheets: &[Sheet]) -> anyhow::Result<HashMap<Place, String>> {
    let mut formulas = HashMap::new();
    if sheets.iter().all(|sheet| sheet.tables.is_empty()) {
        return Ok(formulas);
    }
    for (index, sheet) in sheets.iter().enumerate() {
        let root = package.tree(&sheet.part)?;
        let xml = &package.xml;
        formulas.extend(xml.descendants(root).filter_map(|cell| {
            let formula = Some(xml.text(xml.child(cell, "x:f")?)).filter(|formula| refers_to_table(formula))?;
            Some((Area::parse(index, xml.attribute(cell, "r")?)?.first(), formula))
        }));
    }
    Ok(formulas)
}

impl Workbook {
    fn context(&self, place: Place) -> CellReferenceRC {
        CellReferenceRC { sheet: self.grid(place.sheet).name.clone(), row: place.row, column: place.column }
    }

    fn table_at(&self, place: Place) -> Option<&str> {
        self.sheets[place.sheet].tables.iter().find(|table| table.area.contains(place)).map(|table| &*table.name)
    }

    /// A cell's formula as Office.js reads it.
    pub(super) fn formula(&self, place: Place) -> Option<String> {
        static THIS_ROW: LazyLock<Regex> = LazyLock::new(|| {
            outside_strings(&format!(r"([\w.]+)\[\[#This Row\], ?(?:\[(\w+)\]|({COLUMN}(?::{COLUMN})?))\]"))
        });
        let Some(formula) = self.spellings.get(&place) else {
            let formula = self.engine.model.get_cell_formula(place.sheet as u32, place.row, place.column).ok()??;
            return Some(capitalised(&formula));
        };
        let shortened = rewrite(&without_prefixes(formula), &THIS_ROW, |found| {
            let table = if self.table_at(place) == Some(&found[2]) { "" } else { &found[2] };
            format!("{table}[@{}]", found.get(3).or(found.get(4)).map_or("", |columns| columns.as_str()))
        });
        Some(format!("={shortened}"))
    }

    /// A cell's formula as the file holds it.
    pub(super) fn stored_formula(&self, place: Place, cell: &Cell) -> Option<String> {
        let (syntax, _) = &self.engine.model.parsed_formulas[place.sheet][cell.get_formula()? as usize];
        let formula = match (self.spellings.get(&place).filter(|formula| refers_to_table(formula)), cell) {
            (Some(formula), _) => formula.clone(),
            (None, Cell::ArrayFormula { .. }) => to_excel_array_formula_string(syntax, &self.context(place)),
            (None, _) => to_excel_string(syntax, &self.context(place)),
        };
        Some(capitalised(&formula))
    }

    /// Returns `formula` as IronCalc takes it. IronCalc would store one that it cannot parse; Excel refuses it.
    pub(super) fn checked_formula(&mut self, place: Place, formula: &str) -> Result<String> {
        static THIS_ROW: LazyLock<Regex> =
            LazyLock::new(|| outside_strings(&format!(r"([\w.]*)\[@(?:({COLUMN}(?::{COLUMN})?)|([^\[\]]+))\]")));
        let formula = rewrite(formula, &THIS_ROW, |found| {
            let table = if found[2].is_empty() { self.table_at(place).unwrap_or_default() } else { &found[2] };
            let columns = found.get(3).map_or_else(|| format!("[{}]", &found[4]), |it| it.as_str().to_owned());
            format!("{table}[[#This Row],{columns}]")
        });
        let context = self.context(place);
        if formula.chars().count() >= LONGEST_FORMULA
            || has_leftovers(&formula)
            || matches!(self.engine.parser.parse(&formula, &context), Syntax::ParseErrorKind { .. })
        {
            return Err(Error::invalid_argument("The argument is invalid or missing or has an incorrect format."));
        }
        Ok(formula)
    }

    /// Enters a checked formula into an empty cell.
    pub(super) fn put_formula(&mut self, place: Place, formula: String) -> Result<()> {
        let Place { sheet, row, column } = place;
        let entered = self.engine.model.update_cell_with_formula(sheet as u32, row, column, format!("={formula}"));
        self.spellings.insert(place, capitalised(&formula));
        entered.map_err(Error::invalid_argument)
    }
}
