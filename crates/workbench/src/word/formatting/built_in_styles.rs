//! The styles that Word has even where a file does not define them. Their looks are only like
//! Word's.

/// The name in the file, the kind (paragraph or character), and the paragraph's and the run's
/// properties. A name with `*` is not a `Word.BuiltInStyleName`.
const TEXT_STYLES: &str = "Normal|p||
    Title|p|spacing:after=80 contextualSpacing|sz=56
    Subtitle|p||color=595959 sz=28
    Quote|p|spacing:before=160 jc=center|i color=404040
    Intense Quote|p|spacing:before=360,after=360 ind:left=864,right=864 jc=center|i color=0F4761
    caption|p|spacing:after=200|i color=0E2841 sz=18
    No Spacing|p|spacing:after=0|
    List Paragraph|p|ind:left=720 contextualSpacing|
    header|p|spacing:after=0|
    footer|p|spacing:after=0|
    footnote text|p|spacing:after=0|sz=20
    endnote text|p|spacing:after=0|sz=20
    Bibliography|p||
    TOC Heading|p|keepNext spacing:before=240|color=0F4761 sz=32
    *Body Text|p|spacing:after=120|
    *List|p|ind:left=360,hanging=360 contextualSpacing|
    *List Bullet|p|contextualSpacing|
    *List Number|p|contextualSpacing|
    *table of figures|p|spacing:after=0|
    *annotation text|p||sz=20
    *annotation reference|c||sz=16
    *Default Paragraph Font|c||
    *Placeholder Text|c||color=666666
    footnote reference|c||vertAlign=superscript
    endnote reference|c||vertAlign=superscript
    Hyperlink|c||color=0563C1 u=single
    Strong|c||b
    Emphasis|c||i
    Subtle Emphasis|c||i color=404040
    Intense Emphasis|c||i color=0F4761
    Subtle Reference|c||smallCaps color=5A5A5A
    Intense Reference|c||b smallCaps color=0F4761
    Book Title|c||b i";

const TABLE_FAMILIES: [&str; 7] = ["1 Light", "2", "3", "4", "5 Dark", "6 Colorful", "7 Colorful"];

pub struct BuiltIn {
    /// As the file spells it.
    pub name: String,
    /// The `Word.BuiltInStyleName`.
    pub portable: Option<String>,
    kind: &'static str,
    content: String,
}

/// `b sz=20 ind:left=1,right=2` as elements.
fn properties(list: &str, short: &str) -> String {
    let property = |text: &str| {
        let spelled = if text.contains(':') { text.to_owned() } else { text.replace('=', ":val=") };
        let (name, attributes) = spelled.split_once(':').unwrap_or((text, ""));
        let pairs = attributes.split(',').filter_map(|pair| pair.split_once('='));
        format!(
            "<w:{name}{}/>",
            String::from_iter(pairs.map(|(name, value)| format!(r#" w:{name}="{value}""#)))
        )
    };
    if short.is_empty() {
        String::new()
    } else {
        format!("<w:{list}>{}</w:{list}>", String::from_iter(short.split(' ').map(property)))
    }
}

fn pascal_case(name: &str) -> String {
    name.split(' ').map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase()).collect()
}

fn text_style(line: &str) -> Option<BuiltIn> {
    let [name, kind, paragraph, run] = Vec::from_iter(line.trim().split('|')).try_into().ok()?;
    Some(BuiltIn {
        name: name.trim_start_matches('*').to_owned(),
        portable: if name.starts_with('*') { None } else { Some(pascal_case(name)) },
        kind: if kind == "p" { "paragraph" } else { "character" },
        content: properties("pPr", paragraph) + &properties("rPr", run),
    })
}

/// Every table style but the default is drawn as a plain grid.
fn table_style(name: String) -> BuiltIn {
    let borders = ["top", "left", "bottom", "right", "insideH", "insideV"]
        .map(|side| format!("{side}:val=single,sz=4"));
    let portable =
        pascal_case(&name).replace("Accent", "_Accent").replace("GridTableLight", "TableGridLight");
    let content = format!("<w:tblPr>{}</w:tblPr>", properties("tblBorders", &borders.join(" ")));
    BuiltIn { name, portable: Some(portable), kind: "table", content }
}

pub static ALL: std::sync::LazyLock<Vec<BuiltIn>> = std::sync::LazyLock::new(|| {
    let numbered =
        [40, 32, 28, 24, 22, 22, 22, 22, 22].into_iter().zip(0..).flat_map(|(size, level)| {
            let number = level + 1;
            [
                format!(
                    "heading {number}|p|keepNext keepLines spacing:before=160,after=80 \
                     outlineLvl={level}|color=0F4761 sz={size}"
                ),
                format!("toc {number}|p|spacing:after=100 ind:left={}|", level * 220),
            ]
        });
    let texts =
        TEXT_STYLES.lines().map(str::to_owned).chain(numbered).filter_map(|line| text_style(&line));
    let families = ["Grid", "List"]
        .into_iter()
        .flat_map(|kind| TABLE_FAMILIES.map(|family| format!("{kind} Table {family}")));
    let colored = families.flat_map(|name| {
        (0..=6).map(
            move |accent| {
                if accent == 0 { name.clone() } else { format!("{name} Accent {accent}") }
            },
        )
    });
    let plain = ["Table Grid", "Grid Table Light"]
        .map(String::from)
        .into_iter()
        .chain((1..=5).map(|number| format!("Plain Table {number}")));
    let bare = BuiltIn {
        name: "Normal Table".into(),
        portable: None,
        kind: "table",
        content: String::new(),
    };
    texts.chain([bare]).chain(plain.chain(colored).map(table_style)).collect()
});

impl BuiltIn {
    /// Its `w:style`, without an id and not based on any other.
    pub fn definition(&self) -> String {
        format!(
            r#"<w:style w:type="{}"><w:name w:val="{}"/>{}</w:style>"#,
            self.kind, self.name, self.content
        )
    }
}
