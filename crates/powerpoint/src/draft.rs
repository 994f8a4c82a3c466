//! How a tool plans: it changes copies of slides, and the edits, the card and the promise follow from the difference.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use deskhand_base::changes::{Change, Edit as _, Plan, PlanBuilder};
use deskhand_base::hash::Fnv1a;
use deskhand_base::text::{MARK, Rewrite, list};
use deskhand_base::{Failure, Result};

use super::deck::{Deck, Slide};
use super::edit::import::{self, Newcomer};
use super::edit::order::Order;
use super::edit::route::{self, route};
use super::edit::swap::{Scope, Standing, Swap};
use super::edit::words::{Address, Words};
use super::edit::{Edit, pen};
use super::file::{Canvas, Frame, Layout, Package, Spot, chart, digest, fresh, spelling, text};
use super::snapshot::{self, Snapshot};
use super::telling::name;
use super::{PowerPoint, preview, verify};

/// The most slides that one call adds.
pub const MOST_NEW: usize = 200;

struct Sheet {
    before: Canvas,
    /// `None` once it is deleted.
    after: Option<Canvas>,
    /// How the tool got from each old text to the new.
    rewrites: HashMap<Spot, Rewrite>,
    is_xml: bool,
}

pub struct Draft<'a> {
    pub deck: &'a Deck,
    pub file: &'a Snapshot,
    /// By the number of the slide.
    sheets: BTreeMap<usize, Sheet>,
    added: Vec<Newcomer>,
    pub order: Option<Order>,
    pub warnings: Vec<String>,
    pub reaches: Vec<String>,
    /// For the card, in the place of what the difference would show.
    pub shown: Vec<Change>,
}

/// `slides` names those that `change` looks at; `None` if it needs the layouts too. `change` gives the label.
pub async fn plan(
    host: &PowerPoint,
    slides: Option<&[&str]>,
    change: &dyn Fn(&mut Draft) -> Result<String>,
) -> Result<Plan<Edit>> {
    let deck = Deck::open(host).await?;
    let known =
        slides.map(|all| Vec::from_iter(all.iter().copied().filter(|it| deck.pick(it).is_ok())));
    let file = match known {
        Some(known) => Snapshot::read(&deck, &deck.pick_all(&known)?).await?,
        None => Snapshot::Whole(snapshot::whole(&deck).await?),
    };
    plan_on(&deck, file, change).await
}

/// For a tool that has read the slides already.
pub async fn plan_on(
    deck: &Deck,
    mut file: Snapshot,
    change: &dyn Fn(&mut Draft) -> Result<String>,
) -> Result<Plan<Edit>> {
    loop {
        let (sheets, added, warnings, reaches, shown) = Default::default();
        let mut draft =
            Draft { deck, file: &file, sheets, added, order: None, warnings, reaches, shown };
        let label = change(&mut draft)?;
        match draft.finish(label)? {
            Some(plan) => return Ok(plan),
            None => file = Snapshot::Whole(snapshot::whole(deck).await?),
        }
    }
}

impl<'a> Draft<'a> {
    fn sheet(&mut self, slide: &Slide) -> Result<&mut Sheet> {
        Ok(match self.sheets.entry(slide.number) {
            std::collections::btree_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::btree_map::Entry::Vacant(free) => {
                let before = self.file.canvas(&slide.id)?;
                free.insert(Sheet {
                    after: Some(before.clone()),
                    before,
                    rewrites: HashMap::new(),
                    is_xml: false,
                })
            }
        })
    }

    /// The copy to change.
    pub fn canvas(&mut self, slide: &Slide) -> Result<&mut Canvas> {
        self.sheet(slide)?
            .after
            .as_mut()
            .ok_or_else(|| Failure::invalid(format!("Slide {} is deleted.", slide.number)))
    }

    /// A copy of which every difference counts, and which is always imported.
    pub fn xml(&mut self, slide: &Slide) -> Result<&mut Canvas> {
        self.sheet(slide)?.is_xml = true;
        self.canvas(slide)
    }

