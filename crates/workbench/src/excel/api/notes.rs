//! Comments, their replies, and notes.

use super::{by_index, by_key, on_range, on_sheet};
use crate::excel::Workbook;
use crate::excel::grid::area::Area;
use crate::excel::worksheets::notes::Post;
use crate::protocol::{Api, Error, Result, object, objects, value};

/// A comment or a reply: its sheet and its id.
type Handle = (usize, String);

fn post(book: &Workbook, (sheet, id): &Handle) -> Result<Post> {
    book.post(*sheet, id).ok_or_else(Error::not_found)
}

fn replies(book: &Workbook, (sheet, thread): &Handle) -> Vec<Handle> {
    let own = book.posts(*sheet).filter(|post| post.get("parentId") == Some(thread));
    own.filter_map(|reply| Some((*sheet, reply.get("id")?.to_owned()))).collect()
}

pub fn define(api: &mut Api<Workbook>) {
    for name in ["comments", "notes"] {
        on_sheet(api, "Worksheet").get(name, |_, &sheet| object(sheet));
    }
    define_comments(api);
    define_notes(api);
}

fn define_comments(api: &mut Api<Workbook>) {
    let comments = |book: &Workbook, sheet| {
        Vec::from_iter(book.comments(sheet).into_iter().map(move |(id, _)| (sheet, id)))
    };
    let with_key = |handle: Handle| (handle.clone(), handle.1, String::new());
    on_sheet(api, "CommentCollection")
        .items(move |book, &sheet| objects(comments(book, sheet)))
        .call("getCount", move |book, &sheet, _| value(comments(book, sheet).len()))
        .call("getItem", move |book, &sheet, args| {
            object(by_key(comments(book, sheet).into_iter().map(with_key), args, 0)?)
        });
    let existing = |book: &Workbook, handle: &Handle| post(book, handle).map(|_| handle.clone());
    for class in ["Comment", "CommentReply"] {
        api.handles(class, existing)
            .id(|_, (_, id)| value(id))
            .get("authorName", |book, handle| value(post(book, handle)?.author))
            .get("content", |book, handle| value(post(book, handle)?.content));
    }
    api.handles("Comment", existing)
        .get("resolved", |book, handle| value(post(book, handle)?.is_resolved))
        .get("replies", |_, handle| object(handle.clone()))
        .call("getLocation", |book, (sheet, id), _| {
            let thread = book.comments(*sheet).into_iter().find(|(known, _)| known == id);
            book.range(thread.ok_or_else(Error::not_found)?.1.area())
        });
    api.handles("CommentReplyCollection", existing)
        .items(|book, thread| objects(replies(book, thread)))
        .call("getItem", move |book, thread, args| {
            object(by_key(replies(book, thread).into_iter().map(with_key), args, 0)?)
        });
}

fn define_notes(api: &mut Api<Workbook>) {
    let notes =
        |book: &Workbook, sheet| {
            Vec::from_iter(book.notes(sheet).into_iter().map(|place| {
                (book.handle(place.area()), place.address(), book.address(place.area()))
            }))
        };
    on_sheet(api, "NoteCollection")
        .items(move |book, &sheet| objects(notes(book, sheet).into_iter().map(|(note, ..)| note)))
        .call("getCount", |book, &sheet, _| value(book.notes(sheet).len()))
        .call("getItem", move |book, &sheet, args| object(by_key(notes(book, sheet), args, 0)?))
        .call("getItemAt", move |book, &sheet, args| object(by_index(notes(book, sheet), args)?.0));
    let note = |book: &Workbook, area: &Area| book.note(area.first()).ok_or_else(Error::not_found);
    on_range(api, "Note")
        .key(|_, area: &Area| value(area.local_address()))
        .get("authorName", move |book, area| value(note(book, area)?.author))
        .get("content", move |book, area| value(note(book, area)?.content))
        .get("visible", |book, area| value(book.is_note_visible(area.first())))
        .call("getLocation", |book, &area, _| book.range(area));
}
