//! Cells as spreadsheets save them: any of the usual separators, decimal commas, and units beside numbers.

use sparrer_lang::{Role, Type, Unit, suggest};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// Where the table begins in the text, and its separator.
pub fn layout(text: &str) -> (usize, u8) {
    let body = text.trim_start_matches('\u{feff}');
    if let Some(rest) = body
        .strip_prefix("sep=")
        .or(body.strip_prefix("\"sep="))
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii()))
    {
        return (text.len() - rest.len() + rest.find(['\n', '\r']).unwrap_or(rest.len()), rest.as_bytes()[0]);
    }
    let heading = body
        .split(['\n', '\r'])
        .find(|line| line.contains(char::is_alphabetic) && !line.starts_with('#'))
        .unwrap_or_default();
    let unquoted: String = heading.split('"').step_by(2).collect();
    let count = |separator: &u8| unquoted.bytes().filter(|byte| byte == separator).count();
    (text.len() - body.len(), SEPARATORS.into_iter().rev().max_by_key(count).unwrap_or(b','))
}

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

/// Whether it is like `25.000`, which is a thousand times more in some countries than in others.
pub fn may_group_by_points(cell: &str) -> bool {
    let digits = cell.trim_start_matches(['-', '+']).trim_end_matches(|c: char| !c.is_ascii_digit());
    digits.split_once('.').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && whole.chars().chain(rest.chars()).all(|c| c.is_ascii_digit())
    })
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

/// A number, and whatever follows it. Of a point and a comma, the later is the decimal mark.
/// A lone comma is one too, but for where commas separate the cells and three digits follow it.
pub fn number(cell: &str, separator: u8) -> Option<(f64, String)> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '\'' | '’');
    let text: String =
        cell.chars().filter(|c| !is_gap(*c)).map(|c| if matches!(c, '−' | '–') { '-' } else { c }).collect();
    let (digits, rest) = text.split_at(text.rfind(|c: char| c.is_ascii_digit())? + 1);
    let is_grouped = |mark: char| {
        digits
            .split('.')
            .next()
            .filter(|_| mark == ',')
            .unwrap_or(digits)
            .split(mark)
            .skip(1)
            .all(|group| group.len() == 3)
    };
    let has_zero_first = digits.trim_start_matches(['-', '+']).starts_with('0');
    let plain = match (digits.rfind('.'), digits.rfind(',')) {
        (Some(point), Some(comma)) if comma > point => digits.replace('.', "").replace(',', "."),
        (Some(_), Some(_)) if is_grouped(',') => digits.replace(',', ""),
        (None, Some(_))
            if is_grouped(',')
                && !has_zero_first
                && (separator == b',' || digits.matches(',').count() > 1) =>
        {
            digits.replace(',', "")
        }
        (None, Some(_)) => digits.replace(',', "."),
        _ => digits.into(),
    };
    Some((plain.parse().ok().filter(|number: &f64| number.is_finite())?, rest.trim_start_matches('.').into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_each_locale_means_them() {
        let cases = [
            ("1,5", b';', 1.5, ""),
            ("1,500", b';', 1.5, ""),
            ("1,500", b',', 1500.0, ""),
            ("0,125", b',', 0.125, ""),
            ("1.234,5 nm", b';', 1234.5, "nm"),
            ("1,234.5", b',', 1234.5, ""),
            ("12\u{a0}000 ft", b';', 12000.0, "ft"),
            ("−2,5E-03", b'\t', -0.0025, ""),
            ("45°", b',', 45.0, "°"),
        ];
        for (cell, separator, value, rest) in cases {
            assert_eq!(number(cell, separator), Some((value, rest.into())), "{cell}");
        }
        assert_eq!(
            ["", "far", "1-2", "1e999", "3.4.2025"].map(|cell| number(cell, b',')),
            [None, None, None, None, None]
        );
    }

    #[test]
    fn errors_are_no_comments_and_a_point_before_three_digits_is_doubted() {
        assert!(["#", "# why?", "#TODO", "#note"].into_iter().all(is_comment));
        assert!(!["#N/A", "#DIV/0!", "#NAME?", "12"].into_iter().any(is_comment));
        assert!(["25.000", "-1.500 ft"].into_iter().all(may_group_by_points));
        assert!(!["0.125", "25.5", "1.234,5", "1234.567", "1.5e3"].into_iter().any(may_group_by_points));
    }

    #[test]
    fn any_printed_float_reads_back_with_either_decimal_mark() {
        for value in (0..5000)
            .map(|index| f64::from_bits(sparrer_sim::Seed(1).at(index).0))
            .filter(|value| value.is_finite())
        {
            for text in [value.to_string(), format!("{value:E}")] {
                assert_eq!(number(&text, b','), Some((value, String::new())));
                assert_eq!(number(&text.replace('.', ","), b';'), Some((value, String::new())));
            }
        }
    }
}
