//! Merging the text of a shape or a cell: first the words, and then their formats.

use std::ops::Range;

use deskhand_base::changes::Keep;
use deskhand_base::places::{Alignment, Line, Whereabouts};
use deskhand_base::text::{Case, Lean, MARK, Rewrite, WordMap, find_all};
use deskhand_ooxml::{Element, Xml};

use super::Merger;
use crate::Sides;
use crate::edit_text::{ensure_body, format_runs, set_paragraphs};
use crate::reorder::merge_order;
use crate::text::{self, Span};
use crate::{DrawingXml, digest};

impl Merger<'_> {
    /// The sides are text bodies, of which a missing one is empty.
    pub(super) fn merge_body(&self, bodies: Sides<Option<&Xml>>) -> Xml {
        let mut holders = bodies.map(|body| {
            let children = body.map(|body| body.renamed("p:txBody")).into_iter().collect();
            let mut holder = Xml { children, ..Xml::new("p:sp") };
            ensure_body(&mut holder);
            holder
        });
        let settings = holders.as_ref().map(|holder| {
            let mut body = holder.children[0].clone();
            body.remove_children("p");
            body
        });
        let mut body = self.merge_parts(settings.as_ref());
        self.merge_paragraphs(&mut holders);
        body.children.extend(ensure_body(&mut holders.theirs).named("p").cloned());
        body
    }

    /// Whether they have changed or deleted any of the words that we named in this shape or cell.
    pub(super) fn lacks_named_words(&self, holders: Sides<&Xml>) -> bool {
        let text = text::plain(holders.base);
        self.named_words.iter().filter(|named| named.text == text).any(|named| {
            let mut holders = holders.map(Xml::clone);
            follow_their_moves(&mut holders);
            let (old, new) = (text::plain(&holders.base), text::plain(&holders.theirs));
            let map = WordMap::between(&old, &new);
            find_all(&old, &named.words, Case::Sensitive).into_iter().any(|range| {
                let now = map.offset(range.start, Lean::Right)..map.offset(range.end, Lean::Left);
                new.get(now) != old.get(range)
            })
        })
    }

    /// Leaves the result in `holders.theirs`.
    fn merge_paragraphs(&self, holders: &mut Sides<Xml>) {
        let digests = holders.as_ref().map(|holder| -> String {
            paragraphs_of(holder).iter().map(|own| digest::of_element(own, None)).collect()
        });
        // Neither a field nor an equation can be typed, so such a change is not made word by word.
        let objects = |holder: &Xml| {
            text::spans(holder).filter(|own| own.xml.is("fld") || own.text.contains(MARK)).count()
        };
        if !digests.collides() || objects(&holders.base) < objects(&holders.ours) {
            let is_unseen_change = digests.base == digests.theirs;
            if digests.takes_ours(self.keep) || is_unseen_change {
                holders.theirs = holders.ours.clone();
            }
            return;
        }

        follow_their_moves(holders);
        let words = holders.as_ref().map(text::plain);
        let known = self.rewrites.get(words.base.as_str()).filter(|own| own.after() == words.ours);
        let rewrite =
            known.map_or_else(|| Rewrite::between(&words.base, &words.ours), |&own| own.clone());
        let merged = rewrite.rebased(&words.theirs, self.keep).rewrite;
        for (holder, rewrite) in [(&mut holders.theirs, &merged), (&mut holders.base, &rewrite)] {
            if !rewrite.is_empty() {
                text::rewrite(holder, rewrite);
            }
        }
        // The base has our words by now, so all that is left of our change is their formats.
        if text::plain(&holders.base) == words.ours {
            let merged_words = text::plain(&holders.theirs);
            let map = WordMap::between(&words.ours, &merged_words);
            self.merge_run_formats(holders, &map, &words.ours);
            self.merge_paragraph_formats(holders, &map);
        }
    }

    fn merge_run_formats(&self, holders: &mut Sides<Xml>, map: &WordMap, words: &str) {
        let base_spans: Vec<Span> = text::spans(&holders.base).collect();
        let format_at = |offset: usize| {
            let span = base_spans.iter().find(|span| span.range.contains(&offset));
            span.map(Span::format_key)
        };
        for ours in text::spans(&holders.ours) {
            for base in &base_spans {
                let range =
                    base.range.start.max(ours.range.start)..base.range.end.min(ours.range.end);
                let formats = [base.xml, ours.xml].map(|span| span.child("rPr"));
                if range.is_empty() || formats[0] == formats[1] {
                    continue;
                }
                // Words that were typed behind the range, or at the start of its paragraph, have
                // their format from it. They go with it unless that is the format beyond it too.
                let starts_paragraph = range.start == 0 || words[..range.start].ends_with('\n');
                let ends_format = format_at(range.end) != Some(base.format_key());
                let start = map.offset(range.start, lean_left_if(starts_paragraph));
                let end = map.offset(range.end, lean_left_if(!ends_format));
                let mut passes = vec![(start..end.max(start), Keep::Theirs)];
                if self.keep == Keep::Ours {
                    passes.extend(map.pieces(range).into_iter().map(|piece| (piece, Keep::Ours)));
                }
                for (range, keep) in passes.into_iter().filter(|(range, _)| !range.is_empty()) {
                    format_runs(&mut holders.theirs, Some(&range), &|format| {
                        let [base, ours] = formats;
                        let sides = Sides { base, ours, theirs: Some(&*format) };
                        *format =
                            self.keeping(keep).merge_element(sides).unwrap_or(Xml::new("a:rPr"));
                    });
                }
            }
        }
    }

    fn merge_paragraph_formats(&self, holders: &mut Sides<Xml>, map: &WordMap) {
        let ranges: Vec<Range<usize>> =
            text::paragraphs(&holders.theirs).into_iter().map(|own| own.range).collect();
        let mut merged = paragraphs_of(&holders.theirs);
        for (base, ours) in
            text::paragraphs(&holders.base).iter().zip(text::paragraphs(&holders.ours))
        {
            let [base_format, our_format] = [base.xml, ours.xml].map(|own| own.child("pPr"));
            if base_format == our_format {
                continue;
            }
            // A paragraph that was begun at the end of ours has its format from it.
            let start = map.offset(ours.range.start, Lean::Right);
            let end = map.offset(ours.range.end, Lean::Right);
            let surviving = map.range(ours.range.clone());
            if surviving.is_none() && start == end && !ours.range.is_empty() {
                continue;
            }
            for (paragraph, range) in merged.iter_mut().zip(&ranges) {
                if range.end < start || end < range.start {
                    continue;
                }
                let is_ours = surviving.as_ref().is_none_or(|own| range.start < own.end);
                let keep = if is_ours { self.keep } else { Keep::Theirs };
                let theirs = paragraph.child("pPr");
                let sides = Sides { base: base_format, ours: our_format, theirs };
                let format = self.keeping(keep).merge_element(sides);
                paragraph.remove_children("pPr");
                if let Some(format) = format {
                    paragraph.put(format);
                }
            }
        }
        set_paragraphs(&mut holders.theirs, merged);
    }
}

