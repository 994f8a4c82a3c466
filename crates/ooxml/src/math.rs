//! An equation of Word or PowerPoint as LaTeX. Letters and signs stay Unicode.

use crate::Element;

/// `equation` is an `m:oMath`, or any element around one.
pub fn latex<'a>(equation: impl Element<'a>) -> String {
    content(equation).trim().to_owned()
}

fn content<'a>(parent: impl Element<'a>) -> String {
    parent.elements().map(element).collect()
}

fn element<'a, E: Element<'a>>(node: E) -> String {
    let name = node.name();
    let part = |name| node.child(name).map(content).unwrap_or_default();
    let parts = |parent: E| Vec::from_iter(parent.named("e").map(content));
    let properties = node.child(&format!("{name}Pr"));
    let setting = |name| properties.and_then(|properties| properties.value_of(name));
    let script = |sign: char, name| match part(name) {
        text if text.is_empty() => text,
        text => format!("{sign}{{{text}}}"),
    };
    match name {
        "t" => escaped(node.own_text()),
        "del" | "moveFrom" | "Fallback" => String::new(),
        "oMathPara" => Vec::from_iter(node.named("oMath").map(content)).join(r" \\ "),
        "f" if setting("type") == Some("noBar") => {
            format!(r"{{{} \atop {}}}", part("num"), part("den"))
        }
        "f" => format!(r"\frac{{{}}}{{{}}}", part("num"), part("den")),
        "sSup" | "sSub" | "sSubSup" => {
            grouped(part("e")) + &script('_', "sub") + &script('^', "sup")
        }
        "sPre" => format!("{{}}{}{}{}", script('_', "sub"), script('^', "sup"), grouped(part("e"))),
        "rad" => match part("deg") {
            degree if degree.is_empty() => format!(r"\sqrt{{{}}}", part("e")),
            degree => format!(r"\sqrt[{degree}]{{{}}}", part("e")),
        },
        "nary" => {
            let sign = operator(setting("chr").unwrap_or("∫"));
            format!("{sign}{}{}{{{}}}", script('_', "sub"), script('^', "sup"), part("e"))
        }
        "d" => {
            let [start, between, end] = [("begChr", "("), ("sepChr", "|"), ("endChr", ")")]
                .map(|(name, usual)| escaped(setting(name).unwrap_or(usual)));
            format!("{start}{}{end}", parts(node).join(&between))
        }
        "func" => format!("{}{{{}}}", part("fName"), part("e")),
        "limLow" => grouped(part("e")) + &script('_', "lim"),
        "limUpp" => grouped(part("e")) + &script('^', "lim"),
        "acc" => match accent(setting("chr").unwrap_or("\u{302}")) {
            Ok(command) => format!(r"\{command}{{{}}}", part("e")),
            Err(sign) => format!(r"\overset{{{sign}}}{{{}}}", part("e")),
        },
        "bar" if setting("pos") == Some("top") => format!(r"\overline{{{}}}", part("e")),
        "bar" => format!(r"\underline{{{}}}", part("e")),
        "groupChr" => {
            let side = if setting("pos") == Some("top") { "over" } else { "under" };
            format!(r"\{side}set{{{}}}{{{}}}", setting("chr").unwrap_or("⏟"), part("e"))
        }
        "borderBox" => format!(r"\boxed{{{}}}", part("e")),
        "phant" if matches!(setting("show"), Some("0" | "off")) => {
            format!(r"\phantom{{{}}}", part("e"))
        }
        "eqArr" => format!(r"\begin{{aligned}}{}\end{{aligned}}", parts(node).join(r" \\ ")),
        "m" if node.child("mr").is_some() => {
            let rows = Vec::from_iter(node.named("mr").map(|row| parts(row).join(" & ")));
            format!(r"\begin{{matrix}}{}\end{{matrix}}", rows.join(r" \\ "))
        }
        _ if name.ends_with("Pr") => String::new(),
        _ => content(node),
    }
}

fn grouped(text: String) -> String {
    if text.chars().count() == 1 { text } else { format!("{{{text}}}") }
}

fn operator(sign: &str) -> &str {
    match sign {
        "∫" => r"\int",
        "∬" => r"\iint",
        "∮" => r"\oint",
        "∑" => r"\sum",
        "∏" => r"\prod",
        "⋃" => r"\bigcup",
        "⋂" => r"\bigcap",
        other => other,
    }
}

/// The command for an accent, or else its sign.
fn accent(sign: &str) -> Result<&str, &str> {
    Ok(match sign {
        "\u{302}" => "hat",
        "\u{303}" => "tilde",
        "\u{304}" | "\u{305}" => "bar",
        "\u{307}" => "dot",
        "\u{308}" => "ddot",
        "\u{20D7}" => "vec",
        other => return Err(other),
    })
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars().map(upright) {
        match character {
            '{' | '}' | '_' | '^' | '%' | '#' | '$' => escaped.extend(['\\', character]),
            '\\' => escaped += r"\backslash ",
            // These are the invisible signs for applying a function and for multiplying.
            '\u{2061}' | '\u{2062}' => {}
            _ => escaped.push(character),
        }
    }
    escaped
}

/// PowerPoint stores a variable as one of Unicode's italic letters, which LaTeX does not need.
fn upright(character: char) -> char {
    let (first, plain) = match character {
        '𝐴'..='𝑍' => ('𝐴', 'A'),
        '𝑎'..='𝑧' => ('𝑎', 'a'),
        'ℎ' => ('ℎ', 'h'),
        '𝛼'..='𝜔' => ('𝛼', 'α'),
        _ => return character,
    };
    char::from_u32(u32::from(character) - u32::from(first) + u32::from(plain)).unwrap_or(character)
}

#[test]
fn each_structure_reads_as_no_other_does() {
    for (xml, expected) in [
        ("<f><fPr/><num>[1]</num><den>[2]</den></f>", r"\frac{1}{2}"),
        ("<sSubSup><e>[𝑥]</e><sub>[i]</sub><sup>[2]</sup></sSubSup>[+𝜋]", "x_{i}^{2}+π"),
        ("<sSup><e>[10]</e><sup>[6]</sup></sSup>", "{10}^{6}"),
        ("<rad><deg/><e>[a]</e></rad><rad><deg>[3]</deg><e>[b]</e></rad>", r"\sqrt{a}\sqrt[3]{b}"),
        (
            "<nary><naryPr><chr val='∑'/></naryPr><sub>[k=0]</sub><sup/><e>[k]</e></nary>",
            r"\sum_{k=0}{k}",
        ),
        ("<d><dPr><begChr val='{'/><endChr val=''/></dPr><e>[a]</e><e>[b]</e></d>", r"\{a|b"),
        (
            "<m><mr><e>[1]</e><e>[2]</e></mr><mr><e>[3]</e><e/></mr></m>",
            r"\begin{matrix}1 & 2 \\ 3 & \end{matrix}",
        ),
        ("<acc><e>[y]</e></acc><del>[x]</del>[5%]", r"\hat{y}5\%"),
    ] {
        let xml = format!("<oMath>{xml}</oMath>").replace('[', "<r><t>").replace(']', "</t></r>");
        assert_eq!(latex(crate::parse(&xml).unwrap().root_element()), expected);
    }
}
