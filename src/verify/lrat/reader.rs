//! Reads the steps of a text or binary LRAT proof, one at a time.

use std::io::{ErrorKind, Read};

use super::{ClauseId, Fault, Place};

const BUFFER_BYTES: usize = 1 << 16;
const BYTE_ORDER_MARK: [u8; 3] = [0xEF, 0xBB, 0xBF];
const TOO_LARGE: Fault = Fault::Malformed("a number is too large: ids stop at 2^63 - 1");

pub(super) enum StepKind {
    Add(ClauseId),
    Delete,
}

/// The lists of one step, reused from step to step. Neither holds a 0.
#[derive(Default)]
pub(super) struct Step {
    pub(super) literals: Vec<i32>,
    /// The hints of a lemma, or the clauses to delete.
    pub(super) ids: Vec<i64>,
}

pub(super) struct Reader<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    position: usize,
    /// Bytes that came before the buffer.
    consumed: u64,
    binary: bool,
    line: u64,
    steps: u64,
    /// Where the latest step began.
    place: Place,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            position: 0,
            consumed: 0,
            binary: false,
            line: 1,
            steps: 0,
            place: Place::Line(1),
        }
    }

    pub(super) fn place(&self) -> Place {
        self.place
    }

    /// Fills `step` with the next step, or gives `None` at the end of the proof.
    pub(super) fn next_step(&mut self, step: &mut Step) -> Result<Option<StepKind>, Fault> {
        if self.steps == 0 {
            self.binary = matches!(self.peek()?, Some(b'a' | b'd'));
            for byte in BYTE_ORDER_MARK {
                self.skip(byte)?;
            }
        }
        self.steps += 1;
        let head = match self.binary {
            true => self.binary_head()?,
            false => self.text_head()?,
        };
        let Some(kind) = head else { return Ok(None) };

        step.literals.clear();
        step.ids.clear();
        if let StepKind::Add(_) = kind {
            while let Some(literal) = self.list_item()? {
                if literal.abs() > i32::MAX.into() {
                    return Err(Fault::Malformed("a variable is above 2^31 - 1"));
                }
                step.literals.push(literal as i32);
            }
        }
        while let Some(id) = self.list_item()? {
            step.ids.push(id);
        }
        if matches!(kind, StepKind::Delete) && step.ids.iter().any(|&id| id < 0) {
            return Err(Fault::Malformed("a deletion names a negative id"));
        }
        Ok(Some(kind))
    }

    fn binary_head(&mut self) -> Result<Option<StepKind>, Fault> {
        let Some(tag) = self.peek()? else {
            return Ok(None);
        };
        self.place = Place::Binary { step: self.steps, byte: self.consumed + self.position as u64 };
        self.position += 1;
        match tag {
            b'a' => addition(self.binary_number()?).map(Some),
            b'd' => Ok(Some(StepKind::Delete)),
            found => Err(unexpected("'a' or 'd'", found)),
        }
    }

    fn text_head(&mut self) -> Result<Option<StepKind>, Fault> {
        loop {
            match self.skip_blanks()? {
                None => return Ok(None),
                Some(b'\n') => {
                    self.position += 1;
                    self.line += 1;
                }
                Some(b'c') => {
                    while self.peek()?.is_some_and(|byte| byte != b'\n') {
                        self.position += 1;
                    }
                }
                Some(_) => break,
            }
        }
        self.place = Place::Line(self.line);
        let id = self.text_number()?;
        self.skip_blanks()?;
        match self.skip(b'd')? {
            true => Ok(Some(StepKind::Delete)),
            false => addition(id).map(Some),
        }
    }

    /// The next number of a list, or `None` for the 0 that closes it.
    #[inline]
    fn list_item(&mut self) -> Result<Option<i64>, Fault> {
        let number = match self.binary {
            true => self.binary_number()?,
            false => self.text_number()?,
        };
        Ok((number != 0).then_some(number))
    }

    #[inline]
    fn binary_number(&mut self) -> Result<i64, Fault> {
        let mut code = 0;
        for shift in (0..64).step_by(7) {
            let Some(byte) = self.peek()? else {
                return Err(Fault::CutShort);
            };
            self.position += 1;
            let group = u64::from(byte & 0x7F);
            if group << shift >> shift != group {
                break;
            }
            code |= group << shift;
            if byte < 0x80 {
                return signed(code & 1 == 1, (code >> 1) as i64);
            }
        }
        Err(TOO_LARGE)
    }

    #[inline]
    fn text_number(&mut self) -> Result<i64, Fault> {
        self.skip_blanks()?;
        let negative = self.skip(b'-')?;
        match self.peek()? {
            Some(b'0'..=b'9') => {}
            None => return Err(Fault::CutShort),
            Some(b'\n') => {
                return Err(Fault::Malformed(
                    "the line ends before its closing 0: an LRAT step is 'ID LITERALS 0 HINTS 0' \
                     (is this DRAT, or cut short?)",
                ));
            }
            Some(found) => return Err(unexpected("a number", found)),
        }
        let mut magnitude: i64 = 0;
        loop {
            match self.peek()? {
                Some(digit @ b'0'..=b'9') => {
                    let longer = magnitude.checked_mul(10);
                    match longer.and_then(|m| m.checked_add((digit - b'0').into())) {
                        Some(longer) => magnitude = longer,
                        None => return Err(TOO_LARGE),
                    }
                    self.position += 1;
                }
                None | Some(b' ' | b'\t' | b'\r' | b'\n') => return signed(negative, magnitude),
                Some(found) => return Err(unexpected("a digit or a space", found)),
            }
        }
    }

    /// Gives the first byte after the blanks, without taking it.
    #[inline]
    fn skip_blanks(&mut self) -> Result<Option<u8>, Fault> {
        loop {
            match self.peek()? {
                Some(b' ' | b'\t' | b'\r') => self.position += 1,
                other => return Ok(other),
            }
        }
    }

    /// Takes the next byte if it is `byte`, and says whether it was.
    #[inline]
    fn skip(&mut self, byte: u8) -> Result<bool, Fault> {
        let found = self.peek()? == Some(byte);
        self.position += usize::from(found);
        Ok(found)
    }

    #[inline]
    fn peek(&mut self) -> std::io::Result<Option<u8>> {
        match self.buffer.get(self.position) {
            Some(&byte) => Ok(Some(byte)),
            None => self.refill(),
        }
    }

    #[cold]
    fn refill(&mut self) -> std::io::Result<Option<u8>> {
        self.consumed += self.position as u64;
        self.position = 0;
        self.buffer.resize(BUFFER_BYTES, 0);
        let length = loop {
            match self.source.read(&mut self.buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.buffer.truncate(length);
        Ok(self.buffer.first().copied())
    }
}

fn signed(negative: bool, magnitude: i64) -> Result<i64, Fault> {
    match (negative, magnitude) {
        (true, 0) => Err(Fault::Malformed("-0 is neither a literal nor an id")),
        (true, _) => Ok(-magnitude),
        (false, _) => Ok(magnitude),
    }
}

fn addition(id: i64) -> Result<StepKind, Fault> {
    match id {
        1.. => Ok(StepKind::Add(id.unsigned_abs())),
        _ => Err(Fault::Malformed("a clause id must be positive (is this DRAT?)")),
    }
}

fn unexpected(expected: &'static str, found: u8) -> Fault {
    Fault::Unexpected { expected, found }
}
