//! Cuts lines into cells and words, as spreadsheets and people separate them.

use super::nested;

pub(super) const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// The cells of a line. A delimiter between double quotes is part of its cell, and so are the quotes.
pub(super) fn cells(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    line.split(move |c| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    })
}

/// The comma, semicolon or tab that cuts this line into the most cells, if any of them cuts it.
pub(crate) fn delimiter(line: &str) -> Option<char> {
    // Of several equal maxima the last is taken, and a comma is the likeliest.
    let counted = DELIMITERS.into_iter().rev().map(|delimiter| (delimiter, cells(line, delimiter).count()));
    counted.max_by_key(|&(_, count)| count).filter(|&(_, count)| count > 1).map(|(delimiter, _)| delimiter)
}

pub(super) fn is_padding(c: char) -> bool {
    c.is_whitespace() || "|\"'“”".contains(c)
}

/// What is left between padding, delimiters and brackets.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_padding(c) || DELIMITERS.contains(&c) || nested::is_bracket(c)).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delimiter_is_the_commonest_outside_quotes() {
        for (line, expected) in [
            ("a,b;c", Some(',')),
            ("a;b,c;d", Some(';')),
            ("\"a,b,c\";d", Some(';')),
            ("a b\tc", Some('\t')),
            ("\"a,b\" c", None),
            ("", None),
        ] {
            assert_eq!(delimiter(line), expected, "{line}");
        }
    }
}
