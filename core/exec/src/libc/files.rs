//! Files that exist only in the run's own memory.
//!
//! Nothing is known of a name until the run makes a file with it. To answer "there is no such file"
//! would be a guess about the user's disk, so the run stops instead.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::stdio::Stream;
use super::{Arguments, Function, number};
use crate::machine::Machine;
use crate::outcome::{Run, unmodelled};
use crate::word::Word;

const EOF: i64 = -1;

const ENOENT: u64 = 2;
const EBADF: u64 = 9;
const EEXIST: u64 = 17;
const EINVAL: u64 = 22;

/// What the record of a name or of an open file counts against the memory limit.
const RECORD_BYTES: u64 = 64;

/// A removed file lives on until it is closed.
type Contents = Rc<RefCell<Vec<u8>>>;

#[derive(Default)]
pub(super) struct Files {
    /// `None` where the run knows that there is no such file.
    named: HashMap<Vec<u8>, Option<Contents>>,
    /// By the address of its `FILE`.
    open: HashMap<u64, OpenFile>,
}

#[derive(Default)]
struct OpenFile {
    contents: Contents,
    position: u64,
    /// What `ungetc` put in place of the byte at `position`.
    pushed_back: Option<u8>,
    reads: bool,
    writes: bool,
    appends: bool,
    met_end: bool,
    has_failed: bool,
}

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "fopen" | "fopen64" => |m, args| {
            let (name, mode) = (m.string(args.pointer(0)?)?, m.string(args.pointer(1)?)?);
            m.open_named(name, &mode)
        },
        "tmpfile" => |m, _| m.open(OpenFile { reads: true, writes: true, ..OpenFile::default() }),
        "tmpnam" => |m, args| m.unused_name(args.pointer(0)?),
        "fclose" => |m, args| m.close(args.pointer(0)?),
        "remove" => |m, args| m.string(args.pointer(0)?).and_then(|name| m.remove(name)),
        "getc" | "fgetc" => |m, args| {
            let bytes = m.take_bytes(args.pointer(0)?, 1, None)?;
            number(bytes.first().map_or(EOF, |&byte| byte.into()))
        },
        "ungetc" => |m, args| m.push_back(args.pointer(1)?, args.signed(0)?),
        "fgets" => |m, args| m.read_line(args),
        "fread" => |m, args| {
            let (to, size, count) = (args.pointer(0)?, args.unsigned(1)?, args.unsigned(2)?);
            let bytes = m.take_bytes(args.pointer(3)?, size.saturating_mul(count), None)?;
            if bytes.is_empty() {
                return number(0);
            }
            m.put(to, &bytes).and(Ok(Word::of(bytes.len() as u64 / size)))
        },
        "fscanf" => |m, args| m.scan_file(args),
        "fseek" => |m, args| m.seek(args.pointer(0)?, args.signed(1)?, args.signed(2)?),
        "rewind" => |m, args| {
            m.file(args.pointer(0)?)?.has_failed = false;
            m.seek(args.pointer(0)?, 0, 0)
        },
        "ftell" => |m, args| Ok(Word::of(m.file(args.pointer(0)?)?.position)),
        "feof" => |m, args| m.indicator(args.pointer(0)?, |file| file.met_end),
        "ferror" => |m, args| m.indicator(args.pointer(0)?, |file| file.has_failed),
        "clearerr" => |m, args| {
            let file = m.file(args.pointer(0)?)?;
            (file.met_end, file.has_failed) = (false, false);
            number(0)
        },
        _ => return None,
    })
}

fn real_file<T>(name: &[u8]) -> Run<T> {
    let name = name[..name.len().min(200)].escape_ascii();
    unmodelled(format!("real files, and the program itself did not make \"{name}\""))
}

impl OpenFile {
    fn unread(&self) -> impl Iterator<Item = u8> {
        let contents = self.contents.borrow();
        let start =
            (self.position + u64::from(self.pushed_back.is_some())).min(contents.len() as u64);
        self.pushed_back
            .into_iter()
            .chain((start as usize..contents.len()).map(move |at| contents[at]))
    }

    fn advance(&mut self, bytes: usize) {
        self.position += bytes as u64;
        self.pushed_back.take_if(|_| bytes > 0);
    }
}