    pub fn rewrite(&mut self, slide: &Slide, spot: &Spot, rewrite: Rewrite) -> Result<()> {
        self.canvas(slide)?.holder_mut(spot).into_iter().for_each(|it| text::rewrite(it, &rewrite));
        self.sheet(slide)?.rewrites.insert(spot.clone(), rewrite);
        Ok(())
    }

    pub fn delete(&mut self, slide: &Slide) -> Result<()> {
        self.sheet(slide).map(|it| it.after = None)
    }

    /// After the first `behind` slides that the deck has, and after those that were added there.
    pub fn add(&mut self, behind: usize, mut canvas: Canvas) -> Result<()> {
        if self.added.len() == MOST_NEW {
            return Err(Failure::invalid(format!("One call adds at most {MOST_NEW} slides.")));
        }
        canvas.part.tidy();
        let number = behind + self.added.len() + 1;
        let beside =
            self.added.last().filter(|it| it.1.number + 1 == number).map(|it| it.0.clone());
        let follows = beside.or(behind.checked_sub(1).map(|at| self.deck.slides[at].id.clone()));
        let seed = Fnv1a::of(format!("{}{}", self.deck.ids().concat(), canvas.part.xml).bytes());
        let id = self.deck.host.state.hops.provisional_id(seed);
        self.added.push((id, Standing { canvas, number, follows }));
        Ok(())
    }

    /// How many slides come before one that is to have this number. Without one, all.
    pub fn behind(&self, position: Option<usize>, others: usize) -> Result<usize> {
        match position {
            Some(number) if !(1..=others + 1).contains(&number) => {
                Err(Failure::invalid(format!("position must be from 1 to {}.", others + 1)))
            }
            _ => Ok(position.map_or(others, |it| it - 1)),
        }
    }

