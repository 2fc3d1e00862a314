//! Line numbers for positions that come in order, in one pass over the text.

pub(super) struct Lines<'a> {
    bytes: &'a [u8],
    counted: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), counted: 0, line: 1 }
    }

    /// The line, counted from 1, of `position`, which is not before the last one asked for.
    pub fn at(&mut self, position: usize) -> usize {
        let ends_line = |&at: &usize| match self.bytes[at] {
            b'\r' => self.bytes.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        self.line += (self.counted..position).filter(ends_line).count();
        self.counted = position;
        self.line
    }
}
