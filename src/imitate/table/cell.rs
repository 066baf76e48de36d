//! Cells as spreadsheets save them: truth values in several languages, decimal commas, and units beside numbers.

use sparrer_lang::{Role, Type, Unit, suggest};

/// Without the blanks around it, or the mark that makes a spreadsheet take it as text.
pub fn clean(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}' | '"'))
        .trim_start_matches('\'')
}

/// A spreadsheet's errors, such as `#N/A` and `#DIV/0!`, are bad values and no comments.
pub fn is_comment(first_cell: &str) -> bool {
    first_cell.starts_with('#')
        && !(first_cell.len() > 1
            && !first_cell.contains(|c: char| c.is_lowercase() || c == ' ')
            && (first_cell.ends_with(['!', '?']) || ["#N/A", "#NV", "#N/D", "#N/B"].contains(&first_cell)))
}

pub fn unit<'a>(role: &'a Role, name: &str, ty: Type) -> Result<&'a Unit, String> {
    let name = if name == "°" { "deg" } else { name };
    let fitting = || role.units[1..].iter().filter(move |unit| unit.ty == ty);
    fitting().find(|unit| unit.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        format!("`{name}` is no unit of {ty}; {}", suggest(name, fitting().map(|unit| unit.name.as_str())))
    })
}

pub fn truth(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "1" | "1.0" | "1,0" | "true" | "yes" | "y" | "x" | "wahr" | "vrai" | "verdadero" => Some(true),
        "0" | "0.0" | "0,0" | "false" | "no" | "n" | "falsch" | "faux" | "falso" => Some(false),
        _ => None,
    }
}

/// A number as it is written, but for blanks and typography, and whatever follows it.
pub struct Numeral {
    digits: String,
    pub rest: String,
}

impl Numeral {
    pub fn of(cell: &str) -> Option<Numeral> {
        let is_gap = |c: char| c.is_whitespace() || matches!(c, '\'' | '’');
        let mut digits: String = cell
            .chars()
            .filter(|c| !is_gap(*c))
            .map(|c| if matches!(c, '−' | '–') { '-' } else { c })
            .collect();
        let rest = digits.split_off(digits.rfind(|c: char| c.is_ascii_digit())? + 1);
        Some(Numeral { digits, rest: rest.trim_start_matches('.').into() })
    }

    /// The mark in one like `25.000` or `1,500`, which is a thousand times more in some countries than in others.
    pub fn doubtful_mark(&self) -> Option<char> {
        let digits = self.digits.trim_start_matches(['-', '+']);
        let (whole, rest) = digits.split_once(['.', ','])?;
        let is_doubtful = (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && whole.chars().chain(rest.chars()).all(|c| c.is_ascii_digit());
        is_doubtful.then(|| char::from(digits.as_bytes()[whole.len()]))
    }

    /// The decimal mark that its writer must use: the last mark, or the other one if that stands twice.
    pub fn telling_mark(&self) -> Option<char> {
        let last = self
            .digits
            .chars()
            .rfind(|c| matches!(c, '.' | ','))
            .filter(|_| self.doubtful_mark().is_none())?;
        Some(if self.digits.matches(last).count() > 1 { other(last) } else { last })
    }

    /// With this decimal mark. The other one must part thousands.
    pub fn value(&self, mark: char) -> Option<f64> {
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((&self.digits, ""));
        let is_grouped =
            whole.split(other(mark)).skip(1).all(|group| group.len() == 3) && !fraction.contains(other(mark));
        let plain = self.digits.replace(other(mark), "").replace(mark, ".");
        plain.parse().ok().filter(|number: &f64| is_grouped && number.is_finite())
    }
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// The decimal mark by which to read a number with a doubtful mark, given the marks that the table's other numbers tell.
pub fn settle(doubtful: char, told: &[char], separator: u8) -> Option<char> {
    match (told, separator) {
        ([mark], _) if *mark == doubtful => Some(doubtful),
        ([], b',') | (['.'], b',' | b'\t' | b'|') => Some('.'),
        ([], b';') if doubtful == ',' => Some(','),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(cell: &str, told: &[char], separator: u8) -> Option<(f64, String)> {
        let numeral = Numeral::of(cell)?;
        let mark = match numeral.doubtful_mark() {
            Some(doubtful) => settle(doubtful, told, separator)?,
            None => numeral.telling_mark().unwrap_or('.'),
        };
        Some((numeral.value(mark)?, numeral.rest))
    }

    #[test]
    fn numbers_read_as_each_locale_means_them() {
        let cases = [
            ("1,5", b';', 1.5, ""),
            ("1,500", b';', 1.5, ""),
            ("1,500", b',', 1500.0, ""),
            ("0,125", b',', 0.125, ""),
            ("1.234,5 nm", b';', 1234.5, "nm"),
            ("1,234.5", b',', 1234.5, ""),
            ("1.234.500", b';', 1234500.0, ""),
            ("12\u{a0}000 ft", b';', 12000.0, "ft"),
            ("−2,5E-03", b'\t', -0.0025, ""),
            ("45°", b',', 45.0, "°"),
        ];
        for (cell, separator, value, rest) in cases {
            assert_eq!(number(cell, &[], separator), Some((value, rest.into())), "{cell}");
        }
        assert!(
            ["", "far", "1-2", "1e999", "3.4.2025", "1,23.5"]
                .iter()
                .all(|cell| number(cell, &[], b',').is_none())
        );
    }

    #[test]
    fn a_doubtful_mark_is_read_as_the_other_numbers_tell_or_refused() {
        let cases: [(&str, &[char], u8, Option<f64>); 8] = [
            ("1,500", &[','], b',', Some(1.5)),
            ("1,500", &['.'], b'\t', Some(1500.0)),
            ("1,500", &[], b'\t', None),
            ("1,500", &['.', ','], b',', None),
            ("25.000", &[], b';', None),
            ("25.000", &[','], b',', None),
            ("25.000", &['.'], b';', Some(25.0)),
            ("-1.500 ft", &[], b',', Some(-1.5)),
        ];
        for (cell, told, separator, value) in cases {
            assert_eq!(number(cell, told, separator).map(|read| read.0), value, "{cell} {told:?}");
        }
    }

    #[test]
    fn errors_are_no_comments() {
        assert!(["#", "# why?", "#TODO", "#note"].into_iter().all(is_comment));
        assert!(!["#N/A", "#DIV/0!", "#NAME?", "12"].into_iter().any(is_comment));
    }

    #[test]
    fn any_printed_float_reads_back_with_either_decimal_mark() {
        let values = (0..5000).map(|index| f64::from_bits(sparrer_sim::Seed(1).at(index).0));
        for value in values.filter(|value| value.is_finite()) {
            for text in [value.to_string(), format!("{value:E}")] {
                assert_eq!(number(&text, &[], b','), Some((value, String::new())));
                assert_eq!(number(&text.replace('.', ","), &[], b';'), Some((value, String::new())));
            }
        }
    }
}
