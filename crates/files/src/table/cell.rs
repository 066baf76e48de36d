//! Cells as spreadsheets save them: truth values in several languages, decimal commas, and units beside numbers.

use sparrer_lang::is_blank;

/// Without the blanks around it, or the mark that makes a spreadsheet take it as text.
pub fn clean(cell: &str) -> &str {
    cell.trim_matches(|c| is_blank(c) || c == '"').trim_start_matches('\'')
}

pub fn truth(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "1" | "1.0" | "1,0" | "true" | "yes" | "y" | "x" | "wahr" | "vrai" | "verdadero" => Some(true),
        "0" | "0.0" | "0,0" | "false" | "no" | "n" | "falsch" | "faux" | "falso" => Some(false),
        _ => None,
    }
}

/// A number as it is written, but for typography.
pub struct Numeral<'a> {
    digits: String,
    pub unit: &'a str,
}

impl Numeral<'_> {
    pub fn of(cell: &str) -> Option<Numeral<'_>> {
        let (digits, unit) = cell.split_at(cell.rfind(|c: char| c.is_ascii_digit())? + 1);
        let digits = digits.replace(['−', '–'], "-").replace(|c: char| c.is_whitespace() || c == '’', "'");
        Some(Numeral { digits: digits.replace("-'", "-"), unit: unit.trim_start_matches('.').trim() })
    }

    /// The mark in one like `25.000` or `1,500`, which is a thousand times more in some countries than in others.
    fn doubtful_mark(&self) -> Option<char> {
        let digits = self.digits.trim_start_matches(['-', '+']);
        let (whole, rest) = digits.split_once(['.', ','])?;
        let is_short = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        (is_short && rest.len() == 3 && rest.bytes().all(|c| c.is_ascii_digit()))
            .then(|| digits.as_bytes()[whole.len()].into())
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

    /// `told` are the decimal marks that the table's other numbers tell. An error says what the cell must be.
    pub fn value(&self, told: &[char], separator: u8) -> Result<f64, &'static str> {
        let mark = match (self.doubtful_mark(), told, separator) {
            (None, ..) => self.telling_mark().unwrap_or('.'),
            (Some(doubtful), [mark], _) if *mark == doubtful => doubtful,
            (_, [], b',') | (_, ['.'], b',' | b'\t' | b'|') => '.',
            (Some(','), [], b';') => ',',
            _ => {
                return Err(
                    "written with no mark for thousands, and with the decimal mark of the other cells",
                );
            }
        };
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((&self.digits, ""));
        let groups: Vec<&str> = whole.trim_start_matches(['-', '+']).split([other(mark), '\'']).collect();
        let is_grouped =
            groups.len() == 1 || (groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3));
        let plain = self.digits.replace([other(mark), '\''], "").replace(mark, ".");
        let is_number =
            |number: &f64| is_grouped && !fraction.contains([other(mark), '\'']) && number.is_finite();
        plain.parse().ok().filter(is_number).ok_or("a number")
    }
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

#[cfg(test)]
mod tests {
    fn number(cell: &str, told: &[char], separator: u8) -> Option<f64> {
        super::Numeral::of(cell)?.value(told, separator).ok()
    }

    #[test]
    fn numbers_read_as_their_locale_means_them_or_are_refused() {
        let cases: [(&str, &[char], u8, Option<f64>); _] = [
            ("1,5", &[], b';', Some(1.5)),
            ("1,500", &[], b';', Some(1.5)),
            ("1,500", &[], b',', Some(1500.0)),
            ("0,125", &[], b',', Some(0.125)),
            ("1.234,5 nm", &[], b';', Some(1234.5)),
            ("1,234.5", &[], b',', Some(1234.5)),
            ("1.234.500", &[], b';', Some(1234500.0)),
            ("12\u{a0}000 ft", &[], b';', Some(12000.0)),
            ("−2,5E-03", &[], b'\t', Some(-0.0025)),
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
            assert_eq!(number(cell, told, separator), value, "{cell} {told:?}");
        }
        for cell in ["", "far", "1-2", "1e999", "3.4.2025", "1,23.5", "10 15", "1000 150", "0.5 250"] {
            assert_eq!(number(cell, &[], b','), None, "{cell}");
        }
    }

    #[test]
    fn any_printed_float_reads_back_with_either_decimal_mark() {
        let values = (0..5000).map(|index| f64::from_bits(sparrer_runtime::Seed(1).at(index).0));
        for value in values.filter(|value| value.is_finite()) {
            for text in [value.to_string(), format!("{value:E}")] {
                assert_eq!(number(&text, &[], b','), Some(value));
                assert_eq!(number(&text.replace('.', ","), &[], b';'), Some(value));
            }
        }
    }
}
