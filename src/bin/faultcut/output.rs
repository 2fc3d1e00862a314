//! Where results go. A file is replaced in one step once everything is written, so a run that fails or
//! is killed leaves what was there, and nothing beside it.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

const BUFFER: usize = 1 << 16;
/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// An open destination.
pub enum Output {
    /// Standard output, a device or a pipe: written as results come.
    Stream(Box<dyn Write>),
    /// A file, and the nameless one that gathers its next contents.
    File { path: PathBuf, spool: BufWriter<File> },
}

impl Output {
    /// Opens `path`, or standard output.
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let Some(path) = path else {
            let stdout = io::stdout();
            let capacity = if stdout.is_terminal() { 0 } else { BUFFER };
            return Ok(Self::Stream(Box::new(BufWriter::with_capacity(capacity, stdout))));
        };
        match fs::metadata(path) {
            Ok(found) if !found.is_file() || path.starts_with("/dev/fd") || path == "/dev/stdout" => {
                let device = File::options().append(true).open(path)?;
                Ok(Self::Stream(Box::new(BufWriter::with_capacity(BUFFER, device))))
            }
            Ok(found) if found.permissions().readonly() => Err(io::Error::other("the file is read-only")),
            _ => {
                let path = behind_links(path)?;
                let spool = BufWriter::with_capacity(BUFFER, tempfile::tempfile_in(folder(&path))?);
                Ok(Self::File { path, spool })
            }
        }
    }

    /// The place to write to.
    pub fn stream(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File { spool, .. } => spool,
        }
    }

    /// Puts what was written in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.stream().flush()?;
        let Self::File { path, mut spool } = self else { return Ok(()) };
        // Created the ordinary way, so that a new file gets the user's usual permissions.
        let mut next = tempfile::Builder::new().make_in(folder(&path), |path| File::create_new(path))?;
        if let Ok(former) = fs::metadata(&path) {
            next.as_file().set_permissions(former.permissions())?;
        }
        spool.get_mut().rewind()?;
        io::copy(spool.get_mut(), next.as_file_mut())?;
        next.as_file().sync_all()?;
        next.persist(path)?;
        Ok(())
    }
}

/// Whether both paths lead to one existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// The path that symbolic links at `path` lead to, whether or not a file is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = folder(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