impl Machine<'_> {
    pub(super) fn is_open(&self, stream: Word) -> bool {
        self.library.files.open.contains_key(&stream.bits)
    }

    fn file(&mut self, stream: Word) -> Run<&mut OpenFile> {
        if self.stream(stream)? != Stream::File(stream.bits) {
            return unmodelled("this call on `stdout` or `stderr`");
        }
        Ok(self.library.files.open.get_mut(&stream.bits).expect("it is open"))
    }

    fn fail_with(&mut self, code: u64, result: i64) -> Run<Word> {
        self.set_errno(code).and(number(result))
    }

    fn open_named(&mut self, name: Vec<u8>, mode: &[u8]) -> Run<Word> {
        let Some(&letter @ (b'r' | b'w' | b'a')) = mode.first() else {
            return self.fail_with(EINVAL, 0);
        };
        let is_exclusive = letter != b'r' && mode.contains(&b'x');
        let contents = match self.library.files.named.get(&name) {
            None if letter != b'w' || is_exclusive || name.starts_with(b"/dev/") => {
                return real_file(&name);
            }
            Some(None) if letter == b'r' => return self.fail_with(ENOENT, 0),
            Some(Some(_)) if is_exclusive => return self.fail_with(EEXIST, 0),
            Some(Some(contents)) => contents.clone(),
            None | Some(None) => Contents::default(),
        };
        if letter == b'w' {
            self.memory.give_back(contents.take().len() as u64);
        }
        self.set_name(name, Some(contents.clone()))?;
        let (reads, appends) = (letter == b'r' || mode.contains(&b'+'), letter == b'a');
        let writes = letter != b'r' || mode.contains(&b'+');
        let position = if appends && !reads { contents.borrow().len() as u64 } else { 0 };
        self.open(OpenFile { contents, position, reads, writes, appends, ..OpenFile::default() })
    }

    /// The `FILE` is heap memory, so that using it after `fclose` is a use after free.
    fn open(&mut self, file: OpenFile) -> Run<Word> {
        let stream = self.heap_memory(RECORD_BYTES, 1)?;
        self.library.files.open.insert(stream.bits, file);
        Ok(stream)
    }

    fn close(&mut self, stream: Word) -> Run<Word> {
        if let Stream::File(address) = self.stream(stream)? {
            let file = self.library.files.open.remove(&address).expect("it is open");
            self.memory.free(self.memory.origin_of(stream));
            self.let_go(file.contents);
        }
        number(0)
    }

    fn let_go(&mut self, contents: Contents) {
        if let Some(last) = Rc::into_inner(contents) {
            self.memory.give_back(last.into_inner().len() as u64);
        }
    }

    fn set_name(&mut self, name: Vec<u8>, contents: Option<Contents>) -> Run<()> {
        let size = RECORD_BYTES + name.len() as u64;
        match self.library.files.named.insert(name, contents) {
            None => self.memory.claim(size)?,
            Some(Some(earlier)) => self.let_go(earlier),
            Some(None) => {}
        }
        Ok(())
    }

    fn remove(&mut self, name: Vec<u8>) -> Run<Word> {
        match self.library.files.named.get(&name) {
            None => real_file(&name),
            Some(None) => self.fail_with(ENOENT, -1),
            Some(Some(_)) => self.set_name(name, None).and(number(0)),
        }
    }

    fn unused_name(&mut self, buffer: Word) -> Run<Word> {
        let named = &self.library.files.named;
        let mut names = (named.len()..).map(|number| format!("/tmp/file{number}").into_bytes());
        let name = names.find(|name| !named.contains_key(name)).expect("they never end");
        let buffer = if buffer.bits == 0 { self.own_memory("tmpnam", 20)?.0 } else { buffer };
        self.put_string(buffer, &name)?;
        self.set_name(name, None).and(Ok(buffer))
    }

    /// Whether all was written.
    pub(super) fn write_file(&mut self, address: u64, bytes: &[u8]) -> Run<bool> {
        let file = self.library.files.open.get_mut(&address).expect("it is open");
        if bytes.is_empty() {
            return Ok(true);
        }
        if !file.writes {
            file.has_failed = true;
            return self.set_errno(EBADF).and(Ok(false));
        }
        let mut contents = file.contents.borrow_mut();
        let start = if file.appends { contents.len() as u64 } else { file.position };
        let end = start + bytes.len() as u64;
        let growth = end.saturating_sub(contents.len() as u64);
        self.memory.claim(growth)?;
        contents.extend(std::iter::repeat_n(0, growth as usize));
        contents[start as usize..end as usize].copy_from_slice(bytes);
        drop(contents);
        (file.position, file.pushed_back) = (end, None);
        self.charge(growth / 16).and(Ok(true))
    }

    fn is_readable(&mut self, stream: Word) -> Run<bool> {
        let file = self.file(stream)?;
        if !file.reads {
            file.has_failed = true;
            return self.set_errno(EBADF).and(Ok(false));
        }
        Ok(!file.met_end)
    }

    /// Reads `most` bytes, or up to and including `last`.
    fn take_bytes(&mut self, stream: Word, most: u64, last: Option<u8>) -> Run<Vec<u8>> {
        let mut bytes = Vec::new();
        if most == 0 || !self.is_readable(stream)? {
            return Ok(bytes);
        }
        let file = self.file(stream)?;
        let is_enough = |byte| {
            bytes.push(byte);
            bytes.len() as u64 == most || Some(byte) == last
        };
        let met_end = !file.unread().any(is_enough);
        file.met_end = met_end;
        file.advance(bytes.len());
        self.charge(bytes.len() as u64 / 4).and(Ok(bytes))
    }

    fn read_line(&mut self, args: &Arguments) -> Run<Word> {
        let (to, room) = (args.pointer(0)?, args.signed(1)?);
        let line = self.take_bytes(args.pointer(2)?, room.max(1) as u64 - 1, Some(b'\n'))?;
        if line.is_empty() && room != 1 {
            return Ok(Word::NULL);
        }
        self.put_string(to, &line).and(Ok(to))
    }

    fn push_back(&mut self, stream: Word, byte: i64) -> Run<Word> {
        let file = self.file(stream)?;
        if byte == EOF {
            return number(EOF);
        }
        if file.pushed_back.is_some() || file.position == 0 || !file.reads {
            return unmodelled("`ungetc` other than once after a read");
        }
        (file.pushed_back, file.met_end) = (Some(byte as u8), false);
        file.position -= 1;
        number(byte & 0xff)
    }

    fn scan_file(&mut self, args: &Arguments) -> Run<Word> {
        let (stream, format) = (args.pointer(0)?, self.string(args.pointer(1)?)?);
        if !self.is_readable(stream)? {
            return number(EOF);
        }
        let file = self.file(stream)?;
        let (contents, position) = (file.contents.clone(), file.position);
        let (contents, copy): (_, Option<Vec<u8>>) =
            (contents.borrow(), file.pushed_back.map(|_| file.unread().collect()));
        let rest = &contents[position.min(contents.len() as u64) as usize..];
        let text = copy.as_deref().unwrap_or(rest);
        let scan = self.scan(text, &format, (2..).map(|index| args.pointer(index)))?;
        let file = self.file(stream)?;
        file.advance(scan.length);
        file.met_end = scan.met_end;
        self.charge((scan.length + copy.map_or(0, |it| it.len())) as u64)?;
        number(scan.stored)
    }

    fn seek(&mut self, stream: Word, offset: i64, whence: i64) -> Run<Word> {
        let file = self.file(stream)?;
        let starts = [0, file.position, file.contents.borrow().len() as u64];
        let start = usize::try_from(whence).ok().and_then(|whence| starts.get(whence));
        match start.and_then(|&start| (start as i64).checked_add(offset)) {
            Some(position @ 0..) => {
                (file.position, file.pushed_back, file.met_end) = (position as u64, None, false);
                number(0)
            }
            _ => self.fail_with(EINVAL, -1),
        }
    }

    fn indicator(&mut self, stream: Word, is_set: fn(&OpenFile) -> bool) -> Run<Word> {
        match self.stream(stream)? {
            Stream::File(_) => number(is_set(self.file(stream)?).into()),
            Stream::Output | Stream::Error => number(0),
        }
    }
}
