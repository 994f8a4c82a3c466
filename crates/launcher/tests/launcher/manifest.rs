use std::fs;

use deskhand_launcher::manifest::{Address, ID, render};
use deskhand_launcher::site;
use roxmltree::{Document, Node};

use crate::{bundle, refusal, scratch};

/// The children that Office allows each element, in the order that it demands. Those that we never
/// use are left out.
const ORDER: &str = "
    OfficeApp: Id Version ProviderName DefaultLocale DisplayName Description IconUrl HighResolutionIconUrl Hosts \
               DefaultSettings Permissions VersionOverrides ExtendedOverrides
    DefaultSettings: SourceLocation
    VersionOverrides: Hosts Resources
    Hosts: Host
    Host: Runtimes DesktopFormFactor
    Runtimes: Runtime
    DesktopFormFactor: FunctionFile ExtensionPoint
    ExtensionPoint: OfficeTab OfficeMenu
    OfficeTab: Group
    Group: Label Icon Control
    OfficeMenu: Control
    Control: Label Supertip Icon Action
    Supertip: Title Description
    Icon: Image
    Action: TaskpaneId SourceLocation
    Resources: Images Urls ShortStrings LongStrings
    Images: Image
    Urls: Url
    ShortStrings: String
    LongStrings: String";

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

fn all<'a>(document: &'a Document, tag: &str, attribute: &str) -> Vec<&'a str> {
    document
        .descendants()
        .filter(|node| name(*node) == tag)
        .map(|node| node.attribute(attribute).unwrap_or(""))
        .collect()
}

#[test]
fn both_manifests_are_in_order_and_every_resource_exists() {
    for is_plain in [false, true] {
        let text = render(&Address::local(4443), is_plain);
        let document = Document::parse(&text).unwrap();
        for node in document.descendants().filter(Node::is_element) {
            let allowed = ORDER
                .lines()
                .find_map(|line| line.trim().strip_prefix(name(node))?.strip_prefix(':'));
            let place = |child| {
                allowed
                    .unwrap()
                    .split_whitespace()
                    .position(|tag| tag == name(child))
                    .unwrap_or_else(|| panic!("{child:?}"))
            };
            assert!(
                node.children().filter(Node::is_element).map(place).is_sorted(),
                "{}",
                name(node)
            );

            let Some(id) = node.attribute("resid") else { continue };
            let resource =
                document.descendants().find(|node| node.attribute("id") == Some(id)).expect(id);
            let list = match name(node) {
                "Image" => "Images",
                "Label" | "Title" => "ShortStrings",
                "Description" => "LongStrings",
                _ => "Urls",
            };
            assert_eq!(resource.parent().map(name), Some(list), "{id}");
        }
        assert!(text.contains(&format!("<Id>{ID}</Id>")));
        assert_eq!(
            all(&document, "OfficeMenu", "id"),
            ["ContextMenuText", "ContextMenuCell", "ContextMenuText"]
        );
        let counts = ["Runtime", "FunctionFile", "ExtendedOverrides", "TaskpaneId"]
            .map(|tag| all(&document, tag, "").len());
        assert_eq!(counts, if is_plain { [0, 0, 0, 6] } else { [3, 3, 1, 0] });
    }
}

#[test]
fn an_address_is_tidied_and_stays_text() {
    for (typed, folder) in [
        ("HTTPS://a.test", "https://a.test/"),
        ("https://a.test:8443/x/y/index.html", "https://a.test:8443/x/y/"),
        ("https://a.test/R&D/it's&lt;%20$1//", "https://a.test/R&D/it's&lt;%20$1/"),
    ] {
        let text = render(&Address::parse(typed).unwrap(), false);
        let document = Document::parse(&text).unwrap();
        assert_eq!(all(&document, "Url", "DefaultValue"), [format!("{folder}index.html")]);
        assert_eq!(
            all(&document, "ExtendedOverrides", "Url"),
            [format!("{folder}assets/shortcuts.json")]
        );
        assert!(!text.contains("localhost"));
    }
    for (typed, cause) in [
        ("http://a.test", "https://"),
        ("https://", "no server"),
        ("https:///x", "no server"),
        ("https://a.test/?x", "? or #"),
        ("https://a.test/\"><x", "unusual character"),
        ("https://me:secret@a.test", "password"),
        ("https://a.test:port", "port"),
        ("https://a.test/x/../y", "`..`"),
        (&format!("https://a.test/{}", "x".repeat(2_000)), "2,000"),
    ] {
        assert!(Address::parse(typed).unwrap_err().contains(cause), "{typed}");
    }
}

#[test]
fn a_site_replaces_only_an_earlier_site() {
    let root = scratch("site");
    let write = |out: &str, office_js| {
        site::write(bundle(), &Address::local(1), &root.join(out), office_js)
    };
    let copy = root.join("copy");
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap();
    fs::create_dir_all(copy.join("en-us")).unwrap();
    for name in ["office.js", "en-us/strings.js", "index.html"] {
        fs::write(copy.join(name), "theirs").unwrap();
    }
    write("out", None).unwrap();
    assert_eq!(read("out/assets/launcher.json"), "null\n");
    assert!(
        read("out/manifest.xml").contains("<Runtimes>")
            && !read("out/manifest-plain.xml").contains("<Runtimes>")
    );
    write("out", Some(&copy)).unwrap();
    assert!(
        read("out/index.html").contains("\"office-js/office.js\"")
            && read("out/office-js/en-us/strings.js") == "theirs"
    );

    assert!(refusal(write("copy", None)).contains("holds other files"));
    assert_eq!(read("copy/index.html"), "theirs");
    assert!(refusal(write("copy/office.js/out", None)).starts_with("cannot write"));
    assert!(refusal(write("copy/inside", Some(&copy))).contains("cannot be inside"));
}
