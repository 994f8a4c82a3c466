//! `edit_sheets`: adds, changes, moves and deletes sheets, and sets defined names.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_office::Class;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::bindings::{PageOrientation, PaperType, SheetVisibility, WorkbookProtection};
use crate::edit::WorkbookEdit;
use crate::edit::objects::{DefinedName, ObjectEdit, PrintSetup, WorkbookObject, WorksheetState};
use crate::model::a1::{self, Address, Area, COLUMNS, Position, ROWS};
use crate::model::band::Axis;
use crate::model::sorting::sort_by_key;
use crate::model::text::same_name;
use crate::model::workbook::SheetRef;
use crate::model::{color, formula};
use crate::plan::{Draft, color_losses, names, sheet_backup};
use crate::read::objects::{ObjectLocation, ReadObject, order_of};
use crate::read::{Book, Sheet};
use crate::self_test::setups::on_sales;
use crate::verify::new_errors;
use crate::{Excel, NEEDS};

const MAX_SHEETS_AND_NAMES: usize = 200;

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

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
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

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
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

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "edit_sheets",
        title: "Change sheets",
        description: "Changes sheets, their view and printing, and defined names.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { sheets, order, names }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    let items = sheets.len() + names.len();
    let deletions = sheets.iter().filter(|change| change.deletes()).count();
    if (!order.is_empty() && items > 0) || (deletions > 0 && deletions < items) {
        let message = "Moving sheets takes a call of its own, and so does deleting them.";
        return Err(Failure::invalid(message));
    }
    if items > MAX_SHEETS_AND_NAMES {
        let message = format!("One call changes at most {MAX_SHEETS_AND_NAMES} sheets and names.");
        return Err(Failure::invalid(message));
    }
    let book = Book::open(&excel, &context).await?;
    let load_protected = || book.request.workbook.protection().load(WorkbookProtection::PROTECTED);
    let (is_protected, known_errors) =
        futures::try_join!(book.request.ask(load_protected), new_errors::read_known(&book))?;
    if is_protected && (!order.is_empty() || sheets.iter().any(Change::is_structural)) {
        return Err(Failure::invalid("The workbook's structure is protected.")
            .advise("Ask the user to unprotect the workbook."));
    }
    let new_sheets = new_sheet_names(&book, &sheets)?;
    require_visible_sheet(&book, &sheets)?;

    let mut draft = if deletions > 0 || !names.is_empty() {
        Draft::recalculating(&book, known_errors)
    } else {
        Draft::new(&book)
    };
    for change in &sheets {
        let edit = change.plan(&mut draft).await.map_err(|failure| failure.within(&change.name))?;
        draft.push_structural(edit);
    }
    for definition in &names {
        let edit = definition.plan(&new_sheets, &mut draft).await;
        draft.push_structural(edit.map_err(|failure| failure.within(&definition.name))?);
    }
    draft.push_structural(move_to_front(&order, &draft)?);
    let label = if deletions > 0 {
        "Delete sheets"
    } else if !order.is_empty() {
        "Move sheets"
    } else if sheets.is_empty() {
        "Change defined names"
    } else if sheets.iter().all(Change::adds) {
        "Add sheets"
    } else {
        "Change sheets"
    };
    draft.finish(label, "That would change nothing.").await
}

/// The names that the call gives to new or renamed sheets, if they are all allowed and free.
fn new_sheet_names(book: &Book, changes: &[Change]) -> Result<Vec<String>> {
    let mut new_names: Vec<String> = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        if changes[..index].iter().any(|earlier| same_name(&earlier.name, &change.name)) {
            return Err(Failure::invalid(format!("“{}” is named twice.", change.name)));
        }
        let name = match &change.new_name {
            _ if change.adds() => &change.name,
            Some(name) => name,
            None => continue,
        };
        names::require_valid_sheet_name(name)?;
        // A sheet may be renamed to its own name in another case.
        let existing = book.sheets.iter().map(|sheet| &sheet.name);
        let others = existing.filter(|other| change.adds() || !same_name(other, &change.name));
        if others.chain(&new_names).any(|other| same_name(other, name)) {
            return Err(Failure::invalid(format!("There already is a sheet “{name}”.")));
        }
        new_names.push(name.clone());
    }
    Ok(new_names)
}

