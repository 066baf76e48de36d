//! A brain's memories, which lie among its registers after the params.

use sparrer_lang::{Brain, Routine};

/// Updates the memories among the registers, and counts the values that were not finite.
/// At first, those that are NaN get their starts.
#[inline]
pub(crate) fn remember(brain: &Brain, is_first: bool, readings: &[f64], registers: &mut [f64]) -> u64 {
    let memories = brain.plan().memories.iter().zip(brain.params.len()..);
    let mut non_finite = 0;
    let mut run =
        |routine: &Routine, register: usize, registers: &mut [f64]| match routine.run(readings, registers) {
            value if value.is_finite() => registers[register] = value,
            _ => non_finite += 1,
        };
    if is_first {
        let new: Vec<_> = memories.clone().filter(|(_, register)| registers[*register].is_nan()).collect();
        new.iter().for_each(|(_, register)| registers[*register] = 0.0);
        new.into_iter().for_each(|([start, _], register)| run(start, register, registers));
    }
    memories.for_each(|([_, next], register)| run(next, register, registers));
    non_finite
}
