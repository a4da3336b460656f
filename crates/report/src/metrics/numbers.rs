//! Numbers as spreadsheets write them, with either decimal mark and with separators between the thousands.

const MARKS: [char; 2] = ['.', ','];

/// How the numbers of one file are written.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    /// Its decimal mark, if its numbers show just one.
    mark: Option<char>,
}

impl Notation {
    /// `usual` is the decimal mark to assume if none of the `numbers` shows it.
    pub fn of<'a>(numbers: impl Iterator<Item = &'a str>, usual: Option<char>) -> Self {
        let mut shown = numbers.filter_map(|number| own_mark(&bare(number)));
        let mark = match shown.next() {
            Some(first) => shown.all(|other| other == first).then_some(first),
            None => usual,
        };
        Self { mark }
    }

    /// The error completes a sentence about `typed`.
    pub fn read(self, typed: &str) -> Result<f64, &'static str> {
        let bare = bare(typed);
        let mark = match own_mark(&bare).or(self.mark) {
            Some(mark) => mark,
            None if bare.contains(MARKS) => {
                return Err(
                    "may have a decimal mark or a separator of thousands; save it without separators",
                );
            }
            None => '.',
        };
        let whole = bare.split(mark).next().unwrap_or_default();
        let is_grouped = whole.split(other_mark(mark)).skip(1).all(|group| group.len() == 3);
        let number = bare.replace(other_mark(mark), "").replace(mark, ".").parse::<f64>();
        let number =
            number.ok().filter(|number| is_grouped && number.is_finite()).ok_or("is not a number")?;
        Ok(if typed.ends_with('%') { number / 100.0 } else { number })
    }
}

/// A number without its percent sign, and without the separators that can be nothing else.
fn bare(typed: &str) -> String {
    let is_separator = |letter: char| letter.is_whitespace() || ['\'', '’', '_'].contains(&letter);
    typed.trim_end_matches('%').replace(is_separator, "").replace('−', "-")
}

fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// The decimal mark that a number shows by itself. One such as `1,024` shows none.
fn own_mark(number: &str) -> Option<char> {
    let (before, after) = number.rsplit_once(MARKS)?;
    let last = char::from(number.as_bytes()[before.len()]);
    let before = before.trim_start_matches(['-', '+']);
    if before.contains(last) {
        return Some(other_mark(last));
    }
    let could_be_thousands = (1..=3).contains(&before.len())
        && !before.starts_with('0')
        && after.len() == 3
        && after.bytes().all(|digit| digit.is_ascii_digit());
    (!could_be_thousands).then_some(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &[&str]) -> Result<f64, &'static str> {
        Notation::of(file.iter().copied(), None).read(file[0])
    }

    #[test]
    fn a_number_that_shows_its_decimal_mark_needs_no_others() {
        for typed in ["1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "1'234.5", "1.2345E+3", "123450%"]
        {
            assert_eq!(read(&[typed]), Ok(1234.5), "{typed}");
        }
        assert_eq!(read(&["1.234.567"]), Ok(1_234_567.0));
        assert_eq!(read(&["−0,125"]), Ok(-0.125));
    }

    #[test]
    fn any_other_follows_the_rest_of_its_file_or_is_refused() {
        assert_eq!(read(&["1,024", "0.5"]), Ok(1024.0));
        assert_eq!(read(&["1,024", "0,5"]), Ok(1.024));
        assert!(read(&["1,024"]).is_err() && read(&["1,024", "0,5", "0.5"]).is_err());
        assert!(["1.2.3", "1,2.5", "many", "inf"].iter().all(|typed| read(&[typed]).is_err()));
    }
}