    pub fn package(&self) -> Result<&'a Package> {
        self.file.as_whole().ok_or_else(|| Failure::host("PowerPoint did not give the whole file."))
    }

    /// By name or by number. Where several masters have it, that of `near` is meant unless `master` names one.
    pub fn layout(
        &self,
        wanted: &str,
        master: Option<&str>,
        near: Option<&Canvas>,
    ) -> Result<Rc<Layout>> {
        let (all, is) = (&self.package()?.layouts, |own: &str, wanted: &str| {
            own.trim().to_lowercase() == wanted.trim().to_lowercase()
        });
        let mut found: Vec<&Rc<Layout>> =
            all.iter().filter(|it| is(&it.key.name, wanted) || it.key.number == wanted).collect();
        found.retain(|it| master.is_none_or(|master| is(&it.key.master, master)));
        let is_near =
            |it: &&Rc<Layout>| near.is_some_and(|near| Rc::ptr_eq(&near.layout.master, &it.master));
        if found.iter().any(is_near) {
            found.retain(is_near);
        }
        let told = |it: &Rc<Layout>| {
            format!("{} of {} (id {})", name(&it.key.name), name(&it.key.master), it.key.number)
        };
        match found[..] {
            [only] => Ok(only.clone()),
            [] => Err(Failure::invalid(format!(
                "There is no layout {}{}.",
                name(wanted),
                master.map(|it| format!(" of {}", name(it))).unwrap_or_default()
            ))
            .advise(format!("The layouts are {}.", list(all.iter().map(told), 80)))),
            _ => Err(Failure::invalid(format!("Several layouts are called {}.", name(wanted)))
                .advise(format!(
                    "Give master, or the id as layout: {}.",
                    list(found.into_iter().map(told), 20)
                ))),
        }
    }

    /// An empty slide to follow the first `behind`, with the footers of its neighbour. By default it has a title and content.
    pub fn fresh(
        &self,
        behind: usize,
        layout: Option<&str>,
        master: Option<&str>,
    ) -> Result<Canvas> {
        let near = self
            .deck
            .slides
            .get(behind.saturating_sub(1))
            .map(|it| self.file.canvas(&it.id))
            .transpose()?;
        let is_meant = |it: &&Rc<Layout>| match master {
            Some(master) => it.key.master.eq_ignore_ascii_case(master.trim()),
            None => near.as_ref().is_none_or(|near| Rc::ptr_eq(&near.layout.master, &it.master)),
        };
        let usual = self
            .package()?
            .layouts
            .iter()
            .filter(is_meant)
            .min_by_key(|it| it.xml.attr("type") != Some("obj"));
        let layout = self.layout(
            layout.or(usual.map(|it| it.key.number.as_str())).unwrap_or_default(),
            master,
            near.as_ref(),
        )?;
        Ok(fresh::slide(&layout, near.as_ref()))
    }

    /// `None` if it takes the whole file to tell.
    fn finish(self, label: String) -> Result<Option<Plan<Edit>>> {
        let Self { deck, file, sheets, added, order, mut warnings, reaches, shown } = self;
        let (level, mut edits, mut changes, mut newcomers) =
            (pen::level(&deck.host), Vec::new(), Vec::new(), Vec::new());
        let (mut fixes, mut imports_back, mut deleted, mut rebooked) =
            (false, false, Vec::new(), Vec::new());
        for (number, Sheet { before, mut after, rewrites, is_xml }) in sheets {
            let slide = &deck.slides[number - 1];
            after.iter_mut().for_each(|it| it.part.tidy());
            if let Some(words) = after
                .as_ref()
                .filter(|_| !is_xml)
                .and_then(|after| words(slide, &before, after, &rewrites, level))
            {
                changes.extend(words.iter().map(Edit::describe));
                edits.extend(words);
                continue;
            }
            let scope = if is_xml {
                Scope::Xml
            } else {
                after.as_ref().map_or(Scope::Slide, |it| Scope::between(&before, it))
            };
            let [old, new] = [Some(before.clone()), after.clone()]
                .map(|it| it.map(|it| Standing::in_deck(deck, number, it)));
            let swap = Swap::new(slide.id.clone(), scope, old.as_ref(), new.as_ref(), file);
            if swap.is_empty {
                continue;
            }
            if after.as_ref().is_some_and(|after| chart::loses_workbook(&before, after)) {
                rebooked.push(number);
            }
            if let Some(new) = new {
                let forth = route(&before, &new.canvas, level).filter(|_| !is_xml);
                let back = route(forth.as_ref().map_or(&new.canvas, |it| &it.1), &before, level)
                    .filter(|_| !is_xml);
                imports_back |= back.is_none();
                fixes |= back.is_some_and(|it| exact(&it.1) != exact(&before));
                newcomers.extend(forth.is_none().then(|| (slide.id.clone(), new)));
            } else {
                deleted.push(&slide.id);
            }
            changes.extend(preview::changes(swap.describe(), Some(&before), after.as_ref()));
            edits.push(Edit::Swap(swap.into()));
        }
        let replaced: Vec<usize> = newcomers.iter().map(|it| it.1.number).collect();
        for (id, standing) in added {
            let swap = Swap::new(id.clone(), Scope::Slide, None, Some(&standing), file);
            changes.extend(preview::changes(swap.describe(), None, Some(&standing.canvas)));
            edits.push(Edit::Swap(swap.into()));
            newcomers.push((id, standing));
        }
        edits.extend(order.map(Edit::Order).filter(|it| !it.is_empty()));
        if edits.is_empty() {
            return Err(Failure::invalid(
                "That would change nothing: the slides already are that way.",
            ));
        }
        let mut cuts_links = false;
        if !newcomers.is_empty() || imports_back || !deleted.is_empty() {
            let Some(package) = file.as_whole() else { return Ok(None) };
            let tied = import::companions(deck, package, &newcomers)?;
            warnings.extend(import_warnings(
                &replaced,
                &Vec::from_iter(tied.iter().filter_map(|it| Some(deck.with_id(it)?.number))),
                level,
            ));
            cuts_links = package
                .jumps()?
                .iter()
                .any(|(from, to)| deleted.contains(&to) && !deleted.contains(&from));
        }
        if !rebooked.is_empty() {
            warnings.push(format!(
                "On {}, a chart's workbook is replaced by one that holds only the chart's data.",
                slides(&rebooked)
            ));
        }
        let mut plan = PlanBuilder::default();
        plan.edits = edits;
        if !(shown.is_empty() && changes.is_empty()) {
            plan.set_preview(if shown.is_empty() { changes } else { shown });
        }
        warnings.into_iter().for_each(|warning| plan.warn_always(warning));
        reaches.into_iter().for_each(|address| plan.reach(address));
        let losses = [
            (
                fixes,
                "a place or a format that came from the layout comes back the same, but set on the shape",
            ),
            (
                imports_back || !deleted.is_empty(),
                "it imports the slide as it was, under a new id, and PowerPoint may drop comments and tags",
            ),
            (cuts_links, "links to it from other slides do not come back"),
        ];
        losses.iter().filter(|it| it.0).for_each(|it| plan.lose(it.1));
        Ok(Some(plan.build(label)))
    }
}