fn require_visible_sheet(book: &Book, changes: &[Change]) -> Result<()> {
    let disappears = |name: &str| {
        changes.iter().any(|change| {
            same_name(&change.name, name) && (change.deletes() || change.hidden == Some(true))
        })
    };
    if book.sheets.iter().all(|sheet| sheet.is_hidden() || disappears(&sheet.name)) {
        return Err(Failure::invalid("One of the sheets that are visible now has to stay so.")
            .advise("Add or show another in a call before."));
    }
    Ok(())
}

impl Change {
    fn adds(&self) -> bool {
        self.action == Some(Action::Add)
    }

    fn deletes(&self) -> bool {
        self.action == Some(Action::Delete)
    }

    /// The addresses that it gives. Freezing at A1 names no cell.
    fn addresses(&self) -> impl Iterator<Item = &String> {
        let freeze = self.freeze.iter().filter(|cell| Position::parse(cell) != Some(Position::A1));
        let print = self.print.iter().flat_map(|print| print.area.iter().chain(&print.repeat_rows));
        freeze.chain(print)
    }

    /// Whether the protection of the workbook's structure forbids it.
    fn is_structural(&self) -> bool {
        self.action.is_some()
            || self.new_name.is_some()
            || self.hidden.is_some()
            || self.tab_color.is_some()
    }

    async fn plan(&self, draft: &mut Draft<'_>) -> Result<WorkbookEdit> {
        if self.adds() {
            return self.plan_addition(draft);
        }
        if self.copy_of.is_some() || self.position.is_some() {
            return Err(Failure::invalid("copy_of and position go with the action add.")
                .advise("To move a sheet, use order."));
        }
        let sheet = draft.book.sheet_named(&self.name)?;
        let identity = WorksheetState::named(&sheet.name);
        let edit = draft.edit_of_sheet(sheet.reference());
        if self.deletes() {
            let state = sheet_backup::read(draft.book, sheet).await?;
            match sheet_backup::losses(draft.book, sheet, &state).await? {
                Some(losses) => {
                    for loss in losses {
                        draft.lose_once(loss);
                    }
                }
                None => draft.set_irreversible(),
            }
            return Ok(deletion(edit, &state));
        }

        for address in self.addresses().filter_map(|text| Address::parse(text)) {
            draft.book.note_address(sheet, address.area, false);
        }
        let before = identity.read_on(sheet).await?;
        let after = self.applied_to(before.clone())?;
        if before.tab_color.is_none() && self.tab_color.is_some() {
            draft.lose(format!("“{}” would keep its new colour", sheet.name));
        }
        if after.tab_color != before.tab_color
            && before.tab_color.as_ref().is_some_and(|color| !color.is_empty())
        {
            draft.lose(color_losses::fixed_colors(&format!("the tab of “{}”", sheet.name)));
        }
        let mut edit = edit.about(after.title());
        edit.add(ObjectEdit::new(Some(&before), Some(&after)));
        if let Some(print) = &self.print {
            let before = PrintSetup::default().read_on(sheet).await?;
            edit.add(ObjectEdit::new(Some(&before), Some(&print.applied_to(before.clone())?)));
        }
        Ok(edit)
    }

