//! Whom a Detonation harms. The numbers of results and of munitions' domains are those of SISO-REF-010.

use super::{Burst, EntityId};

#[derive(PartialEq)]
enum Ending {
    /// On an entity: an impact, a hit by a high-explosive or armour-piercing round, a hit in flight, or a kill by fragments.
    Impact,
    NearEntity,
    AirBurst,
    OnBuilding,
    /// On or near the ground, the water or an object, or at no place that it names.
    Elsewhere,
    /// A dud, a miss, or a result that is not known.
    Harmless,
}

impl Burst {
    fn ending(&self) -> Ending {
        match self.result {
            1 | 7..=10 | 17 | 26..=30 => Ending::Impact,
            2 => Ending::NearEntity,
            25 => Ending::AirBurst,
            18..=20 => Ending::OnBuilding,
            3..=5 | 11..=16 | 21..=24 => Ending::Elsewhere,
            _ => Ending::Harmless,
        }
    }

    /// Unguided, and meant against aircraft, armour, missiles or people.
    pub(crate) fn is_gunfire(&self) -> bool {
        self.ty.is_ballistic() && matches!(self.ty.0[1], 1..=3 | 8)
    }

    /// A burst beside the target counts if its sender puts it within reach.
    pub(crate) fn hits_its_target(&self, reach: f64) -> bool {
        match self.ending() {
            Ending::Impact | Ending::OnBuilding => true,
            Ending::AirBurst => self.range == 0.0 || (self.range <= reach && !self.ty.is_ballistic()),
            Ending::NearEntity => self.range > 0.0 && self.range <= reach && !self.ty.is_ballistic(),
            Ending::Elsewhere | Ending::Harmless => false,
        }
    }

    /// Whether it harms what is near it. Of unguided munitions, only shells and bombs do, where they come down.
    pub(crate) fn has_blast(&self, is_on_ground: bool) -> bool {
        let is_spent = match self.ending() {
            Ending::Impact => self.target != EntityId::NONE,
            ending => ending == Ending::Harmless,
        };
        !is_spent && !self.is_gunfire() && (is_on_ground || !self.ty.is_ballistic())
    }
}
