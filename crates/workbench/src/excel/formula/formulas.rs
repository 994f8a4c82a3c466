//! A formula's text, which Office.js, the file and IronCalc each spell in their own way.

use ironcalc::base::expressions::lexer::util::{MarkedToken, get_tokens};
use ironcalc::base::expressions::parser::Node as Syntax;
use ironcalc::base::expressions::parser::stringify::{
    to_excel_array_formula_string, to_excel_string,
};
use ironcalc::base::expressions::token::TokenType;
use ironcalc::base::expressions::types::CellReferenceRC;
use ironcalc::base::expressions::utils::quote_name;
use ironcalc::base::types::Cell;

use super::structured::Selector;
use super::syntax::{Kind, LOST, Token, rewrite, rewritten, same};
use crate::excel::Workbook;
use crate::excel::data::tables::Table;
use crate::excel::file::element::Element;
use crate::excel::grid::area::Place;
use crate::excel::grid::read::Content;
use crate::protocol::{Error, Result};

const MAX_FORMULA_LENGTH: usize = 8192;
/// How many names deep a name's definition may go.
const MAX_NAME_DEPTH: usize = 6;
/// The elements, of a sheet or of its tables and charts, whose text is a formula.
const HOLDERS: [&str; 6] =
    ["f", "formula", "formula1", "formula2", "calculatedColumnFormula", "totalsRowFormula"];

/// The text is the truth: IronCalc forgets spaces and brackets, and knows a table's cells only by
/// their address.
#[derive(Clone, PartialEq)]
pub struct Formula {
    /// Without its `=`, and with references to tables as the file has them.
    pub text: String,
    /// Whether the text is the file's, where newer functions have prefixes and ranges intersect
    /// without an `@`.
    pub is_stored: bool,
    /// IronCalc's result and Excel's, where they differed on opening. Excel's stands until
    /// IronCalc's changes.
    pub correction: Option<Box<[Content; 2]>>,
}

fn bare(word: &str) -> &str {
    ["_xlfn.", "_xlws.", "_xlpm."]
        .iter()
        .fold(word, |word, prefix| word.strip_prefix(prefix).unwrap_or(word))
}

/// Drops the marks that the file puts before newer functions and their parameters.
pub fn without_prefixes(formula: &str) -> String {
    rewritten(formula, &mut |token| {
        if token.text.starts_with("_xl") { Some(bare(token.text).to_owned()) } else { None }
    })
}

/// Changes each formula in a tree.
pub fn rewrite_tree(tree: &mut Element, change: &mut dyn FnMut(&str) -> Option<String>) {
    tree.visit(&mut |element| {
        if HOLDERS.contains(&element.local()) {
            element.text = change(&element.text).unwrap_or(std::mem::take(&mut element.text));
        } else if element.is("cfvo")
            && let Some(new) = element.get("val").and_then(&mut *change)
        {
            element.set("val", new);
        }
    });
}

/// IronCalc's parser stops without complaint at the first token that cannot continue the formula.
fn has_leftovers(formula: &str) -> bool {
    use TokenType::*;
    let mut depth = 0;
    let mut after_operand = false;
    let tokens = get_tokens(formula);
    let is_cut_short =
        tokens.last().is_some_and(|last| (last.end as usize) < formula.trim_end().chars().count());
    is_cut_short
        || tokens.into_iter().any(|MarkedToken { token, .. }| {
            let is_operand =
                matches!(token, Ident(_) | String(_) | Number(_) | Boolean(_) | Error(_))
                    || matches!(
                        token,
                        Reference { .. } | Range { .. } | StructuredReference { .. }
                    );
            depth += i32::from(matches!(token, LeftParenthesis | LeftBrace));
            depth -= i32::from(matches!(token, RightParenthesis | RightBrace));
            let is_stray = matches!(token, Illegal(_) | Bang)
                || (depth == 0 && matches!(token, Comma | Semicolon));
            let is_wrong = is_stray || depth < 0 || (is_operand && after_operand);
            after_operand = is_operand || matches!(token, RightParenthesis | RightBrace | Percent);
            is_wrong
        })
}

