//! Sizing a message by its words, without a model. A wrong guess costs little, as a turn moves up
//! by itself.

use super::Size;
use deskhand_base::changes::Direction;

// In these lists `|` separates the entries, and `*` stands for the rest of a word. Chinese and
// Japanese entries match anywhere.

/// Words that ask for one small change.
const SMALL_CHANGE_WORDS: &str = "\
    bold|italic*|underline|rename|replace|fix|correct|change|set|delete|remove|capitali*\
     |centre|center|highlight|colour|color|widen|hide|unhide|sort|sum|shorten|fett|kursiv|ersetze*\
     |korrigier*|ändere|lösche*|gras|remplace*|corrige*|supprime*|renomme*|negrita|cambia*\
     |reemplaza*|borra*|elimina*\
     |negrito|troque|grassetto|sostituisci|correggi|vervang|verwijder|исправь*|замени*|удали*\
     |加粗|替换|删除|改为|改成|太字|削除|置換|変更";

const QUESTION_WORDS: &str = "\
    what|which|where|who|when|how many|how much|wie \
                              viele|welche*|combien|quel*|cuánt*|cuál*|quant*\
                              |hoeveel|сколько|多少|什么|いくつ|何";

/// Words for all of the document, or much of it.
const WHOLE_DOCUMENT_WORDS: &str = "\
    every|each|all|entire|whole|throughout|everywhere|across|alle*|jede*|ganze*|gesamte*|tout*\
                                    |tous|chaque|todo*|toda*|cada|tutt*\
                                    |ogni|hele|elke|все|весь|всю|кажд*\
                                    |所有|全部|整个|每|すべて|全体|全て";

/// Words for work that takes many steps when it covers the whole document.
const LARGE_JOB_WORDS: &str = "\
    translat*|rewrit*|restructur*|reorgani*|redesign*|reformat*|audit|review|reconcil*\
                               |overhaul|convert|clean|standardi*|übersetz*|überarbeit*|tradu*\
                               |réécri*|reescri*|revis*|riscriv*|vertaal|herschrijf|перев*\
                               |перепиш*|翻译|重写|翻訳|書き直";

const CREATION_WORDS: &str = "\
    build|create|make|write|draft|design|generate|prepare|turn|erstell*|schreib*|cré*|rédige*|crea*\
                              |crie|escrib*|maak|созда*|напиши*|创建|制作|做|写|作成|作って";

/// Words for whole documents, which take many steps to create.
const DOCUMENT_KIND_WORDS: &str = "\
    deck|presentation|dashboard|model|report|proposal|plan|forecast|contract|handbook|\
    präsentation|bericht|présentation|rapport|presentación|informe|apresentação|relatório|\
    presentazione|presentatie|презентаци*|отч*|演示文稿|报告|プレゼン|報告書";

/// Words that suggest that more than one thing is asked for.
const CONJUNCTIONS: &str = "\
    and|then|also|why|und|dann|et|puis|y|luego|e|poi|en|и|затем|并|然后|そして";

/// The direction, if the whole message is "undo" or "redo".
pub(super) fn direct(message: &str) -> Option<Direction> {
    match message.trim().trim_end_matches(['.', '!']).to_lowercase().as_str() {
        "undo" => Some(Direction::Undo),
        "redo" => Some(Direction::Redo),
        _ => None,
    }
}

pub(super) fn size(message: &str) -> Size {
    let lower = message.to_lowercase();
    // Quoted text is material to work on, and says nothing about the size of the job.
    let unquoted: String =
        lower.split(['"', '“', '”', '„', '«', '»']).step_by(2).collect::<Vec<_>>().join(" ");
    let words: Vec<&str> =
        unquoted.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let spaced = format!(" {} ", words.join(" "));
    let has = |list: &str| {
        list.split('|').any(|entry| match entry.strip_suffix('*') {
            Some(stem) => spaced.contains(&format!(" {stem}")),
            None if entry.starts_with(|c| c >= '\u{3000}') => spaced.contains(entry),
            None => spaced.contains(&format!(" {entry} ")),
        })
    };
    let is_item = |line: &&str| {
        line.trim_start()
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .starts_with(['-', '*', '•', '.', ')'])
    };
    let is_brief = spaced.len() <= 100 && !message.trim().contains('\n');
    let is_small = has(SMALL_CHANGE_WORDS) || has(QUESTION_WORDS);

    if direct(message).is_some() {
        Size::Direct
    } else if has(LARGE_JOB_WORDS) && has(WHOLE_DOCUMENT_WORDS)
        || has(CREATION_WORDS) && has(DOCUMENT_KIND_WORDS) && !is_small
        || message.lines().filter(is_item).count() >= 4
    {
        Size::Deep
    } else if is_brief
        && is_small
        && ![WHOLE_DOCUMENT_WORDS, LARGE_JOB_WORDS, CONJUNCTIONS].into_iter().any(has)
    {
        Size::Quick
    } else {
        Size::Standard
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn model_labelled_requests_get_their_size() {
        let requests: Vec<_> = include_str!("sizing.tsv")
            .lines()
            .skip(1)
            .filter_map(|line| line.split_once('\t'))
            .collect();
        let wrong: Vec<_> = requests
            .iter()
            .filter(|(label, request)| size(&request.replace("\\n", "\n")).name() != *label)
            .collect();
        assert!(requests.len() >= 60);
        assert_eq!(wrong, Vec::<&(&str, &str)>::new());
    }
}
