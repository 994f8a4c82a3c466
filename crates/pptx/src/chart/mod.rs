//! Native charts: reading one, changing one while its formatting stays, and making a new one.

mod create;
mod read;
mod shown;
mod update;
mod workbook;

pub use create::{ChartType, add};
pub use read::{
    data, date_offset, linked_source, part, part_mut, plot_kinds, replaces_workbook, title,
};
pub use shown::{ShownChart, ShownSeries, shown};
pub use update::{check_data, set_data, set_title};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChartData {
    pub categories: Vec<String>,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    /// One for each category. `None` is a gap.
    pub values: Vec<Option<f64>>,
    /// The number format to use if the chart has none for this series.
    pub number_format: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChartTitle {
    Chart,
    CategoryAxis,
    ValueAxis,
}

impl ChartTitle {
    pub const ALL: [Self; 3] = [Self::Chart, Self::CategoryAxis, Self::ValueAxis];
}

#[test]
fn data_comes_back_as_it_was_set_with_more_series_or_fewer() {
    let mut chart = super::Part::new("", "", create::empty_chart(ChartType::Line, 2));
    for count in [3, 1, 2] {
        let series = (0..count).map(|index| Series {
            name: format!("<{index}>"),
            values: vec![Some(1.5), None],
            number_format: None,
        });
        let categories = vec!["A & B".into(), "007".into()];
        let wanted = ChartData { categories, series: series.collect() };
        set_data(&mut chart, &wanted).unwrap();
        assert_eq!(data(&chart.xml), wanted);
        assert_eq!(chart.links.len(), 1);
    }
    assert!(chart.xml.to_string().contains("accent2"));
    set_title(&mut chart.xml, ChartTitle::ValueAxis, "Euros").unwrap();
    assert_eq!(ChartTitle::ALL.map(|which| title(&chart.xml, which)), ["", "", "Euros"]);
}