impl Workbook {
    pub(crate) fn context(&self, place: Place) -> CellReferenceRC {
        CellReferenceRC {
            sheet: self.sheets[place.sheet].name.clone(),
            row: place.row,
            column: place.column,
        }
    }

    /// The table that a token in a formula at `place` refers to, and which part of it.
    pub(crate) fn selected(&self, place: Place, token: &Token) -> Option<(&Table, Selector)> {
        match token.kind {
            Kind::Structured("", inside) => self.table_at(place).zip(Selector::parse(inside)),
            Kind::Structured(name, inside) => self.table_named(name).zip(Selector::parse(inside)),
            Kind::Name => Some((self.table_named(token.text)?, Selector::default())),
            _ => None,
        }
    }

    /// A cell's formula as Office.js reads it.
    pub(crate) fn formula(&self, place: Place) -> Option<String> {
        Some(self.shown(place, &self.sheets[place.sheet].formulas.get(&place.key())?.text))
    }

    pub(crate) fn shown(&self, place: Place, formula: &str) -> String {
        if !formula.contains('[') && !formula.contains("_xl") {
            return format!("={formula}");
        }
        let shown = rewritten(formula, &mut |token| match self.selected(place, token) {
            Some((table, selector)) => {
                Some(selector.shown(&table.name, table.area.contains(place)))
            }
            None => {
                if token.text.starts_with("_xl") {
                    Some(bare(token.text).to_owned())
                } else {
                    None
                }
            }
        });
        format!("={shown}")
    }

    /// A cell's formula as the file holds it.
    pub(crate) fn stored_formula(&self, place: Place, cell: &Cell) -> Option<String> {
        let formula = self.sheets[place.sheet].formulas.get(&place.key())?;
        if formula.is_stored {
            return Some(formula.text.clone());
        }
        let (syntax, _) =
            &self.engine.model.parsed_formulas[place.sheet][cell.get_formula()? as usize];
        let theirs = match cell {
            Cell::ArrayFormula { .. } => {
                to_excel_array_formula_string(syntax, &self.context(place))
            }
            _ => to_excel_string(syntax, &self.context(place)),
        };
        let has_operator = formula.text.split('"').step_by(2).any(|outside| outside.contains('@'));
        if has_operator || theirs.contains("_xlpm.") || theirs.contains("ANCHORARRAY") {
            return Some(theirs);
        }
        let mut prefixed = Vec::new();
        rewrite(&theirs, &mut |token| {
            if token.text.starts_with("_xl") {
                prefixed.push(token.text.to_owned());
            }
            None
        });
        Some(rewritten(&formula.text, &mut |token| {
            prefixed
                .iter()
                .find(|function| {
                    matches!(token.kind, Kind::Function) && bare(function) == token.text
                })
                .cloned()
        }))
    }

    /// IronCalc is given addresses for tables, and the definitions of the names that are not plain
    /// ranges.
    pub(crate) fn for_engine(&self, place: Place, formula: &str, depth: usize) -> String {
        rewritten(formula, &mut |token| {
            if let Some((table, selector)) = self.selected(place, token) {
                let area = selector.area(table, place);
                if area.is_err() || !selector.is_this_row() {
                    self.engine.measured_tables.borrow_mut().insert(table.id);
                }
                return Some(match area {
                    Ok(area) if selector.is_this_row() => self.address(area),
                    Ok(area) => self.absolute(area),
                    Err(error) => error.to_owned(),
                });
            }
            match token.kind {
                Kind::Lost | Kind::Structured(..) => Some(LOST.into()),
                Kind::Name if depth < MAX_NAME_DEPTH => {
                    let sheet =
                        token.sheet().map_or(Some(place.sheet), |name| self.sheet_named(&name))?;
                    let name = self.name_seen_from(sheet, token.text)?;
                    let is_known = token.prefix.is_empty() && self.is_plain(name);
                    if !is_known {
                        Some(format!("({})", self.for_engine(place, &name.formula, depth + 1)))
                    } else {
                        None
                    }
                }
                _ => None,
            }
        })
    }

