//! A zip of one text that is whole after each write. A zip library can only end a file once, so its few records are made here.
//! The text is stored as it is, and the directory stands a little beyond it. Each of them counts only the text that is there.

use sparrer_files::GrowingFile;
use sparrer_interop::acmi::Zip;
use std::io::{self, Read};

const NAME: &[u8] = b"recording.txt.acmi";
/// After the local header, with its name and its sizes.
const TEXT_AT: u64 = 30 + NAME.len() as u64 + 20;
/// The directory is shorter than this, and begins at a multiple of it. So it lies in one sector, and no kill can cut it.
const SLOT: u64 = 256;
/// A longer text stays as it is, since it would be compressed in memory.
const MOST_COMPRESSED: u64 = 2 << 30;
/// The format's version 4.5, which has sizes of 64 bits; and what stands in a field of 32 bits for one of those.
const VERSION: u64 = 45;
const ELSEWHERE: u64 = u32::MAX as u64;

#[derive(Clone, Default)]
pub struct GrowingZip {
    length: u64,
    checksum: crc32fast::Hasher,
    directory_at: u64,
}

/// Each number with its width in bytes.
fn fields(numbers: &[(u64, usize)]) -> Vec<u8> {
    numbers.iter().flat_map(|(number, width)| number.to_le_bytes().into_iter().take(*width)).collect()
}

impl GrowingZip {
    /// What the local header and the directory both say, before the name and after it.
    fn description(&self) -> [Vec<u8>; 2] {
        let (checksum, first_day) = (self.checksum.clone().finalize().into(), 1 << 5 | 1);
        let (sizes, lengths) = ([(ELSEWHERE, 4); 2], [(NAME.len() as u64, 2), (20, 2)]);
        [
            [
                fields(&[(VERSION, 2), (0, 6), (first_day, 2), (checksum, 4)]),
                fields(&sizes),
                fields(&lengths),
            ]
            .concat(),
            fields(&[(1, 2), (16, 2), (self.length, 8), (self.length, 8)]),
        ]
    }

    fn header(&self) -> Vec<u8> {
        let [before, after] = self.description();
        [b"PK\x03\x04", &before[..], NAME, &after].concat()
    }

    fn directory(&self) -> Vec<u8> {
        let [before, after] = self.description();
        let entry = [b"PK\x01\x02", &fields(&[(VERSION, 2)])[..], &before, &[0; 14], NAME, &after].concat();
        let (size, at) = (entry.len() as u64, self.directory_at);
        let end_64 =
            fields(&[(44, 8), (VERSION, 2), (VERSION, 2), (0, 8), (1, 8), (1, 8), (size, 8), (at, 8)]);
        let locator = fields(&[(0, 4), (at + size, 8), (1, 4)]);
        let end = fields(&[(0, 4), (1, 2), (1, 2), (size, 4), (at.min(ELSEWHERE), 4), (0, 2)]);
        [&entry[..], b"PK\x06\x06", &end_64, b"PK\x06\x07", &locator, b"PK\x05\x06", &end].concat()
    }

    /// After a failure, it may be given the same text again.
    pub fn add(
        &mut self,
        text: &[u8],
        mut write_at: impl FnMut(u64, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.directory_at == 0 {
            write_at(0, &self.header())?;
        }
        let directory_at = (TEXT_AT + self.length + text.len() as u64).next_multiple_of(SLOT);
        let mut grown = GrowingZip { directory_at, ..self.clone() };
        // The directory moves out of the way first.
        write_at(directory_at, &grown.directory())?;
        write_at(TEXT_AT + self.length, text)?;
        grown.length += text.len() as u64;
        grown.checksum.update(text);
        write_at(directory_at, &grown.directory())?;
        write_at(0, &grown.header())?;
        *self = grown;
        Ok(())
    }

    /// The same text as an ordinary zip, unless it is too long.
    pub fn compressed(&self, file: &mut GrowingFile) -> io::Result<Option<Vec<u8>>> {
        if self.length > MOST_COMPRESSED {
            return Ok(None);
        }
        let mut zip = Zip::new()?;
        io::copy(&mut file.read_from(TEXT_AT)?.take(self.length), &mut *zip)?;
        zip.finish().map(Some)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A kill may come between any two writes, or within one of the text.
    #[test]
    fn it_opens_wherever_its_writing_stops() {
        let (mut zip, mut file, mut frames) = (GrowingZip::default(), Vec::new(), 0);
        let mut put = |at: u64, bytes: &[u8]| {
            let end = at as usize + bytes.len();
            file.resize(file.len().max(end), 0);
            file[at as usize..end].copy_from_slice(bytes);
            file.clone()
        };
        let opening = b"FileType=text/acmi/tacview\nFileVersion=2.2\n";
        zip.add(opening, |at, bytes| {
            put(at, bytes);
            Ok(())
        })
        .unwrap();
        for frame in 0..40 {
            let text = format!("#{frame}\n") + &"1,T=1|2|3\n".repeat(frame * frame % 47);
            let write_at = |at, bytes: &[u8]| {
                let cut = if bytes.starts_with(b"PK") { bytes.len() } else { bytes.len() / 2 };
                for left in [put(at, &bytes[..cut]), put(at, bytes)] {
                    let mut zip = zip::ZipArchive::new(io::Cursor::new(left)).unwrap();
                    frames = io::read_to_string(zip.by_index(0).unwrap()).unwrap().matches('#').count();
                    assert!((frame..=frame + 1).contains(&frames));
                }
                Ok(())
            };
            zip.add(text.as_bytes(), write_at).unwrap();
        }
        assert_eq!(frames, 40);
    }
}
