//! Changing lists of properties such as `w:pPr`, in the schema's order and as a tracked change if
//! need be.

use crate::ooxml::{Node, Xml};
use crate::word::WordDocument;
use crate::word::reviewing::changes::is_format_change;
use crate::word::reviewing::revisions::is_revision;

/// The order of an element's children. Those that are not named come last.
fn order(parent: &str) -> &'static str {
    match parent {
        "p" => "pPr",
        "r" => "rPr",
        "tbl" => "tblPr tblGrid",
        "tr" => "tblPrEx trPr",
        "tc" => "tcPr",
        "numPr" => "ilvl numId",
        "numbering" => "numPicBullet abstractNum num",
        "pPr" => {
            "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr \
             suppressLineNumbers pBdr shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct \
             topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind \
             contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment \
             textboxTightWrap outlineLvl divId cnfStyle rPr sectPr"
        }
        "rPr" => {
            "ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike \
             outline shadow emboss imprint noProof snapToGrid vanish webHidden color spacing w \
             kern position sz szCs highlight u effect bdr shd fitText vertAlign rtl cs em lang \
             eastAsianLayout specVanish oMath"
        }
        "tblPr" => {
            "tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc \
             tblCellSpacing tblInd tblBorders shd tblLayout tblCellMar tblLook tblCaption \
             tblDescription"
        }
        "trPr" => {
            "cnfStyle divId gridBefore gridAfter wBefore wAfter cantSplit trHeight tblHeader \
             tblCellSpacing jc hidden ins del"
        }
        "tcPr" => {
            "cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection \
             tcFitText vAlign hideMark"
        }
        "sectPr" => {
            "headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc \
             pgBorders lnNumType pgNumType cols formProt vAlign noEndnote titlePg textDirection \
             bidi rtlGutter docGrid printerSettings"
        }
        "sdtPr" => "rPr alias tag id lock placeholder temporary showingPlcHdr",
        "lvl" => {
            "start numFmt lvlRestart pStyle isLgl suff lvlText lvlPicBulletId legacy lvlJc pPr rPr"
        }
        "style" => {
            "name aliases basedOn next link autoRedefine hidden uiPriority semiHidden \
             unhideWhenUsed qFormat locked personal personalCompose personalReply rsid pPr rPr \
             tblPr trPr tcPr"
        }
        "settings" => {
            "writeProtection view zoom removePersonalInformation removeDateAndTime \
             doNotDisplayPageBoundaries displayBackgroundShape printPostScriptOverText \
             printFractionalCharacterWidth printFormsData embedTrueTypeFonts embedSystemFonts \
             saveSubsetFonts saveFormsData mirrorMargins alignBordersAndEdges \
             bordersDoNotSurroundHeader bordersDoNotSurroundFooter gutterAtTop hideSpellingErrors \
             hideGrammaticalErrors activeWritingStyle proofState formsDesign attachedTemplate \
             linkStyles stylePaneFormatFilter stylePaneSortMethod documentType mailMerge \
             revisionView trackRevisions doNotTrackMoves doNotTrackFormatting documentProtection \
             autoFormatOverride styleLockTheme styleLockQFSet defaultTabStop autoHyphenation \
             consecutiveHyphenLimit hyphenationZone doNotHyphenateCaps showEnvelope summaryLength \
             clickAndTypeStyle defaultTableStyle evenAndOddHeaders"
        }
        _ => "",
    }
}

/// Adds `child` where the schema wants it, after any of its kind.
pub fn put(xml: &mut Xml, parent: Node, child: Node) {
    let order = order(xml.local_name(parent));
    let rank = |node| {
        let named = order.split(' ').position(|name| xml.tag(node) == ("w", name));
        (is_format_change(xml, node), named.unwrap_or(usize::MAX))
    };
    let own = rank(child);
    let later = xml.children(parent).find(|sibling| rank(*sibling) > own);
    match later {
        Some(later) => xml.insert_before(later, child),
        None => xml.append(parent, child),
    }
}

