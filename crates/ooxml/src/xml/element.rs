//! The queries that a borrowed [`Node`] and an owned [`Xml`] both answer.
//!
//! Elements are found by their local names, which the strict and the transitional form of OOXML
//! share although their namespaces differ.

use roxmltree::Node;

use super::{Xml, on_off};

pub trait Element<'a>: Copy {
    /// The local name: `sp` for `<p:sp>`.
    fn name(self) -> &'a str;

    /// The value of an attribute.
    ///
    /// A name with a prefix, such as `r:id`, must match whole. A name without one finds the
    /// attribute that has no prefix, or else the first with that local name: `val` finds `w:val`.
    fn attr(self, name: &str) -> Option<&'a str>;

    /// The local name and the value of each attribute. Namespace declarations are left out.
    fn attrs(self) -> impl Iterator<Item = (&'a str, &'a str)>;

    /// The text of an element that has no children.
    fn own_text(self) -> &'a str;

    /// The child elements.
    fn elements(self) -> impl Iterator<Item = Self>;

    /// The element itself and all elements below it, in document order.
    fn subtree(self) -> impl Iterator<Item = Self>;

    fn is(self, name: &str) -> bool {
        self.name() == name
    }

    /// The children with this name.
    fn named(self, name: &str) -> impl Iterator<Item = Self> {
        self.elements().filter(move |element| element.is(name))
    }

    /// The first child with this name.
    fn child(self, name: &str) -> Option<Self> {
        self.named(name).next()
    }

    /// The element at a path of child names, such as `spPr/xfrm`.
    fn at(self, path: &str) -> Option<Self> {
        path.split('/').try_fold(self, Self::child)
    }

    /// The first element of the subtree with this name.
    fn find(self, name: &str) -> Option<Self> {
        self.subtree().find(|element| element.is(name))
    }

    /// An attribute of the element at a path.
    fn attr_at(self, path: &str, name: &str) -> Option<&'a str> {
        self.at(path)?.attr(name)
    }

    /// The `val` of a child, which is how WordprocessingML stores most properties.
    fn value_of(self, child: &str) -> Option<&'a str> {
        self.child(child)?.attr("val")
    }

    /// An attribute that is a finite number.
    fn number(self, name: &str) -> Option<f64> {
        self.attr(name)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// An attribute that is a boolean. `None` if it is absent; an unknown spelling counts as off.
    fn flag(self, name: &str) -> Option<bool> {
        self.attr(name).map(|value| on_off(value) == Some(true))
    }

    /// Text that is equal for elements with equal attributes and children, apart from those named
    /// in `ignore`.
    fn fingerprint(self, ignore: &[&str]) -> String {
        let mut fingerprint = String::new();
        for (name, value) in self.attrs().filter(|(name, _)| !ignore.contains(name)) {
            fingerprint.extend([name, "=", value, ";"]);
        }
        for child in self.elements().filter(|child| !ignore.contains(&child.name())) {
            fingerprint.extend([child.name(), "(", &child.fingerprint(ignore), ")"]);
        }
        fingerprint
    }
}

impl<'a> Element<'a> for Node<'a, '_> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn attr(self, name: &str) -> Option<&'a str> {
        let mut prefixed = None;
        for attribute in self.attributes() {
            let Some(wanted_prefix) = name.strip_suffix(attribute.name()) else { continue };
            let is_exact = match attribute.namespace() {
                None => wanted_prefix.is_empty(),
                Some(_) if wanted_prefix.is_empty() => {
                    prefixed = prefixed.or(Some(attribute.value()));
                    false
                }
                Some(uri) => wanted_prefix
                    .strip_suffix(':')
                    .is_some_and(|prefix| self.lookup_prefix(uri) == Some(prefix)),
            };
            if is_exact {
                return Some(attribute.value());
            }
        }
        prefixed
    }

    fn attrs(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.attributes().map(|attribute| (attribute.name(), attribute.value()))
    }

    fn own_text(self) -> &'a str {
        self.text().unwrap_or_default()
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.children().filter(Node::is_element)
    }

    fn subtree(self) -> impl Iterator<Item = Self> {
        self.descendants().filter(Node::is_element)
    }
}

impl<'a> Element<'a> for &'a Xml {
    fn name(self) -> &'a str {
        local_name(&self.tag)
    }

    fn attr(self, name: &str) -> Option<&'a str> {
        let mut prefixed = None;
        for attribute in &self.attributes {
            match attribute.name.strip_suffix(name) {
                Some("") => return Some(&attribute.value),
                Some(prefix) if prefix.ends_with(':') && prefix != "xmlns:" => {
                    prefixed = prefixed.or(Some(attribute.value.as_str()));
                }
                _ => {}
            }
        }
        prefixed
    }

    fn attrs(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let own = self.attributes.iter().filter(|attribute| !attribute.declares_namespace());
        own.map(|attribute| (local_name(&attribute.name), attribute.value.as_str()))
    }

    fn own_text(self) -> &'a str {
        &self.text
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.children.iter()
    }

    fn subtree(self) -> impl Iterator<Item = Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children.iter().rev());
            Some(next)
        })
    }
}

fn local_name(qualified: &str) -> &str {
    qualified.split_once(':').map_or(qualified, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const XML: &str = r#"<p:list xmlns:p="p" xmlns:r="r" xmlns:w="w">
        <p:item r:id="rId1" id="256" paraId="7"><p:size w:val="1.5" on="true" odd="?"/></p:item>
        <p:item r:id="rId2"/>
    </p:list>"#;

    fn check<'a>(list: impl Element<'a>) {
        let [first, second] = list.named("item").collect::<Vec<_>>()[..] else { panic!() };
        assert_eq!([first.attr("id"), first.attr("r:id")], [Some("256"), Some("rId1")]);
        assert_eq!([first.attr("w:id"), first.attr("Id"), list.attr("r")], [None; 3]);
        assert_eq!(second.attr("id"), Some("rId2"));
        assert_eq!([first.value_of("size"), list.attr_at("item/size", "val")], [Some("1.5"); 2]);

        let size = list.find("size").unwrap();
        assert_eq!([size.number("val"), size.number("on")], [Some(1.5), None]);
        assert_eq!(
            ["on", "odd", "no"].map(|name| size.flag(name)),
            [Some(true), Some(false), None]
        );

        let names: Vec<_> = list.subtree().map(Element::name).collect();
        assert_eq!(names, ["list", "item", "size", "item"]);
        assert_eq!(list.fingerprint(&["size", "paraId"]), "item(id=rId1;id=256;)item(id=rId2;)");
    }

    #[test]
    fn both_forms_of_a_tree_give_the_same_answers() {
        check(crate::parse(XML).unwrap().root_element());
        check(&Xml::parse(XML).unwrap());
    }
}
