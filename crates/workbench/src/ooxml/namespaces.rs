//! Keeping a part's namespace declarations in step with the elements that are added to it.

use std::collections::HashSet;

use xot::NamespaceId;

use super::{Node, Xml};

impl Xml {
    /// Gives `root` one of Office's prefixes, unless it has a prefix for that namespace.
    pub fn declare(&mut self, root: Node, prefix: &str) {
        let namespace = self.namespace(prefix);
        self.declare_as(root, prefix, namespace);
    }

    fn declare_as(&mut self, root: Node, wanted: &str, namespace: NamespaceId) {
        if self.xot.prefix_for_namespace(root, namespace).is_some() {
            return;
        }
        let is_free = |name: &String| {
            !name.is_empty()
                && self
                    .xot
                    .prefix(name)
                    .is_none_or(|prefix| self.xot.namespace_for_prefix(root, prefix).is_none())
        };
        let mut names =
            [wanted.to_owned()].into_iter().chain((1..).map(|number| format!("ns{number}")));
        let name = names.find(is_free).unwrap_or_default();
        let prefix = self.xot.add_prefix(&name);
        self.xot.set_namespace(root, prefix, namespace);
        // Older versions of Word refuse a file unless they are told to ignore what is newer than
        // they are.
        if wanted.starts_with("w1") || wanted == "wp14" {
            self.declare(root, "mc");
            let all =
                format!("{} {name}", self.attribute(root, "mc:Ignorable").unwrap_or_default());
            self.set_attribute(root, "mc:Ignorable", all.trim());
        }
    }

    /// A copy of `node` that can be put below `root`, which is given the prefixes that the copy
    /// needs.
    pub fn copy_for(&mut self, root: Node, node: Node) -> Node {
        let mut used = HashSet::new();
        for element in self.descendants(node) {
            let attributes = self.xot.attributes(element);
            used.extend(
                attributes
                    .keys()
                    .chain([self.xot.get_element_name(element)])
                    .map(|name| self.xot.namespace_for_name(name)),
            );
            let required = self.attribute(element, "Requires").unwrap_or_default().split(' ');
            used.extend(required.filter_map(|prefix| {
                self.xot.namespace_for_prefix(element, self.xot.prefix(prefix)?)
            }));
        }
        // Those that are declared inside count too, as an element may be moved away from its
        // declaration.
        let inner =
            self.descendants(node).flat_map(|element| self.xot.namespaces(element).to_vec());
        let declared = self.xot.namespaces_in_scope(node).chain(inner);
        for (prefix, namespace) in
            Vec::from_iter(declared.filter(|(_, namespace)| used.contains(namespace)))
        {
            let prefix = self.xot.prefix_str(prefix).to_owned();
            if prefix != "xml" && namespace != self.xot.no_namespace() {
                self.declare_as(root, &prefix, namespace);
            }
        }
        self.copy(node)
    }

    /// Moves what is in the namespace of `root` into the one that Office has for `prefix`.
    pub fn move_to_namespace(&mut self, root: Node, prefix: &str) {
        let old = self.xot.namespace_for_name(self.xot.get_element_name(root));
        let new = self.namespace(prefix);
        if old == new {
            return;
        }
        let Some(declared) = self.xot.prefix_for_namespace(root, old) else {
            return;
        };
        self.xot.set_namespace(root, declared, new);
        for element in Vec::from_iter(self.descendants(root)) {
            let moved = |xml: &Self, name| {
                if xml.xot.namespace_for_name(name) == old {
                    Some(format!("{prefix}:{}", xml.xot.local_name_str(name)))
                } else {
                    None
                }
            };
            if let Some(name) = moved(self, self.xot.get_element_name(element)) {
                self.rename(element, &name);
            }
            for (name, value) in self.xot.attributes(element).to_vec() {
                if let Some(new) = moved(self, name) {
                    self.xot.remove_attribute(element, name);
                    self.set_attribute(element, &new, &value);
                }
            }
        }
    }

    /// Takes a declaration off an element whose future root has it.
    pub fn undeclare(&mut self, node: Node, prefix: &str) {
        let prefix = self.xot.add_prefix(prefix);
        self.xot.remove_namespace(node, prefix);
    }
}