/// The child of this name, which is added if it is missing.
pub fn ensure(xml: &mut Xml, parent: Node, name: &str) -> Node {
    xml.child(parent, name).unwrap_or_else(|| {
        let child = xml.element(name, &[]);
        put(xml, parent, child);
        child
    })
}

/// The `w:rPr` of a run or a style, or that of a paragraph's mark.
pub fn run_properties(xml: &Xml, owner: Node) -> Option<Node> {
    if xml.is(owner, "w:p") {
        xml.at(owner, &["w:pPr", "w:rPr"])
    } else {
        xml.child(owner, "w:rPr")
    }
}

/// As [`run_properties`], which are added if they are missing.
pub fn ensure_run_properties(xml: &mut Xml, owner: Node) -> Node {
    let parent = if xml.is(owner, "w:p") { ensure(xml, owner, "w:pPr") } else { owner };
    ensure(xml, parent, "w:rPr")
}

/// Whether a switch such as `w:b` is on.
pub fn is_on(xml: &Xml, switch: Node) -> bool {
    !matches!(xml.attribute(switch, "w:val"), Some("0" | "false" | "off" | "none"))
}

/// Whether a change of formatting leaves this child of a list of properties alone.
pub fn is_apart(xml: &Xml, node: Node) -> bool {
    is_revision(xml, node)
        || is_format_change(xml, node)
        || matches!(
            xml.local_name(node),
            "rPr" | "sectPr" | "headerReference" | "footerReference" | "cellIns" | "cellDel"
        )
}

/// A copy of properties for something new, which has neither the section break nor the revisions.
pub fn inherited(xml: &mut Xml, properties: Node) -> Node {
    let copy = xml.copy(properties);
    xml.detach_all(copy, |xml, node| {
        is_revision(xml, node)
            || is_format_change(xml, node)
            || matches!(xml.local_name(node), "sectPr" | "cellIns" | "cellDel")
    });
    copy
}

impl WordDocument {
    /// Replaces the property `name` with one that has these attributes, or removes it.
    pub(crate) fn set_property(
        &mut self,
        properties: Node,
        name: &str,
        attributes: Option<&[(&str, &str)]>,
    ) {
        if attributes.is_none() && self.xml().child(properties, name).is_none() {
            return;
        }
        self.begin_change(properties);
        let xml = &mut self.package.xml;
        xml.detach_children(properties, name);
        if let Some(attributes) = attributes {
            let property = xml.element(name, attributes);
            put(xml, properties, property);
        }
    }

    /// Sets or removes some attributes of the property `name`, and leaves the others.
    pub(crate) fn set_attributes(
        &mut self,
        properties: Node,
        name: &str,
        attributes: &[(&str, Option<&str>)],
    ) {
        self.begin_change(properties);
        let xml = &mut self.package.xml;
        let property = ensure(xml, properties, name);
        for (name, value) in attributes {
            match value {
                Some(value) => xml.set_attribute(property, name, value),
                None => xml.remove_attribute(property, name),
            }
        }
    }

    /// Removes every property but those that `spared` names.
    pub(crate) fn reset(&mut self, properties: Node, spared: &[&str]) {
        let xml = self.xml();
        for property in
            Vec::from_iter(xml.children(properties).filter(|child| {
                !is_apart(xml, *child) && !spared.contains(&xml.local_name(*child))
            }))
        {
            self.begin_change(properties);
            self.package.xml.detach(property);
        }
    }

    /// While tracking, keeps the properties as they are now, unless an earlier change has. Styles
    /// are not tracked.
    pub(crate) fn begin_change(&mut self, properties: Node) {
        self.touch(properties);
        let name = format!("w:{}Change", self.xml().local_name(properties));
        if self.revisions.are_tracked()
            && self.story(properties).is_some()
            && self.xml().child(properties, &name).is_none()
        {
            let xml = &mut self.package.xml;
            let change = self.revisions.record(xml, &name);
            let former = inherited(xml, properties);
            xml.detach_all(former, is_apart);
            xml.append(change, former);
            xml.append(properties, change);
        }
    }
}