    fn plan_addition(&self, draft: &Draft) -> Result<WorkbookEdit> {
        let book = draft.book;
        let original = self.copy_of.as_ref().map(|name| book.sheet_named(name)).transpose()?;
        let last_position = book.sheets.len() as u32 + 1;
        let position = self.position.map(|position| position.clamp(1, last_position) - 1);
        let preceding = book.sheets.iter().take(position.unwrap_or(0) as usize);
        let sheet = WorksheetState {
            name: Some(self.name.clone()),
            copy_of: original.map(|original| original.reference()),
            position,
            preceding: preceding.map(Sheet::reference).collect(),
            ..self.applied_to(WorksheetState::default().with_contents())?
        };
        let mut edit = draft.edit_of_sheet(SheetRef::by_name(&self.name)).about(sheet.title());
        edit.add(ObjectEdit::new(None, Some(&sheet)));
        if let Some(print) = &self.print {
            edit.add(ObjectEdit::new(None, Some(&print.applied_to(PrintSetup::default())?)));
        }
        Ok(edit)
    }

    fn applied_to(&self, mut sheet: WorksheetState) -> Result<WorksheetState> {
        if let Some(name) = &self.new_name {
            sheet.name = Some(name.clone());
        }
        match self.hidden {
            Some(true) => sheet.visibility = Some(SheetVisibility::Hidden),
            Some(false) => sheet.visibility = Some(SheetVisibility::Visible),
            None => {}
        }
        match self.tab_color.as_deref() {
            Some("" | "none") => sheet.tab_color = Some(String::new()),
            Some(text) => sheet.tab_color = Some(color::parse(text)?),
            None => {}
        }
        sheet.has_gridlines = self.gridlines.or(sheet.has_gridlines);
        if let Some(cell) = &self.freeze {
            sheet.frozen = Some(frozen_address(cell)?);
        }
        Ok(sheet)
    }
}

fn deletion(edit: WorkbookEdit, sheet: &WorksheetState) -> WorkbookEdit {
    let mut edit = edit.about(sheet.title());
    if let Some(contents) = &sheet.contents
        && !contents.dependents.is_empty()
    {
        edit.remarks.push(format!("This leaves #REF! in {}.", contents.dependents));
    }
    edit.add(ObjectEdit::new(Some(sheet), None));
    edit
}

/// What is frozen if this is the first cell that scrolls: `1:1` for A2, and `A1:B2` for C3.
fn frozen_address(cell: &str) -> Result<String> {
    let Some(first_free) = Position::parse(&cell.replace('$', "")) else {
        return Err(Failure::invalid(format!("“{cell}” is no cell to freeze at.")));
    };
    if first_free == Position::A1 {
        return Ok(String::new());
    }
    let bottom = if first_free.row == 1 { ROWS } else { first_free.row - 1 };
    let right = if first_free.column == 1 { COLUMNS } else { first_free.column - 1 };
    Ok(Area::new(1, 1, bottom, right).to_string())
}

impl Printing {
    fn applied_to(&self, mut setup: PrintSetup) -> Result<PrintSetup> {
        match self.landscape {
            Some(true) => setup.orientation = Some(PageOrientation::Landscape),
            Some(false) => setup.orientation = Some(PageOrientation::Portrait),
            None => {}
        }
        if let Some(paper) = self.paper {
            setup.paper = Some(match paper {
                Paper::A3 => PaperType::A3,
                Paper::A4 => PaperType::A4,
                Paper::Letter => PaperType::Letter,
                Paper::Legal => PaperType::Legal,
            });
        }
        if self.pages_wide.is_some() || self.pages_tall.is_some() {
            // Excel takes 0 pages for no limit.
            setup.zoom = Some(json!({
                "horizontalFitToPages": self.pages_wide.unwrap_or(0),
                "verticalFitToPages": self.pages_tall.unwrap_or(0),
            }));
        }
        if let Some(text) = &self.area {
            setup.print_area = Some(print_address(text, |area| area)?);
        }
        if let Some(text) = &self.repeat_rows {
            setup.title_rows = Some(print_address(text, |area| Axis::Rows.band(area).area())?);
        }
        Ok(setup)
    }
}

