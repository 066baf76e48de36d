//! One whole PDU to and from its bytes, through `dis-rs`.

use super::{Beam, Burst, Control, Emission, EntityId, EntityState, EntityType, Pdu, StateUpdate, Timestamp};
use dis_rs::BodyInfo;
use dis_rs::detonation::model::{Detonation, DetonationDescriptor};
use dis_rs::electromagnetic_emission::model as emission;
use dis_rs::entity_state::model::{
    self as state, DrOtherParameters, DrParameters, EntityAppearance, EntityMarking,
};
use dis_rs::entity_state_update::model::EntityStateUpdate;
use dis_rs::fire::model::{Fire, FireDescriptor};
use dis_rs::model::{
    self, ClockTime, Location, MunitionDescriptor, Orientation, PduBody, PduHeader, SimulationAddress,
    VectorF32,
};
use dis_rs::start_resume::model::StartResume;
use dis_rs::stop_freeze::model::StopFreeze;
use glam::DVec3;

const EXPENDABLE: EntityType = EntityType([EntityType::EXPENDABLE, 0, 0, 0, 0, 0, 0]);

const EMISSION: u8 = 23;

/// The bytes of a PDU of this type that we read, and where it says how many variable records follow them.
pub(crate) fn layout(kind: u8) -> Option<(usize, Option<usize>)> {
    match kind {
        1 => Some((144, Some(19))),
        2 => Some((96, None)),
        3 => Some((104, Some(101))),
        13 => Some((44, None)),
        14 => Some((40, None)),
        EMISSION => Some((28, None)),
        67 => Some((72, Some(19))),
        _ => None,
    }
}

/// `dis-rs` misreads some variable records, so it gets only the fixed part, with the header made to fit.
pub(crate) fn decode(bytes: &[u8]) -> Option<Pdu> {
    let (size, count_at) = layout(bytes[2])?;
    // An emission is nothing but such records, and those it reads well.
    let size = if bytes[2] == EMISSION { size.max(bytes.len()) } else { size };
    let mut fixed = bytes.get(..size)?.to_vec();
    fixed[8..10].copy_from_slice(&(size as u16).to_be_bytes());
    let variable_records = count_at.map_or(0, |at| std::mem::take(&mut fixed[at]));
    Some(match dis_rs::parse(&fixed).ok()?.pop()?.body {
        PduBody::EntityState(it) => Pdu::EntityState(EntityState {
            id: it.entity_id.into(),
            force: it.force_id.into(),
            ty: it.entity_type.into(),
            position: place(it.entity_location),
            velocity: vector(it.entity_linear_velocity),
            orientation: angles(it.entity_orientation),
            // `dis-rs` drops the bits that an entity's kind has no name for.
            appearance: u32::from_be_bytes(fixed[84..88].try_into().ok()?),
            algorithm: it.dead_reckoning_parameters.algorithm.into(),
            acceleration: vector(it.dead_reckoning_parameters.linear_acceleration),
            spin: vector(it.dead_reckoning_parameters.angular_velocity),
            marking: printable(it.entity_marking.marking_string.split('\0').next().unwrap_or_default()),
            variable_records,
        }),
        PduBody::EntityStateUpdate(it) => Pdu::StateUpdate(StateUpdate {
            id: it.entity_id.into(),
            position: place(it.entity_location),
            velocity: vector(it.entity_linear_velocity),
            orientation: angles(it.entity_orientation),
            appearance: u32::from_be_bytes(fixed[68..72].try_into().ok()?),
        }),
        PduBody::Fire(it) => Pdu::Fire(Burst {
            shooter: it.firing_entity_id.into(),
            target: it.target_entity_id.into(),
            munition: it.entity_id.into(),
            event: it.event_id.into(),
            position: place(it.location_in_world),
            velocity: vector(it.velocity),
            ty: if let FireDescriptor::Munition(munition) = it.descriptor {
                munition.entity_type.into()
            } else {
                EXPENDABLE
            },
            range: it.range.into(),
            result: 0,
        }),
        PduBody::Detonation(it) => Pdu::Detonation(Burst {
            shooter: it.source_entity_id.into(),
            target: it.target_entity_id.into(),
            munition: it.exploding_entity_id.into(),
            event: it.event_id.into(),
            position: place(it.location_in_world_coordinates),
            velocity: vector(it.velocity),
            ty: match it.descriptor {
                DetonationDescriptor::Munition(munition) => munition.entity_type.into(),
                DetonationDescriptor::Explosion(explosion) => explosion.entity_type.into(),
                DetonationDescriptor::Expendable(_) => EXPENDABLE,
            },
            range: vector(it.location_in_entity_coordinates).length(),
            result: it.detonation_result.into(),
        }),
        PduBody::ElectromagneticEmission(it) => Pdu::Emission(heard_emission(it)),
        PduBody::StartResume(it) => {
            Pdu::Start(control(it.originating_id, it.receiving_id, it.real_world_time, 0, it.request_id))
        }
        PduBody::StopFreeze(it) => Pdu::Stop(control(
            it.originating_id,
            it.receiving_id,
            it.real_world_time,
            it.reason.into(),
            it.request_id,
        )),
        _ => return None,
    })
}

