//! Charts, whose state is their sheet and their id, and their titles, legends, axes and series.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{by_index, by_key, finish, on_sheet};
use crate::excel::Workbook;
use crate::excel::drawings::chart_xml::{self, LEGENDS, ORDER, node, source, valued};
use crate::excel::drawings::charts::Chart;
use crate::excel::file::element::Element;
use crate::excel::formatting::rows_columns::POINTS_A_PIXEL;
use crate::excel::values::{Choices, number, plain_text, within};
use crate::excel::worksheets::sheet::invalid_operation;
use crate::protocol::{Api, Args, Error, Members, Reply, Result, done, object, objects, value};

type Handle = (usize, String);
const MAX_POSITION_POINTS: f64 = 169_056.0;
const MAX_SIDE_PIXELS: f64 = 5000.0;

fn handle(book: &Workbook, chart: Chart) -> Handle {
    (chart.sheet, book.chart_id(chart).to_owned())
}

fn chart(book: &Workbook, (sheet, id): &Handle) -> Result<Chart> {
    book.charts(*sheet)
        .into_iter()
        .find(|chart| book.chart_id(*chart) == id)
        .ok_or_else(Error::not_found)
}

fn on_chart<'a>(api: &'a mut Api<Workbook>, class: &'static str) -> Members<'a, Workbook, Chart> {
    api.handles(class, chart)
}

fn same_chart(book: &mut Workbook, chart: &Chart) -> Result<Reply> {
    object(handle(book, *chart))
}

/// A chart and the index in its plot area of its category axis, or of its value axis.
fn axis(book: &Workbook, (handle, is_value): &(Handle, bool)) -> Result<(Chart, usize, bool)> {
    let chart = chart(book, handle)?;
    let index = chart_xml::axis(book.plot(chart), *is_value)
        .ok_or_else(|| invalid_operation("This type of chart has no axes."))?;
    Ok((chart, index, *is_value))
}

fn axis_mut(book: &mut Workbook, (chart, index, _): (Chart, usize, bool)) -> Result<&mut Element> {
    Ok(&mut book.plot_mut(chart)?.ensure("plotArea", ORDER).children[index])
}

/// A series is known by its place, so that deleting one changes what the later handles mean.
fn series(book: &Workbook, (handle, index): &(Handle, usize)) -> Result<(Chart, usize)> {
    let chart = chart(book, handle)?;
    if *index < chart_xml::series(book.plot(chart)).len() {
        Ok((chart, *index))
    } else {
        Err(Error::not_found())
    }
}

fn set_dimension(
    book: &mut Workbook,
    (chart, index): (Chart, usize),
    which: usize,
    args: &Args,
) -> Result<Reply> {
    let area = book.area_argument(chart.sheet, args, 0)?;
    let name = chart_xml::dimensions(book.plot(chart))[which];
    if which == 1 && area.width() > 1 && area.height() > 1 {
        return Err(Error::invalid_argument("A series' values must be one row or one column."));
    }
    let source = source(name, &book.absolute(area), name == "cat");
    chart_xml::set_source(book.plot_mut(chart)?.find_mut("ser")[index], source);
    done()
}

fn show_title(owner: &mut Element, args: &Args) -> Result<Reply> {
    match args.get(0)? {
        true if owner.at("title").is_some() => {}
        shows => chart_xml::set_title(owner, shows.then_some(None)),
    }
    done()
}

