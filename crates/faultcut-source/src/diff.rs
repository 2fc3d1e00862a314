//! The lines that a unified diff changes, to pick the decisions that it touches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Location;

/// The changes of a diff, by the path that it gives each new file.
#[derive(Debug, Default)]
pub struct Diff {
    files: BTreeMap<PathBuf, Changes>,
}

#[derive(Debug, Default)]
struct Changes {
    /// The number and text of each added line, in order.
    added: Vec<(usize, String)>,
    /// The number of each line that now follows removed ones, in order.
    after_removal: Vec<usize>,
}

/// Why a diff cannot be used.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum DiffError {
    /// The text is not empty and names no file.
    #[error("this is not a unified diff; make one with `git diff` or `diff -u`, without colour")]
    NotADiff,
    /// A hunk's header is malformed, or its lines do not fit the header.
    #[error("line {0} does not fit the hunk that it is in")]
    Hunk(usize),
    /// The file on disk is not the one that the diff ends with.
    #[error("line {1} of {0} is not what the diff says; make the diff again")]
    Stale(PathBuf, usize),
}

impl Diff {
    /// Reads the output of `git diff` or `diff -u`.
    pub fn parse(text: &str) -> Result<Self, DiffError> {
        let mut diff = Self::default();
        let mut path = None;
        let mut lines = text.lines().zip(1..);
        while let Some((line, number)) = lines.next() {
            if let Some(name) = line.strip_prefix("+++ ") {
                path = Some(new_path(name));
            } else if let (Some(header), Some(path)) = (line.strip_prefix("@@ "), &path) {
                let changes = diff.files.entry(path.clone()).or_default();
                changes.read_hunk(header, number, &mut lines)?;
            }
        }
        let is_diff =
            path.is_some() || text.trim().is_empty() || text.lines().any(|line| line.starts_with("diff "));
        if is_diff { Ok(diff) } else { Err(DiffError::NotADiff) }
    }

    /// The changes to a file. The diff's path may start in any folder above it, after a prefix such as `b/`.
    fn changes(&self, file: &Path) -> Option<&Changes> {
        let file = std::path::absolute(file).ok()?;
        let file = file.canonicalize().unwrap_or(file);
        // From the repository's root or the working folder, `main.c` does not mean `test/main.c`.
        let is_root = |folder: &&Path| {
            folder.join(".git").exists() || std::env::current_dir().is_ok_and(|it| it == *folder)
        };
        let roots: Vec<&Path> = file.ancestors().filter(is_root).collect();
        let starts = if roots.is_empty() { file.ancestors().collect() } else { roots };
        let mut paths = starts.into_iter().rev().filter_map(|start| file.strip_prefix(start).ok());
        self.files
            .get(&file)
            .or_else(|| paths.find_map(|path| self.files.get(path).or_else(|| self.under_prefix(path))))
    }

    fn under_prefix(&self, path: &Path) -> Option<&Changes> {
        let is_prefix = |name: &Path| name.iter().next().is_some_and(|first| !Path::new(first).exists());
        self.files
            .iter()
            .find(|(name, _)| name.iter().skip(1).eq(path) && is_prefix(name))
            .map(|(_, changes)| changes)
    }

    /// Keeps the items that a change touches. They must be in order of file.
    pub fn retain<T>(&self, items: &mut Vec<T>, location: impl Fn(&T) -> &Location) -> Result<(), DiffError> {
        let mut keep = Vec::new();
        for group in items.chunk_by(|one, other| location(one).file == location(other).file) {
            let file = &location(&group[0]).file;
            let changes = self.changes(file);
            changes.map_or(Ok(()), |changes| changes.check(file))?;
            keep.extend(
                group.iter().map(|item| changes.is_some_and(|changes| changes.touch(location(item)))),
            );
        }
        let mut keep = keep.into_iter();
        items.retain(|_| keep.next() == Some(true));
        Ok(())
    }
}

/// The path on a `+++` line. Git quotes one with unusual characters, and gives their bytes in octal.
fn new_path(text: &str) -> PathBuf {
    let name = text.split('\t').next().unwrap_or(text);
    let Some(quoted) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) else {
        return Path::new(name).components().filter(|part| part.as_os_str() != ".").collect();
    };
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    while let Some((byte, after)) = rest.split_first() {
        let octal =
            after.get(..3).and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 8).ok());
        let (byte, length) = match (byte, octal, after.first()) {
            (b'\\', Some(byte), _) => (byte, 4),
            (b'\\', None, Some(escaped)) => (*escaped, 2),
            _ => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// The start and length in a hunk header's `-12,3` or `+12`.
fn extent(text: &str) -> Option<(usize, usize)> {
    let (start, length) = text.get(1..)?.split_once(',').unwrap_or((text.get(1..)?, "1"));
    Some((start.parse::<u32>().ok()? as usize, length.parse().ok()?))
}

impl Changes {
    fn read_hunk<'t>(
        &mut self,
        header: &str,
        at: usize,
        lines: &mut impl Iterator<Item = (&'t str, usize)>,
    ) -> Result<(), DiffError> {
        let mut extents = header.split(' ').map(extent);
        let ((_, mut old), (start, mut new)) =
            extents.next().flatten().zip(extents.next().flatten()).ok_or(DiffError::Hunk(at))?;
        // A hunk that only removes names the line before the gap.
        let mut number = start + usize::from(new == 0);
        while old > 0 || new > 0 {
            let (line, at) = lines.next().ok_or(DiffError::Hunk(at))?;
            let (in_old, in_new) = match line.chars().next() {
                Some('+') => {
                    self.after_removal.pop_if(|gap| *gap == number);
                    self.added.push((number, line[1..].to_owned()));
                    (0, 1)
                }
                Some('-') => {
                    self.after_removal.pop_if(|gap| *gap == number);
                    self.after_removal.push(number);
                    (1, 0)
                }
                Some('\\') => (0, 0),
                Some(' ') | None => (1, 1),
                Some(_) => return Err(DiffError::Hunk(at)),
            };
            (old, new) = old.checked_sub(in_old).zip(new.checked_sub(in_new)).ok_or(DiffError::Hunk(at))?;
            number += in_new;
        }
        Ok(())
    }

    /// Whether a line of the location was added, or lines were removed inside it or right beside it.
    fn touch(&self, location: &Location) -> bool {
        let added = self.added.get(self.added.partition_point(|(line, _)| *line < location.line));
        let gap = self.after_removal.get(self.after_removal.partition_point(|line| *line < location.line));
        added.is_some_and(|(line, _)| *line <= location.last_line)
            || gap.is_some_and(|line| *line <= location.last_line + 1)
    }

    fn check(&self, file: &Path) -> Result<(), DiffError> {
        let bytes = std::fs::read(file).unwrap_or_default();
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let lines: Vec<&str> = text.lines().collect();
        let plain =
            |line: &'_ str| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').to_owned();
        let differs = |(number, added): &&(usize, String)| {
            lines.get(number.wrapping_sub(1)).is_none_or(|line| plain(line) != plain(added))
        };
        self.added
            .iter()
            .find(differs)
            .map_or(Ok(()), |(number, _)| Err(DiffError::Stale(file.to_owned(), *number)))
    }
}