/// The address, without its sheet, of what `widen` makes of a range. An empty text stays empty.
fn print_address(text: &str, widen: fn(Area) -> Area) -> Result<String> {
    match Address::parse(text) {
        Some(address) => Ok(widen(address.area).to_string()),
        None if text.is_empty() => Ok(String::new()),
        None => Err(Failure::invalid(format!("“{text}” is no range to print."))),
    }
}

impl Definition {
    async fn plan(&self, new_sheets: &[String], draft: &mut Draft<'_>) -> Result<WorkbookEdit> {
        let book = draft.book;
        let (owner, name) = match self.name.rsplit_once('!') {
            Some((sheet, name)) => (book.sheet_named(&a1::unquote(sheet))?.reference(), name),
            None => (SheetRef::WORKBOOK, self.name.as_str()),
        };
        let location = ObjectLocation::new(&book.request, &owner);
        let before = DefinedName::read(&location, &[DefinedName::named(name)]).await?;
        let after = match self.formula(book)? {
            Some(formula) => {
                if before.is_none() {
                    names::require_free_name(book, name)?;
                }
                draft.check_formula(name, &formula, new_sheets)?;
                let start = before.clone().unwrap_or_else(|| DefinedName::named(name));
                Some(DefinedName { formula: Some(formula), ..start })
            }
            None if before.is_some() => None,
            None => {
                let advice = "list_worksheets has the names. A sheet's own is written Sheet1!Name.";
                return Err(Failure::invalid("There is no such name.").advise(advice));
            }
        };
        // Reading back then counts the formulas that use it, so that undo can tell new ones.
        let [before, after] = match (before, after) {
            (Some(before), Some(after)) => [Some(before), Some(after)],
            (before, after) => [before, after].map(|state| state.map(DefinedName::with_users)),
        };
        let mut edit = draft.edit_of_sheet(owner).about(DefinedName::named(name).title());
        edit.add(ObjectEdit::new(before.as_ref(), after.as_ref()));
        Ok(edit)
    }

    /// What the name is to stand for, or `None` if it is to be deleted. A plain range is made
    /// absolute, because it would otherwise move with the cell that uses the name.
    fn formula(&self, book: &Book) -> Result<Option<String>> {
        let Some(Address { sheet, area }) = Address::parse(&self.refers_to) else {
            if self.refers_to.trim().is_empty() {
                return Ok(None);
            }
            return Ok(Some(formula::with_equals_sign(&self.refers_to)));
        };
        let sheet = match &sheet {
            Some(sheet) => sheet,
            None => &book.sheet_or_active(None)?.name,
        };
        if let Ok(sheet) = book.sheet_named(sheet) {
            book.note_address(sheet, area, false);
        }
        Ok(Some(format!("={}", area.absolute_on(sheet))))
    }
}

fn move_to_front(names: &[String], draft: &Draft) -> Result<WorkbookEdit> {
    let book = draft.book;
    let mut front = Vec::new();
    for name in names {
        front.push(&book.sheet_named(name)?.name);
    }
    let before = order_of(&book.sheets);
    let mut after = before.clone();
    let rank = |sheet: &SheetRef| {
        front.iter().position(|moved| **moved == sheet.name).unwrap_or(usize::MAX)
    };
    sort_by_key(&mut after.sheets, rank);
    let mut edit = draft.edit_of_sheet(SheetRef::WORKBOOK).about(before.title());
    edit.add(ObjectEdit::new(Some(&before), Some(&after)));
    Ok(edit)
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales(
            "Add a sheet and a name",
            "edit_sheets",
            concat!(
                r#"{"sheets":[{"name":"Deskhand check","action":"add","freeze":"A2"}],"#,
                r#""names":[{"name":"Rate","refers_to":"C2"}]}"#,
            ),
        )
        .shows("list_worksheets", "{}", &["“Deskhand check”", "Name Rate"]),
    ]
}
