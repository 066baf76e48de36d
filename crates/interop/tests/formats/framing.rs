use crate::{mangled, summed_up};
use sparrer_interop::Geodetic;
use sparrer_interop::dis::{
    Burst, Control, Dropped, EntityId, EntityState, EntityType, Pdu, StateUpdate, Timestamp, encode, unpack,
};

pub fn aircraft(number: u16) -> EntityState {
    let position = Geodetic { latitude: 55.0, longitude: 3.0, altitude: 8000.0 }.to_ecef();
    let ty = EntityType([1, 2, 0, 1, 0, 0, 0]);
    EntityState {
        id: EntityId([1, 1, number]),
        force: 1,
        ty,
        position,
        velocity: [0.0, 200.0, 0.0].into(),
        algorithm: 2,
        ..EntityState::default()
    }
}

fn bytes_of(pdu: Pdu) -> Vec<u8> {
    encode(&pdu, 7, 1, Timestamp(2))
}

fn state() -> Vec<u8> {
    bytes_of(Pdu::EntityState(aircraft(1)))
}

fn kinds(datagram: &[u8]) -> Vec<Result<(), Dropped>> {
    unpack(datagram, Some(1)).map(|item| item.map(drop)).collect()
}

#[test]
fn each_pdu_has_its_size_as_its_length_and_reads_back() {
    let burst = Burst {
        shooter: EntityId([1, 2, 3]),
        target: EntityId([4, 5, 6]),
        event: EntityId([1, 2, 9]),
        position: aircraft(1).position,
        ..Burst::default()
    };
    let control = Control { request: 7, when: (400_000, Timestamp(5)), ..Control::default() };
    let pdus = [
        (
            Pdu::EntityState(EntityState {
                appearance: EntityState::DESTROYED | EntityState::DEACTIVATED,
                ..aircraft(1)
            }),
            144,
        ),
        (
            Pdu::StateUpdate(StateUpdate {
                position: burst.position,
                appearance: 24,
                ..StateUpdate::default()
            }),
            72,
        ),
        (Pdu::Fire(Burst { range: 5.0, ..burst }), 96),
        (Pdu::Detonation(Burst { result: 1, range: 7.0, ..burst }), 104),
        (Pdu::Start(control), 44),
        (Pdu::Stop(Control { reason: 2, ..control }), 40),
    ];
    for ((pdu, size), version) in pdus.iter().flat_map(|pdu| [(pdu, 6), (pdu, 7)]) {
        let bytes = encode(pdu, version, 1, Timestamp(0));
        assert_eq!((bytes.len(), usize::from(bytes[9]), bytes[0]), (*size, *size, version));
        assert_eq!(&unpack(&bytes, None).next().unwrap().unwrap().pdu, pdu);
    }
}

#[test]
fn any_name_gives_eleven_ascii_bytes_padded_with_zeros() {
    for (name, marking) in [
        ("", ""),
        ("eleven-long", "eleven-long"),
        ("sixteen-is-longer", "sixteen-is-"),
        ("Røde øjne 1ø", "R?de ?jne 1"),
        ("red.1", "red.1"),
    ] {
        let bytes = bytes_of(Pdu::EntityState(EntityState { marking: name.into(), ..aircraft(1) }));
        assert_eq!((bytes.len(), &bytes[129..140]), (144, format!("{marking:\0<11}").as_bytes()));
    }
}

#[test]
fn every_prefix_is_one_drop() {
    assert!((0..144).all(|length| kinds(&state()[..length]) == [Err(Dropped::Cut)]));
    assert_eq!(kinds(&[&state()[..], &state()[..100]].concat()), [Ok(()), Err(Dropped::Cut)]);
}

#[test]
fn lengths_padding_and_bundles_hide_no_entity_and_invent_none() {
    let with_length = |length: u16| [&state()[..8], &length.to_be_bytes(), &state()[10..]].concat();
    assert!(
        matches!(&unpack(&with_length(0), None).collect::<Vec<_>>()[..], [Ok(received)] if received.lacks_length)
    );
    assert_eq!([kinds(&with_length(145)), kinds(&with_length(4))], [[Err(Dropped::Cut)]; 2]);
    assert_eq!(kinds(&[state(), vec![0; 1000]].concat()), [Ok(()), Err(Dropped::Padding)]);

    let start = bytes_of(Pdu::Start(Control::default()));
    let signal = [&[7, 1, 26, 4, 0, 0, 0, 0, 0, 35, 0, 0][..], &[9; 23]].concat();
    assert_eq!(
        [kinds(&[&start[..], &[0; 4], &state()].concat()), kinds(&[start, state()].concat())],
        [[Ok(()); 2]; 2]
    );
    for padding in [0, 1, 5] {
        assert_eq!(
            kinds(&[&signal[..], &vec![0; padding], &state()].concat()),
            [Err(Dropped::Unused(26)), Ok(())]
        );
    }
    assert_eq!(kinds(&[with_length(150), vec![3; 6], state()].concat()), [Ok(()); 2]);
}

#[test]
fn what_is_foreign_or_impossible_is_dropped() {
    let with = |at: usize, byte: u8| kinds(&[&state()[..at], &[byte], &state()[at + 1..]].concat())[0];
    assert_eq!(
        [with(0, 5), with(0, 8), with(1, 2), with(2, 137)],
        [Dropped::NotDis, Dropped::NotDis, Dropped::OtherExercise, Dropped::Unused(137)].map(Err)
    );
    for (position, speed) in
        [([0.0; 3], 0.0), ([f64::NAN; 3], 0.0), (aircraft(1).position.to_array(), f64::INFINITY)]
    {
        let state = EntityState { position: position.into(), velocity: [speed; 3].into(), ..aircraft(1) };
        assert_eq!(kinds(&bytes_of(Pdu::EntityState(state))), [Err(Dropped::Implausible)]);
    }
}

#[test]
fn no_mangled_datagram_panics_or_gives_more_than_it_holds() {
    let bundle = [
        state(),
        bytes_of(Pdu::Detonation(Burst::default())),
        bytes_of(Pdu::Fire(Burst::default())),
        bytes_of(Pdu::Stop(Control::default())),
    ]
    .concat();
    for datagram in mangled(&bundle, 30_000) {
        assert!((1..=datagram.len() / 12 + 1).contains(&kinds(&datagram).len()));
        assert!(
            summed_up(&datagram)
                .map_or(true, |found| (1..=datagram.len() as u64 / 12).contains(&found.frames))
        );
    }
}
