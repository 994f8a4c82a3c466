//! The number of a list item, in the formats that Word names in `numFmt`.

const LATIN: &str = "abcdefghijklmnopqrstuvwxyz";
const RUSSIAN: &str = "абвгдежзиклмнопрстуфхцчшщыэюя";
const HAN_DIGITS: &str = "〇一二三四五六七八九";
const KOREAN_DIGITS: &str = "영일이삼사오육칠팔구";
/// Word starts its letters again after thirty of them in a row.
const MAX_REPEATS: usize = 30;

/// A format that is not known gives digits.
pub fn numeral(number: usize, format: &str) -> String {
    spelt(number, format).unwrap_or_else(|| number.to_string())
}

fn spelt(number: usize, format: &str) -> Option<String> {
    let upper = |text: String| text.to_uppercase();
    let from = |first: char, count: usize| {
        char::from_u32(u32::from(first) + number.checked_sub(1).filter(|n| *n < count)? as u32)
            .map(String::from)
    };
    match format {
        "none" => Some(String::new()),
        "decimalZero" => Some(format!("{number:02}")),
        "numberInDash" => Some(format!("- {number} -")),
        "hex" => Some(format!("{number:X}")),
        "ordinal" => Some(format!("{number}{}", ordinal_ending(number))),
        "cardinalText" => english(number).map(capitalized),
        "ordinalText" => english(number).map(english_ordinal).map(capitalized),
        "lowerRoman" => roman(number),
        "upperRoman" => roman(number).map(upper),
        "lowerLetter" => repeated(number, LATIN),
        "upperLetter" => repeated(number, LATIN).map(upper),
        "russianLower" => repeated(number, RUSSIAN),
        "russianUpper" => repeated(number, RUSSIAN).map(upper),
        "chicago" => repeated(number, "*†‡§"),
        "arabicAlpha" => repeated(number, "أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
        "arabicAbjad" => repeated(number, "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
        "thaiLetters" => repeated(number, "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ"),
        "hindiVowels" => from('क', 37),
        "hindiConsonants" => from('अ', 16),
        "hebrew1" => hebrew(number),
        "hebrew2" => cycled(number, "אבגדהוזחטיכלמנסעפצקרשת"),
        "ganada" => cycled(number, "가나다라마바사아자차카타파하"),
        "chosung" => cycled(number, "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
        "aiueo" => cycled(number, "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦﾝ"),
        "iroha" => cycled(number, "ｲﾛﾊﾆﾎﾍﾄﾁﾘﾇﾙｦﾜｶﾖﾀﾚｿﾂﾈﾅﾗﾑｳヰﾉｵｸﾔﾏｹﾌｺｴﾃｱｻｷﾕﾒﾐｼヱﾋﾓｾｽﾝ"),
        "aiueoFullWidth" => cycled(number, AIUEO),
        "irohaFullWidth" => cycled(number, IROHA),
        "ideographTraditional" => nth("甲乙丙丁戊己庚辛壬癸", number.checked_sub(1)?),
        "ideographZodiac" => nth("子丑寅卯辰巳午未申酉戌亥", number.checked_sub(1)?),
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => from('①', 20),
        "decimalEnclosedParen" => from('⑴', 20),
        "decimalEnclosedFullstop" => from('⒈', 20),
        "ideographEnclosedCircle" => from('㈠', 10),
        "decimalFullWidth" | "decimalFullWidth2" => in_digits(number, "０１２３４５６７８９"),
        "thaiNumbers" => in_digits(number, "๐๑๒๓๔๕๖๗๘๙"),
        "hindiNumbers" => in_digits(number, "०१२३४५६७८९"),
        "koreanDigital" => in_digits(number, KOREAN_DIGITS),
        "ideographDigital"
        | "japaneseDigitalTenThousand"
        | "taiwaneseDigital"
        | "koreanDigital2" => in_digits(number, HAN_DIGITS),
        "chineseCounting" | "taiwaneseCounting" if number >= 100 => in_digits(number, HAN_DIGITS),
        "chineseCounting"
        | "taiwaneseCounting"
        | "chineseCountingThousand"
        | "taiwaneseCountingThousand" => counted(number, HAN_DIGITS, "十百千", Ones::FromTwenty),
        "japaneseCounting" => counted(number, HAN_DIGITS, "十百千", Ones::Never),
        "koreanCounting" => counted(number, KOREAN_DIGITS, "십백천", Ones::Never),
        "japaneseLegal" => counted(number, "〇壱弐参四伍六七八九", "拾百阡", Ones::Always),
        "chineseLegalSimplified" => counted(number, "零壹贰叁肆伍陆柒捌玖", "拾佰仟", Ones::Always),
        "ideographLegalTraditional" => {
            counted(number, "零壹貳參肆伍陸柒捌玖", "拾佰仟", Ones::Always)
        }
        // A custom format is given by its first numbers.
        _ if format.starts_with('α') => repeated(number, "αβγδεζηθικλμνξοπρστυφχψω"),
        _ if format.starts_with('Α') => repeated(number, "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"),
        _ if format.starts_with('0') => {
            Some(format!("{number:0width$}", width = format.find(',').filter(|at| *at < 9)?))
        }
        _ => None,
    }
}

const AIUEO: &str =
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン";
const IROHA: &str = "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン";

fn nth(characters: &str, index: usize) -> Option<String> {
    characters.chars().nth(index).map(String::from)
}

fn cycled(number: usize, letters: &str) -> Option<String> {
    nth(letters, number.checked_sub(1)? % letters.chars().count())
}

/// Word counts a to z, and then aa, bb and so on.
fn repeated(number: usize, letters: &str) -> Option<String> {
    let rounds = number.checked_sub(1)? / letters.chars().count();
    Some(cycled(number, letters)?.repeat(rounds % MAX_REPEATS + 1))
}

fn in_digits(number: usize, digits: &str) -> Option<String> {
    number.to_string().bytes().map(|digit| nth(digits, usize::from(digit - b'0'))).collect()
}

/// Where a one is written before the sign for ten, a hundred or a thousand.
#[derive(Clone, Copy, PartialEq)]
enum Ones {
    Never,
    FromTwenty,
    Always,
}

/// A number with signs for its powers of ten, as in 二十一.
fn counted(number: usize, digits: &str, powers: &str, ones: Ones) -> Option<String> {
    if !(1..10_000).contains(&number) {
        return None;
    }
    let has_ones = ones == Ones::Always || (ones == Ones::FromTwenty && number >= 20);
    let (mut text, mut has_gap) = (String::new(), false);
    for power in (0..4).rev() {
        let digit = number / 10usize.pow(power) % 10;
        if digit == 0 {
            has_gap = !text.is_empty();
            continue;
        }
        if std::mem::take(&mut has_gap) && ones != Ones::Never {
            text += &nth(digits, 0)?;
        }
        if digit > 1 || power == 0 || has_ones {
            text += &nth(digits, digit)?;
        }
        text.extend(power.checked_sub(1).and_then(|index| nth(powers, index as usize)));
    }
    Some(text)
}

fn roman(number: usize) -> Option<String> {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let symbols = ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    let mut rest = Some(number).filter(|number| (1..=32_767).contains(number))?;
    let mut numeral = String::new();
    for (value, symbol) in values.into_iter().zip(symbols) {
        numeral += &symbol.repeat(rest / value);
        rest %= value;
    }
    Some(numeral)
}

fn hebrew(number: usize) -> Option<String> {
    let places =
        [(number / 100, "קרשת"), (number / 10 % 10, "יכלמנסעפצ"), (number % 10, "אבגדהוזחט")];
    let written = places.into_iter().filter(|(digit, _)| *digit > 0);
    let text: String =
        written.map(|(digit, letters)| nth(letters, digit - 1)).collect::<Option<_>>()?;
    // Fifteen and sixteen are written as nine and six, and nine and seven.
    Some(text.replace("יה", "טו").replace("יו", "טז"))
}

fn ordinal_ending(number: usize) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

fn english(number: usize) -> Option<String> {
    const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve \
                         thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
    const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
    let (head, joint, rest) = match number {
        ..20 => return SMALL.split(' ').nth(number).map(str::to_owned),
        20..100 => (TENS.split(' ').nth(number / 10 - 2)?.to_owned(), "-", number % 10),
        100..1_000 => (english(number / 100)? + " hundred", " ", number % 100),
        _ => return None,
    };
    Some(if rest == 0 { head } else { head + joint + &english(rest)? })
}

fn english_ordinal(cardinal: String) -> String {
    let endings = [
        ("one", "first"),
        ("two", "second"),
        ("three", "third"),
        ("ve", "fth"),
        ("eight", "eighth"),
        ("nine", "ninth"),
        ("y", "ieth"),
    ];
    let irregular = |(old, new)| Some(cardinal.strip_suffix(old)?.to_owned() + new);
    endings.into_iter().find_map(irregular).unwrap_or_else(|| format!("{cardinal}th"))
}

fn capitalized(words: String) -> String {
    words[..1].to_uppercase() + &words[1..]
}

#[test]
fn numbers_are_spelt_as_word_does() {
    for (format, numbers, expected) in [
        ("lowerRoman", [4, 14, 1999], "iv xiv mcmxcix"),
        ("upperLetter", [1, 26, 28], "A Z BB"),
        ("decimalZero", [1, 10, 100], "01 10 100"),
        ("001, 002, 003, ...", [1, 10, 1000], "001 010 1000"),
        ("ordinal", [1, 12, 23], "1st 12th 23rd"),
        ("cardinalText", [3, 21, 140], "Three Twenty-one One hundred forty"),
        ("ordinalText", [12, 20, 21], "Twelfth Twentieth Twenty-first"),
        ("chineseCountingThousand", [11, 20, 110], "十一 二十 一百一十"),
        ("japaneseCounting", [10, 101, 115], "十 百一 百十五"),
        ("russianLower", [1, 10, 30], "а к аа"),
        ("hebrew1", [1, 15, 21], "א טו כא"),
        ("decimalEnclosedCircle", [1, 20, 21], "① ⑳ 21"),
        ("unheardOf", [0, 7, 70], "0 7 70"),
    ] {
        assert_eq!(numbers.map(|number| numeral(number, format)).join(" "), expected);
    }
}
