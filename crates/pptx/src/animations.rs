//! Taking deleted shapes out of a slide's animations. PowerPoint would repair a slide that animates
//! a missing shape.

use deskhand_ooxml::{Element, Xml};

/// Removes the effects on these shapes, and the steps of the timeline that held only those.
pub(crate) fn remove_animations(slide: &mut Xml, shape_ids: &[String]) {
    let names_shape = |element: &Xml| {
        element.attr("spid").is_some_and(|named| shape_ids.iter().any(|id| id == named))
    };
    let involves_shape = |element: &Xml| element.subtree().any(names_shape);
    let Some(timing) = slide.at_mut("timing").filter(|timing| involves_shape(timing)) else {
        return;
    };
    timing.prune(&|element| {
        let is_build = element.name().starts_with("bld");
        let is_effect = element.attr_at("cTn", "presetClass").is_some()
            || matches!(element.name(), "video" | "audio");
        let is_triggered_by_shape =
            element.is("seq") && element.at("cTn/stCondLst").is_some_and(involves_shape);
        (is_build && names_shape(element))
            || (is_effect && involves_shape(element))
            || is_triggered_by_shape
    });
    let is_emptied = |element: &Xml| {
        element.at("cTn/childTnLst").is_some_and(|steps| steps.children.is_empty())
            || (element.is("bldLst") && element.children.is_empty())
    };
    // The root is skipped because pruning cannot remove it, and the loop would never end.
    while timing.subtree().skip(1).any(is_emptied) {
        timing.prune(&is_emptied);
    }
    let is_usable = |timing: &Xml| timing.find("cTn").is_some() && !involves_shape(timing);
    slide.children.retain(|child| !child.is("timing") || is_usable(child));
}

#[test]
fn a_timeline_that_is_itself_an_emptied_step_is_dropped() {
    let mut slide = super::drawing_xml::fragment(
        "<p:sld><p:timing><p:cTn><p:childTnLst/></p:cTn><p:spTgt spid='2'/></p:timing></p:sld>",
    );
    remove_animations(&mut slide, &["2".to_owned()]);
    assert!(slide.children.is_empty());
}
