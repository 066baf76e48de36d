//! Reads captured DIS: pcap, pcapng, open-dis's base64 log, or the bytes of one datagram or Ethernet frame.

use super::{Dropped, EntityId, EntityState, Pdu, unpack};
use crate::{Change, Class, Fault, Geodetic, Object, Summary};
use base64::prelude::{BASE64_STANDARD, Engine};
use pcap_file::pcapng::blocks::interface_description::InterfaceDescriptionOption;
use pcap_file::pcapng::{Block, PcapNgReader};
use pcap_file::{DataLink, PcapError};
use std::collections::HashMap;
use std::io::{BufRead, Read};

const LARGEST_DATAGRAM: u64 = 1 << 16;

struct Capture<'a> {
    summary: Summary,
    numbers: HashMap<(u8, EntityId), usize>,
    first_time: Option<f64>,
    watch: &'a mut dyn FnMut(Change) -> Result<(), String>,
}

pub fn read_capture(
    mut file: impl BufRead,
    watch: &mut dyn FnMut(Change) -> Result<(), String>,
) -> Result<Summary, Fault> {
    let mut capture =
        Capture { summary: Summary::default(), numbers: HashMap::new(), first_time: None, watch };
    let start = file.fill_buf().map_err(Fault::new)?;
    let is_text = start.iter().take(64).all(|byte| *byte >= b' ' || byte.is_ascii_whitespace());
    let (format, read) = match start {
        [0xd4 | 0x4d, 0xc3 | 0x3c, 0xb2, 0xa1, ..] | [0xa1, 0xb2, 0xc3 | 0x3c, 0xd4 | 0x4d, ..] => {
            ("pcap", capture.read_pcap(file))
        }
        [0x0a, 0x0d, 0x0d, 0x0a, ..] => ("pcapng", capture.read_pcapng(file)),
        _ if is_text && start.first() != Some(&0xff) => ("base64 log", capture.read_log(file)),
        _ => ("datagram", capture.read_raw(file)),
    };
    match read {
        _ if capture.summary.frames == 0 => {
            Err(Fault::new("this is no ACMI recording, and no capture that holds DIS"))
        }
        Err(Ending::Fault(fault)) => Err(fault),
        Err(Ending::Cut(place)) => {
            capture
                .summary
                .warnings
                .push(format!("the capture is cut short or damaged {place}; what comes before is used"));
            Ok(Summary { kind: "dis", format: format!("DIS, {format}"), ..capture.summary })
        }
        Ok(()) => Ok(Summary { kind: "dis", format: format!("DIS, {format}"), ..capture.summary }),
    }
}

enum Ending {
    Fault(Fault),
    /// With where.
    Cut(String),
}

impl From<PcapError> for Ending {
    fn from(_: PcapError) -> Ending {
        Ending::Cut("in a packet".into())
    }
}

impl From<std::io::Error> for Ending {
    fn from(error: std::io::Error) -> Ending {
        Ending::Fault(Fault::new(error))
    }
}

/// Of a UDP datagram over IPv4 or IPv6. Of one in fragments, this is the first.
fn payload(frame: &[u8], link: DataLink) -> Option<&[u8]> {
    let packet = frame.get(
        match link {
            DataLink::ETHERNET if frame.get(12..14)? == [0x81, 0] => 18,
            DataLink::ETHERNET => 14,
            DataLink::LINUX_SLL => 16,
            DataLink::Unknown(276) => 20,
            DataLink::NULL | DataLink::LOOP => 4,
            _ => 0,
        }..,
    )?;
    let udp = match *packet {
        [first, _, _, _, _, _, flags, 0, _, 17, ..] if first >> 4 == 4 && flags & 0x1f == 0 => {
            packet.get(4 * usize::from(first & 15)..)?
        }
        [first, _, _, _, _, _, 17, ..] if first >> 4 == 6 => packet.get(40..)?,
        _ => return None,
    };
    let length = usize::from(u16::from_be_bytes([*udp.get(4)?, *udp.get(5)?]));
    udp.get(8..length.min(udp.len()))
}