/// Unlike a digest, this tells what is set from what is inherited.
fn exact(canvas: &Canvas) -> (String, Vec<bool>) {
    (
        spelling(&canvas.part.xml, Some(&canvas.part)),
        canvas.items().iter().map(|it| Frame::of(it.xml).is_some()).collect(),
    )
}

fn slides(numbers: &[usize]) -> String {
    format!(
        "slide{} {}",
        if numbers.len() == 1 { "" } else { "s" },
        list(numbers.iter().map(usize::to_string), 12)
    )
}

fn import_warnings(replaced: &[usize], tied: &[usize], level: u8) -> Vec<String> {
    let own = (!replaced.is_empty()).then(|| {
        format!(
            "PowerPoint cannot make this change in place, so a checked copy replaces {}. A copy has a new id, and may lose comments, tags and its place in a custom show.",
            slides(replaced)
        )
    });
    let others = (!tied.is_empty()).then(|| match level {
        8.. => format!(
            "To keep the links between slides, a copy with a new id also replaces {}.",
            slides(tied)
        ),
        _ => format!(
            "Links to and from {} are lost, as this version of PowerPoint cannot keep them.",
            slides(tied)
        ),
    });
    own.into_iter().chain(others).collect()
}

/// The change as plain replacements, if it is nothing else and the API can both make and undo those exactly.
fn words(
    slide: &Slide,
    before: &Canvas,
    after: &Canvas,
    rewrites: &HashMap<Spot, Rewrite>,
    level: u8,
) -> Option<Vec<Edit>> {
    let (mut tried, mut words) = (before.clone(), Vec::new());
    for item in before.items() {
        for (spot, old) in item.spots() {
            let new = after.holder(&spot)?;
            if old == new || text::plain(old) == text::plain(new) {
                continue;
            }
            let rewrite = rewrites.get(&spot).cloned().unwrap_or_else(|| route::rewrite(old, new));
            let holder = tried.holder_mut(&spot)?;
            route::write(holder, &rewrite);
            let mut back = holder.clone();
            route::write(&mut back, &rewrite.inverse());
            let needs = if item.groups.is_empty() && spot.cell.is_none() { 4 } else { 8 };
            (level >= needs && text::looks_alike(&back, old) && !rewrite.before().contains(MARK))
                .then_some(())?;
            let (slide_id, shape_name, groups) = (
                slide.id.clone(),
                item.name.to_owned(),
                route::path(&item)[..item.groups.len()].to_vec(),
            );
            let spot = Address {
                slide_id,
                slide_number: slide.number,
                shape_id: spot.shape,
                shape_name,
                cell: spot.cell,
                groups,
            };
            words.push(Words { spot, rewrite, flaws: Vec::new() });
        }
    }
    let first = words.first_mut().filter(|_| digest(&tried, None) == digest(after, None))?;
    first.flaws = verify::introduced(Some(before), after);
    Some(words.into_iter().map(Edit::Words).collect())
}
