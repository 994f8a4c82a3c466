use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::Utf16;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::NEEDS;
use crate::a1::{self, Area, COLUMNS, Position, ROWS};
use crate::band::{Axis, Band};
use crate::bindings::{PageOrientation, PaperType, SheetVisibility, WorkbookProtection};
use crate::book::Book;
use crate::colour;
use crate::draft::Draft;
use crate::edit::{BookEdit, KnownErrors};
use crate::sheet::{SheetRef, same_name};
use crate::things::{Name, Order, Print, Site, Swap, Tab, Thing};
use deskhand_office::Class;
use deskhand_tools::{About, Context, Tool};

const MOST_ITEMS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    #[serde(default)]
    sheets: Vec<Change>,
    /// Moves these sheets to the front, in this order. Give it alone.
    #[serde(default)]
    order: Vec<String>,
    /// Defined names to set.
    #[serde(default)]
    names: Vec<Definition>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Change {
    name: String,
    /// Left out, the sheet is changed.
    action: Option<Action>,
    /// For add.
    copy_of: Option<String>,
    /// For add, from 1.
    position: Option<u32>,
    new_name: Option<String>,
    hidden: Option<bool>,
    tab_color: Option<String>,
    gridlines: Option<bool>,
    /// The first cell that scrolls: A2 freezes row 1, and A1 nothing.
    freeze: Option<String>,
    print: Option<Printing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Add,
    Delete,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Printing {
    landscape: Option<bool>,
    paper: Option<Paper>,
    pages_wide: Option<u16>,
    pages_tall: Option<u16>,
    /// "" for none.
    area: Option<String>,
    /// Such as 1:1.
    repeat_rows: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Paper {
    A3,
    A4,
    Letter,
    Legal,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Definition {
    name: String,
    /// A range or a formula. "" deletes the name.
    refers_to: String,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let description = "Changes sheets, their view and printing, and defined names.";
    Tool::writes(
        About { name: "edit_sheets", title: "Change sheets", description, needs: NEEDS },
        Risk::Medium,
        excel,
        plan,
    )
}

async fn plan(
    excel: crate::Excel,
    Arguments { sheets, order, names }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let (all, deletions) = (
        sheets.len() + names.len(),
        sheets.iter().filter(|it| it.action == Some(Action::Delete)).count(),
    );
    if !order.is_empty() && all > 0 || (1..all).contains(&deletions) {
        return Err(Failure::invalid(
            "Moving sheets takes a call of its own, and so does deleting them.",
        ));
    }
    if all > MOST_ITEMS {
        return Err(Failure::invalid(format!(
            "One call changes at most {MOST_ITEMS} sheets and names."
        )));
    }
    let book = Book::open(&excel, &context).await?;
    let locked =
        book.excel.batch.ask(|| book.excel.root.protection().load(WorkbookProtection::PROTECTED));
    let (is_locked, errors) = futures::try_join!(locked, KnownErrors::read(&book))?;
    let is_structural = |it: &Change| {
        it.action.is_some()
            || it.new_name.is_some()
            || it.hidden.is_some()
            || it.tab_color.is_some()
    };
    if is_locked && (!order.is_empty() || sheets.iter().any(is_structural)) {
        return Err(Failure::invalid("The workbook's structure is protected.")
            .advise("Ask the user to unprotect the workbook."));
    }
    let mut draft = if deletions > 0 || !names.is_empty() {
        Draft::calculating(&book, Some(errors))
    } else {
        Draft::default()
    };
    let coming = refuse_clashes(&book, &sheets)?;
    for change in &sheets {
        let edit =
            change.plan(&book, &mut draft).await.map_err(|failure| failure.within(&change.name))?;
        draft.edits.push(edit);
    }
    for definition in &names {
        let edit = definition
            .plan(&book, &coming, &mut draft)
            .await
            .map_err(|failure| failure.within(&definition.name))?;
        draft.edits.push(edit);
    }
    draft.edits.push(reorder(&book, &order)?);
    let label = match () {
        () if deletions > 0 => "Delete sheets",
        () if !order.is_empty() => "Move sheets",
        () if sheets.is_empty() => "Change defined names",
        () if sheets.iter().all(|it| it.action.is_some()) => "Add sheets",
        () => "Change sheets",
    };
    draft.finish(label.to_owned(), "That would change nothing.")
}

/// Gives the names that the call brings.
fn refuse_clashes(book: &Book, changes: &[Change]) -> Result<Vec<String>> {
    let mut coming: Vec<String> = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        if changes[..index].iter().any(|it| same_name(&it.name, &change.name)) {
            return Err(Failure::invalid(format!("“{}” is named twice.", change.name)));
        }
        let is_new = change.action == Some(Action::Add);
        let Some(name) = is_new.then_some(&change.name).or(change.new_name.as_ref()) else {
            continue;
        };
        let is_allowed = (1..=31).contains(&Utf16::len(name).0)
            && !name.contains([':', '\\', '/', '?', '*', '[', ']'])
            && name.trim_matches('\'') == name;
        if !is_allowed || same_name(name, "History") || name.trim().is_empty() {
            return Err(Failure::invalid(format!(
                "Excel does not allow a sheet to be called “{name}”."
            ))
            .advise("Use 1 to 31 characters, without : \\ / ? * [ ]."));
        }
        let others = book
            .sheets
            .iter()
            .map(|sheet| &sheet.name)
            .filter(|it| is_new || !same_name(it, &change.name));
        if others.chain(&coming).any(|it| same_name(it, name)) {
            return Err(Failure::invalid(format!("There already is a sheet “{name}”.")));
        }
        coming.push(name.clone());
    }
    let goes = |name: &str| {
        changes.iter().any(|it| {
            same_name(&it.name, name)
                && (it.action == Some(Action::Delete) || it.hidden == Some(true))
        })
    };
    if book.sheets.iter().all(|sheet| sheet.is_hidden() || goes(&sheet.name)) {
        return Err(Failure::invalid("One of the sheets that are visible now has to stay so.")
            .advise("Add or show another in a call before."));
    }
    Ok(coming)
}

impl Change {
    async fn plan(&self, book: &Book, draft: &mut Draft) -> Result<BookEdit> {
        if self.action == Some(Action::Add) {
            let copy_of = self
                .copy_of
                .as_ref()
                .map(|name| book.named(name).map(|sheet| sheet.reference()))
                .transpose()?;
            let position =
                self.position.map(|position| position.clamp(1, book.sheets.len() as u32 + 1) - 1);
            let tab = Tab {
                name: Some(self.name.clone()),
                copy_of,
                position,
                ..self.tab(Tab::default().with_stakes())?
            };
            let mut edit =
                BookEdit::new(book, SheetRef { id: String::new(), name: self.name.clone() }, None)
                    .about(tab.title());
            edit.swap(Swap::new(None, Some(&tab)));
            if let Some(print) = &self.print {
                edit.swap(Swap::new(None, Some(&print.applied_to(Print::default())?)));
            }
            return Ok(edit);
        }
        if self.copy_of.is_some() || self.position.is_some() {
            return Err(Failure::invalid("copy_of and position go with the action add.")
                .advise("To move a sheet, use order."));
        }
        let (sheet, deletes) = (book.named(&self.name)?, self.action.is_some());
        let before =
            if deletes { Tab::called(&sheet.name).with_stakes() } else { Tab::called(&sheet.name) }
                .on(sheet)
                .await?;
        let after = (!deletes).then(|| self.tab(before.clone())).transpose()?;
        let mut edit = BookEdit::new(book, sheet.reference(), None)
            .about(after.as_ref().unwrap_or(&before).title());
        let dependents =
            before.stakes.as_ref().map(|stakes| &stakes.dependents).filter(|it| !it.is_empty());
        edit.remarks.extend(dependents.map(|cells| format!("This leaves #REF! in {cells}.")));
        draft.is_final |= deletes;
        draft.losses.extend(
            (before.color.is_none() && self.tab_color.is_some())
                .then(|| format!("“{}” would keep its new colour", sheet.name)),
        );
        edit.swap(Swap::new(Some(&before), after.as_ref()));
        if let Some(print) = self.print.as_ref().filter(|_| !deletes) {
            let before = Print::default().on(sheet).await?;
            edit.swap(Swap::new(Some(&before), Some(&print.applied_to(before.clone())?)));
        }
        Ok(edit)
    }

    fn tab(&self, before: Tab) -> Result<Tab> {
        let frozen = |cell: &str| match Position::parse(&cell.replace('$', "")) {
            Some(Position { row: 1, column: 1 }) => Ok(String::new()),
            Some(Position { row, column }) => Ok(Area::new(
                1,
                1,
                if row == 1 { ROWS } else { row - 1 },
                if column == 1 { COLUMNS } else { column - 1 },
            )
            .to_string()),
            None => Err(Failure::invalid(format!("“{cell}” is no cell to freeze at."))),
        };
        let color = |text: &str| {
            if text.is_empty() || text == "none" { Ok(String::new()) } else { colour::parse(text) }
        };
        Ok(Tab {
            name: self.new_name.clone().or(before.name),
            visibility: self
                .hidden
                .map(|is| if is { SheetVisibility::Hidden } else { SheetVisibility::Visible })
                .or(before.visibility),
            color: self.tab_color.as_deref().map(color).transpose()?.or(before.color),
            has_gridlines: self.gridlines.or(before.has_gridlines),
            frozen: self.freeze.as_deref().map(frozen).transpose()?.or(before.frozen),
            ..before
        })
    }
}

impl Printing {
    fn applied_to(&self, before: Print) -> Result<Print> {
        let area = |text: &str| {
            a1::split(text)
                .map(|it| it.1)
                .ok_or_else(|| Failure::invalid(format!("“{text}” is no range to print.")))
        };
        let address = |text: &str| {
            if text.is_empty() { Ok(String::new()) } else { area(text).map(|it| it.to_string()) }
        };
        let rows = |text: &str| {
            if text.is_empty() {
                Ok(String::new())
            } else {
                area(text).map(|it| Band::area(Axis::Rows.band(it)).to_string())
            }
        };
        let paper = |paper| match paper {
            Paper::A3 => PaperType::A3,
            Paper::A4 => PaperType::A4,
            Paper::Letter => PaperType::Letter,
            Paper::Legal => PaperType::Legal,
        };
        // No limit is 0.
        let fit = json!({"horizontalFitToPages": self.pages_wide.unwrap_or(0), "verticalFitToPages": self.pages_tall.unwrap_or(0)});
        Ok(Print {
            orientation: self
                .landscape
                .map(|is| if is { PageOrientation::Landscape } else { PageOrientation::Portrait })
                .or(before.orientation),
            paper: self.paper.map(paper).or(before.paper),
            zoom: self.pages_wide.or(self.pages_tall).map(|_| fit).or(before.zoom),
            area: self.area.as_deref().map(address).transpose()?.or(before.area),
            repeated_rows: self
                .repeat_rows
                .as_deref()
                .map(rows)
                .transpose()?
                .or(before.repeated_rows),
        })
    }
}

impl Definition {
    async fn plan(&self, book: &Book, coming: &[String], draft: &mut Draft) -> Result<BookEdit> {
        let (scope, name) = match self.name.rsplit_once('!') {
            Some((sheet, name)) => (book.named(&a1::unquote(sheet))?.reference(), name),
            None => (SheetRef::default(), self.name.as_str()),
        };
        let before = Name::read(&Site::new(&book.excel, &scope), &[Name::called(name)]).await?;
        let formula = match a1::split(&self.refers_to) {
            Some((Some(sheet), area)) => Some(format!("={}!{}", a1::quote(&sheet), area.fixed())),
            Some((None, area)) => {
                Some(format!("={}!{}", a1::quote(&book.sheet(None)?.name), area.fixed()))
            }
            None => (!self.refers_to.trim().is_empty())
                .then(|| format!("={}", self.refers_to.trim().trim_start_matches('='))),
        };
        match (&before, &formula) {
            (None, None) => {
                return Err(Failure::invalid("There is no such name.").advise(
                    "list_worksheets has the names. A sheet's own is written Sheet1!Name.",
                ));
            }
            (None, _) => book.refuse_as_name(name)?,
            _ => {}
        }
        formula.iter().try_for_each(|formula| draft.admit(book, name, formula, coming))?;
        let after = formula.map(|formula| Name {
            formula: Some(formula),
            ..before.clone().unwrap_or_else(|| Name::called(name))
        });
        let mut edit = BookEdit::new(book, scope, None).about(Name::called(name).title());
        edit.swap(Swap::new(before.as_ref(), after.as_ref()));
        Ok(edit)
    }
}

fn reorder(book: &Book, first: &[String]) -> Result<BookEdit> {
    let (before, first) = (
        Order::of(&book.sheets),
        first.iter().map(|name| Ok(&book.named(name)?.name)).collect::<Result<Vec<_>>>()?,
    );
    let mut after = before.clone();
    after.names.sort_by_key(|name| first.iter().position(|it| *it == name).unwrap_or(usize::MAX));
    let mut edit = BookEdit::new(book, SheetRef::default(), None).about(before.title());
    edit.swap(Swap::new(Some(&before), Some(&after)));
    Ok(edit)
}
