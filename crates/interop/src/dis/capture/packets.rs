//! The UDP datagrams in a pcap or a pcapng.

use super::{Datagram, Ending, OnDatagram};
use pcap_file::pcapng::blocks::interface_description::InterfaceDescriptionOption;
use pcap_file::pcapng::{Block, PcapNgReader};
use pcap_file::{DataLink, PcapError};
use std::io::Read;

impl From<PcapError> for Ending {
    fn from(_: PcapError) -> Ending {
        Ending::Cut("in a packet".into())
    }
}

/// Over IPv4 or IPv6. Of one in fragments, this is the first.
pub fn datagram_in(frame: &[u8], link: DataLink, time: f64) -> Option<Datagram<'_>> {
    let is_vlan_tag = |tag: &&[u8]| matches!(tag, [0x81, 0, ..] | [0x88, 0xa8, ..]);
    let after_type_at =
        |at: usize| Some(at + 2 + 4 * frame.get(at..)?.chunks(4).take_while(is_vlan_tag).count());
    let start = match link {
        DataLink::ETHERNET => after_type_at(12)?,
        DataLink::LINUX_SLL => after_type_at(14)?,
        DataLink::LINUX_SLL2 => 20,
        DataLink::NULL | DataLink::LOOP => 4,
        _ => 0,
    };
    let packet = frame.get(start..)?;
    let udp = match *packet {
        [first, _, _, _, _, _, flags, 0, _, 17, ..] if first >> 4 == 4 && flags & 0x1f == 0 => {
            packet.get(4 * usize::from(first & 15)..)?
        }
        [first, _, _, _, _, _, 17, ..] if first >> 4 == 6 => packet.get(40..)?,
        _ => return None,
    };
    let number_at = |at: usize| Some(u16::from_be_bytes(*udp.get(at..)?.first_chunk()?));
    let length = usize::from(number_at(4)?);
    let bytes = udp.get(8..length.min(udp.len()))?;
    Some(Datagram { time, bytes, length: length - 8, port: Some(number_at(2)?) })
}

pub fn read_pcap(file: impl Read, take: OnDatagram) -> Result<(), Ending> {
    let mut reader = pcap_file::pcap::PcapReader::new(file)?;
    let header = reader.header();
    let fraction = if header.ts_resolution == pcap_file::TsResolution::NanoSecond { 1e-9 } else { 1e-6 };
    // The checked form refuses a packet that was longer than the capture's snap length.
    while let Some(packet) = reader.next_raw_packet().transpose()? {
        let time = f64::from(packet.ts_sec) + f64::from(packet.ts_frac) * fraction;
        datagram_in(&packet.data, header.datalink, time).map(&mut *take).transpose()?;
    }
    Ok(())
}

pub fn read_pcapng(file: impl Read, take: OnDatagram) -> Result<(), Ending> {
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
                    let time = packet.timestamp.as_nanos() as f64 * resolution;
                    datagram_in(&packet.data, *link, time).map(&mut *take).transpose()?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}
