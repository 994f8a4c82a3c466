//! Excel's part in running a script: recording its writes for Undo, and checking what they reach.
//!
//! A write that one of the tools could have made, such as deleting rows, is planned by that tool
//! (`as_tool`). For all other writes to cells, the cells are read before and after
//! (`cell_stretch`).

mod as_tool;
mod cell_stretch;
mod effect;
mod parts;
mod reach;
mod recorder;
mod targets;
mod track;
mod watched;

use std::rc::Rc;

use deskhand_tools::Tool;
use deskhand_tools::script::{self, Scripting};

use self::recorder::WorkbookRecorder;
use crate::{Excel, NAME, NEEDS};

pub fn tool(excel: &Excel) -> Tool {
    let host = excel.clone();
    script::tool(Scripting {
        office: excel.office.clone(),
        application: NAME,
        needs: NEEDS,
        text_reaches_out: reach::text_reaches_out,
        undoable: "cells, their formats, rows, columns and sheets",
        new_recorder: Rc::new(move |context| {
            Box::new(WorkbookRecorder::new(host.clone(), context))
        }),
    })
}