fn control(from: model::EntityId, to: model::EntityId, when: ClockTime, reason: u8, request: u32) -> Control {
    Control {
        from: from.into(),
        to: to.into(),
        when: (when.hour, Timestamp(when.time_past_hour)),
        reason,
        request,
    }
}

/// The version is 6 or 7.
pub fn encode(pdu: &Pdu, version: u8, exercise: u8, timestamp: Timestamp) -> Vec<u8> {
    let munition = |burst: &Burst| MunitionDescriptor {
        entity_type: burst.ty.into(),
        quantity: 1,
        ..Default::default()
    };
    let clock = |control: &Control| ClockTime { hour: control.when.0, time_past_hour: control.when.1.0 };
    let body = match pdu {
        Pdu::EntityState(it) => PduBody::EntityState(entity_state(it)),
        Pdu::StateUpdate(it) => PduBody::EntityStateUpdate(EntityStateUpdate {
            entity_id: it.id.into(),
            entity_linear_velocity: floats(it.velocity),
            entity_location: location(it.position),
            entity_orientation: orientation(it.orientation),
            entity_appearance: EntityAppearance::Unspecified(it.appearance.to_be_bytes()),
            variable_parameters: Vec::new(),
        }),
        Pdu::Fire(it) => PduBody::Fire(Fire {
            firing_entity_id: it.shooter.into(),
            target_entity_id: it.target.into(),
            entity_id: it.munition.into(),
            event_id: it.event.into(),
            fire_mission_index: 0,
            location_in_world: location(it.position),
            descriptor: FireDescriptor::Munition(munition(it)),
            velocity: floats(it.velocity),
            range: it.range as f32,
        }),
        Pdu::Detonation(it) => PduBody::Detonation(Detonation {
            source_entity_id: it.shooter.into(),
            target_entity_id: it.target.into(),
            exploding_entity_id: it.munition.into(),
            event_id: it.event.into(),
            velocity: floats(it.velocity),
            location_in_world_coordinates: location(it.position),
            descriptor: DetonationDescriptor::Munition(munition(it)),
            location_in_entity_coordinates: floats(DVec3::X * it.range),
            detonation_result: it.result.into(),
            variable_parameters: Vec::new(),
        }),
        Pdu::Emission(it) => PduBody::ElectromagneticEmission(sent_emission(it)),
        Pdu::Start(it) => PduBody::StartResume(StartResume {
            originating_id: it.from.into(),
            receiving_id: it.to.into(),
            real_world_time: clock(it),
            simulation_time: clock(it),
            request_id: it.request,
        }),
        Pdu::Stop(it) => PduBody::StopFreeze(StopFreeze {
            originating_id: it.from.into(),
            receiving_id: it.to.into(),
            real_world_time: clock(it),
            reason: it.reason.into(),
            frozen_behavior: Default::default(),
            request_id: it.request,
        }),
    };
    let header = if version == 6 { PduHeader::new_v6 } else { PduHeader::new_v7 }(exercise, body.body_type());
    let whole = model::Pdu::finalize_from_parts(header, body, dis_rs::timestamp::Timestamp::new(timestamp.0));
    let mut bytes = bytes::BytesMut::with_capacity(whole.pdu_length().into());
    whole.serialize(&mut bytes).expect("the buffer has the PDU's size");
    bytes.into()
}

fn heard_emission(it: emission::ElectromagneticEmission) -> Emission {
    let beam = |beam: emission::Beam| Beam {
        number: beam.number,
        is_off: u8::from(beam.beam_status) & 1 == 1,
        function: beam.beam_function.into(),
        half_angle: beam.beam_data.azimuth_sweep.into(),
        targets: beam.track_jam_data.into_iter().map(|target| target.entity_id.into()).collect(),
    };
    let radars = it
        .emitter_systems
        .into_iter()
        .map(|radar| (radar.number, radar.beams.into_iter().map(beam).collect()));
    Emission {
        id: it.emitting_entity_id.into(),
        event: it.event_id.into(),
        is_change: u8::from(it.state_update_indicator) == 1,
        radars: radars.collect(),
    }
}

