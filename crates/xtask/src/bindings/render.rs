//! Turns the wanted members into Rust that calls `deskhand_office::Proxy`.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use super::HEADER;
use super::members::{App, Class, Member};
use super::schema::{self, Kind, Schema, Signature, Since, Type};

pub fn render(app: &App, schema: &Schema) -> Result<String> {
    let out = format!("{HEADER}\n// Do not edit.\n\nuse deskhand_office::prelude::*;\n");
    let mut renderer = Renderer { app, schema, out, enums: BTreeMap::new() };
    for class in &app.classes {
        ensure!(
            schema.classes.contains_key(&class.name),
            "the typings have no {}.{}",
            app.name,
            class.name
        );
        if class.is_options {
            renderer.options(class)?;
        } else {
            renderer.class(class)?;
        }
    }
    renderer.finish()
}

struct Renderer<'a> {
    app: &'a App,
    schema: &'a Schema,
    out: String,
    enums: BTreeMap<String, Enum>,
}

struct Enum {
    values: Vec<String>,
    /// Whether Office returns it, and so may return a value that the typings lack.
    is_read: bool,
}

impl<'a> Renderer<'a> {
    fn lookup(&self, class: &Class, member: &Member) -> Result<&'a schema::Member> {
        let found = self.schema.classes[&class.name].members.get(&member.name);
        found.with_context(|| format!("the typings have no {}.{}", class.name, member.name))
    }

    fn class(&mut self, class: &Class) -> Result<()> {
        let name = &class.name;
        writeln!(self.out, "\nclass!({name});")?;
        if let Some(item) = &self.schema.classes[name].item {
            let item = self.listed(item)?.name.clone();
            writeln!(self.out, "\nimpl Collection for {name} {{ type Item = {item}; }}")?;
        }
        let mut items = Vec::new();
        for (index, member) in class.members.iter().enumerate() {
            let schema::Member { kind, since } = self.lookup(class, member)?;
            // A method is listed once for each type that it takes, but has only one requirement.
            let is_first = class.members[..index].iter().all(|other| other.name != member.name);
            if is_first && let Some(Since { set, version }) = since {
                let constant = member.name.to_shouty_snake_case();
                let requirement = format!("Requirement::new({set:?}, {version:?})");
                items.push(format!("pub const NEEDS_{constant}: Requirement = {requirement};"));
            }
            let item = match kind {
                Kind::Property { r#type, writable } => self.property(member, r#type, *writable),
                Kind::Method { overloads } => self.method(name, member, &overloads[0]),
            };
            items.push(item.with_context(|| format!("in {name}.{}", member.name))? + "\n");
        }
        if !items.is_empty() {
            writeln!(self.out, "\nimpl {name} {{\n{}}}", items.join("\n"))?;
        }
        Ok(())
    }

    fn options(&mut self, class: &Class) -> Result<()> {
        writeln!(self.out, "\n#[derive(Default, Serialize)] pub struct {} {{", class.name)?;
        for member in &class.members {
            let Kind::Property { r#type, writable: true } = &self.lookup(class, member)?.kind
            else {
                bail!("{}.{} is not a writable property", class.name, member.name);
            };
            let name = &member.name;
            let owned = self.owned(r#type)?;
            writeln!(
                self.out,
                "#[serde(rename = {name:?}, skip_serializing_if = \"Option::is_none\")]"
            )?;
            writeln!(self.out, "pub {}: Option<{owned}>,", identifier(name))?;
        }
        Ok(writeln!(self.out, "}}")?)
    }

    /// A scalar gets no getter: its constant is the only way to read it, and that loads it.
    fn property(&mut self, member: &Member, r#type: &Type, writable: bool) -> Result<String> {
        let name = &member.name;
        if let Type::Class { name: class } = r#type {
            let function = identifier(name);
            let class = &self.listed(class)?.name;
            return Ok(format!(
                "pub fn {function}(&self) -> {class} {{ {class}(self.0.get({name:?})) }}"
            ));
        }
        let owned = self.owned(r#type)?;
        let read = if member.nullable { format!("Option<{owned}>") } else { owned };
        let constant = name.to_shouty_snake_case();
        let mut text =
            format!("pub const {constant}: Property<Self, {read}> = Property::new({name:?});");
        if member.with_setter {
            ensure!(writable, "it is read-only");
            let function = name.to_snake_case();
            let value = self.borrowed(preferred(r#type, member.prefers.as_deref()), name)?;
            let body = format!("self.0.set({name:?}, json(value));");
            write!(text, "\npub fn set_{function}(&self, value: {value}) {{ {body} }}")?;
        }
        Ok(text)
    }

    fn method(&mut self, class: &str, member: &Member, signature: &Signature) -> Result<String> {
        let Member { name, prefers, .. } = member;
        let mut parameters = String::new();
        let mut arguments = Vec::new();
        for parameter in &signature.parameters {
            let variable = identifier(&parameter.name);
            let noun =
                parameter.name.to_snake_case().rsplit('_').next().unwrap_or_default().to_owned();
            let is_list = matches!(parameter.r#type, Type::Array { .. });
            let r#type = match prefers.as_deref() {
                // Of a method's parameters, `(json)` concerns only the lists.
                Some("json") if !is_list => &parameter.r#type,
                wanted => preferred(&parameter.r#type, wanted),
            };
            let borrowed = self.borrowed(r#type, &format!("{class}_{name}_{noun}"))?;
            let is_proxy = self
                .app
                .classes
                .iter()
                .any(|class| !class.is_options && borrowed == format!("&{}", class.name));
            let convert = if is_proxy { "object" } else { "json" };
            if parameter.optional {
                write!(parameters, ", {variable}: Option<{borrowed}>")?;
                arguments.push(format!("optional({variable}, {convert})"));
            } else {
                write!(parameters, ", {variable}: {borrowed}")?;
                arguments.push(format!("{convert}({variable})"));
            }
        }
        let call = format!("self.0.call({name:?}, &[{}])", arguments.join(", "));
        let (returns, body) = match &signature.returns {
            Type::Void => (String::new(), format!("{call};")),
            Type::Result { of } => {
                (format!("-> Load<{}>", self.owned(of)?), format!("{call}.result()"))
            }
            Type::Class { name: class } => match &self.listed(class)?.name {
                class if name.ends_with("OrNullObject") => {
                    (format!("-> OrNull<{class}>"), format!("OrNull::new({call})"))
                }
                class => (format!("-> {class}"), format!("{class}({call})")),
            },
            _ => bail!("the generator cannot express what it returns"),
        };
        let function = match prefers {
            Some(preferred) => format!("{name}_by_{preferred}").to_snake_case(),
            None => identifier(name),
        };
        Ok(format!("pub fn {function}(&self{parameters}) {returns} {{ {body} }}"))
    }

    /// The type in which a value comes from Office.
    fn owned(&mut self, r#type: &Type) -> Result<String> {
        Ok(match r#type {
            Type::String => "String".into(),
            Type::Number => "f64".into(),
            Type::Boolean => "bool".into(),
            Type::Any | Type::Record => "serde_json::Value".into(),
            Type::Array { of } => format!("Vec<{}>", self.owned(of)?),
            Type::Choice { name: Some(name), values } => {
                self.declare_enum(name, values)?.is_read = true;
                name.clone()
            }
            Type::Union { options } => self.owned(first_known(options)?)?,
            _ => bail!("the generator cannot read this type"),
        })
    }

    /// The type in which a value goes to Office. If only some values of an enum are allowed here,
    /// they become an enum of their own, which is named after `place`.
    fn borrowed(&mut self, r#type: &Type, place: &str) -> Result<String> {
        Ok(match r#type {
            Type::String => "&str".into(),
            Type::Array { of } => format!("&[{}]", self.owned(of)?),
            Type::Class { name } => format!("&{}", self.listed(name)?.name),
            Type::Choice { name: Some(name), values }
                if self.schema.enums[name].len() == values.len() =>
            {
                self.declare_enum(name, values)?;
                name.clone()
            }
            Type::Choice { values, .. } => {
                let name = place.to_upper_camel_case();
                self.declare_enum(&name, values)?;
                name
            }
            Type::Union { options } => self.borrowed(first_known(options)?, place)?,
            other => self.owned(other)?,
        })
    }

    fn declare_enum(&mut self, name: &str, values: &[String]) -> Result<&mut Enum> {
        let declared = self
            .enums
            .entry(name.to_owned())
            .or_insert(Enum { values: values.to_vec(), is_read: false });
        let is_same = declared.values.len() == values.len()
            && values.iter().all(|value| declared.values.contains(value));
        ensure!(is_same, "two different enums would be called {name}");
        Ok(declared)
    }

    fn listed(&self, name: &str) -> Result<&'a Class> {
        self.app
            .classes
            .iter()
            .find(|class| class.name == name)
            .with_context(|| format!("{name} must be listed too"))
    }

    fn finish(mut self) -> Result<String> {
        for (name, Enum { values, is_read }) in &self.enums {
            let derives = "Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize";
            writeln!(self.out, "\n#[derive({derives})] pub enum {name} {{")?;
            for value in values {
                let variant = value
                    .strip_prefix("3D")
                    .map_or(value.clone(), |rest| format!("ThreeD{rest}"))
                    .to_upper_camel_case();
                if variant != *value {
                    writeln!(self.out, "#[serde(rename = {value:?})]")?;
                }
                writeln!(self.out, "{variant},")?;
            }
            if *is_read {
                writeln!(
                    self.out,
                    "/// A value that is newer than the typings.\n#[serde(other)] Unlisted,"
                )?;
            }
            writeln!(self.out, "}}")?;
        }
        Ok(self.out)
    }
}

fn preferred<'a>(r#type: &'a Type, wanted: Option<&str>) -> &'a Type {
    if wanted == Some("json") {
        return &Type::Any;
    }
    let Type::Union { options } = r#type else { return r#type };
    let is_wanted = |option: &&Type| match option {
        Type::String => wanted == Some("string"),
        Type::Class { name } => wanted == Some(name),
        _ => false,
    };
    options.iter().find(is_wanted).unwrap_or(r#type)
}

fn first_known(options: &[Type]) -> Result<&Type> {
    options
        .iter()
        .find(|option| !matches!(option, Type::Any))
        .context("the generator cannot express this union")
}

fn identifier(name: &str) -> String {
    match name.to_snake_case() {
        keyword if ["type", "match", "move", "ref"].contains(&keyword.as_str()) => {
            format!("r#{keyword}")
        }
        name => name,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::bindings::members;

    fn generate(list: &str) -> Result<String> {
        let place = json!({"is": "choice", "name": "Place", "values": ["Start"]});
        let location = json!({"name": "insertLocation", "optional": false, "type": place});
        let schema = json!({
            "enums": {"Place": {"start": "Start", "end": "End"}},
            "classes": {"Font": {"members": {}}, "Range": {"members": {
                "text": {"kind": "property", "type": {"is": "string"}, "writable": false,
                    "since": {"set": "WordApi", "version": "1.10"}},
                "font": {"kind": "property", "type": {"is": "class", "name": "Font"},
                    "writable": false},
                "insert": {"kind": "method", "overloads": [{"returns": {"is": "void"},
                    "parameters": [location]}]},
            }}},
        });
        render(&members::parse("Word", list)?, &serde_json::from_value(schema)?)
    }

    #[test]
    fn a_property_carries_its_type_and_requirement_set() {
        let code = generate("Range: text?").unwrap();
        assert!(code.contains(
            r#"pub const TEXT: Property<Self, Option<String>> = Property::new("text");"#
        ));
        assert!(code.contains(r#"NEEDS_TEXT: Requirement = Requirement::new("WordApi", "1.10");"#));
    }

    #[test]
    fn a_parameter_takes_only_the_values_that_its_method_allows() {
        let code = generate("Range: insert").unwrap();
        assert!(code.contains("insert_location: RangeInsertLocation"));
        assert!(code.contains("pub enum RangeInsertLocation {\nStart,\n}"));
    }

    #[test]
    fn what_the_typings_lack_is_refused() {
        for (list, expected) in [
            ("Rang: text", "the typings have no Word.Rang"),
            ("Range: txet", "the typings have no Range.txet"),
            ("Range: text=", "in Range.text: it is read-only"),
            ("Range: font", "in Range.font: Font must be listed too"),
        ] {
            assert_eq!(format!("{:#}", generate(list).unwrap_err()), expected);
        }
    }
}