impl Capture<'_> {
    fn read_pcap(&mut self, file: impl Read) -> Result<(), Ending> {
        let mut reader = pcap_file::pcap::PcapReader::new(file)?;
        let header = reader.header();
        let fraction = if header.ts_resolution == pcap_file::TsResolution::NanoSecond { 1e-9 } else { 1e-6 };
        // The checked form refuses a packet that was longer than the capture's snap length.
        while let Some(packet) = reader.next_raw_packet().transpose()? {
            self.add_frame(
                f64::from(packet.ts_sec) + f64::from(packet.ts_frac) * fraction,
                &packet.data,
                header.datalink,
            )?;
        }
        Ok(())
    }

    fn read_pcapng(&mut self, file: impl Read) -> Result<(), Ending> {
        let (mut reader, mut interfaces) = (PcapNgReader::new(file)?, Vec::new());
        while let Some(block) = reader.next_block().transpose()? {
            match block {
                Block::SectionHeader(_) => interfaces.clear(),
                Block::InterfaceDescription(interface) => {
                    let resolution = interface.options.iter().find_map(|option| match option {
                        InterfaceDescriptionOption::IfTsResol(power @ ..128) => {
                            Some(libm::pow(10.0, -f64::from(*power)))
                        }
                        InterfaceDescriptionOption::IfTsResol(power) => {
                            Some(libm::exp2(128.0 - f64::from(*power)))
                        }
                        _ => None,
                    });
                    interfaces.push((interface.linktype, resolution.unwrap_or(1e-6)));
                }
                Block::EnhancedPacket(packet) => {
                    // `pcap-file` gives the raw count as nanoseconds, whatever the interface's resolution.
                    if let Some((link, resolution)) = interfaces.get(packet.interface_id as usize) {
                        self.add_frame(packet.timestamp.as_nanos() as f64 * resolution, &packet.data, *link)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_log(&mut self, mut file: impl BufRead) -> Result<(), Ending> {
        let mut bytes = Vec::new();
        for number in 1.. {
            bytes.clear();
            if (&mut file).take(2 * LARGEST_DATAGRAM).read_until(b'\n', &mut bytes)? == 0 {
                break;
            }
            let text = String::from_utf8_lossy(&bytes);
            let line = text.trim_start_matches('\u{feff}').trim();
            let decoded = line.split_once(',').and_then(|(time, datagram)| {
                let nanoseconds = i64::from_be_bytes(BASE64_STANDARD.decode(time).ok()?.try_into().ok()?);
                Some((nanoseconds as f64 / 1e9, BASE64_STANDARD.decode(datagram).ok()?))
            });
            match decoded {
                Some((time, datagram)) => self.add_datagram(time, &datagram)?,
                None if line.is_empty() || line.starts_with('#') => {}
                None if file.fill_buf()?.is_empty() => return Err(Ending::Cut(format!("on line {number}"))),
                None => {
                    let message = "expected a time and a datagram, both in base64".into();
                    return Err(Ending::Fault(Fault { line: Some((number, line.into())), message }));
                }
            }
        }
        Ok(())
    }

    fn read_raw(&mut self, file: impl Read) -> Result<(), Ending> {
        let mut bytes = Vec::new();
        file.take(LARGEST_DATAGRAM + 1).read_to_end(&mut bytes)?;
        let is_frame = bytes.get(12..15) == Some(&[8, 0, 0x45]);
        self.add_datagram_if_dis(
            0.0,
            payload(&bytes, DataLink::ETHERNET).filter(|_| is_frame).unwrap_or(&bytes),
        )?;
        if bytes.len() as u64 > LARGEST_DATAGRAM {
            Err(Ending::Cut("after 64 kB, the most that one datagram holds".into()))
        } else {
            Ok(())
        }
    }

    fn add_frame(&mut self, time: f64, frame: &[u8], link: DataLink) -> Result<(), Ending> {
        payload(frame, link).map_or(Ok(()), |datagram| self.add_datagram_if_dis(time, datagram))
    }

    /// A capture holds whatever else was on the network.
    fn add_datagram_if_dis(&mut self, time: f64, datagram: &[u8]) -> Result<(), Ending> {
        if matches!(datagram, [6 | 7, ..]) && datagram.len() >= 12 {
            self.add_datagram(time, datagram)
        } else {
            Ok(())
        }
    }

    fn add_datagram(&mut self, time: f64, datagram: &[u8]) -> Result<(), Ending> {
        let time = time - *self.first_time.get_or_insert(time);
        self.summary.add_frame(time);
        for item in unpack(datagram, None) {
            let kind = match item {
                Ok(received) => match received.pdu {
                    Pdu::EntityState(state) => {
                        self.update(time, received.exercise, &state)
                            .map_err(|message| Ending::Fault(Fault::new(message)))?;
                        "entity_state".into()
                    }
                    Pdu::Fire(_) => "fire".into(),
                    Pdu::Detonation(_) => "detonation".into(),
                    Pdu::Start(_) => "start_resume".into(),
                    Pdu::Stop(_) => "stop_freeze".into(),
                },
                Err(Dropped::Unused(kind)) => format!("type_{kind}"),
                Err(dropped) => {
                    let (name, cause) = dropped.describe();
                    let warning =
                        format!("datagram {}, and perhaps later ones: {cause}", self.summary.frames);
                    self.summary
                        .warnings
                        .extend((!self.summary.counts.contains_key(name)).then_some(warning));
                    self.summary.count(name);
                    continue;
                }
            };
            self.summary.count(&kind);
            self.summary.count("pdus");
        }
        Ok(())
    }

    fn update(&mut self, time: f64, exercise: u8, state: &EntityState) -> Result<(), String> {
        let number = match self.numbers.get(&(exercise, state.id)) {
            Some(number) => *number,
            None => self.summary.add_object(Object { id: state.id.to_string(), ..Object::default() })?,
        };
        self.numbers.insert((exercise, state.id), number);
        let object = &mut self.summary.objects[number];
        object.name.clone_from(&state.marking);
        object.class = if state.ty.is_munition() {
            Class::Weapon
        } else if state.ty.is_aircraft() {
            Class::Aircraft
        } else {
            Class::Other
        };
        object.side = state
            .side()
            .map_or(if state.force == 0 { "" } else { "neutral" }, |side| ["red", "blue"][side])
            .into();
        object.position = Some(Geodetic::from_ecef(state.position));
        let properties = [
            ("exercise", exercise.to_string()),
            ("force", state.force.to_string()),
            ("type", state.ty.to_string()),
        ];
        object.properties = properties.map(|(key, value)| (key.into(), value)).into();
        let is_gone = state.looks(EntityState::DESTROYED) || state.looks(EntityState::DEACTIVATED);
        (self.watch)(Change::Moved { time, number, object })?;
        if is_gone { (self.watch)(Change::Removed { time, number }) } else { Ok(()) }
    }
}