/// Its numbers are round and invented, and describe no real radar.
fn sent_emission(it: &Emission) -> emission::ElectromagneticEmission {
    const MULTI_FUNCTION: u8 = 1;
    let beam = |beam: &Beam| emission::Beam {
        number: beam.number,
        parameter_data: emission::FundamentalParameterData {
            frequency: 1e10,
            frequency_range: 0.0,
            effective_power: 100.0,
            pulse_repetition_frequency: 1e4,
            pulse_width: 1.0,
        },
        beam_data: model::BeamData {
            azimuth_sweep: beam.half_angle as f32,
            elevation_sweep: beam.half_angle.min(std::f64::consts::FRAC_PI_2) as f32,
            ..Default::default()
        },
        beam_function: beam.function.into(),
        beam_status: u8::from(beam.is_off).into(),
        track_jam_data: beam
            .targets
            .iter()
            .map(|id| emission::TrackJam::new().with_entity_id((*id).into()))
            .collect(),
        ..emission::Beam::new()
    };
    let radars = it.radars.iter().map(|(number, beams)| emission::EmitterSystem {
        number: *number,
        function: MULTI_FUNCTION.into(),
        beams: beams.iter().map(beam).collect(),
        ..Default::default()
    });
    emission::ElectromagneticEmission {
        emitting_entity_id: it.id.into(),
        event_id: it.event.into(),
        state_update_indicator: u8::from(it.is_change).into(),
        emitter_systems: radars.collect(),
    }
}

fn printable(text: &str) -> String {
    text.chars().map(|c| if c == ' ' || c.is_ascii_graphic() { c } else { '?' }).collect()
}

fn entity_state(it: &EntityState) -> state::EntityState {
    state::EntityState {
        entity_id: it.id.into(),
        force_id: it.force.into(),
        entity_type: it.ty.into(),
        alternative_entity_type: it.ty.into(),
        entity_linear_velocity: floats(it.velocity),
        entity_location: location(it.position),
        entity_orientation: orientation(it.orientation),
        entity_appearance: EntityAppearance::Unspecified(it.appearance.to_be_bytes()),
        dead_reckoning_parameters: DrParameters {
            algorithm: it.algorithm.into(),
            other_parameters: DrOtherParameters::None([0; 15]),
            linear_acceleration: floats(it.acceleration),
            angular_velocity: floats(it.spin),
        },
        // `dis-rs` panics on more than 11 bytes, and would pad fewer with spaces.
        entity_marking: EntityMarking::new_ascii(format!("{:\0<11.11}", printable(&it.marking))),
        ..Default::default()
    }
}

fn place(it: Location) -> DVec3 {
    DVec3::new(it.x_coordinate, it.y_coordinate, it.z_coordinate)
}

fn location(DVec3 { x, y, z }: DVec3) -> Location {
    Location::new(x, y, z)
}

fn angles(Orientation { psi, theta, phi }: Orientation) -> [f64; 3] {
    [psi, theta, phi].map(f64::from)
}

fn orientation(angles: [f64; 3]) -> Orientation {
    let [psi, theta, phi] = angles.map(|angle| angle as f32);
    Orientation { psi, theta, phi }
}

fn vector(it: VectorF32) -> DVec3 {
    [it.first_vector_component, it.second_vector_component, it.third_vector_component].map(f64::from).into()
}

fn floats(it: DVec3) -> VectorF32 {
    VectorF32::new(it.x as f32, it.y as f32, it.z as f32)
}

macro_rules! ids {
    ($($theirs:ident $number:ident),+) => {$(
        impl From<model::$theirs> for EntityId {
            fn from(it: model::$theirs) -> EntityId {
                EntityId([it.simulation_address.site_id, it.simulation_address.application_id, it.$number])
            }
        }

        impl From<EntityId> for model::$theirs {
            fn from(EntityId([site_id, application_id, $number]): EntityId) -> Self {
                Self { simulation_address: SimulationAddress { site_id, application_id }, $number }
            }
        }
    )+};
}

ids!(EntityId entity_id, EventId event_id);

impl From<model::EntityType> for EntityType {
    fn from(it: model::EntityType) -> EntityType {
        let [kind, domain, category, subcategory, specific, extra] =
            [it.kind.into(), it.domain.into(), it.category, it.subcategory, it.specific, it.extra]
                .map(u16::from);
        EntityType([kind, domain, it.country.into(), category, subcategory, specific, extra])
    }
}

impl From<EntityType> for model::EntityType {
    fn from(EntityType(parts): EntityType) -> Self {
        let [kind, domain, _, category, subcategory, specific, extra] = parts.map(|part| part as u8);
        Self {
            kind: kind.into(),
            domain: domain.into(),
            country: parts[2].into(),
            category,
            subcategory,
            specific,
            extra,
        }
    }
}