fn picture(book: &mut Workbook, chart: Chart, args: &Args) -> Result<Vec<u8>> {
    let [.., width, height] = book.frame(chart).map(|points| (points / POINTS_A_PIXEL).max(1.0));
    let given = |index| {
        Some(args.json(index))
            .filter(|pixels| !pixels.is_null() && *pixels != 0)
            .map(|pixels| within(pixels, 1.0, MAX_SIDE_PIXELS))
            .transpose()
    };
    let size = match (given(0)?, given(1)?) {
        (Some(across), Some(down)) if args.json(2) != "Fit" && !args.json(2).is_null() => {
            [across, down]
        }
        (across, down) => {
            let scale = across
                .map(|across| across / width)
                .into_iter()
                .chain(down.map(|down| down / height))
                .reduce(f64::min)
                .unwrap_or(1.0);
            [width * scale, height * scale]
        }
    };
    book.chart_picture(
        chart,
        size.map(|pixels| pixels.round().clamp(1.0, MAX_SIDE_PIXELS) as usize),
    )
}

pub fn define(api: &mut Api<Workbook>) {
    on_sheet(api, "Worksheet").get("charts", |_, &sheet| object(sheet));
    on_sheet(api, "ChartCollection")
        .items(|book, &sheet| {
            objects(book.charts(sheet).into_iter().map(|chart| handle(book, chart)))
        })
        .call("getItem", |book, &sheet, args| {
            let keyed = |chart| {
                (
                    handle(book, chart),
                    book.chart_id(chart).to_owned(),
                    book.chart_name(chart).to_owned(),
                )
            };
            object(by_key(book.charts(sheet).into_iter().map(keyed), args, 0)?)
        })
        .write("add", |book, &sheet, args| {
            let chart = book.add_chart(
                sheet,
                &args.get::<String>(0)?,
                book.area_argument(sheet, args, 1)?,
                args.json(2).as_str(),
            )?;
            same_chart(book, &chart)
        });
    on_chart(api, "Chart")
        .id(|book, &chart| value(book.chart_id(chart)))
        .get("name", |book, &chart| value(book.chart_name(chart)))
        .set("name", |book, &chart, args| {
            finish(book.set_shape_attribute(chart, "name", plain_text(args.json(0), 255)?))
        })
        .get("chartType", |book, &chart| value(chart_xml::kind(book.plot(chart))))
        .set("chartType", |book, &chart, args| {
            finish(chart_xml::set_kind(book.plot_mut(chart)?, &args.get::<String>(0)?))
        })
        .get("title", same_chart)
        .get("legend", same_chart)
        .get("axes", same_chart)
        .get("series", same_chart)
        .write("setData", |book, &chart, args| {
            let mut plot = book.plot(chart).clone();
            book.plot_data(
                &mut plot,
                book.area_argument(chart.sheet, args, 0)?,
                args.json(1).as_str(),
            )?;
            *book.plot_mut(chart)? = plot;
            done()
        })
        .call("getImage", |book, &chart, args| {
            value(BASE64_STANDARD.encode(picture(book, chart, args)?))
        })
        .write("delete", |book, &chart, _| finish(book.delete_chart(chart)));
    for (index, name) in ["left", "top", "width", "height"].into_iter().enumerate() {
        on_chart(api, "Chart")
            .get(name, move |book, &chart| value(number(book.frame(chart)[index])))
            .set(name, move |book, &chart, args| {
                let mut frame = book.frame(chart);
                frame[index] = within(
                    args.json(0),
                    0.0,
                    if name == "top" { f64::MAX } else { MAX_POSITION_POINTS },
                )?;
                finish(book.set_frame(chart, frame))
            });
    }
    on_chart(api, "ChartTitle")
        .get("text", |book, &chart| value(book.chart_title(chart)))
        .set("text", |book, &chart, args| {
            finish(plain_text(args.json(0), 255).and_then(|title| {
                book.plot_mut(chart).map(|plot| chart_xml::set_title(plot, Some(Some(title))))
            }))
        })
        .get("visible", |book, &chart| value(book.chart_title(chart).is_some()))
        .set("visible", |book, &chart, args| show_title(book.plot_mut(chart)?, args));
    on_chart(api, "ChartLegend")
        .get("position", |book, &chart| {
            value(book.plot(chart).at("legend").map(|legend| LEGENDS.name(legend.val("legendPos"))))
        })
        .set("position", |book, &chart, args| {
            let side = valued("legendPos", LEGENDS.stored(&args.get::<String>(0)?)?);
            book.plot_mut(chart)?.put(node("legend", [side, valued("overlay", 0)]), ORDER);
            done()
        })
        .get("visible", |book, &chart| value(book.plot(chart).at("legend").is_some()))
        .set("visible", |book, &chart, args| {
            let plot = book.plot_mut(chart)?;
            if args.get(0)? {
                _ = plot.ensure("c:legend", ORDER)
            } else {
                plot.remove("legend")
            }
            done()
        });

    for (name, is_value) in [("categoryAxis", false), ("valueAxis", true)] {
        on_chart(api, "ChartAxes").get(name, move |book, &chart| {
            let handle = (handle(book, chart), is_value);
            axis(book, &handle).and_then(|_| object(handle))
        });
    }
    api.handles("ChartAxis", axis)
        .get("title", |book, &(chart, _, is_value)| object((handle(book, chart), is_value)));
    api.handles("ChartAxisTitle", axis)
        .get("text", |book, &(chart, index, _)| {
            let axis = &book.plot(chart).list("plotArea")[index];
            value(axis.at("title").map(|_| chart_xml::title(axis).unwrap_or("Axis Title".into())))
        })
        .set("text", |book, &axis, args| {
            chart_xml::set_title(axis_mut(book, axis)?, Some(Some(plain_text(args.json(0), 255)?)));
            done()
        })
        .get("visible", |book, &(chart, index, _)| {
            value(book.plot(chart).list("plotArea")[index].at("title").is_some())
        })
        .set("visible", |book, &axis, args| show_title(axis_mut(book, axis)?, args));

    let all = |book: &Workbook, chart| {
        Vec::from_iter(
            (0..chart_xml::series(book.plot(chart)).len())
                .map(|index| (handle(book, chart), index)),
        )
    };
    on_chart(api, "ChartSeriesCollection")
        .items(move |book, &chart| objects(all(book, chart)))
        .call("getItemAt", move |book, &chart, args| object(by_index(all(book, chart), args)?))
        .write("add", move |book, &chart, args| {
            let count = all(book, chart).len();
            if args.get::<Option<usize>>(1)?.is_some_and(|index| index != count) {
                return Err(Error::lacks("adding a series anywhere but at the end"));
            }
            let name = Some(args.json(0))
                .filter(|name| !name.is_null())
                .map(|name| plain_text(name, 255))
                .transpose()?;
            chart_xml::add_series(
                book.plot_mut(chart)?,
                Vec::from_iter(name.map(|name| node("tx", [node("v", []).saying(name)]))),
            );
            object((handle(book, chart), count))
        });
    api.handles("ChartSeries", series)
        .get("name", |book, &(chart, index)| value(book.series_name(chart, index)))
        .call("getDimensionDataSourceString", |book, &(chart, index), args| {
            let plot = book.plot(chart);
            let wanted = args.get::<String>(0)?;
            let child = Choices(
                "Categories=cat Values=val XValues=xVal YValues=yVal BubbleSizes=bubbleSize",
            )
            .stored(&wanted)?;
            if !chart_xml::dimensions(plot).contains(&&*child)
                && (chart_xml::kind(plot), &*child) != ("Bubble", "bubbleSize")
            {
                return Err(Error::invalid_argument(format!(
                    "This type of chart has no {wanted}."
                )));
            }
            value(chart_xml::reference(chart_xml::series(plot)[index], &child).unwrap_or_default())
        })
        .write("setXAxisValues", |book, &series, args| set_dimension(book, series, 0, args))
        .write("setValues", |book, &series, args| set_dimension(book, series, 1, args))
        .write("delete", |book, &(chart, index), _| {
            finish(
                book.plot_mut(chart)
                    .map(|plot| chart_xml::remove_series(plot, |series| series == index)),
            )
        });
}