fn lean_left_if(condition: bool) -> Lean {
    if condition { Lean::Left } else { Lean::Right }
}

fn paragraphs_of(holder: &Xml) -> Vec<Xml> {
    text::paragraphs(holder).iter().map(|paragraph| paragraph.xml.clone()).collect()
}

/// Moves the paragraphs of the base and of ours as they have moved theirs. To a merge of words, a
/// paragraph that was moved would be one that was deleted.
fn follow_their_moves(holders: &mut Sides<Xml>) {
    let lines = holders.as_ref().map(|holder| -> Vec<Line> {
        text::plain(holder).split('\n').map(|line| Line::new(line.split(' '))).collect()
    });
    // Each paragraph is named by its index in the base, if it has one.
    let names = |other: &[Line], counts_replaced: bool| {
        let alignment = Alignment::between(&lines.base, other);
        let mut names: Vec<String> = (0..other.len()).map(|index| format!("new {index}")).collect();
        for index in 0..lines.base.len() {
            match alignment.line(index) {
                Whereabouts::Replaced(_) if !counts_replaced => {}
                Whereabouts::At(at) | Whereabouts::Replaced(at) => names[at] = index.to_string(),
                Whereabouts::Gone | Whereabouts::Unclear => {}
            }
        }
        names
    };
    let base: Vec<String> = (0..lines.base.len()).map(|index| index.to_string()).collect();
    let moved = names(&lines.theirs, false);
    for (holder, own) in
        [(&mut holders.base, &base), (&mut holders.ours, &names(&lines.ours, true))]
    {
        let order = merge_order(Sides { base: &base, ours: &moved, theirs: own }, Keep::Theirs);
        if order != *own {
            let paragraphs = paragraphs_of(holder);
            let indexes =
                order.iter().filter_map(|name| own.iter().position(|other| other == name));
            set_paragraphs(holder, indexes.map(|index| paragraphs[index].clone()).collect());
        }
    }
}
