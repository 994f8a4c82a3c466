// The names of the files that Office saved, so that each can have a test of its own. `corpus.spec.js` checks the lists.

export const DOCUMENTS = [
  "Comment024.docx",
  "Comment028.docx",
  "ComplexNumberedLists.docx",
  "HC031-Complicated-Document.docx",
  "RP015-MoveFrom-MoveTo.docx",
  "RP047-Inserted-and-Deleted-Paragraph-Mark.docx",
  "TableOfContents.docx",
  "TaskPlanTemplate.docx",
  "footnotes.docx",
  "tbl-cell-access.docx",
  "tiny-picture.docx",
];

/** The documents that have no word to edit or to select. */
export const WORDLESS = ["tbl-cell-access.docx", "tiny-picture.docx"];

export const WORKBOOKS = [
  "51519.xlsx",
  "62834.xlsx",
  "DateFormatTests.xlsx",
  "DynamicArrays.xlsx",
  "WithThreeCharts.xlsx",
  "XSSFSheet.copyRows.xlsx",
  "any_sheets.xlsx",
  "defined_names.xlsx",
  "example.xlsx",
  "merged_range.xlsx",
  "tables.xlsx",
];

export const DECKS = [
  "bar-chart.pptx",
  "font-color.pptx",
  "layouts.pptx",
  "ph-unpopulated-placeholders.pptx",
  "sample_pptx_grouping_issues.pptx",
  "shapes.pptx",
  "sld-notes.pptx",
  "tbl-cell.pptx",
  "themes.pptx",
  "with_japanese.pptx",
];