    /// Returns `formula` as Excel would keep it. IronCalc would store one that it cannot parse;
    /// Excel refuses it.
    pub(crate) fn checked_formula(&mut self, place: Place, formula: &str) -> Result<String> {
        let mut is_sound = formula.chars().count() < MAX_FORMULA_LENGTH;
        let formula = rewritten(formula, &mut |token| {
            let sheet = token.sheet().and_then(|name| self.sheet_named(&name));
            let prefix = sheet.map_or(token.prefix.into(), |sheet| {
                format!("{}!", quote_name(&self.sheets[sheet].name))
            });
            let name = || {
                self.name_seen_from(sheet.unwrap_or(place.sheet), token.text)
                    .map(|name| name.name.clone())
            };
            let text = match (&token.kind, self.selected(place, token)) {
                (_, Some((table, mut selector))) => {
                    for column in &mut selector.columns {
                        match table.column(column) {
                            Some(index) => column.clone_from(&table.columns[index]),
                            None => is_sound = false,
                        }
                    }
                    selector.stored(&table.name)
                }
                (Kind::Structured(..), None) => {
                    is_sound = false;
                    return None;
                }
                (Kind::Reference(reference), _) => reference.to(reference.area(0)).to_string(),
                (Kind::Function, _) => name().unwrap_or_else(|| token.text.to_uppercase()),
                _ if same(token.text, "true") || same(token.text, "false") => {
                    token.text.to_uppercase()
                }
                _ => name()?,
            };
            Some(prefix + &text)
        });
        let plain = self.for_engine(place, &formula, MAX_NAME_DEPTH);
        let context = self.context(place);
        if !is_sound
            || has_leftovers(&plain)
            || matches!(self.engine.parser.parse(&plain, &context), Syntax::ParseErrorKind { .. })
        {
            return Err(Error::invalid_argument(
                "The argument is invalid or missing or has an incorrect format.",
            ));
        }
        Ok(formula)
    }

    /// Changes tokens in every formula: those of cells, names, rules, tables and charts. `change`
    /// is told the cell that holds the formula, or else a place in row 0 of its sheet, or nothing.
    pub(crate) fn rewrite_everywhere(
        &mut self,
        change: &mut dyn FnMut(Option<Place>, &Token) -> Option<String>,
    ) {
        for (sheet, worksheet) in self.sheets.iter_mut().enumerate() {
            for (&(row, column), formula) in &mut worksheet.formulas {
                if let Some(text) = rewrite(&formula.text, &mut |token| {
                    change(Some(Place { sheet, row, column }), token)
                }) {
                    formula.text = text;
                }
            }
            let mut change = |text: &str| {
                rewrite(text, &mut |token| change(Some(Place { sheet, row: 0, column: 0 }), token))
            };
            worksheet.part.visit(&mut |part| rewrite_tree(&mut part.tree, &mut change));
        }
        let mut change = |text: &str| rewrite(text, &mut |token| change(None, token));
        for chart_sheet in self.part.all_mut("chartsheet") {
            chart_sheet.visit(&mut |part| rewrite_tree(&mut part.tree, &mut change));
        }
        for name in &mut self.names {
            name.formula = change(&name.formula).unwrap_or(std::mem::take(&mut name.formula));
        }
        for pivot in &mut self.pivots {
            pivot.source = change(&pivot.source)
                .as_deref()
                .unwrap_or(&pivot.source)
                .trim_end_matches("[]")
                .to_owned();
        }
        self.unlink();
    }
}
